package turns

import (
	"cmp"
	"iter"
	"slices"

	"github.com/taualign/taualign/annotation"
)

// From the turns' results to one document, in which each speaker has tiers of their own.

// intervals yields those of all a document's tiers.
func intervals(a *annotation.Annotation) iter.Seq[*annotation.Interval] {
	return func(yield func(*annotation.Interval) bool) {
		for _, tier := range slices.Concat(a.Tiers, a.TextTiers) {
			for i := range tier.Intervals {
				if !yield(&tier.Intervals[i]) {
					return
				}
			}
		}
	}
}

// join puts the turns' results end to end, with their words, sentences and lines counted on.
func join(turns []turn) *annotation.Annotation {
	a := new(annotation.Annotation)
	var counted annotation.Place
	var size float64
	for _, t := range turns {
		if t.result == nil {
			continue
		}
		before := counted
		countOn := func(number, highest *int, before int) {
			if *number > 0 {
				*number += before
				*highest = max(*highest, *number)
			}
		}
		for interval := range intervals(t.result) {
			countOn(&interval.Line, &counted.Line, before.Line)
			countOn(&interval.Sentence, &counted.Sentence, before.Sentence)
			countOn(&interval.Word, &counted.Word, before.Word)
		}
		a.Tiers, a.TextTiers = extended(a.Tiers, t.result.Tiers), extended(a.TextTiers, t.result.TextTiers)
		a.Warnings = append(a.Warnings, t.result.Warnings...)
		if len(t.result.Tiers) > 0 {
			size += float64(len(t.result.Tiers[0].Intervals))
			a.Match += t.result.Match * float64(len(t.result.Tiers[0].Intervals))
			a.LanguageMatch += t.result.LanguageMatch * float64(len(t.result.Tiers[0].Intervals))
		}
	}
	a.Match /= size
	a.LanguageMatch /= size
	return a
}

// extended adds to each tier the intervals of another of its level.
func extended(tiers, more []annotation.Tier) []annotation.Tier {
	for _, tier := range more {
		if at := slices.IndexFunc(tiers, func(t annotation.Tier) bool { return t.Level == tier.Level }); at >= 0 {
			tiers[at].Intervals = append(tiers[at].Intervals, tier.Intervals...)
		} else {
			tiers = append(tiers, tier)
		}
	}
	return tiers
}

// nameless names the tiers of what nobody is said to say, beside those of others.
const nameless = "unnamed"

// bySpeaker parts tiers, if there are several speakers, in the order in which the text names them.
func bySpeaker(tiers []annotation.Tier, turns []annotation.Turn) []annotation.Tier {
	var parted []annotation.Tier
	first := map[string]int{}
	firstOf := func(speaker string) int {
		if _, known := first[speaker]; !known {
			first[speaker] = len(parted)
			for _, tier := range tiers {
				own := annotation.NewTier(tier.Level, cmp.Or(speaker, nameless))
				own.Speaker = speaker
				parted = append(parted, own)
			}
		}
		return first[speaker]
	}
	for _, turn := range turns {
		if turn.Speaker != "" && turn.End != 0 {
			firstOf(turn.Speaker)
		}
	}
	for _, interval := range tiers[0].Intervals {
		firstOf(interval.Speaker)
	}
	if len(first) < 2 {
		return tiers
	}
	for level, tier := range tiers {
		for _, interval := range tier.Intervals {
			at := firstOf(interval.Speaker) + level
			parted[at].Intervals = append(parted[at].Intervals, interval)
		}
	}
	return parted
}

// usersTiers returns a transcript's own tiers. Those named as words or phones
// are renamed, or they would be taken for the alignment that follows them.
func usersTiers(source *annotation.Annotation) []annotation.Tier {
	tiers := slices.Clone(source.Tiers)
	for i, tier := range tiers {
		if tier.Kind() != "" {
			tiers[i].Level, tiers[i].Speaker = "", ""
			tiers[i].Name += " (given)"
			if tiers[i].Kind() != "" {
				tiers[i].Name = "(given) " + tier.Name // ELAN's words@Anna
			}
		}
	}
	return tiers
}
