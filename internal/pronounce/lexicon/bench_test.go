package lexicon

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
)

// BenchmarkWords reads 200,000 words with a Zipf distribution, in which every
// 25th of the different words is unknown and every 50th a number.
func BenchmarkWords(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	entries := slices.Sorted(maps.Keys(English().Examples()))
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	ranks := rand.NewZipf(random, 1.1, 2, 30000)
	var text strings.Builder
	for i := range 200_000 {
		rank := ranks.Uint64()
		word := entries[rank]
		if rank%25 == 24 {
			word += "ob"
		} else if rank%50 == 10 {
			word = strconv.FormatUint(rank, 10)
		}
		if i%12 == 11 {
			word += ",\n"
		}
		text.WriteString(word + " ")
	}
	l := New(English())
	for b.Loop() {
		l.Words(text.String())
	}
}

// BenchmarkStart does what a new process does before its first look-up and guess.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		d := pronounce.Must(Embedded(englishWords))
		d.language, d.g2p = English().language, sync.OnceValue(func() *g2p.Model { return pronounce.Must(g2p.Load(englishG2P)) })
		New(d).Words("he was not an ill-disposed splong")
	}
}
