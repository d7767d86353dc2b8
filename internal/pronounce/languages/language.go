// Package languages holds every language but American English. A language is
// data: a page of rules in rules/, and for some a G2P or a word list in data/,
// which tools/fit-languages makes. All of them give broad IPA, with one symbol
// for one sound. Only what a text needs is read, when it needs it.
package languages

// From a typed word to its pronunciations. The first of these that gives any is
// used: the user's dictionaries; a number or an abbreviation; the language's
// listed words; the word's pieces; its letters.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

const (
	// thaiRepeat stands for the word before it.
	thaiRepeat = "ๆ"
	// tatweel only stretches a word of the Arabic script.
	tatweel = "ـ"
)

// A Language is a page of rules, with whatever was fitted for it. It implements
// [pronounce.Language].
type Language struct {
	code    string
	rules   *rules.Page
	fitted  *Fitted // nil if rules are enough
	numbers *numbers.Reader
	isUsers bool // read from a user's file
}

func parse(code, text string) (*Language, error) {
	rules, err := rules.Parse(text, Source)
	if err != nil {
		return nil, err
	}
	l := &Language{code: code, rules: rules}
	l.numbers = numbers.NewReader(rules, func(ending string) bool { return l.knows(spelling.FirstRune(ending)) && !l.unspaced() })
	l.fitted, err = openFitted(rules.Settings["fitted"])
	return l, err
}

func (l *Language) unspaced() bool { return l.rules.Settings["unspaced"] != "" }

// A reader is a language over one stack of a user's dictionaries.
type reader struct {
	*Language
	users pronounce.Dictionaries
	said  map[string][][]string // the words of readings so far
}

func (l *Language) reader(d pronounce.Dictionaries) *reader {
	return &reader{l, d, map[string][][]string{}}
}

// Pronounce answers for each word of a text.
func (l *Language) Pronounce(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	if l.respellsEnglish() {
		return l.respellEnglish(words, d)
	}
	type question struct {
		text   string
		around context
	}
	r, shouted := l.reader(d), len(words) > 2 && pronounce.InCapitals(words)
	answers := pronounce.Each(words, func(i int) question {
		afterNumber := i > 0 && unicode.IsDigit(spelling.LastRune(words[i-1].Text()))
		return question{l.typed(words[i]), context{strings.HasPrefix(words[i].After(), "."), afterNumber, shouted}}
	}, func(_ transcript.Token, q question) pronounce.Answer {
		return pronounce.FromTyped(q.text, d, func(word string) pronounce.Answer { return r.pronounce(word, q.around) })
	})
	for i := 1; i < len(words); i++ {
		if words[i].Text() == thaiRepeat {
			answers[i] = answers[i-1]
		}
	}
	key := func(word transcript.Token) string { return l.key(spelling.Plain(l.typed(word))) }
	passage := numbers.Passage{Reader: l.numbers, Words: words, Answers: answers, Key: key, Say: r.say, Users: d}
	if l.fitted != nil && l.fitted.G2P != nil && l.fitted.G2P.Knows('一') {
		passage.Whole = func(word string) [][]string { return r.byScript(word).Pronunciations }
	}
	passage.Join()
	l.link(words, answers)
	return answers, nil
}

// typed returns a word with any sign that the language reads as part of it: %50, R$, n°.
func (l *Language) typed(word transcript.Token) string {
	text := word.Text()
	before, after := spelling.LastRune(word.Before()), spelling.FirstRune(word.After())
	switch {
	case strings.ContainsRune("%％٪", before) && unicode.IsDigit(spelling.FirstRune(text)):
		return "%" + text
	case spelling.IsCurrency(after) && l.rules.Readings[l.key(text)+string(after)] != nil:
		return text + string(after)
	case isNumeroSign(text, after) && l.rules.Readings["#"] != nil:
		return "#"
	}
	if l.spellsWith(before) {
		text = string(before) + text
	}
	if l.spellsWith(after) || l.speaksPinyin() && isLatin(spelling.LastRune(text)) && strings.ContainsRune("¹²³⁴⁵", after) {
		text += string(after)
	}
	return text
}

// isNumeroSign reports the ways to type №, which would otherwise be the word "no".
func isNumeroSign(text string, after rune) bool {
	rest, ok := strings.CutPrefix(strings.Replace(strings.ToLower(text), ".", "", 1), "n")
	return ok && (rest == "º" || rest == "°" || rest == "" && after == '°')
}

