package main

import (
	"fmt"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// confine keeps the processes that this goroutine starts to so many cores.
func confine(cores int) error {
	runtime.LockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < cores {
		return fmt.Errorf("there are fewer than %d cores", cores)
	}
	for core := 0; chosen.Count() < cores; core++ {
		if allowed.IsSet(core) {
			chosen.Set(core)
		}
	}
	return unix.SchedSetaffinity(0, &chosen)
}

func peakMegabytes(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}
