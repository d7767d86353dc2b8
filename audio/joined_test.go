package audio

import (
	"bytes"
	"math"
	"os"
	"slices"
	"testing"
)

// wantSpeechAt finds the sample sentence within 2 ms of a time.
func wantSpeechAt(t *testing.T, c *Clip, seconds float64) {
	t.Helper()
	want, best := speech()[8000:24000], 0.0
	for at := int(seconds*16000) + 8000 - 32; at <= int(seconds*16000)+8000+32 && at+len(want) <= len(c.Samples); at++ {
		best = max(best, correlation(c.Samples[at:at+len(want)], want))
	}
	if best < 0.8 {
		t.Errorf("the sentence is not at %.3f s of %.3f: its correlation is %.2f", seconds, c.Duration(), best)
	}
}

func TestMP3sJoinedAtSeveralRatesAreAllRead(t *testing.T) {
	t.Parallel()
	high := must(os.ReadFile(transcode(t, speechPath, "a.mp3", "-ar 44100")))
	low := must(os.ReadFile(transcode(t, speechPath, "b.mp3", "-ar 22050 -ac 2")))
	file, once := slices.Concat(high, low, high), float64(len(speech()))/16000
	whole := decode(t, file, Options{Rate: 16000})
	wantWarning(t, whole, "")
	for i := range 3 {
		wantSpeechAt(t, whole, float64(i)*once)
	}
	path := save(t, "joined.mp3", file)
	wantSpeechAt(t, must(ReadFile(path, Options{Rate: 16000, Start: 2 * once})), 0)
	if got := must(Probe(path)).Duration; math.Abs(got-3*once) > 0.002 {
		t.Errorf("it is probed as %g s, want %g", got, 3*once)
	}
}

func TestTagsBetweenJoinedMP3sTakeNoTime(t *testing.T) {
	t.Parallel()
	part := must(os.ReadFile(transcode(t, speechPath, "a.mp3", "-write_xing 0 -id3v2_version 0")))
	want := decode(t, slices.Concat(part, part), Options{}).Duration()
	picture := bytes.Repeat([]byte("picture "), 3000)
	ape := func(flags uint32) []byte {
		return little("APETAGEX", uint32(2000), uint32(len(picture)+32), uint32(1), flags, uint64(0))
	}
	for name, tag := range map[string][]byte{
		"APE":                  slices.Concat(ape(0xa0000000), picture, ape(0x80000000)),
		"APE without a header": slices.Concat(picture, ape(0)),
		"lyrics":               slices.Concat([]byte("LYRICSBEGIN"), picture, []byte("024011LYRICS200TAG"), make([]byte, 125)),
	} {
		got := decode(t, slices.Concat(part, tag, part), Options{})
		if got.Duration() != want || len(got.Warnings) > 0 {
			t.Errorf("%s: %g s with the warnings %q, want %g s", name, got.Duration(), got.Warnings, want)
		}
	}
}

func TestDamageAtAVariableBitRate(t *testing.T) {
	t.Parallel()
	// The damage takes a silence, whose frames are far smaller than the others.
	sound := save(t, "a.wav", floatWAV(16000, slices.Concat(speech(), make([]float32, 48000), speech())))
	second := float64(len(speech()))/16000 + 3
	file := must(os.ReadFile(transcode(t, sound, "a.mp3", "-q:a 2")))
	clear(file[len(file)/2-1500 : len(file)/2+1500])
	counted := must(ReadFile(save(t, "damaged.mp3", file), Options{}))
	wantSpeechAt(t, counted, second)
	wantWarning(t, counted, "read as silence")
	wantWarning(t, must(readFrom(pipe(file), Options{})), "later times may be shifted")
}

func TestAHoleInOpusKeepsLaterTimes(t *testing.T) {
	t.Parallel()
	twice := save(t, "a.wav", floatWAV(16000, slices.Concat(speech(), speech())))
	c := must(ReadFile(transcode(t, twice, "a.opus", "-c:a libopus -af asetpts='PTS+gte(T,2.9)*2/TB'"), Options{Rate: 16000}))
	wantWarning(t, c, "")
	wantSpeechAt(t, c, 0)
	wantSpeechAt(t, c, float64(len(speech()))/16000+2)
}

func TestMXFGoesThroughFFmpeg(t *testing.T) {
	t.Parallel()
	wantSpeechAt(t, must(ReadFile(transcode(t, speechPath, "a.mxf", "-ar 48000 -f mxf_opatom"), Options{Rate: 16000})), 0)
}
