package cli

import "runtime"

// ballastBytes is about how much garbage may gather between collections.
const ballastBytes = 8 << 20

// collectLess makes garbage collections rarer until release is called. Aligning
// keeps little alive, so the collector would otherwise run every few files. A
// block that is never touched takes no memory, and unlike a higher GOGC it does
// not multiply the heap of a long recording.
func collectLess() (release func()) {
	ballast := make([]byte, ballastBytes)
	return func() { runtime.KeepAlive(ballast) }
}
