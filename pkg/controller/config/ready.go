package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/equality"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

const (
	// maxPoll keeps a config's session from being dropped as idle, and STS's answer with it.
	maxPoll = 30 * time.Minute
	// afterConflict lets the cache catch up with the newer config.
	afterConflict = 100 * time.Millisecond
)

// A readiness keeps Ready and status.account on the configs of one kind.
type readiness struct {
	ReadyOptions

	kube      client.Client
	users     users
	newConfig func() v1alpha1.Config

	// answered has the region in which STS last told each config's account. It saves
	// a settled config the search for its users, and outlasts the last of them.
	answered sync.Map
}

func (r *readiness) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	config := r.newConfig()
	if err := r.kube.Get(ctx, req.NamespacedName, config); err != nil {
		r.answered.Delete(req.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if r.Shard != nil && !r.Shard.Matches(labels.Set(config.GetLabels())) {
		return reconcile.Result{}, nil
	}
	v, err := r.judge(ctx, config)
	if err != nil {
		return reconcile.Result{}, err
	}
	if errors.Is(v.problem, awsclient.ErrSecretUnread) {
		return reconcile.Result{}, v.problem
	}

	stored := config.DeepCopyObject().(v1alpha1.Config) //nolint:forcetypeassert // A copy has the same type.
	v.show(config, r.Clock.Now())
	if !equality.Semantic.DeepEqual(stored, config) {
		err := r.kube.Status().Patch(ctx, config, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
		if kerrors.IsConflict(err) {
			return reconcile.Result{RequeueAfter: afterConflict}, nil
		}
		if client.IgnoreNotFound(err) != nil {
			return reconcile.Result{}, fmt.Errorf("cannot save the config's status: %w", err)
		}
	}
	// No event tells of a fixed role, or of what the config's users have met since.
	return reconcile.Result{RequeueAfter: min(r.Poll, maxPoll)}, nil
}

// judge asks in one region after another until STS tells the account, so that a user in
// a region that is disabled does not fail the config.
func (r *readiness) judge(ctx context.Context, config v1alpha1.Config) (verdict, error) {
	key := client.ObjectKeyFromObject(config)
	if last, ok := r.answered.LoadAndDelete(key); ok {
		if v := r.ask(ctx, config, last.(string)); v.account != "" { //nolint:forcetypeassert // Only ask stores.
			return v, nil
		}
	}

	regions, err := r.users.regions(ctx, config)
	if err != nil {
		return verdict{}, err
	}
	if len(regions) == 0 {
		regions = []string{r.Region}
	}
	var first error
	for _, region := range regions {
		v := r.ask(ctx, config, region)
		if v.account != "" {
			return v, nil
		}
		first = cmp.Or(first, v.problem)
	}
	return verdict{problem: first}, nil
}

func (r *readiness) ask(ctx context.Context, config v1alpha1.Config, region string) verdict {
	account, problem := r.Sessions.Check(ctx, config, region)
	if account != "" {
		r.answered.Store(client.ObjectKeyFromObject(config), region)
	}
	return verdict{account: account, problem: problem}
}

// A verdict is what is known of a config. Either part may be absent.
type verdict struct {
	account string
	problem error
}

func (v verdict) show(config v1alpha1.Config, now time.Time) {
	ready := xpv2.Available()
	if v.problem != nil {
		ready = xpv2.Unavailable().WithMessage(v.problem.Error())
		ready.Reason = v1alpha1.ReasonConfigUnusable
	}
	ready.ObservedGeneration, ready.LastTransitionTime = config.GetGeneration(), metav1.NewTime(now)
	if previous := config.GetCondition(xpv2.TypeReady); previous.Status == ready.Status {
		ready.LastTransitionTime = previous.LastTransitionTime
	}
	config.GetIdentity().Account = v.account
	config.SetConditions(ready)
}
