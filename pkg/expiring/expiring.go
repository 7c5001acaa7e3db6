// Package expiring keeps answers between reconciles, and drops those that nobody needs any more.
package expiring

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/utils/clock"
)

// idleLimit is how long an entry stays without being asked for. The objects that needed it
// have then been deleted or edited, or are polled too seldom to gain from it.
const idleLimit = 3 * time.Hour

// A Cache holds values of any type.
type Cache struct {
	clock   clock.PassiveClock
	flights singleflight.Group

	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	value         any
	expires, used time.Time
}

// New returns an empty cache. Add it to a Sweeper if the process runs for long.
func New(c clock.PassiveClock) *Cache {
	return &Cache{clock: c, entries: map[string]*entry{}}
}

// Get returns a key's value. If the cache has none, Get reads it, once for all who ask
// meanwhile. An error is not kept.
func Get[V any](c *Cache, key string, ttl time.Duration, read func() (V, error)) (V, error) {
	shared, err, _ := c.flights.Do(key, func() (any, error) {
		if value, ok := Peek[V](c, key); ok {
			return value, nil
		}
		value, err := read()
		if err == nil {
			Set(c, key, ttl, value)
		}
		return value, err
	})
	value, _ := shared.(V)
	return value, err
}

// Peek returns a key's value if the cache has one.
func Peek[V any](c *Cache, key string) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, now := c.entries[key], c.clock.Now(); e != nil && !now.After(e.expires) {
		e.used = now
		value, ok = e.value.(V)
	}
	return value, ok
}

// Set stores a key's value for at most ttl.
func Set[V any](c *Cache, key string, ttl time.Duration, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Now()
	c.entries[key] = &entry{value: value, expires: now.Add(ttl), used: now}
}

// Forget drops a key's value.
func (c *Cache) Forget(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}

// Sweep drops the entries that have expired or are idle, and returns how many remain.
func (c *Cache) Sweep() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Now()
	maps.DeleteFunc(c.entries, func(_ string, e *entry) bool { return now.After(e.expires) || now.Sub(e.used) > idleLimit })
	return len(c.entries)
}
