package lexicon

// Tables that are not dictionaries as we read them, but would pass for one.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
)

// checkLayout refuses what would otherwise be read as nonsense.
func checkLayout(lines []line) error {
	separated, reversed := 0, 0
	inColumns := len(lines) > 2 && !slices.ContainsFunc(lines, func(l line) bool { return len(l.cells) != len(lines[0].cells) })
	for _, l := range lines {
		if l.hasExtraColumn(inColumns) {
			return fmt.Errorf("line %d: it has a column besides the word, its probabilities and its phones; remove that column, or start it with #", l.number)
		}
		if l.word != "" && strings.ContainsAny(l.word[1:], ",;|=") || len(l.fields) > 0 && slices.Contains([]string{",", ";", "|", "=", ":"}, l.fields[0]) {
			separated++
		}
		if len(l.fields) == 1 && strings.Contains(l.word, "-") {
			reversed++
		}
	}
	switch {
	case separated*2 > len(lines):
		return fmt.Errorf("line %d: its columns are separated by punctuation; %s", lines[0].number, lineAdvice)
	case reversed*2 > len(lines):
		return fmt.Errorf("line %d: the phones seem to come before the words; %s", lines[0].number, lineAdvice)
	case len(lines) > 2 && lines[0].hasWord() && !slices.ContainsFunc(lines[1:], line.hasWord):
		return fmt.Errorf("line %d: it looks like a title; remove it, or start it with #", lines[0].number)
	}
	return nil
}

// hasExtraColumn reports a cell of several phones beside another that is no number. Some dictionaries
// have tabs between phones, so one of them must hold a word, unless every line has as many cells.
func (l line) hasExtraColumn(inColumns bool) bool {
	cells := l.cells[l.numberCells():]
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, " ") }) && (inColumns || l.hasWord())
}

func (l line) hasWord() bool {
	return slices.ContainsFunc(l.fields, func(field string) bool {
		return len(field) > 4 && spelling.IsASCII(field) && spelling.Every(field, unicode.IsLetter)
	})
}

// numberCells counts the cells after the word that hold only numbers.
func (l line) numberCells() int {
	for i, cell := range l.cells {
		if fields := strings.Fields(cell); countNumbers(fields) < len(fields) {
			return i
		}
	}
	return len(l.cells)
}
