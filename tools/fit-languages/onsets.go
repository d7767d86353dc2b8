package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/syllable"
)

// printOnsets prints, for each language that has a dictionary, the setting "onsets" of its rules:
// the clusters that enough of its words begin with, as we pronounce them.
func (s sources) printOnsets(codes []string) error {
	const fewestWords, oneWordIn = 4, 2000
	for _, code := range codes {
		d, err := s.read("", code)
		if err != nil {
			return err
		}
		spoken, _ := languages.Open(code)
		if d == nil || spoken.Language == nil {
			continue
		}
		counts := map[string]int{}
		for key := range d {
			if start := []rune(key); len(start) > 3 { // shorter ones are often acronyms
				counts[string(start[:4])]++
			}
		}
		onsets := map[string]int{}
		for start, count := range counts {
			for _, phones := range pronounce.First(pronounceIn(spoken.Language, start), 1) {
				onsets[syllable.OnsetOf(phones)] += count
			}
		}
		maps.DeleteFunc(onsets, func(run string, count int) bool {
			return count < max(fewestWords, len(d)/oneWordIn) || !strings.ContainsAny(run, "+ŋ")
		})
		fmt.Printf("%s\tonsets: %s\n", code, strings.Join(slices.Sorted(maps.Keys(onsets)), " "))
	}
	return nil
}
