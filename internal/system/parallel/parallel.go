// Package parallel spreads numbered tasks over the cores.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Jobs returns jobs, or the number of usable cores if it is not positive.
func Jobs(jobs int) int {
	if jobs > 0 {
		return jobs
	}
	return runtime.GOMAXPROCS(0)
}

// Do calls task for 0 to count-1, Jobs(jobs) at a time, and waits for them all.
func Do(count, jobs int, task func(i int)) {
	Try(count, jobs, func(i int) error {
		task(i)
		return nil
	})
}

// Try is Do for tasks that can fail. It starts no task after one that has
// failed, and returns the error of the first that did, whatever the timing:
// tasks are taken in order, and each that is taken runs.
func Try(count, jobs int, task func(i int) error) error {
	failures := make([]error, max(count, 0))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			failures[i] = task(i)
			if failures[i] != nil {
				next.Store(int64(count))
			}
		}
	}
	var group sync.WaitGroup
	for range min(Jobs(jobs), count) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return cmp.Or(failures...)
}

// Each is Try until ctx ends. Calls of progress, which may be nil, do not overlap.
func Each(ctx context.Context, count, jobs int, progress func(done, total int), task func(i int) error) error {
	var mutex sync.Mutex
	done := 0
	return Try(count, jobs, func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := task(i)
		mutex.Lock()
		defer mutex.Unlock()
		done++
		if progress != nil {
			progress(done, count)
		}
		return cmp.Or(err, ctx.Err()) // an interrupted task has no result to trust
	})
}

// Contain turns a panic into an error. On a worker's own goroutine it would be
// beyond the caller's reach, and end a whole batch.
func Contain(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("taualign has a fault, which this input brings out; please report it: %v", cause)
		}
	}()
	return step()
}
