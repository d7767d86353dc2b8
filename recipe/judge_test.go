package recipe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

func TestAJudgeAloneIsFittedAgain(t *testing.T) {
	english, err := model.English()
	succeed(t, err)
	const clip, text = "../testdata/austen.wav", "he was not an ill disposed young man"
	var utterances []corpus.Utterance
	for i := range 115 { // ten minutes
		name := "../testdata/clips/" + []string{"amiable", "leisure", "married", "selfish"}[i%4]
		utterances = append(utterances, corpus.Utterance{ID: fmt.Sprint(i), Audio: name + ".flac", TranscriptFile: name + ".txt"})
	}
	settings := recipe.Settings{From: english, JudgeOnly: true, Effort: 0.1, Jobs: 1}
	if _, _, err := recipe.Train(t.Context(), utterances[:5], settings); err == nil || !strings.Contains(err.Error(), "10 minutes") {
		t.Errorf("five clips gave the error %v", err)
	}
	m, _, err := recipe.Train(t.Context(), utterances, settings)
	succeed(t, err)
	settings.Jobs = 2
	again, _, err := recipe.Train(t.Context(), utterances, settings)
	succeed(t, err)
	if sameFile(t, m, english) || !sameFile(t, m, again) {
		t.Error("the judge is as it was, or depends on the number of cores")
	}
	align := func(m *model.Model, text string) *annotation.Annotation {
		a, err := m.AlignUtterance(t.Context(), corpus.Utterance{Audio: clip, Text: text}, model.Options{})
		succeed(t, err)
		return a
	}
	right, wrong := align(m, text), align(m, "the quick brown fox jumps over the lazy dog")
	sameTimes := slices.EqualFunc(right.Phones(), align(english, text).Phones(), func(a, b annotation.Interval) bool { return a.Start == b.Start })
	if !sameTimes || right.Match < 0.9 || wrong.Match > 0.1 {
		t.Errorf("right text matches by %.2f and wrong by %.2f; the times stay: %t", right.Match, wrong.Match, sameTimes)
	}
}
