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

// A Tracker keeps each object's State between reconciles. Its zero value is ready to use.
type Tracker struct {
	objects sync.Map // of types.NamespacedName to tracked
}

type tracked struct {
	State
	uid types.UID
	// version is the resource version in which the last reconcile left the object. generation is the
	// generation that it saw, and ended is when it ended.
	version    string
	generation int64
	ended      time.Time
}

// A Freshness says what a reconcile can do with an object from the cache.
type Freshness int

const (
	// Current means that the cached object has the provider's last write.
	Current Freshness = iota
	// Lagging means that the cached object lacks the provider's last write, and that the reconcile
	// should wait for the cache. An API server whose watches lag is overloaded, and should not get more
	// reads.
	Lagging
	// Stale means that the reconcile must read the object from the API server, because it was edited,
	// or because the cache has lagged for a poll interval or for longestLag.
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

// phaseOf depends only on the UID, so that a restart does not delay an object's poll.
func phaseOf(uid types.UID) time.Duration {
	return time.Duration(crc64.Checksum([]byte(uid), crc64.MakeTable(crc64.ECMA)) % uint64(24*time.Hour)) //nolint:gosec // It is below a day.
}

// Set records the state that a reconcile leaves, and the version in which it leaves the object.
func (t *Tracker) Set(o client.Object, state State, version string, now time.Time) {
	t.objects.Store(client.ObjectKeyFromObject(o), tracked{State: state, uid: o.GetUID(), version: version, generation: o.GetGeneration(), ended: now})
}

// Forget drops an object that is gone.
func (t *Tracker) Forget(key types.NamespacedName) { t.objects.Delete(key) }
