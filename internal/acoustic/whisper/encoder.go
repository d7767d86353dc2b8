// Package whisper runs the encoder of OpenAI's whisper-base (Radford et al. 2022),
// whose outputs are one more input of the large model's network, and fetches its
// weights. It hears a window of a few seconds, with no padding to thirty.
package whisper

import (
	"math"
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	// Width is that of a row of output: layers 2, 4 and 6, each normalised.
	Width = layers / 2 * channels
	// WindowFrames is the most rows that it gives at once, 8 s at the usual hop. Of
	// those, ContextFrames at each side have heard too little, if more audio lies there.
	WindowFrames, ContextFrames = 400, 50
	// MFLOP is its work for each second of a long recording.
	MFLOP = 2 * 50 * (layers*(12*channels+2*WindowFrames) + 3*channels + 6*bands) * channels * WindowFrames / (WindowFrames - 2*ContextFrames) / 1e6

	layers, channels, headWidth, hiddenWidth = 6, 512, 64, 2048
	// blockRows are as many as stay in the cache between two products.
	blockRows = 60
)

// Encoder is safe for concurrent use.
type Encoder struct {
	transform, filters, conv1, conv2 *kernel.Layer
	positions                        []float32
	blocks                           [layers]block
}

type block struct {
	attentionNorm, feedNorm             norm
	query, key, value, mix, widen, feed *kernel.Layer
}

type norm struct{ bias, gain []float32 }

type workspace struct {
	kernel.Scratch
	x, normed, wide, attended, keys, values, scores []float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func sized(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// Encode returns, in buffer's storage if it can, a row of Width values for each hop
// of 16 kHz samples. Whisper was trained on a hop of 320; another, which must be
// even, changes the tempo. There must be from 1 to WindowFrames rows.
func (e *Encoder) Encode(buffer, samples []float32, hop int) []float32 {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	rows := (len(samples) + hop - 1) / hop
	out, x := sized(&buffer, rows*Width), sized(&w.x, rows*channels)
	e.embed(x, w, samples, hop/2)
	for i := range e.blocks {
		e.blocks[i].attend(x, w)
		e.blocks[i].feedForward(x, w)
		for t := 0; i%2 == 1 && t < rows; t++ {
			standardise(out[t*Width+i/2*channels:][:channels], x[t*channels:])
		}
	}
	return out
}

// embed runs the front end and the two convolutions, whose inputs have a row of zeros at each end.
func (e *Encoder) embed(x []float32, w *workspace, samples []float32, hop int) {
	frames := (len(samples) + hop - 1) / hop
	mel := sized(&w.normed, (frames+2)*bands)
	clear(mel)
	e.logMel(mel[bands:][:frames*bands], w, samples, hop)
	first := sized(&w.wide, (frames+2)*channels)
	clear(first)
	e.conv1.Apply(&w.Scratch, kernel.Pass{Y: first[channels:][:frames*channels], X: mel, XRow: bands})
	kernel.GELU(first, first)
	w.apply(e.conv2, x, first, 2*channels, false)
	kernel.GELU(x, x)
	kernel.Add(x, x, e.positions)
}

// apply rounds each row by itself, since a few frames of a window are a hundred times the rest.
func (w *workspace) apply(l *kernel.Layer, y, x []float32, xRow int, add bool) {
	l.Apply(&w.Scratch, kernel.Pass{Y: y, X: x, XRow: xRow, EachRow: true, Add: add})
}

func standardise(dst, x []float32) {
	kernel.Affine(dst, x, 1, -kernel.Sum(x[:channels])/channels)
	kernel.Affine(dst, dst, float32(1/math.Sqrt(float64(kernel.Dot(dst, dst)/channels)+1e-5)), 0)
}

func (n norm) apply(w *workspace, x []float32) []float32 {
	normed := sized(&w.normed, len(x))
	for at := 0; at < len(x); at += channels {
		row := normed[at:][:channels]
		standardise(row, x[at:])
		kernel.Mul(row, row, n.gain)
		kernel.Add(row, row, n.bias)
	}
	return normed
}

func (b *block) feedForward(x []float32, w *workspace) {
	for part := range slices.Chunk(x, blockRows*channels) {
		hidden := sized(&w.wide, len(part)/channels*hiddenWidth)
		w.apply(b.widen, hidden, b.feedNorm.apply(w, part), channels, false)
		kernel.GELU(hidden, hidden)
		w.apply(b.feed, part, hidden, hiddenWidth, true)
	}
}

func (b *block) attend(x []float32, w *workspace) {
	rows, normed := len(x)/channels, b.attentionNorm.apply(w, x)
	padded := (rows + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
	// Each head's results replace its queries.
	queries, wide := sized(&w.attended, len(x)), sized(&w.wide, (padded+rows)*channels)
	keys, values := wide[:padded*channels], wide[padded*channels:]
	w.apply(b.query, queries, normed, channels, false)
	w.apply(b.key, keys[:len(x)], normed, channels, false)
	w.apply(b.value, values, normed, channels, false)
	for head := 0; head < channels; head += headWidth {
		kernel.Transpose(sized(&w.keys, headWidth*padded), padded, keys[head:], channels, padded, headWidth)
		w.values = w.values[:0]
		for t := range rows {
			w.values = append(w.values, values[t*channels+head:][:headWidth]...)
		}
		for t := 0; t < rows; t += blockRows {
			w.attendHead(queries[t*channels+head:], min(blockRows, rows-t), rows, padded)
		}
	}
	w.apply(b.mix, x, queries, channels, true)
}

// attendHead replaces count queries with their weighted means of the workspace's values.
func (w *workspace) attendHead(queries []float32, count, rows, padded int) {
	const scale = 1.0 / 8 // one over the root of headWidth
	scores := sized(&w.scores, count*padded)
	kernel.Gemm(&kernel.Product{M: count, N: padded, K: headWidth, A: queries, ARow: channels, ACol: 1, B: w.keys, BRow: padded, C: scores, CRow: padded})
	var totals [blockRows]float32
	for i := range count {
		row := scores[i*padded:][:rows]
		// The largest is e⁴⁰, which keeps the products of faint weights clear of denormals, which are slow.
		kernel.Affine(row, row, scale, 40-scale*kernel.Max(row))
		kernel.Exp(row, row)
		totals[i] = kernel.Sum(row)
	}
	kernel.Gemm(&kernel.Product{M: count, N: headWidth, K: rows, A: scores, ARow: padded, ACol: 1, B: w.values, BRow: headWidth, C: queries, CRow: channels})
	for i, total := range totals[:count] {
		mean := queries[i*channels:][:headWidth]
		kernel.Affine(mean, mean, 1/total, 0)
	}
}
