package main

// Mandarin: each character's readings in pinyin, and for each word of the
// dictionary the readings that come nearest to its pronunciation.

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

// minShare is how much of a character's use a second reading needs, to be offered for it.
const minShare = 0.15

func mandarin(d dictionary) dictionary {
	text, _ := languages.Source("zh")
	page, readings, sounds := must(rules.Parse(text, languages.Source)), readPinyin(), map[string][]string{}
	sound := func(syllable string) []string {
		if sounds[syllable] == nil {
			sounds[syllable] = pronounce.Usual(page.Pronounce(syllable))
		}
		return sounds[syllable]
	}
	chosen, uses := map[string][]string{}, map[string]int{}
	for key, truths := range d {
		for i, syllable := range nearestReading(key, truths, readings, sound) {
			character := strings.Split(key, "")[i]
			chosen[key] = append(chosen[key], syllable)
			uses[character+syllable]++
			uses[character]++
		}
	}
	listed := dictionary{}
	for character, syllables := range readings {
		listed[character] = slices.DeleteFunc(slices.Clone(syllables), func(other []string) bool {
			return other[0] != syllables[0][0] && float64(uses[character+other[0]]) <= minShare*float64(uses[character])
		})
	}
	for key, syllables := range chosen {
		usual := pronounce.Map(strings.Split(key, ""), func(character string) string { return readings[character][0][0] })
		// The dictionary may give a word several readings. Those that differ only in tone would never be heard.
		own := [][]string{syllables}
		for _, truth := range d[key] {
			if other := nearestReading(key, [][]string{truth}, readings, sound); toneless(other) != toneless(syllables) {
				own = pronounce.Merge(own, [][]string{other})
			}
		}
		if len(syllables) == 1 {
			listed[key] = pronounce.Merge(listed[key], own)
			continue
		}
		own = slices.DeleteFunc(own, func(reading []string) bool { return slices.Equal(reading, usual) })
		listed[key] = append(own, []string{languages.Regular})
	}
	return listed
}

func toneless(syllables []string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(syllables, ""), unicode.IsDigit), " ")
}

// nearestReading returns nil if a character has no reading.
func nearestReading(word string, truths [][]string, readings dictionary, sound func(syllable string) []string) []string {
	all := pronounce.Chain(pronounce.Map(strings.Split(word, ""), func(character string) [][]string { return readings[character] })...)
	return pronounce.Least(all, func(syllables []string) int {
		return new(score).add(withTones(slices.Concat(pronounce.Map(syllables, sound)...)), pronounce.Map(truths, withTones))
	})
}

// withTones is the broad spelling, followed by the tones.
func withTones(phones []string) []string {
	tones := strings.FieldsFunc(strings.Join(phones, " "), func(r rune) bool { return !strings.ContainsRune("˥˦˧˨˩", r) })
	return append(broadly(phones), tones...)
}

// readPinyin returns each character's syllables, the commonest first, with tones as digits.
func readPinyin() dictionary {
	readings := dictionary{}
	for _, entry := range entries(*pinyin, `(0x[0-9A-F]+):\s*"(.+)"`) {
		character := string(rune(must(strconv.ParseInt(entry[1], 0, 32))))
		if unicode.Is(unicode.Han, spelling.FirstRune(character)) && spelling.Fold(character) == character {
			readings[character] = pronounce.Merge(nil, pronounce.Map(strings.Split(entry[2], ","), numbered))
		}
	}
	return readings
}

func numbered(syllable string) []string {
	for i, accent := range []string{"\u0304", "\u0301", "\u030c", "\u0300"} {
		if before, after, found := strings.Cut(norm.NFD.String(syllable), accent); found {
			return []string{norm.NFC.String(before+after) + strconv.Itoa(i+1)}
		}
	}
	return []string{syllable + "5"}
}
