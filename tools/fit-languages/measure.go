package main

// Phone error against a dictionary, on words that nothing was fitted to.

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

func (s sources) isHeldOut(word string) bool {
	const folds = 10
	return int(crc32.ChecksumIEEE([]byte(word))%folds) == min(s.errors, 1)
}

// broadClasses are the letters that dictionaries use for one another.
var broadClasses = strings.Fields("aɑɐæ eɛ oɔɒ iɪj uʊw yʏɥ øœɵ əɜɘɤʌ ɨɯʉ rɾɹɻʀʁ lɫɭ bβɓ dɗ ɡɠɟ kc xχç hɦ vʋ fɸ ʃʂɕ ʒʐʑ mɱ")

func broad(letter rune) rune {
	for _, class := range broadClasses {
		if strings.ContainsRune(class, letter) {
			return []rune(class)[0]
		}
	}
	return letter
}

func exact(letter rune) rune { return letter }

// respell leaves a letter for each phone, or for each part of a diphthong or an
// affricate. Diacritics, tones and length go, and so does a letter's double.
func respell(pronunciations [][]string, fold func(rune) rune) [][]string {
	respelled := make([][]string, len(pronunciations))
	for i, phones := range pronunciations {
		for _, symbol := range phones {
			for _, letter := range phone.Letters(symbol) {
				respelled[i] = append(respelled[i], string(fold(letter)))
			}
		}
		respelled[i] = slices.Compact(respelled[i])
	}
	return respelled
}

func (s sources) measure(codes []string) error {
	figures := map[string]string{}
	for _, code := range codes {
		d, err := s.readAny(code)
		if err != nil {
			return err
		}
		if d == nil {
			continue
		}
		inBroad, inLetters, err := s.score(code, d)
		if err != nil {
			return err
		}
		figures[code] = fmt.Sprintf("%s\t%d\t%.1f\t%.1f", s.maker(code), inBroad.Words, percent(inBroad), percent(inLetters))
		fmt.Printf("%s\t%s\n", code, figures[code])
	}
	if len(figures) == 0 {
		return fmt.Errorf("%q has no dictionary for these languages; set -dictionaries", s.dictionaries)
	}
	return s.record("dictionaries.tsv", figures)
}

// testOnly is the folder of the dictionaries that nothing may be fitted to.
const testOnly = "test-only"

func (s sources) readAny(code string) (dictionary, error) {
	d, err := s.read("", code)
	if d == nil && err == nil {
		return s.read(testOnly, code)
	}
	return d, err
}

// maker names the source of a language's dictionary.
func (s sources) maker(code string) string {
	switch path := s.path("", code); {
	case path == "":
		return "WikiPron"
	case strings.HasSuffix(path, "_cv.dict"):
		return "VoxCommunis"
	}
	return "MFA"
}

func percent(s g2p.Score) float64 { return 100 * float64(s.PhoneErrors) / float64(s.Phones) }

func (s sources) score(code string, d dictionary) (inBroad, inLetters g2p.Score, err error) {
	seen, heldOut := dictionary{}, dictionary{}
	for key, pronunciations := range d {
		if s.isHeldOut(key) {
			heldOut[key] = pronunciations
		} else {
			seen[key] = pronunciations
		}
	}
	var fitted *languages.Fitted
	if _, ok := recipes[code]; ok {
		if fitted, err = s.fit(code, seen); err != nil {
			return inBroad, inLetters, err
		}
	}
	var spoken pronounce.Language = languages.WithFitted(code, fitted)
	var wrong []string
	for _, key := range heldOut.keys() {
		guesses, truths := pronounceIn(spoken, key), heldOut[key]
		before := inBroad.WrongWords
		inBroad.Add(respell(guesses, broad), respell(truths, broad))
		inLetters.Add(respell(guesses, exact), respell(truths, exact))
		if inBroad.WrongWords > before {
			wrong = append(wrong, fmt.Sprintf("  %s %s, not %s", key, strings.Join(slices.Concat(pronounce.First(guesses, 1)...), ""), strings.Join(truths[0], "")))
		}
	}
	for i := range min(s.errors, len(wrong)) {
		fmt.Println(wrong[i*len(wrong)/min(s.errors, len(wrong))])
	}
	return inBroad, inLetters, nil
}
