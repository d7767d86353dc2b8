// Package tokens turns alignments into tables for statistics: a row for each
// phone, and counts of the rules of running speech.
package tokens

import (
	"cmp"
	_ "embed" // for the Praat script
	"fmt"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce/languages"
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
		previous next start end duration rate overlap confidence fit heard word_fit burst burst_confidence vot_ms rules audio channel
		syllable syllable_number syllable_place tone word_class mismatch bandwidth`)
}

// Rows returns a row for each phone of an utterance, in order of time, with no
// rows for pauses. The times count from the start of the audio file.
func Rows(u corpus.Utterance, a *annotation.Annotation, bandwidthHz int) (rows [][]string) {
	for _, t := range tokensOf(a) {
		rows = append(rows, append(t.row(u, a.Language), ordinal(bandwidthHz)))
	}
	return rows
}

func (t token) row(u corpus.Utterance, language string) []string {
	var burst, vot string
	if t.burst != nil {
		burst = decimal(u.Start+t.burst.Start, 6)
		if t.beforeVowel && t.class == phone.Stop {
			vot = decimal(1000*(t.End-t.burst.Start), 1)
		}
	}
	class := ""
	if textfile.Escape(u.Audio) != u.Audio {
		u.Audio = "./" + u.Audio // no formula, and still its path
	}
	if t.class != phone.Unknown {
		class = t.class.String()
	}
	return []string{
		text(u.ID), text(cmp.Or(t.Speaker, u.Speaker)), ordinal(t.sentenceNumber), text(opening(t.sentence.Label)), ordinal(t.wordNumber), text(t.word.Label),
		text(t.Label), text(t.base), t.stress, class, ordinal(t.position), t.place(), text(t.previous), text(t.next),
		decimal(u.Start+t.Start, 6), decimal(u.Start+t.End, 6), decimal(t.End-t.Start, 6), decimal(t.rate, 2), logical(t.overlaps),
		probability(t.Confidence), probability(t.Fit), text(t.Heard), probability(t.word.Fit),
		burst, probability(cmp.Or(t.burst, &annotation.Interval{}).Confidence), vot, text(t.rules), u.Audio, ordinal(u.Channel),
		text(t.syllable.Label), ordinal(t.syllableNumber), t.syllablePlace, text(t.Tone), string(t.wordClass(language)), logical(t.mismatched),
	}
}

func (t token) wordClass(language string) languages.Class {
	if t.wordNumber == 0 {
		return ""
	}
	language = cmp.Or(t.word.Language, language)
	class := languages.ClassOf(language, t.word.Label)
	if class != languages.Filler && languages.ClassOf(language, t.word.Text) == languages.Fragment { // its dash is no part of its label
		return languages.Fragment
	}
	return class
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

// logical is spelled as R reads it.
func logical(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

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
