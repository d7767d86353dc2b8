package judge

import (
	"testing"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// released is a stop between vowels with a sharp peak of the detector in its middle.
func released(frames int) Stop {
	size := frames + 2*StopMargin
	s := Stop{Scores: make([]float32, size), Changes: make([]float32, size), FrameSeconds: 0.005, Previous: phone.Vowel, Next: phone.Vowel}
	s.Scores[size/2] = 10
	s.Changes[size/2] = 5
	return s
}

func TestOnlyAShortTOrDIsTakenForAFlap(t *testing.T) {
	for _, c := range []struct {
		label  string
		frames int
		marked bool
	}{{"D", 6, false}, {"t", 6, false}, {"G", 6, true}, {"D", 16, true}, {"DX", 16, false}, {"Q", 16, false}} {
		if burst := (&Judge{bursts: BurstEvidence{5}}).Burst(new(released(c.frames))); burst.Marked(c.label) != c.marked {
			t.Errorf("%s of %d frames: got %+v", c.label, c.frames, burst)
		}
	}
}
