// FAVE's five columns: a speaker's code and name, a start, an end and the text.
// ELAN's export to tab-delimited text is the same, but that the name may be
// missing, and that more times and the file's name may follow.

package annotation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// faveLayout is how a file's rows are laid out. The zero value is not FAVE's.
type faveLayout struct {
	separator rune
	names     int // the cells before the times
}

func opensAsFAVE(head string) bool { return findFAVELayout(head).names > 0 }

// findFAVELayout goes by the first row near the top that is plainly an utterance.
func findFAVELayout(text string) faveLayout {
	const longestTitle = 5 // lines
	for _, separator := range "\t;," {
		for row := range textfile.Rows(text, separator) {
			if row.Line > longestTitle {
				break
			}
			layout := faveLayout{separator, 2}
			// A speaker may go by a whole number, as the channel of a CTM's one word does.
			isNumbered := isTime(row.Cell(1)) && !strings.ContainsAny(row.Cell(1), ".,:") && isTime(row.Cell(3)) && strings.ContainsAny(row.Cell(3), ".,")
			if isTime(row.Cell(1)) && !isNumbered {
				layout.names = 1
			}
			turn, ok := layout.turn(row)
			// Prose has commas and numbers too.
			isTable := separator == '\t' || len(row.Cells) == 5 && strings.ContainsAny(row.Cells[3], ".,") && !strings.HasPrefix(row.Cells[3], " ")
			if ok && isTable && turn.Text != "" && (turn.End > turn.Start || thousands().MatchString(row.Cell(layout.names+1))) && (!isNumbered || strings.Contains(turn.Text, " ")) {
				return layout
			}
		}
	}
	return faveLayout{}
}

func isTime(cell string) bool {
	_, err := textfile.Seconds(strings.TrimSpace(cell))
	return err == nil
}

func isNumber(cell string) bool {
	_, ok := textfile.Number(cell)
	return ok
}

func (l faveLayout) turn(row textfile.Row) (Turn, bool) {
	cells := row.Cells
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	names := l.names
	if len(cells) > names+3 && strings.EqualFold(path.Ext(cells[len(cells)-1]), ".eaf") {
		cells = cells[:len(cells)-1]
	}
	if len(cells) < names+2 || names == 1 && isTime(row.Cell(0)) {
		return Turn{}, false
	}
	turn := Turn{Speaker: cmp.Or(row.Cell(names-1), row.Cell(0))}
	times := cells[names:]
	// The text may be a number. It is empty if the last cell is the end, or ELAN's duration.
	last := times[len(times)-1]
	if isDuration := len(cells) < len(row.Cells) && strings.Contains(last, "."); len(times) > 2 && !(isDuration && isTime(last)) {
		turn.Text = strings.TrimSpace(last)
		times = times[:len(times)-1]
	}
	if len(times) < 2 || slices.ContainsFunc(times, func(cell string) bool { return !isTime(cell) }) {
		return Turn{}, false
	}
	// ELAN may give each time in several forms, of which the clock's comes first.
	end := 1
	if strings.Contains(times[0], ":") {
		end += max(0, slices.IndexFunc(times[1:], func(cell string) bool { return strings.Contains(cell, ":") }))
	}
	turn.Start, _ = textfile.Seconds(strings.TrimSpace(times[0]))
	turn.End, _ = textfile.Seconds(strings.TrimSpace(times[end]))
	return turn, true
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
	layout := findFAVELayout(text)
	for row := range textfile.Rows(text, layout.separator) {
		pair := [2]string{row.Cell(layout.names), row.Cell(layout.names + 1)}
		switch turn, ok := layout.turn(row); {
		case !ok && turns == nil && !slices.ContainsFunc(row.Cells, isTime): // a title or a header
		case !ok:
			return nil, atLine(row.Line, "it is not FAVE's five columns: a speaker's code, a name, a start, an end and the text")
		case turn.Start < 0 || turn.End < turn.Start && !areMilliseconds([][2]string{{"0", pair[1]}}):
			return nil, atLine(row.Line, "%g s to %g s is no stretch of a recording; correct the times", turn.Start, turn.End)
		case row.Cell(0) == "Total" && turns != nil && isTime(turn.Text): // a spreadsheet's sums
		default:
			turn.Tier, turn.Tokens = row.Cell(0), faveTokens(turn.Text)
			turns, times = append(turns, turn), append(times, pair)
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
