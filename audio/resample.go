// Band-limited polyphase resampling, as a stream. Positions are integers, so
// nothing drifts, and the filter is centred, so nothing is delayed. It costs
// about 80 multiplications a sample of the higher rate.

package audio

import (
	"cmp"
	"io"
)

// chunkSamples is about how much of the higher rate is converted at a time.
const chunkSamples = 16 << 10

// Resample returns a reader of r's audio at another rate, or r itself if it has
// that rate. Sample k of the result stands at exactly k/rate seconds, and n
// samples become n*rate/r.Rate(), rounded up. If a rate is outside the
// package's limits, reading fails.
func Resample(r Reader, rate int) Reader {
	if r.Rate() == rate {
		return r
	}
	return &resampler{source: r, rate: rate, err: cmp.Or(checkRate(r.Rate()), checkRate(rate))}
}

// restartPoint tells where to start resampling so that the output from sample
// first on is what resampling from the very start gives: at which input, and
// which output that makes.
func restartPoint(from, to int, first int64) (input, output int64) {
	if from == to {
		return first, first
	}
	f := filterFor(from, to)
	periods := max(first*int64(f.down)/int64(f.up)-int64(f.lead), 0) / int64(f.stride)
	return periods * int64(f.stride), periods * int64(f.period)
}

type resampler struct {
	source Reader
	rate   int
	filter *filter
	err    error // the source's, to return once the output before it is out

	input           []float32 // starts filter.lead samples before the next chunk
	filled          int
	output, pending []float32
	taken, made     int64 // samples so far
}

func (r *resampler) Rate() int { return r.rate }

func (r *resampler) Read(dst []float32) (int, error) {
	for len(r.pending) == 0 {
		if r.err != nil && r.owed() == 0 {
			return 0, r.err
		}
		r.convertChunk()
	}
	n := copy(dst, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// owed is how many more outputs the input so far calls for.
func (r *resampler) owed() int64 {
	if r.taken == 0 {
		return 0
	}
	up, down := int64(r.filter.up), int64(r.filter.down)
	return (r.taken*up+down-1)/down - r.made
}

func (r *resampler) convertChunk() {
	if r.filter == nil {
		f := filterFor(r.source.Rate(), r.rate)
		periods := max(chunkSamples/max(f.period, f.stride), 1)
		r.filter, r.filled = f, f.lead
		r.input, r.output = make([]float32, periods*f.stride+f.width), make([]float32, periods*f.period)
	}
	f := r.filter
	if r.err == nil {
		var n int
		n, r.err = readFull(r.source.Read, r.input[r.filled:])
		// Holding the edge samples, not padding with zeros, keeps a DC offset from ringing.
		if r.taken == 0 {
			hold(r.input[:f.lead], r.input[f.lead])
		}
		r.taken += int64(n)
		r.filled += n
	}
	hold(r.input[r.filled:], r.input[r.filled-1])
	count := int(min(int64(len(r.output)), r.owed()))
	if count == 0 {
		r.err = cmp.Or(r.err, io.EOF)
		return
	}
	periods := (count + f.period - 1) / f.period
	f.apply(r.output[:periods*f.period], r.input)
	r.pending = r.output[:count]
	r.made += int64(count)
	r.filled = copy(r.input, r.input[periods*f.stride:])
}

func hold(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}
