package lexicon

import "slices"

// maxPronunciations bounds the alternatives of one word, and so the search.
const maxPronunciations = 24

// merge appends the pronunciations that list lacks, while there is room.
func merge(list, more [][]string) [][]string {
	for _, phones := range more {
		known := slices.ContainsFunc(list, func(p []string) bool { return slices.Equal(p, phones) })
		if !known && len(list) < maxPronunciations {
			list = append(list, phones)
		}
	}
	return list
}
