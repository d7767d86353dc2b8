package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/system/fault"
)

func (c *aligning) alignOne() (err error) {
	name, shown := stem(c.source), c.source
	if c.source == standardStream {
		shown = "standard input"
	}
	if !c.out.retime { // else the subtitles tell the format
		if err := c.out.settle(c.call, name); err != nil {
			return err
		}
	}
	audioPath := c.source
	if c.source == standardStream && c.clips != nil { // they are cut in a second pass over the audio
		audioPath, err = spool(os.Stdin)
		defer os.Remove(audioPath)
		if err != nil {
			return err
		}
	}
	stream, err := openAudio(audioPath, audio.Options{Channel: c.Int("channel"), Jobs: c.Int("jobs")})
	if err != nil {
		return err
	}
	defer stream.Close()
	u, err := c.utterance()
	if err == nil && c.out.retime {
		err = c.keepFormat(u, name)
	}
	if err != nil {
		return err
	}
	transcript, err := u.Transcript(inputFlag.of(c.call))
	if err != nil {
		return err
	}
	m, options, err := c.load("")
	if err == nil {
		err = c.prepareOutput(c.out.path, u.TranscriptFile)
	}
	if err != nil {
		return err
	}

	a, err := m.Align(c.ctx, stream, transcript, options)
	if err != nil {
		return fault.In(shown, err)
	}
	u.ID, c.out.SampleRate = name, cmp.Or(c.out.SampleRate, stream.SourceRate())
	if c.Bool("with-inputs") {
		return json.NewEncoder(os.Stdout).Encode(batch.Result{Input: c.source, Transcript: u.TranscriptFile, Alignment: a})
	} else if err := save(c.out.path, func(w io.Writer) error { return c.out.encode(w, u, a) }); err != nil {
		return err
	}
	for _, w := range a.Warnings {
		c.notef("warning: %s: %s", shown, batch.DescribeWarning(a, w))
	}
	if a.LanguageGuessed && transcript.Language == "" {
		c.remarkLanguage("", a.Language)
	}
	c.remarkGuessed(batch.GuessedWords(a), 100)
	if c.clips == nil {
		return nil
	}
	return c.clips.Cut(c.ctx, corpus.Utterance{ID: name, Audio: audioPath, Channel: options.Channel}, a)
}

// keepFormat settles the output of subtitles that are retimed.
func (c *aligning) keepFormat(u corpus.Utterance, name string) error {
	_, format, err := subtitlesOf(u)
	if err != nil {
		return err
	}
	byName, _ := annotation.FormatOf(c.out.path)
	if c.out.format = cmp.Or(c.out.format, byName, format); c.out.format != format {
		return usagef("--retime keeps the subtitles' format, which is %s and not %s", format, c.out.format)
	}
	return c.out.settle(c.call, name)
}

func openAudio(path string, o audio.Options) (*audio.Stream, error) {
	if path != standardStream {
		return audio.Open(path, o)
	}
	stream, err := audio.NewStream(os.Stdin, o)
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
func (c *aligning) utterance() (u corpus.Utterance, err error) {
	finding := c.finding()
	u = corpus.Utterance{SpeechTiers: finding.SpeechTiers, Encoding: finding.Encoding}
	if c.source != standardStream {
		u.Audio = c.source
	}
	if c.out.retime {
		finding.Prefer = []string{".srt", ".vtt"}
	}
	switch {
	case c.IsSet("text"):
		u.ID, u.Text = "--text", c.String("text")
	case c.transcript == standardStream:
		u.ID = "standard input"
		u.Text, err = c.pipedText()
	case c.transcript != "":
		u.TranscriptFile = c.transcript
	default:
		if u, err = corpus.Find(c.source, finding); err != nil {
			err = fmt.Errorf("%w\n(A transcript can also be the second operand, or be typed with --text.)", err)
		}
	}
	return u, err
}
