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
	if err := a.check(); err != nil {
		return err
	}
	o.Name = cmp.Or(o.Name, "recording")
	write := f.codec().write
	if write == nil {
		return fmt.Errorf("there is no format %q", f)
	}
	var out bytes.Buffer
	if err := write(&out, a, o); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// shown returns the tiers for a format that holds several: Tiers, then the
// sentences or lines if o asks for them, and the marks if there are any.
func (o Options) shown(a *Annotation) []Tier {
	tiers := slices.Clip(a.Tiers)
	for _, tier := range a.TextTiers {
		if tier.Name == o.Tier || tier.Name == MarkTier && len(tier.Intervals) > 0 {
			tiers = append(tiers, a.likeWords(tier)...)
		}
	}
	return tiers
}

// likeWords gives each speaker a tier of their own, if their words have one.
func (a *Annotation) likeWords(tier Tier) []Tier {
	if words := a.tiersOf(WordTier); len(words) < 2 {
		return []Tier{tier}
	}
	return bySpeaker(tier)
}

// firstOf returns the spoken intervals of the first of kinds that has any.
func (a *Annotation) firstOf(kinds ...string) ([]Interval, error) {
	for _, kind := range kinds {
		if intervals := spoken(a.ofKind(kind)); len(intervals) > 0 {
			return intervals, nil
		}
	}
	return nil, fmt.Errorf("this format holds %s and there are none; choose TextGrid, JSON or CSV", strings.Join(kinds, " or "))
}

// ofKind returns a copy of the intervals of any standard tier, in order of time.
func (a *Annotation) ofKind(kind string) []Interval {
	if !isTextTier(kind) {
		return a.merged(kind)
	}
	intervals := a.typed(kind)
	sortByStart(intervals)
	return intervals
}

// chosen returns the tier that o asks for, and otherwise the first of usual.
func (o Options) chosen(a *Annotation, usual ...string) ([]Interval, error) {
	if o.Tier != "" {
		return a.firstOf(o.Tier)
	}
	return a.firstOf(usual...)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func oneField(text string) string { return strings.Join(strings.Fields(text), "_") }

func decimal(value float64, decimals int) string {
	return strconv.FormatFloat(rounded(value, decimals), 'f', -1, 64)
}
