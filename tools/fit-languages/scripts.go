package main

// Copying the tables of others into the forms that the package reads.

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/languages"
)

func (s sources) copyTransliterations() error {
	script, err := os.ReadFile(s.anyASCII)
	if err != nil {
		return fmt.Errorf("set -any-ascii: %w", err)
	}
	const keyBytes = 3
	latin := map[rune]string{}
	for _, block := range regexp.MustCompile(`(?m)^case (\d+):return"(.*)"$`).FindAllStringSubmatch(string(script), -1) {
		number, _ := strconv.Atoi(block[1])
		for i, text := range strings.Split(block[2], "\t") {
			letter := rune(number<<8 + i)
			text = strings.Map(keepLetter, strings.ToLower(text))
			wanted := unicode.In(letter, unicode.Ll, unicode.Lo, unicode.M) && letter < 0x12000 || 0x1e000 <= letter && letter < 0x1ee00
			if wanted && text != "" && len(text) <= languages.LatinRecord-keyBytes && !unicode.In(letter, unicode.Han, unicode.Hangul) {
				latin[letter] = text
			}
		}
	}
	var table []byte
	for _, letter := range slices.Sorted(maps.Keys(latin)) {
		table = append(table, byte(letter>>16), byte(letter>>8), byte(letter))
		table = fmt.Appendf(table, "%-*s", languages.LatinRecord-keyBytes, latin[letter])
	}
	return s.write(dataFolder+"latin.table", table)
}

func keepLetter(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r
	}
	return -1
}

// copySimplified writes each traditional character, and then its usual simplified one.
func (s sources) copySimplified() error {
	table, err := os.ReadFile(s.opencc)
	if err != nil {
		return fmt.Errorf("set -opencc: %w", err)
	}
	var pairs []byte
	for line := range strings.Lines(string(table)) {
		// The rest, outside Unicode's first block of them, are in no word of the dictionary.
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] != fields[1] && "一" <= fields[1] && fields[1] <= "鿿" {
			pairs = append(pairs, fields[0]+fields[1]...)
		}
	}
	return s.write(dataFolder+"zh.simplified", pairs)
}
