package transcript

// Finding what stands in brackets.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	maxNoteBytes        = 400
	maxWrappedNoteBytes = 80 // for one that runs over a line break
)

func isMarkup(note string) bool {
	if note[0] == '{' {
		return note[1] == '\\' // {\an8}
	}
	name, _, _ := strings.Cut(strings.Trim(note, "</>"), " ")
	switch spelling.Lower(name) {
	case "i", "b", "u", "em", "strong", "font", "span":
		return true
	}
	return false
}

// takeNotes takes each [note], <note> and {note}, and the round brackets that plainly hold no speech.
func (p *parser) takeNotes() {
	text := p.Text
	opensLine := true // but for time stamps
	for i := 0; i < len(text); i++ {
		if p.rest[i] != text[i] { // it is taken
			continue
		}
		kind, size := noteAt(text, i)
		if p.inConversation || p.verbatim {
			kind, size = conversationNote(text[i:], kind, size)
		}
		if size == 0 {
			opensLine = text[i] == '\n' || opensLine && strings.IndexByte(" \t:.,->"+spelling.Digits, text[i]) >= 0
			continue
		}
		inside := withoutBrackets(text[i : i+size])
		after := text[i+size:]
		if opensLine && kind != Time && isBracketedLabel(inside, after) {
			size += len(after) - len(strings.TrimPrefix(after, ":"))
			p.offerLabel(i, i+size, inside, Rare)
		} else if kind == Sound && text[i] == '[' && !IsNote(inside) { // an editor's words, or a transcriber's
			p.offer(Sound, i, i+size, Rare)
		} else {
			p.take(kind, i, i+size).cutOff = kind == Word
		}
		opensLine = opensLine && kind == Time
		i += size - 1
	}
}

func withoutBrackets(note string) string {
	_, opener := utf8.DecodeRuneInString(note)
	_, closer := utf8.DecodeLastRuneInString(note[opener:])
	return note[opener : len(note)-closer]
}

// noteAt returns the length of the note that starts at text[i], or 0.
func noteAt(text string, i int) (kind Kind, size int) {
	rest := text[i:]
	switch rest[0] {
	case '[', '<', '{':
		size = noteSize(rest)
		if size == 0 && rest[0] == '<' { // <00:12>
			size = strings.IndexByte(rest[:min(len(rest), maxStampBytes)], '>') + 1
			if size == 0 || !isStamp(rest[1:size-1]) {
				return 0, 0
			}
		}
		if size == 0 || isEditorial(text[:i], rest[:size], rest[size:]) || isUnsaidEnding(text[:i], rest[size:]) {
			return 0, 0
		}
		return noteKind(rest[1 : size-1]), size
	case '(':
		if size = noteSize(rest); size > 0 {
			return roundNote(text[:i], rest[:size], rest[1:size-1], rest[size:])
		}
	case "（"[0], "【"[0]:
		for _, pair := range [...][2]string{{"（", "）"}, {"【", "】"}} {
			if inside, ok := strings.CutPrefix(rest[:min(len(rest), maxWrappedNoteBytes)], pair[0]); ok {
				if inside, _, ok = strings.Cut(inside, pair[1]); ok {
					size = len(pair[0]) + len(inside) + len(pair[1])
					if pair[0] == "【" && inside != "" {
						return noteKind(inside), size
					}
					return roundNote(text[:i], rest[:size], inside, rest[size:])
				}
			}
		}
	}
	return 0, 0
}

// noteSize returns the length of the note that text starts with, or 0 if the
// bracket is not closed nearby, or is a less-than sign.
func noteSize(text string) int {
	opener := text[0]
	closer := "]>})"[strings.IndexByte("[<{(", opener)]
	if opener == '<' && len(text) > 1 && strings.IndexByte(" \t\n=$"+spelling.Digits, text[1]) >= 0 {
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
	return note[0] == '[' && len(inside) <= 3 && inside != "sic" && spelling.Every(inside, unicode.IsLetter) &&
		(unicode.IsLetter(spelling.LastRune(before)) || unicode.IsLetter(spelling.FirstRune(after)))
}

// isUnsaidEnding reports the brackets of dis[posed]-.
func isUnsaidEnding(before, after string) bool {
	return unicode.IsLetter(spelling.LastRune(before)) && strings.HasPrefix(after, "-")
}
