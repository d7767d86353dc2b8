package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/fault"
)

// The built-in English dictionary and its guesser.

func (s sources) fitEnglish() error {
	script, err := os.ReadFile(s.cmudict)
	if err != nil {
		return fmt.Errorf("set -cmudict: %w", err)
	}
	var text strings.Builder
	for _, entry := range regexp.MustCompile(`(?m)^\s*"(.+)": "(.+)",?\s*$`).FindAllSubmatch(script, -1) {
		fmt.Fprintf(&text, "%s\t%s\n", entry[1], entry[2])
	}
	d, err := lexicon.ParseDictionary(text.String())
	if err != nil {
		return fault.In(s.cmudict, err)
	}
	words, err := d.MarshalBinary()
	return cmp.Or(err, s.write("lexicon/data/english.words", words), s.write("lexicon/data/english.g2p", []byte(g2p.Train(d.Examples()).Encode())))
}

// measureGuesser trains on all but one fold of the English dictionary, and scores that.
func (s sources) measureGuesser() {
	var training []g2p.Entry
	heldOut := dictionary{}
	for _, e := range lexicon.English().Examples() {
		if s.isHeldOut(e.Word) {
			heldOut[e.Word] = append(heldOut[e.Word], e.Phones)
		} else {
			training = append(training, e)
		}
	}
	model := g2p.Train(training)
	var score g2p.Score
	for word, truths := range heldOut {
		score.Add(model.Guess(word), truths)
	}
	fmt.Printf("%d words: phone error %.2f %%, first guess wrong %.1f %%, every guess wrong %.1f %%\n",
		score.Words, percent(score), 100*float64(score.WrongWords)/float64(score.Words), 100*float64(score.MissedWords)/float64(score.Words))
}
