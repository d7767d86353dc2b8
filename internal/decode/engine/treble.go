package engine

import (
	"slices"
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

// Telling a narrow band. Without the frequencies above 3 kHz the fricatives and
// bursts are gone, so right text fits worse, and the user should know why.

// trebleBand is the lowest of the front end's bands that lies wholly above narrowHz.
var trebleBand = sync.OnceValue(func() (band int) {
	for features.BandHz(band) < narrowHz {
		band++
	}
	return band + 1
})

// countTreble counts the rows of a network's input in which that band carries something.
// Cepstra cannot tell, and all count.
func (m *Model) countTreble(input []float32) (count int) {
	for row := range slices.Chunk(input, m.FrontEnd.Width()) {
		if m.Recipe == modelfile.Paper || row[trebleBand()] > emptyBandLevel {
			count++
		}
	}
	return count
}

func (d *decoder) isNarrow() bool {
	return d.speechFrames >= d.Model.FrontEnd.WholeFrames(leastBandSeconds) && float64(d.trebleFrames) < leastTrebleShare*float64(d.speechFrames)
}
