package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

// WriteFile writes a to path, completely or not at all. An empty o.Name
// stands for the file's name without its extension.
func WriteFile(path string, a *Annotation, f Format, o Options) error {
	o.Name = cmp.Or(o.Name, stem(path))
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, a, f, o) })
}

// Write writes a in UTF-8. If the format cannot hold it, nothing is written.
func Write(w io.Writer, a *Annotation, f Format, o Options) error {
	write := f.codec().write
	if write == nil {
		return fmt.Errorf("there is no format %q", f)
	} else if err := a.check(); err != nil {
		return err
	}
	a, o.Name = a.Clone(), cmp.Or(o.Name, "recording")
	a.Link()
	var out bytes.Buffer
	if err := write(&out, a, o); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

func (o Options) asksFor(level string) bool {
	return slices.Contains(strings.Split(o.Tier, ","), level)
}

// shown returns the tiers for a format that holds several: Tiers, then the
// sentences or lines if o asks for them, and the marks if there are any. Each
// speaker has their own of every level, and of any tier in which they talk at once.
func (o Options) shown(a *Annotation) (tiers []Tier) {
	all := slices.Clip(a.Tiers)
	for _, tier := range a.TextTiers {
		if tier.Level = tier.Name; o.asksFor(tier.Name) || tier.Name == MarkTier && len(tier.Intervals) > 0 {
			all = append(all, tier)
		}
	}
	speakers := map[string]int{} // from 1, by their first phones
	for _, i := range slices.Concat(a.Phones(), a.Words()) {
		speakers[i.Speaker] = cmp.Or(speakers[i.Speaker], len(speakers)+1)
	}
	var levels []Tier // of a file that had one of each for all speakers
	for _, tier := range all {
		isMixed := tier.Level != "" && tier.Speaker == "" && len(speakers) > 1 && (isTextTier(tier.Level) || len(a.tiersOf(tier.Level)) < 2)
		if tier.eaf != nil || !slices.ContainsFunc(tier.Intervals, func(i Interval) bool { return i.Speaker != "" }) || !isMixed && !talkAtOnce(tier.Intervals) {
			tiers = append(tiers, tier)
			continue
		}
		var own tierSet
		for _, i := range tier.Intervals {
			if tier.Points || isLabelled(i) {
				name := cmp.Or(i.Speaker, "unnamed") + speakerSeparator + tier.Name
				own.add(Tier{Name: name, Points: tier.Points, Level: tier.Level, Speaker: i.Speaker}, i)
			}
		}
		if tier.Kind() == "" {
			tiers = append(tiers, own.list...)
		} else {
			levels = append(levels, own.list...)
		}
	}
	slices.SortStableFunc(levels, func(a, b Tier) int { return speakers[a.Speaker] - speakers[b.Speaker] })
	at := slices.IndexFunc(append(tiers, Tier{Level: MarkTier}), func(t Tier) bool { return isTextTier(t.Level) })
	return slices.Insert(tiers, at, levels...)
}

func talkAtOnce(intervals []Interval) bool {
	for i := 1; i < len(intervals); i++ {
		if before, after := intervals[i-1], intervals[i]; before.Speaker != after.Speaker && before.End-after.Start > sliverSeconds {
			return true
		}
	}
	return false
}

// tierSet collects intervals into tiers, in order of first appearance.
type tierSet struct {
	list  []Tier
	slots map[tierKey]int
}

type tierKey struct {
	name   string
	points bool
}

func (s *tierSet) add(to Tier, interval Interval) {
	slot, ok := s.slots[tierKey{to.Name, to.Points}]
	if !ok {
		if s.slots == nil {
			s.slots = map[tierKey]int{}
		}
		slot, s.slots[tierKey{to.Name, to.Points}] = len(s.list), len(s.list)
		s.list = append(s.list, to)
	}
	s.list[slot].Intervals = append(s.list[slot].Intervals, interval)
}

// firstOf returns the spoken intervals of the first of levels that has any, in order of time.
func (a *Annotation) firstOf(levels ...string) ([]Interval, error) {
	for _, level := range levels {
		if intervals := spoken(a.merged(level)); len(intervals) > 0 {
			sortByStart(intervals)
			return intervals, nil
		}
	}
	return nil, fmt.Errorf("this format holds %s and there are none; choose TextGrid, JSON or CSV", strings.Join(levels, " or "))
}

// chosen returns the first level that o asks for, and otherwise the first of usual.
func (o Options) chosen(a *Annotation, usual ...string) ([]Interval, error) {
	if first, _, _ := strings.Cut(o.Tier, ","); first != "" {
		return a.firstOf(first)
	}
	return a.firstOf(usual...)
}

func labelsOf(intervals []Interval) (labels []string) {
	for _, i := range intervals {
		labels = append(labels, i.Label)
	}
	return labels
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func oneField(text string) string { return strings.Join(strings.Fields(text), "_") }

func decimal(value float64, decimals int) string {
	return strconv.FormatFloat(rounded(value, decimals), 'f', -1, 64)
}
