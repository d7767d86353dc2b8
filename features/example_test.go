package features_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/features"
)

func ExampleBank_Energies() {
	samples := make([]float32, features.Rate)
	for i := range samples {
		samples[i] = float32(math.Sin(2 * math.Pi * 1000 * float64(i) / features.Rate))
	}
	frames := features.Count(len(samples), features.Hop)
	rows := features.NewBank(1).Energies(nil, samples, features.Hop, 0, frames)

	frame := int(features.Frame(0.5, features.Hop))
	wide := rows[frame*features.Bands:][:features.WideBands]
	loudest := slices.Index(wide, slices.Max(wide))
	fmt.Printf("frame %d of %d is loudest near %.0f Hz\n", frame, frames, features.BandHz(loudest))
	// Output: frame 100 of 200 is loudest near 1018 Hz
}
