package g2p

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
)

const (
	maxLetters         = 100       // in a word
	maxTrainingLetters = 2_000_000 // a larger dictionary is sampled evenly, to bound memory
	defaultNgrams      = 550_000
)

// Train fits a model to words and their pronunciations, always the same one. It
// returns nil if no entry has few enough phones for its letters.
func Train(entries map[string][][]string) *Model { return train(entries, defaultNgrams, narrow) }

// TrainPruned is Train for a model of at most so many n-grams, of six bytes
// each. It has room for the readings of some thousands of characters.
func TrainPruned(entries map[string][][]string, ngrams int) *Model {
	return train(entries, min(max(ngrams, wide.tokens()), defaultNgrams), wide)
}

func train(entries map[string][][]string, ngrams int, nodes layout) *Model {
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

func spellingsOf(entries map[string][][]string) (spellings []spelling) {
	total := 0
	for _, word := range slices.Sorted(maps.Keys(entries)) {
		if letters := []rune(norm.NFD.String(word)); len(letters) > 0 && len(letters) <= maxLetters {
			spellings = append(spellings, pronounce.Map(entries[word], func(phones []string) spelling { return spelling{letters, phones} })...)
			total += len(letters) * len(entries[word])
		}
	}
	return sample(spellings, 1+total/maxTrainingLetters)
}

func sample(spellings []spelling, oneIn int) []spelling {
	return pronounce.Map(slices.Collect(slices.Chunk(spellings, oneIn)), func(run []spelling) spelling { return run[0] })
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

// Cutting entries into graphones, by expectation-maximisation over all the ways
// to share a word's phones among its letters. A pass costs letters × phones ×
// span for each entry, and only a sample of a large dictionary is used to learn.

const (
	maxSpan       = 4 // phones to a letter
	cutPasses     = 12
	cutSampleSize = 20000
	unseenChance  = 1e-12
)

// spelling is an entry ready for training.
type spelling struct {
	letters []rune
	phones  []string
}

// spanFor returns how many phones a letter must be able to take, in all but one word in
// a hundred: two in most alphabets, more in syllabic scripts.
func spanFor(spellings []spelling) int {
	spans := []int{0}
	for _, s := range spellings {
		spans = append(spans, (len(s.phones)+len(s.letters)-1)/len(s.letters))
	}
	slices.Sort(spans)
	return min(max(2, spans[len(spellings)-len(spellings)/100]), maxSpan)
}

// An arc joins two points of a grid of letters by phones with one pairing.
type arc struct{ from, to, pairing int32 }

type cutter struct {
	span     int
	pairings map[graphone]int32 // with plain phones, stress aside
	chance   []float64          // of each pairing
}

func newCutter(spellings []spelling) *cutter {
	c := &cutter{span: spanFor(spellings), pairings: map[graphone]int32{}}
	lattices := pronounce.Map(sample(spellings, 1+len(spellings)/cutSampleSize), func(s spelling) []arc { return c.lattice(s, 1) })
	lattices = slices.DeleteFunc(lattices, func(arcs []arc) bool { return len(arcs) == 0 })
	for range cutPasses {
		c.reestimate(lattices)
	}
	return c
}

// lattice returns the arcs that lie on some complete path, in letter order. A
// pairing that is new starts from a prior, less for each phone more or fewer than one.
func (c *cutter) lattice(s spelling, prior float64) []arc {
	width := len(s.phones) + 1
	arcs, runs := make([]arc, 0, 256), make([][maxSpan + 1]string, width)
	for j := range width {
		for k := 1; k <= c.span && j+k < width; k++ {
			runs[j][k] = unstressed(s.phones[j : j+k])
		}
	}
	for i, letter := range s.letters {
		least := len(s.phones) - (len(s.letters)-i-1)*c.span
		for j := max(0, least-c.span); j < width && j <= i*c.span; j++ {
			for k := max(0, least-j); k <= c.span && j+k < width; k++ {
				pairing, known := c.pairings[graphone{letter: letter, phones: runs[j][k]}]
				if !known {
					pairing = int32(len(c.chance))
					c.pairings[graphone{letter: letter, phones: runs[j][k]}] = pairing
					c.chance = append(c.chance, prior*math.Pow(0.2, math.Abs(float64(k-1))))
				}
				arcs = append(arcs, arc{int32(i*width + j), int32((i+1)*width + j + k), pairing})
			}
		}
	}
	return arcs
}

func (c *cutter) reestimate(lattices [][]arc) {
	counts := make([]float64, len(c.chance))
	total := 0.0
	for _, arcs := range lattices {
		end := arcs[len(arcs)-1].to
		forward, backward := make([]float64, end+1), make([]float64, end+1)
		forward[0] = 1
		for _, a := range arcs {
			forward[a.to] += forward[a.from] * c.chance[a.pairing]
		}
		if forward[end] < 1e-300 {
			continue
		}
		backward[end] = 1 / forward[end]
		for _, a := range slices.Backward(arcs) {
			rest := c.chance[a.pairing] * backward[a.to]
			backward[a.from] += rest
			counts[a.pairing] += forward[a.from] * rest
			total += forward[a.from] * rest
		}
	}
	for i, count := range counts {
		c.chance[i] = count/max(total, 1) + unseenChance
	}
}

// cut returns the likeliest graphones of an entry, last letter first, or nil if
// it has too many phones for its letters.
func (c *cutter) cut(s spelling) []graphone {
	arcs := c.lattice(s, unseenChance)
	if len(arcs) == 0 {
		return nil
	}
	end := arcs[len(arcs)-1].to
	best, previous := make([]float64, end+1), make([]int32, end+1)
	best[0] = 1
	for _, a := range arcs {
		// The margin keeps rounding from deciding which of a doubled letter is silent.
		if chance := best[a.from] * c.chance[a.pairing]; chance > best[a.to]*(1+1e-9) {
			best[a.to], previous[a.to] = chance, a.from
		}
	}
	if best[end] == 0 {
		return nil
	}
	width := int32(len(s.phones) + 1)
	graphones := make([]graphone, 0, len(s.letters))
	for at := end; at > 0; at = previous[at] {
		graphones = append(graphones, newGraphone(s.letters[at/width-1], s.phones[previous[at]%width:at%width]))
	}
	return graphones
}

// unstressed joins phones, without ARPAbet's stress digits.
func unstressed(phones []string) string {
	plain := slices.Clone(phones)
	for i, phone := range phones {
		if len(phone) == 3 && strings.Contains("012", phone[2:]) {
			plain[i] = phone[:2]
		}
	}
	return strings.Join(plain, " ")
}

func primaries(phones ...string) (count int32) {
	for _, phone := range phones {
		if len(phone) == 3 && phone[2] == '1' {
			count++
		}
	}
	return count
}
