package review

// The background work: aligning the files that have no alignment, and rating
// the TextGrids of those that have. No file is locked while the model runs.

import (
	"context"
	"slices"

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
	f.obeyLanguage(ctx)
	was, before, seen, failure := f.record, f.record.Saved, f.seen, f.failure
	f.release()
	if before.rated() || failure != nil {
		return
	}

	source := ""
	if !before.aligned() {
		source = f.sourceDigest(was)
	}
	after, err := f.prepared(ctx, was)
	if ctx.Err() != nil || f.open() != nil {
		return
	}
	defer f.release()
	if f.seen.inputs != seen.inputs || f.seen.model != seen.model || f.record.Saved.rated() || f.record.Language != was.Language {
		f.server.wake() // it was saved or replaced meanwhile
		return
	}
	f.failure = err
	if err != nil {
		return
	}
	saved := f.record.Saved
	after.Checked = saved.Checked
	r := f.rewritten(func(s *version) *version {
		if s == saved {
			return after
		} else if !s.Unrated {
			return s
		}
		// Edits made meanwhile stay, and gain the confidences.
		s = f.server.withSounds(s.withVerdictOf(after), after)
		s.Unrated, s.Foreign = false, after.Foreign
		return s
	})
	r.SourceDigest = source
	f.cache(r)
	f.obeyLanguage(ctx)
}

// obeyLanguage reads the file in the language that review was started with, as an edit that can be undone.
func (f *file) obeyLanguage(ctx context.Context) {
	code := f.orderedLanguage()
	if code == "" {
		return
	}
	if _, err := f.chooseLanguage(ctx, code); err != nil && ctx.Err() == nil {
		// It stays in its own, which the page shows.
		r := f.record
		r.Ordered = f.server.settings.Options.Language
		f.cache(r)
	}
}

// prepared returns a record's saved version with an alignment and its confidences.
func (f *file) prepared(ctx context.Context, r record) (*version, error) {
	v := r.Saved
	if !v.aligned() {
		t, err := f.transcript()
		if err != nil {
			return nil, err
		}
		return f.alignedAfresh(ctx, f.server.aligner.Load().Model, v, t, f.options(r))
	}
	own, made := f.ownAlignment(ctx, v, r)
	v = f.server.withSounds(v, own)
	if made {
		v, _ = v.asRevisionOf(own, ownShare)
		v.Unrated, v.Foreign = false, false
		return v, nil
	}
	rating, err := f.measured(ctx, v, v.Start, v.Duration)
	if err != nil {
		return nil, err
	}
	if own != nil {
		v, rating.Language = v.withTextOf(own), own.Language
	}
	v = v.withVerdictOf(rating)
	v.Unrated = false
	return v, nil
}

// ownShare is how many of a TextGrid's boundaries must be a model's, for it to have made it.
const ownShare = 0.7

// ownAlignment aligns the text behind a TextGrid, and reports whether that
// differs only by corrections. It is nil if the text cannot be aligned.
func (f *file) ownAlignment(ctx context.Context, v *version, r record) (own *version, made bool) {
	t, err := f.transcript()
	if err != nil || !f.hasTranscript() {
		t = v.transcript()
	}
	for _, maker := range slices.Compact([]*model.Model{f.server.settings.Model, f.server.aligner.Load().Model}) {
		fresh, err := f.alignedAfresh(ctx, maker, &version{}, t, f.optionsFor(v, r))
		if err != nil {
			continue
		}
		own = fresh
		if _, ok := v.asRevisionOf(own, ownShare); ok {
			return own, true
		}
	}
	return own, false
}
