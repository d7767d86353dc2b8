package annotation

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Tier returns the first of Tiers, or else of TextTiers, with exactly that name, or nil.
func (a *Annotation) Tier(name string) *Tier {
	return cmp.Or(tierNamed(a.Tiers, name), tierNamed(a.TextTiers, name))
}

func tierNamed(tiers []Tier, name string) *Tier {
	for i := range tiers {
		if tiers[i].Name == name {
			return &tiers[i]
		}
	}
	return nil
}

// Phones returns a copy of the labelled intervals of the phone tier, in order
// of time. Intervals with an empty label become gaps. The tiers of several
// speakers are merged, with Speaker set.
func (a *Annotation) Phones() []Interval { return a.merged(PhoneTier) }

// Words is like [Annotation.Phones] for the word tier. It includes skipped words.
func (a *Annotation) Words() []Interval { return a.merged(WordTier) }

// Syllables is like [Annotation.Phones] for the tier of syllables, if there is one.
func (a *Annotation) Syllables() []Interval { return a.merged(SyllableTier) }

// Bursts is like [Annotation.Phones] for the point tier of stop bursts, whose
// points need no label.
func (a *Annotation) Bursts() []Interval { return a.merged(BurstTier) }

// Sentences returns a copy of the sentences, labelled as they were typed. If
// TextTiers has none, as after reading a TextGrid, they come from the tiers
// named "sentences" or "NAME - sentences".
func (a *Annotation) Sentences() []Interval { return a.merged(SentenceTier) }

// Lines is like [Annotation.Sentences] for the transcript's lines.
func (a *Annotation) Lines() []Interval { return a.merged(LineTier) }

// Marks is like [Annotation.Sentences] for notes such as [laughs]. A mark that
// took no sound has no length.
func (a *Annotation) Marks() []Interval { return a.merged(MarkTier) }

func isTextTier(name string) bool {
	return name == SentenceTier || name == LineTier || name == MarkTier
}

// Kind returns [WordTier], [SyllableTier], [PhoneTier], [BurstTier] or [RuleTier]
// if that is the tier's Level, or if it has one of the usual names for that, such as
// "phone", "MAU" or "Anna - words"; and otherwise "".
func (t Tier) Kind() string {
	kind, _ := t.role()
	if isTextTier(kind) {
		return ""
	}
	return kind
}

// role is the one place where a tier's name is taken apart.
func (t Tier) role() (level, speaker string) {
	if t.Level != "" {
		return t.Level, t.Speaker
	}
	name := t.Name
	if at := strings.LastIndex(name, speakerSeparator); at >= 0 {
		speaker, name = name[:at], name[at+len(speakerSeparator):]
	} else {
		name, speaker, _ = strings.Cut(name, "@") // ELAN's way
	}
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "phones", "phone", "phonemes", "phoneme", "phon", "phn", "phonetic", "segments", "segment", "mau":
		level = PhoneTier
	case "words", "word", "wrd", "ort", "ort-mau":
		level = WordTier
	case "bursts", "burst":
		level = BurstTier
	case SyllableTier, RuleTier, SentenceTier, LineTier, MarkTier:
		level = name
	}
	if level == "" || t.Points != (level == BurstTier) {
		return "", ""
	}
	return level, strings.TrimSpace(speaker)
}

// tiersOf returns the tiers that stand for a level: one for each speaker. Among rivals, one
// with labels beats one without, then the standard name beats another, then the first wins.
func (a *Annotation) tiersOf(level string) (chosen []*Tier) {
	if a.hasTextTier(level) { // so that one of that name in Tiers is the user's own
		return slices.DeleteFunc([]*Tier{tierNamed(a.TextTiers, level)}, func(t *Tier) bool { return t == nil })
	}
	merit := func(t *Tier) (points int) {
		if slices.ContainsFunc(t.Intervals, isLabelled) {
			points += 2
		}
		if strings.Contains(strings.ToLower(t.Name), strings.TrimSuffix(level, "s")) {
			points++
		}
		return points
	}
	slots := map[string]int{}
	for i := range a.Tiers {
		own, speaker := a.Tiers[i].role()
		if slot, seen := slots[speaker]; own == level && !seen {
			slots[speaker], chosen = len(chosen), append(chosen, &a.Tiers[i])
		} else if own == level && merit(&a.Tiers[i]) > merit(chosen[slot]) {
			chosen[slot] = &a.Tiers[i]
		}
	}
	// Beside speakers' tiers, a plain one is a summary of them or their source.
	if slot, ok := slots[""]; ok && len(chosen) > 1 && !strings.Contains(chosen[slot].Name, speakerSeparator) {
		chosen = slices.Delete(chosen, slot, slot+1)
	}
	return chosen
}

