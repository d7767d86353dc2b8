package english

// From a typed word to its pronunciations. The first of these that gives any is
// used: the dictionaries and the English readings; an ending on a known stem;
// the word's pieces; a guess.

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/language"
	"github.com/taualign/taualign/internal/text/spelling"
)

// pronounce takes a word that is plain but still has its case.
func (r reader) pronounce(word string, c context) language.Answer {
	key := spelling.Lower(word)
	if found := r.Users().LookUp(key); found != nil {
		return language.Answer{Pronunciations: found}
	}
	found := r.LookUp(key)
	first, last := wordReadings(word, found != nil, c)
	if found != nil && strings.HasPrefix(key, "'") {
		found = language.Merge(found, r.LookUp(key[1:])) // it may open a quotation after all
	}
	found = language.Merge(nil, r.say(first), r.droppedG(key), found, r.say(last))
	if found == nil {
		found = r.inflected(word, c)
	}
	if found != nil {
		return language.Answer{Pronunciations: found}
	}
	inner := context{amongCapitals: c.amongCapitals, inCompound: true}
	a := language.FromPieces(word, r, func(pieces []string, i int) language.Answer {
		if language.IsSign(pieces[i]) {
			return language.Answer{Pronunciations: r.sign(pieces[i], i == len(pieces)-1)}
		}
		piece := r.pronounce(pieces[i], inner)
		inner.afterNumber = unicode.IsDigit(spelling.LastRune(pieces[i]))
		return piece
	})
	if a.Pronunciations != nil {
		return a
	}
	return language.Guessed(r.guess(word, c))
}

// say returns the pronunciations of English readings.
func (r reader) say(readings []string) [][]string {
	var lists [][][]string
	for _, reading := range readings {
		var slots [][][]string
		for word := range strings.FieldsSeq(reading) {
			found := r.LookUp(word)
			if stem, plural := strings.CutSuffix(word, "'s"); plural {
				found = language.Merge(r.LookUp(stem+"s"), withEnding(r.LookUp(stem), "s"))
			}
			if found == nil {
				found = r.Guess(word)
			}
			slots = append(slots, found)
		}
		lists = append(lists, language.Chain(slots...))
	}
	return language.Merge(nil, language.Interleave(lists...))
}

// sign returns the ways to say a sign inside a word; an empty one is silence.
func (r reader) sign(sign string, last bool) [][]string {
	silent := language.Silence()
	switch {
	case sign == "." && last:
		return silent
	case sign == "/":
		return language.Merge(silent, r.say(either("slash", "or", "per")))
	case sign == ".":
		return language.Merge(nil, r.say(either("dot")), silent, r.say(either("point")))
	case sign == "#":
		return language.Merge(nil, r.say(either("sharp", "number", "hash")), silent)
	}
	return language.Merge(r.say(symbol(sign)), silent)
}

// guess offers what an unknown word might be: what its letters suggest, two
// known words run together, and its letters one by one.
func (r reader) guess(word string, c context) [][]string {
	key := spelling.Lower(word)
	if stem, ok := strings.CutSuffix(word, "'s"); ok && stem != "" {
		return withEnding(r.guess(stem, c), "s")
	}
	if stem, ok := strings.CutSuffix(word, "s"); ok && len(stem) > 1 && spelling.IsCapitals(stem) {
		return withEnding(r.guess(stem, c), "s")
	}
	guesses := language.Merge(r.Guess(key), r.regularEnding(key), r.closedCompound(key))
	hasVowel := strings.ContainsAny(spelling.WithoutAccents(key), "aeiouy")
	switch acronym := spelling.IsCapitals(word) && !c.amongCapitals; {
	case !hasVowel && len(key) <= maxSpelled, acronym && len(key) <= 3:
		return language.Merge(r.say(spelled(key)), guesses)
	case acronym && len(key) <= maxSpelled, len(key) <= 3, spelling.IsCapitals(word) && len(key) <= 4:
		return language.Merge(guesses, r.say(spelled(key)))
	}
	return guesses
}
