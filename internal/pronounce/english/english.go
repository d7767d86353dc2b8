// Package english reads English: numbers, abbreviations, endings and acronyms,
// over a dictionary in CMU's ARPAbet.
package english

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Language is English, for a stack of dictionaries that holds the built-in one.
type Language struct{}

//go:embed numbers.rules
var numberRules string

var numerals = sync.OnceValue(func() *numbers.Reader {
	return numbers.NewReader(pronounce.Must(rules.Parse(numberRules, nil)), func(string) bool { return false })
})

// A reader is English over one stack of dictionaries.
type reader struct{ pronounce.Spaced }

func (Language) Orthography(d pronounce.Dictionaries) transcript.Orthography {
	return reader{pronounce.Spaced{Dictionaries: d}}
}

func (Language) Pronounce(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	type question struct {
		text, clitic string
		around       context
	}
	r, capitals := reader{pronounce.Spaced{Dictionaries: d}}, len(words) > 1 && pronounce.InCapitals(words)
	keys := slices.Concat([]string{""}, pronounce.Map(words, transcript.Token.Key), []string{""})
	answers := pronounce.Each(words, func(i int) question {
		return question{words[i].Text(), cliticPhones(keys[i], keys[i+1], keys[i+2]), contextOf(words, i, capitals)}
	}, func(word transcript.Token, q question) pronounce.Answer {
		if q.clitic != "" && !d.Users().Has(word.Key()) {
			return pronounce.Known(pronounce.Map(strings.Split(q.clitic, "|"), strings.Fields))
		}
		return pronounce.FromTyped(q.text, d, func(word string) pronounce.Answer { return r.pronounce(word, q.around) })
	})
	if slices.ContainsFunc(keys, func(key string) bool { return strings.ContainsFunc(key, unicode.IsDigit) }) {
		numbers.Passage{Reader: numerals(), Words: words, Answers: answers, Key: transcript.Token.Key, Say: r.say, Users: d.Users()}.Join()
	}
	return answers, nil
}

// onsets are those of English words, without the few of the dictionary's foreign names.
var onsets = strings.Fields("p+l p+ɹ p+j b+l b+ɹ b+j t+ɹ t+w d+ɹ d+w k+l k+ɹ k+w k+j ɡ+l ɡ+ɹ ɡ+w ɡ+j f+l f+ɹ f+j v+j θ+ɹ θ+w ʃ+ɹ h+j h+w m+j " +
	"s+p s+t s+k s+f s+m s+n s+l s+w s+p+l s+p+ɹ s+p+j s+t+ɹ s+k+l s+k+ɹ s+k+w s+k+j")

func (Language) Syllables(_ string, phones []string, _ func() syllable.Phonotactics) []syllable.Syllable {
	return syllable.Phonotactics{Onsets: onsets}.Split(phones)
}

func (r reader) OwnsApostrophe(key string) bool {
	return r.Has("'"+key) || shortForms["'"+key] != nil || clitics["'"+key] != ""
}

func (r reader) OwnsFullStop(word, next transcript.Token) bool {
	key := word.Key()
	return abbreviations[key] != nil || key == "v" || r.Users().Has(key+".") || r.Has(key+".") && !r.Has(key) ||
		titles[key] != nil && unicode.IsUpper(spelling.FirstRune(word.Text())) ||
		numberLabels[key] != nil && word.After() == "." && unicode.IsDigit(spelling.FirstRune(next.Text()))
}

// either lists readings; an empty one makes its slot optional.
func either(readings ...string) []string { return readings }

// From a typed word to its pronunciations. The first of these that gives any is
// used: the dictionaries and the English readings; an ending on a known stem;
// the word's pieces; a guess.

// pronounce takes a word that is plain but still has its case.
func (r reader) pronounce(word string, c context) pronounce.Answer {
	key := spelling.Lower(word)
	if found := r.Users().LookUp(key); found != nil {
		return pronounce.Known(found)
	}
	found := r.LookUp(key)
	first, last := wordReadings(word, found != nil, c)
	if found != nil && strings.HasPrefix(key, "'") {
		found = pronounce.Merge(found, r.LookUp(key[1:])) // it may open a quotation after all
	}
	if a := pronounce.Either(r.say(first), pronounce.Known(r.droppedG(key)), pronounce.Known(found), r.say(last)); a.Pronunciations != nil {
		return a
	}
	if found := r.inflected(word, c); found != nil {
		return pronounce.Known(found)
	}
	inner := context{amongCapitals: c.amongCapitals, inCompound: true}
	a := pronounce.FromPieces(word, r, func(pieces []string, i int) pronounce.Answer {
		if pronounce.IsSign(pieces[i]) {
			return r.sign(pieces, i)
		}
		piece := r.pronounce(pieces[i], inner)
		inner.afterNumber = unicode.IsDigit(spelling.LastRune(pieces[i]))
		return piece
	})
	if a.Pronunciations != nil {
		return a
	}
	return pronounce.Guessed(r.guess(word, c))
}

