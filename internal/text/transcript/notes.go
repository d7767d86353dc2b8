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

// isMarkup reports {\an8}, <i> and the like.
func isMarkup(note string) bool {
	name, _, _ := strings.Cut(strings.Trim(note, "</>"), " ")
	return strings.HasPrefix(note, `{\`) || among(" i b u em strong font span ", spelling.Lower(name))
}

// takeNotes takes each [note], <note> and {note}, and the round brackets that plainly hold no speech.
func (p *parser) takeNotes() {
	text := p.Text
	opensLine := true // but for time stamps
	for i := 0; i < len(text); i++ {
		if p.rest[i] != text[i] || !utf8.RuneStart(text[i]) { // it is taken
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
		} else if kind == Sound && text[i] == '[' && !isNote(inside) { // an editor's words, or a transcriber's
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
	size = noteSize(text[i:])
	if size == 0 {
		return 0, 0
	}
	before, note, after := text[:i], text[i:i+size], text[i+size:]
	inside, inWord := withoutBrackets(note), unicode.IsLetter(spelling.LastRune(before))
	isEditorial := note[0] == '[' && len(inside) <= 3 && inside != "sic" && spelling.Every(inside, unicode.IsLetter)
	switch {
	case note[0] == '(' || strings.HasPrefix(note, "（"):
		return roundNote(before, note, inside, after)
	case isEditorial && (inWord || unicode.IsLetter(spelling.FirstRune(after))), inWord && strings.HasPrefix(after, "-"): // [T]he, dis[posed]-
		return 0, 0
	}
	return noteKind(inside), size
}

// noteSize returns the length of the note that text starts with, or 0 if no
// bracket is opened, or closed nearby, or it is a less-than sign.
func noteSize(text string) int {
	const openers, closers = "[<{(（【", "]>})）】"
	opener := spelling.FirstRune(text)
	at := strings.IndexRune(openers, opener)
	if at < 0 {
		return 0
	}
	depth, lineBreaks := 0, 0
	for i, r := range text[:min(len(text), maxNoteBytes)] {
		depth += count(r == opener) - count(r == spelling.FirstRune(closers[at:]))
		lineBreaks += count(r == '\n')
		switch {
		case lineBreaks > 1 || lineBreaks == 1 && i >= maxWrappedNoteBytes:
			return 0
		case depth == 0 && opener == '<' && strings.ContainsAny(text[1:2], " \t\n=$"+spelling.Digits) && !isStamp(text[1:i]):
			return 0
		case depth == 0:
			return i + utf8.RuneLen(r)
		}
	}
	return 0
}
