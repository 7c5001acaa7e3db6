package harness

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// directPoll is the poll interval under which the harness calls Reconcile, unless a test sets
// another. It is so short that polls do not move the clock noticeably.
const directPoll = time.Microsecond

// A driver takes the place of the manager and its work queues. It calls Reconcile while the test
// waits, for one object at a time, whenever the world's clock reaches the time that the last
// call asked for, and when an object has been edited or enqueued.
type driver struct {
	w           *World
	poll        time.Duration
	reconcilers map[string]reconcile.Reconciler
	sweeper     *expiring.Sweeper
	swept       time.Time

	last map[objectID]lastReconcile

	// Reference watches enqueue from their own goroutines.
	mu       sync.Mutex
	enqueued map[objectID]bool
}

type objectID struct {
	kind string
	client.ObjectKey
}

type lastReconcile struct {
	// version is the resource version in which it left the object. next is zero if it asked for no other.
	version string
	next    time.Time
}

// A hurriedClock lets the time pass that a caller would wait for, since no one else could.
type hurriedClock struct{ *clocktesting.FakeClock }

func (c hurriedClock) After(d time.Duration) <-chan time.Time {
	defer c.Step(d)
	return c.FakeClock.After(d)
}

// startDriver builds the real reconcilers on the clients of a manager that never runs.
func (w *World) startDriver(ctx context.Context, p *inProcess, mo manager.Options, o controller.Options) {
	w.t.Helper()
	w.snapshot.forget()
	mo.NewCache = func(*rest.Config, cache.Options) (cache.Cache, error) { return w.snapshot, nil }
	mo.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return w.Client.RESTMapper(), nil }
	mgr, err := controller.NewManager(w.providerConfig(), mo)
	w.must(err)
	shared, err := controller.SharedOptions(mgr, o)
	w.must(err)

	d := &driver{
		w: w, poll: o.Poll, sweeper: shared.Sweeper, swept: w.Clock.Now(),
		reconcilers: map[string]reconcile.Reconciler{}, last: map[objectID]lastReconcile{}, enqueued: map[objectID]bool{},
	}
	for _, kind := range controller.Kinds {
		d.reconcilers[kind.Kind], err = kind.NewReconciler(ctx, mgr, shared, lifecycle.Outlets{
			Events: &w.events,
			Enqueue: func(req reconcile.Request) {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.enqueued[objectID{kind.Kind, req.NamespacedName}] = true
			},
		})
		w.must(err)
	}
	p.driver = d
	go func() { p.done <- shared.References.Start(ctx) }()
}

func (w *World) driver() *driver {
	if len(w.providers) == 0 {
		return nil
	}
	return w.providers[0].driver
}

// Reconcile calls the provider's Reconcile once for the object, whether or not that is due.
func (o *Object[T]) Reconcile() (reconcile.Result, error) {
	o.w.t.Helper()
	return o.w.mustDriver().reconcile(objectID{o.manifest.GetKind(), client.ObjectKeyFromObject(o.manifest)})
}

// Run lets time pass for AWS and the provider, and reconciles each object whenever it is due. Use
// it with WithPoll, for a story at the pace of production.
func (w *World) Run(duration time.Duration) {
	w.t.Helper()
	d, end := w.mustDriver(), w.Clock.Now().Add(duration)
	for deadline := time.Now().Add(*patience); d.runNext(end); {
		if time.Now().After(deadline) {
			w.t.Fatal("the provider reconciles without end")
		}
	}
	if w.Clock.Now().Before(end) {
		w.Clock.SetTime(end)
	}
	d.sweep()
}

func (w *World) mustDriver() *driver {
	w.t.Helper()
	if w.driver() == nil {
		w.t.Fatal("this needs a provider that runs without a manager")
	}
	return w.driver()
}

// runNext moves the clock on to the next reconcile, and runs all that are due then. It reports
// false if none is due by end.
func (d *driver) runNext(end time.Time) bool {
	d.w.t.Helper()
	due, at := d.next()
	if len(due) == 0 || at.After(end) {
		return false
	}
	if at.After(d.w.Clock.Now()) {
		d.w.Clock.SetTime(at)
	}
	for _, id := range due {
		_, _ = d.reconcile(id) // As in a controller, an error only brings on a retry.
	}
	d.sweep()
	return true
}

