package annotation

import (
	"slices"
	"testing"
)

func twoSpeakers() *Annotation {
	span := func(label string, start, end float64) Interval { return Interval{Label: label, Start: start, End: end} }
	return &Annotation{Duration: 4, Tiers: []Tier{
		{Name: "Ann - words", Intervals: []Interval{span("so", 0, 2), span("", 2, 3), span("a", 3, 4)}},
		{Name: "Ann - phones", Intervals: []Interval{span("s", 0, 1), span("o", 1, 2), span("h", 2, 3), span("a", 3, 4)}},
		{Name: "word@Bo", Intervals: []Interval{span("m", 0.5, 1.5)}},
		{Name: "MAU@Bo", Intervals: []Interval{span("m", 0.5, 1.5)}},
		{Name: "Ann - sentences", Intervals: []Interval{span("So.", 0, 2), span("A.", 3, 4)}},
	}}
}

func checkPlaces(t *testing.T, intervals []Interval, want ...Place) {
	t.Helper()
	if !slices.EqualFunc(intervals, want, func(i Interval, p Place) bool { return i.Place == p }) {
		t.Errorf("got %+v, want %+v", intervals, want)
	}
}

func TestLinkRecoversEachSpeakersLinksFromTheTimes(t *testing.T) {
	a := twoSpeakers()
	a.Link()
	so := Place{Sentence: 1, Word: 1}
	checkPlaces(t, a.Phones(), so, Place{Word: 2}, so, Place{}, Place{Sentence: 2, Word: 3})
	if tier := a.Tiers[3]; tier.Level != PhoneTier || tier.Speaker != "Bo" || tier.Intervals[0].Speaker != "Bo" {
		t.Errorf("got %+v", tier)
	}
}

func TestLinksOutlastAnEdit(t *testing.T) {
	before := twoSpeakers()
	before.Link()
	a := before.Clone()
	a.Tiers = slices.Delete(a.Tiers, 2, 4)
	phones := a.Level(PhoneTier)
	phones[2].Word = phones[3].Word
	a.FollowPhones()
	a.Link()
	checkPlaces(t, a.Phones()[2:], Place{Sentence: 2, Word: 2}, Place{Sentence: 2, Word: 2})
	if a.Words()[1].Start != 2 || a.Sentences()[1].Start != 2 || before.Words()[2].Start != 3 {
		t.Errorf("got %+v from %+v", a.Tiers, before.Tiers)
	}
}
