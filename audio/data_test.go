package audio

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

func TestEveryEncodingOfOneSentenceLinesUp(t *testing.T) {
	folder := testenv.Data(t, "formats", "same-speech")
	testenv.Program(t, "ffmpeg")
	want := must(ReadFile(filepath.Join(folder, "ref-16k-s16.wav"), Options{})).Samples
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*"))) {
		if !HasExtension(path) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			clip := must(ReadFile(path, Options{Rate: 16000}))
			wantInStep(t, clip.Samples, want)
			wantWarning(t, clip, "")
			if extra := len(clip.Samples) - len(want); extra < 0 || extra > 1024 { // AAC pads its last frame
				t.Errorf("%d samples, want %d", len(clip.Samples), len(want))
			}
		})
	}
}

const readWithSciPy = `
import sys, scipy.io.wavfile
x = scipy.io.wavfile.read(sys.argv[1])[1]
x = x / 2.0 ** (8 * x.itemsize - 1) if x.dtype.kind == "i" else x
sys.stdout.buffer.write(x.astype("<f4").tobytes())`

var pythonWithSciPy = sync.OnceValue(func() string {
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", "import scipy").Run() == nil {
			return python
		}
	}
	return ""
})

func TestOtherProjectsWAVFiles(t *testing.T) {
	damaged, beyondFFmpeg := regexp.MustCompile(`early-eof|incomplete|inconsistent`), regexp.MustCompile(`-be[-.]|(36|45|53)bit`)
	for _, path := range must(filepath.Glob(filepath.Join(testenv.Data(t, "formats", "wav"), "*", "*.wav"))) {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want []float32
			switch {
			case damaged.MatchString(name):
				if clip, err := ReadFile(path, Options{}); err == nil && len(clip.Warnings) == 0 {
					t.Error("neither an error nor a warning")
				}
				return
			case beyondFFmpeg.MatchString(name):
				if pythonWithSciPy() == "" {
					t.Skip("needs Python with SciPy")
				}
				want = floatsOf(run(t, pythonWithSciPy(), "-c", readWithSciPy, path))
			default:
				want = floatsOf(run(t, "ffmpeg", "-v", "error", "-i", path, "-f", "f32le", "-"))
			}
			channels := must(Probe(path)).Channels
			for c := range channels {
				t.Run(strconv.Itoa(c+1), func(t *testing.T) {
					var channel []float32
					for i := c; i < len(want); i += channels {
						channel = append(channel, want[i])
					}
					clip := must(ReadFile(path, Options{Channel: c + 1}))
					wantClose(t, clip.Samples, channel, 0)
					wantWarning(t, clip, "")
				})
			}
		})
	}
}
