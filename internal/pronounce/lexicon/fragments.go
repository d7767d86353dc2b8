package lexicon

// Pronouncing the start of a word, in any language. A few letters alone would
// be read as their names, so the language is asked for a made-up word that
// begins with them, and the made-up part is taken off again.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// restartWords is how soon after a fragment the word that was meant is looked for.
const restartWords = 4

// A fragment is the letters that were said, and the word that was meant. Either may be empty.
type fragment struct {
	said, meant string
	stutters    int // how often it is said before the whole word, as in w-w-what
}

// fragmentAt reports whether words[i] was cut off, or opens with a stutter.
func fragmentAt(words []transcript.Token, i int) (f fragment, ok bool) {
	if f.said, f.meant, ok = words[i].Fragment(); !ok {
		return stutterOf(words[i])
	}
	for _, next := range words[i+1 : min(len(words), i+1+restartWords)] {
		if _, _, cutOff := next.Fragment(); f.meant == "" && !cutOff && strings.HasPrefix(next.Key(), f.said) {
			f.meant = next.Key()
		}
	}
	return f, true
}

func stutterOf(word transcript.Token) (f fragment, ok bool) {
	pieces := strings.Split(word.Key(), "-")
	last := len(pieces) - 1
	f = fragment{said: pieces[0], meant: pieces[last], stutters: last}
	repeats := !slices.ContainsFunc(pieces[:last], func(piece string) bool { return piece != f.said })
	return f, repeats && last <= restartWords && spelling.Every(f.said, unicode.IsLetter) && len(f.said) < len(f.meant) && strings.HasPrefix(f.meant, f.said)
}

// vowels has those of the alphabets in which words are made up.
const vowels = "aeiouyаеёиоуыэюяіїєαεηιουω"

func isVowel(r rune) bool {
	return strings.ContainsRune(vowels, spelling.FirstRune(spelling.WithoutAccents(string(r))))
}

// madeUpEndings returns ways to go on from some letters, with one phone to a letter in nearly any language.
func madeUpEndings(said string) []string {
	for script, endings := range map[*unicode.RangeTable][]string{unicode.Latin: {"na", "ana", "ina"}, unicode.Cyrillic: {"на", "ана", "ина"}, unicode.Greek: {"να", "ανα", "ινα"}} {
		if last := spelling.LastRune(said); unicode.Is(script, last) && isVowel(last) {
			return endings[:1]
		} else if unicode.Is(script, last) {
			return endings[1:]
		}
	}
	return nil
}

// pronounceFragments corrects the answers for the words that are fragments, unless a dictionary has one with its sign.
func (l *Lexicon) pronounceFragments(words []transcript.Token, answers []pronounce.Answer) {
	if _, verbatim := l.language.Orthography(l.dictionaries).(interface{ Verbatim() bool }); verbatim {
		return
	}
	known := map[string][][]string{}
	alone := func(text string) [][]string { // but for a word after it, without which I would be a heading
		if tokens := transcript.SplitWords(text+", a", pronounce.Spaced{Dictionaries: l.dictionaries}); known[text] == nil && len(tokens) == 2 {
			said, _ := l.language.Pronounce(tokens, l.dictionaries) // the language has just served for the whole text
			known[text] = said[0].Pronunciations
		}
		return known[text]
	}
	for i, word := range words {
		switch f, ok := fragmentAt(words, i); {
		case !ok || !spelling.Every(word.Key(), spelling.IsWordRune) && l.dictionaries.Has(word.Key()):
		case f.stutters == 0:
			answers[i] = pronounce.Known(f.pronunciations(alone))
		default:
			slots := append(slices.Repeat([][][]string{f.pronunciations(alone)}, f.stutters), alone(f.meant))
			answers[i] = pronounce.Either(pronounce.Known(pronounce.Chain(slots...)), answers[i]) // t-test
		}
	}
}

func (f fragment) pronunciations(alone func(text string) [][]string) [][]string {
	var guesses, whole [][]string
	endings := madeUpEndings(f.said)
	for _, ending := range endings {
		phones := pronounce.Usual(alone(f.said + ending))
		if count := len(phones) - utf8.RuneCountInString(ending); count > 0 {
			guesses = append(guesses, phones[:count])
		}
	}
	letters := utf8.RuneCountInString(f.said)
	for _, phones := range alone(f.said) {
		if endings == nil || strings.ContainsFunc(f.said, isVowel) && (len(phones) <= letters || letters > 3) {
			whole = append(whole, phones) // "well-" was said in full
		}
	}
	var starts [][]string
	for _, phones := range alone(f.meant) {
		for count := 1; count <= len(phones); count++ {
			asLong := func(guess []string) bool { return len(guess) == count }
			if slices.ContainsFunc(guesses, asLong) || guesses == nil && (f.said == "" || count <= letters) {
				starts = append(starts, phones[:count])
			}
		}
	}
	return pronounce.Merge(nil, starts, whole, guesses)
}
