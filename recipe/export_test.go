package recipe

import "testing"

// ReserveFromAnyCorpus treats every corpus as a large one, until the test ends.
func ReserveFromAnyCorpus(t *testing.T) {
	usual := reservingSeconds
	reservingSeconds = 0
	t.Cleanup(func() { reservingSeconds = usual })
}
