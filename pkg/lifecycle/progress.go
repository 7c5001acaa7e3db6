package lifecycle

import (
	"math/rand/v2"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const thoroughEvery = 10

// progress is what the process knows of an object between passes. Losing it costs
// a few reads, and nothing else.
type progress struct {
	uid types.UID
	// version is the resource version of the provider's last write.
	version string
	// polls counts up to the next thorough one.
	polls int
	// phase places the object's polls within their interval.
	phase time.Duration
	// busy and unconfirmed say that the next poll is a quick one, or must be fresh.
	busy, unconfirmed bool
}

// behind reports whether a cached object lacks the provider's last write.
func (p progress) behind(cached client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), p.version)
	return err == nil && order < 0
}

type progressTable struct {
	mu      sync.Mutex
	objects map[types.NamespacedName]progress
}

// update changes an object's progress, and returns it.
func (t *progressTable) update(o client.Object, change func(*progress)) progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := client.ObjectKeyFromObject(o)
	p := t.objects[key]
	if p.uid != o.GetUID() {
		// A random start spreads the polls of a fleet, and the thorough ones among them.
		p = progress{uid: o.GetUID(), polls: rand.IntN(thoroughEvery), phase: rand.N(24 * time.Hour)}
	}
	change(&p)
	t.objects[key] = p
	return p
}

func (t *progressTable) of(o client.Object) progress {
	return t.update(o, func(*progress) {})
}

func (t *progressTable) wrote(o client.Object, version string) {
	t.update(o, func(p *progress) { p.version = version })
}

func (t *progressTable) forget(key types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.objects, key)
}
