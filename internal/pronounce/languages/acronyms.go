package languages

// Words that are said letter by letter.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

// maxSpelled is the length of the longest word that is tried letter by letter.
const maxSpelled = 6

// withSpelled adds the names of a word's letters, if it may be an acronym.
func (r *reader) withSpelled(word string, a pronounce.Answer, c context) pronounce.Answer {
	length := utf8.RuneCountInString(word)
	cased := spelling.Every(word, func(c rune) bool { return unicode.IsUpper(c) || unicode.IsLower(c) })
	if length > maxSpelled || !cased {
		return a
	}
	unsayable := !slices.ContainsFunc(a.Pronunciations, hasVowel)
	switch acronym := spelling.IsCapitals(word) && !c.amongCapitals; {
	case acronym && unsayable && length > 1:
		a.Pronunciations = pronounce.Merge(r.spelled(word), a.Pronunciations)
	case acronym, unsayable && (length > 1 || r.rules.Listed(word) == nil), length == 1 && !r.knows(spelling.FirstRune(word)):
		a.Pronunciations = pronounce.Merge(slices.Clip(a.Pronunciations), r.spelled(word))
	}
	return a
}

// inflectedAcronym spells what comes before an apostrophe, as in Turkish ABD'nin.
func (r *reader) inflectedAcronym(word string) [][]string {
	stem, ending, _ := strings.Cut(word, "'")
	length := utf8.RuneCountInString(stem)
	if length < 2 || length > maxSpelled || !spelling.Every(stem, unicode.IsUpper) || !spelling.Every(ending, unicode.IsLower) {
		return nil
	}
	return pronounce.Chain(r.spelled(stem), r.letters(ending))
}

func hasVowel(phones []string) bool {
	return slices.ContainsFunc(phones, func(symbol string) bool {
		sound, _ := phone.Parse(symbol, phone.IPA)
		return sound.Syllabic()
	})
}

// spelled says a word letter by letter. A consonant whose name is not given is
// followed by e, as in most alphabets.
func (r *reader) spelled(word string) [][]string {
	var slots [][][]string
	for _, letter := range r.rules.Lower(word) {
		found := r.letterName(letter)
		if found == nil && letter < utf8.RuneSelf && !r.knows(letter) {
			found = builtIn(Undetermined).reader(r.users).letterName(letter)
		}
		if found == nil {
			found = r.byScript(string(letter)).Pronunciations
			if len(found) > 0 && !hasVowel(found[0]) {
				found = [][]string{append(slices.Clip(found[0]), "e")}
			}
		}
		slots = append(slots, found[:min(len(found), 2)])
	}
	return pronounce.Chain(slots...)
}

func (r *reader) letterName(letter rune) [][]string {
	for entry := range strings.FieldsSeq(r.rules.Settings["letter-names"]) {
		if name, ok := strings.CutPrefix(entry, string(letter)+"="); ok {
			return r.say([]string{name}).Pronunciations
		}
	}
	return nil
}
