package pronounce

// The steps from a typed word to its pronunciations that languages share.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

const (
	maxWordBytes   = 300
	zeroWidthSpace = "\u200b"
)

// An editor's brackets go, and № is kept from being opened into "No".
var beforePlain = strings.NewReplacer("[", "", "]", "", "№", "#")

// FromTyped undoes a word's typography, keeps its case, and has it pronounced.
func FromTyped(text string, d Dictionaries, pronounce func(word string) Answer) Answer {
	if len(text) > maxWordBytes {
		return Answer{}
	}
	word := beforePlain.Replace(text)
	if strings.Contains(word, zeroWidthSpace) && d.LookUp(spelling.Fold(word)) == nil {
		word = strings.ReplaceAll(word, zeroWidthSpace, "-")
	}
	word = spelling.Plain(word)
	if stem, rest, ok := strings.Cut(word, "("); ok && stem != "" && d.LookUp(spelling.Lower(word)) == nil {
		if ending, ok := strings.CutSuffix(rest, ")"); ok && len(ending) <= 3 && spelling.Every(ending, unicode.IsLetter) { // friend(s)
			return Either(pronounce(stem), pronounce(stem+ending))
		}
	}
	return pronounce(word)
}

type entries interface {
	Has(key string) bool
	LookUp(key string) [][]string
}

// FromPieces answers for a word that no dictionary has, by cutting it at its
// joints and having each piece said in turn, or else by dropping its apostrophes.
func FromPieces(word string, d entries, say func(pieces []string, i int) Answer) Answer {
	pieces := split(word, d)
	answers := make([]Answer, len(pieces))
	for i, piece := range pieces {
		if IsSign(piece) && !spelling.IsJoiner(spelling.FirstRune(piece)) && d.LookUp(piece) != nil {
			answers[i] = Either(Known(d.LookUp(piece)), Silence())
		} else {
			answers[i] = say(pieces, i)
		}
	}
	spoken := inTurn(pieces, answers)
	key := spelling.Lower(word)
	closed := strings.ReplaceAll(key, "-", "") // to-day
	switch {
	case spoken.Pronunciations == nil:
		return Known(d.LookUp(strings.ReplaceAll(key, "'", "")))
	case strings.ContainsAny(key, spelling.Digits) || !d.Has(closed):
		return spoken
	case spoken.Guessed:
		return Known(d.LookUp(closed))
	}
	return Either(Known(d.LookUp(closed)), spoken)
}

// IsSign reports a piece that has no letter or digit.
func IsSign(piece string) bool { return !strings.ContainsFunc(piece, spelling.IsWordRune) }

// IsBetweenNumbers reports a piece with digits on both sides.
func IsBetweenNumbers(pieces []string, i int) bool {
	return i > 0 && i+1 < len(pieces) && unicode.IsDigit(spelling.LastRune(pieces[i-1])) && unicode.IsDigit(spelling.FirstRune(pieces[i+1]))
}

// Silence is the answer for a piece that is not said.
func Silence() Answer { return Known([][]string{{}}) }

// split cuts a word at the first kind of joint that it has: hyphens, other
// signs, signs inside numbers, a change between letters and digits, a capital
// after a small letter, an elision. A sign is a piece of its own.
func split(word string, d entries) []string {
	at := []rune(" " + word + " ")
	digit := func(i int) bool { return unicode.IsDigit(at[i]) }
	sign := func(i int) bool { return !spelling.IsWordRune(at[i]) && at[i] != '\'' }
	inNumber := func(i int) bool {
		return digit(i+1) && (spelling.IsCurrency(at[i]) || digit(i-1) && strings.ContainsRune(".,:", at[i]))
	}
	for _, startsPiece := range []func(i int) bool{
		func(i int) bool { return spelling.IsJoiner(at[i-1]) || spelling.IsJoiner(at[i]) },
		func(i int) bool { return sign(i-1) && !inNumber(i-1) || sign(i) && !inNumber(i) },
		func(i int) bool { return digit(i-2) && at[i-1] == '\'' || digit(i-1) && at[i] == '\'' },
		func(i int) bool {
			return unicode.IsLetter(at[i-1]) && digit(i) || digit(i-1) && unicode.IsLetter(at[i])
		},
		func(i int) bool { return sign(i-1) || sign(i) },
		func(i int) bool { return unicode.IsLower(at[i-1]) && unicode.IsUpper(at[i]) && i != 3 },       // not McAdam, which the G2P knows better
		func(i int) bool { return at[i-1] == '\'' && i > 2 && d.Has(spelling.Lower(string(at[1:i]))) }, // l'homme
	} {
		var pieces []string
		for start, i := 1, 2; i < len(at); i++ {
			if i == len(at)-1 || startsPiece(i) {
				pieces, start = append(pieces, string(at[start:i])), i
			}
		}
		if len(pieces) > 1 {
			return pieces
		}
	}
	return nil
}

// InCapitals reports a text that has no small letter.
func InCapitals(words []transcript.Token) bool {
	return !slices.ContainsFunc(words, func(w transcript.Token) bool { return strings.ContainsFunc(w.Text(), unicode.IsLower) })
}
