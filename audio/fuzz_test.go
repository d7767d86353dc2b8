package audio

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"os"
	"strings"
	"testing"
)

// fuzzFiles reads mutations of the seeds, after repair has mended their checksums.
func fuzzFiles(f *testing.F, repair func([]byte), seeds ...[]byte) {
	f.Setenv("PATH", "") // ffmpeg is not ours to fuzz
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(7))
	}
	f.Fuzz(func(t *testing.T, file []byte, mode uint8) {
		file = bytes.Clone(file)
		repair(file)
		var r io.Reader = bytes.NewReader(file)
		if mode&1 != 0 {
			r = pipe(file)
		}
		start := float64(mode>>2) / 50
		clip, err := readFrom(r, Options{Rate: 16000 * int(mode>>1&1), Start: start, End: start + 1})
		if err != nil {
			// Codec libraries are guarded frame by frame, so a panic that gets this far is ours.
			if strings.Contains(err.Error(), "the decoder stopped") {
				t.Fatal(err)
			}
			return
		}
		for _, x := range clip.Samples {
			if !(math.Abs(float64(x)) < math.MaxFloat32) {
				t.Fatalf("a sample is %g", x)
			}
		}
	})
}

func fuzzUncompressed(f *testing.F, marks string, seeds ...[]byte) {
	for _, file := range uncompressedFiles() {
		if len(file) < 2000 && strings.Contains(marks, string(file[:4])) {
			seeds = append(seeds, file)
		}
	}
	fuzzFiles(f, func([]byte) {}, seeds...)
}

func FuzzWAV(f *testing.F) {
	ima, microsoft := adpcmFiles()
	fuzzUncompressed(f, "RIFF RIFX RF64", ima, microsoft, floatWAV(1234, noise(1, 20, 1), noise(2, 20, 1)))
}

func FuzzSPHERE(f *testing.F) { fuzzUncompressed(f, "NIST") }
func FuzzAIFF(f *testing.F)   { fuzzUncompressed(f, "FORM") }

func FuzzMP3(f *testing.F) { fuzzFiles(f, func([]byte) {}, must(os.ReadFile(mp3Path))[:1200]) }

func FuzzFLAC(f *testing.F) { fuzzFiles(f, func([]byte) {}, must(os.ReadFile(flacPath))[:20000]) }

// FuzzFLACFrame reaches the subframe decoder without having to guess a header's checksum.
func FuzzFLACFrame(f *testing.F) {
	f.Add([]byte("\x4e\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00\x07\x00\x08\xb4\x12\x34\x56\x78"), uint8(15), uint8(63), uint8(0))
	f.Add([]byte("\x12\x00\x01\x00\xff\xff\xff\xff"), uint8(15), uint8(7), uint8(2))
	f.Fuzz(func(t *testing.T, body []byte, depth, count, layout uint8) {
		d := flacFrameDecoder{channels: 2, bits: int(depth%32) + 1}
		h := flacHeader{count: int(count) + 1, layout: flacLeftSide + int(layout%3)}
		frame := big(body, uint16(flacFrameSum(0, body)>>16))
		if samples, size := d.decode(h, frame); samples != nil && (len(samples) != 2*h.count || size > len(frame)) {
			t.Fatalf("%d samples from %d of %d bytes", len(samples), size, len(frame))
		}
	})
}

func mendOggChecksums(file []byte) {
	for len(file) >= oggHeaderBytes+255 && hasAt(file, 0, "OggS") {
		size := oggHeaderBytes + int(file[26])
		for _, length := range file[oggHeaderBytes:size] {
			size += int(length)
		}
		size = min(size, len(file))
		binary.LittleEndian.PutUint32(file[22:], oggChecksum(file[:size]))
		file = file[size:]
	}
}

func FuzzOpus(f *testing.F) { fuzzFiles(f, mendOggChecksums, must(os.ReadFile(opusPath))[:2000]) }