func (a *Annotation) hasTextTier(level string) bool { return isTextTier(level) && len(a.TextTiers) > 0 }

// Level returns the labelled intervals of one level, for all speakers, to be
// changed in place. They are in the order of [Annotation.Words] and its like.
func (a *Annotation) Level(level string) (all []*Interval) {
	for _, tier := range a.tiersOf(level) {
		for i := range tier.Intervals {
			if tier.Points || isLabelled(tier.Intervals[i]) {
				all = append(all, &tier.Intervals[i])
			}
		}
	}
	if !a.hasTextTier(level) {
		slices.SortStableFunc(all, inOrder)
	}
	return all
}

// inOrder goes by time, and then by the text: skipped words share a time.
func inOrder(a, b *Interval) int {
	if a.Start != b.Start || a.Word == 0 || b.Word == 0 {
		return cmp.Compare(a.Start, b.Start)
	}
	return a.Word - b.Word
}

func (a *Annotation) merged(level string) (all []Interval) {
	for _, tier := range a.tiersOf(level) {
		_, speaker := tier.role()
		all = slices.Grow(all, len(tier.Intervals))
		for _, i := range tier.Intervals {
			if i.Label, i.Speaker = strings.TrimSpace(i.Label), cmp.Or(i.Speaker, speaker); tier.Points || i.Label != "" {
				all = append(all, i)
			}
		}
	}
	if !a.hasTextTier(level) {
		slices.SortStableFunc(all, func(a, b Interval) int { return inOrder(&a, &b) })
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

func isLabelled(i Interval) bool { return strings.TrimSpace(i.Label) != "" }

func spoken(intervals []Interval) []Interval {
	return slices.DeleteFunc(intervals, func(i Interval) bool { return i.Skipped || !isLabelled(i) })
}

func sortByStart(intervals []Interval) { slices.SortStableFunc(intervals, byStart) }

func byStart(a, b Interval) int { return cmp.Compare(a.Start, b.Start) }

// fromTiers makes the annotation of a file that does not give its duration.
func fromTiers(tiers ...Tier) *Annotation {
	a := &Annotation{Tiers: tiers}
	for _, tier := range tiers {
		sortByStart(tier.Intervals)
	}
	_, a.Duration = a.extent()
	return a
}

// extent returns the span that covers time 0, the recording and every interval.
func (a *Annotation) extent() (start, end float64) {
	start, end = min(0, a.Start), a.Duration
	for _, tier := range a.Tiers {
		for _, interval := range tier.Intervals {
			start, end = min(start, interval.Start), max(end, interval.End, interval.Start)
		}
	}
	return start, end
}

func hasConfidence(intervals []Interval) bool {
	return slices.ContainsFunc(intervals, func(i Interval) bool { return i.Confidence != 0 })
}

// maxSeconds, some three centuries, admits times counted from 1970 and keeps
// every time within an int64 in any format's unit.
const maxSeconds = 1e10

func checkTimes(start, end float64) error {
	if !(math.Abs(start) <= maxSeconds && math.Abs(end) <= maxSeconds) {
		return fmt.Errorf("the times %g and %g cannot be seconds of a recording", start, end)
	}
	if end < start {
		return fmt.Errorf("it ends at %g s, before it starts at %g s; correct its times", end, start)
	}
	return nil
}

func (a *Annotation) check() error {
	if err := checkTimes(a.Start, a.Duration); err != nil {
		return fmt.Errorf("the recording: %w", err)
	}
	for _, tier := range slices.Concat(a.Tiers, a.TextTiers) {
		for i, interval := range tier.Intervals {
			if tier.Points {
				interval.End = interval.Start
			}
			if err := checkTimes(interval.Start, interval.End); err != nil {
				return fmt.Errorf("interval %d (%.40q) of tier %.40q: %w", i+1, interval.Label, tier.Name, err)
			}
		}
	}
	return nil
}

// rounded rounds to a number of decimals. The sum is never −0.
func rounded(value float64, decimals int) float64 {
	return math.Round(value*math.Pow10(decimals))/math.Pow10(decimals) + 0
}

const (
	timeDecimals       = 6
	confidenceDecimals = 4
)
