// How well a break between two words reads.

package annotation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
)

// proclitics are the words that belong with the next, by language.
var proclitics = map[string]string{
	"en": "a an the my your our their its of",
	"de": "der die das den dem des ein eine einen einem einer eines",
	"es": "el la los las un una unos unas del al de",
	"fr": "le la les un une des du au aux de",
	"it": "il lo la i gli le un uno una di del della",
	"nl": "de het een",
	"pt": "o a os as um uma do da de",
}

const (
	titles = "mr mrs ms messrs dr prof st mt rev gen capt col sgt lt sen gov hon sr sra mme mlle hr fr"
	links  = "and but or nor so because although though while when where which who that if unless until than as with without in on at for from to"
)

func isAmong(word, list string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// endsWith reports whether text ends with one of marks, but for quotes and brackets.
func endsWith(text, marks string) bool {
	return strings.ContainsRune(marks, spelling.LastRune(strings.TrimRight(text, `"'”’»)]」』`)))
}

func withoutOpening(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isTitle reports whether text is a title or an initial, which a name follows.
func isTitle(text string) bool {
	word, stopped := strings.CutSuffix(withoutOpening(text), ".")
	first, size := utf8.DecodeRuneInString(word)
	return isAmong(strings.ToLower(word), titles) && (stopped || unicode.IsUpper(first)) || stopped && size == len(word) && unicode.IsUpper(first) && first != 'I'
}

// isName reports whether text has a capital and then a small letter.
func isName(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first) && unicode.IsLower(spelling.FirstRune(text[size:]))
}

// breakCost is the cost of a break between two pieces.
func (t typesetter) breakCost(before, after piece) float64 {
	isBare := func(p piece) bool { return withoutOpening(p.text) == "" }
	first, _ := utf8.DecodeRuneInString(after.text)
	cost := float64(costBetweenWords)
	switch {
	case isTitle(before.text) || isAmong(strings.ToLower(withoutOpening(before.text)), t.proclitics):
		return costAfterProclitic
	case isBare(after) && strings.ContainsRune(`.,;:?!…»”)、。，`, first), isBare(before) && endsWith(before.text, "«“(¿¡"):
		return costAfterProclitic
	case before.sentence == 0 && !before.isTimed() && strings.HasSuffix(before.text, ":"): // a speaker's label
		return costAfterProclitic
	case endsWith(before.text, ",;:—–….?!、，；：。") || strings.HasSuffix(before.text, "--"):
		return 0
	case !after.spaced && first < unicode.MaxLatin1, isName(before.text) && isName(after.text):
		return costInCompound
	case isAmong(strings.ToLower(after.text), links):
		cost = costBeforeLink
	}
	if before.isTimed() && after.isTimed() {
		cost *= 1 - min(max(after.start-before.end, 0)/cuePauseSeconds, 1)
	}
	return cost
}
