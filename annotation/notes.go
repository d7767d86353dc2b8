// What a TextGrid or an ELAN file has no other place for, as tiers that are there only when needed.

package annotation

import (
	"cmp"
	"slices"
	"strings"
)

const (
	warningTier  = "warnings"
	languageTier = "language code"
	// leastNoteSeconds is the length given to a note on an instant, so that it can be clicked.
	leastNoteSeconds = 0.1
)

// notes returns a tier of the warnings and skipped words, and one of the language unless it is English.
func (a *Annotation) notes() (tiers []Tier) {
	var notes []Interval
	for _, w := range a.Warnings {
		notes = append(notes, Interval{Label: w.Kind + ": " + w.Message, Start: w.Start, End: w.End})
	}
	for words := a.Words(); len(words) > 0; {
		end := 1
		for end < len(words) && words[0].Skipped && words[end].Skipped && words[end].Start == words[0].Start {
			end++
		}
		if words[0].Skipped {
			notes = append(notes, Interval{Label: "skipped: " + strings.Join(labelsOf(words[:end]), " "), Start: words[0].Start, End: words[0].Start})
		}
		words = words[end:]
	}
	start, end := a.extent()
	if notes != nil {
		tiers = append(tiers, Tier{Name: warningTier, Intervals: flattened(notes, start, end)})
	}
	if a.Language != "" && a.Language != "en" {
		tiers = append(tiers, Tier{Name: languageTier, Intervals: []Interval{{Label: a.Language, Start: start, End: end}}})
	}
	return tiers
}

// flattened cuts notes that overlap at all their edges. A stretch has the labels of all that cover it, the latest first.
func flattened(notes []Interval, start, end float64) (row []Interval) {
	var edges []float64
	for i, note := range notes {
		note.Start = max(start, min(rounded(note.Start, 3), end-leastNoteSeconds))
		note.End = min(end, max(rounded(note.End, 3), rounded(note.Start+leastNoteSeconds, 3)))
		notes[i], edges = note, append(edges, note.Start, note.End)
	}
	sortByStart(notes)
	edges = slices.Compact(slices.Sorted(slices.Values(edges)))
	var open []Interval
	for i, at := range edges[:len(edges)-1] {
		for ; len(notes) > 0 && notes[0].Start <= at; notes = notes[1:] {
			open = slices.Insert(open, 0, notes[0])
		}
		open = slices.DeleteFunc(open, func(note Interval) bool { return note.End <= at })
		if len(open) > 0 {
			row = append(row, Interval{Label: strings.Join(labelsOf(open), " | "), Start: at, End: edges[i+1]})
		}
	}
	return row
}

// takeLanguageTier makes the tier that notes wrote the document's language again.
func (a *Annotation) takeLanguageTier() {
	if tier := a.Tier(languageTier); tier != nil {
		a.Language = strings.TrimSpace(cmp.Or(append(labelsOf(tier.Intervals), a.Language)...))
		a.Tiers = slices.DeleteFunc(a.Tiers, func(t Tier) bool { return t.Name == languageTier })
	}
}
