// Package plan tells what the provider would do in AWS if manifests were applied, or
// objects deleted. It finds the objects and merges them as the API server would; the
// controller's own steps then judge each. It cannot write.
package plan

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/lanes"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/salvage"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	// objectTimeout is for one object, and listingTimeout for the targets of its references.
	objectTimeout  = 5 * time.Minute
	listingTimeout = time.Minute
)

// Options say who asks, and how the provider runs.
type Options struct {
	Cluster *rest.Config
	AWS     caller.AWS

	AllowCrossNamespaceReferences bool

	// Progress is called before the first object and after each, never twice at once.
	Progress func(done, total int)
}

// A Request says which objects are meant, and what is done with them.
type Request struct {
	// Manifests are to be applied, and what Base has beyond them is to be deleted. Without either, the
	// live objects are meant.
	Manifests, Base []manifest.Object

	// EditedKustomizations are the paths of the kustomizations that differ between Base and Manifests.
	EditedKustomizations []string

	// Namespace is that of the live objects, or "" for all; and of manifests that name none.
	Namespace string

	Delete bool

	// FieldManager applies on the server side. Without one, each object is applied as it last was.
	FieldManager string
}

// Run returns an error only if it cannot begin. What goes wrong for one object is in the report.
func Run(ctx context.Context, o Options, r Request) (Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cluster, kube, err := connect(o.Cluster)
	if err != nil {
		return Report{}, err
	}
	subjects, skipped, err := newFinder(kube, controller.Kinds).find(ctx, r)
	if err != nil {
		return Report{}, err
	}

	// All manifests are merged first, so that each object is judged beside the others as they will be.
	applier := newApplier(kube, o.AWS.Clock, r.FieldManager)
	items := lanes.Map(subjects, subject.quota, func(s subject) item { return applier.prepare(ctx, s) }, func(int, int) {})
	previewers, err := newPreviewers(ctx, o, cluster, kube, items)
	if err != nil {
		return Report{}, err
	}
	items = lanes.Map(items, item.quota, func(i item) item { return i.previewed(ctx, previewers[i.object().GroupVersionKind()]) }, o.Progress)

	relate(items)
	resources := make([]Resource, 0, len(items))
	for _, i := range items {
		resource := i.report.with(i.forecast)
		if i.err != nil {
			resource = i.report.failed(i.err)
		}
		resources = append(resources, resource)
	}
	for _, file := range r.EditedKustomizations {
		resources = append(resources, Resource{Kind: "Kustomization", Name: file}.failed(
			unplannedError("what the edit of this file adds, changes or removes; give -f and --base the output of kustomize build")))
	}
	return newReport(resources, skipped), ctx.Err()
}

// An item is a subject on its way through a plan.
type item struct {
	subject

	report Resource
	// applied is the object as the controller would see it. It is nil if there is nothing to preview.
	applied  v1alpha1.Managed
	forecast lifecycle.Forecast
}

func (i item) previewed(ctx context.Context, preview lifecycle.Previewer) item {
	if i.applied != nil {
		ctx, cancel := context.WithTimeout(ctx, objectTimeout)
		defer cancel()
		i.forecast, i.err = preview(ctx, i.applied.DeepCopyObject().(v1alpha1.Managed)) //nolint:forcetypeassert // A copy has the type of its original.
	}
	return i
}

// connect returns a client that sends every write as a dry run, and its config.
func connect(config *rest.Config) (*rest.Config, client.Client, error) {
	cluster := rest.CopyConfig(config)
	cluster.QPS, cluster.WarningHandler = -1, rest.NoWarnings{}
	scheme, err := controller.NewScheme()
	if err != nil {
		return nil, nil, err
	}
	kube, err := client.New(cluster, client.Options{Scheme: scheme, DryRun: new(true)})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	return cluster, kube, nil
}

// newPreviewers starts watches, which last as long as the context.
func newPreviewers(ctx context.Context, o Options, cluster *rest.Config, kube client.Client, items []item) (_ map[schema.GroupVersionKind]lifecycle.Previewer, err error) {
	previewers, shared := map[schema.GroupVersionKind]lifecycle.Previewer{}, lifecycle.PreviewOptions{Clock: o.AWS.Clock, Secrets: secrets.NewLiveReader(kube)}
	for _, i := range items {
		if i.applied != nil {
			shared.Planned = append(shared.Planned, i.applied)
		}
	}
	if len(shared.Planned) == 0 {
		return previewers, nil
	}
	if shared.Kube, err = client.New(salvage.Config(cluster, kube.Scheme()), client.Options{Scheme: kube.Scheme(), Mapper: kube.RESTMapper(), DryRun: new(true)}); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	if shared.Sessions, err = o.AWS.Sessions(ctx, shared.Kube, shared.Planned[0].GetRegion()); err != nil {
		return nil, err
	}
	if shared.References, err = reference.NewResolver(reference.Options{Config: cluster, AllowCrossNamespace: o.AllowCrossNamespaceReferences, SyncWait: listingTimeout}); err != nil {
		return nil, fmt.Errorf("cannot set up references: %w", err)
	}
	go shared.References.Start(ctx) //nolint:errcheck // It ends with the context, and never fails.

	for _, kind := range controller.Kinds {
		previewers[kind.GroupVersionKind] = kind.NewPreviewer(shared)
	}
	return previewers, nil
}
