package pronounce

// The steps from a typed word to its pronunciations that languages share.

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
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

// FromPieces answers for a word that no dictionary has, by cutting it at its
// joints and having each piece said in turn, or else by dropping its apostrophes.
func FromPieces(word string, d Dictionaries, say func(pieces []string, i int) Answer) Answer {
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
func split(word string, d Dictionaries) []string {
	isSign := func(r rune) bool { return !spelling.IsWordRune(r) && r != '\'' }
	inNumber := func(before, r, after rune) bool {
		return unicode.IsDigit(after) && (spelling.IsCurrency(r) || unicode.IsDigit(before) && strings.ContainsRune(".,:", r))
	}
	signs := []func(before, r, after rune) bool{
		func(_, r, _ rune) bool { return spelling.IsJoiner(r) },
		func(before, r, after rune) bool { return isSign(r) && !inNumber(before, r, after) },
		func(before, r, after rune) bool { return r == '\'' && unicode.IsDigit(before) },
	}
	letters := []rune(" " + word + " ")
	cutWhere := func(isJoint func(i int) bool) []string {
		var pieces []string
		start := 1
		for i := 2; i < len(letters); i++ {
			if i == len(letters)-1 || isJoint(i) {
				pieces = append(pieces, string(letters[start:i]))
				start = i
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
		func(i int) bool { // not McAdam or DeVere, which the G2P knows better
			return unicode.IsLower(letters[i-1]) && unicode.IsUpper(letters[i]) && i != 3
		},
		func(i int) bool { return letters[i-1] == '\'' && i > 2 && d.Has(spelling.Lower(string(letters[1:i]))) }, // l'homme
	)
	for _, isJoint := range joints {
		if pieces := cutWhere(isJoint); len(pieces) > 1 {
			return pieces
		}
	}
	return nil
}
