package model_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

func TestLevelDoesNotMoveTimes(t *testing.T) {
	s := join(clips()[:3]...)
	want, limit := clean(t, s).Words(), s.peak()/4
	for name, change := range map[string]func(float32) float32{
		"very quiet":         func(x float32) float32 { return x * 1e-4 },
		"scaled as integers": func(x float32) float32 { return x * 32768 },
		"clipped":            func(x float32) float32 { return min(max(x, -limit), limit) / limit },
		"DC offset":          func(x float32) float32 { return x/2 + 0.4 },
		"inverted":           func(x float32) float32 { return -x },
	} {
		t.Run(name, func(t *testing.T) { checkSameTimes(t, clean(t, s.mapped(change)).Words(), want, 0) })
	}
}

func TestMinutesAroundTheSpeech(t *testing.T) {
	t.Parallel()
	const minutes = 70
	for name, quiet := range map[string]speech{"digital silence": silence(minutes), "room noise": roomNoise(minutes)} {
		t.Run(name, func(t *testing.T) {
			got := clean(t, join(quiet, austen(), quiet, clips()[1], quiet)).Words()
			checkSameTimes(t, got[:8], clean(t, austen()).Words(), minutes)
			checkSameTimes(t, got[8:], clean(t, clips()[1]).Words(), 2*minutes+austen().seconds())
		})
	}
}

// wav returns a WAV file of 32-bit floats.
func wav(sampleRate int, channels ...[]float32) []byte {
	var samples []float32
	for i := range channels[0] {
		for _, channel := range channels {
			samples = append(samples, channel[i])
		}
	}
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), uint32(36 + 4*len(samples)), []byte("WAVEfmt "), uint32(16), uint16(3), uint16(len(channels)),
		uint32(sampleRate), uint32(4 * sampleRate * len(channels)), uint16(4 * len(channels)), uint16(32),
		[]byte("data"), uint32(4 * len(samples)), samples,
	} {
		file = must(binary.Append(file, binary.LittleEndian, field))
	}
	return file
}

func (s speech) at(sampleRate int) []float32 {
	samples, r := make([]float32, len(s.samples)*sampleRate/rate), audio.Resample(s.reader(), sampleRate)
	for rest := samples; len(rest) > 0; {
		n, err := r.Read(rest)
		if rest = rest[n:]; err != nil && len(rest) > 0 {
			panic(err)
		}
	}
	return samples
}

func alignFile(t *testing.T, file []byte, text string, o model.Options) *annotation.Annotation {
	t.Helper()
	a, err := english().AlignFile(t.Context(), writeFile(t, "a.wav", file), writeFile(t, "a.txt", []byte(text)), o)
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, a)
	return a
}

func TestFilesGiveTheSameTimes(t *testing.T) {
	s := austen()
	want, other := clean(t, s).Words(), clips()[2].samples[:len(s.samples)]
	piped := wav(rate, s.samples)
	copy(piped[40:], "\xff\xff\xff\xff")
	for name, c := range map[string]struct {
		file    []byte
		channel int
	}{
		"one side":           {file: wav(rate, make([]float32, len(s.samples)), s.samples)},
		"opposite phase":     {file: wav(rate, s.samples, s.mapped(func(x float32) float32 { return -x }).samples)},
		"a chosen channel":   {file: wav(rate, other, s.samples), channel: 2},
		"8 kHz":              {file: wav(8000, s.at(8000))},
		"44.1 kHz":           {file: wav(44100, s.at(44100))},
		"placeholder length": {file: piped},
		"MP3 named as WAV":   {file: must(os.ReadFile("../audio/testdata/austen.mp3"))},
		"Opus named as WAV":  {file: must(os.ReadFile("../audio/testdata/austen.opus"))},
	} {
		t.Run(name, func(t *testing.T) {
			checkSameTimes(t, alignFile(t, c.file, s.text, model.Options{Channel: c.channel}).Words(), want, 0)
		})
	}
}

