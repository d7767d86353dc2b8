package alignment_test

import (
	"fmt"
	"log"

	"github.com/taualign/taualign/alignment"
)

// Two phones share six frames. The fourth frame could be either's.
func ExampleChain() {
	scores := alignment.Scores{Width: 2, Rows: []float32{
		0, -5,
		0, -5,
		0, -5,
		-1, -0.5,
		-5, 0,
		-5, 0,
	}}
	phones := []alignment.Phone{{Columns: [3]int{0, 0, 0}}, {Columns: [3]int{1, 1, 1}}}
	boundaries := []alignment.Boundary{{First: 0, Last: 0}, {First: 1, Last: 5}, {First: 6, Last: 6}}
	chain, err := alignment.NewChain(scores, phones, boundaries, 0)
	if err != nil {
		log.Fatal(err)
	}
	w := make([]float64, chain.Dimension())
	w[alignment.FrameFeature] = 1

	fmt.Println(chain.Best(w, nil))
	fmt.Printf("the second phone starts at %.1f\n", chain.Posteriors(w, 1)[1].Median())
	// Output:
	// [0 3 6] -0.5
	// the second phone starts at 3.3
}

// The audio chooses a word's second pronunciation, and a pause after it.
func ExampleSearch() {
	names := []string{"pause", "ee", "eye"}
	graph := &alignment.Graph{
		Phones: []alignment.Phone{{Columns: [3]int{0, 0, 0}}, {Columns: [3]int{1, 1, 1}}, {Columns: [3]int{2, 2, 2}}},
		Words:  []alignment.Word{{Pronunciations: [][]int{{1}, {2}}}},
	}
	scores := alignment.Scores{Width: 3, Rows: []float32{
		-5, -2, 0,
		-5, -2, 0,
		0, -5, -5,
	}}
	for _, s := range (alignment.Search{}).Run(graph, scores) {
		fmt.Println(names[s.Phone], s.Start, s.End)
	}
	// Output:
	// eye 0 2
	// pause 2 3
}
