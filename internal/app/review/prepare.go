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

// sweep works through the files that wait, whenever it is woken. It first reads
// what is known of them all, which is mostly quick, and then prepares the rest.
func (s *Server) sweep() {
	for {
		files := s.library.all()
		for _, f := range files {
			if s.ctx.Err() == nil && f.summary.Load().State == waiting && f.open() == nil {
				f.release()
			}
		}
		for _, f := range files {
			f.prepare(s.ctx)
		}
		select {
		case <-s.woken:
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *Server) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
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
	f.preparing.Lock()
	defer f.preparing.Unlock()
	if ctx.Err() != nil || f.summary.Load().State != waiting || f.open() != nil {
		return
	}
	before, seen, failure := f.record.Saved, f.seen, f.failure
	f.release()
	if before.rated() || failure != nil {
		return
	}

	source := ""
	if !before.aligned() {
		source = f.sourceDigest()
	}
	after, err := f.prepared(ctx, before)
	if ctx.Err() != nil || f.open() != nil {
		return
	}
	defer f.release()
	if f.seen.inputs != seen.inputs || f.seen.model != seen.model || f.record.Saved.rated() {
		f.server.wake() // it was saved or replaced meanwhile
		return
	}
	f.failure = err
	if err != nil {
		return
	}
	saved := f.record.Saved
	after.Checked = saved.Checked
	r := f.rewritten(func(s *sheet) *sheet {
		if s == saved {
			return after
		} else if !s.Unrated {
			return s
		}
		// Edits made meanwhile stay, and gain the confidences.
		s = f.server.withSounds(s.ratedBy(after), after)
		s.Foreign = after.Foreign
		return s
	})
	r.SourceDigest = source
	f.cache(r)
}

// prepared returns a sheet with an alignment and its confidences.
func (f *file) prepared(ctx context.Context, s *sheet) (*sheet, error) {
	m := f.server.aligner.Load().Model
	if !s.aligned() {
		t, err := f.transcript()
		if err != nil {
			return nil, err
		}
		return f.alignedAfresh(ctx, m, s, t, f.server.settings.Options)
	}
	own, made := f.ownAlignment(ctx, s)
	s = f.server.withSounds(s, own)
	if made {
		s, _ = s.asRevisionOf(own, ownShare)
		s.Unrated, s.Foreign = false, false
		return s, nil
	}
	t, err := s.asSounds().transcript(corpus.Phones)
	if err != nil {
		return nil, err
	}
	o := f.server.settings.Options
	o.Input = corpus.Phones
	opinion, err := f.align(ctx, m, 0, 0, t, o)
	if err != nil {
		return nil, err
	}
	if len(t.Turns) > 0 {
		opinion.Tiers = opinion.Tiers[len(t.Tiers):]
	}
	s = s.ratedBy(newSheet(opinion))
	if own != nil {
		s.takeFits(own)
	}
	return s, nil
}

// ownShare is how many of a TextGrid's boundaries must be a model's, for it to have made it.
const ownShare = 0.7

// ownAlignment aligns the text behind a TextGrid, and reports whether that
// differs only by corrections. It is nil if the text cannot be aligned.
func (f *file) ownAlignment(ctx context.Context, s *sheet) (own *sheet, made bool) {
	t, err := f.transcriptBehind(s)
	if err != nil {
		return nil, false
	}
	for _, maker := range slices.Compact([]*model.Model{f.server.settings.Model, f.server.aligner.Load().Model}) {
		fresh, err := f.alignedAfresh(ctx, maker, &sheet{}, t, f.server.optionsFor(s))
		if err != nil {
			continue
		}
		own = fresh
		if _, ok := s.asRevisionOf(own, ownShare); ok {
			return own, true
		}
	}
	return own, false
}

// transcriptBehind returns the text from which a TextGrid was most likely made.
func (f *file) transcriptBehind(s *sheet) (corpus.Transcript, error) {
	t, err := f.transcript()
	if err != nil || strings.EqualFold(f.utterance().TranscriptFile, f.server.grids.join(f.gridName)) {
		return s.transcript(corpus.Words)
	}
	return t, nil
}

// alignedAfresh aligns a transcript, and adds the result to the user's tiers.
func (f *file) alignedAfresh(ctx context.Context, m *model.Model, own *sheet, t corpus.Transcript, o model.Options) (*sheet, error) {
	a, err := f.align(ctx, m, 0, 0, t, o)
	if err != nil {
		return nil, err
	}
	kept := own.Tiers
	if len(t.Turns) > 0 && len(t.Tiers) > 0 {
		a.Tiers = a.Tiers[len(t.Tiers):]
		if len(kept) == 0 {
			kept = newSheet(&t).Tiers
		}
	}
	a.Start, a.Duration = min(a.Start, own.Start), max(a.Duration, own.Duration)
	next := newSheet(withTextTiers(a, f.server.settings.Tier))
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
