package lexicon

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/g2p"
)

// tools/fit-languages makes the embedded files.

//go:embed data/english.words
var englishWords string

//go:embed data/english.g2p
var englishG2P string

// English returns the CMU Pronouncing Dictionary, in ARPAbet with stress, and
// a G2P trained on it. Both are read in place, as they are needed.
func English() *Dictionary { return builtIn() }

var builtIn = sync.OnceValue(loadEnglish)

func loadEnglish() *Dictionary {
	d, _, err := open(englishWords)
	mustLoad(err)
	d.language = english.Language{}
	d.g2p = sync.OnceValue(func() *g2p.Model {
		model, err := g2p.Load(englishG2P)
		mustLoad(err)
		return model
	})
	return d
}

// mustLoad stops at a broken build, which the tests rule out.
func mustLoad(err error) {
	if err != nil {
		panic(err)
	}
}

// OverEnglish puts the built-in dictionary behind a user's, which a [Lexicon] handed to its language.
func OverEnglish(users pronounce.Dictionaries) pronounce.Dictionaries {
	return append(slices.Clip(users.(stack)), English())
}
