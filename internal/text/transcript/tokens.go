package transcript

// Cutting a text into words, and deciding which marks belong to them.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	spokenSymbols   = "&%‰+=@°×÷±§№℃℉＆％＋＝＠٪؉"
	quoteLookTokens = 80
)

func (t *Token) takeBefore() {
	_, size := utf8.DecodeLastRuneInString(t.Before())
	t.from -= size
}

func (t *Token) takeAfter() {
	_, size := utf8.DecodeRuneInString(t.After())
	t.to += size
}

// appendTokens cuts a text, which stands at an offset, at spaces, dashes and ellipses, and where the orthography parts words.
func appendTokens(tokens []Token, text string, offset int, o Orthography) []Token {
	first, start, verbatim := len(tokens), 0, isVerbatim(o)
	for field := range strings.FieldsSeq(text) {
		start += strings.Index(text[start:], field)
		if verbatim {
			tokens = append(tokens, verbatimToken(field, offset+start))
			start += len(field)
			continue
		}
		for field != "" {
			size := tokenSize(field)
			parts := o.Part(field[:size])
			if parts == nil {
				parts = []string{field[:size]}
			}
			for _, part := range parts {
				tokens = append(tokens, newToken(part, offset+start))
				start += len(part)
			}
			field = field[size:]
		}
	}
	attachPunctuation(tokens[first:], o)
	return tokens
}

// tokenSize returns the length of a field's first token, with the dash that ends it.
func tokenSize(field string) int {
	for i, r := range field {
		size := 0
		switch r {
		case '—', '–', '―', '⸺', '⸻', '…':
			size = utf8.RuneLen(r)
		case '，', '。', '、', '！', '？', '；', '।', '។', '။', '።': // which no space need follow
			if r == '，' && partsThousands(field[:i], field[i+utf8.RuneLen(r):]) {
				continue
			}
			return len(field) - len(strings.TrimLeftFunc(field[i+utf8.RuneLen(r):], isClosing))
		case '-', '.':
			if run := len(field[i:]) - len(strings.TrimLeft(field[i:], string(r))); run > 1 {
				size = run
			}
		}
		if size == 0 {
			continue
		}
		next := spelling.FirstRune(field[i+size:])
		numeric := unicode.Is(unicode.Pd, r) && size <= 3 && (unicode.IsDigit(next) || spelling.IsCurrency(next))
		if !numeric || !unicode.IsDigit(spelling.LastRune(field[:i])) && !(i == 0 && r == '–') { // but not 5–10 or –5
			return i + size
		}
	}
	return len(field)
}

// partsThousands reports the two sides of a comma as in 1,000.
func partsThousands(before, after string) bool {
	group := strings.TrimSuffix(after, strings.TrimLeftFunc(after, unicode.IsDigit))
	return unicode.IsDigit(spelling.LastRune(before)) && utf8.RuneCountInString(group) == 3
}

func isClosing(r rune) bool { return unicode.In(r, unicode.Pe, unicode.Pf, unicode.Sentence_Terminal) }

// verbatimToken leaves all but the punctuation of prose to the word.
func verbatimToken(raw string, start int) Token {
	const prose = `.,;!?…"“”«»()[]<>/|‖`
	t := Token{Start: start, End: start + len(raw), raw: raw}
	if strings.ContainsFunc(raw, spelling.IsWordRune) {
		t.from, t.to = len(raw)-len(strings.TrimLeft(raw, prose)), len(strings.TrimRight(raw, prose))
	}
	return t
}

// isPhonetic reports the signs of tone and quality that phoneticians add to a word.
func isPhonetic(r rune) bool { return '˂' <= r && r <= '˿' || '꜀' <= r && r <= '꜡' }

// isSpelling reports what a word may end with, which a footnote's number is not.
func isSpelling(r rune) bool {
	return spelling.IsWordRune(r) && !spelling.IsSuperscript(r) || isPhonetic(r)
}

// newToken finds the word in raw: its letters and digits, and the signs that
// are spoken with them.
func newToken(raw string, start int) Token {
	t := Token{Start: start, End: start + len(raw), raw: raw}
	first := strings.IndexFunc(raw, func(r rune) bool { return spelling.IsWordRune(r) && !unicode.IsMark(r) && !spelling.IsSuperscript(r) })
	if first < 0 {
		isSpoken := func(r rune) bool { return spelling.IsCurrency(r) || strings.ContainsRune(spokenSymbols, r) }
		if at := strings.IndexFunc(raw, isSpoken); at >= 0 && at == strings.LastIndexFunc(raw, isSpoken) {
			t.from, t.to = at, at
			t.takeAfter()
		}
		return t
	}
	t.from, t.to = len(strings.TrimRightFunc(raw[:first], isPhonetic)), len(strings.TrimRightFunc(raw, func(r rune) bool { return !isSpelling(r) }))
	if t.to-t.from <= 2 && strings.ContainsRune("²³", spelling.FirstRune(t.After())) {
		t.takeAfter() // km², where a longer word would have a footnote
	}
	t.takeSigns()
	for _, pair := range []string{"()", "[]"} { // friend(s), [T]he
		opener, closer := strings.IndexByte(t.Text(), pair[0]), strings.IndexByte(t.Text(), pair[1])
		if closer >= 0 && opener < 0 && strings.HasSuffix(t.Before(), pair[:1]) {
			t.takeBefore()
		} else if opener >= 0 && closer < 0 && strings.HasPrefix(t.After(), pair[1:]) {
			t.takeAfter()
		}
	}
	return t
}

