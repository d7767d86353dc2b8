package audio

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/taualign/taualign/audio/internal/mp3"
)

// mp3Error is in decibels: rounding, and no more.
const mp3Error = -100

func allChannels(t *testing.T, path string) []float32 {
	s := must(Open(path, Options{}))
	defer s.Close()
	samples := make([]float32, 1<<19)
	n, _ := readFull(s.track.read, samples)
	if len(s.Warnings()) > 0 {
		t.Error(s.Warnings())
	}
	return samples[:n]
}

func decodedByFFmpeg(t *testing.T, path string) []float32 {
	return floatsOf(run(t, "ffmpeg", "-v", "fatal", "-i", path, "-f", "f32le", "-"))
}

func TestMP3AgreesWithFFmpegAtEveryRate(t *testing.T) {
	t.Parallel()
	input := busyStereo(t)
	for rate, options := range map[int]string{
		8000: "-b:a 24k", 11025: "-b:a 8k -ac 1", 12000: "-q:a 3",
		16000: "-q:a 4", 22050: "-b:a 64k -ac 1",
		24000: "-b:a 48k -cutoff 6000", // ffmpeg ends a band at line 330, where LAME and the standard have 332
		32000: "-b:a 320k -joint_stereo 0", 44100: "-b:a 128k", 48000: "-q:a 2 -write_id3v1 1 -metadata title=x",
	} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			t.Parallel()
			path := transcode(t, input, "a.mp3", fmt.Sprint("-ar ", rate, " ", options))
			wantSameSound(t, allChannels(t, path), decodedByFFmpeg(t, path), mp3Error)
			clip := must(ReadFile(path, Options{Channel: 1}))
			wantClose(t, must(ReadFile(path, Options{Channel: 1, Start: 1})).Samples, clip.Samples[rate:], 0)
			if info := must(Probe(path)); info.Duration != clip.Duration() || info.Rate != rate {
				t.Errorf("Probe gives %+v for %g s", info, clip.Duration())
			}
		})
	}
}

func TestAnMP3WithoutATagLosesTheUsualDelay(t *testing.T) {
	t.Parallel()
	for _, rate := range []string{"16000", "44100"} {
		path := transcode(t, speechPath, "a.mp3", "-write_xing 0 -ar "+rate)
		clip := must(ReadFile(path, Options{Rate: 16000}))
		wantInStep(t, clip.Samples, speech())
		wantWarning(t, clip, "")
		wantInStep(t, must(ReadFile(path, Options{Rate: 16000, Start: 1})).Samples, speech()[16000:])
	}
}

// randomMP3 spells out frames that use what LAME never writes: intensity stereo,
// mixed blocks, checksums, and every way to code scale factors. Each granule has
// random fours of -1, 0 and 1, fewer on the right.
func randomMP3(header uint32, mixed bool) (file []byte) {
	random, h := rand.New(rand.NewPCG(uint64(header), 0)), mp3.Header(header)
	granules := h.Samples() / 576
	for frame := range 40 {
		var side, data bitWriter
		side.write(uint64(header), 32)
		side.write(0, int(^header>>16&1)*16)
		side.write(0, 10*granules) // no reservoir, and no shared factors
		for i := range 2 * granules {
			right, start := uint64(i%2), data.count
			// Of MPEG-2's keys, these give each of the factors that there are 2 bits or more.
			key := [][2]uint64{{(2*5+2)<<4 | 10, 2 * (2*36 + 2*6 + 2)}, {400 + (2*5+2)<<2 + 2, 2*(180+42) + 1}, {500 + 8, 2 * (244 + 8)}}[frame%3][right]
			if header>>4&1 == 0 && right == 1 {
				key = 500 + 8
			}
			for range 40 { // the factors are 0 to 2; the rest of these bits are lines
				data.write(random.Uint64N(3), 2)
			}
			for range (3 - 2*right) * (1 + random.Uint64N(12)) {
				data.write(random.Uint64(), 8)
			}
			data.write(1<<32-1, 32) // fours of zeros, wherever a code ends
			side.write(uint64(data.count-start), 12)
			side.write(0, 9)
			side.write(180, 8)
			if granules == 2 {
				side.write(9, 4)
			} else {
				side.write(key, 9)
			}
			if block := uint64(frame*granules+i/2) % 4; block == 0 {
				side.write(0, 23)
			} else {
				side.write(4|block, 3)
				side.write(map[bool]uint64{true: 1}[mixed && block == 2], 1)
				side.write(0, 10)
				side.write(random.Uint64()&0o111, 9)
			}
			side.write(random.Uint64(), granules)
			side.write(1, 1)
		}
		file = append(file, slices.Concat(side.data, data.data, make([]byte, h.Size()))[:h.Size()]...)
	}
	return file
}

func TestRareMP3CodingsAgreeWithFFmpeg(t *testing.T) {
	t.Parallel()
	const mpeg1, mpeg2, midSide, intensity, checksumBit = 0xfffb9040, 0xfff39040, 0x20, 0x10, 1 << 16
	for name, file := range map[string][]byte{
		"checksums":                 randomMP3(mpeg1&^checksumBit|midSide, false),
		"mixed blocks":              randomMP3(mpeg1, true),
		"mixed blocks in MPEG-2":    randomMP3(mpeg2|midSide, true),
		"intensity":                 randomMP3(mpeg1|intensity, false),
		"intensity, side and mixed": randomMP3(mpeg1|intensity|midSide, true),
		"intensity in MPEG-2":       randomMP3(mpeg2|intensity|midSide, false),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := save(t, "a.mp3", file)
			wantSameSound(t, allChannels(t, path), decodedByFFmpeg(t, path)[2*(mp3EncoderDelay+mp3DecoderDelay):], mp3Error)
		})
	}
}

func TestAnMP3MayChangeItsChannels(t *testing.T) {
	t.Parallel()
	mono := must(os.ReadFile(mp3Path))
	stereo := must(os.ReadFile(transcode(t, stereoSpeech(t), "a.mp3", "-ar 32000 -write_xing 0")))
	for _, file := range [][]byte{slices.Concat(mono, stereo), slices.Concat(stereo, mono)} {
		clip := decode(t, file, Options{Rate: 16000})
		wantWarning(t, clip, "")
		first, second := clip.Samples[:len(speech())], clip.Samples[len(speech()):]
		wantInStep(t, first, speech())
		if ratio := correlationAtBestLag(second, speech(), 4000); ratio < 0.9 {
			t.Errorf("the second file's correlation is %.2f", ratio)
		}
	}
}

func correlationAtBestLag(late, want []float32, reach int) (best float64) {
	for lag := range reach {
		best = max(best, correlation(late[8000+lag:], want[8000:12000]))
	}
	return best
}
