package lexicon

import (
	_ "embed"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/g2p"
)

// To make the embedded files again, see "Rebuilding" in docs/reference/words.md.
//go:generate go run ./build -source $CMUDICT -o data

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
