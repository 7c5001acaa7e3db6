package reference

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// A state is what is known of a kind.
type state int

const (
	unused state = iota
	loading
	synced
	notInstalled
	forbidden
	failed
)

// hidesObjects is whether the kind may have objects that are not in its store.
func (s state) hidesObjects() bool { return s != synced && s != notInstalled }

// A pace holds the feeds' intervals.
type pace struct {
	// A missing or forbidden kind is looked at again after recheck while a
	// query is unresolved, after onDemand for a new query, or else after idle.
	recheck, onDemand, idle time.Duration
	// watch is the life of a watch. The API server checks RBAC only when one
	// starts, so this is how soon a revoked rule is noticed.
	watch time.Duration
	// patience is how long the last state stands while the API server fails,
	// so that its restart does not change every resource's conditions twice.
	patience time.Duration
	// wait is how long queries wait for a look.
	wait time.Duration
}

// The bounds of the back-off after a failure.
const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 10 * time.Second
)

func newPace(recheck time.Duration) pace {
	return pace{
		recheck:  recheck,
		onDemand: min(recheck, time.Second),
		idle:     max(recheck, 10*time.Minute),
		watch:    min(max(6*recheck, time.Second), 5*time.Minute),
		patience: 3 * recheck,
		wait:     5 * time.Second,
	}
}

// A feed keeps a catalog's copy of one kind current. It is not an informer,
// because that retries for ever where a kind is missing or forbidden, goes on
// serving what it may no longer read, and keeps to one version.
type feed struct {
	kind    kind
	catalog *catalog
	api     *apiServer
	pace    pace
	log     logging.Logger
	nudged  chan struct{}

	// The catalog's lock guards the rest.
	state state
	// cause says why the state is failed.
	cause   string
	objects store
	// looked is when the last look began, and asked whether a new query has
	// arrived since.
	looked time.Time
	asked  bool
	// look is set while queries should wait for a look's outcome.
	look *look
}

// A look is an attempt to find and list a kind. All queries share its deadline,
// so that a slow one delays each worker only once.
type look struct {
	done     chan struct{}
	deadline time.Time
}

func (l *look) await(ctx context.Context) {
	ctx, cancel := context.WithDeadline(ctx, l.deadline)
	defer cancel()
	select {
	case <-l.done:
	case <-ctx.Done():
	}
}

// nudge makes the feed work out anew when its next look is due.
func (f *feed) nudge() {
	select {
	case f.nudged <- struct{}{}:
	default:
	}
}

// ask requests a look for a new query, since the kind may have been installed
// or allowed after the last. The caller holds the lock.
func (f *feed) ask() {
	if f.state != unused && f.state != notInstalled && f.state != forbidden {
		return
	}
	f.asked = true
	if time.Since(f.looked) >= f.pace.onDemand {
		f.expectLook()
	}
	f.nudge()
}

func (f *feed) expectLook() {
	if f.look == nil {
		f.look = &look{done: make(chan struct{}), deadline: time.Now().Add(f.pace.wait)}
	}
}

// run follows the kind from its first use until ctx ends.
func (f *feed) run(ctx context.Context) {
	for f.awaitTurn(ctx) {
		f.followWithRetries(ctx)
	}
}

// awaitTurn returns true when a look is due, or false when ctx ends.
func (f *feed) awaitTurn(ctx context.Context) bool {
	for ctx.Err() == nil {
		var due <-chan time.Time
		if at, ok := f.nextLook(); ok {
			due = time.After(time.Until(at))
		}
		select {
		case <-due:
			return true
		case <-f.nudged:
		case <-ctx.Done():
		}
	}
	return false
}

func (f *feed) nextLook() (time.Time, bool) {
	f.catalog.mu.Lock()
	defer f.catalog.mu.Unlock()
	switch {
	case f.asked:
		return f.looked.Add(f.pace.onDemand), true
	case f.state == unused:
		return time.Time{}, false
	case f.catalog.unresolved > 0:
		return f.looked.Add(f.pace.recheck), true
	}
	return f.looked.Add(f.pace.idle), true
}

