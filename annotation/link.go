package annotation

// The links between levels.

import (
	"cmp"
	"slices"
	"sort"
)

// number returns the field of a Place that counts a level.
func (p *Place) number(level string) *int {
	switch level {
	case LineTier:
		return &p.Line
	case SentenceTier:
		return &p.Sentence
	case WordTier:
		return &p.Word
	}
	return &p.Syllable
}

// parts lists the levels that have parts, from the largest.
var parts = []struct {
	whole  string
	levels []string
}{
	{LineTier, []string{WordTier, MarkTier}},
	{SentenceTier, []string{WordTier, MarkTier}},
	{WordTier, []string{SyllableTier, PhoneTier, BurstTier, RuleTier}},
	{SyllableTier, []string{PhoneTier}},
}

// Link makes a document whole after it was read, built or edited. Tiers get
// their Level and Speaker, intervals their Speaker, and each [Place] counts in
// order again. A link that is missing, or that fits no interval or several, is
// recovered from the times: the part's middle lies in the whole.
func (a *Annotation) Link() {
	for i := range a.Tiers {
		if tier := &a.Tiers[i]; tier.Kind() != "" || len(a.TextTiers) == 0 && tier.Level == "" {
			if level, speaker := tier.role(); level != "" {
				tier.Level, tier.Speaker = level, speaker
			}
		}
	}
	levels := map[string][]*Interval{}
	for _, level := range []string{LineTier, SentenceTier, MarkTier, WordTier, SyllableTier, PhoneTier, BurstTier, RuleTier} {
		for _, tier := range a.tiersOf(level) {
			for i, interval := range tier.Intervals {
				if tier.Points || isLabelled(interval) {
					tier.Intervals[i].Speaker = cmp.Or(interval.Speaker, tier.Speaker)
				}
			}
		}
		levels[level] = a.Level(level)
	}
	for _, p := range parts {
		wholes := newWholes(p.whole, levels[p.whole])
		for _, level := range p.levels {
			for _, part := range levels[level] {
				wholes.adopt(part)
			}
		}
	}
}

// wholes are the intervals of one level, as their parts look for them.
type wholes struct {
	level     string
	byNumber  map[int]*Interval      // the number that each had; nil if several had it
	bySpeaker map[string][]*Interval // those that have a length, by their starts
	all       []*Interval
}

// newWholes numbers intervals afresh.
func newWholes(level string, intervals []*Interval) wholes {
	w := wholes{level: level, byNumber: make(map[int]*Interval, len(intervals)), bySpeaker: map[string][]*Interval{}}
	for i, whole := range intervals {
		number := whole.number(level)
		if _, taken := w.byNumber[*number]; taken || *number == 0 {
			w.byNumber[*number] = nil
		} else {
			w.byNumber[*number] = whole
		}
		*number = i + 1
		if whole.End > whole.Start {
			w.all = append(w.all, whole)
		}
	}
	sort.SliceStable(w.all, func(i, j int) bool { return w.all[i].Start < w.all[j].Start })
	for _, whole := range w.all {
		w.bySpeaker[whole.Speaker] = append(w.bySpeaker[whole.Speaker], whole)
	}
	return w
}

func (w wholes) adopt(part *Interval) {
	number := part.number(w.level)
	whole := w.byNumber[*number]
	if whole == nil {
		whole = w.around(part)
	}
	if whole == nil {
		*number = 0
		return
	}
	*number = *whole.number(w.level)
	part.Speaker = cmp.Or(part.Speaker, whole.Speaker)
	if w.level == WordTier {
		part.Turn, part.Line, part.Sentence = whole.Turn, whole.Line, whole.Sentence
	}
}

func (w wholes) around(part *Interval) *Interval {
	own, known := w.bySpeaker[part.Speaker]
	if part.Speaker == "" {
		own = w.all
	} else if !known {
		own = w.bySpeaker[""]
	}
	middle := (part.Start + part.End) / 2
	at := sort.Search(len(own), func(i int) bool { return own[i].Start > middle }) - 1
	if at < 0 || middle > own[at].End || middle == own[at].End && !part.Skipped {
		return nil
	}
	return own[at]
}

// FollowPhones moves the edges of a linked document's syllables and words to
// those of their phones, and those of its sentences and lines to their words'
// and marks'. What was skipped stays between its neighbours.
func (a *Annotation) FollowPhones() {
	follow := func(level, counted string, partLevels ...string) {
		spans := map[int][2]float64{}
		for _, partLevel := range partLevels {
			for _, part := range a.Level(partLevel) {
				if number := *part.number(counted); number != 0 && part.End > part.Start {
					span, seen := spans[number]
					if !seen {
						span = [2]float64{part.Start, part.End}
					}
					spans[number] = [2]float64{min(span[0], part.Start), max(span[1], part.End)}
				}
			}
		}
		for _, whole := range a.Level(level) {
			if span, ok := spans[*whole.number(counted)]; ok {
				whole.Start, whole.End = span[0], span[1]
			}
		}
	}
	follow(SyllableTier, SyllableTier, PhoneTier)
	follow(WordTier, WordTier, PhoneTier)
	follow(RuleTier, WordTier, PhoneTier)
	follow(SentenceTier, SentenceTier, WordTier, MarkTier)
	follow(LineTier, LineTier, WordTier, MarkTier)
	for _, tier := range slices.Concat(a.Tiers, a.TextTiers) {
		all := tier.Intervals
		for i := 1; i < len(all); i++ {
			if all[i].Skipped && all[i].Start < all[i-1].End {
				all[i].Start, all[i].End = all[i-1].End, all[i-1].End
			}
		}
		for i := len(all) - 2; i >= 0; i-- {
			if all[i].Skipped && all[i].Start > all[i+1].Start {
				all[i].Start, all[i].End = all[i+1].Start, all[i+1].Start
			}
		}
	}
}
