package recipe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

// Adapt the built-in model to a folder of recordings and their text.
func ExampleTrain() {
	found, err := corpus.Scan("../testdata/clips", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	english, err := model.English()
	if err != nil {
		log.Fatal(err)
	}
	// Effort only keeps this example quick: leave it out for a real model.
	adapted, report, err := recipe.Train(context.Background(), found.Utterances, recipe.Settings{From: english, Effort: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("trained on %d utterances, and skipped %d\n", adapted.Info().Utterances, len(report.Skipped))
	// Output: trained on 4 utterances, and skipped 0
}
