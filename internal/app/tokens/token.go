package tokens

// Each phone with its surroundings.

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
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
	mismatched     bool // it lies where the text is not the recording's
	burst          *annotation.Interval

	word, syllable, sentence         annotation.Interval
	wordNumber, position, wordLength int // from 1; 0 if it is in no word
	syllableNumber, sentenceNumber   int
	syllablePlace, rules             string
}

// tokensOf returns those of a linked document, in order of time.
func tokensOf(a *annotation.Annotation) []token {
	// Each level has a blank before its first, for the phones that are in none.
	level := func(intervals []annotation.Interval) []annotation.Interval {
		return slices.Insert(intervals, 0, annotation.Interval{})
	}
	words, syllables, sentences := level(a.Words()), level(a.Syllables()), level(a.Sentences())
	bySpeaker := func(i annotation.Interval) string { return i.Speaker }
	wordNumbers, sentenceNumbers := count(words, bySpeaker), count(sentences, bySpeaker)
	syllableNumbers := count(syllables, func(i annotation.Interval) int { return i.Word })
	rules := map[int]string{}
	for _, outcomes := range a.Level(annotation.RuleTier) {
		rules[outcomes.Word] = outcomes.Label
	}
	delete(rules, 0)
	mismatches := slices.DeleteFunc(slices.Clone(a.Warnings), func(w annotation.Warning) bool { return w.Kind != annotation.Mismatch })
	phones := slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return p.End <= p.Start || phone.IsSilence(p.Label) })
	tokens, notation := make([]token, len(phones)), notationOf(phones)
	speakers, bursts := map[string][]*token{}, map[string][]*annotation.Interval{}
	for i, p := range phones {
		t := &tokens[i]
		*t = token{Interval: p, previous: pause, next: pause, syllable: syllables[p.Syllable], syllableNumber: syllableNumbers[p.Syllable], rules: rules[p.Word]}
		t.sentence, t.sentenceNumber = sentences[p.Sentence], sentenceNumbers[p.Sentence]
		if t.wordNumber = wordNumbers[p.Word]; t.wordNumber > 0 {
			t.word = words[p.Word]
		}
		t.describe(notation)
		t.mismatched = slices.ContainsFunc(mismatches, func(w annotation.Warning) bool { return w.Start < p.End && w.End > p.Start })
		speakers[p.Speaker] = append(speakers[p.Speaker], t)
	}
	for _, burst := range a.Level(annotation.BurstTier) {
		bursts[burst.Speaker] = append(bursts[burst.Speaker], burst)
	}
	for name, own := range speakers {
		if bursts[name] == nil { // a tier with no speaker serves them all
			bursts[name] = bursts[""]
		}
		relate(own, bursts[name])
	}
	for i := range tokens {
		for j := i + 1; j < len(tokens) && tokens[j].Start < tokens[i].End-touchSeconds; j++ {
			if tokens[j].Speaker != tokens[i].Speaker {
				tokens[i].overlaps, tokens[j].overlaps = true, true
			}
		}
	}
	return tokens
}

// count numbers from 1 what was said, among the intervals of each key.
func count[Key comparable](intervals []annotation.Interval, key func(annotation.Interval) Key) []int {
	numbers, counts := make([]int, len(intervals)), map[Key]int{}
	for i, interval := range intervals {
		if i > 0 && !interval.Skipped && !phone.IsSilence(interval.Label) {
			counts[key(interval)]++
			numbers[i] = counts[key(interval)]
		}
	}
	return numbers
}

func (t *token) describe(n phone.Notation) {
	sound, _ := phone.Parse(t.Label, n)
	t.class = sound.Class
	t.base, t.stress = splitStress(t.Label, n)
	t.base, t.Tone = phone.CutTone(t.base, n)
	t.Tone = cmp.Or(t.syllable.Tone, t.Tone)
	if t.stress == "" && t.class == phone.Vowel && t.syllable.Stress != annotation.UnknownStress {
		t.stress = strconv.Itoa(int(t.syllable.Stress) - 1)
	}
}

// relate tells one speaker's phones of their neighbours.
func relate(tokens []*token, bursts []*annotation.Interval) {
	for i, t := range tokens {
		t.rate = rateAt(tokens, i)
		if i > 0 && t.Start-tokens[i-1].End < touchSeconds {
			before := tokens[i-1]
			t.previous, before.next, before.beforeVowel = before.Label, t.Label, t.class == phone.Vowel
		}
		if b := sort.Search(len(bursts), func(b int) bool { return bursts[b].Start >= t.Start }); b < len(bursts) && bursts[b].Start < t.End {
			t.burst = bursts[b]
		}
	}
	for word := range runs(tokens, func(t *token) int { return t.wordNumber }) {
		for i, t := range word {
			t.position, t.wordLength = i+1, len(word)
		}
	}
	for own := range runs(tokens, func(t *token) int { return t.Syllable }) {
		labels := make([]string, len(own))
		for i, t := range own {
			labels[i] = t.Label
		}
		nucleus := syllable.Whole(labels)[0].Nucleus
		for i, t := range own {
			if t.syllablePlace = "coda"; i == nucleus || t.class == phone.Vowel {
				t.syllablePlace = "nucleus"
			} else if i < nucleus {
				t.syllablePlace = "onset"
			}
		}
	}
}

// runs yields the neighbours that have one number, unless that is 0.
func runs(tokens []*token, number func(*token) int) iter.Seq[[]*token] {
	return func(yield func([]*token) bool) {
		for from, to := 0, 0; from < len(tokens); from = to {
			for to < len(tokens) && number(tokens[to]) == number(tokens[from]) {
				to++
			}
			if number(tokens[from]) != 0 && !yield(tokens[from:to]) {
				return
			}
		}
	}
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
func rateAt(tokens []*token, i int) float64 {
	middle := func(i int) float64 { return (tokens[i].Start + tokens[i].End) / 2 }
	from, to := i, i+1
	for from > 0 && middle(from-1) >= middle(i)-rateSeconds {
		from--
	}
	for to < len(tokens) && middle(to) <= middle(i)+rateSeconds {
		to++
	}
	seconds := 0.0
	for _, t := range tokens[from:to] {
		seconds += t.End - t.Start
	}
	return float64(to-from) / seconds
}
