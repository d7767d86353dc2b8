package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// voice returns words of three phones whose misfits lie around a level. Those of one word in five stand out, and it is wrong.
func voice(words int, level float32, rng *rand.Rand) (phones []Phone, truths []Verdict) {
	for w := range words {
		said, excess := 1.0, float32(0)
		if rng.IntN(5) == 0 {
			said, excess = 0, 2
		}
		for range 3 {
			start := 0.1 * float64(len(phones))
			sound := Sound{seconds: 0.1, misfit: level + excess + rng.Float32()/2, chanceMisfit: 8}
			phones = append(phones, Phone{Start: start, End: start + 0.1, Word: w, Sound: sound, StartSharpness: 0.9, EndSharpness: 0.9})
			truths = append(truths, Verdict{0.75, 0.75, math.NaN(), said, 1, 1, 1})
		}
	}
	return phones, truths
}

var fitted = sync.OnceValue(func() *Judge {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []*Example
	for range 80 {
		phones, truths := voice(5+rng.IntN(100), 4*rng.Float32(), rng)
		own := AppendExamples(nil, phones, truths, 1, rng)
		for i := range own {
			examples = append(examples, &own[i])
		}
	}
	j := &Judge{network: newNetwork(examples, rng)}
	j.network.train(examples, 3e-3, rng)
	return j
})

func TestAJudgeLearnsWhatStandsOutInAnyVoice(t *testing.T) {
	j, rng := fitted(), rand.New(rand.NewPCG(2, 2))
	for _, level := range []float32{0.5, 2.5} { // the second voice's right words sound as the first's wrong ones do
		phones, truths := voice(100, level, rng)
		errors, confidence := 0, 0.0
		for i, v := range j.Rate(phones) {
			confidence += v[StartRight] / float64(len(phones))
			if math.Abs(v[WordSaid]-truths[i][WordSaid]) > Even {
				errors++
			}
		}
		if errors > len(phones)/30 || math.Abs(confidence-0.75) > 0.03 {
			t.Errorf("at level %g, %d of %d phones are misjudged, and the confidence is %.2f", level, errors, len(phones), confidence)
		}
	}
}

func TestVerdictsDependOnlyOnTheSpeakersOwnNeighbours(t *testing.T) {
	j, rng := fitted(), rand.New(rand.NewPCG(3, 3))
	own, _ := voice(700, 1, rng)
	other, _ := voice(700, 3, rng)
	var mixed []Phone
	for i := range own {
		other[i].Speaker = "other"
		mixed = append(mixed, own[i], other[i])
	}
	const cut = 300 // moves the edges of the pieces that are rated at a time
	want, among, later := j.Rate(own), j.Rate(mixed), j.Rate(own[cut:])
	for i := range want {
		if among[2*i] != want[i] || i > 3*cut && math.Abs(later[i-cut][WordSaid]-want[i][WordSaid]) > 0.01 {
			t.Fatalf("phone %d is %v alone, and %v in a dialogue", i, want[i], among[2*i])
		}
	}
}

func TestASilenceSharesItsNeighboursBoundaries(t *testing.T) {
	phones, _ := voice(4, 1, rand.New(rand.NewPCG(4, 4)))
	phones[5].Sound, phones[5].Start, phones[5].End = Sound{}, phones[4].End, phones[6].Start
	phones[8].StartSharpness = 0
	got := fitted().Rate(phones)
	if got[5][StartRight] != got[4][EndRight] || got[5][EndRight] != got[6][StartRight] || got[5][PhoneSaid] < 0.9 || got[8][StartRight] != 0 {
		t.Errorf("got %v", got[4:9])
	}
}

func TestAStoredJudgeComesBackOrIsRefused(t *testing.T) {
	j := &Judge{network: slices.Clone(fitted().network)}
	j.bursts[3] = 2
	stored := j.Marshal()
	if back, err := Unmarshal(stored); err != nil || !slices.Equal(back.network, j.network) || back.bursts != j.bursts {
		t.Errorf("it came back changed, or with %v", err)
	}
	j.network[7] = float32(math.NaN())
	for name, damaged := range map[string][]byte{"empty": {}, "short": stored[:len(stored)-4], "not a number": j.Marshal()} {
		if _, err := Unmarshal(damaged); err == nil {
			t.Errorf("%s: it was read", name)
		}
	}
}

func TestAMeterHearsTheRival(t *testing.T) {
	var units []inventory.Unit
	for _, symbol := range []string{"sil", "s", "z", "aa"} {
		units = append(units, inventory.Unit{Spelling: inventory.Spell(symbol, phone.ARPAbet)})
	}
	phones := inventory.New(units, 1, true)
	scores := alignment.Scores{Width: 4, Rows: slices.Repeat([]float32{-9, 0, -3, -6}, 10)}
	meter, near := NewMeter(phones, 0.005), [][3]int{phones.Phone(2).Columns}
	right, wrong := meter.Measure(scores, phones.Phone(1), 0, 10, near), meter.Measure(scores, phones.Phone(3), 0, 10, near)
	if right.misfit != 0 || right.need() < 1 || right.outranked != 0 || right.heard(phones, "S") != "" || math.Abs(float64(right.chanceMisfit-3)) > 1e-4 {
		t.Errorf("the right phone is %+v", right)
	}
	if math.Abs(float64(wrong.misfit-6)) > 1e-4 || wrong.need() > -1 || wrong.outranked < 0.66 || wrong.heard(phones, "AA1") != "S" || wrong.heard(phones, "ɑ") != "s" {
		t.Errorf("the wrong phone is %+v", wrong)
	}
}

func TestWarningsAreThresholds(t *testing.T) {
	verdicts := map[rune]Verdict{
		'.': {0.9, 0.9, 1, 1, 1, 1, 1}, 'w': {0.5, 0.5, 0, 0.1, 1, 1, 1}, 'l': {0.05, 0.05, 1, 1, 1, 1, 1},
		'x': {Unspoilt: 1}, 'h': {0.6, 0.6, 1, 1, 1, 1, 0.6},
	}
	type warned struct {
		kind       string
		start, end float64
	}
	for text, want := range map[string][]warned{
		"......":       nil,
		".ww..l":       {{annotation.WrongWord, 1, 3}, {annotation.WrongWord, 5, 6}},
		"..xx..":       {{annotation.WrongWord, 2, 4}},
		"....xxxx..w.": {{annotation.Mismatch, 4, 8}, {annotation.WrongWord, 10, 11}},
		"x":            {{annotation.Mismatch, 0, 20}},
		"xxx.xw":       {{annotation.Mismatch, 0, 20}},
		"hhhhh":        {{annotation.HardAudio, 0, 20}},
		"h":            nil,
	} {
		var words []Word
		for i, kind := range text {
			words = append(words, Word{Start: float64(i), End: float64(i + 1), Verdicts: slices.Repeat([]Verdict{verdicts[kind]}, 3)})
		}
		var got []warned
		for _, w := range Warnings(words, 20, "") {
			got = append(got, warned{w.Kind, w.Start, w.End})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
