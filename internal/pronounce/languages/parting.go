package languages

// Where words begin and end. Text without spaces is cut into the fewest known
// words, by dynamic programming; it costs letters × maxWordLetters look-ups.

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

const (
	maxWordLetters   = 20 // in a user's dictionary
	maxListedLetters = 16

	// The costs of a word. A user's beats any cut of the same letters, and two
	// known ones beat an unknown letter.
	usersCost   = 2
	knownCost   = 10
	singleCost  = 11 // a known word of one letter, so that 2+2 beats 3+1
	unknownCost = 25
)

// Orthography says where the language's words begin and end.
func (l *Language) Orthography(d pronounce.Dictionaries) transcript.Orthography {
	if l.respellsEnglish() {
		return english.Language{}.Orthography(lexicon.OverEnglish(d))
	}
	return l.reader(d)
}

func (r *reader) OwnsApostrophe(key string) bool {
	return r.users.Has("'"+key) || r.rules.Listed("'"+key) != nil || r.rules.Settings["apostrophe"] == "letter"
}

func (r *reader) OwnsFullStop(word, next transcript.Token) bool {
	key := r.key(word.Text())
	if spelling.IsDigits(key) && r.numbers.MarksOrdinals(".") && next.Text() != "" {
		return len(key) <= 2 || unicode.IsLower(spelling.FirstRune(next.Text()))
	}
	return r.users.Has(key+".") || r.rules.Readings[key+"."] != nil
}

