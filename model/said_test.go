package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func worstFit(intervals []annotation.Interval) annotation.Interval {
	worst := intervals[0]
	for _, interval := range intervals {
		if interval.Fit < worst.Fit {
			worst = interval
		}
	}
	return worst
}

func TestRightWordsFit(t *testing.T) {
	var unfit []annotation.Interval
	for _, s := range clips() {
		unfit = append(unfit, slices.DeleteFunc(clean(t, s).Words(), func(w annotation.Interval) bool { return 0.5 <= w.Fit && w.Fit <= 1 })...)
	}
	if len(unfit) > 1 { // one reader all but drops the "have" of "might have been"
		t.Errorf("got %+v", unfit)
	}
}

func TestAWrongWordIsWarnedOf(t *testing.T) {
	for wrong, isPlain := range map[string]bool{"cheap": true, "tall": false} {
		a := align(t, austen().saying(strings.Replace(austen().text, "young", wrong, 1)), model.Options{})
		worst, warnings := worstFit(a.Words()), warningsOf(a, annotation.WrongWord)
		warned := len(warnings) == 1 && strings.Contains(warnings[0].Message, `"`+wrong+`"`) && warnings[0].Start == worst.Start
		if worst.Label != wrong || worst.Fit >= 0.5 || isPlain && !warned {
			t.Errorf("the worst word is %+v, and the warnings %v", worst, a.Warnings)
		}
	}
}

func TestAWrongPhoneIsHeardAsTheRightOne(t *testing.T) {
	for text, want := range map[string][2]string{
		strings.Replace(austenPhones, " S ", " M ", 1):       {"M", "S"},
		"h i w ə z n ɑ t ə n ɪ l d ɪ ŋ p oʊ z d j ʌ m m æ n": {"ŋ", "s"},
	} {
		phones := align(t, austen().saying(text), model.Options{}).Phones()
		if worst := worstFit(phones); worst.Label != want[0] || worst.Heard != want[1] {
			t.Errorf("got %+v, want %s heard as %s", worst, want[0], want[1])
		}
		if slices.ContainsFunc(phones, func(p annotation.Interval) bool { return p.Fit >= 0.5 && p.Heard != "" }) {
			t.Errorf("a phone that fits is heard as another: %v", phones)
		}
	}
}

func TestAnUnreleasedStopHasNoBurst(t *testing.T) {
	a := align(t, clips()[slices.IndexFunc(clips(), func(s speech) bool { return strings.Contains(s.text, "Dashwood") })], model.Options{Bursts: true})
	burstsIn := func(label string) (found []annotation.Interval) {
		word := a.Words()[slices.IndexFunc(a.Words(), func(w annotation.Interval) bool { return w.Label == label })]
		return slices.DeleteFunc(a.Bursts(), func(b annotation.Interval) bool { return b.Start < word.Start || b.Start > word.End })
	}
	checkLabels(t, burstsIn("might"), "") // might be
	checkLabels(t, burstsIn("power"), "P")
	if i := slices.IndexFunc(a.Bursts(), func(b annotation.Interval) bool { return b.Confidence < 0.3 || b.Confidence > 1 }); i >= 0 {
		t.Errorf("got %+v", a.Bursts()[i])
	}
}

func TestAsSpokenTakesUsersRules(t *testing.T) {
	s := austen().saying(strings.Replace(austen().text, "young", "youngt", 1))
	dictionary := dictionaryOf(t, "youngt Y AH1 NG SH\n")
	rules := rulesOf(t, "mine: SH > - / NG _ # (cost 1)\nkept: S > - / _ P (cost 1)")
	for _, c := range []struct {
		ipa  bool
		want string
	}{{false, "NG M"}, {true, "ŋ m"}} {
		a := align(t, s, model.Options{Rules: rules, IPA: c.ipa, Dictionaries: []*model.Dictionary{dictionary}})
		outcomes := strings.Join(labels(a.Tier(annotation.RuleTier).Intervals), " ")
		if got := strings.Join(labels(a.Phones()), " "); !strings.Contains(got, c.want) {
			t.Errorf("got %s", got)
		}
		for _, want := range []string{"mine=1", "kept=0", "weak-form="} {
			if !strings.Contains(outcomes, want) {
				t.Errorf("%q lacks %s", outcomes, want)
			}
		}
	}
}

func TestAShortVowelGivesItsTimeToASyllabicConsonant(t *testing.T) {
	plain := align(t, austen(), model.Options{AsSpoken: true})
	a := align(t, austen(), model.Options{Rules: rulesOf(t, "first: Vowel > - / # _ L (under 1s)\nlast: N > - / M Vowel _ # (under 1s)")})
	checkSameTimes(t, a.Words(), plain.Words(), 0)
	for _, word := range a.Words() {
		phones := slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return p.Start < word.Start || p.End > word.End })
		if phones[0].Start != word.Start || phones[len(phones)-1].End != word.End || word.Fit == 0 {
			t.Errorf("%+v has the phones %v", word, phones)
		}
		if want, changed := map[string]string{"ill": "L", "man": "M AE1"}[word.Label]; changed {
			checkLabels(t, phones, want)
		}
	}
}

func TestAsSpokenWithMarksAndTurns(t *testing.T) {
	text := annotation.Annotation{Turns: []annotation.Turn{
		{Speaker: "A", Text: "[noise] " + austen().text, End: austen().seconds()},
		{Speaker: "B", Text: "[laughs]", End: 0.1},
	}}
	a := must(english().Align(t.Context(), austen().reader(), text, model.Options{AsSpoken: true, Bursts: true}))
	if rules := a.Tier("A - rules"); rules == nil || len(rules.Intervals) == 0 || !strings.Contains(rules.Intervals[0].Label, "=") {
		t.Errorf("got %v", a.Tiers)
	}
}

func TestAsSpokenRefusesWhereNoRuleCouldApply(t *testing.T) {
	for _, language := range []string{"es", "en-GB"} {
		_, err := austen().try(model.Options{AsSpoken: true, Language: language})
		checkError(t, err, "only American English has built-in rules", language)
	}
	inARPAbet, inIPA := rulesOf(t, "x: T > - / _ #"), rulesOf(t, "x: t > ʔ / _ #")
	for _, o := range []model.Options{{Language: "en-GB", Rules: inARPAbet}, {Rules: inIPA}} {
		_, err := austen().try(o)
		checkError(t, err, "no rule could apply")
	}
	a := align(t, austen(), model.Options{Language: "en-GB", Rules: inIPA})
	if outcomes := labels(a.Tier(annotation.RuleTier).Intervals); len(outcomes) != 1 || !strings.HasPrefix(outcomes[0], "x=") {
		t.Errorf("got %q", outcomes)
	}
}

func TestAsSpokenLeavesPhonesAsTheyAre(t *testing.T) {
	for _, language := range []string{"", "es"} {
		checkLabels(t, align(t, austen().saying(austenPhones), model.Options{AsSpoken: true, Language: language}).Phones(), austenPhones)
	}
}
