// Package plan tells what the provider would do in AWS if manifests were applied, or
// objects deleted. It finds the objects and merges them as the API server would; the
// controller's own steps then judge each. It cannot write.
package plan

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/salvage"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	// concurrency is enough to use up one kind's quota in one region, from far away.
	concurrency = 16

	// objectTimeout is for one object, and listingTimeout for the targets of its references.
	objectTimeout  = 5 * time.Minute
	listingTimeout = time.Minute
)

// Options say who asks, and how the provider runs.
type Options struct {
	Cluster *rest.Config
	AWS     aws.Config

	Clock                         clock.PassiveClock
	QuotaShare                    float64
	AllowCrossNamespaceReferences bool
	Version                       string

	// Progress is called before the first object and after each, never twice at once.
	Progress func(done, total int)
}

// A Request says which objects are meant, and what is done with them.
type Request struct {
	// Manifests are to be applied. Without any, the live objects are meant.
	Manifests []manifest.Object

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
	p, err := newPlanner(ctx, o, r)
	if err != nil {
		return Report{}, err
	}
	subjects, skipped, err := p.finder.find(ctx, r)
	if err != nil {
		return Report{}, err
	}

	// Each kind has quotas of its own in each region, so none waits for another.
	lanes := map[string][]int{}
	for i, s := range subjects {
		lanes[s.quota()] = append(lanes[s.quota()], i)
	}
	resources, advance := make([]Resource, len(subjects)), counter(len(subjects), o.Progress)
	var all sync.WaitGroup
	for _, lane := range lanes {
		all.Go(func() {
			var workers errgroup.Group
			workers.SetLimit(concurrency)
			for _, i := range lane {
				workers.Go(func() error {
					resources[i] = p.plan(ctx, subjects[i])
					advance()
					return nil
				})
			}
			_ = workers.Wait() // None fails.
		})
	}
	all.Wait()
	return newReport(resources, skipped), ctx.Err()
}

func counter(total int, progress func(done, total int)) (advance func()) {
	var mu sync.Mutex
	done := 0
	progress(done, total)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		progress(done, total)
	}
}

type planner struct {
	finder     *finder
	applier    *applier
	previewers map[schema.GroupVersionKind]lifecycle.Previewer
}

// newPlanner starts watches, which last as long as the context.
func newPlanner(ctx context.Context, o Options, r Request) (*planner, error) {
	cluster := rest.CopyConfig(o.Cluster)
	cluster.QPS, cluster.WarningHandler = -1, rest.NoWarnings{}
	scheme, err := controller.NewScheme()
	if err != nil {
		return nil, err
	}
	// Both clients send every write as a dry run.
	kube, err := client.New(cluster, client.Options{Scheme: scheme, DryRun: new(true)})
	if err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	shared := lifecycle.PreviewOptions{Clock: o.Clock, Secrets: secrets.NewLiveReader(kube)}
	if shared.Kube, err = client.New(salvage.Config(cluster, scheme), client.Options{Scheme: scheme, Mapper: kube.RESTMapper(), DryRun: new(true)}); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	if shared.Sessions, err = awsclient.NewReadOnlyFactory(awsclient.Options{
		Configs: shared.Kube, Log: logging.NewNopLogger(), Metrics: prometheus.NewRegistry(),
		Clock: o.Clock, Timers: clock.RealClock{}, QuotaShare: o.QuotaShare, Version: o.Version, Getenv: os.Getenv,
	}, o.AWS); err != nil {
		return nil, fmt.Errorf("cannot set up AWS clients: %w", err)
	}
	if shared.References, err = reference.NewResolver(reference.Options{Config: cluster, AllowCrossNamespace: o.AllowCrossNamespaceReferences, SyncWait: listingTimeout}); err != nil {
		return nil, fmt.Errorf("cannot set up references: %w", err)
	}
	go shared.References.Start(ctx) //nolint:errcheck // It ends with the context, and never fails.

	p := &planner{
		finder: newFinder(kube, controller.Kinds), applier: newApplier(kube, o.Clock, r.FieldManager),
		previewers: map[schema.GroupVersionKind]lifecycle.Previewer{},
	}
	for _, kind := range controller.Kinds {
		p.previewers[kind.GroupVersionKind] = kind.NewPreviewer(shared)
	}
	return p, nil
}

func (p *planner) plan(ctx context.Context, s subject) Resource {
	ctx, cancel := context.WithTimeout(ctx, objectTimeout)
	defer cancel()
	r := s.resource()
	switch {
	case s.err != nil:
		return r.failed(s.err)
	case s.deleted && s.live == nil:
		return r.with(lifecycle.Forecast{Notes: []string{"the cluster has no such object"}})
	}
	mg, err := p.applier.result(ctx, s, &r)
	if err != nil {
		return r.failed(err)
	}
	forecast, err := p.previewers[s.object().GroupVersionKind()](ctx, mg)
	if err != nil {
		return r.failed(err)
	}
	return r.with(forecast)
}
