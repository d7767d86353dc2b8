package audio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func aiff(kind, coding string, bits int, frames int, data []byte) []byte {
	common := big(uint16(1), uint32(frames), uint16(bits), uint16(16383+12), uint64(8000)<<51, coding)
	body := big(kind, "COMM", uint32(len(common)), common, "SSND", uint32(10+len(data)), uint32(2), uint32(0), "..", data)
	return big("FORM", uint32(len(body)), body)
}

// uncompressedFiles each hold 0, 0.5 and -1, at 8 kHz.
func uncompressedFiles() map[string][]byte {
	wav := func(tag, bits int, data []byte) []byte { return riff(formatChunk(tag, 1, 8000, bits), dataChunk(data)) }
	shorts, floats := []int16{0, 1 << 14, -1 << 15}, []float32{0, 0.5, -1}
	format := formatChunk(tagPCM, 1, 8000, 16)
	extensible := little("fmt ", uint32(40), formatChunk(tagExtensible, 1, 8000, 32)[8:], uint16(22), uint16(32), uint32(4),
		uint32(tagFloat), "\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71")
	fields := "sample_rate -r 8000.0\nsample_count -i 3\nsample_n_bytes -i 2\nsample_byte_format -s2 "
	return map[string][]byte{
		"8-bit":      wav(tagPCM, 8, []byte{128, 192, 0}),
		"16-bit":     wav(tagPCM, 16, little(shorts)),
		"24-bit":     wav(tagPCM, 24, []byte{0, 0, 0, 0, 0, 0x40, 0, 0, 0x80}),
		"32-bit":     wav(tagPCM, 32, little([]int32{0, 1 << 30, -1 << 31})),
		"64-bit":     wav(tagPCM, 64, little([]int64{0, 1 << 62, -1 << 63})),
		"float":      wav(tagFloat, 32, little(floats)),
		"double":     wav(tagFloat, 64, little([]float64{0, 0.5, -1})),
		"extensible": riff(extensible, dataChunk(little(floats))),
		"big-endian": big("RIFX", uint32(42), "WAVEfmt ", uint32(16), []uint16{1, 1}, []uint32{8000, 16000}, []uint16{2, 16}, "data", uint32(6), shorts),
		"RF64": little("RF64", int32(-1), "WAVEds64", uint32(28), []uint64{90, 6, 3}, uint32(0), format,
			"data", int32(-1), shorts, "LIST", uint32(0)),
		"chunks around":       riff(little("odd ", uint32(1), "x\x00"), format, dataChunk(little(shorts)), little("LIST", uint32(4), "INFO")),
		"no padding byte":     riff(format, little("odd ", uint32(1), "x"), dataChunk(little(shorts))),
		"long chunk first":    riff(little("JUNK", uint32(200000), make([]byte, 200000)), format, dataChunk(little(shorts))),
		"format after data":   riff(dataChunk(little(shorts)), format),
		"ID3 tag first":       little("ID3\x04\x00\x00\x00\x00\x00\x02..", wav(tagPCM, 16, little(shorts))),
		"SPHERE":              sphere(fields+"01\n", little(shorts)),
		"SPHERE, big-endian":  sphere(fields+"10\n", big(shorts)),
		"SPHERE, no count":    sphere("sample_rate -i 8000\n", little(shorts)),
		"AIFF":                aiff("AIFF", "", 16, 3, big(shorts)),
		"AIFF, 8-bit, padded": aiff("AIFF", "", 8, 3, []byte{0, 64, 128, 0}),
		"AIFF, little-endian": aiff("AIFC", "sowt", 16, 3, little(shorts)),
		"AIFF, float":         aiff("AIFC", "fl32", 32, 3, big(floats)),
	}
}

func TestUncompressedFilesAreReadExactly(t *testing.T) {
	for name, file := range uncompressedFiles() {
		t.Run(name, func(t *testing.T) {
			clip := decode(t, file, Options{})
			wantClose(t, clip.Samples, []float32{0, 0.5, -1}, 0)
			wantWarning(t, clip, "")
			// The name is no guide: SPHERE is often called .wav.
			if info, err := Probe(save(t, "any.wav", file)); err != nil || info.Rate != 8000 || info.Duration != 3.0/8000 {
				t.Errorf("Probe gives %+v, %v", info, err)
			}
		})
	}
}

func TestG711MatchesTheStandardsTable(t *testing.T) {
	muLaw := decode(t, riff(formatChunk(tagMuLaw, 1, 8000, 8), dataChunk([]byte{0xff, 0xfe, 0x80, 0x00})), Options{})
	wantClose(t, scaled(muLaw.Samples, 32768, 0), []float32{0, 8, 32124, -32124}, 0)
	aLaw := decode(t, sphere("sample_rate -i 8000\nsample_coding -s4 alaw\n", []byte{0xd5, 0x55, 0xaa, 0x2a}), Options{})
	wantClose(t, scaled(aLaw.Samples, 32768, 0), []float32{8, -8, 32256, -32256}, 0)
}

