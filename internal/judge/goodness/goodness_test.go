package goodness

import (
	"slices"
	"testing"
)

func sounding(misfit float32) Phone {
	return Phone{Seconds: 0.08, Misfit: misfit, LooseMisfit: 0.8 * misfit, RivalMisfit: 1.5, LogPrior: usualLogPrior, Confidence: 0.6}
}

func TestAnUnfamiliarVoiceDoesNotFailEverywhere(t *testing.T) {
	const at, poorly = 20, 4
	unfamiliar := slices.Repeat([]Phone{sounding(poorly)}, 40)
	familiar := slices.Repeat([]Phone{sounding(0.4)}, 40)
	copy(familiar[at:at+3], unfamiliar)
	excused, doubted := NewSpeech(unfamiliar).Word(at, at+3), NewSpeech(familiar).Word(at, at+3)
	if excused < Poor || 1-doubted < 2*(1-excused) {
		t.Errorf("a word fits by %.2f among its like, and by %.2f among words that fit well", excused, doubted)
	}
}

func TestWhatIsNotJudgedGetsThePrior(t *testing.T) {
	s := NewSpeech([]Phone{{}, sounding(1)})
	if s.Phone(0) != 1-ErrorRate || s.Word(0, 1) != 1-ErrorRate {
		t.Errorf("got %g and %g", s.Phone(0), s.Word(0, 1))
	}
}
