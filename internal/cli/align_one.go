package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/batch"
	"github.com/taualign/taualign/internal/textfile"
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
	if err := s.settleOutput(c, name); err != nil {
		return err
	}
	if piped && s.clips != nil {
		// Clips are cut in a second pass over the audio.
		copied, err := spool(c.App.Reader)
		defer os.Remove(copied)
		if audioPath = copied; err != nil {
			return err
		}
	}
	stream, err := openAudio(c, audioPath, audio.Options{Channel: s.options.Channel, Jobs: s.options.Jobs})
	if err != nil {
		return err
	}
	defer stream.Close()
	if transcriptPath == "" && !c.IsSet("text") {
		if transcriptPath, err = corpus.FindTranscript(audioPath, s.options.Input); err != nil {
			return fmt.Errorf("%w\n(A transcript can also be the second operand, or be typed with --text.)", err)
		}
	}
	transcript, err := readTranscript(c, transcriptPath, s.options.Input)
	if err != nil {
		return err
	}
	dictionaries := dictionaryPaths(c, nil)
	m, err := loadModel(c, dictionaries, &s.options)
	if err != nil {
		return err
	}
	if s.output != "" {
		if err := prepareOutput(s.output, s.overwrite, append(dictionaries, audioPath, transcriptPath, c.String("model"))...); err != nil {
			return err
		}
	}

	a, err := m.Align(c.Context, stream, transcript, s.options)
	if err != nil {
		return withPath(shown, err)
	}
	writing := annotation.Options{SampleRate: stream.SourceRate(), Name: name, Tier: s.tier}
	if s.output == "" {
		err = annotation.Write(c.App.Writer, a, s.format, writing)
	} else {
		err = annotation.WriteFile(s.output, a, s.format, writing)
	}
	if err != nil {
		return err
	}
	for _, w := range a.Warnings {
		notef(c, "warning: %s: %s", shown, batch.DescribeWarning(a, w))
	}
	noteGuessed(c, batch.GuessedWords(a), 100)
	if s.clips == nil {
		return nil
	}
	return s.clips.cut(c.Context, corpus.Utterance{ID: name, Audio: audioPath, Channel: s.options.Channel}, a)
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
	return nil
}

func openAudio(c *cli.Context, path string, o audio.Options) (*audio.Stream, error) {
	if path != standardStream {
		return audio.Open(path, o)
	}
	stream, err := audio.NewStream(c.App.Reader, o)
	return stream, withPath("standard input", err)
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

// readTranscript takes --text if path is "".
func readTranscript(c *cli.Context, path string, input corpus.Input) (corpus.Transcript, error) {
	if path == "" {
		return corpus.Utterance{ID: "--text", Text: c.String("text")}.Transcript(input)
	} else if path != standardStream {
		return corpus.ReadTranscript(path, input)
	}
	raw, err := io.ReadAll(io.LimitReader(c.App.Reader, maxPipedTextBytes+1))
	if err == nil && len(raw) > maxPipedTextBytes {
		err = fmt.Errorf("a transcript has at most %d MB", maxPipedTextBytes>>20)
	}
	var text string
	if err == nil {
		text, err = textfile.Decode(raw)
	}
	if err != nil {
		return corpus.Transcript{}, withPath("standard input", err)
	}
	return corpus.Utterance{ID: "standard input", Text: text}.Transcript(input)
}

func noteGuessed(c *cli.Context, words []string, limit int) {
	if len(words) > 0 {
		notef(c, "Guessed how to say %s that no dictionary has (--dict adds your own): %s", counted(len(words), "word"), firstFew(words, limit))
	}
}
