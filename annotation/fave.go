// FAVE's five columns: a speaker's code and name, a start, an end and the text.
// ELAN's export to tab-delimited text is the same, but that the name may be
// missing, and that more times and the file's name may follow.

package annotation

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/textfile"
)

// faveLayout is a file's separator and columns. The zero value is not FAVE's.
type faveLayout struct {
	separator                     rune
	name, start, end, text, cells int
}

func opensAsFAVE(head string) bool { return findFAVELayout(head).separator != 0 }

// findFAVELayout goes by the first row near the top that is plainly an utterance.
func findFAVELayout(text string) faveLayout {
	const longestTitle = 5 // lines
	for _, separator := range "\t;," {
		for row := range textfile.Rows(text, separator) {
			if row.Line > longestTitle {
				break
			} else if layout, ok := faveLayoutOf(row, separator); ok {
				return layout
			}
		}
	}
	return faveLayout{}
}

func faveLayoutOf(row textfile.Row, separator rune) (faveLayout, bool) {
	l := faveLayout{separator, 1, 2, 3, len(row.Cells) - 1, len(row.Cells)}
	for l.text > 0 && (row.Cell(l.text) == "" || strings.EqualFold(path.Ext(row.Cell(l.text)), ".eaf")) {
		l.text--
	}
	// A speaker may go by a whole number, as the channel of a CTM's one word does.
	isNumbered := isTime(row.Cell(1)) && !strings.ContainsAny(row.Cell(1), ".,:") && isTime(row.Cell(3)) && strings.ContainsAny(row.Cell(3), ".,")
	if isTime(row.Cell(1)) && !isNumbered {
		l.name, l.start, l.end = 0, 1, 2
	}
	if l.text <= l.end || slices.ContainsFunc(row.Cells[l.start:l.text], func(cell string) bool { return !isTime(cell) }) {
		return l, false
	}
	// ELAN may give each time in several forms, of which the clock's comes first.
	if strings.Contains(row.Cell(l.start), ":") {
		l.end += max(0, slices.IndexFunc(row.Cells[l.end:l.text], func(cell string) bool { return strings.Contains(cell, ":") }))
	}
	start, _ := textfile.Seconds(row.Cell(l.start))
	end, _ := textfile.Seconds(row.Cell(l.end))
	// Prose has commas and numbers too, and the last number of a row without text is its duration.
	isTable := separator == '\t' || len(row.Cells) == 5 && strings.ContainsAny(row.Cells[3], ".,") && !strings.HasPrefix(row.Cells[3], " ")
	hasText := (!isTime(row.Cell(l.text)) || l.text+1 == len(row.Cells)) && (!isNumbered || strings.Contains(row.Cell(l.text), " "))
	return l, isTable && hasText && (l.name > 0 || !isTime(row.Cell(0))) && (end > start || thousands().MatchString(row.Cell(l.end)))
}

func isTime(cell string) bool {
	_, err := textfile.Seconds(strings.TrimSpace(cell))
	return err == nil
}

// FAVE aligns the words in doubled brackets, of which the transcriber was unsure.
var (
	faveUnsure    = textfile.Pattern(`\(\([^()]*\)\)`)
	faveIsUnheard = opens(`(?i)^\(\((\PL*|\s*(unclear|inaudible|unintelligible|indistinct|x+)\b.*)\)\)$`)
)

func faveTokens(text string) (tokens []Token) {
	for _, at := range faveUnsure().FindAllStringIndex(text, -1) {
		if from, to := at[0], at[1]; !faveIsUnheard(text[from:to]) {
			tokens = append(tokens, Token{From: from, To: from + 2, Kind: Markup}, Token{From: from + 2, To: to - 2, Kind: Optional}, Token{From: to - 2, To: to, Kind: Markup})
		}
	}
	return tokens
}

func readFAVE(text string, o Options) (recordings, error) {
	var turns []Turn
	var times [][2]string
	l := findFAVELayout(text)
	rows := textfile.Rows(text, l.separator)
	if err := o.checkLength(rows, l.text); err != nil {
		return nil, err
	}
	for row := range rows {
		start, startErr := textfile.Seconds(row.Cell(l.start))
		end, endErr := textfile.Seconds(row.Cell(l.end))
		switch said := row.Cell(l.text); {
		case turns == nil && !slices.ContainsFunc(row.Cells, isTime): // a title or a header
		case row.Cell(0) == "Total" && turns != nil && !strings.ContainsFunc(said, unicode.IsLetter): // a spreadsheet's sums
		case cmp.Or(startErr, endErr, make(textfile.Header, l.cells).Check(row)) != nil:
			return nil, atLine(row.Line, "it is not FAVE's five columns: a speaker's code, a name, a start, an end and the text")
		case start < 0 || end < start && !thousands().MatchString(row.Cell(l.end)):
			return nil, atLine(row.Line, "%g s to %g s is no stretch of a recording; correct the times", start, end)
		default:
			turns = append(turns, Turn{Tier: row.Cell(0), Speaker: cmp.Or(row.Cell(l.name), row.Cell(0)), Text: said, Start: start, End: end, Tokens: faveTokens(said)})
			times = append(times, [2]string{row.Cell(l.start), row.Cell(l.end)})
		}
	}
	if areMilliseconds(times) {
		for i, pair := range times {
			start, _ := wholeNumber(pair[0])
			end, _ := wholeNumber(pair[1])
			turns[i].Start, turns[i].End = start/1000, end/1000
		}
	}
	// A turn goes by its code, which in ELAN's export is a tier, if that is not speech or two have one name.
	isShared := sharedNames(slices.DeleteFunc(slices.Clone(turns), func(t Turn) bool { return t.Tier == "" || isCommentary(t.Tier) }))
	for i, turn := range turns {
		if isCommentary(turn.Tier) || isShared[turn.Speaker] && turn.Tier != "" {
			turns[i].Speaker = turn.Tier
		}
	}
	a := fromTurns(turns)
	a.Turns = slices.DeleteFunc(a.Turns, func(turn Turn) bool { return o.SpeechTiers == "" && isCommentary(turn.Speaker) })
	return one(a, a.check())
}

// sharedNames reports the speakers whose turns lie on several tiers.
func sharedNames(turns []Turn) map[string]bool {
	first, isShared := map[string]string{}, map[string]bool{}
	for _, turn := range turns {
		first[turn.Speaker] = cmp.Or(first[turn.Speaker], turn.Tier)
		isShared[turn.Speaker] = isShared[turn.Speaker] || !strings.EqualFold(first[turn.Speaker], turn.Tier)
	}
	return isShared
}
