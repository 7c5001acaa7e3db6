package schedule

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
)

// PreferRecentWorkers returns a queue that hands each item to the worker which was last at
// work. A controller has many only for the time that AWS hangs. If they took turns, each
// would keep a large stack, or grow it anew in every pass.
func PreferRecentWorkers[T comparable](q priorityqueue.PriorityQueue[T]) priorityqueue.PriorityQueue[T] {
	return &recentWorkers[T]{PriorityQueue: q}
}

// recentWorkers lets one worker at a time wait for an item.
type recentWorkers[T comparable] struct {
	priorityqueue.PriorityQueue[T]

	mu      sync.Mutex
	waiting bool
	// idle has a channel for each of the other workers, which is closed at its turn.
	idle []chan struct{}
}

func (q *recentWorkers[T]) GetWithPriority() (item T, priority int, shutdown bool) {
	<-q.takeTurn()
	defer q.passTurn()
	return q.PriorityQueue.GetWithPriority()
}

func (q *recentWorkers[T]) takeTurn() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := make(chan struct{})
	if q.waiting {
		q.idle = append(q.idle, turn)
	} else {
		q.waiting = true
		close(turn)
	}
	return turn
}

func (q *recentWorkers[T]) passTurn() {
	q.mu.Lock()
	defer q.mu.Unlock()
	last := len(q.idle) - 1
	if q.waiting = last >= 0; q.waiting {
		close(q.idle[last])
		q.idle = q.idle[:last]
	}
}
