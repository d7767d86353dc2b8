package lexicon

import (
	_ "embed"
	"sync"
)

// To make the embedded files again, see "Rebuilding" in docs/words.md.
//go:generate go run ./build -source $CMUDICT -o data

//go:embed data/english.words
var englishWords string

// English returns the CMU Pronouncing Dictionary, in ARPAbet with stress, and
// a guesser trained on it. Both are read in place, as they are needed.
func English() *Dictionary { return builtIn() }

var builtIn = sync.OnceValue(func() *Dictionary {
	d, err := open(englishWords)
	if err != nil {
		panic(err) // a broken build, which the tests rule out
	}
	d.english = true
	return d
})
