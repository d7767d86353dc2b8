package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

// Subtitles and texts that give each line in two languages, of which the audio has one.

// A side is the lines of a text that are in one language.
type side struct {
	language string
	lines    [][]annotation.Token // by turn
	sample   []string
}

// translations returns a text's two sides, or nil. They differ in their script,
// or else take turns: as the halves of each cue, or line by line.
func translations(t annotation.Annotation, dictionaries []*lexicon.Dictionary) []side {
	const sampleLines = 40
	own := turns.Of(t)
	if t.Timed() || slices.ContainsFunc(own, func(turn annotation.Turn) bool {
		return turn.Language != "" || slices.ContainsFunc(turn.Tokens, func(t annotation.Token) bool { return t.Kind != annotation.Markup })
	}) {
		return nil
	}
	byScript := func(line string, _, _, _ int) bool { return mostlyLatin(line) }
	byPlace := func(_ string, inText, inTurn, ofTurn int) bool {
		if len(own) > 1 && ofTurn > 1 {
			return 2*inTurn >= ofTurn
		}
		return inText%2 == 1
	}
	for _, isSecond := range []func(line string, inText, inTurn, ofTurn int) bool{byScript, byPlace} {
		sides := []side{{lines: make([][]annotation.Token, len(own))}, {lines: make([][]annotation.Token, len(own))}}
		var counts [2]int
		for n, turn := range own {
			lines, at := strings.FieldsFunc(turn.Text, func(r rune) bool { return r == '\n' || r == '\r' }), 0
			for i, line := range lines {
				which := 0
				if isSecond(line, counts[0]+counts[1], i, len(lines)) {
					which = 1
				}
				at += strings.Index(turn.Text[at:], line)
				s := &sides[which]
				s.lines[n] = append(s.lines[n], annotation.Token{From: at, To: at + len(line), Kind: annotation.Optional})
				if counts[which]++; counts[which] <= sampleLines {
					s.sample = append(s.sample, line)
				}
				at += len(line)
			}
		}
		if 3*min(counts[0], counts[1]) < max(counts[0], counts[1], 1) {
			continue
		}
		one, other := strings.Join(sides[0].sample, "\n"), strings.Join(sides[1].sample, "\n")
		if languages.Likeliest(one, dictionaries) == nil && languages.Likeliest(other, dictionaries) == nil {
			continue // plain English
		}
		first, second := likeliest(one, dictionaries), likeliest(other, dictionaries)
		if first != nil && second != nil && !slices.Contains(first, second[0]) && !slices.Contains(second, first[0]) {
			sides[0].language, sides[1].language = first[0], second[0]
			return sides
		}
	}
	return nil
}

func mostlyLatin(line string) bool {
	balance := 0
	for _, r := range line {
		if unicode.Is(unicode.Latin, r) {
			balance++
		} else if unicode.IsLetter(r) {
			balance -= utf8.RuneLen(r)
		}
	}
	return balance >= 0
}

// optionalIn returns the document in which the side's lines may not have been said.
func (s side) optionalIn(t annotation.Annotation) annotation.Annotation {
	t.Turns = slices.Clone(turns.Of(t))
	for n, lines := range s.lines {
		for _, line := range lines {
			line.Language = s.language
			t.Turns[n].Tokens = append(slices.Clip(t.Turns[n].Tokens), line)
		}
	}
	return t
}
