package main

// Phone error against a dictionary, on words that nothing was fitted to.

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/match"
)

func isSeen(word string) bool {
	const folds = 10
	return int(crc32.ChecksumIEEE([]byte(word))%folds) != *fold
}

// A score tallies guesses against the nearest of each word's true pronunciations.
type score struct{ words, wrongWords, phones, edits int }

func (s *score) add(guess []string, truths [][]string) (edits int) {
	nearest := pronounce.Least(truths, func(truth []string) int { return match.Distance(guess, truth) })
	edits = match.Distance(guess, nearest)
	*s = score{s.words + 1, s.wrongWords + min(edits, 1), s.phones + len(nearest), s.edits + edits}
	return edits
}

func percent(part, whole, decimals int) float64 {
	return math.Round(math.Pow10(2+decimals)*float64(part)/float64(whole)) / math.Pow10(decimals)
}

// exactly leaves a letter for each phone, or for each part of a diphthong or an
// affricate. Diacritics, tones and length go, and so does a letter's double.
func exactly(phones []string) []string {
	return slices.Compact(strings.Split(strings.Join(pronounce.Map(phones, phone.Letters), ""), ""))
}

// broadClasses are the letters that dictionaries use for one another.
var broadClasses = strings.Fields("aɑɐæ eɛ oɔɒ iɪj uʊw yʏɥ øœɵ əɜɘɤʌ ɨɯʉ rɾɹɻʀʁ lɫɭ bβɓ dɗ ɡɠɟ kc xχç hɦ vʋ fɸ ʃʂɕ ʒʐʑ mɱ")

func broadly(phones []string) []string {
	return slices.Compact(pronounce.Map(exactly(phones), func(letter string) string {
		if at := slices.IndexFunc(broadClasses, func(class string) bool { return strings.Contains(class, letter) }); at >= 0 {
			return broadClasses[at]
		}
		return letter
	}))
}

func measure(code string) {
	d, path := read("", code)
	maker := "MFA"
	if d == nil {
		d, _ = read("test-only", code)
		maker = "WikiPron"
	} else if strings.HasSuffix(path, "_cv.dict") {
		maker = "VoxCommunis"
	}
	if d == nil || code == languages.English {
		return
	}
	spoken := languages.WithFitted(code, fit(code, d.where(isSeen)))
	var broad, exact score
	for _, key := range slices.DeleteFunc(d.keys(), isSeen) {
		guess := pronounce.Usual(pronounceIn(spoken, key))
		exact.add(exactly(guess), pronounce.Map(d[key], exactly))
		if broad.add(broadly(guess), pronounce.Map(d[key], broadly)) > 0 && *fold != 0 {
			fmt.Println(key, guess, "is not", d[key])
		}
	}
	record(code, languages.Trials{Dictionary: &languages.DictionaryTrial{
		Source: maker, Words: broad.words, PhoneError: percent(broad.edits, broad.phones, 1), LetterError: percent(exact.edits, exact.phones, 1),
	}})
}

// measureGuesser trains on all but one fold of the English dictionary, and scores that, stress aside.
func measureGuesser() {
	unstressed := func(phones []string) []string { return pronounce.Map(phones, phone.Fold48) }
	d := dictionary(lexicon.English().Examples())
	model, first, missed := g2p.Train(d.where(isSeen)), score{}, 0
	for _, word := range slices.DeleteFunc(d.keys(), isSeen) {
		guesses, truths := pronounce.Map(model.Guess(word), unstressed), pronounce.Map(d[word], unstressed)
		first.add(pronounce.Usual(guesses), truths)
		if !slices.ContainsFunc(guesses, func(guess []string) bool { return pronounce.Holds(truths, guess) }) {
			missed++
		}
	}
	fmt.Printf("%d words: phone error %v %%, first guess wrong %v %%, every guess wrong %v %%\n",
		first.words, percent(first.edits, first.phones, 2), percent(first.wrongWords, first.words, 1), percent(missed, first.words, 1))
}
