package audio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A foreign error names a format that Go does not decode, and ffmpeg may.
type foreign string

func (f foreign) Error() string { return string(f) }

const (
	formatMP4           foreign = "MP4"
	formatWindowsMedia  foreign = "Windows Media"
	formatShortenSPHERE foreign = "Shorten-compressed SPHERE"
	formatUnknown       foreign = "an unknown format"
)

// remedy is what to do if ffmpeg is no help.
func (f foreign) remedy() string {
	if f == formatShortenSPHERE {
		return useSph2pipe
	}
	return "convert the recording to WAV or FLAC"
}

// openTrack reads the header of whatever recording s holds. wantRate, if not 0,
// is a hint for a codec that can decode at several rates.
func openTrack(s *source, wantRate int) (*track, error) {
	t, err := openNative(s, wantRate)
	if err == nil {
		s.replay = false
		return t, nil
	}
	if format, ok := errors.AsType[foreign](err); ok && s.failure() == nil {
		return openFFmpeg(s, format)
	}
	return nil, cmp.Or(s.failure(), err)
}

func openNative(s *source, wantRate int) (*track, error) {
	tagged := skipID3(s)
	head := s.peek(512)
	at := func(offset int, mark string) bool { return hasAt(head, offset, mark) }
	switch {
	case len(head) == 0 && tagged:
		return nil, errCutHeader
	case len(head) == 0:
		return nil, errors.New("it is empty; copy or export the recording again")
	case (at(0, "RIFF") || at(0, "RIFX") || at(0, "RF64") || at(0, "BW64")) && (at(8, "WAVE") || len(head) < 12):
		return openWAV(s)
	case at(0, "NIST_1A"):
		return openSPHERE(s)
	case at(0, "FORM") && (at(8, "AIFF") || at(8, "AIFC")):
		return openAIFF(s)
	case at(0, "fLaC"):
		return openFLAC(s)
	case at(0, "OggS"):
		return openOgg(s, wantRate)
	}
	err := identify(head)
	if err == formatUnknown {
		return openMP3(s)
	}
	return nil, err
}

func hasAt(b []byte, offset int, mark string) bool {
	return len(b) >= offset+len(mark) && string(b[offset:offset+len(mark)]) == mark
}

// skipID3 passes the tags that may stand before any format's own header.
func skipID3(s *source) (found bool) {
	for {
		h := s.peek(10)
		if len(h) < 10 || !hasAt(h, 0, "ID3") || h[3] > 4 || (h[6]|h[7]|h[8]|h[9])&0x80 != 0 {
			return found
		}
		size := 10 + (int64(h[6])<<21 | int64(h[7])<<14 | int64(h[8])<<7 | int64(h[9]))
		if h[5]&0x10 != 0 {
			size += 10 // a footer
		}
		s.skip(size)
		found = true
	}
}

var signatures = [...]struct {
	offset int
	mark   string
	name   foreign
	media  bool
}{
	{4, "ftyp", formatMP4, true},
	{4, "moov", formatMP4, true},
	{4, "mdat", formatMP4, true},
	{4, "wide", formatMP4, true},
	{0, "\x1a\x45\xdf\xa3", "Matroska or WebM", true},
	{8, "AVI ", "AVI", true},
	{0, "\x30\x26\xb2\x75", formatWindowsMedia, true},
	{0, "\x06\x0e\x2b\x34", "MXF", true},
	{0, "FLV\x01", "Flash video", true},
	{0, "\x00\x00\x01\xba", "MPEG video", true},
	{0, "riff\x2e\x91", "Wave64", true},
	{0, "caff\x00", "Core Audio", true},
	{0, ".snd", "Sun AU", true},
	{0, "#!AMR", "AMR", true},
	{0, "wvpk", "WavPack", true},
	{0, "MAC ", "Monkey's Audio", true},
	{0, "ajkg", "Shorten", true},
	{0, "\xff\xf1", "AAC", true},
	{0, "\xff\xf9", "AAC", true},
	{0, "\x0b\x77", "AC-3", true},
	{0, "#EXTM3U", "a playlist", false},
	{0, "ffconcat", "a playlist", false},
	{0, "version https://git-lfs", "a Git LFS pointer (run git lfs pull)", false},
	{0, "File type = \"ooText", "a Praat text file", false},
	{0, "ooBinaryFile", "a Praat binary file", false},
	{0, "\x00\x05\x16\x07", "macOS metadata", false},
	{0, "MThd", "a MIDI score", false},
	{0, "PK\x03\x04", "a zip archive", false},
	{0, "\x1f\x8b\x08", "a gzip archive", false},
	{0, "%PDF", "a PDF document", false},
	{0, "\x89PNG", "an image", false},
	{0, "\xff\xd8\xff", "an image", false},
}

// identify says what a file is that has no parser here: a foreign error if it
// may be a recording, and a refusal if it is not.
func identify(head []byte) error {
	refuse := func(what foreign) error { return fmt.Errorf("it is %s, not audio; name a recording", string(what)) }
	for _, s := range signatures {
		if !hasAt(head, s.offset, s.mark) {
			continue
		}
		if s.media {
			return s.name
		}
		return refuse(s.name)
	}
	switch {
	case !isText(head):
		return formatUnknown
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")):
		return refuse("HTML or XML text")
	}
	return refuse("text")
}

func isText(head []byte) bool {
	if hasAt(head, 0, "\xfe\xff\x00") || hasAt(head, 0, "\xff\xfe") && hasAt(head, 3, "\x00") && hasAt(head, 5, "\x00") {
		return true // UTF-16
	}
	return !slices.ContainsFunc(head, func(b byte) bool { return b == 0xff || b < ' ' && b != '\t' && b != '\n' && b != '\r' })
}
