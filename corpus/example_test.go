package corpus_test

import (
	"fmt"
	"log"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
)

func ExampleScan() {
	c, err := corpus.Scan("../testdata/clips", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range c.Problems {
		log.Printf("%s: %v", problem.Path, problem.Err)
	}
	first := c.Utterances[0]
	transcript, err := first.Transcript(annotation.Auto)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", first.ID, transcript.Text)
	// Output: amiable: He might even have been made amiable himself.
}
