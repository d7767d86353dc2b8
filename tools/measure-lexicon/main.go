// Command measure scores the G2P on words held out from its training.
//
//	measure [-fold N] [DICTIONARY]
//
// The words of the dictionary, by default the built-in one, fall into ten folds
// by their CRC-32. A G2P is trained on nine and scored on the other.
package main

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log"

	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

const folds = 10

func main() {
	fold := flag.Uint("fold", 0, "the tenth of the words to hold out, from 0 to 9")
	flag.Parse()
	log.SetFlags(0)
	dictionary := lexicon.English()
	if flag.NArg() > 0 {
		var err error
		if dictionary, err = lexicon.ReadDictionary(flag.Arg(0), ""); err != nil {
			log.Fatal(err)
		}
	}
	var training []g2p.Entry
	heldOut := map[string][][]string{}
	for _, e := range dictionary.Examples() {
		if uint(crc32.ChecksumIEEE([]byte(e.Word))%folds) == *fold {
			heldOut[e.Word] = append(heldOut[e.Word], e.Phones)
		} else {
			training = append(training, e)
		}
	}
	model := g2p.Train(training)
	if model == nil || len(heldOut) == 0 {
		log.Fatal("no words to train on, or none to hold out; give a larger dictionary, and a fold from 0 to 9")
	}
	var s g2p.Score
	for word, truths := range heldOut {
		s.Add(model.Guess(word), truths)
	}
	ratio := func(part, whole int) float64 { return float64(part) / float64(whole) }
	fmt.Printf("trained on %d pronunciations, scored on %d words\n", len(training), s.Words)
	fmt.Printf("phone error         %5.2f %%\n", 100*ratio(s.PhoneErrors, s.Phones))
	fmt.Printf("first guess wrong   %5.2f %%\n", 100*ratio(s.WrongWords, s.Words))
	fmt.Printf("every guess wrong   %5.2f %%\n", 100*ratio(s.MissedWords, s.Words))
	fmt.Printf("one primary stress  %5.2f %%\n", 100*ratio(s.OnePrimary, s.Words))
	fmt.Printf("guesses a word      %5.2f\n", ratio(s.Guesses, s.Words))
}
