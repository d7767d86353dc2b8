package mp3

// The audio package compares whole files with ffmpeg's samples.

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
)

func TestEachTableOfCodesIsComplete(t *testing.T) {
	for table, rows := range append(pairCodes[:], [][]uint32{quadCodes[:]}) {
		share := 0.0
		for _, row := range rows {
			for _, marked := range row {
				_, length := splitCode(marked)
				share += math.Ldexp(1, -length)
			}
		}
		if rows != nil && share != 1 {
			t.Errorf("the codes of table %d cover %g of all bits", table, share)
		}
	}
}

func TestBandsCoverEachGranule(t *testing.T) {
	for rate, layouts := range bandLayouts() {
		for kind, bands := range layouts {
			end := 0
			for _, b := range bands {
				if b.start != end {
					t.Errorf("%d Hz, layout %d: a band starts at %d, after one that ends at %d", sampleRates[rate], kind, b.start, end)
				}
				end = b.end
			}
			if end != granuleLines || len(bands) > maxBands {
				t.Errorf("%d Hz, layout %d: %d bands end at %d", sampleRates[rate], kind, len(bands), end)
			}
		}
	}
}

// decodeAnything makes a frame of the body, and reports whether it was taken for sound.
func decodeAnything(t *testing.T, d *Decoder, header uint32, body []byte, bandwidth int) bool {
	h := Header(header&^(3<<17) | 0x7ff<<21 | 1<<17)
	if !h.Valid() {
		return false
	}
	frame := make([]byte, h.Size())
	binary.BigEndian.PutUint32(frame, uint32(h))
	copy(frame[headerBytes:], body)
	left, right, ok := d.Decode(frame, body, bandwidth)
	for i := range left {
		if sum := float64(left[i] + right[i]); math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Fatalf("sample %d is %g and %g", i, left[i], right[i])
		}
	}
	return ok
}

func TestRandomFramesGiveFiniteSamples(t *testing.T) {
	source, d, body, taken := rand.NewChaCha8([32]byte{}), new(Decoder), make([]byte, 600), 0
	for range 20000 {
		source.Read(body)
		if decodeAnything(t, d, uint32(source.Uint64()), body, 8000) {
			taken++
		}
	}
	if taken < 500 {
		t.Errorf("only %d frames got past their side information", taken)
	}
}

func FuzzFrame(f *testing.F) {
	for _, header := range []uint32{0xfffb9070, 0xfff3e050, 0xffe348c0} {
		f.Add(header, bytes.Repeat([]byte{0x11, 0x42, 0x09}, 100), uint16(0))
	}
	f.Fuzz(func(t *testing.T, header uint32, body []byte, bandwidth uint16) {
		decodeAnything(t, new(Decoder), header, body, int(bandwidth))
	})
}
