package review

// Taking in a TextGrid that another program wrote. A person's changes become
// pins; an aligner's make it a new alignment, which no one has checked.

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// unmovedSeconds allows for the rounding of another program, or another processor.
const unmovedSeconds = 0.0002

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
		return nil, fault.In(f.gridName, err)
	}
	a.Tiers = slices.DeleteFunc(a.Tiers, isOurWarnings)
	v := untyped(a, "")
	// A TextGrid of ours names any language but English.
	if v.Language == "" && v.Text != "" && ipaBalance(v.boundaries()) < 0 {
		v.Language = languages.English
	}
	v.Unrated, v.Foreign = v.aligned(), v.aligned()
	return v, nil
}

// takeIn returns the record for a TextGrid that is new, has changed or is not
// there. It backs up the old record's saved version if that held anyone's work.
func (f *file) takeIn(grid []byte, old record) (r record, err error) {
	r = record{GridDigest: digest(grid), Pending: old.Pending, Displaced: old.Displaced, Language: old.Language, Ordered: old.Ordered}
	if r.Saved, err = f.parseGrid(grid); err != nil {
		return r, err
	}
	isLost := true
	switch back := old.Displaced; {
	case !r.Saved.aligned():
		info, probeErr := f.probe()
		t, _ := f.transcript() // aligning tells its fault
		r.Saved.Duration, err = max(r.Saved.Duration, info.Duration), probeErr
		r.Saved.Text, r.Saved.Turns, r.Saved.Language = t.WholeText(), t.Turns, ""
	case back != nil && back.GridDigest == r.GridDigest:
		// The TextGrid that was moved away has come back.
		r.Saved, r.Displaced = back.Saved, nil
	case old.hasGrid():
		if revised, ok := f.revisedByHand(r.Saved, old.Saved); ok {
			kept, all := revised.pinsKeptOf(old.Saved)
			r.Saved, r.Transcript, isLost = revised, old.Transcript, len(kept) < all
		}
		err = f.server.ctx.Err() // an answer that was cut short is not to be kept
	}
	if err != nil || !old.hasGrid() || !old.Saved.hasHandwork() || old.Saved.revision() == r.Saved.revision() {
		return r, err
	}
	backup, err := f.displace(old.Saved, old.GridDigest)
	if isLost {
		r.Displaced = backup
	}
	return r, err
}

// revisedByHand returns a version from disk with the marks of an older one, if a
// person made the one from the other.
func (f *file) revisedByHand(v, old *version) (*version, bool) {
	revised, unmoved := v.asRevisionOf(old)
	revised = f.server.withSounds(revised, old)
	revised.standing, revised.Edited = old.standing, old.Edited || !v.sameLanesAs(old)
	kept, all := v.pinsKeptOf(old)
	switch {
	case unmoved < 0.5 || len(kept) == 0 && all > 2:
		return nil, false
	case v.sameLanesAs(old):
		return revised, true
	case len(kept) == all && slices.ContainsFunc(kept, func(p interval) bool { return p.Confidence == 0 }):
		return revised, true // no aligner would have found the time that a pin was moved to
	}
	// Aligning anew changes little but the corrections, so only the model can tell.
	own, made := f.ownAlignment(f.server.ctx, v, f.record)
	if !made {
		return revised, true
	}
	// No hand would place a boundary exactly where the model does.
	models, before := own.boundaries(), old.boundaries()
	return revised, !v.sameLanesAs(own) && !slices.ContainsFunc(v.boundaries(), func(p interval) bool {
		return !hasBoundary(before, p.Start, unmovedSeconds) && hasBoundary(models, p.Start, sameSeconds)
	})
}

// asRevisionOf returns v with the verdicts and pins of an older version, and with a pin wherever
// someone has moved or added a boundary since; and the share of them that are where they were.
func (v *version) asRevisionOf(old *version) (next *version, unmoved float64) {
	before := old.boundaries()
	next = v.copyOf(v.lanes()...)
	for _, l := range v.lanes() {
		phones := next.phonesOf(l)[1:]
		for i, p := range phones {
			if !hasBoundary(before, p.Start, unmovedSeconds) {
				phones[i].Pinned = true
				continue
			}
			unmoved++
			was := before[nearest(before, p.Start)]
			phones[i].Confidence, phones[i].Pinned = was.Confidence, p.Pinned || was.Pinned
			phones[i].Typed = p.Typed || was.Typed || was.Label != p.Label
			if was.Label == p.Label {
				phones[i].Said = cmp.Or(p.Said, was.Said)
			}
		}
	}
	return next.withVerdictOf(old).withTextOf(old), unmoved / float64(max(1, len(v.boundaries())))
}

// withTextOf gives a TextGrid the punctuation and the lines of another version's text, around the words that the two share.
func (v *version) withTextOf(other *version) *version {
	if len(other.lanes()) != 1 || len(v.lanes()) != 1 || other.lanes()[0].words < 0 {
		return v
	}
	next := v.copyOf()
	for _, t := range next.allTiers() {
		t.Intervals = mapped(t.Intervals, func(p interval) interval {
			p.From, p.To = 0, 0
			return p
		})
	}
	said := func(v *version) string {
		return strings.Join(mapped(v.piecesOf(v.lanes()[0]), func(p piece) string { return p.Label }), " ")
	}
	text, _ := merge(said(other), said(v), other.Text, true)
	next.RecoverText(text)
	return next
}

// pinsKeptOf returns those of another version's pins at which v has a boundary, and how many it had.
func (v *version) pinsKeptOf(other *version) (kept []interval, all int) {
	boundaries, pins := v.boundaries(), only(other.boundaries(), func(p interval) bool { return p.Pinned })
	return only(pins, func(p interval) bool { return hasBoundary(boundaries, p.Start, unmovedSeconds) }), len(pins)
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
	return v.Edited || v.Checked || v.Foreign && !v.Unrated || slices.ContainsFunc(v.boundaries(), touched)
}