func (d *driver) sweep() {
	if d.w.Clock.Since(d.swept) >= expiring.SweepInterval {
		d.sweeper.Sweep()
		d.swept = d.w.Clock.Now()
	}
}

// next returns the objects whose reconcile is the next to be due, by name, and when that is.
func (d *driver) next() (due []objectID, at time.Time) {
	d.w.t.Helper()
	now := d.w.Clock.Now()
	consider := func(id objectID, when time.Time) {
		if !when.IsZero() && when.Before(now) {
			when = now
		}
		switch {
		case when.IsZero():
		case len(due) == 0 || when.Before(at):
			due, at = append(due[:0], id), when
		case when.Equal(at):
			due = append(due, id)
		}
	}
	for _, kind := range controller.Kinds {
		objects, err := d.w.snapshot.objects(d.w.ctx, kind.GroupVersionKind)
		d.w.must(err)
		d.mu.Lock()
		for key, o := range objects {
			id := objectID{kind.Kind, key}
			if last := d.last[id]; last.version == o.GetResourceVersion() && !d.enqueued[id] {
				consider(id, last.next)
			} else {
				consider(id, now)
			}
		}
		d.mu.Unlock()
	}
	slices.SortFunc(due, func(a, b objectID) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.kind, b.kind)) })
	return due, at
}

func (d *driver) reconcile(id objectID) (reconcile.Result, error) {
	d.w.t.Helper()
	d.mu.Lock()
	delete(d.enqueued, id)
	d.mu.Unlock()

	// A call that the test holds up would never return, since the test cannot run meanwhile.
	var result reconcile.Result
	ended, timeout := make(chan error, 1), time.NewTimer(*patience)
	defer timeout.Stop()
	go func() {
		var err error
		result, err = d.reconcilers[id.kind].Reconcile(d.w.ctx, reconcile.Request{NamespacedName: id.ObjectKey})
		ended <- err
	}()
	var err error
	select {
	case err = <-ended:
	case <-timeout.C:
		d.w.t.Fatalf("the reconcile of %s hangs; a story that holds up a call needs WithManager", id.Name)
	}

	var last lastReconcile
	if wait := result.RequeueAfter; err != nil {
		last.next = d.w.Clock.Now().Add(min(time.Second, d.poll))
	} else if wait > 0 {
		last.next = d.w.Clock.Now().Add(wait)
	}
	kind := controller.Kinds[slices.IndexFunc(controller.Kinds, func(k controller.Kind) bool { return k.Kind == id.kind })]
	objects, readErr := d.w.snapshot.objects(d.w.ctx, kind.GroupVersionKind)
	d.w.must(readErr)
	if o := objects[id.ObjectKey]; o != nil {
		last.version = o.GetResourceVersion()
	}
	d.last[id] = last
	return result, err
}

// An eventLog keeps the events of reconciles that the harness has called. The provider's own
// recorder sends them in the background, so that a test could not tell when the last has arrived.
type eventLog struct {
	traffic *traffic

	mu     sync.Mutex
	events []corev1.Event
}

func (l *eventLog) Event(about runtime.Object, e event.Event) {
	o := about.(client.Object)
	l.traffic.record(Request{Verb: "create", Resource: "events", Namespace: o.GetNamespace()})
	next := corev1.Event{
		InvolvedObject: corev1.ObjectReference{Kind: kindOf(o), Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID()},
		Type:           string(e.Type), Reason: string(e.Reason), Message: e.Message, Count: 1,
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = slices.DeleteFunc(l.events, func(old corev1.Event) bool {
		same := old.InvolvedObject == next.InvolvedObject && old.Reason == next.Reason && old.Message == next.Message
		if same {
			next.Count += old.Count
		}
		return same
	})
	l.events = append(l.events, next)
}

func (l *eventLog) WithAnnotations(...string) event.Recorder { return l }

func (l *eventLog) all() []corev1.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.events)
}
