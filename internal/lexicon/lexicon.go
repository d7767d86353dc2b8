package lexicon

import (
	"slices"
	"strings"
)

// A Word is one typed word and the ways it may be said.
type Word struct {
	Text           string     // as typed, without surrounding punctuation
	Pronunciations [][]string // likeliest first; none if unknown and unguessable
	Guessed        bool       // from the spelling, since no dictionary or rule covers it
	Speaker        string     // from the last tag such as "ANNA:"
}

// A Lexicon finds the pronunciations of a text. It is safe for concurrent use.
type Lexicon struct {
	dictionaries []*Dictionary
	english      bool
}

// New stacks dictionaries. The first that has a word gives its pronunciations,
// and the first guesser that knows an unknown word's letters guesses it. The
// English rules for numbers, abbreviations and endings apply only if [English]
// is among them.
func New(dictionaries ...*Dictionary) *Lexicon {
	l := &Lexicon{}
	for _, d := range dictionaries {
		if d != nil {
			l.dictionaries = append(l.dictionaries, d)
			l.english = l.english || d.english
		}
	}
	return l
}

// Words returns one Word for each typed word. Punctuation, notes such as
// [laughs] and <noise>, and speaker tags are not words. The caller owns the
// result.
func (l *Lexicon) Words(text string) []Word {
	type question struct {
		text   string
		around context
	}
	answers := map[question]answer{}
	tokens := l.tokenise(text)
	words := make([]Word, len(tokens))
	capitals := allInCapitals(tokens)
	for i, t := range tokens {
		q := question{text: t.text()}
		if l.english {
			q.around = contextOf(tokens, i)
			q.around.amongCapitals = capitals
		}
		a, asked := answers[q]
		if !asked {
			a = l.pronounceTyped(q.text, q.around)
			answers[q] = a
		}
		words[i] = Word{Text: q.text, Pronunciations: deepCopy(a.pronunciations), Guessed: a.guessed, Speaker: t.speaker}
	}
	return words
}

func deepCopy(pronunciations [][]string) [][]string {
	copied, all := slices.Clone(pronunciations), slices.Concat(pronunciations...)
	for i, phones := range copied {
		copied[i], all = all[:len(phones):len(phones)], all[len(phones):]
	}
	return copied
}

// Knows reports whether a dictionary has the token, or each part of a
// hyphenated one, whatever its case, accents, punctuation or possessive ending.
// It does not count numbers or guesses.
func (l *Lexicon) Knows(token string) bool {
	tokens := l.trim(splitTokens(nil, token, ""))
	for _, t := range tokens {
		key := fold(t.text())
		if l.lookUp(key) != nil {
			continue
		}
		if l.english {
			key = strings.TrimSuffix(key, "'s")
		}
		for part := range strings.FieldsFuncSeq(key, isJoiner) {
			if l.lookUp(part) == nil {
				return false
			}
		}
	}
	return len(tokens) > 0
}

// find returns a folded spelling's pronunciations and the dictionary they are from.
func (l *Lexicon) find(key string) ([][]string, *Dictionary) {
	for _, d := range l.dictionaries {
		if found := d.table.find(key); found != nil {
			return found, d
		}
	}
	return nil, nil
}

func (l *Lexicon) has(key string) bool {
	_, d := l.find(key)
	return d != nil
}

// lookUp is find for a spelling that may differ from the dictionary's in its
// accents, its underscores, or a mark at one end.
func (l *Lexicon) lookUp(key string) [][]string {
	found, _ := l.lookUpSource(key)
	return found
}

func (l *Lexicon) lookUpSource(key string) ([][]string, *Dictionary) {
	if every(key, func(r rune) bool { return 'a' <= r && r <= 'z' }) {
		return l.find(key)
	}
	hyphenated := strings.ReplaceAll(key, "_", "-")
	bare := strings.Trim(hyphenated, "'.")
	if strings.ContainsAny(bare, digits) {
		bare = hyphenated // .5 is not 5
	}
	spellings := []string{key, hyphenated, withoutAccents(hyphenated), bare, withoutAccents(bare)}
	for _, d := range l.dictionaries {
		for i, spelling := range spellings {
			if slices.Index(spellings, spelling) < i {
				continue
			}
			if found := d.table.find(spelling); found != nil {
				return found, d
			}
		}
	}
	return nil, nil
}
