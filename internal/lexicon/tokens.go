package lexicon

// Cutting a text into words, and deciding which marks belong to them.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	digits          = "0123456789"
	zeroWidthSpace  = "\u200b"
	spokenSymbols   = "&%‰+=@°×÷±§№℃℉"
	quoteLookTokens = 80
)

// A token is a stretch of typed text; raw[start:end] is its word, and is empty
// if it has only punctuation.
type token struct {
	raw        string
	start, end int
	speaker    string
}

func (t token) text() string   { return t.raw[t.start:t.end] }
func (t token) before() string { return t.raw[:t.start] }
func (t token) after() string  { return t.raw[t.end:] }

func (t *token) takeBefore() {
	_, size := utf8.DecodeLastRuneInString(t.before())
	t.start -= size
}

func (t *token) takeAfter() {
	_, size := utf8.DecodeRuneInString(t.after())
	t.end += size
}

func (l *Lexicon) tokenise(text string) []token {
	tokens := make([]token, 0, len(text)/5)
	speaker := ""
	for _, t := range splitTurns(withoutNotes(text)) {
		if t.speaker != "" {
			speaker = t.speaker
		}
		tokens = splitTokens(tokens, t.text, speaker)
	}
	return l.trim(tokens)
}

// splitTokens appends a line's tokens, cut at spaces, dashes and ellipses.
func splitTokens(tokens []token, line, speaker string) []token {
	for field := range strings.FieldsSeq(line) {
		for field != "" {
			size := tokenSize(field)
			tokens = append(tokens, newToken(field[:size], speaker))
			field = field[size:]
		}
	}
	return tokens
}

// tokenSize returns the length of a field's first token, with the dash that ends it.
func tokenSize(field string) int {
	for i, r := range field {
		size := 0
		switch r {
		case '—', '–', '―', '⸺', '⸻', '…', '，', '。', '、':
			size = utf8.RuneLen(r)
		case '-', '.':
			if run := len(field[i:]) - len(strings.TrimLeft(field[i:], string(r))); run > 1 {
				size = run
			}
		}
		if size == 0 {
			continue
		}
		next := firstRune(field[i+size:])
		numeric := unicode.Is(unicode.Pd, r) && size <= 3 && (unicode.IsDigit(next) || isCurrency(next))
		if !numeric || !unicode.IsDigit(lastRune(field[:i])) && !(i == 0 && r == '–') { // but not 5–10 or –5
			return i + size
		}
	}
	return len(field)
}

// newToken finds the word in raw: its letters and digits, and the signs that
// are spoken with them.
func newToken(raw, speaker string) token {
	t := token{raw: raw, speaker: speaker}
	first := strings.IndexFunc(raw, func(r rune) bool { return isWordRune(r) && !unicode.IsMark(r) && !isSuperscript(r) })
	if first < 0 {
		isSpoken := func(r rune) bool { return isCurrency(r) || strings.ContainsRune(spokenSymbols, r) }
		if at := strings.IndexFunc(raw, isSpoken); at >= 0 && at == strings.LastIndexFunc(raw, isSpoken) {
			t.start, t.end = at, at
			t.takeAfter()
		}
		return t
	}
	t.start, t.end = first, len(strings.TrimRightFunc(raw, func(r rune) bool { return !isWordRune(r) || isSuperscript(r) }))
	if t.end-t.start <= 2 && strings.ContainsRune("²³", firstRune(t.after())) {
		t.takeAfter() // km², where a longer word would have a footnote
	}
	t.takeSigns()
	for _, pair := range []string{"()", "[]"} { // friend(s), [T]he
		opener, closer := strings.IndexByte(t.text(), pair[0]), strings.IndexByte(t.text(), pair[1])
		if closer >= 0 && opener < 0 && strings.HasSuffix(t.before(), pair[:1]) {
			t.takeBefore()
		} else if opener >= 0 && closer < 0 && strings.HasPrefix(t.after(), pair[1:]) {
			t.takeAfter()
		}
	}
	return t
}

