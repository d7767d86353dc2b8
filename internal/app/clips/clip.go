package clips

// What to cut out of an alignment, and what to say of each clip.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// marginSeconds of a long pause stay with a clip, so that no cut falls in a breath or a release.
const marginSeconds = 0.25

// A clip's times count from the start of its utterance.
type clip struct {
	Name       string // its path in the folder, with slashes
	Start, End float64
	Text, Said string
	Speaker    string
	Confidence float64
	LeastFit   float64
	Warnings   []string
	Words      []timedWord
}

// A timedWord is as it was said, with its times in the clip.
type timedWord struct {
	Said       string
	Start, End float64
}

// plan returns the clips of a, in order of start.
func (s Settings) plan(a *annotation.Annotation) (clips []clip, err error) {
	words := a.Words()
	switch {
	case s.Tier == annotation.PhoneTier || s.Tier == "" && len(words) == 0:
		return asTheyAre(slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return phone.IsSilence(p.Label) })), nil
	case len(words) == 0:
		return nil, fmt.Errorf("a transcript of phones gives no %s to cut out; use --tier phones", s.Tier)
	case s.Tier == annotation.SyllableTier:
		return asTheyAre(a.Syllables()), nil
	case !s.isListed():
		return asTheyAre(words), nil
	}
	r := newReading(a, s.Tier)
	if s.Length != (Length{}) {
		clips = r.divide(s.Length)
	} else {
		clips = r.wholePassages()
	}
	slices.SortStableFunc(clips, func(a, b clip) int { return cmp.Compare(a.Start, b.Start) })
	return clips, nil
}

func asTheyAre(intervals []annotation.Interval) (clips []clip) {
	for _, i := range intervals {
		if i.End > i.Start {
			clips = append(clips, clip{Start: i.Start, End: i.End, Text: i.Label})
		}
	}
	return clips
}

// A reading is an alignment's words in the order of the text, with what lies around them.
type reading struct {
	*annotation.Annotation
	words    []word
	passages []annotation.Interval // the sentences or the lines
	// starts and ends are those of all that sounds, sorted, and strays is what of it is no word.
	starts, ends []float64
	strays       []annotation.Interval
}

type word struct {
	annotation.Interval
	passage  int // from 1
	warnings []string
	sureness float64 // the mean confidence of its phones
}

func newReading(a *annotation.Annotation, tier string) *reading {
	r := &reading{Annotation: a, passages: a.Sentences(), strays: a.Marks(), starts: []float64{math.Inf(1)}, ends: []float64{math.Inf(-1)}}
	if tier == annotation.LineTier {
		r.passages = a.Lines()
	}
	for _, w := range a.Words() {
		r.words = append(r.words, word{Interval: w, passage: w.Sentence})
		if tier == annotation.LineTier {
			r.words[len(r.words)-1].passage = w.Line
		}
	}
	phones := make([]float64, len(r.words))
	for _, p := range a.Phones() {
		if i := p.Word - 1; i >= 0 {
			phones[i]++
			r.words[i].sureness += (p.Confidence - r.words[i].sureness) / phones[i]
		}
	}
	for _, warning := range a.Warnings {
		r.note(warning)
	}
	slices.SortStableFunc(r.words, func(a, b word) int { return a.From - b.From })
	r.strays = slices.DeleteFunc(r.strays, func(i annotation.Interval) bool { return i.End <= i.Start })
	for _, sound := range slices.Concat(a.Words(), r.strays) {
		if sound.End > sound.Start {
			r.starts, r.ends = append(r.starts, sound.Start), append(r.ends, sound.End)
		}
	}
	slices.Sort(r.starts)
	slices.Sort(r.ends)
	return r
}

// note gives a warning to the words that it is about.
func (r *reading) note(warning annotation.Warning) {
	switch warning.Kind {
	case annotation.Untranscribed:
		r.strays = append(r.strays, annotation.Interval{Start: warning.Start, End: warning.End})
	case annotation.Unspoken, annotation.Excerpt: // a skipped word says so itself
	default:
		for i := range r.words {
			if w := &r.words[i]; w.Start < warning.End && w.End > warning.Start {
				w.warnings = append(w.warnings, warning.Kind)
			}
		}
	}
}

// widen takes a stretch to the middle of the pauses around it, or a margin into them.
func (r *reading) widen(start, end float64) (float64, float64) {
	before := r.ends[sort.Search(len(r.ends), func(n int) bool { return r.ends[n] > start })-1]
	after := r.starts[sort.SearchFloat64s(r.starts, end)]
	return max(0, start-marginSeconds, (before+start)/2), min(r.Duration, end+marginSeconds, (end+after)/2)
}

func (r *reading) wholePassages() (clips []clip) {
	for from, to := 0, 0; from < len(r.words); from = to {
		number := r.words[from].passage
		for to < len(r.words) && r.words[to].passage == number {
			to++
		}
		if number > 0 && r.passages[number-1].End > r.passages[number-1].Start {
			passage := r.passages[number-1]
			c := r.clipOf(r.words[from:to], passage.Start, passage.End)
			c.Text, c.Confidence = passage.Label, passage.Confidence
			clips = append(clips, c)
		}
	}
	return clips
}

func (r *reading) clipOf(words []word, start, end float64) clip {
	c := clip{Speaker: words[0].Speaker, LeastFit: 1}
	c.Start, c.End = r.widen(start, end)
	var text, said strings.Builder
	for i, w := range words {
		gap := ""
		if i > 0 {
			gap = r.between(words[i-1], w)
		}
		text.WriteString(gap + cmp.Or(w.Text, w.Label))
		c.Warnings = append(c.Warnings, w.warnings...)
		c.LeastFit = min(c.LeastFit, w.Fit)
		if w.Skipped {
			c.Warnings = append(c.Warnings, annotation.Unspoken)
			continue
		}
		said.WriteString(gap + w.asSaid(i+1 == len(words) || words[i+1].Sentence != w.Sentence))
		c.Words = append(c.Words, timedWord{cmp.Or(strings.TrimSpace(w.Said), w.Label), w.Start - c.Start, w.End - c.Start})
		c.Confidence += w.sureness / float64(len(words))
	}
	if slices.ContainsFunc(r.strays, func(i annotation.Interval) bool { return i.Label == "" && i.Start < end && i.End > start }) {
		c.Warnings = append(c.Warnings, annotation.Untranscribed)
	}
	slices.Sort(c.Warnings)
	c.Text, c.Said, c.Warnings = oneLine(text.String()), oneLine(said.String()), slices.Compact(c.Warnings)
	return c
}

// between is what was typed between two words, if that is only spaces and punctuation.
func (r *reading) between(a, b word) string {
	if a.To == 0 || a.To > b.From || strings.ContainsFunc(r.Text[a.To:b.From], func(c rune) bool { return unicode.In(c, unicode.L, unicode.N) }) {
		return " "
	}
	return r.Text[a.To:b.From]
}

// asSaid is the word with its punctuation, but for the full stop of an abbreviation.
func (w word) asSaid(endsSentence bool) string {
	before, after, found := strings.Cut(w.Text, w.Label)
	switch {
	case !found:
		return cmp.Or(w.Said, w.Label)
	case w.Said == "":
		return w.Text
	case !endsSentence:
		after = strings.TrimPrefix(after, ".")
	}
	return before + strings.TrimSpace(w.Said) + after
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
