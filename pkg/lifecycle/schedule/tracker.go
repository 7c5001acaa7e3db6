package schedule

import (
	"hash/crc64"
	"math/rand/v2"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// longestLag is how long a cache is waited for. The object may have been replaced meanwhile,
// and after a restore of etcd the cache may never catch up.
const longestLag = 10 * time.Second

// A Tracker keeps each object's State between passes. Its zero value is ready to use.
type Tracker struct {
	objects sync.Map // of types.NamespacedName to tracked
}

type tracked struct {
	State
	uid types.UID
	// version is the resource version in which the last pass left the object, generation
	// is what it saw, and ended when it did.
	version    string
	generation int64
	ended      time.Time
}

// A Freshness says what a pass can do with an object from the cache.
type Freshness int

const (
	// Current means that it has the provider's last write.
	Current Freshness = iota
	// Lagging means that it has not, and that the pass can wait for the cache. An API server
	// whose watches lag has no time for more reads.
	Lagging
	// Stale means that the pass must read it anew, as it was edited, or has lagged for a poll or longestLag.
	Stale
)

// Get returns the state of an object from the cache, and how fresh that is.
func (t *Tracker) Get(o client.Object, interval time.Duration, now time.Time) (State, Freshness) {
	value, _ := t.objects.Load(client.ObjectKeyFromObject(o))
	last, _ := value.(tracked)
	if last.uid != o.GetUID() {
		// A random start spreads the thorough polls of a fleet.
		return State{polls: rand.IntN(thoroughEvery), phase: phaseOf(o.GetUID()), first: true}, Current
	}
	switch order, err := resourceversion.CompareResourceVersion(o.GetResourceVersion(), last.version); {
	case err != nil || order >= 0:
		return last.State, Current
	case o.GetGeneration() == last.generation && now.Sub(last.ended) < min(interval, longestLag):
		return last.State, Lagging
	default:
		return last.State, Stale
	}
}

// phaseOf is the same in every process, so that a restart puts off no poll.
func phaseOf(uid types.UID) time.Duration {
	return time.Duration(crc64.Checksum([]byte(uid), crc64.MakeTable(crc64.ECMA)) % uint64(24*time.Hour)) //nolint:gosec // It is below a day.
}

// Set records the state that a pass leaves, and the version in which it leaves the object.
func (t *Tracker) Set(o client.Object, state State, version string, now time.Time) {
	t.objects.Store(client.ObjectKeyFromObject(o), tracked{State: state, uid: o.GetUID(), version: version, generation: o.GetGeneration(), ended: now})
}

// Forget drops an object that is gone.
func (t *Tracker) Forget(key types.NamespacedName) { t.objects.Delete(key) }
