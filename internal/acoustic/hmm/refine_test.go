package hmm

import (
	"math"
	"testing"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

func TestRefineFindsLandmarks(t *testing.T) {
	const vowel, fricative, glide, stop = 1, 2, 3, 4
	units := []phone.Phone{{Class: phone.Silence}, {Class: phone.Vowel}, {Class: phone.Fricative}, {Class: phone.Glide}, {Class: phone.Stop}}
	quiet, a, s := sounds[silence], sounds[1], sounds[4]
	w := sound{hz: [2]float64{450, 800}, buzz: 1}
	type stretch struct {
		from, to sound
		seconds  float64
	}
	for _, test := range []struct {
		name        string
		left, right int
		speech      []stretch
		given, want float64
	}{
		{"middle of a glide's movement", glide, vowel, []stretch{{w, w, 0.08}, {w, a, 0.06}, {a, a, 0.16}}, 0.14, 0.11},
		{"abrupt change", fricative, vowel, []stretch{{s, s, 0.15}, {a, a, 0.15}}, 0.168, 0.15},
		{"burst after a pause", silence, stop, []stretch{{quiet, quiet, 0.2}, {s, s, 0.04}}, 0.14, 0.2},
		{"release before a pause", stop, silence, []stretch{{quiet, quiet, 0.08}, {s, s, 0.04}, {quiet, quiet, 0.3}}, 0.06, 0.125},
		{"fade into a pause", vowel, silence, []stretch{{a, a, 0.15}, {quiet, quiet, 0.3}}, 0.2, 0.155},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := newVoice(1)
			for _, part := range test.speech {
				v.glide(part.from, part.to, part.seconds)
			}
			clips, err := newFrontEnd().load([]Utterance{withSamples(nil, v.samples)}, []int{0})
			if err != nil {
				t.Fatal(err)
			}
			c, given := clips[0], features.Frame(test.given, features.Hop)
			c.path = []visit{{unit: test.left}, {unit: test.right}}
			c.path[0].spread(0, given)
			c.path[1].spread(given, float64(c.frames()))
			refine(c, units, 1)
			if got := c.segments()[1].Start; math.Abs(got-test.want) > 0.01 {
				t.Errorf("moved from %.3f s to %.3f s, want %.3f s", test.given, got, test.want)
			}
		})
	}
}

func TestTheSecondStopStartsAtItsBurstUnlessTheFirstIsReleased(t *testing.T) {
	const given = 0.1
	units, quiet, burst := []phone.Phone{{Class: phone.Silence}, {Class: phone.Stop}}, sounds[silence], sounds[4]
	for first, want := range map[sound]float64{quiet: 0.16, burst: given} {
		v := newVoice(1)
		v.hold(quiet, 0.06)
		v.hold(first, 0.02)
		v.hold(quiet, 0.08)
		v.hold(burst, 0.04)
		clips, err := newFrontEnd().load([]Utterance{withSamples(nil, v.samples)}, []int{0})
		if err != nil {
			t.Fatal(err)
		}
		c := clips[0]
		c.path = []visit{{unit: 1}, {unit: 1}}
		c.path[0].spread(0, features.Frame(given, features.Hop))
		c.path[1].spread(features.Frame(given, features.Hop), float64(c.frames()))
		shareClosures(c, units)
		if got := c.segments()[1].Start; math.Abs(got-want) > 0.01 {
			t.Errorf("the second stop starts at %.3f s, want %.3f s", got, want)
		}
	}
}
