package acoustic

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/kernel"
)

// The toy language has units 0, 1 and 2, each of which raises one input. Unit 3 never occurs.
const spokenUnits, absentUnit = 3, 3

var toyShape = Shape{Inputs: 7, InputTaps: 5, Fine: 16, Coarse: 16, CoarseDilations: []int{1}, FineDilations: []int{1}, Units: 4, States: 1, Classes: 2}

func drawToy(e *Example, rng *rand.Rand) error {
	const segments, reach = 6, 5
	e.States, e.Marks = nil, nil
	unit := rng.IntN(spokenUnits)
	for i := range segments {
		previous, start := unit, len(e.States)
		unit = (unit + 1 + rng.IntN(spokenUnits-1)) % spokenUnits
		e.States = append(e.States, slices.Repeat([]int{unit}, reach+1+rng.IntN(6))...)
		if i > 0 {
			event := Event{Left: Side{Unit: previous}, Right: Side{Unit: unit}}
			e.Marks = append(e.Marks, Mark{Event: event, At: float64(start), Spread: 0.5, From: start - reach, To: start + reach + 1, Weight: 2})
		}
	}
	e.Input = normals(rng, len(e.States)*toyShape.Inputs)
	for t, unit := range e.States {
		e.Input[t*toyShape.Inputs+unit] += 5
	}
	return nil
}

func toySettings() Settings {
	return Settings{Batch: 4, Dropout: 0.1, Decay: 0.01, Smoothing: 0.05, Seed: 1, Jobs: 1, Present: slices.Repeat([]bool{true}, spokenUnits)}
}

// practise takes the steps from one to another, and returns their losses.
func practise(t *testing.T, trainer *Trainer, from, to int) (losses []float64) {
	t.Helper()
	for step := from; step < to; step++ {
		loss, err := trainer.Step(step, 0.01, drawToy)
		if err != nil {
			t.Fatal(err)
		}
		losses = append(losses, loss)
	}
	return losses
}

func trained(t *testing.T, s Settings, steps int) *Network {
	n := untrained(t, toyShape)
	practise(t, NewTrainer(n, s), 0, steps)
	return n
}

func TestTrainingLearnsStatesAndBoundaries(t *testing.T) {
	n := untrained(t, toyShape)
	losses := practise(t, NewTrainer(n, toySettings()), 0, 200)
	if first, last := losses[0], losses[len(losses)-1]; !(last < first/3) {
		t.Errorf("the loss went from %.2f to %.2f", first, last)
	}
	var frames, rightFrames, marks, rightMarks int
	for rng := seeded(99); marks < 100; {
		var e Example
		drawToy(&e, rng)
		scores, hidden := n.Score(new(Workspace), e.Input, nil)
		for f, state := range e.States {
			row := scores[f*toyShape.Outputs():][:spokenUnits]
			if frames++; row[state] == slices.Max(row) {
				rightFrames++
			}
		}
		for _, mark := range e.Marks {
			var timing []float32
			for f := mark.From; f < mark.To; f++ {
				timing = append(timing, kernel.Dot(detector(n, mark.Event), hidden[f*toyShape.Fine:][:toyShape.Fine]))
			}
			if marks++; mark.From+slices.Index(timing, slices.Max(timing)) == int(mark.At) {
				rightMarks++
			}
		}
	}
	if rightFrames < frames*97/100 || rightMarks < marks*90/100 {
		t.Errorf("on new examples, %d of %d frames and %d of %d boundaries are right", rightFrames, frames, rightMarks, marks)
	}
}

func TestTrainingDependsOnTheSeedAndNotOnJobs(t *testing.T) {
	s := toySettings()
	s.Traits = [][]int{{0}, {0, 1}, {1}, {0}}
	want := trained(t, s, 10).Params
	for _, s.Jobs = range []int{2, 3, 16} {
		if !slices.Equal(trained(t, s, 10).Params, want) {
			t.Errorf("%d jobs give other parameters than one", s.Jobs)
		}
	}
	if s.Seed++; slices.Equal(trained(t, s, 10).Params, want) {
		t.Error("another seed gives the same parameters")
	}
}

func TestMomentsAreTheWholeState(t *testing.T) {
	s := toySettings()
	s.Traits = [][]int{{0}, {0, 1}, {1}, {0}}
	n := untrained(t, toyShape)
	first, second := NewTrainer(n, s), NewTrainer(n, s)
	practise(t, first, 0, 4)
	copy(second.Moments, first.Moments)
	practise(t, second, 4, 10)
	if !slices.Equal(n.Params, trained(t, s, 10).Params) {
		t.Error("a trainer that took over gives other parameters")
	}
}

func TestAFailedStepChangesNothing(t *testing.T) {
	n, failure := untrained(t, toyShape), errors.New("no audio")
	_, err := NewTrainer(n, toySettings()).Step(0, 0.01, func(*Example, *rand.Rand) error { return failure })
	if err != failure || !slices.Equal(n.Params, untrained(t, toyShape).Params) {
		t.Errorf("got %v, or the parameters moved", err)
	}
}

// vectorsOf returns a unit's weights in the output layer, and its two boundary vectors.
func vectorsOf(n *Network, unit int) (all [3][]float32) {
	for row := range n.Shape.Fine {
		all[0] = append(all[0], n.Params[n.output.weights+row*n.output.out+unit])
	}
	all[1], all[2] = n.Params[n.endVector(unit):][:n.Shape.Fine], n.Params[n.startVector(unit):][:n.Shape.Fine]
	return all
}

func TestAnAbsentPhoneFollowsThoseThatShareATrait(t *testing.T) {
	const relative = 1
	start := untrained(t, toyShape)
	moves := func(n *Network, unit int) (all [3][]float32) {
		for i, vector := range vectorsOf(n, unit) {
			all[i] = slices.Clone(vector)
			kernel.Axpy(all[i], -1, vectorsOf(start, unit)[i])
		}
		return all
	}
	size := func(x []float32) float64 { return math.Sqrt(float64(kernel.Dot(x, x))) }
	s := toySettings()
	s.Decay, s.Traits = 0, [][]int{{0}, {1}, {2}, {3}}
	alone := moves(trained(t, s, 50), absentUnit)
	s.Traits[absentUnit] = s.Traits[relative]
	n := trained(t, s, 50)
	for i, name := range []string{"state weights", "end vector", "start vector"} {
		own, followed := moves(n, absentUnit)[i], moves(n, relative)[i]
		cosine := float64(kernel.Dot(own, followed)) / size(own) / size(followed)
		if size(alone[i]) > 1e-3 || size(own) < 0.05 || !(cosine > 0.9) {
			t.Errorf("its %s moved by %.2g alone, and by %.2g at cosine %.2f to its relative's", name, size(alone[i]), size(own), cosine)
		}
	}
}