// say answers for English readings. One that starts with ~ only sounds like the word, and + joins the parts of a word.
func (r reader) say(readings []string) pronounce.Answer {
	return pronounce.Say(readings, func(reading string) (string, [][]string) {
		var slots [][][]string
		reading, soundsLike := strings.CutPrefix(reading, "~")
		for word := range strings.FieldsFuncSeq(reading, func(c rune) bool { return strings.ContainsRune(" -+", c) }) {
			found := r.LookUp(spelling.Lower(word))
			if stem, plural := strings.CutSuffix(word, "s"); plural && (found == nil || strings.HasSuffix(stem, "'")) {
				stem = strings.TrimSuffix(stem, "'")
				found = pronounce.Merge(r.LookUp(stem+"s"), withEnding(r.LookUp(stem), "s"))
			}
			if found == nil {
				found = r.Guess(word)
			}
			slots = append(slots, found)
		}
		if soundsLike {
			return "", pronounce.Chain(slots...)
		}
		words := strings.Fields(strings.ReplaceAll(strings.ReplaceAll(reading, "-", " "), "+", ""))
		return strings.Join(pronounce.Map(words, inWriting), " "), pronounce.Chain(slots...)
	})
}

// inWriting spells a word of a reading, where a letter's name is "b." and a plural is "ninety's".
func inWriting(word string) string {
	switch stem, plural := strings.CutSuffix(word, "'s"); {
	case strings.HasSuffix(stem, "."):
		return strings.ToUpper(stem[:len(stem)-1]) + word[len(stem):]
	case !plural:
		return word
	case strings.HasSuffix(stem, "ty"):
		return stem[:len(stem)-1] + "ies"
	case strings.HasSuffix(stem, "x"), strings.HasSuffix(stem, "ch"):
		return stem + "es"
	default:
		return stem + "s"
	}
}

// sign returns the ways to say a sign inside a word, where it may be silent.
func (r reader) sign(pieces []string, i int) pronounce.Answer {
	silent := pronounce.Silence()
	switch sign := pieces[i]; {
	case sign == "-" && pronounce.IsBetweenNumbers(pieces, i):
		return pronounce.Either(r.say(either("to")), silent, r.say(numerals().Alone(sign)))
	case strings.Contains(":,/", sign) && pronounce.IsBetweenNumbers(pieces, i):
		return pronounce.Either(silent, r.say(numerals().Alone(sign)))
	case sign == "." && i == len(pieces)-1, strings.Contains("-_:,'", sign):
		return silent
	case sign == "/":
		return pronounce.Either(silent, r.say(either("slash", "or", "per")))
	case sign == ".":
		return pronounce.Either(r.say(either("dot")), silent, r.say(either("point")))
	case sign == "#":
		return pronounce.Either(r.say(either("sharp", "number", "hash")), silent)
	}
	return pronounce.Either(r.say(numerals().Alone(pieces[i])), silent)
}

// guess offers what an unknown word might be: what its letters suggest, two
// known words run together, and its letters one by one.
func (r reader) guess(word string, c context) [][]string {
	key := spelling.Lower(word)
	if stem, ok := strings.CutSuffix(word, "s"); ok && len(stem) > 1 && (spelling.IsCapitals(stem) || strings.HasSuffix(stem, "'")) {
		return withEnding(r.guess(strings.TrimSuffix(stem, "'"), c), "s")
	}
	guesses := pronounce.Merge(r.Guess(key), r.regularEnding(key), r.closedCompound(key))
	hasVowel := strings.ContainsAny(spelling.WithoutAccents(key), "aeiouy")
	switch acronym := spelling.IsCapitals(word) && !c.amongCapitals; {
	case !hasVowel && len(key) <= maxSpelled, acronym && len(key) <= 3:
		return pronounce.Merge(r.say(spelled(key, "")).Pronunciations, guesses)
	case acronym && len(key) <= maxSpelled, len(key) <= 3, spelling.IsCapitals(word) && len(key) <= 4:
		return pronounce.Merge(guesses, r.say(spelled(key, "")).Pronunciations)
	}
	return guesses
}
