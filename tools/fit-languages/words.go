package main

// Fitting a pruned G2P to a dictionary, and listing the words that it gets wrong.

import (
	"cmp"
	"embed"
	"fmt"
	"log"
	"maps"
	"os"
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

// A recipe says what is fitted for a language.
type recipe struct {
	ngrams   int
	unspaced bool // it needs a vocabulary, for parting text
}

var recipes = map[string]recipe{
	"ar": {ngrams: 40_000}, "fr": {ngrams: 60_000}, "pt": {ngrams: 25_000}, "pt-BR": {ngrams: 25_000}, "sv": {ngrams: 40_000},
	"ja": {ngrams: 70_000, unspaced: true}, "th": {ngrams: 50_000, unspaced: true},
	"zh": {unspaced: true}, "en-GB": {},
}

// broadening holds, for each dictionary, the rules that respell its phones as ours.
//
//go:embed broadening/*.rules
var broadening embed.FS

// A dictionary gives the pronunciations of folded spellings.
type dictionary map[string][][]string

func (s sources) path(folder, code string) string {
	paths, _ := filepath.Glob(filepath.Join(s.dictionaries, folder, code+".*.dict"))
	if len(paths) == 0 {
		return ""
	}
	return paths[0]
}

// read returns a language's dictionary as it is written, or nil if there is none.
func (s sources) read(folder, code string) (dictionary, error) {
	path := s.path(folder, code)
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	d := dictionary{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || strings.ContainsAny(fields[0], "<[") {
			continue
		}
		key := strings.TrimFunc(spelling.Fold(fields[0]), func(r rune) bool { return !spelling.IsWordRune(r) && r != '\'' })
		key = languages.WithoutVowelSigns(key) // the Arabic dictionary's often contradict its phones
		if key != "" && !strings.ContainsFunc(key, unicode.IsNumber) {
			d[key] = pronounce.Merge(d[key], [][]string{fields[1:]})
		}
	}
	return d, err
}

func (d dictionary) keys() []string { return slices.Sorted(maps.Keys(d)) }

func (d dictionary) broadened(code string) (dictionary, error) {
	text, _ := broadening.ReadFile("broadening/" + code + ".rules")
	rules, err := rules.Parse(string(text), languages.Source)
	if err != nil {
		return nil, fmt.Errorf("broadening/%s.rules: %w", code, err)
	}
	broad := dictionary{}
	for key, pronunciations := range d {
		var plain [][]string
		for _, phones := range pronunciations {
			phones = slices.Clone(phones)
			for i, symbol := range phones {
				phones[i] = phone.Plain(symbol, phone.IPA)
				if code == "sv" { // its accents are marked on too few words to be learnt
					phones[i] = strings.TrimRight(phones[i], "˥˦˧˨˩")
				}
			}
			plain = append(plain, phones)
		}
		if found := rules.Resound(plain); found != nil {
			broad[key] = found
		}
	}
	return broad, nil
}

func (s sources) fitWords(codes []string) error {
	for _, code := range codes {
		if _, fitted := recipes[code]; !fitted {
			continue
		}
		d, err := s.read("", code)
		if err != nil || d == nil {
			return fmt.Errorf("no dictionary for %s can be read from %q (%v); set -dictionaries", code, s.dictionaries, err)
		}
		f, err := s.fit(code, d)
		if err != nil {
			return err
		}
		files := map[string][]byte{}
		files[".words"], err = f.Words.MarshalBinary()
		if f.Vocabulary != nil && err == nil {
			files[".vocabulary"], err = f.Vocabulary.MarshalBinary()
		}
		if f.G2P != nil {
			files[".g2p"] = []byte(f.G2P.Encode())
		}
		for suffix, data := range files {
			if err := cmp.Or(err, s.write(dataFolder+code+suffix, data)); err != nil {
				return err
			}
		}
		log.Printf("%s: %d words listed", code, f.Words.Len())
	}
	return nil
}

func (s sources) fit(code string, narrow dictionary) (*languages.Fitted, error) {
	d, err := narrow.broadened(code)
	if err != nil {
		return nil, err
	}
	f := &languages.Fitted{}
	var listed dictionary
	switch code {
	case "zh":
		listed, err = s.mandarin(d)
	case "en-GB":
		listed = british(d)
	default:
		f.G2P = g2p.TrainPruned(d.examples(code), recipes[code].ngrams)
		listed = d.exceptions(f.G2P, recipes[code].unspaced)
	}
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	var regular []string
	for _, key := range listed.keys() {
		if len(listed[key]) == 1 && listed[key][0][0] == languages.Regular {
			regular = append(regular, key)
			continue
		}
		for _, phones := range listed[key] {
			fmt.Fprintf(&text, "%s\t%s\n", key, strings.Join(phones, " "))
		}
	}
	if recipes[code].unspaced {
		const bitsPerWord, bitsTested = 24, 8
		f.Vocabulary = bloom.New(uint(bitsPerWord*len(regular)), bitsTested)
		for _, word := range regular {
			f.Vocabulary.AddString(word)
		}
	}
	f.Words, err = lexicon.ParseDictionary(text.String())
	return f, err
}

// examples leaves out compounds, which are read piece by piece, and Latin words in other scripts.
func (d dictionary) examples(code string) []g2p.Entry {
	latin := !slices.Contains([]string{"ar", "ja", "th"}, code)
	var entries []g2p.Entry
	for _, key := range d.keys() {
		if strings.ContainsFunc(key, func(r rune) bool { return !spelling.IsWordRune(r) || unicode.Is(unicode.Latin, r) != latin }) {
			continue
		}
		for _, phones := range d[key] {
			entries = append(entries, g2p.Entry{Word: key, Phones: phones})
		}
	}
	return entries
}

// exceptions lists the words whose first guess the dictionary does not allow.
func (d dictionary) exceptions(model *g2p.Model, unspaced bool) dictionary {
	listed := dictionary{}
	regular := [][]string{{languages.Regular}}
	for key, pronunciations := range d {
		if !spelling.Every(key, spelling.IsWordRune) {
			continue
		}
		guesses := model.Guess(key)
		allGuessed := !slices.ContainsFunc(pronunciations, func(phones []string) bool { return !holds(guesses, phones) })
		switch firstIsRight := guesses != nil && holds(pronunciations, guesses[0]); {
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

func holds(pronunciations [][]string, phones []string) bool {
	return slices.ContainsFunc(pronunciations, func(p []string) bool { return slices.Equal(p, phones) })
}

// pronounceIn returns a language's pronunciations of a word.
func pronounceIn(l pronounce.Language, word string) [][]string {
	var slots [][][]string
	for _, w := range lexicon.For(l).Words(word) {
		slots = append(slots, w.Pronunciations)
	}
	return pronounce.Chain(slots...)
}

// british lists the words that the American dictionary and the rules get wrong.
func british(d dictionary) dictionary {
	byRule := languages.WithFitted("en-GB", nil)
	listed := dictionary{}
	for key, pronunciations := range d {
		if lexicon.English().Find(key) == nil {
			continue
		}
		var score g2p.Score
		score.Add(weakened(pronounceIn(byRule, key)), weakened(pronunciations))
		if score.WrongWords > 0 {
			listed[key] = pronunciations[:1]
		}
	}
	return listed
}

// weakened merges the weak vowels, on which no two dictionaries agree.
func weakened(pronunciations [][]string) [][]string {
	merged := make([][]string, len(pronunciations))
	for i, phones := range pronunciations {
		merged[i] = strings.Fields(strings.NewReplacer("ɪ", "", "ə", "", "ː", "", "ʌ", "").Replace(strings.Join(phones, " ")))
	}
	return merged
}
