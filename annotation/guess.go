package annotation

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// nameTiers names the tiers that their file left nameless, judging by the
// labels of all its recordings together.
func nameTiers(all recordings, o Options, usual string) {
	var nameless []*Tier
	counts := map[string]int{}
	for _, a := range all {
		if tier := a.Tier(""); tier != nil {
			nameless = append(nameless, tier)
			for _, interval := range tier.Intervals {
				if !phone.IsSilence(interval.Label) && interval.Label != "spn" {
					counts[interval.Label]++
				}
			}
		}
	}
	positioned := o.Input != Words && len(counts) > 0
	for label := range counts {
		positioned = positioned && withoutPosition(label) != label
	}
	kind := PhoneTier
	if o.Input == Words {
		kind = WordTier
	} else if o.Input == Auto && !positioned {
		kind = guessKind(counts, usual)
	}
	for _, tier := range nameless {
		tier.Name = kind
		for i := 0; positioned && i < len(tier.Intervals); i++ {
			tier.Intervals[i].Label = withoutPosition(tier.Intervals[i].Label)
		}
	}
}

// withoutPosition drops the mark that Kaldi gives a phone for its place in the word.
func withoutPosition(label string) string {
	if end := len(label) - 2; end > 0 && label[end] == '_' && strings.IndexByte("BIES", label[end+1]) >= 0 {
		return label[:end]
	}
	return label
}

func guessKind(counts map[string]int, usual string) string {
	total, wordLike := 0, 0
	for label, count := range counts {
		total += count
		if slices.ContainsFunc(strings.Fields(label), isWordLike) {
			wordLike += count
		}
	}
	switch {
	case 5*wordLike > total:
		return WordTier
	case total > 1 && phone.Detect(slices.Sorted(maps.Keys(counts))) != phone.Other:
		return PhoneTier
	}
	return usual
}

// isWordLike reports whether a label is just letters, and more than a phone has.
func isWordLike(label string) bool {
	const longestPhone = 3
	letters := 0
	for _, r := range label {
		if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo) {
			letters++
		} else if !unicode.IsMark(r) && !strings.ContainsRune("'’.,?!", r) {
			return false
		}
	}
	return letters > longestPhone
}
