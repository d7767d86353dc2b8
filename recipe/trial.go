package recipe

// Faults planted in right text, and the truth about what the aligner then makes of it.

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/judge"
)

// said is a word of right text, or one of its phones, where the aligner puts it in clean audio.
type said struct {
	label      string
	start, end float64
	phones     []said // of a word
	// Of a phone: its unit, and the chance that each of its edges is right.
	unit                         int
	startSharpness, endSharpness float64
	isVowel                      bool
}

// retimed returns a copy of some words with every time changed.
func retimed(words []said, change func(seconds float64) float64) []said {
	words = slices.Clone(words)
	for i, w := range words {
		words[i].start, words[i].end, words[i].phones = change(w.start), change(w.end), retimed(w.phones, change)
	}
	return words
}

// typed is a word or a phone of a trial's text.
type typed struct {
	label string
	truth *said // nil if it was not said
	// stray says that the passage around it was not said either.
	stray bool
	// word groups phones.
	word int
}

// A planter changes texts, with what is said elsewhere in the same language.
type planter struct {
	*rand.Rand
	others []typed
}

func asWords(words []said) (text []typed) {
	for i := range words {
		text = append(text, typed{label: words[i].label, truth: &words[i]})
	}
	return text
}

func asPhones(words []said) (text []typed) {
	for w, word := range words {
		for i, p := range word.phones {
			p.phones = word.phones[i : i+1]
			text = append(text, typed{label: p.label, truth: &p, word: w})
		}
	}
	return text
}

// like returns something else of about the same length and kind, as a slip mostly is.
func (p planter) like(t typed) typed {
	best, least := t, math.Inf(1)
	for range 1 + p.IntN(12) {
		other := p.others[p.IntN(len(p.others))]
		distance := math.Abs(float64(len(other.truth.phones) - len(t.truth.phones)))
		if other.truth.isVowel != t.truth.isVowel {
			distance++
		}
		if distance < least && !strings.EqualFold(other.label, t.label) && (t.truth.unit == 0 || other.truth.unit != t.truth.unit) {
			best, least = typed{label: other.label, word: t.word}, distance
		}
	}
	return best
}

// slips swaps, doubles, adds and drops a few words.
func (p planter) slips(right []typed) (text []typed) {
	share, surely := 0.03*math.Exp(uniform(p.Rand, 0, 2.2)), p.IntN(len(right))
	for i, t := range right {
		if i != surely && p.Float64() > share {
			text = append(text, t)
			continue
		}
		switch p.IntN(8) {
		case 0, 1, 2:
			text = append(text, p.like(t))
		case 3, 4, 5:
			text = append(text, t, t)
		case 6:
			text = append(text, t, p.like(t))
		}
	}
	return text
}

// stray returns about so many running words from elsewhere.
func (p planter) stray(count int) []typed {
	text, from := make([]typed, max(int(float64(count)*uniform(p.Rand, 0.75, 1.25)+0.5), 1)), p.IntN(len(p.others))
	for i := range text {
		other := p.others[(from+i)%len(p.others)]
		text[i] = typed{label: other.label, word: -1 - other.word, stray: true}
	}
	return text
}

// wrong returns the text of another recording.
func (p planter) wrong(right []typed) []typed {
	if len(right) > 1 {
		return p.stray(len(right))
	}
	other := p.like(right[0])
	other.stray = other.truth == nil
	return []typed{other}
}

// passage replaces, adds or drops up to half of the text.
func (p planter) passage(right []typed) []typed {
	count := 4 + p.IntN(max(len(right)/2-3, 1))
	from := p.IntN(len(right) - count + 1)
	switch p.IntN(4) {
	case 0:
		return slices.Concat(right[:from], right[from+count:])
	case 1:
		return slices.Concat(right[:from], p.stray(count), right[from:])
	}
	return slices.Concat(right[:from], p.stray(count), right[from+count:])
}

// truths says how true each claim is of each segment of a text's decoding, whose phones are given.
func truths(text []typed, d *engine.Decoding, phones []judge.Phone) []judge.Verdict {
	const nearSeconds, farSeconds = 0.05, 1
	// Text that is typed twice was said where it overlaps most with the truth. An overlap under 0 is a distance.
	overlaps, best := make([]float64, len(text)), map[*said]int{}
	for from, to := 0, 1; to <= len(phones); to++ {
		if to < len(phones) && d.Segments[to].Position > 0 {
			continue
		}
		if w := d.Segments[from].Word; d.Segments[from].InWord() && text[w].truth != nil {
			truth := text[w].truth
			overlaps[w] = min(truth.end, phones[to-1].End) - max(truth.start, phones[from].Start)
			if rival, found := best[truth]; !found || overlaps[w] > overlaps[rival] {
				best[truth] = w
			}
		}
		from = to
	}
	verdicts := make([]judge.Verdict, len(phones))
	for i, segment := range d.Segments {
		if !segment.InWord() {
			continue
		}
		t, v := text[segment.Word], &verdicts[i]
		v[judge.Unspoilt] = math.NaN()
		if t.stray || overlaps[segment.Word] < -farSeconds {
			forget(v, judge.StartRight, judge.EndRight, judge.PhoneSaid, judge.WordSaid, judge.LanguageRight) // they are learnt for right text
			continue
		}
		v[judge.TextRight], v[judge.LanguageRight] = 1, 1
		if t.truth == nil || best[t.truth] != segment.Word {
			continue
		}
		if v[judge.Unspoilt] = 0; overlaps[segment.Word] < -nearSeconds {
			continue
		}
		v[judge.WordSaid] = 1
		forget(v, judge.StartRight, judge.EndRight, judge.PhoneSaid, judge.Unspoilt) // if it has taken another pronunciation
		least := math.Inf(1)
		for _, truth := range t.truth.phones {
			if late := phones[i].Start - truth.start; truth.unit == d.Roles[segment.Phone].Closes.Unit && math.Abs(late) < least {
				least = math.Abs(late)
				v[judge.StartRight], v[judge.EndRight] = within(late, truth.startSharpness), within(phones[i].End-truth.end, truth.endSharpness)
				v[judge.PhoneSaid], v[judge.Unspoilt] = 1, within(late, 1)
			}
		}
	}
	return verdicts
}

func forget(v *judge.Verdict, claims ...int) {
	for _, claim := range claims {
		v[claim] = math.NaN()
	}
}

// within is the chance that a boundary is right, if it is some seconds from where it lay in clean audio. There
// it had a chance that was fitted on people's boundaries, whose errors have a heavy tail: Cauchy's is assumed.
func within(late, sharpness float64) float64 {
	steepness := math.Tan(min(sharpness, 0.999)*math.Pi/2) / engine.ToleranceSeconds
	return (math.Atan(steepness*(engine.ToleranceSeconds-late)) + math.Atan(steepness*(engine.ToleranceSeconds+late))) / math.Pi
}
