package model_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestACorrectedWordIsNotIgnoredInSilence(t *testing.T) {
	s := austen()
	again := func(grid []byte, o model.Options) *annotation.Annotation {
		return must(english().AlignFile(t.Context(), writeFile(t, "a.wav", wav(rate, s.samples)), writeFile(t, "a.TextGrid", grid), o))
	}
	for _, o := range []model.Options{{}, {IPA: true}, {AsSpoken: true}} {
		if got := warningsOf(again(written(align(t, s, o), annotation.TextGrid), model.Options{}), annotation.GuessedInput); len(got) > 0 {
			t.Errorf("untouched, after %+v: %v", o, got)
		}
	}
	corrected := bytes.Replace(written(clean(t, s), annotation.TextGrid), []byte(`"man"`), []byte(`"men"`), 1)
	if got := warningsOf(again(corrected, model.Options{}), annotation.GuessedInput); len(got) != 1 || !strings.Contains(got[0].Message, `1 of its words, first "men"`) {
		t.Errorf("got %v", got)
	}
	for _, input := range []annotation.Input{annotation.Phones, annotation.Words} {
		a := again(corrected, model.Options{Input: input})
		if got := warningsOf(a, annotation.GuessedInput); len(got) > 0 || a.Input != input {
			t.Errorf("as %s: got %s, and %v", input, a.Input, got)
		}
	}
}
