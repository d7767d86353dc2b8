package audio

import (
	"io"
	"slices"
)

// A Clip is one channel of audio in memory.
type Clip struct {
	Samples  []float32
	Rate     int      // samples a second
	Warnings []string // see [Stream.Warnings]
}

// ReadFile reads a recording, or the part that o names, into memory.
func ReadFile(path string, o Options) (*Clip, error) {
	s, err := Open(path, o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	// One spare sample leaves room for the read that finds the end.
	samples := make([]float32, 0, s.likelySamples()+1)
	for {
		if len(samples) == cap(samples) {
			samples = slices.Grow(samples, max(len(samples)/2, 4096))
		}
		n, err := s.Read(samples[len(samples):cap(samples)])
		samples = samples[:len(samples)+n]
		if err == io.EOF {
			return &Clip{Samples: samples, Rate: s.Rate(), Warnings: s.Warnings()}, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// likelySamples is the length that the header promises, as far as the size of
// the file makes it believable.
func (s *Stream) likelySamples() int64 {
	const samplesPerByte = 8
	t := s.track
	if t.frames == unknown {
		return 0
	}
	total := (t.frames*int64(s.Rate()) + int64(t.readRate) - 1) / int64(t.readRate)
	return max(min(min(total, s.end)-s.first, s.source.size*samplesPerByte), 0)
}

// Duration is the clip's length in seconds.
func (c *Clip) Duration() float64 {
	if c.Rate <= 0 {
		return 0
	}
	return float64(len(c.Samples)) / float64(c.Rate)
}

// Reader returns a new reader of the clip's samples.
func (c *Clip) Reader() Reader { return &clipReader{c.Samples, c.Rate} }

type clipReader struct {
	rest []float32
	rate int
}

func (r *clipReader) Rate() int { return r.rate }

func (r *clipReader) Read(dst []float32) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(dst, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
