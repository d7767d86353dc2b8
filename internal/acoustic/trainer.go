package acoustic

// Minibatch training with Muon for the hidden layers' weights, and AdamW for the
// rest. Each example of a batch has its own gradient and random numbers, and the
// gradients are summed in order, so the result does not depend on the threads.

import (
	"math"
	"math/rand/v2"

	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/system/parallel"
)

// Settings say how to train.
type Settings struct {
	Batch     int
	Dropout   float64
	Decay     float64 // decoupled weight decay, times the rate
	Smoothing float64 // the share of a frame's target spread over all states
	Seed      uint64
	Jobs      int
	// Present says which output columns the data has. The others are left alone.
	Present []bool
	// Traits lists each unit's articulatory features. Units that share one
	// also share a step, so that a rare phone learns from its broad class.
	Traits [][]int
}

// Trainer improves a network in place.
type Trainer struct {
	// Moments is the optimiser's whole state, which a checkpoint must keep.
	Moments []float32

	net        *Network
	settings   Settings
	targets    stateTargets
	lanes      []lane // one for each thread, so that its activations stay in the cache
	total      []float32
	transposed []float32
	masks      []float32
	ties       ties
	hidden     []*orthogonaliser
}

const (
	beta1, beta2 = 0.9, 0.98
	// maxFrames bounds an example's length, for the table of dropout masks.
	maxFrames = 2048
)

// NewTrainer prepares to train net.
func NewTrainer(net *Network, s Settings) *Trainer {
	t := &Trainer{
		net: net, settings: s, ties: newTies(net, s.Traits),
		lanes: make([]lane, min(parallel.Jobs(s.Jobs), s.Batch)),
		total: make([]float32, len(net.Params)), transposed: make([]float32, len(net.Params)),
		targets: newStateTargets(net.Shape.Outputs(), s.Present, s.Smoothing),
		masks:   make([]float32, 2*maxFrames*max(net.Shape.Fine, net.Shape.Coarse/Stride, net.Shape.Encoded/Stride)),
	}
	t.Moments = make([]float32, 2*(len(net.Params)+len(t.ties.gradient)))
	for _, layer := range net.layers() {
		if layer != net.output {
			t.hidden = append(t.hidden, newOrthogonaliser(layer))
		}
	}
	for i := range t.lanes {
		t.lanes[i].gradient = make([]float32, len(net.Params))
	}
	rng := rand.New(rand.NewPCG(s.Seed, math.MaxUint64))
	for i := range t.masks {
		if rng.Float64() >= s.Dropout {
			t.masks[i] = float32(1 / (1 - s.Dropout))
		}
	}
	return t
}

func newStateTargets(outputs int, present []bool, smoothing float64) stateTargets {
	targets := stateTargets{make([]float32, outputs), make([]float32, outputs), float32(1 - smoothing)}
	for column := range outputs {
		if column < len(present) && present[column] {
			targets.smoothing[column] = 1
		} else {
			targets.mask[column] = -1e4
		}
	}
	kernel.Affine(targets.smoothing, targets.smoothing, float32(smoothing)/kernel.Sum(targets.smoothing), 0)
	return targets
}

// Step takes the given step, counted from 0, at a learning rate. draw fills in
// an example of at most 2,048 frames, and is called concurrently. Step returns
// the loss for each frame.
func (t *Trainer) Step(step int, rate float64, draw func(*Example, *rand.Rand) error) (float64, error) {
	layers := t.net.layers()[1:]
	parallel.Do(len(layers), t.settings.Jobs, func(i int) { layers[i].transpose(t.transposed, t.net.Params) })
	// A trace of gradient keeps the moments of idle parameters clear of denormals.
	kernel.Affine(t.total, t.total, 0, 1e-11)
	loss, frames := 0.0, 0
	for done := 0; done < t.settings.Batch; done += len(t.lanes) {
		lanes := t.lanes[:min(len(t.lanes), t.settings.Batch-done)]
		err := parallel.Try(len(lanes), len(lanes), func(i int) error {
			l, rng := &lanes[i], rand.New(rand.NewPCG(t.settings.Seed, uint64(step*t.settings.Batch+done+i)))
			if err := draw(&l.example, rng); err != nil {
				return err
			}
			l.dropout = func(length int) []float32 { return t.masks[rng.IntN(len(t.masks)/2):][:length] }
			l.loss = l.backward(t.net, t.transposed, &t.targets, &l.example)
			return nil
		})
		if err != nil {
			return 0, err
		}
		parallel.Do(len(lanes), len(lanes), func(part int) {
			from, to := part*len(t.total)/len(lanes), (part+1)*len(t.total)/len(lanes)
			for i := range lanes {
				kernel.Add(t.total[from:to], t.total[from:to], lanes[i].gradient[from:to])
			}
		})
		for i := range lanes {
			loss, frames = loss+lanes[i].loss, frames+len(lanes[i].example.States)
		}
	}
	t.update(step, rate, frames)
	return loss / float64(frames), nil
}

func (t *Trainer) update(step int, rate float64, frames int) {
	taken := float64(step + 1)
	adam := kernel.AdamStep{
		Rate:  float32(rate * math.Sqrt(1-math.Pow(beta2, taken)) / (1 - math.Pow(beta1, taken))),
		Beta1: beta1, Beta2: beta2, Epsilon: 1e-6,
		Decay: float32(rate * t.settings.Decay), GradScale: 1 / float32(frames),
	}
	params, total := t.net.Params, t.total
	mean, square := t.Moments[:len(t.Moments)/2], t.Moments[len(t.Moments)/2:]
	parallel.Do(len(t.hidden)+1, t.settings.Jobs, func(i int) {
		from, to := t.net.output.weights, len(params)
		if i < len(t.hidden) {
			layer := t.hidden[i].layer
			t.hidden[i].step(params, mean, total, float32(rate), adam.Decay)
			from, to = layer.bias, layer.bias+layer.out
		}
		kernel.Adam(params[from:to], mean[from:to], square[from:to], total[from:to], adam)
	})
	t.ties.step(params, total, mean[len(params):], square[len(params):], adam)
}
