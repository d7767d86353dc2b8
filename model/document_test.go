package model_test

import (
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestLevelsKnowEachOther(t *testing.T) {
	s := twoSentences("ANN: <i>%1</i>.\nBOB: [door] “%2.”")
	turns := []annotation.Turn{{Speaker: "ANN", Text: "<i>" + clips()[0].text + "</i>."}, {Speaker: "BOB", Text: "[door] “" + clips()[1].text + ".”"}}
	timed := []annotation.Turn{turns[0], turns[1]}
	timed[0].End, timed[1].Start, timed[1].End = austen().seconds(), austen().seconds(), s.seconds()
	for name, text := range map[string]annotation.Annotation{"labels": {Text: s.text}, "turns": {Turns: turns}, "timed": {Turns: timed}} {
		t.Run(name, func(t *testing.T) {
			a := must(english().Align(t.Context(), s.reader(), text, model.Options{Syllables: true}))
			checkTierNames(t, a, "ANN - words", "ANN - syllables", "ANN - phones", "BOB - words", "BOB - syllables", "BOB - phones")
			words, syllables, sentences := a.Words(), a.Syllables(), a.Sentences()
			holds := func(whole, part annotation.Interval) bool {
				return whole.Start <= part.Start && part.End <= whole.End && whole.Speaker == part.Speaker
			}
			for _, p := range a.Phones() {
				if !holds(words[p.Word-1], p) || !holds(syllables[p.Syllable-1], p) || !holds(sentences[p.Sentence-1], p) {
					t.Errorf("%+v is out of place", p)
				}
			}
			for i, word := range words {
				typed := strings.ReplaceAll(a.Text[word.From:word.To], "</i>", "")
				if typed != word.Text || word.Word != i+1 || word.Line != i/8+1 || word.Turn != min(i/8+1, len(text.Turns)) {
					t.Errorf("%+v stands at %q", word, typed)
				}
			}
			if dis, posed := syllables[5], syllables[6]; dis.Word != 6 || dis.Stress != annotation.Unstressed || posed.Stress != annotation.PrimaryStress {
				t.Errorf("disposed is %+v and %+v", dis, posed)
			}
		})
	}
}

func TestAWordKnowsWhatWasSaidForIt(t *testing.T) {
	s := clips()[2]
	for _, word := range align(t, s.saying(strings.NewReplacer("Mister", "Mr.", "mister", "Mr.").Replace(s.text)), model.Options{}).Words() {
		if (word.Label == "Mr.") != (word.Said == "mister") {
			t.Errorf("%q was said as %q", word.Label, word.Said)
		}
	}
}

func TestSignsOfToneAndLengthStayInTheirWord(t *testing.T) {
	const text = "hi˧ woz ꜛnot˥˩ an il dispozd yang maː"
	checkLabels(t, align(t, austen().saying(text+"."), model.Options{Language: "und"}).Words(), text)
}
