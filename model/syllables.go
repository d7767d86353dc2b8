package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// AddSyllables gives each speaker of an alignment of words a tier of syllables,
// unless it has them. Of o it reads the language, if a has none, and the dictionaries.
func (m *Model) AddSyllables(a *annotation.Annotation, o Options) error {
	a.Link()
	if len(a.Words()) == 0 || len(a.Syllables()) > 0 {
		return nil
	}
	pronounced, err := m.pronounceLabels(a, o)
	if err != nil {
		return err
	}
	var tiers []annotation.Tier
	for _, tier := range a.Tiers {
		if tier.Level == annotation.PhoneTier {
			own := annotation.NewTier(annotation.SyllableTier, tier.Speaker)
			if prefix, found := strings.CutSuffix(tier.Name, annotation.PhoneTier); found {
				own.Name = prefix + annotation.SyllableTier
			}
			own.Intervals = syllablesOf(tier.Intervals, pronounced)
			tiers = append(tiers, own)
		}
		tiers = append(tiers, tier)
	}
	a.Tiers = tiers
	a.Link()
	return nil
}

// syllablesOf takes one speaker's phones, and every word of their document.
func syllablesOf(phones []annotation.Interval, words []lexicon.Word) (syllables []annotation.Interval) {
	phones = slices.DeleteFunc(slices.Clone(phones), func(p annotation.Interval) bool {
		return p.Word == 0 || p.Word > len(words) || phone.IsSilence(p.Label)
	})
	for len(phones) > 0 {
		var labels []string
		for len(labels) < len(phones) && phones[len(labels)].Word == phones[0].Word {
			labels = append(labels, cmp.Or(phones[len(labels)].Said, phones[len(labels)].Label))
		}
		for _, s := range words[phones[0].Word-1].Syllables(labels) {
			first, last := phones[s.From], phones[s.To-1]
			syllables = append(syllables, annotation.Interval{
				Label: s.Label, Text: s.Text, Tone: s.Tone, Stress: annotation.Stress(s.Stress + 1),
				Start: first.Start, End: last.End, Speaker: first.Speaker, Place: first.Place, Confidence: first.Confidence * last.EndConfidence,
			})
		}
		phones = phones[len(labels):]
	}
	return syllables
}
