// Package lanes runs many reads of AWS at once.
package lanes

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

// width is enough to use up one kind's quota in one region, from far away.
const width = 16

// Map returns the result of work for each item. Items for which quota returns the same text share a few
// workers, so that none waits for another's quota. progress is called before the first item and after
// each, never twice at once.
func Map[In, Out any](items []In, quota func(In) string, work func(In) Out, progress func(done, total int)) []Out {
	lanes := map[string][]int{}
	for i, item := range items {
		lanes[quota(item)] = append(lanes[quota(item)], i)
	}
	var (
		all  sync.WaitGroup
		mu   sync.Mutex
		done int
	)
	results := make([]Out, len(items))
	progress(done, len(items))
	for _, lane := range lanes {
		all.Go(func() {
			var workers errgroup.Group
			workers.SetLimit(width)
			for _, i := range lane {
				workers.Go(func() error {
					results[i] = work(items[i])
					mu.Lock()
					defer mu.Unlock()
					done++
					progress(done, len(items))
					return nil
				})
			}
			_ = workers.Wait() // None fails.
		})
	}
	all.Wait()
	return results
}
