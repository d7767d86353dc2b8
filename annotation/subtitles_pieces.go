// From an alignment back to the text as it was typed: each line is cut into
// pieces, which together hold all its characters, and of which the words and
// marks have times.

package annotation

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// piece is a stretch of a line that is never broken.
type piece struct {
	text       string
	spaced     bool // a space comes before it
	start, end float64
	sentence   int     // from 1; 0 if it is not known
	from, to   int     // its columns, if its passage were one line
	breakCost  float64 // of a break before it
}

func (p piece) isTimed() bool { return p.end > p.start }

// appendPieces gives each its columns. An accent takes none.
func appendPieces(line []piece, more ...piece) []piece {
	for _, p := range more {
		if p.from = 0; len(line) > 0 {
			p.from = line[len(line)-1].to
		}
		if p.spaced {
			p.from++
		}
		p.to = p.from
		for _, r := range p.text {
			if !unicode.In(r, unicode.Mn, unicode.Cf) {
				p.to++
			}
		}
		p.to = max(p.to, p.from+1)
		line = append(line, p)
	}
	return line
}

// passage is a line of the transcript.
type passage struct {
	speaker  string
	labelled bool // its first piece is the speaker's label
	pieces   []piece
}

func (i Interval) typed() string { return oneLine(cmp.Or(i.Text, i.Label)) }

// passages returns the lines of a linked document. If it has none, or its words
// have been edited away from them, they are made of the words.
func (a *Annotation) passages() (passages []passage) {
	words, lines := a.Words(), a.Lines()
	tokens := slices.Concat(words, a.Marks())
	slices.SortStableFunc(tokens, func(a, b Interval) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), a.From-b.From, cmp.Compare(a.End, b.End))
	})
	inLine := make([][]Interval, 1+len(lines))
	for _, token := range tokens {
		inLine[token.Line] = append(inLine[token.Line], token)
	}
	_, isWhole := a.cutLine(Interval{}, inLine[0])
	for n, line := range lines {
		pieces, ok := a.cutLine(line, inLine[n+1])
		p := passage{speaker: line.Speaker}
		if label, found := strings.CutSuffix(oneLine(line.Text), oneLine(line.Label)); found && label != "" {
			pieces, p.labelled = slices.Insert(pieces, 0, piece{text: strings.TrimSpace(label), spaced: true}), true
		}
		p.pieces = appendPieces(nil, pieces...)
		passages, isWhole = append(passages, p), isWhole && ok
	}
	if !isWhole {
		return passagesOfWords(words)
	}
	return passages
}

// cutLine cuts a line at its words and marks, and reports whether it has all the words that were heard.
// They are looked for only if their places are not known, or the line's label lacks the text's time stamps or markup.
func (a *Annotation) cutLine(whole Interval, tokens []Interval) (pieces []piece, ok bool) {
	line, at := oneLine(whole.Label), 0
	isLinked := whole.From >= 0 && whole.From < len(a.Text) && strings.HasPrefix(a.Text[whole.From:], line) && whole.To == whole.From+len(line)
	add := func(to int, like piece) {
		for i, text := range strings.Split(line[at:to], " ") {
			like.text, like.spaced = text, i > 0 || at == 0 || line[at-1] == ' '
			if text != "" {
				pieces = append(pieces, like)
			}
		}
		at = to
	}
	for _, token := range tokens {
		from := token.From - whole.From
		if !isLinked || token.To == 0 || from < at || from > len(line) || !strings.HasPrefix(line[from:], token.typed()) {
			from = findLabel(token.typed(), line, at)
		}
		if from >= 0 && strings.HasPrefix(line[from:], token.typed()) {
			add(from, piece{})
			add(from+len(token.typed()), piece{start: token.Start, end: token.End, sentence: token.Sentence})
		} else if token.Word != 0 && !token.Skipped {
			return nil, false
		}
	}
	add(len(line), piece{})
	return pieces, true
}

// passagesOfWords makes a line of each speaker's words, until another has the floor.
func passagesOfWords(words []Interval) []passage {
	var passages []passage
	open := map[string]int{}
	latestStart := 0.0
	for _, word := range words {
		n, found := open[word.Speaker]
		if !found || n != len(passages)-1 && latestStart >= passages[n].pieces[len(passages[n].pieces)-1].end {
			n = len(passages)
			open[word.Speaker] = n
			latestStart = word.Start
			passages = append(passages, passage{speaker: word.Speaker})
		}
		passages[n].pieces = appendPieces(passages[n].pieces, piece{text: word.typed(), spaced: true, start: word.Start, end: word.End})
	}
	return passages
}
