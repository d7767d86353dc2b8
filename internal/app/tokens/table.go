// Package tokens turns alignments into tables for statistics: a row for each
// phone, and counts of the rules of running speech.
package tokens

import (
	"cmp"
	_ "embed" // for the Praat script
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/textfile"
)

// PraatScript adds formants and pitch to a table.
//
//go:embed formants.praat
var PraatScript string

// Header names the columns of Rows.
func Header() []string {
	return strings.Fields(`file speaker sentence_number sentence word_number word phone base stress class position place
		previous next start end duration rate overlap confidence fit heard word_fit burst burst_confidence vot_ms rules audio channel`)
}

// Rows returns a row for each phone of an utterance, in order of time, with no
// rows for pauses. The times count from the start of the audio file.
func Rows(u corpus.Utterance, a *annotation.Annotation) [][]string {
	var all []token
	for _, s := range speakersOf(a) {
		all = append(all, s.tokens()...)
	}
	slices.SortStableFunc(all, func(a, b token) int { return cmp.Compare(a.Start, b.Start) })
	rows := make([][]string, len(all))
	for i, t := range all {
		rows[i] = t.row(u)
	}
	return rows
}

func (t token) row(u corpus.Utterance) []string {
	var burst, vot string
	if t.burst != nil {
		burst = decimal(u.Start+t.burst.Start, 6)
		if t.beforeVowel && t.class == phone.Stop {
			vot = decimal(1000*(t.End-t.burst.Start), 1)
		}
	}
	class := ""
	if t.class != phone.Unknown {
		class = t.class.String()
	}
	return []string{
		text(u.ID), text(cmp.Or(t.Speaker, t.word.Speaker, u.Speaker)), ordinal(t.sentenceNumber), text(opening(t.sentence)), ordinal(t.wordNumber), text(t.word.Label),
		text(t.Label), text(t.base), t.stress, class, ordinal(t.position), t.place(), text(t.previous), text(t.next),
		decimal(u.Start+t.Start, 6), decimal(u.Start+t.End, 6), decimal(t.End-t.Start, 6), decimal(t.rate, 2), strings.ToUpper(strconv.FormatBool(t.overlaps)),
		probability(t.Confidence), probability(t.Fit), text(t.Heard), probability(t.word.Fit),
		burst, probability(cmp.Or(t.burst, &annotation.Interval{}).Confidence), vot, text(t.rules), textfile.Escape(u.Audio), ordinal(u.Channel),
	}
}

func (t token) place() string {
	switch {
	case t.position == 0:
		return ""
	case t.wordLength == 1:
		return "only"
	case t.position == 1:
		return "initial"
	case t.position == t.wordLength:
		return "final"
	}
	return "medial"
}

// text keeps a row to one line, and a spreadsheet from running it.
func text(cell string) string { return textfile.Escape(strings.Join(strings.Fields(cell), " ")) }

// opening cuts a sentence short, since each of its phones repeats it.
func opening(sentence string) string {
	const mostRunes = 500
	if cut := fmt.Sprintf("%.*s", mostRunes, sentence); cut != sentence {
		return cut + "…"
	}
	return sentence
}

func decimal(value float64, places int) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', places, 64), "0"), ".")
}

// ordinal is empty for 0, which stands for none.
func ordinal(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

// probability is empty for 0, which stands for unknown.
func probability(p float64) string {
	if p == 0 {
		return ""
	}
	return decimal(p, 4)
}
