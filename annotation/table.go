package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// writeTable lists each word with its phones indented below it. Labels come
// last, where their width in a terminal cannot upset the columns.
func writeTable(out *bytes.Buffer, a *Annotation, o Options) error {
	type row struct {
		Interval
		indent string
	}
	var rows []row
	var heads []string
	scored := false
	for _, kind := range []string{LineTier, SentenceTier, WordTier, SyllableTier, PhoneTier, BurstTier} {
		intervals := a.merged(kind)
		if isTextTier(kind) && !o.asksFor(kind) {
			continue
		} else if kind == WordTier {
			intervals = append(a.Marks(), intervals...)
		}
		for _, i := range intervals {
			if kind == BurstTier {
				i.Label, i.End = strings.TrimSpace(i.Label+" (burst)"), i.Start
			} else if (kind == PhoneTier || kind == SyllableTier) && len(heads) > 0 {
				i.Speaker = "" // its word shows it
			}
			rows = append(rows, row{i, strings.Repeat("  ", len(heads))})
		}
		if len(intervals) > 0 {
			heads = append(heads, strings.TrimSuffix(kind, "s"))
		}
		scored = scored || hasConfidence(intervals)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Start, b.Start) })

	_, end := a.extent()
	width := len(fmt.Sprintf("%.3f", end))
	fmt.Fprintf(out, "%*s  %*s  ", width, "start", width, "end")
	if scored {
		out.WriteString("confidence  ")
	}
	out.WriteString(cmp.Or(strings.Join(heads, " / "), "label") + "\n")
	for _, r := range rows {
		fmt.Fprintf(out, "%*.3f  %*.3f  ", width, r.Start, width, r.End)
		if scored {
			fmt.Fprintf(out, "%10.2f  ", r.Confidence)
		}
		out.WriteString(r.indent + printable(r.Label))
		if r.Speaker != "" {
			fmt.Fprintf(out, "  [%s]", printable(r.Speaker))
		}
		if r.Guessed {
			out.WriteString("  (guessed)")
		}
		if r.Heard != "" {
			fmt.Fprintf(out, "  (heard %s)", printable(r.Heard))
		}
		if r.Skipped {
			out.WriteString("  (skipped)")
		}
		out.WriteByte('\n')
	}
	return nil
}

// printable keeps a label from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, oneLine(text))
}
