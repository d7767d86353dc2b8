package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestJobs(t *testing.T) {
	if all := runtime.GOMAXPROCS(0); Jobs(0) != all || Jobs(-1) != all || Jobs(7) != 7 {
		t.Errorf("Jobs of 0, -1 and 7 are %d, %d and %d", Jobs(0), Jobs(-1), Jobs(7))
	}
}

func TestDoCallsEachTaskOnce(t *testing.T) {
	for _, count := range []int{0, 1, 2, 1000} {
		for _, jobs := range []int{0, 1, 3, 2000} {
			calls := make([]int32, count)
			Do(count, jobs, func(i int) { atomic.AddInt32(&calls[i], 1) })
			if !slices.Equal(calls, slices.Repeat([]int32{1}, count)) {
				t.Errorf("%d tasks on %d jobs were called %v times", count, jobs, calls)
			}
		}
	}
}

// The clock in these tests is synctest's, so they neither wait nor depend on the machine.
func TestDoRunsJobsAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for jobs, want := range map[int]time.Duration{1: 12, 3: 4, 5: 3, 20: 1} {
			start := time.Now()
			Do(12, jobs, func(int) { time.Sleep(time.Second) })
			if got := time.Since(start); got != want*time.Second {
				t.Errorf("12 tasks of a second took %v on %d jobs", got, jobs)
			}
		}
	})
}

func TestTryReturnsTheLowestFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, seconds := range [][]time.Duration{{4, 3, 2, 1}, {1, 2, 3, 4}, {1, 3, 4, 2}} {
			err := Try(len(seconds), len(seconds), func(i int) error {
				if time.Sleep(seconds[i] * time.Second); i == 0 {
					return nil
				}
				return fmt.Errorf("task %d", i)
			})
			if err == nil || err.Error() != "task 1" {
				t.Errorf("with times %d: got %v, want task 1", seconds, err)
			}
		}
	})
}

func TestTryStopsAfterAFailure(t *testing.T) {
	failure, started := errors.New("failure"), 0
	err := Try(100, 1, func(i int) error {
		if started++; i == 4 {
			return failure
		}
		return nil
	})
	if err != failure || started < 5 || started > 6 {
		t.Errorf("got %v after %d tasks", err, started)
	}
	if err := Try(100, 4, func(int) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	err := Contain(func() error {
		Do(4, 4, func(i int) { _ = make([]int, 3)[i] })
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
}

func TestInOrderWorksOnPastALongTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, failure := time.Now(), errors.New("failure")
		var used []int
		err := InOrder(t.Context(), 100, 2, func(_ context.Context, i int) (int, error) {
			time.Sleep(time.Duration(1+9*(1-min(i, 1))) * time.Second)
			return 10 / (3 - i), nil
		}, func(i, result int, err error) error {
			if used = append(used, result); (err != nil) != (i == 3) || time.Since(start) != 10*time.Second {
				t.Errorf("task %d gave %v after %v", i, err, time.Since(start))
			}
			if i == 5 {
				return failure
			}
			return nil
		})
		if err != failure || !slices.Equal(used, []int{3, 5, 10, 0, -10, -5}) {
			t.Errorf("got %v, %v", used, err)
		}
	})
}
