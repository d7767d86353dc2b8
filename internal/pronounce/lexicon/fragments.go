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
	if !strings.Contains(word.Text(), "-") {
		return f, false
	}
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

// pronounceFragments corrects the answers for the words that are fragments.
func (l *Lexicon) pronounceFragments(words []transcript.Token, answers []pronounce.Answer) error {
	if _, verbatim := l.language.Orthography(l.dictionaries).(interface{ Verbatim() bool }); verbatim {
		return nil
	}
	fragments := map[int]fragment{}
	var asked []string
	for i, word := range words {
		if f, ok := fragmentAt(words, i); ok && !l.defines(word) {
			fragments[i] = f
			asked = append(asked, f.said, f.meant)
			for _, ending := range madeUpEndings(f.said) {
				asked = append(asked, f.said+ending)
			}
		}
	}
	if len(fragments) == 0 {
		return nil
	}
	slices.Sort(asked)
	known, err := l.pronounceAlone(slices.Compact(asked))
	for i, f := range fragments {
		starts := f.pronunciations(known)
		if f.stutters == 0 {
			answers[i] = pronounce.Known(starts)
			continue
		}
		slots := append(slices.Repeat([][][]string{starts}, f.stutters), known[f.meant])
		answers[i] = pronounce.Either(pronounce.Known(pronounce.Chain(slots...)), answers[i]) // t-test
	}
	return err
}

// defines reports a fragment that a dictionary has with its sign.
func (l *Lexicon) defines(word transcript.Token) bool {
	return !spelling.Every(word.Key(), spelling.IsWordRune) && l.dictionaries.Has(word.Key())
}

// pronounceAlone asks the language once for some spellings, each out of any context.
func (l *Lexicon) pronounceAlone(spellings []string) (map[string][][]string, error) {
	var words []transcript.Token
	for _, text := range spellings {
		if tokens := transcript.SplitWords(text+",", pronounce.Spaced{Dictionaries: l.dictionaries}); len(tokens) == 1 {
			words = append(words, tokens[0])
		}
	}
	answers, err := l.language.Pronounce(words, l.dictionaries)
	known := map[string][][]string{}
	for i, a := range answers {
		known[words[i].Text()] = a.Pronunciations
	}
	return known, err
}

func (f fragment) pronunciations(known map[string][][]string) [][]string {
	var guesses, whole [][]string
	endings := madeUpEndings(f.said)
	for _, ending := range endings {
		phones := pronounce.Usual(known[f.said+ending])
		if count := len(phones) - utf8.RuneCountInString(ending); count > 0 {
			guesses = append(guesses, phones[:count])
		}
	}
	letters := utf8.RuneCountInString(f.said)
	for _, phones := range known[f.said] {
		if endings == nil || strings.ContainsFunc(f.said, isVowel) && (len(phones) <= letters || letters > 3) {
			whole = append(whole, phones) // "well-" was said in full
		}
	}
	var starts [][]string
	for _, phones := range known[f.meant] {
		for count := 1; count <= len(phones); count++ {
			asLong := func(guess []string) bool { return len(guess) == count }
			if slices.ContainsFunc(guesses, asLong) || guesses == nil && (f.said == "" || count <= letters) {
				starts = append(starts, phones[:count])
			}
		}
	}
	return pronounce.Merge(nil, starts, whole, guesses)
}
