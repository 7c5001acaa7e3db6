package awsclient

import (
	"context"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

const (
	// forever is the lifetime of a value that does not expire.
	forever = 100 * 365 * 24 * time.Hour
	// renewAhead is how long before its end a value is renewed.
	renewAhead = 5 * time.Minute

	firstBackoff = 2 * time.Second
	maxBackoff   = 2 * time.Minute
)

// A lease holds a value that is fetched once for all callers and renewed before
// it expires. Unlike the SDK's credentials cache, it remembers failures too.
//
// A value serves every region, but is fetched in the caller's and failures are
// kept by region: one misspelt or disabled region must not block the others.
type lease[T any] struct {
	clock clock.PassiveClock
	fetch func(ctx context.Context, region string) (T, time.Duration, error)

	mu       sync.Mutex
	value    T
	renewAt  time.Time
	expires  time.Time
	revoked  time.Time
	setbacks map[string]setback
	fetching *flight
}

// A setback is the last failed fetch in a region.
type setback struct {
	err     error
	backoff time.Duration
	retryAt time.Time
}

// A flight is a fetch under way. Its error is set before done is closed.
type flight struct {
	region string
	done   chan struct{}
	err    error
}

func newLease[T any](c clock.PassiveClock, fetch func(context.Context, string) (T, time.Duration, error)) *lease[T] {
	return &lease[T]{clock: c, fetch: fetch, setbacks: map[string]setback{}}
}

// get returns the value, and waits for a fetch only if there is no valid one.
func (l *lease[T]) get(ctx context.Context, region string) (T, error) {
	for {
		value, pending, err := l.poll(region)
		if pending == nil {
			return value, err
		}
		select {
		case <-ctx.Done():
			return value, credentialFailure("waiting for credentials", classify(ctx.Err(), "", false))
		case <-pending.done:
		}
		if pending.err != nil && pending.region == region {
			return value, pending.err
		}
	}
}

// poll starts a fetch if one is due, and does not wait. Without a valid value it
// returns the region's last failure, the fetch under way, or both.
func (l *lease[T]) poll(region string) (T, *flight, error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	now, last := l.clock.Now(), l.setbacks[region]
	due := !now.Before(l.renewAt) && !now.Before(last.retryAt)
	if due && l.fetching == nil {
		l.fetching = &flight{region: region, done: make(chan struct{})}
		go l.run(l.fetching)
	}
	var none T
	switch {
	case now.Before(l.expires):
		return l.value, nil, nil
	case due:
		return none, l.fetching, last.err
	default:
		return none, nil, last.err
	}
}

// run fetches outside any caller's context, so that the first caller's deadline
// does not fail the rest. Every request has a time-out of its own.
func (l *lease[T]) run(f *flight) {
	value, lifetime, err := l.fetch(context.Background(), f.region)

	l.mu.Lock()
	defer l.mu.Unlock()
	defer close(f.done)
	f.err, l.fetching = err, nil

	now := l.clock.Now()
	if err != nil {
		backoff := min(max(2*l.setbacks[f.region].backoff, firstBackoff), maxBackoff)
		l.setbacks[f.region] = setback{err: err, backoff: backoff, retryAt: now.Add(backoff)}
		return
	}
	clear(l.setbacks)
	l.value, l.expires = value, now.Add(lifetime)
	l.renewAt = l.expires.Add(-min(renewAhead, lifetime/2))
}

// revoke drops a value that AWS says has expired. It acts once a minute at most,
// because calls that are under way will all report the same.
func (l *lease[T]) revoke() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := l.clock.Now(); now.Sub(l.revoked) >= time.Minute {
		l.revoked, l.renewAt, l.expires = now, time.Time{}, time.Time{}
	}
}
