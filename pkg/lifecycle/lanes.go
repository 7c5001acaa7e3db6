package lifecycle

import (
	"container/list"
	"sync"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A laneKey groups passes that can be slow together. Routine polls have a lane of
// their own, so that an edit never queues behind them.
type laneKey struct {
	config    xpv2.ProviderConfigReference
	namespace string
	region    string
	routine   bool
}

func laneOf(mg v1alpha1.Managed, routine bool) laneKey {
	key := laneKey{region: mg.GetRegion(), routine: routine}
	if ref := mg.GetProviderConfigReference(); ref != nil {
		key.config = *ref
	}
	if key.config.Kind == v1alpha1.ProviderConfigGroupVersionKind.Kind {
		key.namespace = mg.GetNamespace()
	}
	return key
}

// lanes bound the workers that one config and region may occupy, so that an
// account which hangs or is being paced cannot take them all.
type lanes struct {
	width int

	mu    sync.Mutex
	lanes map[laneKey]*lane
	// parked is where each waiting object is.
	parked map[types.NamespacedName]parking
}

type lane struct {
	running int
	waiting list.List
}

type parking struct {
	lane  *lane
	place *list.Element
}

func newLanes(width int) *lanes {
	return &lanes{width: width, lanes: map[laneKey]*lane{}, parked: map[types.NamespacedName]parking{}}
}

// enter admits an object, or parks it without blocking the worker.
func (l *lanes) enter(key laneKey, object types.NamespacedName) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	ln := l.lanes[key]
	if ln == nil {
		ln = &lane{}
		l.lanes[key] = ln
	}
	full := ln.running >= l.width
	if at, ok := l.parked[object]; ok {
		if full && at.lane == ln {
			return false
		}
		at.lane.waiting.Remove(at.place)
		delete(l.parked, object)
	}
	if full {
		l.parked[object] = parking{lane: ln, place: ln.waiting.PushBack(object)}
		return false
	}
	ln.running++
	return true
}

// leave frees a place, and returns the objects that should try to take one.
func (l *lanes) leave(key laneKey) []types.NamespacedName {
	l.mu.Lock()
	defer l.mu.Unlock()
	ln := l.lanes[key]
	ln.running--

	// An idle lane calls up a full width, since some of those called may be gone.
	calls := 1
	if ln.running == 0 {
		calls = l.width
	}
	var next []types.NamespacedName
	for ; calls > 0 && ln.waiting.Len() > 0; calls-- {
		object := ln.waiting.Remove(ln.waiting.Front()).(types.NamespacedName) //nolint:forcetypeassert // enter adds nothing else.
		delete(l.parked, object)
		next = append(next, object)
	}
	if ln.running == 0 && ln.waiting.Len() == 0 {
		delete(l.lanes, key)
	}
	return next
}
