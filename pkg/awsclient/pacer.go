package awsclient

import (
	"cmp"
	"container/list"
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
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

// A pacer keeps calls within a share of AWS's quotas.
type pacer struct {
	share float64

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

func newPacer(share float64) *pacer {
	return &pacer{share: share, buckets: map[quotaKey]*bucket{}}
}

// wait blocks until it is the call's turn, or its context ends.
func (p *pacer) wait(ctx context.Context, key quotaKey) error {
	turn := make(chan struct{})

	p.mu.Lock()
	b := p.bucket(key)
	queue := &b.urgent
	if ctx.Value(routineKey{}) != nil {
		queue = &b.routine
	}
	place := queue.PushBack(turn)
	p.admit(b)
	p.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
		p.mu.Lock()
		defer p.mu.Unlock()
		queue.Remove(place)
		return ctx.Err()
	}
}

func (p *pacer) bucket(key quotaKey) *bucket {
	b := p.buckets[key]
	if b == nil {
		q := quotaOf(key.service, key.operation)
		b = &bucket{tokens: rate.NewLimiter(rate.Limit(q.perSecond*p.share), max(1, int(q.burst*p.share)))}
		p.buckets[key] = b
	}
	return b
}

// admit lets calls go while there are tokens, and comes back for the rest. The
// caller holds p.mu.
func (p *pacer) admit(b *bucket) {
	for {
		next := cmp.Or(b.urgent.Front(), b.routine.Front())
		if next == nil {
			return
		}
		if !b.tokens.Allow() {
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
	seconds := (1 - b.tokens.Tokens()) / float64(b.tokens.Limit())
	time.AfterFunc(max(time.Duration(seconds*float64(time.Second)), time.Millisecond), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		b.timerSet = false
		p.admit(b)
	})
}

// sweep drops the buckets that are as good as new.
func (p *pacer) sweep() {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.buckets, func(_ quotaKey, b *bucket) bool {
		return !b.timerSet && b.tokens.Tokens() >= float64(b.tokens.Burst())
	})
}
