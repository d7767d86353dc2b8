package review

// Taking in a TextGrid that another program wrote. A person's changes become
// pins; an aligner's make it a new alignment, which no one has checked.

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/annotation"
)

// parseGrid returns an empty sheet for no content.
func (f *file) parseGrid(content []byte) (*sheet, error) {
	if content == nil {
		return &sheet{}, nil
	}
	a, err := annotation.Read(bytes.NewReader(content), annotation.TextGrid, annotation.Options{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.ToSlash(f.gridName), err)
	}
	s := newSheet(a)
	s.Unrated, s.Foreign = s.aligned(), s.aligned()
	return s, nil
}

// takeIn returns the record for a TextGrid that is new, has changed or is not
// there. It backs up the old record's saved version if that held anyone's work.
func (f *file) takeIn(content []byte, old record) (record, error) {
	r := record{GridDigest: digest(content), Pending: old.Pending, Displaced: old.Displaced}
	var err error
	r.Saved, err = f.parseGrid(content)
	if err != nil {
		return r, err
	}
	hadGrid := old.Saved != nil && old.Saved.aligned() && old.SourceDigest == ""
	lost := true
	switch back := old.Displaced; {
	case !r.Saved.aligned():
		err = f.describeUnaligned(r.Saved)
	case back != nil && back.GridDigest == r.GridDigest:
		// The TextGrid that was moved away has come back.
		r.Saved, r.Displaced = back.Sheet, nil
	case hadGrid:
		if revised, ok := f.revisedByHand(r.Saved, old.Saved); ok {
			kept, all := revised.pinsKeptOf(old.Saved)
			r.Saved, lost = revised, len(kept) < all
		}
		err = f.server.ctx.Err() // an answer that was cut short is not to be kept
	}
	if err != nil || !hadGrid || !old.Saved.hasHandwork() || old.Saved.revision() == r.Saved.revision() {
		return r, err
	}
	backup, err := f.displace(old.Saved, old.GridDigest)
	if lost {
		r.Displaced = backup
	}
	return r, err
}

// describeUnaligned gives a sheet without phones its length and its transcript.
func (f *file) describeUnaligned(s *sheet) error {
	seconds, err := f.seconds()
	s.Duration = max(s.Duration, seconds)
	if t, err := f.transcript(); err == nil {
		s.Text = t.Text
	}
	return err
}

// revisedByHand returns a sheet from disk with the marks of an older one, if a
// person made the one from the other.
func (f *file) revisedByHand(s, old *sheet) (*sheet, bool) {
	revised, ok := s.asRevisionOf(old, 0.5)
	if !ok {
		return nil, false
	}
	revised = f.server.withSounds(revised, old)
	revised.Unrated, revised.Checked, revised.Foreign, revised.Edited = old.Unrated, old.Checked, old.Foreign, old.Edited
	if s.sameLanesAs(old) {
		revised.Text = old.Text
		return revised, true
	}
	revised.Edited = true
	kept, all := s.pinsKeptOf(old)
	wasMoved := func(p span) bool { return p.Confidence == 0 }
	switch {
	case len(kept) == all && slices.ContainsFunc(kept, wasMoved):
		return revised, true // no aligner would have found that time
	case len(kept) == 0 && all > 2:
		return nil, false
	}
	// Aligning anew changes little but the corrections, so only the model can tell.
	own, made := f.ownAlignment(f.server.ctx, s)
	return revised, !made || !s.sameLanesAs(own) && !s.movesOnto(own, old)
}

// pinsKeptOf returns those of another sheet's pins at which s has a boundary, and how many it had.
func (s *sheet) pinsKeptOf(other *sheet) (kept []span, all int) {
	boundaries := s.sortedBoundaries()
	for p := range other.boundaries {
		if !p.Pinned {
			continue
		}
		all++
		if hasBoundary(boundaries, p.Start, unmovedSeconds) {
			kept = append(kept, p)
		}
	}
	return kept, all
}

// movesOnto reports whether a boundary that old lacks is exactly the model's own, as no hand would place it.
func (s *sheet) movesOnto(own, old *sheet) bool {
	models, before := own.sortedBoundaries(), old.sortedBoundaries()
	for p := range s.boundaries {
		if !hasBoundary(before, p.Start, unmovedSeconds) && hasBoundary(models, p.Start, sameSeconds) {
			return true
		}
	}
	return false
}

// sameLanesAs reports whether two sheets have the same words and phones at the same times.
func (s *sheet) sameLanesAs(other *sheet) bool {
	same := func(a, b span) bool { return a.Label == b.Label && math.Abs(a.Start-b.Start) <= unmovedSeconds }
	return slices.EqualFunc(s.lanes(), other.lanes(), func(a, b lane) bool {
		return slices.EqualFunc(s.phonesOf(a), other.phonesOf(b), same) && slices.EqualFunc(s.wordsOf(a), other.wordsOf(b), same)
	})
}

// hasHandwork reports whether a person may have placed or accepted any of it.
func (s *sheet) hasHandwork() bool {
	return s.Edited || s.Checked || s.Foreign && !s.Unrated || slices.ContainsFunc(s.sortedBoundaries(), span.touched)
}
