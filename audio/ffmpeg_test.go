package audio

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

// shortenSPHERE codes whole blocks of 256 samples with no predictor.
func shortenSPHERE(levels []int16) []byte {
	var w bitWriter
	rice := func(value uint64, k int) {
		for range value >> k {
			w.write(0, 1)
		}
		w.write(1<<k|value&(1<<k-1), k+1)
	}
	for _, field := range []uint64{5, 1, 256, 0, 0, 0} { // 16-bit little-endian, mono, block size, no history
		rice(9, 2)
		rice(field, 9)
	}
	header := riff(formatChunk(tagPCM, 1, 16000, 16), dataChunk(nil))
	rice(9, 2) // bytes to copy
	rice(uint64(len(header)), 5)
	for _, b := range header {
		rice(uint64(b), 8)
	}
	for block := range slices.Chunk(levels, 256) {
		rice(0, 2)
		rice(10, 3)
		for _, level := range block {
			rice(uint64(int64(level)<<1^int64(level)>>63), 11)
		}
	}
	rice(4, 2) // the end
	return sphere("sample_rate -i 16000\nchannel_count -i 1\nsample_n_bytes -i 2\nsample_byte_format -s2 01\n"+
		"sample_coding -s26 pcm,embedded-shorten-v2.00\n", little("ajkg\x02", w.data, make([]byte, 8)))
}

func TestShortenGoesToFFmpeg(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ffmpeg")
	want := speech()[:100*256]
	wantClose(t, decode(t, shortenSPHERE(pcm16(want)), Options{}).Samples, want, 0)
}

// stereoSpeech has related channels, so that encoders use their stereo codings.
func stereoSpeech(t *testing.T) string {
	left := speech()
	return save(t, "stereo.wav", floatWAV(16000, left, added(scaled(left, 0.7, 0), noise(1, len(left), 0.002))))
}

func TestGoDecodersAgreeWithFFmpeg(t *testing.T) {
	t.Parallel()
	input := stereoSpeech(t)
	for _, c := range []struct {
		name, options string
		tolerance     float64
	}{
		{"ulaw.wav", "-c:a pcm_mulaw", 0},
		{"alaw.aifc", "-c:a pcm_alaw", 0},
		{"24.aiff", "-c:a pcm_s24be", 0},
		{"ms.wav", "-c:a adpcm_ms", 0},
		{"ima.wav", "-c:a adpcm_ima_wav", 0.01}, // before version 7, ffmpeg rounds otherwise than the standard
		{"fixed.flac", "-compression_level 0 -ch_mode left_side -ar 24000 -sample_fmt s16", 0},
		{"mid.flac", "-ch_mode mid_side -sample_fmt s32 -ar 11111", 0},
		{"long.flac", "-compression_level 12 -ch_mode right_side -frame_size 1000", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path := transcode(t, input, c.name, c.options)
			want := floatsOf(run(t, "ffmpeg", "-v", "error", "-i", path, "-af", "pan=mono|c0=c1", "-f", "f32le", "-"))
			clip := must(ReadFile(path, Options{Channel: 2}))
			if padding := len(want) - len(clip.Samples); strings.Contains(c.options, "adpcm") && padding > 0 && padding < 1024 {
				want = want[:len(clip.Samples)] // ffmpeg keeps the padding of the last block
			}
			wantClose(t, clip.Samples, want, c.tolerance)
			wantWarning(t, clip, "")
			wantClose(t, must(ReadFile(path, Options{Channel: 2, Start: 2})).Samples, clip.Samples[2*clip.Rate:], 0)
			if info := must(Probe(path)); info.Duration != clip.Duration() || info.Channels != 2 {
				t.Errorf("Probe gives %+v for %g s", info, clip.Duration())
			}
		})
	}
}

func TestLossyAndForeignFormatsKeepTheirTimes(t *testing.T) {
	t.Parallel()
	input, want := stereoSpeech(t), speech()
	for name, options := range map[string]string{
		"celt.opus":   "-c:a libopus -ar 48000 -b:a 96k -frame_duration 10",
		"hybrid.opus": "-c:a libopus -ar 48000 -ac 1 -b:a 24k -frame_duration 60",
		"vorbis.ogg":  "-c:a libvorbis",
		"-a:b %d.m4a": "-c:a aac",
		"opus.webm":   "-c:a libopus",
		"sun.au":      "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := transcode(t, input, name, options)
			for _, clip := range []*Clip{must(ReadFile(path, Options{Rate: 16000})), must(readFrom(pipe(must(os.ReadFile(path))), Options{Rate: 16000}))} {
				wantInStep(t, clip.Samples, want)
				wantWarning(t, clip, "")
			}
		})
	}
}

