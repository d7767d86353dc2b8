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

// withoutMarkup drops the styling of subtitles, which may fall inside a word.
func withoutMarkup(text string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] != '<' && text[i] != '{' {
			continue
		}
		if size := noteSize(text[i:]); size > 0 && isMarkup(text[i:i+size]) {
			b.WriteString(text[copied:i])
			copied = i + size
			i = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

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

// takeNotes takes each [note], <note> and {note}, and the round brackets that hold no speech.
func (p *parser) takeNotes() {
	text := p.text
	opensLine := true // but for time stamps
	for i := 0; i < len(text); i++ {
		if p.rest[i] != text[i] { // it is taken
			continue
		}
		kind, size := noteAt(text, i)
		if p.inConversation {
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
			p.takeLabel(i, i+size, inside)
		} else {
			t := p.take(kind, i, i+size)
			t.cutOff = kind == Word
			if kind == Time {
				t.Seconds = stampSeconds(inside)
			}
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
					return wideNote(text[:i], rest[:size], inside, rest[size:])
				}
			}
		}
	}
	return 0, 0
}

// wideNote is [roundNote] for the brackets of Chinese and Japanese. Their
// subtitles open a line with （a name） or （a sound）, and give a kanji's reading after it.
func wideNote(before, note, inside, after string) (kind Kind, size int) {
	if kind, size = roundNote(before, note, inside, after); size > 0 {
		return kind, size
	}
	opensLine := before == "" || isLineBreak(spelling.LastRune(before))
	isKana := func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) || r == 'ー' }
	switch {
	case inside == "":
		return 0, 0
	case strings.HasPrefix(note, "【"), strings.HasSuffix(inside, "音"), strings.HasSuffix(inside, "声"), opensLine && (after == "" || after[0] == '\n'):
		return noteKind(inside), len(note)
	case opensLine, unicode.Is(unicode.Han, spelling.LastRune(before)) && spelling.Every(inside, isKana):
		return Comment, len(note)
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
