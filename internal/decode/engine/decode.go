package engine

import (
	"cmp"
	"context"
	"math"
	"sort"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/system/parallel"
)

// Options say how to decode.
type Options struct {
	Bursts bool
	Trust  bool
	Jobs   int
	// MarkedFrom and MarkedTo, unless that is 0, are the seconds that the text is said to
	// fill. Its words may lie beyond them, where other speech is no concern of its own.
	MarkedFrom, MarkedTo float64
}

// Decoding is what the two passes made of a recording. Its times count the frames
// that were decoded, which leave out the middles of long silences.
type Decoding struct {
	Aligner
	Options
	// Segments tile the recording's whole frames. There are none if it has no speech.
	Segments []Placed
	Frames   int
	Duration float64 // in seconds
	// Guessed are the stretches in which trusted words were placed without being found.
	Guessed []Stretch
	// Covered are long pauses at places where the transcript allows none.
	Covered []Stretch
	// Narrow says that the audio lacks the frequencies of fricatives and bursts.
	Narrow bool

	omissions []omission
}

// omission says that by a decoded frame, so many had been left out in all.
type omission struct{ at, total int }

// Seconds converts a time in decoded frames to one in the recording, to the microsecond.
func (d *Decoding) Seconds(frame float64) float64 {
	const microseconds = 1e6
	if i := sort.Search(len(d.omissions), func(i int) bool { return float64(d.omissions[i].at) >= frame }); i > 0 {
		frame += float64(d.omissions[i-1].total)
	}
	rounded := math.Round(d.Model.FrontEnd.Seconds(frame)*microseconds) / microseconds
	return min(max(rounded, 0), d.Duration)
}

// Decode reads r to its end, and places a script in it. It calls compile beside
// the scoring if there is a core to spare, and otherwise when there are first frames to decode.
func (m *Model) Decode(ctx context.Context, r audio.Reader, compile func() (*script.Script, error), o Options) (*Decoding, error) {
	compiled := sync.OnceValues(compile)
	if parallel.Jobs(o.Jobs) > 1 {
		go parallel.Contain(func() error { _, err := compiled(); return err }) // what fails here fails again where it is needed
	}
	d := m.newDecoder(o)
	defer framesPool.Put(d.pending)
	seconds, err := m.Stream(ctx, r, o.Jobs, func(f *Frames) (err error) {
		if d.Script, err = compiled(); err != nil {
			return err
		}
		return d.push(f)
	})
	if _, textErr := compiled(); textErr != nil || err != nil {
		return nil, cmp.Or(textErr, err)
	}
	d.Duration = seconds
	return d.Decoding, d.finish()
}

// DecodeFrames is Decode for what Score returned, which it leaves as it was.
func (m *Model) DecodeFrames(f Frames, s *script.Script) (*Decoding, error) {
	d := m.newDecoder(Options{})
	defer framesPool.Put(d.pending)
	d.Script, d.Duration = s, m.FrontEnd.Seconds(float64(f.Len()))
	own := emptyFrames()
	defer framesPool.Put(own)
	own.Append(f)
	if err := d.push(own); err != nil {
		return nil, err
	}
	return d.Decoding, d.finish()
}

var framesPool = sync.Pool{New: func() any { return new(Frames) }}

func emptyFrames() *Frames {
	f := framesPool.Get().(*Frames)
	*f = f.Slice(0, 0)
	return f
}

func (m *Model) newDecoder(o Options) *decoder {
	return &decoder{Decoding: &Decoding{Aligner: Aligner{Model: m}, Options: o}, pending: emptyFrames()}
}
