package review

// The background work: aligning the files that have no alignment, and rating
// the TextGrids of those that have. No file is locked while the model runs.

import (
	"context"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

// sweep first reads what is known of every file, which is quick, and then prepares the rest.
func (s *Server) sweep() {
	files := s.library.all()
	for _, f := range files {
		if s.ctx.Err() == nil && f.open() == nil {
			f.release()
		}
	}
	for _, f := range files {
		f.prepare(s.ctx)
	}
}

func (s *Server) prepareWanted() {
	for {
		select {
		case f := <-s.wanted:
			f.prepare(s.ctx)
		case <-s.ctx.Done():
			return
		}
	}
}

// want puts a file before the others. The page asks again while it waits.
func (s *Server) want(f *file) {
	select {
	case s.wanted <- f:
	default:
	}
}

func (f *file) prepare(ctx context.Context) {
	if ctx.Err() != nil || f.summary.Load().State != waiting || !f.preparing.CompareAndSwap(false, true) {
		return
	}
	defer f.preparing.Store(false)
	if f.open() != nil {
		return
	}
	before := f.record
	f.release()
	if before.Rated {
		return
	}

	after, err := f.prepared(ctx, before)
	if ctx.Err() != nil || f.open() != nil {
		return
	}
	defer f.release()
	if f.record.GridDigest != before.GridDigest || f.record.Rated {
		// It was saved or replaced meanwhile.
		f.server.want(f)
		return
	}
	if f.failure = err; err != nil {
		return
	}
	after.Checked = f.record.Checked
	// Edits made meanwhile stay, and gain the confidences.
	update := func(s *sheet) *sheet {
		if s == f.record.Saved {
			return after.Saved
		} else if after.SourceDigest != "" {
			return s
		}
		return s.ratedBy(after.Saved)
	}
	f.draft = update(f.draft)
	for _, history := range [][]*sheet{f.undo, f.redo} {
		for i := range history {
			history[i] = update(history[i])
		}
	}
	if f.writeRecord(after) != nil {
		// A folder that cannot be written can still be looked at.
		f.record, f.unrecorded = after, &after
	}
}

// prepared returns a record with an alignment and its confidences.
func (f *file) prepared(ctx context.Context, r record) (record, error) {
	m := f.server.aligner.Load()
	r.Rated = true
	if len(r.Saved.lanes()) == 0 {
		r.SourceDigest = f.sourceDigest()
		t, err := f.transcript()
		if err == nil {
			r.Saved, err = f.alignedAfresh(ctx, m, r.Saved, t)
		}
		return r, err
	}
	// A TextGrid that one of our models made from this transcript differs only by corrections.
	for _, maker := range slices.Compact([]*model.Model{f.server.settings.Model, m}) {
		if t, err := f.transcriptBehind(r.Saved); err != nil {
			break
		} else if own, err := f.alignedAfresh(ctx, maker, &sheet{}, t); err != nil {
			continue
		} else if revised, ok := r.Saved.asRevisionOf(own, 0.7); ok {
			r.Saved, r.Foreign = revised, false
			return r, nil
		}
	}
	t, err := r.Saved.transcript(corpus.Phones)
	if err != nil {
		return r, err
	}
	o := f.server.settings.Options
	o.Input = corpus.Phones
	opinion, err := f.align(ctx, m, 0, 0, t, o)
	if err != nil {
		return r, err
	}
	if len(t.Turns) > 0 {
		opinion.Tiers = opinion.Tiers[len(t.Source.Tiers):]
	}
	r.Saved = r.Saved.ratedBy(newSheet(opinion))
	return r, nil
}

// transcriptBehind returns the text from which a TextGrid was most likely made.
func (f *file) transcriptBehind(s *sheet) (corpus.Transcript, error) {
	t, err := f.transcript()
	if err != nil || strings.EqualFold(f.TranscriptFile, f.server.grids.join(f.gridName)) {
		return s.transcript(corpus.Words)
	}
	return t, nil
}

// alignedAfresh aligns a transcript, and adds the result to the user's tiers.
func (f *file) alignedAfresh(ctx context.Context, m *model.Model, own *sheet, t corpus.Transcript) (*sheet, error) {
	a, err := f.align(ctx, m, 0, 0, t, f.server.settings.Options)
	if err != nil {
		return nil, err
	}
	kept := own.Tiers
	if len(t.Turns) > 0 && t.Source != nil {
		if a.Tiers = a.Tiers[len(t.Source.Tiers):]; len(kept) == 0 {
			kept = newSheet(t.Source).Tiers
		}
	}
	a.Start, a.Duration = min(a.Start, own.Start), max(a.Duration, own.Duration)
	next := newSheet(a)
	kept = slices.Clone(kept)
	for i := range kept {
		if (annotation.Tier{Name: kept[i].Name}).Kind() != "" && kept[i].Kind != pointKind {
			// Under its old name it would be taken for the alignment.
			kept[i].Name, kept[i].Kind = kept[i].Name+" (original)", otherKind
		}
	}
	next.Tiers, next.Text = append(kept, next.Tiers...), t.Text
	return next, nil
}
