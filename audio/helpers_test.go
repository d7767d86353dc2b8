package audio

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

const speechPath = "../testdata/austen.wav"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// speech is three seconds at 16 kHz.
func speech() []float32 { return must(ReadFile(speechPath, Options{})).Samples }

func noise(seed uint64, n int, level float32) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = level * (2*random.Float32() - 1)
	}
	return samples
}

func scaled(samples []float32, gain, offset float32) []float32 {
	out := make([]float32, len(samples))
	for i, x := range samples {
		out[i] = x*gain + offset
	}
	return out
}

func added(a, b []float32) []float32 {
	out := slices.Clone(a)
	for i := range out {
		out[i] += b[i]
	}
	return out
}

func pack(order binary.ByteOrder, values ...any) (out []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		out = must(binary.Append(out, order, value))
	}
	return out
}

func little(values ...any) []byte { return pack(binary.LittleEndian, values...) }
func big(values ...any) []byte    { return pack(binary.BigEndian, values...) }

func formatChunk(tag, channels, rate, bits int) []byte {
	block := channels * bits / 8
	return little("fmt ", uint32(16), uint16(tag), uint16(channels), uint32(rate), uint32(rate*block), uint16(block), uint16(bits))
}

func dataChunk(data []byte) []byte { return little("data", uint32(len(data)), data) }

func riff(chunks ...[]byte) []byte {
	body := slices.Concat(chunks...)
	return little("RIFF", uint32(4+len(body)), "WAVE", body)
}

func floatWAV(rate int, channels ...[]float32) []byte {
	var frames []float32
	for i := range channels[0] {
		for _, channel := range channels {
			frames = append(frames, channel[i])
		}
	}
	return riff(formatChunk(tagFloat, len(channels), rate, 32), dataChunk(little(frames)))
}

func pcm16(samples []float32) []int16 {
	levels := make([]int16, len(samples))
	for i, x := range samples {
		levels[i] = int16(x * 32768)
	}
	return levels
}

func sphere(fields string, data []byte) []byte {
	header := "NIST_1A\n   1024\n" + fields + "end_head\n"
	return append([]byte(header+strings.Repeat(" ", 1024-len(header))), data...)
}

func readAll(r Reader) ([]float32, error) {
	var samples []float32
	for block := make([]float32, 1001); ; {
		n, err := r.Read(block)
		if samples = append(samples, block[:n]...); err == io.EOF {
			return samples, nil
		} else if err != nil {
			return samples, err
		}
	}
}

func readFrom(r io.Reader, o Options) (*Clip, error) {
	s, err := NewStream(r, o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	samples, err := readAll(s)
	return &Clip{samples, s.Rate(), s.Warnings()}, err
}

func pipe(file []byte) io.Reader { return struct{ io.Reader }{bytes.NewReader(file)} }

// decode reads a file's bytes both as a file and as a pipe, which must agree.
func decode(t *testing.T, file []byte, o Options) *Clip {
	t.Helper()
	clip, err := readFrom(bytes.NewReader(file), o)
	if err != nil {
		t.Fatal(err)
	}
	piped, err := readFrom(pipe(file), o)
	if err != nil {
		t.Fatalf("from a pipe: %v", err)
	}
	if !slices.Equal(piped.Samples, clip.Samples) || !slices.Equal(piped.Warnings, clip.Warnings) {
		t.Fatalf("a pipe gives %d samples and %q, a file %d and %q", len(piped.Samples), piped.Warnings, len(clip.Samples), clip.Warnings)
	}
	return clip
}

func save(t testing.TB, name string, file []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t testing.TB, program string, args ...string) []byte {
	t.Helper()
	var log strings.Builder
	command := exec.Command(testenv.Program(t, program), args...)
	command.Stderr = &log
	out, err := command.Output()
	if strings.Contains(log.String(), "Unknown encoder") {
		t.Skip(log.String())
	}
	if err != nil {
		t.Fatalf("%s: %v: %s", program, err, &log)
	}
	return out
}

// transcode has ffmpeg write input to a file of the given name.
func transcode(t testing.TB, input, name, options string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	run(t, "ffmpeg", slices.Concat([]string{"-v", "error", "-i", input}, strings.Fields(options), []string{path})...)
	return path
}

func floatsOf(raw []byte) []float32 {
	samples := make([]float32, len(raw)/4)
	must(binary.Decode(raw, binary.LittleEndian, samples))
	return samples
}

func wantClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d samples, want %d", len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("sample %d is %g, want %g", i, got[i], want[i])
		}
	}
}

func correlation(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range min(len(a), len(b)) {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

// wantInStep checks that got is most like want when shifted by at most a sample.
func wantInStep(t *testing.T, got, want []float32) {
	t.Helper()
	const reach = 8
	best, bestLag := 0.0, 0
	for lag := -reach; lag <= reach; lag++ {
		if r := correlation(got[reach+lag:], want[reach:]); r > best {
			best, bestLag = r, lag
		}
	}
	if best < 0.9 || bestLag < -1 || bestLag > 1 {
		t.Errorf("the best correlation is %.3f, at a lag of %d samples", best, bestLag)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

// wantWarning checks for one warning with the given words, or for none if they are "".
func wantWarning(t *testing.T, c *Clip, words string) {
	t.Helper()
	if words == "" && len(c.Warnings) > 0 || words != "" && (len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], words)) {
		t.Errorf("the warnings are %q, want %q", c.Warnings, words)
	}
}
