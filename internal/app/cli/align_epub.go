package cli

// A book that reads itself aloud.

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/readalong"
	"github.com/taualign/taualign/internal/decode/passage"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

func isEPUB(path string) bool { return strings.EqualFold(filepath.Ext(path), ".epub") }

// writeReadAlong writes the book again with the tracks that could be aligned.
func writeReadAlong(c *cli.Context, root string, s alignSettings) error {
	if s.book == "" || s.retime || s.format != "" || c.IsSet("shard") {
		return usagef(c, "a book that reads itself aloud is made by: taualign align TRACKS BOOK.epub -o OUT.epub")
	} else if err := checkWriting(c, "epub"); err != nil {
		return err
	}
	book, err := readalong.Open(s.book)
	if err != nil {
		return err
	}
	defer book.Close()
	w, err := s.prepare(c, root)
	if err != nil {
		return err
	}
	for _, u := range w.Utterances {
		err = cmp.Or(err, readalong.Check(u.Audio))
	}
	if err := cmp.Or(err, prepareOutput(c, s.output, s.book, root)); err != nil {
		return err
	}
	var tracks []readalong.Track
	var passages []passage.Span
	bar, failures, seconds := newProgress(c), 0, 0.0
	defer bar.clear()
	err = batch.Stream(c.Context, w.Corpus, s.cutting(w.align), batch.Settings{Root: root, Jobs: s.options.Jobs}, func(r batch.Result) error {
		bar.clear()
		if a := r.Alignment; a == nil {
			failures++
			notef(c, "failed: %s", r.Error)
		} else {
			tracks = append(tracks, readalong.NewTrack(r.Input, s.options.Channel, a, strings.Contains(s.writing.Tier, annotation.WordTier)))
			passages, seconds = append(passages, passage.Span{From: a.Offset, To: a.Offset + len(a.Text)}), seconds+a.Duration
			if i := slices.IndexFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Mismatch }); i >= 0 {
				notef(c, "warning: %s: %s", r.Input, batch.DescribeWarning(a, a.Warnings[i]))
			}
		}
		bar.update("aligning", len(tracks)+failures, len(w.Utterances))
		return nil
	})
	if err == nil {
		err = atomicfile.Write(s.output, func(out io.Writer) error { return book.Write(c.Context, out, tracks) })
	}
	if err == nil {
		bar.clear()
		for _, part := range w.book.Unread(passages) {
			notef(c, "%s: %s", s.book, part)
		}
		notef(c, "Wrote %s, which reads aloud for %s from %s.", s.output, lengthOfTime(seconds), counted(len(tracks), "track"))
	}
	return outcome(err, failures)
}
