package audio

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/mewkiz/flac"
)

const (
	flacPath = "../testdata/clips/leisure.flac"
	opusPath = "testdata/austen.opus"
	mp3Path  = "testdata/austen.mp3"
)

func libraryFLAC(file []byte) (samples []float32) {
	stream := must(flac.New(bytes.NewReader(file)))
	for {
		frame, err := stream.ParseNext()
		if err == io.EOF {
			return samples
		}
		for _, level := range must(frame, err).Subframes[0].Samples {
			samples = append(samples, float32(level)/(1<<15))
		}
	}
}

func TestFLACMatchesAnotherDecoder(t *testing.T) {
	file := must(os.ReadFile(flacPath))
	clip := decode(t, append(slices.Clone(file), little("TAG", bytes.Repeat([]byte{0xff}, 125))...), Options{})
	wantClose(t, clip.Samples, libraryFLAC(file), 0)
	wantWarning(t, clip, "")
}

// No common encoder writes 32 bits or escaped residuals, so this frame is spelled out.
func TestFLACOf32BitsWithEscapedResiduals(t *testing.T) {
	header := []byte{0xff, 0xf8, 0x60, 0x0e, 0, 2}
	var body bitWriter
	body.write(8<<1, 8) // a fixed predictor of order 0
	body.write(15, 10)  // one partition, escaped
	body.write(31, 5)
	for _, level := range []int64{0, 1 << 29, -1 << 30} {
		body.write(uint64(level), 31)
	}
	frame := big(header, byte(flacHeaderSum(0, header)>>24), body.data)
	file := big("fLaC", uint32(1<<31|34), []uint16{16, 16, 0, 0, 0}, uint64(8000<<44|31<<36|3), make([]byte, 16), frame, uint16(flacFrameSum(0, frame)>>16))
	wantClose(t, decode(t, file, Options{}).Samples, []float32{0, 0.25, -0.5}, 0)
}

type bitWriter struct {
	data  []byte
	count int
}

func (w *bitWriter) write(value uint64, n int) {
	for i := n - 1; i >= 0; i-- {
		if w.count%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.count/8] |= byte(value>>i&1) << (7 - w.count%8)
		w.count++
	}
}

func TestEncoderDelayAndPaddingAreRemoved(t *testing.T) {
	want := speech()
	for _, path := range []string{opusPath, mp3Path} {
		for _, rate := range []int{8000, 16000, 44100, 48000} {
			t.Run(fmt.Sprint(path, rate), func(t *testing.T) {
				clip := decode(t, must(os.ReadFile(path)), Options{Rate: rate})
				got := resampled(clip.Samples, rate, 16000)
				wantInStep(t, got, want)
				wantWarning(t, clip, "")
				if len(got) != len(want) {
					t.Errorf("%d samples, want %d", len(got), len(want))
				}
			})
		}
		if info := must(Probe(path)); info.Duration != float64(len(want))/16000 {
			t.Errorf("Probe(%s) gives %+v", path, info)
		}
	}
}

func TestTruncatedFilesGiveWhatIsThere(t *testing.T) {
	levels := pcm16(speech())
	files := map[string][]byte{
		"SPHERE": sphere(fmt.Sprintf("sample_rate -i 16000\nsample_count -i %d\n", len(levels)), little(levels)),
		"AIFF":   aiff("AIFF", "", 16, len(levels), big(levels)),
	}
	for _, path := range []string{speechPath, flacPath, opusPath, mp3Path} {
		files[path] = must(os.ReadFile(path))
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			whole, cut := decode(t, file, Options{}), decode(t, file[:len(file)*2/3|1], Options{})
			if len(cut.Samples) < len(whole.Samples)/2 {
				t.Errorf("only %d of %d samples", len(cut.Samples), len(whole.Samples))
			}
			wantClose(t, cut.Samples, whole.Samples[:len(cut.Samples)], 0)
			wantWarning(t, cut, fmt.Sprintf("truncated: its audio breaks off at %.2f s", cut.Duration()))
		})
	}
}

func TestDamageLeavesLaterTimesRight(t *testing.T) {
	for _, path := range []string{flacPath, opusPath, mp3Path} {
		t.Run(path, func(t *testing.T) {
			file := must(os.ReadFile(path))
			whole := decode(t, file, Options{}).Samples
			clear(file[len(file)/3:][:700])
			clip := decode(t, file, Options{})
			wantWarning(t, clip, "damaged")
			if len(clip.Samples) != len(whole) {
				t.Fatalf("%d samples, want %d", len(clip.Samples), len(whole))
			}
			wantInStep(t, clip.Samples[len(whole)*2/3:], whole[len(whole)*2/3:])
		})
	}
}

func TestJoinedFilesAreReadToTheEnd(t *testing.T) {
	for _, path := range []string{opusPath, mp3Path} {
		file := must(os.ReadFile(path))
		once, twice := decode(t, file, Options{}), decode(t, slices.Concat(file, file), Options{})
		wantWarning(t, twice, "")
		if extra := twice.Duration() - 2*once.Duration(); extra < 0 || extra > 0.15 {
			t.Errorf("%s twice lasts %g s, and once %g s", path, twice.Duration(), once.Duration())
		}
		if info := must(Probe(save(t, "twice", slices.Concat(file, file)))); info.Duration != twice.Duration() {
			t.Errorf("%s twice is probed as %g s, and lasts %g s", path, info.Duration, twice.Duration())
		}
	}
}

func TestPacketsAreJoinedAcrossPages(t *testing.T) {
	page := func(continued bool, fill byte, lacing ...byte) oggPage {
		return oggPage{continued: continued, lacing: lacing, body: bytes.Repeat([]byte{fill}, 1000)}
	}
	var j packetJoiner
	packets := j.split(nil, page(true, 'a', 9, 2, 255)) // the first packet's start was lost
	packets = j.split(packets, page(true, 'b', 255))
	packets = j.split(packets, page(true, 'c', 1, 255, 0))
	want := [][]byte{[]byte("aa"), slices.Concat(bytes.Repeat([]byte("a"), 255), bytes.Repeat([]byte("b"), 255), []byte("c")), bytes.Repeat([]byte("c"), 255)}
	if !slices.EqualFunc(packets, want, bytes.Equal) {
		t.Errorf("got %q", packets)
	}
}
