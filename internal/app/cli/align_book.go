package cli

// Tracks that all read one book.

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/readalong"
	"github.com/taualign/taualign/internal/decode/passage"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/model"
)

// openBook returns what looks for a track in the book, and aligns it there.
func (c *aligning) openBook(m *model.Model, o model.Options) (batch.Aligner, *batch.Book, error) {
	text, err := corpus.Utterance{TranscriptFile: c.transcript, SpeechTiers: c.String("speech-tiers"), Encoding: o.Encoding}.Transcript(annotation.Words)
	if err != nil {
		return nil, nil, err
	}
	book, err := m.NewBook(text, o)
	return func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		stream, err := audio.Open(u.Audio, audio.Options{Channel: o.Channel, Jobs: jobs})
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		a, err := book.Align(ctx, stream, jobs)
		return a, fault.In(u.Audio, err)
	}, &batch.Book{Path: c.transcript, Text: text.WholeText()}, fault.In(c.transcript, err)
}

// readAlong writes the book again with the tracks that could be aligned.
func (c *aligning) readAlong() error {
	if c.transcript == "" || c.out.format != "" || c.IsSet("shard") {
		return usagef("a book that reads itself aloud is made by: taualign align TRACKS BOOK.epub -o OUT.epub")
	} else if err := c.checkFormat("epub"); err != nil {
		return err
	}
	book, err := readalong.Open(c.transcript)
	if err != nil {
		return err
	}
	defer book.Close()
	job, err := c.prepare("")
	if err != nil {
		return err
	}
	for _, u := range job.Utterances {
		err = cmp.Or(err, readalong.Check(u.Audio))
	}
	if err := cmp.Or(err, c.prepareOutput(c.out.path)); err != nil {
		return err
	}
	var tracks []readalong.Track
	var passages []passage.Span
	byWord, seconds := slices.Contains(tierFlag.of(c.call), annotation.WordTier), 0.0
	err = job.Stream(c.ctx, func(r batch.Result) error {
		a := r.Alignment
		if a == nil {
			c.failf("failed: %s", r.Error)
			return nil
		}
		tracks = append(tracks, readalong.NewTrack(r.Input, c.Int("channel"), a, byWord))
		passages = append(passages, passage.Span{From: a.Offset, To: a.Offset + len(a.Text)})
		seconds += a.Duration
		c.warnOfMismatch(r.Input, a)
		return nil
	})
	if err == nil {
		err = save(c.out.path, func(w io.Writer) error { return book.Write(c.ctx, w, tracks) })
	}
	if err != nil {
		return err
	}
	for _, part := range job.Book.Unread(passages) {
		c.notef("%s: %s", c.transcript, part)
	}
	c.remarkf("Wrote %s, which reads aloud for %s from %s.", c.out.path, lengthOfTime(seconds), counted(len(tracks), "track"))
	return nil
}

func (c *call) warnOfMismatch(name string, a *annotation.Annotation) {
	if i := slices.IndexFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Mismatch }); i >= 0 {
		c.notef("warning: %s: %s", name, batch.DescribeWarning(a, a.Warnings[i]))
	}
}
