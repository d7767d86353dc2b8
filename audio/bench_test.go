package audio

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func reportSpeed(b *testing.B, seconds float64) {
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}

func BenchmarkReadFile(b *testing.B) {
	words := speech()
	stereo := make([]int16, 0, 6*len(words))
	for _, level := range pcm16(resampled(words, 16000, 44100)) {
		stereo = append(stereo, level, level/2)
	}
	for _, path := range []string{
		speechPath, flacPath, opusPath, mp3Path,
		save(b, "44100-stereo.wav", riff(formatChunk(tagPCM, 2, 44100, 16), dataChunk(little(stereo)))),
		save(b, "32-bit.wav", riff(formatChunk(tagPCM, 1, 44100, 32), dataChunk(little(stereo)))),
	} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.ReportAllocs()
			var clip *Clip
			for b.Loop() {
				clip = must(ReadFile(path, Options{Rate: 16000}))
			}
			reportSpeed(b, clip.Duration())
		})
	}
}

func BenchmarkLibraryFLAC(b *testing.B) {
	file, n := must(os.ReadFile(flacPath)), 0
	for b.Loop() {
		n = len(libraryFLAC(file))
	}
	reportSpeed(b, float64(n)/16000)
}

func BenchmarkProbe(b *testing.B) {
	for _, path := range []string{speechPath, flacPath, opusPath, mp3Path} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				must(Probe(path))
			}
		})
	}
}

func BenchmarkResample(b *testing.B) {
	const seconds = 10
	out := make([]float32, 16000*seconds)
	for _, rate := range []int{8000, 22050, 44100, 48000, 44101} {
		b.Run(fmt.Sprint(rate), func(b *testing.B) {
			clip := &Clip{Samples: noise(1, rate*seconds, 1), Rate: rate}
			for b.Loop() {
				must(readFull(Resample(clip.Reader(), 16000).Read, out))
			}
			reportSpeed(b, seconds)
		})
	}
}
