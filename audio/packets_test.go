package audio

import (
	"bytes"
	"math"
	"os"
	"slices"
	"testing"
)

// Joining a file to itself makes one that is decoded in runs, each copy of which
// should sound as the copies in the opening do, but for the rounding of Opus's filters.
func TestRunsSoundAsTheOpeningDoes(t *testing.T) {
	const copies = (openingSeconds + 3*runSeconds) / 3
	for path, decibels := range map[string]float64{opusPath: -50, mp3Path: math.Inf(-1)} {
		t.Run(path, func(t *testing.T) {
			file := must(os.ReadFile(path))
			three, long := decode(t, bytes.Repeat(file, 3), Options{}), bytes.Repeat(file, copies)
			period := len(three.Samples) - len(decode(t, bytes.Repeat(file, 2), Options{}).Samples)
			alone, together := must(readFrom(pipe(long), Options{Jobs: 1})), must(readFrom(pipe(long), Options{Jobs: 3}))
			wantWarning(t, together, "")
			wantClose(t, together.Samples, alone.Samples, 0)
			last := three.Samples[len(three.Samples)-period:]
			want := slices.Concat(three.Samples, slices.Repeat(last, copies-3))
			wantSameSound(t, together.Samples, want, decibels)
		})
	}
}

func TestFaultsAreReportedOnlyOnceTheyAreRead(t *testing.T) {
	const copies = (openingSeconds + 2*runSeconds) / 3
	file := must(os.ReadFile(opusPath))
	faulty := bytes.Repeat(file, copies)
	clear(faulty[len(faulty)-len(file)*5/3:][:700])
	faulty = faulty[:len(faulty)-len(file)/3]
	whole := must(readFrom(pipe(faulty), Options{Jobs: 4}))
	if len(whole.Warnings) != 2 {
		t.Errorf("the warnings are %q, want damage and truncation", whole.Warnings)
	}
	wantWarning(t, must(readFrom(pipe(faulty), Options{Jobs: 4, End: whole.Duration() - 6})), "")
}