// followWithRetries returns when the kind is missing or forbidden, or ctx ends.
func (f *feed) followWithRetries(ctx context.Context) {
	var (
		everListed               bool
		failingSince, doubtUntil time.Time
	)
	for retry := firstRetry; ; retry = min(2*retry, f.pace.recheck, longestRetry) {
		began := time.Now()
		f.catalog.update(func() { f.looked, f.asked = began, false })
		listed, err := f.follow(ctx)
		if ctx.Err() != nil {
			return
		}
		now := time.Now()
		if listed || failingSince.IsZero() {
			failingSince = now
		}
		if listed {
			everListed, doubtUntil = true, time.Time{}
			if now.Sub(began) > f.pace.recheck {
				retry = firstRetry
			}
		}

		if s := stateAfter(err); s == failed {
			f.log.Debug("Cannot follow a referenced kind", "error", err)
			f.fail(err, now.Sub(failingSince))
			// An API server that is starting answers before it has read its
			// roles and CRDs, so a denial just after an outage proves nothing.
			if everListed && !apierrors.IsNotFound(err) {
				doubtUntil = now.Add(f.pace.patience)
			}
		} else if !now.Before(doubtUntil) {
			f.publish(s, "", store{})
			return
		}
		if !sleep(ctx, retry) {
			return
		}
	}
}

func stateAfter(err error) state {
	switch {
	case errors.Is(err, errNotInstalled):
		return notInstalled
	case apierrors.IsForbidden(err) && !errors.Is(err, errUnsteady):
		return forbidden
	}
	return failed
}

// follow lists the kind and applies its changes until something goes wrong. It
// reports whether it got as far as publishing the list.
func (f *feed) follow(ctx context.Context) (bool, error) {
	e, err := f.api.discover(ctx, &f.kind)
	if err != nil {
		return false, err
	}
	f.catalog.update(func() {
		if f.state == unused || f.state == notInstalled {
			f.state = loading
			f.expectLook()
		}
	})
	objects, version, err := e.list(ctx, &f.kind)
	if err != nil {
		return false, fmt.Errorf("cannot list: %w", err)
	}

	// The list counts only once a watch is allowed too, or it would go stale.
	listed := false
	opened := func() {
		if !listed {
			f.publish(synced, "", objects)
			listed = true
		}
	}
	for interrupted := false; ; {
		began := time.Now()
		version, err = f.watch(ctx, e, version, opened)
		if err != nil && interrupted {
			// A quick restart refuses no connection, so this is the only sign of it.
			return listed, fmt.Errorf("cannot resume a watch that ended early: %w; %w", err, errUnsteady)
		}
		if err != nil {
			return listed, fmt.Errorf("cannot watch: %w", err)
		}
		interrupted = time.Since(began) < f.pace.watch.Truncate(time.Second)
		if !sleep(ctx, firstRetry) {
			return listed, ctx.Err()
		}
	}
}

// watch applies the changes after version until the API server ends the watch,
// and returns the version to go on from.
func (f *feed) watch(ctx context.Context, e endpoint, version string, opened func()) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, f.pace.watch+requestTimeout)
	defer cancel()
	seconds := int64(f.pace.watch.Seconds())
	w, err := e.watch(ctx, metav1.ListOptions{ResourceVersion: version, AllowWatchBookmarks: true, TimeoutSeconds: &seconds})
	if err != nil {
		return "", err
	}
	defer w.Stop()
	opened()

	for event := range w.ResultChan() {
		if event.Type == watch.Error {
			return "", apierrors.FromObject(event.Object)
		}
		in, err := meta.Accessor(event.Object)
		if err != nil {
			return "", err
		}
		version = in.GetResourceVersion()
		if event.Type == watch.Deleted {
			f.catalog.update(func() { f.catalog.delete(f, types.NamespacedName{Namespace: in.GetNamespace(), Name: in.GetName()}) })
		} else if event.Type != watch.Bookmark {
			o := newObject(&f.kind, in)
			f.catalog.update(func() { f.catalog.put(f, o) })
		}
	}
	return version, nil
}

// fail publishes an error, unless an earlier state can stand a while longer.
func (f *feed) fail(err error, lasted time.Duration) {
	stands := false
	f.catalog.update(func() {
		if stands = f.state != unused && f.state != loading && lasted < f.pace.patience; stands {
			f.endLook()
		}
	})
	if !stands {
		f.publish(failed, describeFailure(err), store{})
	}
}

// publish makes a look's outcome visible, state and objects together.
func (f *feed) publish(s state, cause string, objects store) {
	f.catalog.update(func() {
		f.catalog.replace(f, objects)
		if f.state != s || f.cause != cause {
			f.state, f.cause = s, cause
			f.catalog.stateChanged(f)
		}
		f.endLook()
	})
}

func (f *feed) endLook() {
	if f.look != nil {
		close(f.look.done)
		f.look = nil
	}
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
