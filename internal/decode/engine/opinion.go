package engine

// A second opinion. One network of this size cannot both place clean boundaries
// best and follow speech under music: hardened, it loses two points on clean speech,
// and takes song for silence. So a model may hold a second network, whose frame scores
// are averaged in wherever the first is unsure. The first still places the boundaries.

import (
	"errors"
	"fmt"
	"math"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/kernel"
)

// opinion is a second network, and its column for each of the first's.
type opinion struct {
	network *acoustic.Frozen
	outputs int
	columns []int
	// firstPhone is the first's column after those of silence.
	firstPhone int
}

func (m *Model) hasOpinion() bool { return m.Sections[modelfile.SecondOpinionSection] != nil }

// readOpinion is put off until there is hard audio, since it costs a tenth of starting.
func (m *Model) readOpinion() (*opinion, error) {
	c, err := modelfile.Unmarshal(m.Sections[modelfile.SecondOpinionSection])
	if err != nil {
		return nil, fmt.Errorf("in its second network: %w", err)
	}
	if c.Recipe != m.Recipe || c.Network.Shape.Reach() > opinionFrames {
		return nil, errors.New("the model's second network does not suit its first; copy it again")
	}
	second := New(*c)
	o := &opinion{network: second.Frozen(), outputs: c.Network.Shape.Outputs(), columns: make([]int, m.Phones.FillerColumn()), firstPhone: m.Phones.Column(inventory.Silence+1, 0)}
	for unit, u := range m.Units {
		twin, _ := second.Phones.Unit(u.Symbol, u.Notation)
		for state := range 3 {
			o.columns[m.Phones.Column(unit, state)] = second.Phones.Column(twin, state)
		}
	}
	return o, nil
}

// blend mixes the second network's logits, from a frame of the input on, into the first's.
// Silence is weighed against all the phones together, and the first may only speak against it,
// since it is sure that a quiet voice is silence.
func (o *opinion) blend(logits []float32, frames int, space *acoustic.Workspace, input []float32, from int) {
	others, _ := o.network.Score(space, input)
	outputs := len(logits) / frames
	other, scratch := make([]float32, len(o.columns)), make([]float32, len(o.columns)-o.firstPhone)
	for t := range frames {
		own := logits[t*outputs:][:len(o.columns)]
		for column, twin := range o.columns {
			other[column] = others[(from+t)*o.outputs+twin]
		}
		phones := own[o.firstPhone:]
		ownOdds := own[inventory.Silence] - logSum(phones, scratch)
		otherOdds := other[inventory.Silence] - logSum(other[o.firstPhone:], scratch)
		kernel.Affine(own, own, 1-opinionShare, 0)
		kernel.Axpy(own, opinionShare, other)
		best := kernel.Max(phones)
		odds := min(otherOdds, ownOdds+opinionShare*(otherOdds-ownOdds))
		own[inventory.Silence] = best + odds + spreadShare*(logSum(phones, scratch)-best)
	}
}

// logSum is the logarithm of the sum of the exponentials.
func logSum(logits, scratch []float32) float32 {
	best := kernel.Max(logits)
	kernel.Affine(scratch, logits, 1, -best)
	kernel.Exp(scratch, scratch)
	return best + float32(math.Log(float64(kernel.Sum(scratch))))
}

// isUnsure reports whether scored frames sound unlike clean speech: the phones score
// much alike, or much of the silence is so faint a winner that it may be a quiet voice.
func (f Frames) isUnsure(front acoustic.FrontEnd) bool {
	var chance float32
	speech, faint := 0, 0
	for t := range f.Len() {
		switch own := f.chanceAt(t); {
		case f.speaking(t):
			chance += own
			speech++
		case own > unsureChance:
			faint++
		}
	}
	limit := unsureChance + unsureMargin*float32(max(tileFrames-f.Len(), 0))/tileFrames
	return chance > limit*float32(speech) || faint > front.WholeFrames(faintSeconds)
}
