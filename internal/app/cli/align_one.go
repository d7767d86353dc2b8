package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
)

// maxPipedTextBytes is many times the transcript of the longest recording.
const maxPipedTextBytes = 64 << 20

func alignOne(c *cli.Context, audioPath, transcriptPath string, s alignSettings) error {
	name, shown, piped := stem(audioPath), audioPath, audioPath == standardStream
	if piped {
		name, shown = "stdin", "standard input"
	}
	switch typed := c.IsSet("text"); {
	case typed && transcriptPath != "":
		return usagef(c, "give a transcript file or --text, not both")
	case piped && !typed && (transcriptPath == "" || transcriptPath == standardStream):
		return usagef(c, "audio from standard input needs a transcript file or --text")
	}
	if s.retime {
		s.finding.Prefer = []string{".srt", ".vtt"}
	} else if err := s.settleOutput(c, name); err != nil {
		return err
	}
	if piped && s.clips != nil {
		// Clips are cut in a second pass over the audio.
		copied, err := spool(c.App.Reader)
		defer os.Remove(copied)
		audioPath = copied
		if err != nil {
			return err
		}
	}
	stream, err := openAudio(c, audioPath, audio.Options{Channel: s.options.Channel, Jobs: s.options.Jobs})
	if err != nil {
		return err
	}
	defer stream.Close()
	u, err := s.utterance(c, audioPath, transcriptPath)
	if err != nil {
		return err
	}
	if s.retime { // only now is the format known
		if err := s.settleRetimed(c, name, u); err != nil {
			return err
		}
	}
	transcript, err := u.Transcript(s.options.Input)
	if err != nil {
		return err
	}
	m, err := loadModel(c, dictionaryPaths(c, nil), &s.options)
	if err != nil {
		return err
	}
	if s.output != "" {
		if err := prepareOutput(c, s.output, audioPath, u.TranscriptFile); err != nil {
			return err
		}
	}

	a, err := m.Align(c.Context, stream, transcript, s.options)
	if err != nil {
		return fault.In(shown, err)
	}
	u.ID = name
	if piped {
		u.Audio = ""
	}
	write := func(w io.Writer) error { return s.writeTo(w, s.output, u, a, stream.SourceRate()) }
	if c.Bool("with-inputs") {
		err = json.NewEncoder(c.App.Writer).Encode(batch.Result{Input: audioPath, Transcript: u.TranscriptFile, Alignment: a})
	} else if s.output == "" {
		err = write(c.App.Writer)
	} else {
		err = atomicfile.Write(s.output, write)
	}
	if err != nil {
		return err
	}
	for _, w := range a.Warnings {
		notef(c, "warning: %s: %s", shown, batch.DescribeWarning(a, w))
	}
	noteLanguage(c, a.Language, a.LanguageGuessed && transcript.Language == "")
	noteGuessed(c, batch.GuessedWords(a), 100)
	if s.clips == nil {
		return nil
	}
	return s.clips.Cut(c.Context, corpus.Utterance{ID: name, Audio: audioPath, Channel: s.options.Channel}, a)
}

// settleOutput decides the format, and the file to write, which is "" for standard output.
func (s *alignSettings) settleOutput(c *cli.Context, name string) error {
	switch byName, known := annotation.FormatOf(s.output); {
	case s.output == "" || s.output == standardStream:
		s.output, s.format = "", cmp.Or(s.format, annotation.Table)
	case namesFolder(s.output):
		s.format = cmp.Or(s.format, annotation.TextGrid)
		s.output = filepath.Join(s.output, name+s.format.Extension())
	case s.format == "" && !known:
		return usagef(c, "the name %s does not tell the format; end it in .TextGrid, .json or .csv, say, or add --format", s.output)
	default:
		s.format = cmp.Or(s.format, byName)
	}
	return checkWriting(c, s.format)
}

// settleRetimed is settleOutput for subtitles that keep their format.
func (s *alignSettings) settleRetimed(c *cli.Context, name string, u corpus.Utterance) error {
	_, format, err := subtitlesOf(u)
	if err != nil {
		return err
	}
	byName, _ := annotation.FormatOf(s.output)
	if asked := cmp.Or(s.format, byName, format); asked != format {
		return usagef(c, "--retime keeps the subtitles' format, which is %s and not %s", format, asked)
	}
	s.format = format
	return s.settleOutput(c, name)
}

func openAudio(c *cli.Context, path string, o audio.Options) (*audio.Stream, error) {
	if path != standardStream {
		return audio.Open(path, o)
	}
	stream, err := audio.NewStream(c.App.Reader, o)
	return stream, fault.In("standard input", err)
}

// spool copies r to a temporary file, which the caller removes.
func spool(r io.Reader) (path string, err error) {
	file, err := os.CreateTemp("", "taualign-stdin-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, r)
	return file.Name(), errors.Join(err, file.Close())
}

// utterance returns the recording with its transcript: --text, standard input,
// the file that is named, or the one beside it.
func (s alignSettings) utterance(c *cli.Context, audioPath, transcriptPath string) (corpus.Utterance, error) {
	u := corpus.Utterance{Audio: audioPath, SpeechTiers: s.finding.SpeechTiers, Encoding: s.finding.Encoding}
	var err error
	switch {
	case c.IsSet("text"):
		u.ID, u.Text = "--text", c.String("text")
	case transcriptPath == standardStream:
		u.ID = "standard input"
		u.Text, err = readPipedText(c)
	case transcriptPath != "":
		u.TranscriptFile = transcriptPath
	default:
		u, err = corpus.Find(audioPath, s.finding)
		if err != nil {
			err = fmt.Errorf("%w\n(A transcript can also be the second operand, or be typed with --text.)", err)
		}
	}
	return u, err
}

func readPipedText(c *cli.Context) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(c.App.Reader, maxPipedTextBytes+1))
	if err == nil && len(raw) > maxPipedTextBytes {
		err = fmt.Errorf("a transcript has at most %d MB", maxPipedTextBytes>>20)
	}
	var text string
	if err == nil {
		text, err = encodingOf(c).Decode(raw)
	}
	return text, fault.In("standard input", err)
}

func noteGuessed(c *cli.Context, words []string, limit int) {
	if len(words) > 0 {
		notef(c, "Guessed how to say %s that no dictionary has (--dict adds your own): %s", counted(len(words), "word"), firstFew(words, limit))
	}
}
