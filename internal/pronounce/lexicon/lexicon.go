// Package lexicon keeps pronouncing dictionaries, and stacks them for a language.
//
// A [Dictionary] is an immutable table that is searched in its stored form, so
// the built-in one costs nothing at start.
package lexicon

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// A Word is one typed word and the ways it may be said.
type Word struct {
	Text           string     // as typed, without surrounding punctuation
	Pronunciations [][]string // likeliest first; none if unknown and unguessable
	Guessed        bool       // from the spelling, since no dictionary or rule covers it
	Speaker        string     // from the last label such as "ANNA:"
	Token          int        // in the transcript
	// Readings has the words that each pronunciation says: "mister" for "Mr.", "" for the word as typed,
	// or [pronounce.Unsaid]. It is nil if all are as typed.
	Readings []string

	answer    pronounce.Answer
	language  pronounce.Language
	suggested func() syllable.Phonotactics // shared by the words of a text
}

// A Lexicon is a language over a stack of dictionaries. It is safe for concurrent use.
type Lexicon struct {
	language     pronounce.Language
	dictionaries stack
}

// New stacks dictionaries, for the language that one of them is built in for,
// or else for a language of which nothing more is known.
func New(dictionaries ...*Dictionary) *Lexicon {
	l := For(pronounce.Generic{}, dictionaries...)
	for _, d := range l.dictionaries {
		if d.language != nil {
			l.language = d.language
		}
	}
	return l
}

// For stacks dictionaries for a language, which has no others to fall back on.
func For(spoken pronounce.Language, dictionaries ...*Dictionary) *Lexicon {
	return &Lexicon{spoken, slices.DeleteFunc(slices.Clone(dictionaries), func(d *Dictionary) bool { return d == nil })}
}

// Parse parts a text into the language's words.
func (l *Lexicon) Parse(text string) *transcript.Transcript {
	return l.Read([]annotation.Turn{{Text: text}}, func(string) *Lexicon { return l }).Presumed()
}

// Read is [transcript.Read] in this language, and in the others that the turns name.
func (l *Lexicon) Read(turns []annotation.Turn, other func(code string) *Lexicon) *transcript.Transcript {
	orthographies := map[string]transcript.Orthography{}
	t := transcript.Read(turns, func(code string) transcript.Orthography {
		if own := cmp.Or(other(code), l); orthographies[code] == nil {
			orthographies[code] = own.language.Orthography(own.dictionaries)
		}
		return orthographies[code]
	})
	t.DefineMarks(l.dictionaries.Users().Has)
	return t
}

// Mark returns the pronunciations that a dictionary gives a mark, if any.
func (l *Lexicon) Mark(mark transcript.Token) [][]string {
	return l.dictionaries.Users().Find(mark.Key())
}

// Pronounce returns one Word for each of a transcript's. The caller owns the result.
func (l *Lexicon) Pronounce(t *transcript.Transcript) ([]Word, error) {
	tokens := t.Words()
	answers, err := l.language.Pronounce(tokens, l.dictionaries)
	if err != nil {
		return nil, err
	}
	l.pronounceFragments(tokens, answers)
	suggested := sync.OnceValue(func() syllable.Phonotactics { return l.suggested(answers) })
	words := make([]Word, 0, len(tokens))
	for i, token := range t.Tokens {
		if token.Kind == transcript.Word {
			a := answers[len(words)]
			w := Word{token.Text(), pronounce.Map(a.Pronunciations, slices.Clone), a.Guessed, token.Speaker, i, nil, a, l.language, suggested}
			if a.Readings != nil {
				w.Readings = pronounce.Map(a.Pronunciations, a.WordsOf)
			}
			words = append(words, w)
		}
	}
	return words, nil
}

// Words parses and pronounces a text. It returns none if the language fails.
func (l *Lexicon) Words(text string) []Word {
	words, _ := l.Pronounce(l.Parse(text))
	return words
}

