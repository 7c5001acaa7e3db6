package schedule

import (
	"container/list"
	"sync"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A Partition groups the reconciles that can be slow together, because they use one config in one
// region. Routine polls and retries have partitions of their own, so that an edit never queues behind
// them.
type Partition struct {
	config         xpv2.ProviderConfigReference
	namespace      string
	region         string
	routine, retry bool
}

// PartitionOf returns the partition of a reconcile over an object.
func PartitionOf(mg v1alpha1.Managed, poll Poll) Partition {
	key := Partition{region: mg.GetRegion(), routine: poll.Routine && !poll.Retry, retry: poll.Retry}
	if ref := mg.GetProviderConfigReference(); ref != nil {
		key.config = *ref
	}
	if key.config.Kind == v1alpha1.ProviderConfigGroupVersionKind.Kind {
		key.namespace = mg.GetNamespace()
	}
	return key
}

// A Bulkhead bounds the workers that one partition may occupy, so that an account
// which hangs or is rate limited cannot take them all.
type Bulkhead struct {
	limit int

	mu      sync.Mutex
	queues  map[Partition]*queue
	waiters map[types.NamespacedName]waiter
}

type queue struct {
	running int
	waiting list.List
}

type waiter struct {
	queue *queue
	place *list.Element
}

// NewBulkhead returns a Bulkhead that admits limit reconciles in each partition.
func NewBulkhead(limit int) *Bulkhead {
	return &Bulkhead{limit: limit, queues: map[Partition]*queue{}, waiters: map[types.NamespacedName]waiter{}}
}

// Enter admits an object, or queues it without blocking the worker.
func (b *Bulkhead) Enter(key Partition, object types.NamespacedName) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	q := b.queues[key]
	if q == nil {
		q = &queue{}
		b.queues[key] = q
	}
	full := q.running >= b.limit
	if w, ok := b.waiters[object]; ok {
		if full && w.queue == q {
			return false
		}
		w.queue.waiting.Remove(w.place)
		delete(b.waiters, object)
	}
	if full {
		b.waiters[object] = waiter{queue: q, place: q.waiting.PushBack(object)}
		return false
	}
	q.running++
	return true
}

// Leave frees a place, and returns the objects that should try to take one.
func (b *Bulkhead) Leave(key Partition) []types.NamespacedName {
	b.mu.Lock()
	defer b.mu.Unlock()
	q := b.queues[key]
	q.running--

	// An idle partition wakes as many objects as it has room for, since some of them may have been
	// deleted.
	wake := 1
	if q.running == 0 {
		wake = b.limit
	}
	var next []types.NamespacedName
	for ; wake > 0 && q.waiting.Len() > 0; wake-- {
		object := q.waiting.Remove(q.waiting.Front()).(types.NamespacedName) //nolint:forcetypeassert // Enter adds nothing else.
		delete(b.waiters, object)
		next = append(next, object)
	}
	if q.running == 0 && q.waiting.Len() == 0 {
		delete(b.queues, key)
	}
	return next
}
