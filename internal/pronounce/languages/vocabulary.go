package languages

import "iter"

// A Vocabulary tells the words of a language without spaces from other runs of
// letters. It is a Bloom filter: it holds no spellings and cannot list its
// words, and it takes about one other run in 25,000 for a word.
type Vocabulary string

const (
	bytesPerWord = 3
	bitsTested   = 8
)

// NewVocabulary returns the filter of some folded spellings.
func NewVocabulary(words []string) Vocabulary {
	filter := make([]byte, bytesPerWord*len(words))
	for _, word := range words {
		for bit := range bitsOf(word, len(filter)) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return Vocabulary(filter)
}

func (v Vocabulary) has(word string) bool {
	if v == "" {
		return false
	}
	for bit := range bitsOf(word, len(v)) {
		if v[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bitsOf seeds a linear congruential generator with the word's FNV-1a hash.
func bitsOf(word string, filterBytes int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		state := uint64(14695981039346656037)
		for i := range len(word) {
			state = (state ^ uint64(word[i])) * 1099511628211
		}
		for range bitsTested {
			state = state*6364136223846793005 + 1442695040888963407
			if !yield(state >> 32 % uint64(8*filterBytes)) {
				return
			}
		}
	}
}
