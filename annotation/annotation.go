package annotation

import (
	"cmp"
	"fmt"
	"iter"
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

// tiersOf returns the positions of the tiers that stand for a kind: one for
// each speaker. Among rivals, one with labels beats one without, then the
// standard name beats another, then the first wins.
func (a *Annotation) tiersOf(kind string) []int {
	merit := func(t Tier) (points int) {
		if slices.ContainsFunc(t.Intervals, isLabelled) {
			points += 2
		}
		if strings.Contains(strings.ToLower(t.Name), strings.TrimSuffix(kind, "s")) {
			points++
		}
		return points
	}
	var chosen []int
	slots := map[string]int{}
	for i, tier := range a.Tiers {
		tierKind, speaker := tier.role()
		if tierKind != kind {
			continue
		}
		if slot, ok := slots[speaker]; !ok {
			slots[speaker] = len(chosen)
			chosen = append(chosen, i)
		} else if merit(tier) > merit(a.Tiers[chosen[slot]]) {
			chosen[slot] = i
		}
	}
	// Beside speakers' tiers, a plain one is a summary of them or their source.
	if slot, ok := slots[""]; ok && len(chosen) > 1 && !strings.Contains(a.Tiers[chosen[slot]].Name, speakerSeparator) {
		chosen = slices.Delete(chosen, slot, slot+1)
	}
	return chosen
}

// Level returns the labelled intervals of one level, for all speakers, to be
// changed in place. They are in the order of [Annotation.Words] and its like.
func (a *Annotation) Level(level string) (all []*Interval) {
	for interval := range a.members(level) {
		all = append(all, interval)
	}
	if !isTextTier(level) || len(a.TextTiers) == 0 {
		slices.SortStableFunc(all, inOrder)
	}
	return all
}

// members yields the labelled intervals of a level, each with its tier's speaker.
func (a *Annotation) members(level string) iter.Seq2[*Interval, string] {
	var tiers []*Tier
	if !isTextTier(level) || len(a.TextTiers) == 0 { // or a tier of that name is the user's own
		for _, i := range a.tiersOf(level) {
			tiers = append(tiers, &a.Tiers[i])
		}
	} else if tier := tierNamed(a.TextTiers, level); tier != nil {
		tiers = append(tiers, tier)
	}
	return func(yield func(*Interval, string) bool) {
		for _, tier := range tiers {
			_, speaker := tier.role()
			for i := range tier.Intervals {
				if (tier.Points || isLabelled(tier.Intervals[i])) && !yield(&tier.Intervals[i], speaker) {
					return
				}
			}
		}
	}
}

// inOrder goes by time, and then by the text: skipped words share a time.
func inOrder(a, b *Interval) int {
	if a.Start != b.Start || a.Word == 0 || b.Word == 0 {
		return cmp.Compare(a.Start, b.Start)
	}
	return a.Word - b.Word
}

func (a *Annotation) merged(level string) (all []Interval) {
	count := 0
	for range a.members(level) {
		count++
	}
	all = slices.Grow(all, count)
	for interval, speaker := range a.members(level) {
		own := *interval
		own.Label = strings.TrimSpace(own.Label)
		own.Speaker = cmp.Or(own.Speaker, speaker)
		all = append(all, own)
	}
	if !isTextTier(level) || len(a.TextTiers) == 0 {
		slices.SortStableFunc(all, func(a, b Interval) int { return inOrder(&a, &b) })
	}
	return all
}

func isLabelled(i Interval) bool { return strings.TrimSpace(i.Label) != "" }

func isSpoken(i Interval) bool { return !i.Skipped && isLabelled(i) }

func spoken(intervals []Interval) []Interval {
	return slices.DeleteFunc(intervals, func(i Interval) bool { return !isSpoken(i) })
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

func hasFit(intervals []Interval) bool {
	return slices.ContainsFunc(intervals, func(i Interval) bool { return i.Fit != 0 })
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

// rounded rounds to a number of decimals.
func rounded(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	value = math.Round(value*scale) / scale
	if value == 0 {
		return 0 // never −0
	}
	return value
}

const (
	timeDecimals       = 6
	confidenceDecimals = 4
)
