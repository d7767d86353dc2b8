package readalong

// The tracks as EPUB allows them: MP3 as it is, and all else as AAC in MP4.

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/taualign/taualign/audio"
)

// Check refuses a recording that would need ffmpeg, if there is none.
func Check(path string) error {
	_, _, err := packedAs(path)
	return err
}

func packedAs(path string) (extension, mediaType string, err error) {
	info, err := audio.Probe(path)
	if err != nil || info.Format == "MP3" {
		return ".mp3", "audio/mpeg", err
	} else if _, err := exec.LookPath("ffmpeg"); err != nil {
		return "", "", fmt.Errorf("%s is %s, which an EPUB cannot hold; put ffmpeg on PATH, or convert it to MP3", path, info.Format)
	}
	return ".m4a", "audio/mp4", nil
}

func (b *Book) addSound(t Track, number int) (name string, err error) {
	extension, mediaType, err := packedAs(t.path)
	name = b.pack.own(fmt.Sprintf("track-%03d%s", number, extension))
	b.pack.list(name, mediaType)
	return name, err
}

func (t Track) pack(ctx context.Context, w io.Writer, extension string) error {
	source := t.path
	if extension != ".mp3" {
		scratch, err := os.MkdirTemp("", "taualign-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		source = filepath.Join(scratch, "track"+extension)
		if err := t.convert(ctx, source); err != nil {
			return err
		}
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// convert keeps an MP4's own AAC. Of anything else it encodes the samples that were aligned, so the times hold.
func (t Track) convert(ctx context.Context, output string) error {
	ffmpeg := func(options ...string) *exec.Cmd {
		options = append(options, "-v", "error", "-y", "-map", "0:a:0", "-map_chapters", "-1", "-bitexact", "-movflags", "+faststart", "-f", "mp4", "file:"+output)
		return exec.CommandContext(ctx, "ffmpeg", options...)
	}
	// The filter changes nothing, and refuses any other codec.
	if ffmpeg("-nostdin", "-protocol_whitelist", "file", "-f", "mov", "-i", "file:"+t.path, "-c:a", "copy", "-bsf:a", "aac_adtstoasc").Run() == nil {
		return nil
	}
	stream, err := audio.Open(t.path, audio.Options{Channel: t.channel})
	if err != nil {
		return err
	}
	defer stream.Close()
	encode := ffmpeg("-f", "f32le", "-ac", "1", "-ar", strconv.Itoa(stream.Rate()), "-i", "pipe:0", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "64k")
	encode.Stdin = &sampleBytes{source: stream}
	if complaint, err := encode.CombinedOutput(); err != nil {
		return fmt.Errorf("ffmpeg cannot convert %s (%w: %.200s); convert it to MP3", t.path, err, bytes.TrimSpace(complaint))
	}
	return nil
}

type sampleBytes struct {
	source  audio.Reader
	samples [4096]float32
}

func (s *sampleBytes) Read(p []byte) (int, error) {
	n, err := s.source.Read(s.samples[:min(len(s.samples), len(p)/4)])
	if n == 0 {
		return 0, err
	}
	return binary.Encode(p, binary.LittleEndian, s.samples[:n])
}