func TestNoDrift(t *testing.T) {
	t.Parallel()
	const repeats, sampleRate = 40, 22050
	once := join(austen(), silence(1)).cut(0, 3.2)
	s := join(slices.Repeat([]speech{once}, repeats)...)
	clip := audio.Clip{Samples: s.at(sampleRate), Rate: sampleRate}
	a := must(english().Align(t.Context(), clip.Reader(), annotation.Annotation{Text: s.text}, model.Options{}))
	words := a.Words()
	// The second repeat is compared, as the first has nothing before it.
	for i := 2; i < repeats-1; i++ {
		if shareWithin(t, words[8*i:][:8], words[8:16], float64(i-1)*once.seconds(), 0.002) < 0.8 {
			t.Fatalf("repeat %d is %v, and the second %v", i+1, words[8*i:][:8], words[8:16])
		}
	}
	if a.Duration != clip.Duration() {
		t.Errorf("duration %g, want %g", a.Duration, clip.Duration())
	}
}

func TestTruncatedFile(t *testing.T) {
	s := join(austen(), roomNoise(1))
	file := wav(rate, s.samples)
	a := alignFile(t, file[:len(file)-rate], s.text, model.Options{})
	checkSameTimes(t, a.Words(), clean(t, austen()).Words(), 0)
	if len(warningsOf(a, annotation.AudioFault)) != 1 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
}

func TestAudioThatIsRefused(t *testing.T) {
	spoilt := func(sample float32) speech {
		s := austen().mapped(func(x float32) float32 { return x })
		s.samples[1000] = sample
		return s
	}
	for name, c := range map[string]struct {
		audio speech
		want  string
	}{
		"digital silence": {silence(3), "no speech was found in 3.0 s of audio, for 8 words"},
		"room noise":      {roomNoise(3), " 3.0 s of audio"},
		"empty":           {silence(0), "empty"},
		"NaN":             {spoilt(float32(math.NaN())), "not numbers"},
		"huge":            {spoilt(1e30), "full scale"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.audio.saying(austen().text).try(model.Options{})
			checkError(t, err, c.want)
		})
	}
	path := writeFile(t, "page.wav", []byte("<html>Not found</html>"))
	_, err := english().AlignFile(t.Context(), path, "../testdata/austen.txt", model.Options{})
	checkError(t, err, path)
	_, err = english().Align(t.Context(), (&audio.Clip{Samples: austen().samples}).Reader(), annotation.Annotation{Text: "he"}, model.Options{})
	checkError(t, err, "0 Hz")
}

// readerFunc is endless audio at 16 kHz.
type readerFunc func([]float32) (int, error)

func (f readerFunc) Read(dst []float32) (int, error) { return f(dst) }
func (readerFunc) Rate() int                         { return rate }

func TestReadersThatFail(t *testing.T) {
	for _, transcript := range []annotation.Annotation{{Text: "he was"}, {Turns: []annotation.Turn{{Text: "he was", Start: 9000, End: 9001}}}} {
		ctx, cancel := context.WithCancel(t.Context())
		reads, broken := 0, errors.New("broken")
		for want, r := range map[error]readerFunc{
			io.ErrNoProgress: func([]float32) (int, error) { return 0, nil },
			broken:           func([]float32) (int, error) { return 0, broken },
		} {
			if _, err := english().Align(ctx, r, transcript, model.Options{}); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
		_, err := english().Align(ctx, readerFunc(func(dst []float32) (int, error) {
			if reads++; reads == 3 {
				cancel()
			}
			clear(dst)
			return len(dst), nil
		}), transcript, model.Options{})
		if cancel(); !errors.Is(err, context.Canceled) || reads > 20 {
			t.Errorf("got %v after %d reads", err, reads)
		}
	}
}

func TestAlignUtterance(t *testing.T) {
	s := join(clips()[1], austen())
	start := clips()[1].seconds()
	u := corpus.Utterance{Audio: writeFile(t, "a.wav", wav(rate, s.samples)), Start: start, Text: austen().text}
	checkSameTimes(t, must(english().AlignUtterance(t.Context(), u, model.Options{})).Words(), clean(t, austen()).Words(), 0)
	u.Text = strings.Repeat(u.Text+" ", 200)
	_, err := english().AlignUtterance(t.Context(), u, model.Options{})
	checkError(t, err, u.Audio)
}
