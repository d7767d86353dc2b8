package g2p

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
)

const (
	maxLetters         = 100       // in a word
	maxTrainingLetters = 2_000_000 // a larger dictionary is sampled evenly, to bound memory
	defaultNgrams      = 550_000
)

// An Entry is a word and one of its pronunciations.
type Entry struct {
	Word   string
	Phones []string
}

// Train fits a model; the same entries in the same order give the same one. It
// returns nil if no entry has few enough phones for its letters.
func Train(entries []Entry) *Model { return train(entries, defaultNgrams, narrow) }

// TrainPruned is Train for a model of at most so many n-grams, of six bytes
// each. It has room for the readings of some thousands of characters.
func TrainPruned(entries []Entry, ngrams int) *Model {
	return train(entries, min(max(ngrams, wide.tokens()), defaultNgrams), wide)
}

func train(entries []Entry, ngrams int, nodes layout) *Model {
	spellings := spellingsOf(entries)
	cutter := newCutter(spellings)
	var words [][]graphone
	onePrimary := 0
	for _, s := range spellings {
		if word := cutter.cut(s); word != nil {
			words = append(words, word)
			if primaries(s.phones...) == 1 {
				onePrimary++
			}
		}
	}
	m := &Model{order: maxOrder, nodes: nodes, onePrimary: onePrimary*10 > len(words)*9}
	m.graphones = inventory(words, nodes.tokens())
	text := tokenise(words, m.graphones)
	if len(text) == 0 {
		return nil
	}
	m.trie = fitTrie(text, firstGraphone+len(m.graphones), ngrams, nodes)
	return m
}

func spellingsOf(entries []Entry) []spelling {
	var spellings []spelling
	total := 0
	for _, e := range entries {
		letters := []rune(norm.NFD.String(e.Word))
		if len(letters) > 0 && len(letters) <= maxLetters && len(e.Phones) > 0 {
			spellings = append(spellings, spelling{letters, e.Phones})
			total += len(letters)
		}
	}
	sample := spellings[:0]
	for i := 0; i < len(spellings); i += 1 + total/maxTrainingLetters {
		sample = append(sample, spellings[i])
	}
	return sample
}

// inventory lists the graphones worth a token. One that is very rare for its
// letter comes from an abbreviation or a mistake.
func inventory(words [][]graphone, maxTokens int) (graphones []graphone) {
	const rareOneIn = 20000
	counts, letters := map[graphone]int{}, map[rune]int{}
	for _, g := range slices.Concat(words...) {
		letters[g.letter]++
		if counts[g]++; counts[g] == 1 {
			graphones = append(graphones, g)
		}
	}
	graphones = slices.DeleteFunc(graphones, func(g graphone) bool { return counts[g]*rareOneIn < letters[g.letter] })
	slices.SortStableFunc(graphones, func(a, b graphone) int { return cmp.Compare(counts[b], counts[a]) })
	graphones = graphones[:min(len(graphones), maxTokens-firstGraphone)]
	slices.SortStableFunc(graphones, byLetter)
	return graphones
}

// tokenise joins the words whose graphones all have tokens.
func tokenise(words [][]graphone, graphones []graphone) []uint16 {
	tokens := map[graphone]uint16{}
	for i, g := range graphones {
		tokens[g] = uint16(firstGraphone + i)
	}
	var text []uint16
	for _, word := range words {
		if spelled := pronounce.Map(word, func(g graphone) uint16 { return tokens[g] }); !slices.Contains(spelled, 0) {
			text = append(append(append(text, startToken), spelled...), endToken)
		}
	}
	return text
}
