package lexicon

// What a transcript holds besides speech: bracketed notes and speaker tags.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxNoteBytes        = 400
	maxWrappedNoteBytes = 80 // for one that runs over a line break
	maxTagBytes         = 48
	maxTagWords         = 3
)

// withoutNotes replaces each [note], <note> and {note} by a space.
func withoutNotes(text string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != '[' && c != '<' && c != '{' {
			continue
		}
		size := noteSize(text[i:])
		if size == 0 || isEditorial(text[:i], text[i:i+size], text[i+size:]) {
			continue
		}
		b.WriteString(text[copied:i])
		note, rest := text[i:i+size], text[i+size:]
		switch {
		case strings.HasPrefix(rest, ":") && (i == 0 || text[i-1] == '\n') && isName(note[1:size-1]):
			b.WriteString(note[1 : size-1]) // [ANNA]: is a speaker tag
		case strings.Contains(note, "\n"):
			b.WriteByte('\n')
		case !isStyleTag(note):
			b.WriteByte(' ')
		}
		copied = i + size
		i = copied - 1
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

// noteSize returns the length of the note that text starts with, or 0 if the
// bracket is not closed nearby, or is a less-than sign.
func noteSize(text string) int {
	opener := text[0]
	closer := "]>}"[strings.IndexByte("[<{", opener)]
	if opener == '<' && len(text) > 1 && strings.IndexByte(" \t\n=$"+digits, text[1]) >= 0 {
		return 0
	}
	depth, lineBreaks := 0, 0
	for i := 0; i < min(len(text), maxNoteBytes); i++ {
		switch text[i] {
		case opener:
			depth++
		case closer:
			depth--
		case '\n':
			lineBreaks++
		}
		if lineBreaks > 1 || lineBreaks == 1 && i >= maxWrappedNoteBytes {
			break
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

// isEditorial reports letters that an editor added to a word: [T]he, walk[ed].
func isEditorial(before, note, after string) bool {
	inside := note[1 : len(note)-1]
	return note[0] == '[' && len(inside) <= 3 && inside != "sic" && every(inside, unicode.IsLetter) &&
		(unicode.IsLetter(lastRune(before)) || unicode.IsLetter(firstRune(after)))
}

// isStyleTag reports the markup of subtitles, which may fall inside a word.
func isStyleTag(note string) bool {
	return slices.Contains([]string{"<i>", "</i>", "<b>", "</b>", "<u>", "</u>"}, note)
}

// A turn is a line of text and the speaker that it names, if any.
type turn struct{ speaker, text string }

// splitTurns takes the speaker tags off the lines of a text. A name in capitals
// is always a tag. "Anna:" could be "Note:", so it counts only in a dialogue: a
// text that opens with a tag, and either repeats this one or has tags on more
// than half its lines.
func splitTurns(text string) []turn {
	var lines []string
	var turns []turn
	uses, tagged := map[string]int{}, 0
	for line := range strings.FieldsFuncSeq(text, isLineBreak) {
		if strings.TrimFunc(line, isBlank) == "" {
			continue
		}
		t := cutTag(line)
		if t.speaker != "" {
			uses[t.speaker]++
			tagged++
		}
		lines, turns = append(lines, line), append(turns, t)
	}
	dialogue := tagged > 1 && turns[0].speaker != ""
	for i, t := range turns {
		if t.speaker != "" && !t.isPlainlyTagged() && !(dialogue && (uses[t.speaker] > 1 || 2*tagged > len(turns))) {
			turns[i] = turn{text: lines[i]}
		}
	}
	return turns
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// cutTag splits a line after what could be a speaker's name.
func cutTag(line string) turn {
	start := strings.TrimLeftFunc(line, func(r rune) bool { return isBlank(r) || isInvisible(r) || strings.ContainsRune(`-–—>*"“`, r) })
	colon := strings.IndexAny(start[:min(len(start), maxTagBytes)], ":：")
	if colon < 0 {
		return turn{text: line}
	}
	_, size := utf8.DecodeRuneInString(start[colon:])
	name, rest := start[:colon], start[colon+size:]
	if open := strings.IndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		name = name[:open] // ANNA (whispering):
	}
	name = strings.TrimRightFunc(name, func(r rune) bool { return isBlank(r) || r == '*' })
	clock := unicode.IsDigit(lastRune(name)) && unicode.IsDigit(firstRune(rest))
	if !isName(name) || clock || strings.HasPrefix(rest, "//") {
		return turn{text: line}
	}
	return turn{speaker: name, text: rest}
}

func isName(name string) bool {
	words := strings.Fields(name)
	return len(words) > 0 && len(words) <= maxTagWords && unicode.IsLetter(firstRune(name)) &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return unicode.IsLower(firstRune(word)) }) &&
		every(name, func(r rune) bool {
			return isWordRune(r) || isBlank(r) || isApostrophe(r) || strings.ContainsRune("._-#", r)
		})
}

func (t turn) isPlainlyTagged() bool {
	words := strings.FieldsFunc(lower(t.speaker), func(r rune) bool { return !unicode.IsLetter(r) })
	if slices.Contains([]string{"speaker", "spk", "interviewer", "interviewee", "participant", "narrator"}, words[0]) {
		return true
	}
	if !isCapitals(t.speaker) || isHeading(words[0]) && strings.Contains(t.speaker, " ") {
		return false // CHAPTER ONE: is read aloud
	}
	// Where all is in capitals, HE SAID: is more likely speech than a name.
	return !strings.Contains(t.speaker, " ") || len(words) == 1 || !isCapitals(t.text)
}
