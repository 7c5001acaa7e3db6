package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	// lookahead is how far a preview lets time pass, for a selection to settle or the wait for an heir to end.
	lookahead = 90 * time.Second
	// maxPreviewReconciles bounds the reconciles that a preview simulates in that time.
	maxPreviewReconciles = 10
)

// PreviewOptions are what the previewers of all kinds share.
type PreviewOptions struct {
	Clock clock.PassiveClock
	// Kube has no cache, and must not be able to write.
	Kube       client.Client
	Secrets    *secrets.Reader
	References *reference.Resolver
	Sessions   *awsclient.ReadOnlyFactory
}

// A Previewer forecasts what the controller would do about an object of its kind, by running the
// controller's own evaluation. It may modify the object.
type Previewer func(context.Context, v1alpha1.Managed) (Forecast, error)

// NewPreviewer returns a kind's Previewer.
func NewPreviewer[T Object[T], M any](o PreviewOptions, kind Kind[T, M]) Previewer {
	cluster := &listedCluster[T, M]{Resolver: o.References, kind: kind, kube: o.Kube, lists: map[string]peerList{}}

	return func(ctx context.Context, mg v1alpha1.Managed) (Forecast, error) {
		if metadata, changed := identity.Restored(mg); changed {
			mg.SetAnnotations(metadata.Annotations)
			mg.SetFinalizers(metadata.Finalizers)
		}
		if f, ended := runtimeForecast(mg); ended {
			return f, nil
		}
		in, err := kind.connectCaller(ctx, o.Sessions, Input[T]{Object: mg.(T), Now: o.Clock.Now().UTC(), Wake: func() {}}) //nolint:forcetypeassert // It is of the kind.
		var f Forecast
		if err == nil {
			f, err = forecast(ctx, kind, cluster, in)
		}
		if err == nil && !in.AWS.Confirmed && !boundToAccount(mg) {
			f.Warnings = append(f.Warnings, v1alpha1.Warning{
				Reason: v1alpha1.ReasonAccountUnchecked, Message: "the config shows no account in its status, so it is taken to be that of your credentials",
			})
		}
		// A hold that the object itself causes is a result. Any other error may be caused by the
		// caller's credentials, and is returned as an error.
		if hold, ok := errors.AsType[*outcome.Hold](err); ok && !hold.Failure && hold.Reason != v1alpha1.ReasonAccountMismatch {
			return Forecast{ExternalName: meta.GetExternalName(mg), Holds: []outcome.Hold{*hold}}, nil
		}
		return f, awsclient.Clean(err)
	}
}

func boundToAccount(mg v1alpha1.Managed) bool {
	m, _ := identity.Load[json.RawMessage](mg) // Memory that cannot be read binds to nothing.
	return m.Account != "" && m.Name != "" && m.HasOwn()
}

// runtimeForecast returns the forecast for an object that crossplane-runtime would not hand to the
// provider at all, such as a paused one.
func runtimeForecast(mg v1alpha1.Managed) (f Forecast, ended bool) {
	f.ExternalName = meta.GetExternalName(mg)
	switch policies := adapter.Policies(mg); {
	case meta.IsPaused(mg) || policies.IsPaused():
		f.Holds = []outcome.Hold{{Reason: xpv2.ReasonReconcilePaused, Message: "nothing is read or sent while the object is paused"}}
	case policies.Validate() != nil:
		f.Holds = []outcome.Hold{{Reason: xpv2.ReasonReconcileError, Message: policies.Validate().Error()}}
	case meta.WasDeleted(mg) && !policies.ShouldDelete() && !policies.ShouldUpdate():
		f.Notes = []string{"the object goes, and AWS stays as it is, as its policies do not allow Delete"}
	default:
		return Forecast{}, false
	}
	return f, true
}