func adpcmFiles() (ima, microsoft []byte) {
	format := func(tag, block int) []byte {
		return little("fmt ", uint32(16), uint16(tag), uint16(1), uint32(8000), uint32(4000), uint16(block), uint16(4))
	}
	return riff(format(tagIMAADPCM, 8), little("fact", uint32(4), uint32(4)), dataChunk(little(int16(100), "\x00\x00\xf7\x00\x00\x00"))),
		riff(format(tagMSADPCM, 8), dataChunk(little("\x01", []int16{16, 200, 100}, "\x1f")))
}

func TestADPCMMatchesAWorkedExample(t *testing.T) {
	ima, microsoft := adpcmFiles()
	wantClose(t, scaled(must(readFrom(bytes.NewReader(ima), Options{})).Samples, 32768, 0), []float32{100, 111, 81, 85}, 0)
	wantClose(t, scaled(decode(t, microsoft, Options{}).Samples, 32768, 0), []float32{100, 200, 316, 416}, 0)
}

func TestPlaceholderLengthReadsToTheEnd(t *testing.T) {
	want := speech()
	for _, size := range []uint32{0, 0x7fff0000, 0x7ffff000, 0x7fffffff, 0x80000000, 0xffffffff} {
		file := little("RIFF", size, "WAVE", formatChunk(tagPCM, 1, 16000, 16), "data", size, pcm16(want))
		clip := decode(t, file, Options{})
		wantClose(t, clip.Samples, want, 0)
		wantWarning(t, clip, "")
	}
}

func TestAClaimedLengthIsNotAllocated(t *testing.T) {
	wav := riff(formatChunk(tagPCM, 1, 16000, 16), little("data", uint32(1<<30), make([]byte, 1000)))
	flac := must(os.ReadFile(flacPath))
	binary.BigEndian.PutUint32(flac[22:], 1<<30)
	for _, file := range [][]byte{wav, flac} {
		clip := must(ReadFile(save(t, "a", file), Options{}))
		if cap(clip.Samples) > 10*len(file) {
			t.Errorf("room for %d samples from %d bytes", cap(clip.Samples), len(file))
		}
		wantWarning(t, clip, "truncated")
	}
}

func TestAStaleLengthIsNoticed(t *testing.T) {
	file := append(riff(formatChunk(tagPCM, 1, 16000, 16), dataChunk(make([]byte, 100))), little(pcm16(speech()))...)
	wantWarning(t, must(readFrom(bytes.NewReader(file), Options{})), "not read")
}

func TestFloatsThatAreNotAudioBecomeSilence(t *testing.T) {
	samples := speech()
	want := slices.Clone(samples)
	samples[10], samples[20], samples[30] = float32(math.NaN()), float32(math.Inf(-1)), 1e30
	want[10], want[20], want[30] = 0, 0, 0
	samples[40], want[40] = 1.5, 1.5
	clip := decode(t, floatWAV(16000, samples), Options{})
	wantClose(t, clip.Samples, want, 0)
	wantWarning(t, clip, "3 samples")
}

func TestFloatsOnAnIntegerScaleAreBroughtBack(t *testing.T) {
	want := speech()
	for _, scale := range []float32{1 << 15, 1 << 31} {
		wantClose(t, decode(t, floatWAV(16000, scaled(want, scale, 0)), Options{}).Samples, want, 0)
	}
	want = append(make([]float32, 100000), want...)
	wantClose(t, must(readFrom(bytes.NewReader(floatWAV(16000, scaled(want, 1<<15, 0))), Options{})).Samples, want, 0)
}

func TestWriteWAV(t *testing.T) {
	path := filepath.Join(t.TempDir(), "clip.wav")
	for _, n := range []int{1, 4096, 10001} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			samples := speech()[:n]
			if err := WriteWAV(path, &Clip{Samples: samples, Rate: 22050}); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(must(os.ReadFile(path)), riff(formatChunk(tagPCM, 1, 22050, 16), dataChunk(little(pcm16(samples))))) {
				t.Error("the file is not the plain 16-bit WAV of the samples")
			}
		})
	}
	if err := WriteWAV(path, &Clip{Samples: []float32{2, -2, float32(math.NaN())}, Rate: 8000}); err != nil {
		t.Fatal(err)
	}
	wantClose(t, must(ReadFile(path, Options{})).Samples, []float32{32767.0 / 32768, -1, 0}, 0)
	wantError(t, WriteWAV(path, &Clip{}), path, "0 Hz")
}
