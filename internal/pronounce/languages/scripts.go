package languages

// Letters that a language's rules do not cover: a Latin name in Russian, an ø
// in Italian, or any script at all in the undetermined language.

import (
	_ "embed"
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

// ownScripts gives the built-in language that reads a script for the others, and
// sharedScripts the one most often written in a script that many use.
var (
	ownScripts = map[*unicode.RangeTable]string{
		unicode.Han: "zh", unicode.Hiragana: "ja", unicode.Katakana: "ja", unicode.Hangul: "ko", unicode.Thai: "th", unicode.Greek: "el",
		unicode.Georgian: "ka", unicode.Armenian: "hy", unicode.Bengali: "bn", unicode.Tamil: "ta", unicode.Gurmukhi: "pa",
	}
	sharedScripts = map[*unicode.RangeTable]string{unicode.Latin: English, unicode.Cyrillic: "ru", unicode.Arabic: "ar", unicode.Devanagari: "hi", unicode.Hebrew: "he"}
)

func languageOf(letter rune, scripts ...map[*unicode.RangeTable]string) string {
	for _, codes := range scripts {
		for script, code := range codes {
			if unicode.Is(script, letter) {
				return code
			}
		}
	}
	return Undetermined
}

func isLatin(letter rune) bool { return unicode.Is(unicode.Latin, letter) }

func isHan(letter rune) bool { return unicode.Is(unicode.Han, letter) }

// knows reports whether a letter is of the language's own alphabet.
func (l *Language) knows(letter rune) bool {
	return l.rules.Knows(letter) || l.fitted.knows(unicode.ToLower(letter))
}

// byScript reads each run of a word's letters by the first of these that knows
// them: the language, the usual language of their script, their transliteration.
func (r *reader) byScript(word string) pronounce.Answer {
	if r.unspaced() && r.listed(r.key(word)) == nil && !r.fitted.has(r.key(word)) {
		if found := r.inParts(word); found != nil {
			return pronounce.Known(found)
		}
	}
	if r.speaksPinyin() && spelling.Every(word, isLatin) { // it was not Pinyin
		return pronounce.Known(r.foreign(word))
	}
	if found := r.letters(word); found != nil || strings.ContainsFunc(word, unicode.IsNumber) {
		return pronounce.Known(found)
	}
	slots := pronounce.Map(r.runs(word), func(run string) [][]string {
		if r.knows(spelling.FirstRune(run)) {
			return r.letters(run)
		}
		return r.foreign(run)
	})
	found := pronounce.Chain(slices.DeleteFunc(slots, func(found [][]string) bool { return found == nil })...)
	return pronounce.Answer{Pronunciations: found, Guessed: found != nil && r.code != Undetermined}
}

// runs cuts a word where its letters change between the language's own and another
// script's. Marks and signs stay with the letter before them.
func (l *Language) runs(word string) (runs []string) {
	previous := ""
	for _, letter := range word {
		script := ""
		if !l.knows(letter) {
			script = languageOf(letter, ownScripts)
		}
		if runs == nil || script != previous && unicode.IsLetter(letter) && !unicode.Is(unicode.Lm, letter) {
			runs, previous = append(runs, ""), script
		}
		runs[len(runs)-1] += string(letter)
	}
	return runs
}

// foreign reads letters of one script that are not the language's own.
func (r *reader) foreign(run string) [][]string {
	var found [][]string
	if code := languageOf(spelling.FirstRune(run), ownScripts); code != Undetermined && code != r.code {
		other := builtIn(code).reader(r.users)
		found = pronounce.FirstOf(other.inParts(run), other.letters(run))
	}
	if anyScript := builtIn(Undetermined).rules; found == nil {
		found = pronounce.FirstOf(anyScript.Pronounce(run), anyScript.Pronounce(transliterate(run, anyScript.Knows)))
	}
	return pronounce.Merge(r.english(run), found)
}

// english looks a Latin word up, if the language has another script: most are English.
func (r *reader) english(word string) [][]string {
	if len(word) < 2 || !spelling.IsASCII(word) || r.knows('a') && !r.unspaced() {
		return nil
	}
	return pronounce.Map(lexicon.English().Find(spelling.Lower(word)), phone.AllToIPA)
}

// transliterate respells the letters that are not known.
func transliterate(word string, known func(rune) bool) (respelled string) {
	letters := []rune(word)
	for i, letter := range letters {
		// The scripts from Gujarati to Malayalam are laid out as Devanagari is.
		if 0xa80 <= letter && letter <= 0xd7f && known(0x900+letter%0x80) {
			letter = 0x900 + letter%0x80
		}
		if known(letter) {
			respelled += string(letter)
			continue
		}
		respelled += latinFor(letter)
		if i+1 < len(letters) && unicode.IsLetter(letters[i+1]) && unicode.Is(unicode.Lo, letter) &&
			!strings.ContainsAny(latinFor(letter)+string(spelling.FirstRune(latinFor(letters[i+1]))), "aeiou") {
			respelled += unwrittenVowel
		}
	}
	return respelled
}

// latin has a line for each letter outside ASCII: the letter, and then its Latin ones.
//
//go:embed data/latin.txt
var latin string

// latinFor transliterates a letter of any script; it is empty if none is known.
func latinFor(letter rune) string {
	if unicode.IsLower(letter) && letter <= unicode.MaxASCII {
		return string(letter)
	}
	return lineAfter(latin, string(letter))
}
