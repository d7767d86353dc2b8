package annotation

import (
	"slices"
	"strings"
	"testing"
)

func TestRecoverText(t *testing.T) {
	// Each label lasts a second.
	tier := func(name string, start float64, labels string) Tier {
		tier := Tier{Name: name}
		for i, label := range strings.Fields(labels) {
			tier.Intervals = append(tier.Intervals, Interval{Label: label, Start: start + float64(i), End: start + float64(i+1)})
		}
		return tier
	}
	sentence := func(label string) Tier {
		return Tier{Name: SentenceTier, Intervals: []Interval{{Label: label, End: 3}}}
	}
	for _, test := range []struct {
		tiers        []Tier
		typed, want  string
		words        string
		turns        int
		sentenceKept bool
	}{
		{[]Tier{tier("words", 0, "a man sp ran")}, "", "a man ran", "a man ran", 0, false},
		{[]Tier{tier("words", 0, "a man ran")}, "Anna: “A man,” ran!", "Anna: “A man,” ran!", "“A man,” ran!", 0, false},
		{[]Tier{tier("words", 0, "a man ran"), sentence("A man ran.")}, "another text", "A man ran.", "A man ran.", 0, true},
		{[]Tier{tier("words", 0, "a man ran"), sentence("Ein Mann lief.")}, "", "a man ran", "a man ran", 0, false},
		{[]Tier{tier("words", 0, "我们 走 吧"), sentence("我们走吧。")}, "", "我们走吧。", "我们 走 吧。", 0, true},
		{[]Tier{tier("A - words", 0, "one two"), tier("B - words", 0.5, "yes")}, "", "one two\nyes", "one yes two", 2, false},
	} {
		a := &Annotation{Duration: 5, Tiers: test.tiers}
		a.Link()
		a.RecoverText(test.typed)
		var words []string
		for _, word := range a.Words() {
			if word.To > 0 {
				words = append(words, a.Text[word.From:word.To])
			}
		}
		kept := slices.ContainsFunc(a.Sentences(), func(s Interval) bool { return s.To > 0 })
		if a.Text != test.want || strings.Join(words, " ") != test.words || len(a.Turns) != test.turns || kept != test.sentenceKept {
			t.Errorf("got %q with %q, %d turns and the sentence in it: %v; want %+v", a.Text, words, len(a.Turns), kept, test)
		}
	}
}