func TestVideo(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "late.mkv")
	run(t, "ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=size=16x16:duration=4", "-itsoffset", "0.5", "-i", speechPath,
		"-c:v", "mpeg4", "-c:a", "flac", path)
	wantInStep(t, must(ReadFile(path, Options{})).Samples[8000:], speech())
	_, err := ReadFile(transcode(t, path, "mute.mp4", "-an -c:v copy"), Options{})
	wantError(t, err, "without a sound track")
}

func TestHolesInASoundtrackKeepLaterTimes(t *testing.T) {
	t.Parallel()
	for _, milliseconds := range []int{20, 90, 300} {
		late := fmt.Sprintf("-c:a pcm_s16le -af asetpts='PTS+gte(T,1)*%d/1000/TB'", milliseconds)
		clip := must(ReadFile(transcode(t, speechPath, "hole.mka", late), Options{}))
		wantInStep(t, clip.Samples[:16000], speech())
		wantInStep(t, clip.Samples[24000+16*milliseconds:], speech()[24000:])
	}
}

func TestWMAHasTheTimesOfFFmpegsOwnWAV(t *testing.T) {
	t.Parallel()
	for _, rate := range []string{"16000", "22050", "44100"} {
		path := transcode(t, speechPath, "a.wma", "-ar "+rate)
		want := floatsOf(run(t, "ffmpeg", "-v", "error", "-i", path, "-f", "f32le", "-"))
		wantClose(t, decode(t, must(os.ReadFile(path)), Options{}).Samples, want, 0)
	}
}

func TestShortenThatCannotBeReadNamesSph2pipe(t *testing.T) {
	telephone := sphere("sample_rate -i 8000\nsample_coding -s27 ulaw,embedded-shorten-v2.00\n", []byte("ajkg\x02"))
	_, err := readFrom(pipe(telephone), Options{})
	wantError(t, err, "µ-law", "sph2pipe")
	t.Setenv("PATH", "")
	_, err = readFrom(pipe(shortenSPHERE(make([]int16, 256))), Options{})
	wantError(t, err, "ffmpeg", "sph2pipe")
}

func TestLateStartInMP4(t *testing.T) {
	t.Parallel()
	long := append(make([]float32, 40*16000), speech()...)
	path := transcode(t, save(t, "long.wav", floatWAV(16000, long)), "long.m4a", "-c:a aac")
	wantInStep(t, must(ReadFile(path, Options{Start: 40.5})).Samples, long[648000:])
	if info := must(Probe(path)); info.Format != "MP4" || info.Duration < 42.9 || info.Duration > 43.2 {
		t.Errorf("Probe gives %+v", info)
	}
}

func TestDamageThatFFmpegMeetsIsReported(t *testing.T) {
	t.Parallel()
	file := must(os.ReadFile(transcode(t, speechPath, "a.m4a", "-c:a aac -movflags +faststart")))
	clip := must(ReadFile(save(t, "cut.m4a", file[:len(file)/2]), Options{}))
	wantInStep(t, clip.Samples, speech())
	wantWarning(t, clip, "truncated")
	_, err := ReadFile(save(t, "stub.m4a", file[:28]), Options{})
	wantError(t, err, "stub.m4a", "MP4", "ffmpeg cannot read it")
}

func TestFFmpegFollowsNoPlaylist(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ffmpeg")
	path := save(t, "list.wav", []byte("ffconcat version 1.0\nfile other.wav\n"))
	if err := WriteWAV(filepath.Join(filepath.Dir(path), "other.wav"), &Clip{Samples: speech(), Rate: 16000}); err != nil {
		t.Fatal(err)
	}
	// Sniffing refuses this file, so go round it to test the second line of defence.
	s := newSource(pipe(nil))
	s.path = path
	_, err := openFFmpeg(s, formatUnknown)
	wantError(t, err, "whitelist")
}

func TestCloseEndsFFmpegThoughItsInputIsStalled(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ffmpeg")
	r, w := io.Pipe()
	defer r.Close()
	go w.Write(big(".snd", []int32{24, -1, 3, 16000, 1}, make([]byte, 1<<20)))
	s := must(NewStream(r, Options{}))
	command := s.track.decoder.(*ffmpegDecoder).command
	if s.Close(); command.ProcessState == nil {
		t.Error("ffmpeg was not reaped")
	}
}

func TestASpooledPipeIsRemoved(t *testing.T) {
	t.Parallel()
	s := must(NewStream(pipe(must(os.ReadFile(transcode(t, speechPath, "a.m4a", "-c:a aac")))), Options{}))
	path := s.track.decoder.(*ffmpegDecoder).path
	must(os.Stat(path))
	s.Close()
	if _, err := os.Stat(path); err == nil {
		t.Errorf("%s is left behind", path)
	}
}
