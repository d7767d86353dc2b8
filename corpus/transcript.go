package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/fault"
	_ "github.com/taualign/taualign/internal/text/pages" // for HTML, EPUB and .docx
	"github.com/taualign/taualign/internal/text/textfile"
)

// Transcript reads u's TranscriptFile, or else its Text, as [annotation.ReadTranscript]
// does. For a segment, times are counted from its start.
func (u Utterance) Transcript(input annotation.Input) (annotation.Annotation, error) {
	t, err := u.read(cmp.Or(input, holds(u.TranscriptFile)))
	if err != nil {
		return annotation.Annotation{}, fault.In(cmp.Or(u.TranscriptFile, u.ID, u.Audio), err)
	}
	t.Language, t.Warnings = cmp.Or(u.Language, t.Language), u.rivalry(t)
	return *t, nil
}

func (u Utterance) read(input annotation.Input) (*annotation.Annotation, error) {
	path := u.TranscriptFile
	o, err := u.options(path)
	o.Input = input
	switch {
	case err != nil:
		return nil, err
	case path == "":
		return annotation.ReadTranscript(strings.NewReader(u.Text), "", o)
	case u.listed != nil && path == u.listed.path:
		return u.listed.labels.Transcript(o)
	}
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return annotation.ReadTranscript(file, path, o)
}

// options says how one of u's files is read. TIMIT's count samples of the audio.
func (u Utterance) options(path string) (annotation.Options, error) {
	o := annotation.Options{
		Name: baseStem(cmp.Or(u.Audio, u.TranscriptFile)), Encoding: u.Encoding,
		SpeechTiers: u.SpeechTiers, AnySpeechTier: u.inCorpus, Start: u.Start, End: u.End,
	}
	switch extension := extensionOf(path); {
	case path == "":
		o.Encoding = ""
	case extension == ".txt" && cmp.Or(sibling(path, ".phn"), sibling(path, ".wrd")) != "":
		o.SampleRate = 16000
	case u.Audio != "" && (extension == ".phn" || extension == ".wrd"):
		info, err := audio.Probe(u.Audio)
		if err != nil {
			return o, fault.In(path, fmt.Errorf("it counts samples of its audio: %w", err))
		}
		o.SampleRate = info.Rate
	}
	return o, nil
}

// rivalry warns if the .lab file that was passed over has other words than t.
func (u Utterance) rivalry(t *annotation.Annotation) []annotation.Warning {
	if u.rival == "" || t.Timed() {
		return nil
	}
	words := func(text string) []string {
		return strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	}
	other, err := Utterance{TranscriptFile: u.rival, Encoding: u.Encoding}.Transcript(annotation.Auto)
	if err != nil || other.Tiers != nil || slices.Equal(words(t.WholeText()), words(other.WholeText())) {
		return nil
	}
	message := fmt.Sprintf("%s was used, but %s has other words, and the Montreal Forced Aligner would take that; remove the wrong one",
		filepath.Base(u.TranscriptFile), filepath.Base(u.rival))
	return []annotation.Warning{{Kind: annotation.RivalTranscript, Message: message}}
}
