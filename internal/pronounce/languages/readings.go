package languages

// A reading is the words that a number, a sign, an abbreviation or an acronym stands for.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

// maxReadings bounds the readings of a number, which leaves each two pronunciations.
const maxReadings = pronounce.MaxPronunciations / 2

// expansions returns the words for an abbreviation or a sign. A single letter
// is a unit only after a number.
func (r *reader) expansions(key string, c context) []string {
	if utf8.RuneCountInString(key) == 1 && !pronounce.IsSign(key) && !c.afterNumber {
		return nil
	}
	readings := r.numbers.Alone(key)
	if readings == nil && utf8.RuneCountInString(key) > 2 {
		readings = r.numbers.Alone(strings.TrimSuffix(key, "."))
	}
	if readings == nil && c.beforeFullStop {
		readings = r.numbers.Alone(key + ".")
	}
	return readings
}

// sign returns the ways to say a sign inside a word, where it may be silent.
func (r *reader) sign(pieces []string, i int) pronounce.Answer {
	if strings.Contains("-:.,", pieces[i]) && !pronounce.IsBetweenNumbers(pieces, i) {
		return pronounce.Silence()
	}
	return pronounce.Either(r.say(r.numbers.Alone(pieces[i])), pronounce.Silence())
}

// say returns the pronunciations of readings, which are words of the language.
func (r *reader) say(readings []string) pronounce.Answer {
	readings = pronounce.First(readings, maxReadings)
	return pronounce.Say(readings, func(reading string) (string, [][]string) {
		share := max(2, pronounce.MaxPronunciations/len(readings))
		var said [][]string
		words := strings.FieldsFunc(reading, func(c rune) bool { return c == ' ' || c == '-' })
		for i, word := range words {
			next := r.sayWord(word)
			if i+1 < len(words) {
				next = r.linkInWord(word, next, words[i+1])
			}
			if i > 0 {
				next = pronounce.Chain(said, pronounce.First(next, share))
			}
			said = pronounce.First(next, share)
		}
		isJoint := func(c rune) bool { return spelling.IsInvisible(c) || c == ' ' && r.unspaced() }
		return strings.Join(strings.Fields(strings.Join(strings.FieldsFunc(reading, isJoint), "")), " "), said
	})
}

func (r *reader) sayWord(word string) [][]string {
	if r.said[word] == nil {
		r.said[word] = pronounce.FirstOf(r.usersEntry(spelling.Plain(word)), r.compound(word))
	}
	return r.said[word]
}

// compound reads a word of a reading. Unicode's rules mark the joints of a long
// number with soft hyphens; its parts may be listed words.
func (r *reader) compound(word string) [][]string {
	whole := r.byScript(spelling.Plain(word)).Pronunciations
	parts := strings.FieldsFunc(word, func(c rune) bool { return c == '\u00ad' || c == '\u200b' })
	if spelling.Every(word, isUnspaced) {
		parts = strings.Split(word, "")
	}
	if len(parts) < 2 || !slices.ContainsFunc(parts, func(part string) bool { return r.rules.Listed(part) != nil }) {
		return whole
	}
	slots := pronounce.Map(parts, func(part string) [][]string { return r.byScript(part).Pronunciations })
	return pronounce.Merge(nil, pronounce.Interleave(pronounce.Chain(slots...), whole))
}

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
	return slices.ContainsFunc(phones, func(symbol string) bool { return phone.Of(symbol).Syllabic() })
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
		slots = append(slots, pronounce.First(found, 2))
	}
	return pronounce.Chain(slots...)
}

func (r *reader) letterName(letter rune) [][]string {
	_, rest, _ := strings.Cut(" "+r.rules.Settings["letter-names"], " "+string(letter)+"=")
	return r.say(pronounce.First(strings.Fields(rest), 1)).Pronunciations
}
