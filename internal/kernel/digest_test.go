package kernel

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"testing"
)

// No processor has both AVX and NEON, so they are compared through a checksum
// of their results. It changes whenever the order of operations does.
func TestEveryArchitectureGivesTheSameBits(t *testing.T) {
	const want = 0xcbfb6857
	if active == Portable {
		t.Skip("the portable routines round differently")
	}
	const n = 1003
	r, routines, digest := newRandom(), vectorRoutines(), crc32.NewIEEE()
	record := func(results ...[]float32) {
		if err := binary.Write(digest, binary.LittleEndian, slices.Concat(results...)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(routines)) {
		dst := noise(r, n)
		routines[name](dst, noise(r, n), noise(r, n))
		record(dst)
	}
	w, m, v := noise(r, n), noise(r, n), make([]float32, n)
	Adam(w, m, v, noise(r, n), AdamStep{Rate: 0.01, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, Decay: 1e-3, GradScale: 0.7})
	power := make([]float32, 257*Lanes)
	NewFFT(512).Power(power, noise(r, 512*Lanes))
	record(w, m, v, power)
	SumRuns(power, w, m[:2], []int{0, 1, 2, 5, 4, 3})
	ExpLanes(m, v, power[:2*Lanes])
	record(m, v, power)
	if got := digest.Sum32(); got != want {
		t.Errorf("%v: checksum %#x, want %#x", active, got, want)
	}
}
