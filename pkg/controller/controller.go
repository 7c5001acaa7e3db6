// Package controller sets up all of the provider's controllers.
package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/config"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	// recheckKinds is how soon a kind that is not served is looked for again.
	recheckKinds = 10 * time.Second
	// recountUsers is how soon a config's status shows a new user.
	recountUsers = 5 * time.Second
)

// Options configure the controllers.
type Options struct {
	Log     logr.Logger
	Metrics prometheus.Registerer

	// Clock is the time of decisions, and Timers is the time of polls, back-offs and rate limits.
	// They differ only in a test that freezes decisions while a real work queue runs.
	Clock  clock.PassiveClock
	Timers clock.Clock

	// Poll is the time between two looks at a settled resource.
	Poll time.Duration

	// MaxReconcileRate is how many objects of one kind, config and region are
	// reconciled at once.
	MaxReconcileRate int

	// QuotaShare is the share of AWS's rate quotas to use. Zero turns the rate limits off.
	QuotaShare float64

	AllowCrossNamespaceReferences bool

	// Shard selects the managed resources of this process. Nil means all.
	Shard labels.Selector

	// Version is the provider's.
	Version string

	// Getenv reads the pod's environment.
	Getenv func(string) string

	// ChangeLogger may be nil.
	ChangeLogger managed.ChangeLogger

	// StateMetricInterval is how often resources are counted. Zero means never.
	StateMetricInterval time.Duration
}

// Setup adds the controllers to a manager from NewManager. Each starts once
// the API server serves its kind.
func Setup(mgr manager.Manager, o Options) error {
	shared, err := SharedOptions(mgr, o)
	if err == nil {
		err = errors.Join(mgr.Add(shared.References), mgr.Add(shared.Sweeper))
	}
	if err != nil {
		return err
	}
	start := safeStart{mapper: mgr.GetRESTMapper(), log: logging.NewLogrLogger(o.Log), interval: min(o.Poll, recheckKinds)}
	configs := []schema.GroupVersionKind{
		v1alpha1.ProviderConfigGroupVersionKind, v1alpha1.ClusterProviderConfigGroupVersionKind, v1alpha1.ProviderConfigUsageGroupVersionKind,
	}
	ready := config.ReadyOptions{Log: logging.NewLogrLogger(o.Log), Clock: o.Clock, Sessions: shared.Sessions, Poll: o.Poll, Region: o.Getenv("AWS_REGION"), Shard: o.Shard}
	for _, kind := range Kinds {
		ready.UserLists = append(ready.UserLists, kind.List())
	}
	err = mgr.Add(start.when(configs, func(ctx context.Context) error {
		return errors.Join(config.Setup(mgr, logging.NewLogrLogger(o.Log), min(o.Poll/4, recountUsers)), config.SetupReady(ctx, mgr, ready))
	}))
	for _, kind := range Kinds {
		needed := append(slices.Clip(configs), kind.GroupVersionKind)
		err = errors.Join(err, mgr.Add(start.when(needed, func(ctx context.Context) error { return kind.setup(ctx, mgr, shared) })))
	}
	return err
}

// SharedOptions builds the clients and caches that the reconcilers of all kinds share.
func SharedOptions(mgr manager.Manager, o Options) (shared lifecycle.Options, err error) {
	shared = lifecycle.Options{Log: o.Log, Clock: o.Clock, Timers: o.Timers, Poll: o.Poll, Concurrency: o.MaxReconcileRate, Shard: o.Shard, ChangeLogger: o.ChangeLogger}
	if shared.Metrics, err = lifecycle.NewMetrics(o.Metrics, o.StateMetricInterval); err != nil {
		return shared, err
	}
	// The cache has not started, so nothing waits on this context.
	if shared.Secrets, err = secrets.NewReader(context.Background(), mgr.GetCache(), mgr.GetAPIReader(), o.Timers); err != nil {
		return shared, err
	}
	if shared.Sweeper, err = expiring.NewSweeper(o.Metrics); err != nil {
		return shared, err
	}
	shared.Sweeper.Add("secrets", shared.Secrets)
	if shared.Sessions, err = awsclient.NewFactory(awsclient.Options{
		Configs: mgr.GetClient(), Secrets: shared.Secrets, Log: logging.NewLogrLogger(o.Log), Metrics: o.Metrics,
		Clock: o.Clock, Timers: o.Timers, QuotaShare: o.QuotaShare, Version: o.Version, Getenv: o.Getenv,
	}); err != nil {
		return shared, fmt.Errorf("cannot set up AWS clients: %w", err)
	}
	if shared.References, err = reference.NewResolver(reference.Options{
		Config: mgr.GetConfig(), HTTPClient: mgr.GetHTTPClient(), Log: logging.NewLogrLogger(o.Log),
		AllowCrossNamespace: o.AllowCrossNamespaceReferences, Recheck: min(o.Poll, recheckKinds),
	}); err != nil {
		return shared, fmt.Errorf("cannot set up references: %w", err)
	}
	return shared, nil
}
