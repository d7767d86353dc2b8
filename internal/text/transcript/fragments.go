package transcript

// Words that were cut off: dis-, &+dis, (dis-_disposed), dis[posed]-, dis- +disposed and <cutoff-disposed>.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	cutOffNote = "cutoff-"
	meantMark  = "-_"
)

// Fragment reports a word that was cut off, with the letters that were said
// and the word that was meant. Either is empty if the text does not give it.
func (t Token) Fragment() (said, meant string, ok bool) {
	if !t.cutOff {
		return "", "", false
	}
	key := strings.Trim(t.Key(), "<>{}()&+ ")
	if meant, ok := strings.CutPrefix(strings.Trim(key, "[]"), cutOffNote); ok && meant != "" {
		return "", meant, true
	}
	if said, meant, ok := strings.Cut(key, meantMark); ok {
		return said, meant, true
	}
	if said, rest, ok := strings.Cut(key, "["); ok {
		return said, said + strings.TrimRight(rest, "]-"), true
	}
	return strings.TrimRight(key, "-"), t.meant, true
}

// markFragments finds those that have no brackets around them, and gives each its sign.
func markFragments(tokens []Token) {
	for i := range tokens {
		t := &tokens[i]
		if t.Kind != Word || t.cutOff || t.Text() == t.raw || strings.ContainsFunc(t.Text(), unicode.IsDigit) {
			continue
		}
		if i > 0 && tokens[i-1].cutOff && t.Before() == "+" { // FAVE's "dis- +disposed"
			tokens[i-1].meant = t.Key()
			t.Kind = Comment
			t.takeBefore()
			continue
		}
		dash, size := utf8.DecodeRuneInString(t.After())
		switch {
		case strings.HasSuffix(t.Before(), "&+"):
			t.cutOff = true
			t.from -= len("&+")
		case strings.ContainsRune("-‐‑", dash) && !strings.HasPrefix(t.After()[size:], "-"):
			t.cutOff = true
			t.takeAfter()
		case unicode.Is(unicode.Pd, dash), dash == '…', strings.HasPrefix(t.After(), ".."):
			t.cutOff = i+1 < len(tokens) && isFalseStart(*t, tokens[i+1])
		}
	}
}

// isFalseStart tells "th—the" from a word before a dash.
func isFalseStart(t, next Token) bool {
	key := t.Key()
	if spelling.IsASCII(key) && !strings.ContainsAny(key, "aeiouy") && len(key) <= 2 && t.Text() == key && !among(" mm hm sh ", key) {
		return true
	}
	return next.Kind == Word && strings.HasPrefix(next.Key(), key) && next.Key() != key
}
