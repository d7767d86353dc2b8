package audio

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/pion/opus"

	"github.com/taualign/taualign/audio/internal/celt"
)

// errorLevel is the power of got's departure from want, in decibels relative to want's.
func errorLevel(got, want []float32) float64 {
	var wrong, power float64
	for i, x := range want {
		wrong += float64(got[i]-x) * float64(got[i]-x)
		power += float64(x) * float64(x)
	}
	return 10 * math.Log10(wrong/power)
}

func wantSameSound(t *testing.T, got, want []float32, decibels float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d samples, want %d", len(got), len(want))
	}
	if level := errorLevel(got, want); !(level <= decibels) {
		t.Errorf("the error is at %.1f dB, want at most %g", level, decibels)
	}
}

// busyStereo fills the band at 48 kHz, and has what makes encoders switch their
// tools: voices apart, together and opposed, clicks, a tone, noise and silence.
func busyStereo(t *testing.T) string {
	voice := resampled(speech(), 16000, 48000)[12000:][:72000]
	left, right := added(voice, noise(1, len(voice), 0.003)), slices.Clone(voice)
	copy(right, added(scaled(voice[40000:64000], 0.7, 0), noise(2, 24000, 0.01)))
	copy(right[24000:], left[24000:36000])
	copy(right[36000:], scaled(left[36000:48000], -0.9, 0))
	for i := 48000; i < 66000; i++ {
		right[i] = 0.2 * float32(math.Sin(float64(i)/9))
	}
	for at := 3000; at < 50000; at += 7001 {
		copy(left[at:], noise(uint64(at), 90, 0.6))
	}
	clear(left[66000:70000])
	clear(right[66000:70000])
	return save(t, "busy.wav", floatWAV(48000, left, right))
}

func opusPackets(path string) (packets [][]byte) {
	s := must(Open(path, Options{}))
	defer s.Close()
	for d := s.track.decoder.(*opusDecoder); ; {
		p, err := d.nextPacket()
		if err != nil {
			return packets
		}
		packets = append(packets, p.data)
	}
}

func TestCELTAgreesWithLibopus(t *testing.T) {
	t.Parallel()
	input := busyStereo(t)
	for _, options := range []string{
		"-b:a 96k", "-b:a 10k", "-b:a 24k -frame_duration 60 -vbr off", "-b:a 500k -frame_duration 40",
		"-b:a 40k -frame_duration 10 -cutoff 12000", "-b:a 64k -frame_duration 5", "-b:a 100k -frame_duration 2.5", "-b:a 32k -ac 1",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			path := transcode(t, input, "a.opus", "-c:a libopus -application lowdelay "+options)
			want := floatsOf(run(t, "ffmpeg", "-v", "error", "-request_sample_fmt", "flt", "-c:a", "libopus", "-i", path, "-f", "f32le", "-"))
			s := must(Open(path, Options{}))
			defer s.Close()
			got := make([]float32, len(want))
			must(readFull(s.track.read, got))
			wantSameSound(t, got, want, -100)
			if s.track.decoder.(*opusDecoder).opening.codec.(*opusCodec).library != nil {
				t.Error("a packet was declined")
			}
		})
	}
}

// The stream turns from CELT to SILK, where the library must take over as if it had been there all along.
func TestOpusSoundsAsTheLibraryAloneMakesIt(t *testing.T) {
	t.Parallel()
	packets := opusPackets(transcode(t, busyStereo(t), "a.opus", "-c:a libopus -application lowdelay -b:a 96k"))[:60]
	speech := opusPackets(transcode(t, speechPath, "b.opus", "-c:a libopus -application voip -ar 48000 -b:a 24k"))[20:40]
	if !celt.Holds(packets[0]) || celt.Holds(speech[0]) {
		t.Fatal("the encoder chose other layers")
	}
	for _, rate := range []int{8000, 12000, 16000} {
		var got, want []float32
		codec, library := opusCodec{rate: rate, channels: 2}, must(opus.NewDecoderWithOutput(rate, 2))
		for _, data := range slices.Concat(packets, speech, packets) {
			p := packet{data: data, frames: rate / 50, samples: make([]float32, 2*rate/50), gain: 1}
			codec.decode(&p)
			got = append(got, p.samples...)
			must(library.DecodeToFloat32(data, p.samples))
			want = append(want, p.samples...)
		}
		wantSameSound(t, got, want, -80)
	}
}

func TestLimitingTheBandChangesNothingBelowIt(t *testing.T) {
	t.Parallel()
	input := busyStereo(t)
	for name, options := range map[string]string{"48k.opus": "-c:a libopus -b:a 128k", "44k.mp3": "-ar 44100", "24k.mp3": "-ar 24000"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := must(os.ReadFile(transcode(t, input, name, options)))
			whole := decode(t, file, Options{Channel: 1})
			for _, rate := range []int{8000, 16000} {
				s := must(NewStream(pipe(file), Options{Channel: 1}))
				defer s.Close()
				s.LimitBand(rate)
				limited := must(readAll(s))
				if rate == 8000 && errorLevel(limited, whole.Samples) < -30 {
					t.Error("nothing was left out")
				}
				wantSameSound(t, resampled(limited, whole.Rate, rate), resampled(whole.Samples, whole.Rate, rate), -70)
			}
		})
	}
}
