package languages

// Letters that a language's rules do not cover: a Latin name in Russian, an ø
// in Italian, or any script at all in the undetermined language.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

// unwrittenVowel stands, for und.rules, where a script may have left a vowel out.
const unwrittenVowel = "ᵊ"

// scriptLanguage names the built-in language that reads a script for the others.
func scriptLanguage(letter rune) string {
	for _, s := range []struct {
		script *unicode.RangeTable
		code   string
	}{
		{unicode.Han, "zh"}, {unicode.Hiragana, "ja"}, {unicode.Katakana, "ja"}, {unicode.Hangul, "ko"},
		{unicode.Thai, "th"}, {unicode.Greek, "el"}, {unicode.Georgian, "ka"}, {unicode.Armenian, "hy"},
		{unicode.Bengali, "bn"}, {unicode.Tamil, "ta"}, {unicode.Gurmukhi, "pa"},
	} {
		if unicode.Is(s.script, letter) {
			return s.code
		}
	}
	return Undetermined
}

// knows reports whether a letter is of the language's own alphabet.
func (l *Language) knows(letter rune) bool {
	return l.rules.Knows(letter) || l.fitted.knows(unicode.ToLower(letter))
}

func (l *Language) writesLatin() bool { return l.knows('a') && l.rules.Settings["unspaced"] == "" }

// byScript reads each run of a word's letters by the first of these that knows
// them: the language, the usual language of their script, their transliteration.
func (r *reader) byScript(word string) pronounce.Answer {
	if r.rules.Settings["unspaced"] != "" && r.listed(r.key(word)) == nil && !r.fitted.has(r.key(word)) {
		if found := r.inParts(word); found != nil {
			return pronounce.Known(found)
		}
	}
	if r.speaksPinyin() && spelling.Every(word, func(c rune) bool { return unicode.Is(unicode.Latin, c) }) { // it was not Pinyin
		return pronounce.Known(r.foreign(word))
	}
	if found := r.letters(word); found != nil {
		return pronounce.Known(found)
	}
	var slots [][][]string
	for _, run := range runs(word, r.readerOf) {
		var found [][]string
		switch letter := spelling.FirstRune(run); {
		case unicode.IsNumber(letter):
			return pronounce.Answer{}
		case r.knows(letter):
			found = r.letters(run)
		default:
			found = r.foreign(run)
		}
		if found != nil {
			slots = append(slots, found)
		}
	}
	found := pronounce.Chain(slots...)
	return pronounce.Answer{Pronunciations: found, Guessed: found != nil && r.code != Undetermined}
}

// readerOf names who reads a letter; it is empty for the language itself.
func (l *Language) readerOf(letter rune) string {
	switch {
	case unicode.IsNumber(letter):
		return "number"
	case l.knows(letter):
		return ""
	}
	return scriptLanguage(letter)
}

// runs cuts a word where the kind of its letters changes. Marks and signs stay
// with the letter before them.
func runs(word string, kindOf func(rune) string) []string {
	var cut []string
	start, kind := 0, ""
	for at, letter := range word {
		if at > 0 && (!unicode.IsLetter(letter) && !unicode.IsNumber(letter) || unicode.Is(unicode.Lm, letter)) {
			continue
		}
		next := kindOf(letter)
		if at > 0 && next != kind {
			cut = append(cut, word[start:at])
			start = at
		}
		kind = next
	}
	return append(cut, word[start:])
}

// foreign reads letters of one script that are not the language's own.
func (r *reader) foreign(run string) [][]string {
	var found [][]string
	if code := scriptLanguage(spelling.FirstRune(run)); code != Undetermined && code != r.code {
		other := builtIn(code).reader(r.users)
		if found = other.inParts(run); found == nil {
			found = other.letters(run)
		}
	}
	anyScript := builtIn(Undetermined).rules
	if found == nil {
		found = anyScript.Pronounce(run)
	}
	if found == nil {
		found = anyScript.Pronounce(transliterate(run, anyScript.Knows))
	}
	return pronounce.Merge(r.english(run), found)
}

// english looks a Latin word up, if the language has another script: most are English.
func (r *reader) english(word string) [][]string {
	if len(word) < 2 || !spelling.IsASCII(word) || r.writesLatin() {
		return nil
	}
	found := lexicon.English().Find(spelling.Lower(word))
	for i, phones := range found {
		found[i] = phone.AllToIPA(phones)
	}
	return found
}

// transliterate respells the letters that are not known.
func transliterate(word string, known func(rune) bool) string {
	var b strings.Builder
	letters := []rune(word)
	for i, letter := range letters {
		// The scripts from Gujarati to Malayalam are laid out as Devanagari is.
		if 0xa80 <= letter && letter <= 0xd7f && known(0x900+letter%0x80) {
			letter = 0x900 + letter%0x80
		}
		if known(letter) {
			b.WriteRune(letter)
			continue
		}
		latin := latinFor(letter)
		b.WriteString(latin)
		beforeLetter := i+1 < len(letters) && unicode.IsLetter(letters[i+1])
		if beforeLetter && unicode.Is(unicode.Lo, letter) && !strings.ContainsAny(latin, "aeiou") &&
			!slices.Contains([]rune("aeiou"), spelling.FirstRune(latinFor(letters[i+1]))) {
			b.WriteString(unwrittenVowel)
		}
	}
	return b.String()
}
