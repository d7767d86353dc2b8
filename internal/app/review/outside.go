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
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/text/textfile"
)

var warningPattern = textfile.Pattern(`^[a-z-]+: `)

// isOurWarnings tells the tier that writing a document adds, and will add again, from a user's own of that name.
func isOurWarnings(t annotation.Tier) bool {
	return t.Name == "warnings" && !slices.ContainsFunc(t.Intervals, func(p interval) bool { return labelled(p) && !warningPattern().MatchString(p.Label) })
}

// parseGrid returns an empty version for no content.
func (f *file) parseGrid(content []byte) (*version, error) {
	if content == nil {
		return &version{}, nil
	}
	a, err := annotation.Read(bytes.NewReader(content), annotation.TextGrid, annotation.Options{Encoding: f.server.settings.Options.Encoding})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.ToSlash(f.gridName), err)
	}
	a.Tiers = slices.DeleteFunc(a.Tiers, isOurWarnings)
	s := untyped(a, "")
	// A TextGrid of ours names any language but English.
	if s.Language == "" && s.Text != "" && ipaBalance(s.sortedBoundaries()) < 0 {
		s.Language = languages.English
	}
	s.Unrated, s.Foreign = s.aligned(), s.aligned()
	return s, nil
}

// takeIn returns the record for a TextGrid that is new, has changed or is not
// there. It backs up the old record's saved version if that held anyone's work.
func (f *file) takeIn(content []byte, old record) (record, error) {
	r := record{GridDigest: digest(content), Pending: old.Pending, Displaced: old.Displaced, Language: old.Language, Ordered: old.Ordered}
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
		r.Saved, r.Displaced = back.Saved, nil
	case hadGrid:
		if revised, ok := f.revisedByHand(r.Saved, old.Saved); ok {
			kept, all := revised.pinsKeptOf(old.Saved)
			r.Saved, r.Transcript, lost = revised, old.Transcript, len(kept) < all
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

// describeUnaligned gives a version without phones its length and its transcript.
func (f *file) describeUnaligned(v *version) error {
	seconds, err := f.seconds()
	v.Duration = max(v.Duration, seconds)
	if t, err := f.transcript(); err == nil {
		v.Text, v.Turns, v.Language = t.WholeText(), t.Turns, ""
	}
	return err
}

// revisedByHand returns a version from disk with the marks of an older one, if a
// person made the one from the other.
func (f *file) revisedByHand(v, old *version) (*version, bool) {
	revised, ok := v.asRevisionOf(old, 0.5)
	if !ok {
		return nil, false
	}
	revised = f.server.withSounds(revised, old)
	revised.standing = old.standing
	if v.sameLanesAs(old) {
		return revised, true
	}
	revised.Edited = true
	kept, all := v.pinsKeptOf(old)
	wasMoved := func(p interval) bool { return p.Confidence == 0 }
	switch {
	case len(kept) == all && slices.ContainsFunc(kept, wasMoved):
		return revised, true // no aligner would have found that time
	case len(kept) == 0 && all > 2:
		return nil, false
	}
	// Aligning anew changes little but the corrections, so only the model can tell.
	own, made := f.ownAlignment(f.server.ctx, v, f.record)
	return revised, !made || !v.sameLanesAs(own) && !v.movesOnto(own, old)
}

// pinsKeptOf returns those of another version's pins at which s has a boundary, and how many it had.
func (v *version) pinsKeptOf(other *version) (kept []interval, all int) {
	boundaries := v.sortedBoundaries()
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
func (v *version) movesOnto(own, old *version) bool {
	models, before := own.sortedBoundaries(), old.sortedBoundaries()
	for p := range v.boundaries {
		if !hasBoundary(before, p.Start, unmovedSeconds) && hasBoundary(models, p.Start, sameSeconds) {
			return true
		}
	}
	return false
}

// sameLanesAs reports whether two versions have the same words and phones at the same times.
func (v *version) sameLanesAs(other *version) bool {
	alike := func(a, b interval) bool { return a.Label == b.Label && math.Abs(a.Start-b.Start) <= unmovedSeconds }
	return slices.EqualFunc(v.lanes(), other.lanes(), func(a, b lane) bool {
		return slices.EqualFunc(v.phonesOf(a), other.phonesOf(b), alike) && slices.EqualFunc(only(v.wordsOf(a), spoken), only(other.wordsOf(b), spoken), alike)
	})
}

// hasHandwork reports whether a person may have placed or accepted any of it.
func (v *version) hasHandwork() bool {
	return v.Edited || v.Checked || v.Foreign && !v.Unrated || slices.ContainsFunc(v.sortedBoundaries(), touched)
}
