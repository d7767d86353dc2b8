package engine

// The large model's encoder hears a window around each tile, and the network then reads no further than that.

import (
	"context"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/whisper"
)

const windowFrames, windowContextFrames = whisper.WindowFrames * acoustic.Stride, whisper.ContextFrames * acoustic.Stride

// mostEncodingJobs bounds the memory, of which each takes about 25 MB.
const mostEncodingJobs = 12

// Encoder returns the encoder that the network reads, or nil if it reads none.
func (m *Model) Encoder(ctx context.Context) (*whisper.Encoder, error) {
	if m.Network.Shape.Encoded == 0 {
		return nil, nil
	}
	return whisper.Source{}.Open(ctx)
}

// window is what the encoder made of frames first to last.
type window struct {
	rows        []float32
	first, last int
}

// move hears the tile that begins at start. At either end of the audio the window keeps
// its length, so the tiles of a short recording share one.
func (w *window) move(e *whisper.Encoder, samples []float32, start int) {
	const hop = acoustic.Stride * features.Hop
	first := max(min(start-windowContextFrames, features.Count(len(samples), hop)*acoustic.Stride-windowFrames), 0)
	if w.last == 0 || first != w.first {
		w.first, w.last = first, first+windowFrames
		w.rows = e.Encode(w.rows, samples[first*features.Hop:min(w.last*features.Hop, len(samples))], hop)
	}
}

func (w *window) from(frame int) []float32 {
	return w.rows[(frame-w.first)/acoustic.Stride*whisper.Width:]
}
