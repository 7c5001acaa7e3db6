// Package batch lets the routine polls of many objects share one read of AWS.
//
// An answer from a batch may be a poll old, or missing. It can confirm that
// nothing has changed; anything else needs a read of one's own.
package batch

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

const (
	fetchTimeout = 45 * time.Second

	// An object that has missed this many polls no longer takes part.
	missedPolls = 5

	// After a transient failure, the next request reads again once firstRetry has passed. That
	// wait doubles up to longestRetry while the failure lasts.
	firstRetry   = time.Second
	longestRetry = 4 * time.Second

	// suspension is how long a shared read that is denied or too expensive is left alone.
	suspension = time.Hour
)

// ErrTooExpensive is returned by a Fetch that would cost more than reading each key.
var ErrTooExpensive = errors.New("a shared read would cost more than separate ones")

// A Fetch reads the values of distinct keys. It leaves out those it does not find.
type Fetch[V any] func(ctx context.Context, keys []string) (map[string]V, error)

// A Request is one object's wish for one value.
type Request struct {
	// Scope names the credentials, the region and all else that a Fetch depends on.
	Scope string

	// Interval is the object's poll interval. Objects share a read only with those that have
	// the same one, so it must not vary from one poll to the next.
	Interval time.Duration

	Object types.UID
	Key    string

	// Wake is called when another's request finds that the value has changed, so
	// that sharing delays nothing. It must not block.
	Wake func()

	// Expected, if set, returns the keys that others will ask for. A read that has no earlier
	// answer to go by covers them, so that a fleet shares it at once after a restart or an outage.
	Expected func(context.Context) []string
}

// A Reader shares reads of one kind of value.
type Reader[V any] struct {
	clock clock.PassiveClock

	mu     sync.Mutex
	groups map[groupKey]*group[V]
}

type groupKey struct {
	scope    string
	interval time.Duration
}

// NewReader returns a Reader. Its clock must be the one that polls run on.
func NewReader[V any](c clock.PassiveClock) *Reader[V] {
	return &Reader[V]{clock: c, groups: map[groupKey]*group[V]{}}
}

// Get returns a key's value, if the shared read has one. Callers must not modify
// it. Only a transient failure is an error: separate reads would make that worse.
func (r *Reader[V]) Get(ctx context.Context, req Request, fetch Fetch[V]) (value V, ok bool, err error) {
	g := r.group(groupKey{req.Scope, req.Interval})
	g.mu.Lock()
	defer g.mu.Unlock()

	now := r.clock.Now()
	due := g.isDue(req, now)
	g.members[req.Object] = member{key: req.Key, wake: req.Wake, asked: now}
	if now.Sub(g.fetched) >= suspension {
		g.worthwhile, g.unusable = 0, false
	}
	if due && len(g.members) >= g.worthwhile && !g.unusable {
		g.refresh(ctx, req, fetch, now)
		g.fetched = r.clock.Now()
		g.members[req.Object] = member{key: req.Key, wake: req.Wake, asked: g.fetched}
	}
	if g.err != nil {
		return value, false, g.err
	}
	value, ok = g.values[req.Key]
	return value, ok, nil
}

// Unusable reports whether a request's shared read was last found denied or endless,
// so that the same call of one's own would be too.
func (r *Reader[V]) Unusable(req Request) bool {
	g := r.group(groupKey{req.Scope, req.Interval})
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.unusable
}

// Sweep implements expiring.Sweepable. It counts an entry for each value and for each member.
func (r *Reader[V]) Sweep() (entries int) {
	r.mu.Lock()
	groups := maps.Clone(r.groups)
	r.mu.Unlock()
	for key, g := range groups {
		g.mu.Lock()
		if g.dropAbsentMembers(key.interval, r.clock.Now()); len(g.members) == 0 {
			r.mu.Lock()
			delete(r.groups, key)
			r.mu.Unlock()
		} else {
			entries += len(g.members) + len(g.values)
		}
		g.mu.Unlock()
	}
	return entries
}

func (r *Reader[V]) group(key groupKey) *group[V] {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.groups[key] == nil {
		r.groups[key] = &group[V]{members: map[types.UID]member{}}
	}
	return r.groups[key]
}

// A group is the objects that share one read, and the last answer.
type group[V any] struct {
	mu      sync.Mutex
	members map[types.UID]member
	fetched time.Time
	values  map[string]V

	// err is a transient failure of the last read, and retryAfter how long it is served.
	err        error
	retryAfter time.Duration

	// worthwhile is how many members it takes to try again after ErrTooExpensive.
	worthwhile int
	// unusable means that the read is denied or endless, which more members do not change.
	unusable bool
}

type member struct {
	key   string
	wake  func()
	asked time.Time
}

// isDue reports whether a request should read again for the whole group. The first member to
// ask a second time does, which makes one read in each poll. The half interval keeps a member's
// extra reconciles from adding more.
func (g *group[V]) isDue(req Request, now time.Time) bool {
	age, askedBefore := now.Sub(g.fetched), g.members[req.Object].asked.Compare(g.fetched) >= 0
	return age >= req.Interval || askedBefore && age >= req.Interval/2 || g.err != nil && age >= g.retryAfter
}

func (g *group[V]) dropAbsentMembers(interval time.Duration, now time.Time) {
	maps.DeleteFunc(g.members, func(_ types.UID, m member) bool { return now.Sub(m.asked)/missedPolls > interval })
}

func (g *group[V]) refresh(ctx context.Context, by Request, fetch Fetch[V], now time.Time) {
	g.dropAbsentMembers(by.Interval, now)
	keys := make([]string, 0, len(g.members))
	for _, m := range g.members {
		keys = append(keys, m.key)
	}
	if g.values == nil && by.Expected != nil {
		keys = append(keys, by.Expected(ctx)...)
	}
	slices.Sort(keys)

	// The read is for all members, so it must not end with the one that began it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	values, err := fetch(ctx, slices.Compact(keys))

	previous, lastWait := g.values, g.retryAfter
	g.values, g.err, g.retryAfter = nil, nil, 0
	g.unusable = awsclient.Denied(err) || errors.Is(err, awsclient.ErrEndlessListing)
	switch {
	case err == nil:
		g.values, g.worthwhile = values, 0
		for object, m := range g.members {
			if before, known := previous[m.key]; known && object != by.Object && !reflect.DeepEqual(before, values[m.key]) {
				m.wake()
			}
		}
	case g.unusable || errors.Is(err, ErrTooExpensive):
		g.worthwhile = 2 * len(g.members)
	case awsclient.Transient(err):
		g.err, g.retryAfter = err, min(max(2*lastWait, firstRetry), longestRetry)
	}
}
