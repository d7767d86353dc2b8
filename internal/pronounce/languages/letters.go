package languages

// A word in the language's own script: its rules, and the lists and the G2P that tools/fit-languages makes.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/spelling"
)

// Regular is what a word list gives as the pronunciation of a word that its
// letters get right.
const Regular = "regular"

// A Fitted is what was learnt from a language's dictionary. Its methods work on nil.
type Fitted struct {
	// Words holds the words that the G2P gets wrong.
	Words *lexicon.Dictionary
	// G2P is nil if Words gives each character's readings.
	G2P *g2p.Model
	// Vocabulary knows the words that the G2P gets right, where text has no spaces. It may be nil.
	// It holds no spellings, and takes about one other run of letters in 25,000 for a word.
	Vocabulary *bloom.BloomFilter
	// simplified gives the Chinese characters that Words and Vocabulary have for traditional ones.
	simplified map[rune]rune
}

// WithFitted returns a built-in language with other fitted data, for measuring it.
func WithFitted(code string, f *Fitted) *Language {
	l := *builtIn(code)
	l.fitted = f
	return &l
}

func openFitted(name string) (*Fitted, error) {
	if name == "" {
		return nil, nil
	}
	words, err := lexicon.Embedded(file("data/" + name + ".words"))
	if err != nil {
		return nil, fmt.Errorf("nothing is fitted for %.40q; remove the setting \"fitted\"", name)
	}
	f := &Fitted{Words: words, simplified: map[rune]rune{}}
	for pair := range slices.Chunk([]rune(file("data/"+name+".simplified")), 2) {
		f.simplified[pair[0]] = pair[1]
	}
	if data := file("data/" + name + ".g2p"); data != "" {
		f.G2P, err = g2p.Load(data)
	}
	if data := file("data/" + name + ".vocabulary"); data != "" && err == nil {
		f.Vocabulary = &bloom.BloomFilter{}
		_, err = f.Vocabulary.ReadFrom(strings.NewReader(data))
	}
	return f, err
}

func (f *Fitted) find(key string) [][]string {
	if f == nil {
		return nil
	}
	found := f.Words.Find(key)
	if character, size := utf8.DecodeRuneInString(key); size == len(key) && f.simplified[character] != 0 {
		return pronounce.Merge(found, f.Words.Find(string(f.simplified[character])))
	}
	if found == nil && f.Vocabulary != nil && f.Vocabulary.TestString(key) {
		return [][]string{{Regular}}
	}
	return found
}

// lookUp finds a word in traditional characters as the simplified one if it can, and returns the spelling that it was found under.
func (f *Fitted) lookUp(key string) (spelled string, found [][]string) {
	if f != nil && len(f.simplified) > 0 && utf8.RuneCountInString(key) > 1 {
		if spelled = strings.Map(func(r rune) rune { return cmp.Or(f.simplified[r], r) }, key); spelled != key && f.find(spelled) != nil {
			return spelled, f.find(spelled)
		}
	}
	return key, f.find(key)
}

func (f *Fitted) has(key string) bool {
	_, found := f.lookUp(key)
	return found != nil
}

func (f *Fitted) knows(letter rune) bool {
	return f != nil && (f.G2P != nil && f.G2P.Knows(letter) || isHan(letter) && f.has(string(letter)))
}

// exceptions returns a word's own pronunciations, with the guess where they allow it.
func (f *Fitted) exceptions(key string) [][]string {
	key, listed := f.lookUp(key)
	if at := slices.IndexFunc(listed, func(phones []string) bool { return phones[0] == Regular }); at >= 0 {
		listed = slices.Replace(listed, at, at+1, pronounce.First(f.guess(key), 1)...)
	}
	return withErhua(key, pronounce.Merge(nil, listed))
}

func (f *Fitted) guess(key string) [][]string {
	switch {
	case f != nil && f.G2P != nil:
		return f.G2P.Guess(key)
	case spelling.Every(key, isHan):
		return withErhua(key, pronounce.Chain(pronounce.Map(strings.Split(key, ""), f.find)...))
	}
	return nil
}

// maxResounded bounds the variants of a guess, since the search pays for each.
const maxResounded = 8

