package batch

import "fmt"

// safely turns a panic into an error, so that it costs one file and not the batch.
func safely(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("taualign has a fault, which this file brings out; please report it: %v", cause)
		}
	}()
	return task()
}
