package tokens

// Each phone with its surroundings.

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// touchSeconds is the most that parts two phones that adjoin, and the least overlap that counts.
	touchSeconds = 0.002
	// rateSeconds to each side of a phone give its speaking rate.
	rateSeconds = 1.5
	pause       = "sil"
)

type token struct {
	annotation.Interval
	base, stress   string
	class          phone.Class
	previous, next string
	beforeVowel    bool
	rate           float64 // phones a second
	overlaps       bool
	burst          *annotation.Interval

	word                             annotation.Interval
	wordNumber, position, wordLength int // from 1; 0 if it is in no word
	rules                            string
	sentence                         string
	sentenceNumber                   int
}

// speaker holds one speaker's intervals, each list in order of time.
type speaker struct {
	phones, words, bursts, sentences, rules []annotation.Interval
	others                                  []*speaker
}

func speakersOf(a *annotation.Annotation) []*speaker {
	byName := map[string]*speaker{}
	for _, p := range a.Phones() {
		if byName[p.Speaker] == nil {
			byName[p.Speaker] = &speaker{}
		}
		if p.Start < p.End && !phone.IsSilence(p.Label) {
			byName[p.Speaker].phones = append(byName[p.Speaker].phones, p)
		}
	}
	words := slices.DeleteFunc(a.Words(), func(w annotation.Interval) bool { return w.Skipped || phone.IsSilence(w.Label) })
	bursts, sentences, rules := a.Bursts(), a.Sentences(), ruleIntervals(a)
	var speakers []*speaker
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		// A tier with no speaker, such as one of sentences, serves them all.
		own := func(all []annotation.Interval) []annotation.Interval {
			kept := slices.DeleteFunc(slices.Clone(all), func(i annotation.Interval) bool { return i.Speaker != name && i.Speaker != "" && name != "" })
			sort.SliceStable(kept, func(i, j int) bool { return kept[i].Start < kept[j].Start })
			return kept
		}
		s := byName[name]
		s.words, s.bursts, s.sentences, s.rules = own(words), own(bursts), own(sentences), own(rules)
		for _, other := range speakers {
			s.others = append(s.others, other)
			other.others = append(other.others, s)
		}
		speakers = append(speakers, s)
	}
	return speakers
}

// ruleIntervals merges the speakers' tiers of rules.
func ruleIntervals(a *annotation.Annotation) (all []annotation.Interval) {
	for _, tier := range a.Tiers {
		owner, owned := strings.CutSuffix(tier.Name, " - "+annotation.RuleTier)
		if !owned && tier.Name != annotation.RuleTier {
			continue
		}
		for _, interval := range tier.Intervals {
			if owned {
				interval.Speaker = owner
			}
			all = append(all, interval)
		}
	}
	return all
}

// at returns the index of the last interval that starts by a time, if it holds that time; otherwise -1.
func at(intervals []annotation.Interval, time float64) int {
	i := sort.Search(len(intervals), func(i int) bool { return intervals[i].Start > time }) - 1
	for i >= 0 && intervals[i].End <= intervals[i].Start {
		i--
	}
	if i < 0 || intervals[i].End <= time {
		return -1
	}
	return i
}

func middle(i annotation.Interval) float64 { return (i.Start + i.End) / 2 }

func (s *speaker) tokens() []token {
	tokens, notation := make([]token, len(s.phones)), notationOf(s.phones)
	for i, p := range s.phones {
		t := token{Interval: p, previous: pause, next: pause, rate: s.rateAt(i), overlaps: s.overlapped(p)}
		sound, _ := phone.Parse(p.Label, notation)
		t.class = sound.Class
		t.base, t.stress = splitStress(p.Label, notation)
		if i > 0 && p.Start-s.phones[i-1].End < touchSeconds {
			before := &tokens[i-1]
			t.previous = before.Label
			before.next = p.Label
			before.beforeVowel = t.class == phone.Vowel
		}
		if b := sort.Search(len(s.bursts), func(b int) bool { return s.bursts[b].Start >= p.Start }); b < len(s.bursts) && s.bursts[b].Start < p.End {
			t.burst = &s.bursts[b]
		}
		if w := at(s.words, middle(p)); w >= 0 {
			t.word, t.wordNumber, t.position = s.words[w], w+1, 1
			if i > 0 && tokens[i-1].wordNumber == t.wordNumber {
				t.position = tokens[i-1].position + 1
			}
		}
		if r := at(s.rules, middle(p)); r >= 0 {
			t.rules = s.rules[r].Label
		}
		if n := at(s.sentences, middle(p)); n >= 0 {
			t.sentence, t.sentenceNumber = s.sentences[n].Label, n+1
		}
		tokens[i] = t
	}
	for i := len(tokens) - 1; i >= 0; i-- {
		tokens[i].wordLength = tokens[i].position
		if i+1 < len(tokens) && tokens[i+1].wordNumber == tokens[i].wordNumber {
			tokens[i].wordLength = tokens[i+1].wordLength
		}
	}
	return tokens
}

// notationOf passes over labels that are no phones, such as notes.
func notationOf(phones []annotation.Interval) phone.Notation {
	readable := map[string]bool{}
	for _, p := range phones {
		if _, seen := readable[p.Label]; !seen {
			_, isARPAbet := phone.Parse(p.Label, phone.ARPAbet)
			_, isIPA := phone.Parse(p.Label, phone.IPA)
			readable[p.Label] = isARPAbet || isIPA
		}
	}
	total := len(readable)
	maps.DeleteFunc(readable, func(_ string, ok bool) bool { return !ok })
	if 4*len(readable) < 3*total {
		return phone.Other
	}
	return phone.Detect(slices.Sorted(maps.Keys(readable)))
}

// splitStress gives 1 for primary stress, 2 for secondary, and 0 where ARPAbet marks none.
func splitStress(label string, n phone.Notation) (base, stress string) {
	if base, marked := strings.CutPrefix(label, "ˈ"); marked {
		return base, "1"
	}
	if base, marked := strings.CutPrefix(label, "ˌ"); marked {
		return base, "2"
	}
	if base := strings.TrimRight(label, "012"); n == phone.ARPAbet && len(base) == len(label)-1 {
		return base, label[len(base):]
	}
	return label, ""
}

// rateAt leaves pauses out, so it is the rate of articulation.
func (s *speaker) rateAt(i int) float64 {
	centre := middle(s.phones[i])
	from, to := i, i+1
	for from > 0 && middle(s.phones[from-1]) >= centre-rateSeconds {
		from--
	}
	for to < len(s.phones) && middle(s.phones[to]) <= centre+rateSeconds {
		to++
	}
	seconds := 0.0
	for _, p := range s.phones[from:to] {
		seconds += p.End - p.Start
	}
	return float64(to-from) / seconds
}

func (s *speaker) overlapped(p annotation.Interval) bool {
	return slices.ContainsFunc(s.others, func(other *speaker) bool {
		i := sort.Search(len(other.phones), func(i int) bool { return other.phones[i].End > p.Start+touchSeconds })
		return i < len(other.phones) && other.phones[i].Start < p.End-touchSeconds
	})
}