// resound takes what was fitted through the language's rules. It is either
// phones, or with "respell: letters" a spelling such as pinyin.
func (l *Language) resound(found [][]string) [][]string {
	most, read := maxResounded, func(phones []string) [][]string { return l.rules.Resound([][]string{phones}) }
	if l.speaksPinyin() {
		most, read = pronounce.MaxPronunciations, func(syllables []string) [][]string { return l.rules.Pronounce(strings.Join(syllables, "")) }
	}
	// Each comes before any variant of another, so that none is crowded out.
	return pronounce.First(pronounce.Merge(nil, pronounce.Interleave(pronounce.Map(found, read)...)), most)
}

const maxCliticLetters = 3

// listed returns the pronunciations of a word that the letters alone would get wrong.
func (l *Language) listed(key string) [][]string {
	return pronounce.FirstOf(l.rules.Listed(key), l.resound(l.fitted.exceptions(key)))
}

// letters reads a word that is all in the language's own script.
func (l *Language) letters(word string) [][]string {
	key := l.key(word)
	if found := l.listed(key); found != nil {
		return found
	}
	if l.fitted != nil && strings.ContainsFunc(key, isVowelSign) {
		return l.vowelled(key)
	}
	found := l.resound(l.fitted.guess(key))
	if found == nil {
		return l.rules.Pronounce(word)
	}
	if parted := l.resound(l.withClitic(key)); parted != nil {
		return pronounce.Merge(parted, pronounce.First(found, 2))
	}
	return found
}

// withClitic reads a word as a stem and a clitic, which [words] lists with a
// hyphen. A dictionary of stems teaches a G2P nothing of those.
func (l *Language) withClitic(key string) [][]string {
	const shortestStem = 2
	stem := func(key string) [][]string {
		if found := pronounce.FirstOf(l.rules.Listed(key), l.fitted.exceptions(key)); found != nil {
			return found
		}
		return pronounce.Merge(pronounce.First(l.withClitic(key), 2), l.fitted.guess(key))
	}
	letters := []rune(key)
	for size := min(maxCliticLetters, len(letters)-shortestStem); size > 0; size-- {
		if clitic := l.rules.Listed(string(letters[:size]) + "-"); clitic != nil {
			return pronounce.Chain(clitic, stem(string(letters[size:])))
		}
		if clitic := l.rules.Listed("-" + string(letters[len(letters)-size:])); clitic != nil {
			return pronounce.Chain(stem(string(letters[:len(letters)-size])), clitic)
		}
	}
	return nil
}

// Arabic words with vowel signs. The G2P knows only words without any.

const (
	fathatan = '\u064b'
	sukun    = '\u0652'
)

func isVowelSign(r rune) bool { return fathatan <= r && r <= sukun || r == '\u0670' }

// WithoutVowelSigns drops Arabic's marks for short vowels, their absence and doubling.
func WithoutVowelSigns(word string) string {
	return strings.Join(strings.FieldsFunc(word, isVowelSign), "")
}

// vowelled reads a word by its signs, and as it would be without them.
func (l *Language) vowelled(key string) [][]string {
	guessed := l.letters(WithoutVowelSigns(key))
	switch {
	case isFullyVowelled(key):
		return pronounce.Merge(nil, l.rules.Pronounce(key), pronounce.First(guessed, 1))
	case strings.ContainsRune(key, fathatan): // the ending -an, which even plain text marks
		guessed = pronounce.Merge(l.resound(l.withClitic(key)), guessed)
	}
	return pronounce.Merge(nil, guessed, pronounce.First(l.rules.Pronounce(key), 2))
}

// isFullyVowelled reports a sign wherever one is needed, and none that cannot be.
func isFullyVowelled(word string) bool {
	const longVowels = "اآٱىوي"
	letters := []rune(word)
	for i, letter := range letters[:len(letters)-1] {
		next := letters[i+1]
		isArticle := letter == 'ل' && i > 0 && strings.ContainsRune("اٱ", letters[i-1])
		switch {
		case isVowelSign(letter):
			beforeArticle := i == 1 && strings.HasPrefix(string(letters[i+1:]), "ال")
			if next == 'ا' && !beforeArticle && !strings.ContainsRune("\u064b\u064e\u0651", letter) || i == 1 && letter == sukun {
				return false
			}
		case !isVowelSign(next) && !isArticle && !strings.ContainsRune(longVowels, letter) && !strings.ContainsRune(longVowels, next):
			return false
		}
	}
	return true
}
