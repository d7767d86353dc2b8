package cli

import (
	"runtime"
	"syscall"
)

// useHugePages has the next bytes of heap come in pages of 2 MB. Faults on small ones
// are a tenth of a corpus's time, and a third of a sentence's. Go has no setting for it,
// so a block is advised and then freed, for the heap to use again.
func useHugePages(bytes int) {
	if syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