// isUnspaced reports the letters of scripts that put no spaces between words.
func isUnspaced(letter rune) bool {
	return letter >= 0xe00 && spelling.IsWordRune(letter) && !unicode.IsDigit(letter) &&
		(strings.ContainsRune("ー〆ｰﾞﾟ\u3099\u309a", letter) || unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// Part cuts text at each change between an unspaced script and any other, and
// between the words of the unspaced one. Punctuation stays with a word.
func (r *reader) Part(run string) []string {
	if !strings.ContainsFunc(run, isUnspaced) {
		return nil
	}
	var pieces []string
	opening := ""
	for run != "" {
		unspaced := isUnspaced(spelling.FirstRune(run))
		rest := strings.TrimLeftFunc(run, func(c rune) bool { return isUnspaced(c) == unspaced })
		stretch := run[:len(run)-len(rest)]
		run = rest
		words := []string{stretch}
		if unspaced {
			words = r.parterOf(stretch).words(stretch)
		} else {
			if len(pieces) > 0 {
				words[0] = strings.TrimLeftFunc(stretch, closes)
				pieces[len(pieces)-1] += strings.TrimSuffix(stretch, words[0])
			}
			if !strings.ContainsFunc(words[0], isSpoken) {
				opening += words[0]
				continue
			}
		}
		words[0] = opening + words[0]
		opening = ""
		pieces = append(pieces, words...)
	}
	pieces[len(pieces)-1] += opening
	return pieces
}

func isSpoken(c rune) bool {
	return spelling.IsWordRune(c) || unicode.In(c, unicode.Sc, unicode.Sm) || strings.ContainsRune("%％&＆‰", c)
}

// closes reports punctuation that belongs to the word before it.
func closes(c rune) bool { return !isSpoken(c) && !unicode.In(c, unicode.Ps, unicode.Pi) && c != '-' }

// parterOf returns the reader whose word list parts a stretch.
func (r *reader) parterOf(stretch string) *reader {
	code := languageOf(spelling.FirstRune(stretch), ownScripts)
	if strings.ContainsFunc(stretch, func(c rune) bool { return languageOf(c, ownScripts) == "ja" }) {
		code = "ja"
	}
	if code == Undetermined || r.unspaced() && r.knows(spelling.FirstRune(stretch)) {
		return r
	}
	return builtIn(code).reader(r.users)
}

// words cuts a stretch of one unspaced script into words.
func (r *reader) words(stretch string) (words []string) {
	pieces := r.cheapestCut(stretch)
	for i, piece := range pieces {
		if i > 0 && r.saidAsOne(pieces[i-1], piece) || i == 1 && r.isStrayThai(pieces[0]) {
			words[len(words)-1] += piece
		} else {
			words = append(words, piece)
		}
	}
	return words
}

// saidAsOne reports two pieces that are likely to be of one word that is not known.
func (r *reader) saidAsOne(a, b string) bool {
	switch {
	case strings.HasSuffix(a, "っ"): // it doubles the next consonant
		return true
	case r.users.Has(spelling.Fold(a)) || r.users.Has(spelling.Fold(b)):
		return false
	case r.speaksPinyin() && strings.Contains(diminutives, b):
		return true
	}
	return r.isStrayThai(b) || r.isLoneKanji(a) && r.isLoneKanji(b) || r.isUnknown(a) && r.isUnknown(b) && isKatakana(spelling.LastRune(a)) == isKatakana(spelling.FirstRune(b))
}

func (r *reader) isUnknown(piece string) bool {
	return r.costOf(spelling.Fold(piece)) == unknownCost && !isHan(spelling.FirstRune(piece))
}

// isStrayThai reports a consonant that is left over, and is no word.
func (r *reader) isStrayThai(piece string) bool {
	return utf8.RuneCountInString(piece) == 1 && "ก" <= piece && piece <= "ฮ" && piece != "ณ" && !r.users.Has(piece)
}

// isLoneKanji leaves out the numerals and counters, which [words] lists. Other
// kanji are read one way alone and another in a compound.
func (r *reader) isLoneKanji(piece string) bool {
	return utf8.RuneCountInString(piece) == 1 && spelling.Every(piece, isHan) && r.fitted != nil && r.fitted.G2P != nil && !r.rules.Lists(piece)
}

func isKatakana(c rune) bool { return c == 'ー' || unicode.Is(unicode.Katakana, c) }

func (r *reader) costOf(key string) int {
	letters := utf8.RuneCountInString(key)
	switch known := letters <= maxListedLetters && (r.fitted.has(key) || r.rules.Lists(key)) && !r.isStrayThai(key); {
	case r.users.Has(key):
		return usersCost
	case known && letters == 1:
		return singleCost
	case known:
		return knownCost
	}
	return unknownCost
}

func (r *reader) cheapestCut(stretch string) []string {
	cuts := possibleCuts(stretch)
	costs, previous := make([]int, len(cuts)), make([]int, len(cuts))
	folded := spelling.Fold(stretch) == stretch
	for end := 1; end < len(cuts); end++ {
		costs[end] = math.MaxInt
		for start := end - 1; start >= max(0, end-maxWordLetters); start-- {
			word := stretch[cuts[start]:cuts[end]]
			if !folded {
				word = spelling.Fold(word)
			}
			cost := r.costOf(word)
			if cost == unknownCost && start < end-1 && !isKatakanaRun(stretch, cuts[start], cuts[end]) {
				continue
			}
			if cost == usersCost { // the longer, the better
				cost -= knownCost * (end - start - 1)
			}
			if costs[start]+cost <= costs[end] {
				costs[end] = costs[start] + cost
				previous[end] = start
			}
		}
	}
	var words []string
	for end := len(cuts) - 1; end > 0; end = previous[end] {
		words = append(words, stretch[cuts[previous[end]]:cuts[end]])
	}
	slices.Reverse(words)
	return words
}

// isKatakanaRun reports a whole run of katakana, which is likely one loan word.
func isKatakanaRun(text string, start, end int) bool {
	return isKatakana(spelling.FirstRune(text[start:])) && !isKatakana(spelling.LastRune(text[:start])) &&
		!isKatakana(spelling.FirstRune(text[end:])) && spelling.Every(text[start:end], isKatakana)
}

// possibleCuts lists the offsets at which a word may start, and the end.
func possibleCuts(stretch string) []int {
	const (
		neverFirst = "ゃゅょぁぃぅぇぉャュョァィゥェォッーｰﾞﾟ々ะาำๅฯ"
		neverLast  = "เแโใไั"
	)
	cuts := []int{0}
	for at, letter := range stretch {
		silenced := strings.HasPrefix(stretch[at+utf8.RuneLen(letter):], "์")
		if at > 0 && !unicode.IsMark(letter) && !silenced && !strings.ContainsRune(neverFirst, letter) &&
			!strings.ContainsRune(neverLast, spelling.LastRune(stretch[:at])) {
			cuts = append(cuts, at)
		}
	}
	return append(cuts, len(stretch))
}

// inParts reads unspaced text that is not one known word, such as a number
// written out or a name, as the words that it is made of. It is nil if there is one.
func (r *reader) inParts(text string) [][]string {
	if !spelling.Every(text, isUnspaced) || len(r.cheapestCut(text)) == 1 {
		return nil
	}
	return pronounce.Chain(pronounce.Map(r.words(text), r.joined)...)
}

// joined reads a word that may have been put together from pieces, as a whole and piece by piece.
func (r *reader) joined(word string) [][]string {
	pieces := r.cheapestCut(word)
	inTurn := r.rules.Resound(pronounce.Chain(pronounce.Map(pieces, r.letters)...))
	switch {
	case len(pieces) > 1 && strings.HasSuffix(pieces[0], "っ") && inTurn != nil:
		return inTurn
	case len(pieces) > 1 && r.isLoneKanji(pieces[0]):
		return pronounce.Merge(nil, r.letters(word), pronounce.First(inTurn, maxResounded))
	}
	return r.letters(word)
}
