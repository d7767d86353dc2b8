package samples

import (
	"context"

	"github.com/taualign/taualign/audio"
)

// lookAheadSamples of audio that is no file are held, to find whether it ends there.
const lookAheadSamples = 4 << 20

// A Recording can be read in parts, any number of times.
type Recording struct {
	Seconds float64
	// Part calls use with a reader of the audio between two times; an end of 0 is its own.
	Part func(start, end float64, use func(audio.Reader) error) error
}

// InParts returns r as a Recording, which is zero if r is long and no file, and a reader of all its samples.
func InParts(ctx context.Context, r audio.Reader) (Recording, audio.Reader, error) {
	if stream, ok := r.(*audio.Stream); ok && stream.Repeatable() {
		seconds, known := stream.Duration()
		if !known {
			return Recording{}, r, nil
		}
		return Recording{seconds, func(start, end float64, use func(audio.Reader) error) error {
			part, err := stream.OpenPart(start, end)
			if err != nil {
				return err
			}
			defer part.Close()
			return use(part)
		}}, r, nil
	}
	ahead := &replayer{Reader: r}
	if err := Fill(&ahead.read, Watch(ctx, r), lookAheadSamples); err != nil || len(ahead.read) == lookAheadSamples {
		return Recording{}, ahead, err
	}
	all, rate := ahead.read, float64(r.Rate())
	return Recording{float64(len(all)) / rate, func(start, end float64, use func(audio.Reader) error) error {
		to := len(all)
		if end > 0 {
			to = min(int(end*rate), to)
		}
		return use((&audio.Clip{Samples: all[int(start*rate):to], Rate: r.Rate()}).Reader())
	}}, ahead, nil
}

// A replayer first yields what was read ahead.
type replayer struct {
	audio.Reader
	read []float32
}

func (r *replayer) Read(dst []float32) (int, error) {
	if len(r.read) == 0 {
		r.read = nil // lets go of the storage
		return r.Reader.Read(dst)
	}
	n := copy(dst, r.read)
	r.read = r.read[n:]
	return n, nil
}
