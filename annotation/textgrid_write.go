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
	if end-start <= sliverSeconds {
		return errors.New("a TextGrid needs a duration above zero")
	}
	tiers := append(o.shown(a), a.notes()...)
	if len(tiers) == 0 {
		return errors.New("a TextGrid needs at least one tier")
	}
	w := praatWriter{out}
	out.WriteString("File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n")
	w.number("xmin", start)
	w.number("xmax", end)
	fmt.Fprintf(out, "tiers? <exists> \nsize = %d \nitem []: \n", len(tiers))
	for i, tier := range tiers {
		class, noun, arrange := intervalClass, "        intervals", tile
		if tier.Points {
			class, noun, arrange = pointClass, "        points", distinctPoints
		}
		intervals, err := arrange(tier.visible(), start, end)
		if err != nil {
			return fmt.Errorf("tier %q: %w", tier.Name, err)
		}
		w.index("    item", i)
		w.text("        class", class)
		w.text("        name", tier.Name)
		w.number("        xmin", start)
		w.number("        xmax", end)
		fmt.Fprintf(out, "%s: size = %d \n", noun, len(intervals))
		for j, interval := range intervals {
			w.index(noun, j)
			if tier.Points {
				w.number("            number", interval.Start)
				w.text("            mark", interval.Label)
			} else {
				w.number("            xmin", interval.Start)
				w.number("            xmax", interval.End)
				w.text("            text", interval.Label)
			}
		}
	}
	return nil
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

// praatWriter writes the lines of the long form without fmt, which would take
// most of the time.
type praatWriter struct{ *bytes.Buffer }

func (w praatWriter) index(name string, i int) {
	w.WriteString(name)
	w.WriteString(" [")
	w.Write(strconv.AppendInt(w.AvailableBuffer(), int64(i+1), 10))
	w.WriteString("]:\n")
}

func (w praatWriter) number(name string, value float64) {
	w.WriteString(name)
	w.WriteString(" = ")
	if value == 0 {
		value = 0 // never −0
	}
	w.Write(strconv.AppendFloat(w.AvailableBuffer(), value, 'g', -1, 64))
	w.WriteString(" \n")
}

func (w praatWriter) text(name, value string) {
	w.WriteString(name)
	w.WriteString(` = "`)
	w.WriteString(strings.ReplaceAll(strings.Map(legible, value), `"`, `""`))
	w.WriteString("\" \n")
}

// legible replaces the control characters that would make the file pass for binary.
func legible(r rune) rune {
	if r < ' ' && !unicode.IsSpace(r) {
		return unicode.ReplacementChar
	}
	return r
}
