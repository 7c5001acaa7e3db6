package awsclient

import (
	"cmp"
	"container/list"
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/utils/clock"
)

type routineKey struct{}

// Routine marks the calls made with a context as part of a routine poll. Every
// unmarked call goes ahead of them.
func Routine(ctx context.Context) context.Context {
	return context.WithValue(ctx, routineKey{}, true)
}

type quotaKey struct {
	account, region, service, operation string
}

// A limiter keeps calls within a share of AWS's quotas.
type limiter struct {
	share float64
	clock clock.Clock

	mu      sync.Mutex
	buckets map[quotaKey]*bucket
}

// A bucket hands out a token only once it exists. A reservation, as in
// rate.Limiter.Wait, could not be overtaken.
type bucket struct {
	tokens *rate.Limiter
	// The queues hold a channel for each call, which is closed at its turn.
	urgent, routine list.List
	timerSet        bool
}

func newLimiter(share float64, c clock.Clock) *limiter {
	return &limiter{share: share, clock: c, buckets: map[quotaKey]*bucket{}}
}

// wait blocks until it is the call's turn, or its context ends.
func (l *limiter) wait(ctx context.Context, key quotaKey) error {
	turn := make(chan struct{})

	l.mu.Lock()
	b := l.bucket(key)
	queue := &b.urgent
	if ctx.Value(routineKey{}) != nil {
		queue = &b.routine
	}
	place := queue.PushBack(turn)
	l.admit(b)
	l.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
		l.mu.Lock()
		defer l.mu.Unlock()
		queue.Remove(place)
		return ctx.Err()
	}
}

func (l *limiter) bucket(key quotaKey) *bucket {
	b := l.buckets[key]
	if b == nil {
		q := quotaOf(key.service, key.operation)
		b = &bucket{tokens: rate.NewLimiter(rate.Limit(q.perSecond*l.share), max(1, int(q.burst*l.share)))}
		l.buckets[key] = b
	}
	return b
}

// admit lets calls go while there are tokens, and comes back for the rest. The
// caller holds l.mu.
func (l *limiter) admit(b *bucket) {
	for {
		next := cmp.Or(b.urgent.Front(), b.routine.Front())
		if next == nil {
			return
		}
		if !b.tokens.AllowN(l.clock.Now(), 1) {
			break
		}
		// Remove does nothing on the list that does not hold the element.
		b.urgent.Remove(next)
		if turn, ok := b.routine.Remove(next).(chan struct{}); ok {
			close(turn)
		}
	}
	if b.timerSet {
		return
	}
	b.timerSet = true
	seconds := (1 - b.tokens.TokensAt(l.clock.Now())) / float64(b.tokens.Limit())
	refilled := l.clock.After(max(time.Duration(seconds*float64(time.Second)), time.Millisecond))
	go func() {
		<-refilled
		l.mu.Lock()
		defer l.mu.Unlock()
		b.timerSet = false
		l.admit(b)
	}()
}

// sweep drops the buckets that are as good as new.
func (l *limiter) sweep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.buckets, func(_ quotaKey, b *bucket) bool {
		return !b.timerSet && b.tokens.TokensAt(l.clock.Now()) >= float64(b.tokens.Burst())
	})
}
