package annotation

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// sliverSeconds is the length below which a gap or an overlap is rounding error.
const sliverSeconds = 1e-6

// writeTextGrid writes the long form, with Praat's indents and trailing spaces.
func writeTextGrid(out *bytes.Buffer, a *Annotation, o Options) error {
	start, end := a.extent()
	tiers := append(o.shown(a), a.notes()...)
	if end-start <= sliverSeconds || len(tiers) == 0 {
		return errors.New("a TextGrid needs a tier, and a duration above zero")
	}
	out.WriteString("File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n")
	fmt.Fprintf(out, "xmin = %s \nxmax = %s \n", praatNumber(start), praatNumber(end))
	fmt.Fprintf(out, "tiers? <exists> \nsize = %d \nitem []: \n", len(tiers))
	for n, tier := range tiers {
		class, noun, arrange := intervalClass, "intervals", tile
		if tier.Points {
			class, noun, arrange = pointClass, "points", distinctPoints
		}
		intervals, err := arrange(tier.visible(), start, end)
		if err != nil {
			return fmt.Errorf("tier %q: %w", tier.Name, err)
		}
		fmt.Fprintf(out, "    item [%d]:\n        class = %q \n        name = %s \n", n+1, class, praatText(tier.Name))
		fmt.Fprintf(out, "        xmin = %s \n        xmax = %s \n", praatNumber(start), praatNumber(end))
		fmt.Fprintf(out, "        %s: size = %d \n", noun, len(intervals))
		for number, i := range intervals {
			fmt.Fprintf(out, "        %s [%d]:\n", noun, number+1)
			if tier.Points {
				fmt.Fprintf(out, "            number = %s \n            mark = %s \n", praatNumber(i.Start), praatText(i.Label))
			} else {
				fmt.Fprintf(out, "            xmin = %s \n            xmax = %s \n            text = %s \n", praatNumber(i.Start), praatNumber(i.End), praatText(i.Label))
			}
		}
	}
	return nil
}

func praatNumber(value float64) string { return strconv.FormatFloat(value+0, 'g', -1, 64) } // the sum is never −0

// praatText replaces the control characters that would make the file pass for binary.
func praatText(text string) string {
	return `"` + strings.Map(func(r rune) rune {
		if r < ' ' && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, `"`, `""`)) + `"`
}

// visible returns the intervals that an editor can show, in order of time.
func (t Tier) visible() []Interval {
	intervals := slices.DeleteFunc(slices.Clone(t.Intervals), func(i Interval) bool { return i.Skipped || !t.Points && i.End-i.Start <= sliverSeconds })
	sortByStart(intervals)
	return intervals
}

// tile makes sorted intervals cover start..end exactly. Where two overlap, as
// TIMIT's words do when they share a phone, the later one keeps its start.
func tile(intervals []Interval, start, end float64) ([]Interval, error) {
	tiles := make([]Interval, 0, len(intervals)*5/4+8) // with room for pauses
	reached := start
	for _, next := range intervals {
		switch last := len(tiles) - 1; {
		case next.Start-reached > sliverSeconds:
			tiles = append(tiles, Interval{Start: reached, End: next.Start})
		case last < 0:
			next.Start = start
		case next.Start > tiles[last].Start:
			tiles[last].End = next.Start
		case next.End > reached:
			next.Start = reached
		case !isLabelled(next):
			continue
		default:
			return nil, fmt.Errorf("%q and %q both lie at %g s, which a TextGrid cannot hold; choose JSON or CSV", tiles[last].Label, next.Label, next.Start)
		}
		tiles = append(tiles, next)
		reached = next.End
	}
	if end-reached > sliverSeconds {
		return append(tiles, Interval{Start: reached, End: end}), nil
	}
	tiles[len(tiles)-1].End = end
	return tiles, nil
}

// distinctPoints joins the labels of sorted points at one time, of which Praat
// would keep only the first.
func distinctPoints(points []Interval, _, _ float64) ([]Interval, error) {
	var distinct []Interval
	for _, point := range points {
		if last := len(distinct) - 1; last >= 0 && distinct[last].Start == point.Start {
			distinct[last].Label = strings.TrimSpace(distinct[last].Label + " " + point.Label)
		} else {
			distinct = append(distinct, point)
		}
	}
	return distinct, nil
}
