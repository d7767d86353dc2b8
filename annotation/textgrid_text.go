package annotation

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/textfile"
)

// textValues reads Praat's text forms, in which only numbers, "strings" and
// <flags> count. Names, [indices] and ! comments are there for people.
type textValues struct {
	all, rest string
	failure   error
}

func (v *textValues) err() error { return v.failure }

func (v *textValues) fail(cause error) {
	if v.failure == nil {
		v.failure = atLine(1+strings.Count(v.all[:len(v.all)-len(v.rest)], "\n"), "%w", cause)
	}
}

func endsWord(r rune) bool { return r == '=' || r == '"' || r == '[' || unicode.IsSpace(r) }

func (v *textValues) word() string {
	if end := strings.IndexFunc(v.rest, endsWord); end >= 0 {
		return v.rest[:end]
	}
	return v.rest
}

// atEnd moves to the next value and reports whether there is none.
func (v *textValues) atEnd() bool {
	for v.rest != "" {
		switch r, size := utf8.DecodeRuneInString(v.rest); {
		case r >= '0' && r <= '9', r == '"', r == '<', r == '-', r == '+', r == '.', r == '\u2212':
			return false
		case r == '!':
			_, v.rest, _ = strings.Cut(v.rest, "\n")
		case r == '[':
			v.rest = strings.TrimLeft(v.rest[1:], " 0123456789")
		case endsWord(r):
			v.rest = v.rest[size:]
		default:
			v.rest = v.rest[len(v.word()):]
		}
	}
	return true
}

// ready moves to the next value, and fails if there is none.
func (v *textValues) ready(what string) bool {
	if v.failure == nil && v.atEnd() {
		v.fail(fmt.Errorf("the file ends where %s should be; it is cut off, or a count of intervals is too high", what))
	}
	return v.failure == nil
}

func (v *textValues) unexpected(what string) {
	found, _, _ := strings.Cut(v.rest, "\n")
	v.fail(fmt.Errorf("found %.40s where %s should be; check this line and the count of intervals above it", strings.TrimSpace(found), what))
}

func (v *textValues) number(what string) float64 {
	if !v.ready(what) {
		return 0
	}
	word := v.word()
	value, ok := textfile.Number(word)
	if !ok {
		v.unexpected(what)
		return 0
	}
	v.rest = v.rest[len(word):]
	return value
}

func (v *textValues) count(what string) int {
	value := v.number(what)
	if value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
		v.fail(fmt.Errorf("%g cannot be %s", value, what))
		return 0
	}
	return int(value)
}

func (v *textValues) text(what string) string {
	if !v.ready(what) {
		return ""
	}
	if v.rest[0] != '"' {
		v.unexpected(what)
		return ""
	}
	content, rest, closed := cutQuoted(v.rest)
	// What follows a stray quote would otherwise be skipped as if it were a name.
	after := strings.TrimLeft(rest, " \t\u00a0")
	stray := after != "" && after[0] != '\n' && (len(after) == len(rest) || strings.Count(firstLine(after), `"`)%2 == 1 && after[0] != '!')
	if !closed || stray {
		v.fail(errors.New(`the quotes here do not match; write a quote inside a label twice, as ""`))
		return ""
	}
	v.rest = rest
	return content
}

// firstLine looks only a short way, so that a file on one line costs no more than another.
func firstLine(text string) string {
	const reach = 400
	line, _, found := strings.Cut(text[:min(len(text), reach)], "\n")
	if !found && len(text) > reach {
		return ""
	}
	return line
}

func (v *textValues) class() string { return v.text("a class name") }

func (v *textValues) exists() bool {
	if !v.ready("<exists>") {
		return false
	}
	word := v.word()
	if word != "<exists>" && word != "<absent>" {
		v.unexpected("<exists>")
		return false
	}
	v.rest = v.rest[len(word):]
	return word == "<exists>"
}

// cutQuoted takes a string, in which a quote is doubled, off the front of text.
func cutQuoted(text string) (content, rest string, closed bool) {
	for end := 1; ; end++ {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			return "", "", false
		}
		if end += next + 1; end == len(text) || text[end] != '"' {
			return strings.ReplaceAll(text[1:end-1], `""`, `"`), text[end:], true
		}
	}
}
