package review

// The background work: aligning the files that have no alignment, and having the judge
// rate the TextGrids of those that have. No file is locked while the model runs.

import (
	"cmp"
	"context"
	"slices"

	"github.com/taualign/taualign/model"
)

// sweep works through the files that wait, whenever it is woken. It first reads
// what is known of them all, which is mostly quick, and then prepares the rest.
func (s *Server) sweep() {
	for s.ctx.Err() == nil {
		files := s.library.where(func(s summary) bool { return s.State == waiting })
		for i := 0; i < len(files) && s.ctx.Err() == nil; i++ {
			files[i].look()
		}
		for _, f := range files {
			f.prepare(s.ctx)
		}
		select {
		case <-s.woken:
		case <-s.ctx.Done():
		}
	}
}

func (s *Server) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// hurry puts the file on screen before the others. The page asks again while it waits.
func (s *Server) hurry(f *file) {
	if s.hurrying.TryLock() {
		s.workers.Go(func() {
			defer s.hurrying.Unlock()
			f.prepare(s.ctx)
		})
	}
}

// prepare leaves its faults in the file's summary.
func (f *file) prepare(ctx context.Context) {
	f.preparing.Lock()
	defer f.preparing.Unlock()
	if ctx.Err() != nil || f.summary.Load().State != waiting {
		return
	}
	var was record
	var seen stamps
	failure := f.with(func() error {
		was, seen = f.record, f.seen
		return f.failure
	})
	var next record
	if failure == nil && !was.Saved.rated() {
		next, failure = f.prepared(ctx, was)
	}
	f.with(func() error {
		if ctx.Err() != nil || f.seen.inputs != seen.inputs || f.seen.model != seen.model || f.record.Language != was.Language {
			f.server.wake() // it was saved or replaced meanwhile
			return nil
		}
		if f.failure = failure; failure == nil && next.Saved != nil && !f.record.Saved.rated() {
			f.takePrepared(next)
		}
		f.obeyLanguage(ctx)
		return nil
	})
}

// takePrepared replaces the saved version. Edits that were made meanwhile stay, and gain the verdicts.
func (f *file) takePrepared(next record) {
	r := f.rewritten(func(v *version) *version {
		if v == f.record.Saved {
			return next.Saved.withChecked(v.Checked)
		} else if v.Unrated {
			v = f.server.withSounds(v.withVerdictOf(next.Saved), next.Saved)
			v.Unrated, v.Foreign = false, next.Saved.Foreign
		}
		return v
	})
	r.SourceDigest = next.SourceDigest
	f.cache(r)
}

// prepared returns a record whose saved version has an alignment and its verdicts.
func (f *file) prepared(ctx context.Context, r record) (_ record, err error) {
	v := r.Saved
	if !v.aligned() {
		return f.fromTranscript(ctx, r)
	}
	own, made := f.ownAlignment(ctx, v, r)
	v = f.server.withSounds(v, own)
	if made {
		r.Saved, _ = v.asRevisionOf(own)
		r.Saved.Unrated, r.Saved.Foreign = false, false
		return r, nil
	}
	rating, err := f.measured(ctx, v, v.Start, v.Duration)
	if err != nil {
		return r, err
	}
	rating.Language = own.Language
	r.Saved = v.withTextOf(own).withVerdictOf(rating)
	r.Saved.Unrated = false
	return r, nil
}

// fromTranscript returns a record whose saved version is the model's alignment of the transcript.
func (f *file) fromTranscript(ctx context.Context, r record) (record, error) {
	r.SourceDigest = f.sourceDigest(r)
	t, err := f.transcript()
	if err == nil {
		r.Saved, err = f.alignedAfresh(ctx, f.server.aligner.Load().Model, r.Saved, t, f.options(r))
	}
	return r, err
}

// ownAlignment aligns the text behind a TextGrid, and reports whether that
// differs only by corrections. It is empty if the text cannot be aligned.
func (f *file) ownAlignment(ctx context.Context, v *version, r record) (own *version, made bool) {
	// ownShare is how many of a TextGrid's boundaries must be a model's, for it to have made it.
	const ownShare = 0.7
	t, err := f.transcript()
	if err != nil || f.isOwnTranscript() {
		t = v.transcript()
	}
	own = &version{}
	for _, maker := range slices.Compact([]*model.Model{f.server.settings.Model, f.server.aligner.Load().Model}) {
		fresh, _ := f.alignedAfresh(ctx, maker, &version{}, t, f.optionsFor(v, r))
		own = cmp.Or(fresh, own)
		if _, unmoved := v.asRevisionOf(own); unmoved >= ownShare {
			return own, true
		}
	}
	return own, false
}

// measured returns a stretch of a version's phones and words with the judge's verdict on them.
func (f *file) measured(ctx context.Context, v *version, start, end float64) (*version, error) {
	stream, err := f.stream(start, end)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	a, err := f.server.aligner.Load().Measure(ctx, stream, v.asSounds().Crop(max(0, start), end), f.server.settings.Options)
	if err != nil {
		return nil, err
	}
	return newVersion(shifted(a, start, end)), nil
}

// ratedBy gives some lanes another version's confidences, where that has the same
// boundary, and its fits, where it mostly has the same label.
func (v *version) ratedBy(other *version, lanes ...lane) *version {
	take := func(intervals, rated []interval) {
		for i, p := range intervals {
			if hasBoundary(rated, p.Start, unmovedSeconds) && !p.Pinned {
				intervals[i].Confidence = cmp.Or(rated[nearest(rated, p.Start)].Confidence, p.Confidence)
			}
			if was := mostOf(rated, p); was.Fit > 0 && wordKey(was.Label) == wordKey(p.Label) {
				intervals[i].Fit, intervals[i].Heard = was.Fit, was.Heard
			}
		}
	}
	next := v.copyOf(lanes...)
	for _, l := range lanes {
		for _, from := range only(other.lanes(), func(from lane) bool { return other.speakerOf(from) == v.speakerOf(l) }) {
			take(next.phonesOf(l), other.phonesOf(from))
			take(next.wordsOf(l), only(other.wordsOf(from), lasts))
		}
	}
	return next
}

// withVerdictOf is like ratedBy for a version of the whole recording, whose warnings it takes too.
func (v *version) withVerdictOf(other *version) *version {
	next := v.ratedBy(other, v.lanes()...)
	next.Warnings, next.Match, next.Language = other.Warnings, other.Match, cmp.Or(v.Language, other.Language)
	return next
}
