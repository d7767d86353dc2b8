package annotation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Framing says how many frames a recording has, on which programs differ.
type Framing string

// The framings, for a recording of n samples.
const (
	Centred Framing = "centred" // n/hop + 1, as librosa and torchaudio have by default
	Floor   Framing = "floor"   // n/hop, rounded down
	Ceiling Framing = "ceiling" // n/hop, rounded up
)

func (f Framing) frames(samples, hop int64) (int64, error) {
	switch f {
	case "", Centred:
		return samples/hop + 1, nil
	case Floor:
		return samples / hop, nil
	case Ceiling:
		return (samples + hop - 1) / hop, nil
	}
	return 0, fmt.Errorf("there is no framing %q; choose centred, floor or ceiling", f)
}

// frameDurations is an alignment as speech synthesis is trained on it.
type frameDurations struct {
	Rate   int `json:"rate"`
	Hop    int `json:"hop"`
	Frames int `json:"frames"`
	// Labels has "sil" for each pause, and "spn" for the sound of a mark.
	Labels []string `json:"labels"`
	// Durations has the frames of each label. None is 0, and they sum to Frames.
	Durations []int `json:"durations"`
}

// writeDurations gives the phones, or the tier that o names, and the pauses
// between them in frames of o.Hop samples at o.SampleRate. It is the boundaries
// that are rounded, so errors do not add up.
func writeDurations(out *bytes.Buffer, a *Annotation, o Options) error {
	const mostSamples = 1_000_000 // in a hop, and in a second
	if o.Hop <= 0 || o.Hop > mostSamples || o.SampleRate <= 0 || o.SampleRate > mostSamples {
		return fmt.Errorf("durations in frames need a hop and a sample rate, each from 1 to %d", mostSamples)
	}
	intervals, err := o.chosen(a, PhoneTier)
	if err != nil {
		return err
	}
	frames, err := o.Framing.frames(units(a.Duration, o.rate()), int64(o.Hop))
	if err != nil {
		return err
	} else if frames > math.MaxInt32 {
		return errors.New("the recording has too many frames; choose a longer hop")
	}
	frameAt := func(seconds float64) int {
		return int(min(max(units(seconds, o.rate()/float64(o.Hop)), 0), frames))
	}
	d := frameDurations{Rate: o.SampleRate, Hop: o.Hop, Frames: int(frames)}
	var starts []int
	add := func(label string, start float64) {
		if len(starts) == 0 || !phone.IsSilence(label) || !phone.IsSilence(d.Labels[len(starts)-1]) {
			d.Labels, starts = append(d.Labels, label), append(starts, frameAt(start))
		}
	}
	var last Interval
	for _, i := range withMarks(intervals, a.Marks()) {
		if i.Speaker != last.Speaker && last.End-i.Start > sliverSeconds {
			return fmt.Errorf("two speakers talk at once at %.2f s, which one row of durations cannot hold; align each alone", i.Start)
		}
		if frameAt(i.Start) > frameAt(last.End) && !phone.IsSilence(i.Label) {
			add("sil", last.End)
		} else if phone.IsSilence(i.Label) {
			i.Start = min(i.Start, last.End)
		}
		add(i.Label, i.Start)
		last = i
	}
	if frameAt(a.Duration) > frameAt(last.End) {
		add("sil", last.End)
	}
	if len(starts) > d.Frames {
		return fmt.Errorf("%d labels cannot each have one of %d frames; choose a shorter hop", len(starts), d.Frames)
	}
	d.Durations = atLeastOneEach(starts, d.Frames)
	return json.NewEncoder(out).Encode(d)
}

// withMarks adds the marks that took sound where intervals have a gap.
func withMarks(intervals, marks []Interval) []Interval {
	all := slices.Clone(intervals)
	for _, mark := range marks {
		next, _ := slices.BinarySearchFunc(intervals, mark, byStart)
		isFree := (next == 0 || intervals[next-1].End <= mark.Start) && (next == len(intervals) || intervals[next].Start >= mark.End)
		if isFree && mark.End > mark.Start {
			mark.Label = "spn"
			all = append(all, mark)
		}
	}
	sortByStart(all)
	return all
}

// atLeastOneEach moves starts apart where they coincide, and returns the distances between them.
func atLeastOneEach(starts []int, total int) []int {
	starts[0] = 0
	for i := 1; i < len(starts); i++ {
		starts[i] = max(starts[i], starts[i-1]+1)
	}
	durations, end := make([]int, len(starts)), total
	for i, start := range slices.Backward(starts) {
		start = min(start, end-1)
		durations[i], end = end-start, start
	}
	return durations
}
