package batch

import (
	"context"
	"fmt"
	"sync"

	"github.com/taualign/taualign/internal/parallel"
)

// forEach does count tasks, jobs at a time, until ctx ends. Calls of progress,
// which may be nil, do not overlap.
func forEach(ctx context.Context, count, jobs int, progress func(done, total int), task func(i int)) error {
	var mutex sync.Mutex
	done := 0
	return parallel.Try(count, jobs, func(i int) error {
		task(i)
		mutex.Lock()
		defer mutex.Unlock()
		if done++; progress != nil {
			progress(done, count)
		}
		return ctx.Err()
	})
}

// safely turns a panic into an error, so that it costs one file and not the batch.
func safely(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("taualign has a fault, which this file brings out; please report it: %v", cause)
		}
	}()
	return task()
}
