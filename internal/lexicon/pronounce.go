package lexicon

// From a typed word to its pronunciations. The first of these that gives any is
// used: the dictionaries and the English readings; an ending on a known stem;
// the word's pieces; a guess.

import (
	"slices"
	"strings"
	"unicode"
)

const maxWordBytes = 300

type answer struct {
	pronunciations [][]string
	guessed        bool
}

func (l *Lexicon) pronounceTyped(text string, c context) answer {
	if len(text) > maxWordBytes {
		return answer{}
	}
	word := strings.Map(func(r rune) rune {
		if r == '[' || r == ']' {
			return -1
		}
		if r == '№' { // or it would be opened into "No"
			return '#'
		}
		return r
	}, text)
	if strings.Contains(word, zeroWidthSpace) && l.lookUp(fold(word)) == nil {
		word = strings.ReplaceAll(word, zeroWidthSpace, "-")
	}
	word = plain(word)
	if !l.english && strings.Contains(word, "I") && l.lookUp(lower(word)) == nil {
		if turkish := strings.ToLowerSpecial(unicode.TurkishCase, word); l.lookUp(turkish) != nil {
			word = turkish
		}
	}
	if stem, rest, ok := strings.Cut(word, "("); ok && stem != "" && l.lookUp(lower(word)) == nil {
		if ending, ok := strings.CutSuffix(rest, ")"); ok && len(ending) <= 3 && every(ending, unicode.IsLetter) { // friend(s)
			short, long := l.pronounce(stem, c), l.pronounce(stem+ending, c)
			return answer{merge(short.pronunciations, long.pronunciations), short.guessed}
		}
	}
	return l.pronounce(word, c)
}

// pronounce takes a word that is plain but still has its case.
func (l *Lexicon) pronounce(word string, c context) answer {
	key := lower(word)
	found, source := l.lookUpSource(key)
	if source != nil && !source.english {
		return answer{pronunciations: found}
	}
	if l.english {
		first, last := englishReadings(word, found != nil, c)
		if source != nil && strings.HasPrefix(key, "'") {
			found = merge(found, l.lookUp(key[1:])) // it may open a quotation after all
		}
		found = merge(nil, l.say(first), l.droppedG(key), found, l.say(last))
		if found == nil {
			found = l.inflected(word, c)
		}
	}
	if found != nil {
		return answer{pronunciations: found}
	}
	if pieces := l.split(word); len(pieces) > 1 {
		if a := l.pronouncePieces(pieces, c); a.pronunciations != nil {
			if closed := strings.ReplaceAll(key, "-", ""); !strings.ContainsAny(key, digits) && l.has(closed) { // to-day
				if a.guessed {
					a = answer{}
				}
				a.pronunciations = merge(l.lookUp(closed), a.pronunciations)
			}
			return a
		}
	}
	if found = l.lookUp(strings.ReplaceAll(key, "'", "")); found != nil {
		return answer{pronunciations: found}
	}
	found = l.guess(word, c)
	return answer{found, found != nil}
}

// say returns the pronunciations of English readings.
func (l *Lexicon) say(readings []string) [][]string {
	var lists [][][]string
	for _, reading := range readings {
		var slots [][][]string
		for word := range strings.FieldsSeq(reading) {
			found := l.lookUp(word)
			if stem, plural := strings.CutSuffix(word, "'s"); plural {
				found = merge(l.lookUp(stem+"s"), withEnding(l.lookUp(stem), "s"))
			}
			if found == nil {
				found = l.guessLetters(word)
			}
			slots = append(slots, found)
		}
		lists = append(lists, chain(slots...))
	}
	return merge(nil, interleave(lists...))
}

