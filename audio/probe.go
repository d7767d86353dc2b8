package audio

import (
	"io"
	"path/filepath"
	"strings"
)

// Info describes a recording.
type Info struct {
	Format   string // for people, such as "WAV" or "Ogg Opus"
	Rate     int
	Channels int
	Duration float64 // seconds
}

// Probe describes the recording in a file. It decodes the audio only if nothing
// else tells the length, so it does not notice damage, and for a format that
// needs ffmpeg the duration is the container's.
func Probe(path string) (Info, error) {
	s, err := Open(path, Options{Channel: 1})
	if err != nil {
		return Info{}, err
	}
	defer s.Close()
	t := s.track
	frames := t.frames
	if frames == unknown && t.measure != nil {
		if frames = t.measure(); frames == unknown { // and the decoder is used up
			if s, err = Open(path, Options{Channel: 1}); err != nil {
				return Info{}, err
			}
			defer s.Close()
		}
	}
	if frames <= 0 {
		scratch := make([]float32, 4096)
		for err == nil {
			_, err = s.Read(scratch)
		}
		if err != io.EOF {
			return Info{}, err
		}
		frames = s.frame
	}
	if err := t.checkLength(frames); err != nil {
		return Info{}, describe(path, err)
	}
	return Info{Format: t.format, Rate: t.rate, Channels: t.channels, Duration: t.seconds(frames)}, nil
}

// HasExtension reports whether path is named like an audio or video file. It
// serves to pick files out of a folder; reading goes by content.
func HasExtension(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".wav", ".wave", ".bwf", ".rf64", ".w64", ".sph", ".nist", ".wv1", ".wv2", ".aif", ".aiff", ".aifc",
		".flac", ".mp3", ".mp2", ".opus", ".ogg", ".oga", ".spx", ".m4a", ".m4b", ".aac", ".ac3", ".amr",
		".ape", ".au", ".snd", ".caf", ".mka", ".shn", ".wma", ".wv",
		".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".webm", ".wmv":
		return true
	}
	return false
}