func (t *Token) takeSigns() {
	first, last := spelling.FirstRune(t.Text()), spelling.LastRune(t.Text())
	if unicode.IsNumber(first) {
		if spelling.LastRune(t.Before()) == '.' {
			t.takeBefore()
		}
		if spelling.IsCurrency(spelling.LastRune(t.Before())) {
			t.takeBefore()
		}
		if strings.ContainsRune("-−–+±#§№－＋＃", spelling.LastRune(t.Before())) {
			t.takeBefore()
		}
	} else if strings.ContainsRune("&@°", spelling.LastRune(t.Before())) {
		t.takeBefore()
	}
	if next := spelling.FirstRune(t.After()); unicode.IsNumber(last) && (spelling.IsCurrency(next) || strings.ContainsRune("%‰°℃℉％﹪٪؉", next)) {
		t.takeAfter()
	}
	if unicode.IsNumber(last) || unicode.IsUpper(last) || t.to-t.from == 1 { // 50+, C++, F#
		for range 2 {
			if strings.ContainsRune("+#", spelling.FirstRune(t.After())) {
				t.takeAfter()
			}
		}
	}
}

// attachPunctuation gives each word the apostrophes and the full stop that are its
// own, and tells the tokens that have no word.
func attachPunctuation(tokens []Token, o Orthography) {
	quoted := false
	for i := range tokens {
		t := &tokens[i]
		if t.from == t.to {
			t.Kind = Punctuation
			quoted = quoted && !strings.ContainsFunc(t.raw, spelling.IsApostrophe)
			continue
		}
		if spelling.IsApostrophe(spelling.LastRune(t.Before())) && t.startsWithApostrophe(o) {
			t.takeBefore()
		}
		quoted = quoted || t.opensQuote()
		if spelling.IsApostrophe(spelling.FirstRune(t.After())) && unicode.IsLetter(spelling.LastRune(t.Text())) && (!quoted || t.mayEndInApostrophe() && closesLater(tokens[i:])) {
			t.takeAfter()
		}
		quoted = quoted && !t.closesQuote()
		if strings.HasPrefix(t.After(), ".") && !strings.HasPrefix(t.After(), "..") && ownsFullStop(tokens, i, o) {
			t.takeAfter()
		}
	}
}

func (t Token) opensQuote() bool {
	return t.from < t.to && strings.ContainsFunc(t.Before(), spelling.IsApostrophe)
}
func (t Token) closesQuote() bool { return strings.ContainsFunc(t.After(), spelling.IsApostrophe) }

func (t Token) mayEndInApostrophe() bool {
	key := t.Key()
	return len(key) <= 2 || strings.HasSuffix(key, "s") || strings.HasSuffix(key, "in")
}

// closesLater reports whether the open quotation can end after the next
// apostrophe, which tokens[0] is followed by.
func closesLater(tokens []Token) bool {
	if strings.ContainsFunc(strings.TrimPrefix(spelling.Plain(tokens[0].After()), "'"), spelling.IsApostrophe) {
		return true
	}
	for _, t := range tokens[1:min(len(tokens), quoteLookTokens)] {
		if t.opensQuote() {
			return false
		}
		if t.closesQuote() {
			return true
		}
	}
	return false
}

// startsWithApostrophe tells 'tis and '90s from the start of a quotation.
func (t Token) startsWithApostrophe(o Orthography) bool {
	key := t.Key()
	if t.closesQuote() {
		return key == "n"
	}
	if year := strings.TrimSuffix(key, "s"); len(year) == 2 && spelling.IsDigits(year) {
		return true
	}
	return o.OwnsApostrophe(key)
}

// ownsFullStop tells "Mr." and "U.S." from the end of a sentence.
func ownsFullStop(tokens []Token, i int, o Orthography) bool {
	text := tokens[i].Text()
	key := spelling.Fold(text)
	if utf8.RuneCountInString(key) == 1 && spelling.IsCapitals(text) {
		return key != "i"
	}
	var next Token
	if i+1 < len(tokens) {
		next = tokens[i+1]
	}
	return spelling.IsInitialism(key) || o.OwnsFullStop(tokens[i], next)
}
