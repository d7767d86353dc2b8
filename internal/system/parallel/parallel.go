// Package parallel spreads numbered tasks over the cores. A task's panic comes
// back to the caller, where on a goroutine of its own it would end a whole batch.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Jobs returns jobs, or the number of usable cores if it is not positive.
func Jobs(jobs int) int {
	if jobs > 0 {
		return jobs
	}
	return runtime.GOMAXPROCS(0)
}

// Share is the cores for each of some tasks: several, if there are fewer tasks than cores.
func Share(jobs, tasks int) int { return 1 + (Jobs(jobs)-1)/max(1, tasks) }

// Do calls task for 0 to count-1, Jobs(jobs) at a time, and waits for them all.
func Do(count, jobs int, task func(i int)) {
	err := Try(count, jobs, func(i int) error {
		task(i)
		return nil
	})
	if err != nil {
		panic(err)
	}
}

// Try is Do for tasks that can fail. It soon stops after one has, and returns the
// error of the first that did, whatever the timing, since they start in order.
func Try(count, jobs int, task func(i int) error) error {
	failures := make([]error, max(count, 0))
	group, running := errgroup.WithContext(context.Background())
	var started atomic.Int64
	for range min(Jobs(jobs), count) { // a goroutine for each task would grow its stack anew
		group.Go(func() (err error) {
			for err == nil && running.Err() == nil {
				i := int(started.Add(1)) - 1
				if i >= count {
					break
				}
				err = Contain(func() error { return task(i) })
				failures[i] = err
			}
			return err
		})
	}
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

// InOrder hands each task's result to use in turn, until that fails or ctx ends. It holds only a few results.
func InOrder[T any](ctx context.Context, count, jobs int, task func(context.Context, int) (T, error), use func(int, T, error) error) error {
	const aheadEach = 8 // lets the other cores work on past a long task
	group, running := errgroup.WithContext(ctx)
	cores, turn := make(chan struct{}, Jobs(jobs)), make(chan struct{})
	group.SetLimit(aheadEach * Jobs(jobs))
	close(turn)
	for i := 0; i < count && running.Err() == nil; i++ {
		own, next := turn, make(chan struct{})
		cores <- struct{}{}
		group.Go(func() error {
			var result T
			err := Contain(func() (err error) {
				result, err = task(running, i)
				return err
			})
			<-cores
			select {
			case <-running.Done():
			case <-own:
			}
			if running.Err() != nil {
				return nil
			} else if err := use(i, result, err); err != nil {
				return err
			}
			close(next)
			return nil
		})
		turn = next
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Contain turns a panic into an error.
func Contain(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("taualign has a fault, which this input brings out; please report it: %v", cause)
		}
	}()
	return step()
}