// connectCaller is connect with the caller's credentials. They serve for a second config
// only if that is known to be for the same account.
func (k Kind[T, M]) connectCaller(ctx context.Context, sessions *awsclient.ReadOnlyFactory, in Input[T]) (_ Input[T], err error) {
	if in.AWS, err = sessions.SessionOf(ctx, in.Object, in.Object.GetProviderConfigReference()); errors.As(err, new(awsclient.UnusableError)) {
		return in, configHold(err)
	}
	ref := v1alpha1.SecondConfigOf(in.Object)
	if in.SecondAWS = in.AWS; err != nil || ref == nil || meta.WasDeleted(in.Object) && !k.mustFinish(in.Object) {
		return in, err
	}
	second, err := sessions.SessionOf(ctx, in.Object, ref)
	switch in.SecondAWS = nil; {
	case errors.As(err, new(awsclient.UnusableError)):
		in.SecondHold = configHold(err)
	case err != nil:
		in.SecondHold = outcome.Failuref(v1alpha1.ReasonConfigUnusable, "what needs the second config: %v", err)
	case !second.Confirmed:
		in.SecondHold = outcome.Failuref(v1alpha1.ReasonConfigUnusable, "what needs the second config: %s %q shows no account in its status", ref.Kind, ref.Name)
	default:
		in.SecondAWS = second
	}
	return in, nil
}

// forecast evaluates an object repeatedly, for as long as time alone changes the decision. Each
// evaluation gets the memory that the one before would have saved.
func forecast[T Object[T], M any](ctx context.Context, kind Kind[T, M], cluster Cluster, in Input[T]) (Forecast, error) {
	f, horizon := Forecast{ExternalName: meta.GetExternalName(in.Object)}, in.Now.Add(lookahead)
	for range maxPreviewReconciles {
		d, err := Evaluate(ctx, kind, cluster, in)
		if err != nil {
			return f, err
		}
		f = d.addTo(f, in.Object)
		if in.Now = in.Now.Add(d.Recheck); d.Recheck == 0 && !d.NeedsLiveRead || in.Now.After(horizon) {
			return f, nil
		}
		if d.Location.ExternalName != "" {
			meta.SetExternalName(in.Object, d.Location.ExternalName)
		}
		if err := d.Memory.Annotate(in.Object); err != nil {
			return f, err
		}
	}
	f.Holds = append(f.Holds, *outcome.Failuref(v1alpha1.ReasonAWSUnavailable, "what AWS has been too slow to show"))
	return f, nil
}

// A listedCluster is the Cluster of a command, which has no watches. It lists the kind once, when a
// peer is first asked for.
type listedCluster[T Object[T], M any] struct {
	*reference.Resolver

	kind Kind[T, M]
	kube client.Client

	mu sync.Mutex
	// lists are by namespace, where "" stands for all.
	lists map[string]peerList
}

type peerList struct {
	byKey map[identity.Key][]identity.Peer
	err   error
}

// Peers falls back on the object's own namespace for a caller who may list no other. Owners in
// other namespaces then appear as those of another cluster, or not at all if they have set no tag.
func (c *listedCluster[T, M]) Peers(ctx context.Context, from metav1.Object, key identity.Key) ([]identity.Peer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.list(ctx, metav1.NamespaceAll)
	if kerrors.IsForbidden(list.err) {
		list = c.list(ctx, from.GetNamespace())
	}
	return list.byKey[key], list.err
}

func (c *listedCluster[T, M]) list(ctx context.Context, namespace string) peerList {
	if list, ok := c.lists[namespace]; ok {
		return list
	}
	gvk := c.kind.GroupVersionKind
	objects := resource.MustCreateObject(gvk.GroupVersion().WithKind(gvk.Kind+"List"), c.kube.Scheme()).(resource.ManagedList) //nolint:forcetypeassert // As in Setup.
	list := peerList{byKey: map[identity.Key][]identity.Peer{}, err: c.kube.List(ctx, objects, client.InNamespace(namespace))}
	for _, peer := range c.kind.peersIn(objects) {
		for _, key := range peer.Keys() {
			list.byKey[identity.Key(key)] = append(list.byKey[identity.Key(key)], peer)
		}
	}
	c.lists[namespace] = list
	return list
}
