package main

// Mandarin: each character's readings in pinyin, and for each word of the
// dictionary the readings that come nearest to its pronunciation.

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

// minShare is how much of a character's use a second reading needs, to be offered for it.
const minShare = 0.15

func (s sources) mandarin(d dictionary) (dictionary, error) {
	readings, err := s.readPinyin()
	if err != nil {
		return nil, err
	}
	text, _ := languages.Source("zh")
	rules, err := rules.Parse(text, languages.Source)
	if err != nil {
		return nil, err
	}
	sounds := map[string][]string{}
	for _, syllables := range readings {
		for _, syllable := range syllables {
			if _, done := sounds[syllable[0]]; !done {
				sounds[syllable[0]] = slices.Concat(pronounce.First(rules.Pronounce(syllable[0]), 1)...)
			}
		}
	}
	chosen := map[string][]string{}
	uses := map[string]int{}
	for key, truths := range d {
		if syllables := nearestReading(key, truths, readings, sounds); syllables != nil {
			chosen[key] = syllables
			for i, character := range []rune(key) {
				uses[string(character)+syllables[i]]++
				uses[string(character)]++
			}
		}
	}
	listed := dictionary{}
	for character, syllables := range readings {
		offered := slices.Clone(syllables[:1])
		for _, syllable := range syllables[1:] {
			if float64(uses[character+syllable[0]]) > minShare*float64(uses[character]) {
				offered = append(offered, syllable)
			}
		}
		listed[character] = offered
	}
	for key, syllables := range chosen {
		var usual []string
		for _, character := range key {
			usual = append(usual, readings[string(character)][0][0])
		}
		// The dictionary may give a word several readings. Those that differ only in tone would never be heard.
		own := [][]string{syllables}
		for _, truth := range d[key] {
			if other := nearestReading(key, [][]string{truth}, readings, sounds); toneless(other) != toneless(syllables) {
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
	return listed, nil
}

func toneless(syllables []string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(syllables, ""), unicode.IsDigit), " ")
}

// nearestReading returns nil if a character has no reading.
func nearestReading(word string, truths [][]string, readings dictionary, sounds map[string][]string) []string {
	var slots [][][]string
	for _, character := range word {
		slots = append(slots, readings[string(character)])
	}
	var nearest []string
	least := 0
	for _, syllables := range pronounce.Chain(slots...) {
		var phones []string
		for _, syllable := range syllables {
			phones = append(phones, sounds[syllable]...)
		}
		var score g2p.Score
		score.Add(withTones([][]string{phones}), withTones(truths))
		if nearest == nil || score.PhoneErrors < least {
			nearest = syllables
			least = score.PhoneErrors
		}
	}
	return nearest
}

// withTones is the broad spelling, followed by the tones.
func withTones(pronunciations [][]string) [][]string {
	toned := respell(pronunciations, broad)
	for i, phones := range pronunciations {
		for _, symbol := range phones {
			if at := strings.IndexAny(symbol, "˥˦˧˨˩"); at >= 0 {
				toned[i] = append(toned[i], symbol[at:])
			}
		}
	}
	return toned
}

// readPinyin returns each character's syllables, the commonest first, with tones as digits.
func (s sources) readPinyin() (dictionary, error) {
	source, err := os.ReadFile(s.pinyin)
	if err != nil {
		return nil, fmt.Errorf("set -pinyin: %w", err)
	}
	readings := dictionary{}
	for _, entry := range regexp.MustCompile(`0x([0-9A-F]+):\s*"(.+)"`).FindAllStringSubmatch(string(source), -1) {
		code, _ := strconv.ParseInt(entry[1], 16, 32)
		character := string(rune(code))
		if !unicode.Is(unicode.Han, rune(code)) || spelling.Fold(character) != character {
			continue
		}
		for syllable := range strings.SplitSeq(entry[2], ",") {
			readings[character] = pronounce.Merge(readings[character], [][]string{{numbered(syllable)}})
		}
	}
	return readings, nil
}

func numbered(syllable string) string {
	tone := "5"
	bare := strings.Map(func(r rune) rune {
		if i := slices.Index([]rune("\u0304\u0301\u030c\u0300"), r); i >= 0 {
			tone = strconv.Itoa(i + 1)
			return -1
		}
		return r
	}, norm.NFD.String(syllable))
	return norm.NFC.String(bare) + tone
}