// Knows reports whether a dictionary has the token, or each part of a
// hyphenated one, whatever its case, accents, punctuation or possessive ending.
// It does not count numbers or guesses.
func (l *Lexicon) Knows(token string) bool {
	unknown := func(key string) bool { return l.dictionaries.LookUp(key) == nil }
	words := transcript.SplitWords(token, l.language.Orthography(l.dictionaries))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word transcript.Token) bool {
		return unknown(word.Key()) && slices.ContainsFunc(strings.FieldsFunc(strings.TrimSuffix(word.Key(), "'s"), spelling.IsJoiner), unknown)
	})
}

// A stack implements [pronounce.Dictionaries].
type stack []*Dictionary

func (s stack) Has(key string) bool { return s.Find(key) != nil }

func (s stack) Find(key string) [][]string { return s.first(key) }

// first asks each dictionary in turn for all the spellings.
func (s stack) first(spellings ...string) [][]string {
	for _, d := range s {
		for _, key := range spellings {
			if found := d.Find(key); found != nil {
				return found
			}
		}
	}
	return nil
}

func (s stack) LookUp(key string) [][]string {
	hyphenated := strings.ReplaceAll(key, "_", "-")
	bare := strings.Trim(hyphenated, "'.")
	if strings.ContainsAny(bare, spelling.Digits) {
		bare = hyphenated // .5 is not 5
	}
	return s.first(slices.Compact([]string{key, hyphenated, spelling.WithoutAccents(hyphenated), bare, spelling.WithoutAccents(bare)})...)
}

func (s stack) Guess(key string) (guesses [][]string) {
	for _, d := range s {
		for _, key := range slices.Compact([]string{key, spelling.WithoutAccents(key)}) {
			if guesses == nil && d.g2p != nil {
				guesses = d.g2p().Guess(key)
			}
		}
	}
	return guesses
}

func (s stack) Users() pronounce.Dictionaries {
	if own := slices.IndexFunc(s, func(d *Dictionary) bool { return d.language != nil }); own >= 0 {
		return s[:own]
	}
	return s
}

// suggested has the onsets that the words of a text and of the user's dictionaries begin with.
func (l *Lexicon) suggested(answers []pronounce.Answer) syllable.Phonotactics {
	words := pronounce.Map(answers, func(a pronounce.Answer) []string { return pronounce.Usual(a.Pronunciations) })
	for _, d := range l.dictionaries.Users().(stack) {
		for _, pronunciations := range d.table.all() {
			words = append(words, pronunciations[0])
		}
	}
	return syllable.Suggested(words)
}

// Syllables parts the phones that the word was said with. They may have been respelled in
// IPA, or changed by the rules of running speech. A word with no nucleus has no syllable.
func (w Word) Syllables(phones []string) []syllable.Syllable {
	split := func(phones, cited []string) []syllable.Syllable {
		return w.language.Syllables(cmp.Or(w.answer.WordsOf(cited), w.Text), phones, w.suggested)
	}
	if len(w.answer.Pronunciations) == 0 {
		return nil
	} else if pronounce.Holds(w.answer.Pronunciations, phones) {
		return split(phones, phones)
	}
	said := phone.AllToIPA(phones)
	cited := pronounce.Least(w.answer.Pronunciations, func(cited []string) int { return match.Distance(phone.AllToIPA(cited), said) })
	syllables, asCited := split(phones, cited), split(cited, cited)
	if len(syllables) < len(asCited) { // a vowel was dropped, which may have left its place to a consonant
		marked := slices.Clone(said)
		for _, s := range (syllable.Phonotactics{Syllabic: strings.Fields("m n ŋ l ɹ r")}).Split(said) {
			marked[s.Nucleus] += "\u0329"
		}
		syllables = syllable.Describe(split(marked, cited), phones)
	}
	syllable.TakeStress(syllables, asCited)
	return syllables
}
