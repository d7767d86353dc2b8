package celt

// The audio package compares whole files with libopus's samples.

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachIndexHasItsOwnVector(t *testing.T) {
	const n, pulses = 4, 7
	books, seen := sharedCodebooks(), map[[n]float32]bool{}
	for index := range uint32(books.size(n, pulses)) {
		var x [n]float32
		books.expand(x[:], pulses, index)
		sum := 0.0
		for _, value := range x {
			sum += math.Abs(float64(value))
		}
		if sum != pulses || seen[x] {
			t.Fatalf("index %d gives %v", index, x)
		}
		seen[x] = true
	}
	if len(seen) != 952 { // 8k(k²+2)/3
		t.Errorf("%d vectors", len(seen))
	}
}

func TestCostsAreTheFormats(t *testing.T) {
	for n, want := range map[int][]int{
		11:  {0, 36, 64, 87, 107, 124, 140, 153, 166, 178, 188, 198, 207, 215, 223, 231, 238, 251},
		176: {0, 68, 128, 183, 235},
	} {
		if got := sharedCodebooks().ladders[n].costs; !slices.Equal(got, want) {
			t.Errorf("%d bins cost %v, want %v", n, got, want)
		}
	}
}

func TestPacketsAreSplit(t *testing.T) {
	long := string(bytes.Repeat([]byte("x"), 256))
	for packet, want := range map[string]string{
		"\xf8abc":                    "[abc]",
		"\xf9abcd":                   "[ab cd]",
		"\xfa\x02abcde":              "[ab cde]",
		"\xfa\xfc\x01" + long + "ab": "[" + long + " ab]",
		"\xfb\x03abcdef":             "[ab cd ef]",
		"\xfb\xc2\x01\x03abcde.":     "[abc de]",
		"\xfb\x41\xff\x02ab" + long:  "[ab]",
		"\xf9abc":                    "[]",
		"\xfa\x09abc":                "[]",
		"\xfb":                       "[]",
		"\xfb\x00":                   "[]",
		"\xfb\x07aabbccddeeffgg":     "[]", // 140 ms
	} {
		if got := fmt.Sprintf("%s", splitPacket(nil, []byte(packet))); got != want {
			t.Errorf("%q gives %s, want %s", packet, got, want)
		}
	}
}

// decodeAnything reports whether the packet was taken.
func decodeAnything(t *testing.T, d *Decoder, packet []byte, bandwidth int) bool {
	if len(packet) == 0 {
		return false
	}
	frames := len(splitPacket(nil, packet)) * overlap << toc(packet[0]).scale()
	samples := make([]float32, frames/d.decimation*d.channels)
	taken := d.Decode(samples, packet, bandwidth)
	for _, x := range samples {
		if !(math.Abs(float64(x)) < math.MaxFloat32) {
			t.Fatalf("%x gives a sample of %g", packet, x)
		}
	}
	return taken
}

func TestRandomFramesGiveFiniteSamples(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for _, d := range []*Decoder{NewDecoder(48000, 2), NewDecoder(16000, 1)} {
		for i := range 3000 {
			packet := make([]byte, 3+random.IntN(maxFrameBytes-2)>>random.IntN(8))
			source.Read(packet)
			packet[0] = packet[0]&^3 | 0x80
			if !decodeAnything(t, d, packet, i%2*8000) {
				t.Fatalf("%x was declined", packet)
			}
		}
	}
}

func FuzzPacket(f *testing.F) {
	f.Add([]byte("\xfc\x7f\x12\x34\x56\x78\x9a\xbc\xde\xf0"), uint16(0), uint8(0))
	f.Add([]byte("\x83\x82\x03abcdefgh"), uint16(8000), uint8(7))
	f.Fuzz(func(t *testing.T, packet []byte, bandwidth uint16, mode uint8) {
		d := NewDecoder([]int{48000, 24000, 16000, 12000, 8000}[mode%5], 1+int(mode%2))
		for range 2 {
			decodeAnything(t, d, packet, int(bandwidth))
		}
	})
}
