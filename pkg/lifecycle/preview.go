package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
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

	// Planned are the objects of all kinds as they will be. Each is a peer in place of its live self.
	Planned []v1alpha1.Managed
}

// A Previewer forecasts what the controller would do about an object of its kind, by running the
// controller's own evaluation. It may modify the object.
type Previewer func(context.Context, v1alpha1.Managed) (Forecast, error)

// NewPreviewer returns a kind's Previewer.
func NewPreviewer[T Object[T], M any](o PreviewOptions, kind Kind[T, M]) Previewer {
	cluster := &listedCluster[T, M]{Resolver: o.References, kind: kind, kube: o.Kube, planned: o.Planned, lists: map[string]peerList{}}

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
				Reason: v1alpha1.ReasonAccountUnchecked, Message: "the config shows no account in its status, so the plan assumes that it is for the account of your credentials",
			})
		}
		// A hold that the object itself causes is a result. Any other error may be caused by the
		// caller's credentials, and is returned as an error.
		switch hold, ok := errors.AsType[*outcome.Hold](err); {
		case ok && hold.Reason == v1alpha1.ReasonAccountMismatch && !in.AWS.Confirmed:
			return f, awsclient.UnreachableError{Err: err}
		case ok && !hold.Failure:
			return Forecast{ExternalName: meta.GetExternalName(mg), Holds: []outcome.Hold{*hold}}, nil
		case errors.As(err, new(awsclient.UnreachableError)):
			return f, err
		default:
			return f, awsclient.Clean(err)
		}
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
		f.Notes = []string{"the object is removed and the resource stays in AWS, because the policies do not allow Delete"}
	default:
		return Forecast{}, false
	}
	return f, true
}

// connectCaller is connect with the caller's credentials. They serve for a second config
// only if its account is known.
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
		in.SecondHold = outcome.Failuref(v1alpha1.ReasonConfigUnusable, "what spec.forProvider.%s asks for, because %v", k.SecondConfigField, err)
	case !second.Confirmed:
		in.SecondHold = outcome.Failuref(v1alpha1.ReasonConfigUnusable,
			"what spec.forProvider.%s asks for, because %s %q shows no account in its status", k.SecondConfigField, ref.Kind, ref.Name)
	default:
		in.SecondAWS = second
	}
	return in, nil
}

// forecast evaluates an object repeatedly, for as long as time or a change of owner changes the decision.
// Each evaluation gets the memory that the one before would have saved.
func forecast[T Object[T], M any](ctx context.Context, kind Kind[T, M], cluster Cluster, in Input[T]) (Forecast, error) {
	f, horizon := Forecast{ExternalName: meta.GetExternalName(in.Object)}, in.Now.Add(lookahead)
	for range maxPreviewReconciles {
		d, err := Evaluate(ctx, kind, cluster, in)
		if err != nil {
			return f, err
		}
		// AWS may not show a write that it has just accepted, which the controller does not repeat.
		d.Writes = slices.DeleteFunc(d.Writes, func(w write[M]) bool {
			last := retry.History(in.Object.GetManagedStatus().Writes).Last(w.key())
			return last != nil && last.Request == w.Request && last.Result == v1alpha1.WriteAccepted && in.Now.Sub(last.Time.Time) < retry.StaleWindow
		})
		f = d.addTo(f, in.Object)
		if tag, changes := nextOwnerTag(ctx, cluster, in, d); changes {
			in.ownerTag = &tag
		} else if in.Now = in.Now.Add(d.Recheck); d.Recheck == 0 && !d.NeedsLiveRead || in.Now.After(horizon) {
			refusals, err := checkWrites(ctx, d.Writes)
			f.Holds = append(f.Holds, refusals...)
			return f, err
		}
		if d.Location.ExternalName != "" {
			meta.SetExternalName(in.Object, d.Location.ExternalName)
		}
		if err := d.Memory.Annotate(in.Object); err != nil {
			return f, err
		}
	}
	f.Holds = append(f.Holds, *outcome.Failuref(v1alpha1.ReasonAWSUnavailable, "the changes that depend on a recent write, which AWS does not show yet; run the plan again in a minute"))
	return f, nil
}

// nextOwnerTag returns the owner's tag that the resource is about to have, if that is to change: the object
// takes the resource over, or its owner goes and removes the tag.
func nextOwnerTag[T Object[T], M any](ctx context.Context, cluster Cluster, in Input[T], d *Decision[M]) (tag string, changes bool) {
	if d.claims {
		return string(in.Object.GetUID()), true
	}
	if !d.Memory.Bystander.Here || d.Location.OwnerTag() == "" {
		return "", false
	}
	owners, _ := cluster.Peers(ctx, in.Object, identity.WithUID(d.Location.OwnerTag())) // The evaluation has just listed them.
	return "", len(owners) > 0 && owners[0].Deleting && owners[0].MayUpdate && !owners[0].MayDelete
}

// checkWrites returns the holds that writes would run into, as far as reads can tell.
func checkWrites[M any](ctx context.Context, writes []write[M]) (holds []outcome.Hold, _ error) {
	for _, w := range writes {
		if w.Check == nil {
			continue
		}
		err := w.Check(ctx)
		if hold := HoldFor(err); hold != nil {
			holds = append(holds, *hold)
		} else if err != nil {
			return nil, err
		}
	}
	return holds, nil
}
