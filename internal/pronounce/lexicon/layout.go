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
	for _, l := range lines {
		if l.hasExtraColumn() {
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
	case opensWithTitle(lines):
		return fmt.Errorf("line %d: it looks like a title; remove it, or start it with #", lines[0].number)
	}
	return nil
}

// hasExtraColumn reports a cell of several phones beside another that is no number.
func (l line) hasExtraColumn() bool {
	cells := l.cells[l.numberCells():]
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, " ") })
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

// opensWithTitle reports a first line that alone has a word for a phone.
func opensWithTitle(lines []line) bool {
	if len(lines) < 3 {
		return false
	}
	isWord := func(field string) bool {
		return len(field) > 4 && spelling.IsASCII(field) && spelling.Every(field, unicode.IsLetter)
	}
	hasWord := func(l line) bool { return slices.ContainsFunc(l.fields, isWord) }
	return hasWord(lines[0]) && !slices.ContainsFunc(lines[1:], hasWord)
}
