package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// twoSentences are the speech for texts in which %1 and %2 stand for its halves.
func twoSentences(pattern string) speech {
	one, other := clips()[0], clips()[1]
	return join(one, other).saying(strings.NewReplacer("%1", one.text, "%2", other.text).Replace(pattern))
}

func speakersOf(a *annotation.Annotation) string {
	var speakers []string
	for _, word := range a.Words() {
		speakers = append(speakers, word.Speaker)
	}
	return strings.Join(slices.Compact(speakers), ",")
}

func TestWhatNobodySaidTakesNoSound(t *testing.T) {
	want := clean(t, twoSentences("%1 %2")).Words()
	for pattern, speakers := range map[string]string{
		"1 %1. 2 %2.":       "",
		"1%1. 2%2.":         "",
		"3:16 %1 3:17\n%2":  "",
		"%1 ﴿١﴾ %2 \u06dd٢": "",
		"%1     5\n%2 (6)":  "",
		"%1.\n\n- 12 -\n\nSENSE AND SENSIBILITY\n%2.":     "",
		"%1\nPage 3 of 12\n%2":                            "",
		"Chapter Seven\n\n%1. %2.":                        "",
		"LJ001-0001|%1\nwavs/b.wav|ann|%2":                "",
		"a1|%1.|%1.\na2|%2.|%2.":                          "",
		"%1#4 %2#1#4":                                     "",
		"SP %1 AP %2 SP":                                  "",
		"%1 (see the appendix) %2":                        "",
		"%1《でんちゅう》 %2":                                    "",
		"I. %1.\nb) %2.":                                  "",
		"§ 4 %1. p. 12 %2.":                               "",
		"utt_001 %1\nutt_002 %2":                          "",
		"000001\t%1\n000002\t%2":                          "",
		"HAMLET. %1.\nHORATIO. %2.":                       "HAMLET,HORATIO",
		"Anna - %1.\nBen - %2.":                           "Anna,Ben",
		"Anna: %1. Ben: %2.":                              "Anna,Ben",
		"Date: 4 May\nPlace: Leeds\n\nANN: %1.\nBOB: %2.": "ANN,BOB",
		"Ann Lee:\n%1. %2.":                               "Ann Lee",
		"Interview 3\nAnna: %1.\nBen: %2.":                "Anna,Ben",
		"%1.\nBen: %2.":                                   ",Ben",
	} {
		t.Run(pattern, func(t *testing.T) {
			a := clean(t, twoSentences(pattern))
			checkLabels(t, a.Words(), strings.Join(labels(want), " "))
			checkSameTimes(t, a.Words(), want, 0)
			if got := speakersOf(a); got != speakers {
				t.Errorf("the speakers are %q", got)
			}
		})
	}
}

func TestWhatWasSaidIsAWord(t *testing.T) {
	want := clean(t, austen()).Words()
	for _, text := range []string{
		"HE: was not an ill disposed young man", "He Was Not: an ill disposed young man", "He Was Not\n\nan ill disposed young man",
		"He was not (an ill disposed) young man", "He was not | an ill disposed young man", "He was not an ill [disposed] young man",
	} {
		t.Run(text, func(t *testing.T) {
			a := clean(t, austen().saying(text))
			checkSameTimes(t, a.Words(), want, 0)
			if speakersOf(a) != "" || len(a.Marks()) > 0 {
				t.Errorf("got the speakers %q and the marks %v", speakersOf(a), a.Marks())
			}
		})
	}
}

func TestOnlyOneLanguageOfSubtitlesIsSaid(t *testing.T) {
	s := twoSentences("%1 %2")
	want := clean(t, s)
	for _, other := range [][2]string{
		{"Er war kein übel gesinnter junger Mann.", "Er hätte sogar liebenswürdig werden können."},
		{"他不是一个心地不好的年轻人。", "他本来甚至可以变得和蔼可亲。"},
	} {
		cues := annotation.Annotation{Turns: []annotation.Turn{{Text: other[0] + "\n" + clips()[0].text}, {Text: other[1] + "\n" + clips()[1].text}}}
		a := must(english().Align(t.Context(), s.reader(), cues, model.Options{}))
		checkSameTimes(t, a.Words(), want.Words(), 0)
		if a.Language != "en" || len(a.Warnings) > 0 || a.Phones()[0].Label != "HH" || a.Words()[8].Turn != 2 {
			t.Errorf("got %q, %v and %v", a.Language, a.Warnings, a.Words())
		}
	}
}