func (t *token) takeSigns() {
	first, last := firstRune(t.text()), lastRune(t.text())
	if unicode.IsNumber(first) {
		if lastRune(t.before()) == '.' {
			t.takeBefore()
		}
		if isCurrency(lastRune(t.before())) {
			t.takeBefore()
		}
		if strings.ContainsRune("-−–+±#§№", lastRune(t.before())) {
			t.takeBefore()
		}
	} else if strings.ContainsRune("&@°", lastRune(t.before())) {
		t.takeBefore()
	}
	if next := firstRune(t.after()); unicode.IsNumber(last) && (isCurrency(next) || strings.ContainsRune("%‰°℃℉", next)) {
		t.takeAfter()
	}
	if unicode.IsNumber(last) || unicode.IsUpper(last) || t.end-t.start == 1 { // 50+, C++, F#
		for range 2 {
			if strings.ContainsRune("+#", firstRune(t.after())) {
				t.takeAfter()
			}
		}
	}
}

// trim gives each word the apostrophes and the full stop that are its own, and
// drops the tokens that have no word.
func (l *Lexicon) trim(tokens []token) []token {
	quoted := false
	for i := range tokens {
		t := &tokens[i]
		if t.start == t.end {
			quoted = quoted && !strings.ContainsFunc(t.raw, isApostrophe)
			continue
		}
		if isApostrophe(lastRune(t.before())) && l.startsWithApostrophe(*t) {
			t.takeBefore()
		}
		quoted = quoted || t.opensQuote()
		if isApostrophe(firstRune(t.after())) && unicode.IsLetter(lastRune(t.text())) && (!quoted || t.mayEndInApostrophe() && closesLater(tokens[i:])) {
			t.takeAfter()
		}
		quoted = quoted && !t.closesQuote()
		if strings.HasPrefix(t.after(), ".") && !strings.HasPrefix(t.after(), "..") && l.ownsFullStop(tokens, i) {
			t.takeAfter()
		}
	}
	return slices.DeleteFunc(tokens, func(t token) bool { return t.start == t.end })
}

func (t token) opensQuote() bool {
	return t.start < t.end && strings.ContainsFunc(t.before(), isApostrophe)
}
func (t token) closesQuote() bool { return strings.ContainsFunc(t.after(), isApostrophe) }

func (t token) mayEndInApostrophe() bool {
	key := fold(t.text())
	return len(key) <= 2 || strings.HasSuffix(key, "s") || strings.HasSuffix(key, "in")
}

// closesLater reports whether the open quotation can end after the next
// apostrophe, which tokens[0] is followed by.
func closesLater(tokens []token) bool {
	if strings.ContainsFunc(strings.TrimPrefix(plain(tokens[0].after()), "'"), isApostrophe) {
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
func (l *Lexicon) startsWithApostrophe(t token) bool {
	key := fold(t.text())
	if t.closesQuote() {
		return key == "n"
	}
	if year := strings.TrimSuffix(key, "s"); len(year) == 2 && isDigits(year) {
		return true
	}
	return l.has("'"+key) || l.english && shortForm("'"+key) != nil
}

// ownsFullStop tells "Mr." and "U.S." from the end of a sentence.
func (l *Lexicon) ownsFullStop(tokens []token, i int) bool {
	text := tokens[i].text()
	key := fold(text)
	if utf8.RuneCountInString(key) == 1 && isCapitals(text) {
		return key != "i"
	}
	if isInitialism(key) {
		return true
	}
	if l.english {
		if abbreviation(key) != nil {
			return true
		}
		if numberLabel(key) != nil && i+1 < len(tokens) && tokens[i].after() == "." && unicode.IsDigit(firstRune(tokens[i+1].text())) {
			return true
		}
		if key == "v" || title(key) != nil && unicode.IsUpper(firstRune(text)) {
			return true
		}
	}
	found, d := l.find(key + ".")
	return found != nil && (!d.english || !l.has(key))
}

// isInitialism reports spellings such as u.s, e.g, 5p.m and ph.d.
func isInitialism(key string) bool {
	parts := strings.Split(strings.TrimLeft(strings.TrimSuffix(key, "."), digits+":"), ".")
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool {
		return utf8.RuneCountInString(part) > 2 || !every(part, unicode.IsLetter)
	}) && slices.ContainsFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) == 1 })
}
