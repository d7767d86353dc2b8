package model_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

// The audio leaves the first vowel of "disposed" in doubt, and the labels settle it each way.
func TestCostsFollowTheLabels(t *testing.T) {
	sound := must(os.ReadFile("../testdata/austen.wav"))
	o := model.Options{Rules: rulesOf(t, "mine: IH0 > AH0 / D _ S (cost 0)\nunseen: ZH > SH (cost 2)")}
	learn := func(u corpus.Utterance) (cost float64, text string) {
		learnt, problems, err := english().LearnRules(t.Context(), slices.Repeat([]corpus.Utterance{u}, 8), o)
		if err != nil || len(problems) > 0 {
			t.Fatal(err, problems)
		}
		text = learnt.String()
		return must(strconv.ParseFloat(regexp.MustCompile(`mine: .*cost (\S+)\)`).FindStringSubmatch(text)[1], 64)), text
	}
	folder := filepath.Dir(writeFile(t, "a.wav", sound))
	u := corpus.Utterance{Audio: filepath.Join(folder, "a.wav"), TranscriptFile: writeFile(t, "a.txt", []byte(austen().text))}
	if _, text := learn(u); !strings.Contains(text, "no labelled phones") {
		t.Errorf("got\n%s", text)
	}
	costs := map[string]float64{}
	for _, vowel := range []string{"IH0", "AH0"} {
		labelled := align(t, austen(), model.Options{})
		phones := labelled.Tier(annotation.PhoneTier).Intervals
		phones[slices.IndexFunc(phones, func(p annotation.Interval) bool { return p.Label == "S" })-1].Label = vowel
		if err := os.WriteFile(filepath.Join(folder, "a.TextGrid"), written(labelled, annotation.TextGrid), 0o600); err != nil {
			t.Fatal(err)
		}
		cost, text := learn(u)
		costs[vowel] = cost
		if !strings.Contains(text, "by direct loss") || strings.Count(text, "were learnt") != 1 || !strings.Contains(text, "unseen: ZH > SH (cost 2.0)") {
			t.Errorf("got\n%s", text)
		}
	}
	if costs["AH0"] >= costs["IH0"] {
		t.Errorf("the costs, by the labelled vowel, are %v", costs)
	}
}