// split cuts a word at the first kind of joint that it has: hyphens, other
// signs, signs inside numbers, a change between letters and digits, a capital
// after a small letter, an elision. A sign is a piece of its own.
func (l *Lexicon) split(word string) []string {
	isSign := func(r rune) bool { return !isWordRune(r) && r != '\'' }
	inNumber := func(before, r, after rune) bool {
		return unicode.IsDigit(after) && (isCurrency(r) || unicode.IsDigit(before) && strings.ContainsRune(".,:", r))
	}
	signs := []func(before, r, after rune) bool{
		func(_, r, _ rune) bool { return isJoiner(r) },
		func(before, r, after rune) bool { return isSign(r) && !inNumber(before, r, after) },
		func(before, r, after rune) bool { return r == '\'' && unicode.IsDigit(before) },
	}
	letters := []rune(" " + word + " ")
	cutWhere := func(isJoint func(i int) bool) []string {
		var pieces []string
		start := 1
		for i := 2; i < len(letters); i++ {
			if i == len(letters)-1 || isJoint(i) {
				pieces, start = append(pieces, string(letters[start:i])), i
			}
		}
		return pieces
	}
	var joints []func(i int) bool
	for _, at := range signs {
		joints = append(joints, func(i int) bool {
			return at(letters[i-1], letters[i], letters[i+1]) || at(letters[i-2], letters[i-1], letters[i])
		})
	}
	joints = append(joints,
		func(i int) bool {
			a, b := letters[i-1], letters[i]
			return unicode.IsLetter(a) && unicode.IsDigit(b) || unicode.IsDigit(a) && unicode.IsLetter(b)
		},
		func(i int) bool { return isSign(letters[i-1]) || isSign(letters[i]) },
		func(i int) bool { // not McAdam or DeVere, which the guesser knows better
			return unicode.IsLower(letters[i-1]) && unicode.IsUpper(letters[i]) && i != 3
		},
		func(i int) bool { return letters[i-1] == '\'' && i > 2 && l.has(lower(string(letters[1:i]))) }, // l'homme
	)
	for _, isJoint := range joints {
		if pieces := cutWhere(isJoint); len(pieces) > 1 {
			return pieces
		}
	}
	return nil
}

func (l *Lexicon) pronouncePieces(pieces []string, outer context) answer {
	var slots [][][]string
	guessed := false
	c := context{amongCapitals: outer.amongCapitals, inCompound: true}
	for i, piece := range pieces {
		if !strings.ContainsFunc(piece, isWordRune) {
			slots = append(slots, l.sign(piece, i == len(pieces)-1))
			continue
		}
		a := l.pronounce(piece, c)
		slots, guessed = append(slots, a.pronunciations), guessed || a.guessed
		c.afterNumber = unicode.IsDigit(lastRune(piece))
	}
	spoken := slices.DeleteFunc(chain(slots...), func(phones []string) bool { return len(phones) == 0 })
	if len(spoken) == 0 {
		return answer{}
	}
	return answer{spoken, guessed}
}

// sign returns the ways to say a sign inside a word; an empty one is silence.
func (l *Lexicon) sign(sign string, last bool) [][]string {
	silent := [][]string{{}}
	if found := l.lookUp(sign); found != nil && !isJoiner(firstRune(sign)) {
		return merge(found, silent)
	}
	switch {
	case !l.english, sign == "." && last:
		return silent
	case sign == "/":
		return merge(silent, l.say(either("slash", "or", "per")))
	case sign == ".":
		return merge(nil, l.say(either("dot")), silent, l.say(either("point")))
	case sign == "#":
		return merge(nil, l.say(either("sharp", "number", "hash")), silent)
	}
	return merge(l.say(symbol(sign)), silent)
}

// guess offers what an unknown word might be: what its letters suggest, two
// known words run together, and in English its letters one by one.
func (l *Lexicon) guess(word string, c context) [][]string {
	key := lower(word)
	if !l.english {
		return l.guessLetters(key)
	}
	if stem, ok := strings.CutSuffix(word, "'s"); ok && stem != "" {
		return withEnding(l.guess(stem, c), "s")
	}
	if stem, ok := strings.CutSuffix(word, "s"); ok && len(stem) > 1 && isCapitals(stem) {
		return withEnding(l.guess(stem, c), "s")
	}
	guesses := merge(l.guessLetters(key), l.regularEnding(key), l.closedCompound(key))
	hasVowel := strings.ContainsAny(withoutAccents(key), "aeiouy")
	switch acronym := isCapitals(word) && !c.amongCapitals; {
	case !hasVowel && len(key) <= maxSpelled, acronym && len(key) <= 3:
		return merge(l.say(spelled(key)), guesses)
	case acronym && len(key) <= maxSpelled, len(key) <= 3, isCapitals(word) && len(key) <= 4:
		return merge(guesses, l.say(spelled(key)))
	}
	return guesses
}

func (l *Lexicon) guessLetters(key string) [][]string {
	for _, d := range l.dictionaries {
		if d.guesser == nil {
			continue
		}
		guesses := d.guesser().Guess(key)
		if guesses == nil && !isASCII(key) {
			guesses = d.guesser().Guess(withoutAccents(key))
		}
		if guesses != nil {
			return guesses
		}
	}
	return nil
}
