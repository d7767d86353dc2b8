package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// firstCollectionBytes is more than a short recording needs from start to exit.
	firstCollectionBytes = 40 << 20
	// growthPercent is how far the heap grows between collections, unless GOGC says.
	// With Go's 100, an hour of MP3 takes over 200 MB.
	growthPercent = 40
	ballastBytes  = 16 << 20
)

// collectLess makes garbage collections rarer for short recordings, until release
// is called, which saves a twentieth of a corpus's CPU over any one GOGC. The first is put off, since it would be a tenth of a short run. A
// corpus keeps little alive, so after that the collector would run every few
// files, but for a ballast. A block that is never touched takes no memory, and
// unlike a higher GOGC it does not multiply the heap of a long recording.
func collectLess() (release func()) {
	ballast := make([]byte, ballastBytes)
	putOffFirstCollection()
	return func() { runtime.KeepAlive(ballast) }
}

var putOffFirstCollection = sync.OnceFunc(func() {
	percent := debug.SetGCPercent(-1)
	useHugePages(firstCollectionBytes - ballastBytes)
	if os.Getenv("GOGC") == "" {
		percent = growthPercent
	}
	limit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, firstCollectionBytes))
	// The first collection finds this pointer unused.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}, struct{}{})
})
