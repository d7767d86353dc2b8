package languages

// A reading is the words that a number, a sign or an abbreviation stands for.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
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
		isJoint := func(c rune) bool { return spelling.IsInvisible(c) || c == ' ' && r.rules.Settings["unspaced"] != "" }
		return strings.Join(strings.Fields(strings.Join(strings.FieldsFunc(reading, isJoint), "")), " "), said
	})
}

func (r *reader) sayWord(word string) [][]string {
	found, asked := r.said[word]
	if asked {
		return found
	}
	found = r.usersEntry(spelling.Plain(word))
	if found == nil {
		found = r.compound(word)
	}
	r.said[word] = found
	return found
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
	var slots [][][]string
	for _, part := range parts {
		slots = append(slots, r.byScript(part).Pronunciations)
	}
	return pronounce.Merge(nil, pronounce.Interleave(pronounce.Chain(slots...), whole))
}
