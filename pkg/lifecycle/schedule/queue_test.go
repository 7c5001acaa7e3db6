package schedule

import (
	"sync"
	"testing"
	"testing/synctest"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
)

// A channelQueue hands out what is sent to it, and shuts down when that is closed.
type channelQueue struct {
	priorityqueue.PriorityQueue[int]

	items chan int
}

func (q channelQueue) GetWithPriority() (item, priority int, shutdown bool) {
	item, ok := <-q.items
	return item, 0, !ok
}

// workersUsed sends items one by one to ten workers, which all end with the queue.
func workersUsed(t *testing.T, items int, work func()) int {
	t.Helper()
	inner := channelQueue{items: make(chan int)}
	q := PreferRecentWorkers[int](inner)
	var used sync.Map
	for worker := range 10 {
		go func() {
			for _, _, shutdown := q.GetWithPriority(); !shutdown; _, _, shutdown = q.GetWithPriority() {
				used.Store(worker, true)
				work()
			}
		}()
	}
	for item := range items {
		synctest.Wait()
		inner.items <- item
	}
	close(inner.items)
	synctest.Wait()
	count := 0
	for range used.Range {
		count++
	}
	return count
}

func TestFewWorkersTakeQuickItems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if got := workersUsed(t, 100, func() {}); got != 2 {
			t.Errorf("want one worker at work and one waiting for the next item, got %d in use", got)
		}
	})
}

func TestAllWorkersTakeItemsThatHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer := make(chan struct{})
		defer close(answer)
		if got := workersUsed(t, 10, func() { <-answer }); got != 10 {
			t.Errorf("want all ten workers in use, got %d", got)
		}
	})
}
