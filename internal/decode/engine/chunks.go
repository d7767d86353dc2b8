package engine

// Audio cut into chunks, each with enough context to give the frames of the whole.

import (
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/samples"
)

// overlap is the context on each side of a chunk, in whole blocks of the normaliser and whole strides.
func (m *Model) overlap() int {
	return features.NormaliseReach + (m.Network.Shape.Reach()+19)/20*20
}

// chunk is frames from to to of some samples; the rest is their context.
type chunk struct {
	samples  []float32
	from, to int
}

type cutter struct {
	model  *Model
	reader audio.Reader // at 16 kHz
	// carried is what the last chunk shares with the next.
	carried []float32
	count   int // of chunks begun
	total   int // of samples read
	ended   bool
}

// cut sets c to the next chunk, in c's own storage. It is empty if the audio is.
func (k *cutter) cut(c *chunk) error {
	hop, overlap := k.model.FrontEnd.Hop(), k.model.overlap()
	c.from = min(k.count, 1) * overlap
	c.to = c.from + chunkFrames
	want := (c.to + overlap) * hop
	k.count++
	c.samples = append(withRoom(c.samples[:0], (chunkFrames+2*overlap)*hop), k.carried...)
	err := samples.Fill(&c.samples, k.reader, want)
	k.total += len(c.samples) - len(k.carried)
	k.ended = len(c.samples) < want
	if err != nil {
		return err
	}
	if !k.ended {
		k.carried = append(k.carried[:0], c.samples[(c.to-overlap)*hop:]...)
		return nil
	}
	c.to = features.Count(len(c.samples), hop)
	if 0 < k.total && k.total < shortSeconds*features.Rate && k.model.Recipe != modelfile.Paper {
		padding := make([]float32, paddingFrames*hop)
		*c = chunk{slices.Concat(padding, c.samples, padding), c.from + paddingFrames, c.to + paddingFrames}
	}
	return nil
}
