package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/textfile"
)

// RivalTranscript is the kind of warning for a .txt and a .lab file that differ.
const RivalTranscript = "rival-transcript"

// Transcript returns u's Text, or reads its TranscriptFile.
// A Text that is subtitles, a TextGrid or the like is read as such a file
// would be. For a segment, times are counted from its start.
func (u Utterance) Transcript(input Input) (Transcript, error) {
	t, err := u.read(input)
	if err != nil {
		return Transcript{}, err
	}
	t.Text = strings.TrimSpace(t.Text)
	if len(t.Turns) == 0 && t.Text == "" {
		return Transcript{}, fmt.Errorf("%s: its transcript is empty; write down what is said", u.textName())
	}
	markOverlaps(t.Turns)
	t.Language = cmp.Or(u.Language, t.Language)
	t.Link()
	t.Warnings = u.rivalry(t.Text)
	return t, nil
}

func (u Utterance) read(input Input) (Transcript, error) {
	path := u.TranscriptFile
	// The name decides for formats that look alike, as .phn and .lab do.
	format, _ := annotation.FormatOf(path)
	if format.Readable() && format != annotation.EAF && !isGeneric(path) || u.listed != nil && path == u.listed.path {
		source, err := u.readTimed(path, input)
		if err == nil {
			return u.named(u.fromTimed(source, input))
		} else if !errors.Is(err, annotation.ErrUntimed) || format == annotation.MLF {
			return Transcript{}, err
		}
	}
	text, language := u.Text, ""
	if path != "" {
		raw, err := textfile.ReadBytes(path)
		if err != nil {
			return Transcript{}, err
		}
		text, language, err = textOf(raw, u.Encoding)
		if err != nil {
			return u.named(Transcript{}, err)
		}
	}
	t, err := document{u, strings.TrimSpace(text), input}.read()
	t.Language = cmp.Or(t.Language, language)
	return u.named(t, err)
}

// named puts the transcript's name before an error.
func (u Utterance) named(t Transcript, err error) (Transcript, error) {
	if err != nil {
		return Transcript{}, fmt.Errorf("%s: %w", u.textName(), err)
	}
	return t, nil
}

// rivalry warns if the .lab file that was passed over has other words than text.
func (u Utterance) rivalry(text string) []annotation.Warning {
	if u.rival == "" || text == "" {
		return nil
	}
	words := func(text string) []string {
		return strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	}
	other, err := Utterance{TranscriptFile: u.rival, Encoding: u.Encoding}.Transcript(Auto)
	if err != nil || other.Tiers != nil || slices.Equal(words(text), words(other.Text)) {
		return nil
	}
	message := fmt.Sprintf("%s was used, but %s has other words, and the Montreal Forced Aligner would take that; remove the wrong one",
		filepath.Base(u.TranscriptFile), filepath.Base(u.rival))
	return []annotation.Warning{{Kind: RivalTranscript, Message: message}}
}

// textName is what messages call u's transcript.
func (u Utterance) textName() string { return cmp.Or(u.TranscriptFile, u.ID, u.Audio) }

// recordingName picks u's part of a file that holds several recordings.
func (u Utterance) recordingName() string { return baseStem(cmp.Or(u.Audio, u.TranscriptFile)) }

func tierOf(i Input) string {
	switch i {
	case Phones:
		return annotation.PhoneTier
	case Words:
		return annotation.WordTier
	}
	return ""
}

// withoutSampleRange drops the first and last sample with which TIMIT opens a
// sentence. Two numbers that are spoken do not look like them: the first is 0,
// or they lie far apart and the file has TIMIT's labels beside it.
func withoutSampleRange(text, path string) string {
	const leastSamples = 2500 // more than any year
	fields := strings.Fields(text[:min(len(text), 64)])
	if len(fields) < 3 || path == "" {
		return text
	}
	first, firstErr := strconv.ParseUint(fields[0], 10, 32)
	last, lastErr := strconv.ParseUint(fields[1], 10, 32)
	if firstErr != nil || lastErr != nil || last < first+leastSamples {
		return text
	}
	if first != 0 && sibling(path, ".phn") == "" && sibling(path, ".wrd") == "" {
		return text
	}
	for _, number := range fields[:2] {
		text = strings.TrimSpace(strings.TrimPrefix(text, number))
	}
	return text
}
