package main

// Fitting a pruned G2P to a dictionary, and listing the words that it gets wrong.

import (
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

// ngrams has the size of the G2P of each language that something is fitted for, or 0 if it has only a word list.
var ngrams = map[string]int{"ar": 40_000, "fr": 60_000, "pt": 25_000, "pt-BR": 25_000, "sv": 40_000, "ja": 70_000, "th": 50_000, "zh": 0, "en-GB": 0}

// isUnspaced reports a language that needs a vocabulary, for parting text.
func isUnspaced(code string) bool { return code == "ja" || code == "th" || code == "zh" }

// broadening holds, for each dictionary, the rules that respell its phones as ours.
//
//go:embed broadening/*.rules
var broadening embed.FS

// A dictionary gives the pronunciations of folded spellings.
type dictionary map[string][][]string

// read returns a language's dictionary as it is written, and its file, if there is one.
func read(folder, code string) (d dictionary, path string) {
	paths := must(filepath.Glob(filepath.Join(*dictionaries, folder, code+".*.dict")))
	if paths == nil {
		return nil, ""
	}
	d = dictionary{}
	for _, entry := range entries(paths[0], `(?m)^([^\s<[]+)[ \t]+(\S.*)`) {
		key := strings.TrimFunc(spelling.Fold(entry[1]), func(r rune) bool { return !spelling.IsWordRune(r) && r != '\'' })
		key = languages.WithoutVowelSigns(key) // the Arabic dictionary's often contradict its phones
		if key != "" && !strings.ContainsFunc(key, unicode.IsNumber) {
			d[key] = pronounce.Merge(d[key], [][]string{strings.Fields(entry[2])})
		}
	}
	return d, paths[0]
}

func (d dictionary) keys() []string { return slices.Sorted(maps.Keys(d)) }

func (d dictionary) where(wanted func(key string) bool) dictionary {
	some := maps.Clone(d)
	maps.DeleteFunc(some, func(key string, _ [][]string) bool { return !wanted(key) })
	return some
}

func (d dictionary) broadened(code string) dictionary {
	page := must(rules.Parse(string(must(broadening.ReadFile("broadening/"+code+".rules"))), languages.Source))
	plain := func(symbol string) string {
		if code == "sv" { // its accents are marked on too few words to be learnt
			symbol = strings.TrimRight(symbol, "˥˦˧˨˩")
		}
		return phone.Plain(symbol, phone.IPA)
	}
	broad := dictionary{}
	for key, pronunciations := range d {
		if found := page.Resound(pronounce.Map(pronunciations, func(phones []string) []string { return pronounce.Map(phones, plain) })); found != nil {
			broad[key] = found
		}
	}
	return broad
}

func fitWords(code string) {
	d, _ := read("", code)
	f, name := fit(code, d), "languages/data/"+code
	if f == nil {
		return
	}
	write(name+".words", must(f.Words.MarshalBinary()))
	if f.Vocabulary != nil {
		write(name+".vocabulary", must(f.Vocabulary.MarshalBinary()))
	}
	if f.G2P != nil {
		write(name+".g2p", []byte(f.G2P.Encode()))
	}
}

// fit returns nil for a language whose rules are enough.
func fit(code string, d dictionary) *languages.Fitted {
	if _, wanted := ngrams[code]; !wanted {
		return nil
	}
	f := &languages.Fitted{}
	switch d = d.broadened(code); code {
	case "zh":
		d = mandarin(d)
	case "en-GB":
		d = british(d)
	default:
		f.G2P = g2p.TrainPruned(d.examples(code), ngrams[code])
		d = d.exceptions(f.G2P, isUnspaced(code))
	}
	var text strings.Builder
	var regular []string
	for _, key := range d.keys() {
		if len(d[key]) == 1 && d[key][0][0] == languages.Regular {
			regular = append(regular, key)
			continue
		}
		for _, phones := range d[key] {
			fmt.Fprintf(&text, "%s\t%s\n", key, strings.Join(phones, " "))
		}
	}
	if isUnspaced(code) {
		const bitsPerWord, bitsTested = 24, 8
		f.Vocabulary = bloom.New(uint(bitsPerWord*len(regular)), bitsTested)
		for _, word := range regular {
			f.Vocabulary.AddString(word)
		}
	}
	f.Words = must(lexicon.ParseDictionary(text.String()))
	return f
}

// examples leaves out compounds, which are read piece by piece, and Latin words in other scripts.
func (d dictionary) examples(code string) dictionary {
	latin := !slices.Contains([]string{"ar", "ja", "th"}, code)
	return d.where(func(key string) bool {
		return spelling.Every(key, func(r rune) bool { return spelling.IsWordRune(r) && unicode.Is(unicode.Latin, r) == latin })
	})
}

// exceptions lists the words whose first guess the dictionary does not allow.
func (d dictionary) exceptions(model *g2p.Model, unspaced bool) dictionary {
	listed := dictionary{}
	regular := [][]string{{languages.Regular}}
	for key, pronunciations := range d.where(func(key string) bool { return spelling.Every(key, spelling.IsWordRune) }) {
		guesses := model.Guess(key)
		allGuessed := !slices.ContainsFunc(pronunciations, func(phones []string) bool { return !pronounce.Holds(guesses, phones) })
		switch firstIsRight := guesses != nil && pronounce.Holds(pronunciations, guesses[0]); {
		case unspaced && utf8.RuneCountInString(key) == 1: // alone, a character may have the reading of its compounds
			listed[key] = pronounce.Merge(pronunciations, guesses)
		case !firstIsRight && (unspaced || guesses == nil):
			listed[key] = pronunciations
		case !firstIsRight: // the dictionaries have slips too
			listed[key] = slices.Concat(pronunciations, regular)
		case unspaced || !allGuessed:
			others := slices.DeleteFunc(slices.Clone(pronunciations), func(phones []string) bool { return slices.Equal(phones, guesses[0]) })
			listed[key] = slices.Concat(regular, others)
		}
	}
	return listed
}

// pronounceIn returns a language's pronunciations of a word.
func pronounceIn(l pronounce.Language, word string) [][]string {
	words := lexicon.For(l).Words(word + ", a") // alone, v would be a heading
	return pronounce.Chain(pronounce.Map(words[:len(words)-1], func(w lexicon.Word) [][]string { return w.Pronunciations })...)
}

// british keeps the words that the American dictionary and the rules get wrong, but for weak vowels, on which no two dictionaries agree.
func british(d dictionary) dictionary {
	weak, byRule, listed := strings.NewReplacer("ɪ", "", "ə", "", "ː", "", "ʌ", ""), languages.WithFitted("en-GB", nil), dictionary{}
	strong := func(phones []string) []string { return strings.Fields(weak.Replace(strings.Join(phones, " "))) }
	for key, pronunciations := range d {
		if lexicon.English().Find(key) != nil && !pronounce.Holds(pronounce.Map(pronunciations, strong), strong(pronounce.Usual(pronounceIn(byRule, key)))) {
			listed[key] = pronunciations[:1]
		}
	}
	return listed
}