// spellsWith reports a sign or a digit that a user's rules take for a letter,
// as orthographies do with : for length, ! for a click and 7 for a glottal stop.
func (l *Language) spellsWith(character rune) bool {
	if spelling.IsApostrophe(character) {
		character = '\''
	}
	return l.isUsers && !unicode.IsLetter(character) && !unicode.IsMark(character) && character != '-' && l.rules.Names(character)
}

// context is what a word's neighbours say of it.
type context struct{ beforeFullStop, afterNumber, amongCapitals bool }

// pronounce takes a word that is plain but still has its case.
func (r *reader) pronounce(word string, c context) pronounce.Answer {
	if found := pronounce.FirstOf(r.usersEntry(word), r.pinyin(word)); found != nil {
		return pronounce.Known(found)
	}
	if strings.ContainsFunc(word, r.spellsWith) && strings.ContainsFunc(word, unicode.IsLetter) && r.rules.Readings[r.key(word)] == nil {
		if found := r.letters(word); found != nil {
			return pronounce.Known(found)
		}
	}
	word = numbers.ASCIIDigits(strings.ReplaceAll(word, tatweel, ""))
	if a := r.say(r.numbers.Read(r.key(word), c.beforeFullStop)); a.Pronunciations != nil {
		return a
	}
	a := r.written(word, c)
	if expanded := r.say(r.expansions(r.key(word), c)); expanded.Pronunciations != nil {
		if utf8.RuneCountInString(word) > 1 { // one letter may be a word without a vowel, as in the Slavic languages
			a.Pronunciations = slices.DeleteFunc(slices.Clone(a.Pronunciations), func(phones []string) bool { return !hasVowel(phones) })
		}
		return pronounce.Either(expanded, a)
	}
	if c.amongCapitals {
		return a
	}
	numeral := r.say(r.numbers.Roman(word))
	if numeral.Pronunciations != nil && len(word)-len(strings.TrimLeft(word, "IVX")) > 1 { // I, DI and CD are more often words
		return pronounce.Either(numeral, pronounce.Known(pronounce.First(a.Pronunciations, 2)))
	}
	return pronounce.Either(a, numeral)
}

// key is the spelling under which the language's own lists hold a word.
func (l *Language) key(word string) string { return spelling.Lower(l.rules.Lower(word)) }

// usersEntry minds accents: in most languages they make another word.
func (r *reader) usersEntry(word string) [][]string {
	return pronounce.FirstOf(r.users.Find(r.key(word)), r.users.Find(spelling.Lower(word)), r.users.Find(strings.Trim(r.key(word), "'.")))
}

// written answers for a word as it stands.
func (r *reader) written(word string, c context) pronounce.Answer {
	if found := r.listed(r.key(word)); found != nil {
		return r.withSpelled(word, pronounce.Known(found), c)
	}
	if spelling.Every(word, unicode.IsLetter) && r.english(word) != nil { // iPhone is not i and Phone
		return r.withSpelled(word, r.byScript(word), c)
	}
	a := pronounce.FromPieces(word, r, func(pieces []string, i int) pronounce.Answer {
		if pronounce.IsSign(pieces[i]) {
			return r.sign(pieces, i)
		}
		c.afterNumber = i > 0 && unicode.IsDigit(spelling.LastRune(pieces[i-1]))
		if spelling.IsInitialism(spelling.Lower(word)) && utf8.RuneCountInString(pieces[i]) == 1 {
			return pronounce.Known(r.spelled(pieces[i]))
		}
		piece := r.pronounce(pieces[i], c)
		if i+2 < len(pieces) && pieces[i+1] == "-" {
			piece.Pronunciations = r.linkInWord(pieces[i], piece.Pronunciations, pieces[i+2])
		}
		return piece
	})
	if a.Pronunciations != nil {
		return a
	}
	a = r.withSpelled(word, r.byScript(word), c)
	a.Pronunciations = pronounce.Merge(nil, pronounce.Interleave(r.inflectedAcronym(word), a.Pronunciations))
	return a
}

// Has lets the language's listed words, such as l', part a compound.
func (r *reader) Has(key string) bool {
	return r.users.Has(key) || strings.HasSuffix(key, "'") && r.rules.Listed(key) != nil
}

// LookUp minds accents, as usersEntry does.
func (r *reader) LookUp(key string) [][]string { return r.users.Find(key) }
