package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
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
	for _, s := range clips() {
		if worst := worstFit(clean(t, s).Words()); worst.Fit < 0.5 || worst.Fit > 1 {
			t.Errorf("got %+v", worst)
		}
	}
}

func TestAWrongWordIsWarnedOf(t *testing.T) {
	a := align(t, austen().saying(strings.Replace(austen().text, "young", "tall", 1)), model.Options{})
	worst, warnings := worstFit(a.Words()), warningsOf(a, annotation.WrongWord)
	if worst.Label != "tall" || len(warnings) != 1 || !strings.Contains(warnings[0].Message, `"tall"`) || warnings[0].Start != worst.Start {
		t.Errorf("the worst word is %+v, and the warnings %v", worst, a.Warnings)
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
	text := corpus.Transcript{Turns: []corpus.Turn{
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

// timesOf keeps of some tiers only labels and times, as a TextGrid does.
func timesOf(tiers []annotation.Tier) *annotation.Annotation {
	bare := &annotation.Annotation{}
	for _, tier := range tiers {
		kept := annotation.Tier{Name: tier.Name, Points: tier.Points}
		for _, i := range tier.Intervals {
			kept.Intervals = append(kept.Intervals, annotation.Interval{Label: i.Label, Start: i.Start, End: i.End})
		}
		bare.Tiers = append(bare.Tiers, kept)
	}
	return bare
}

func TestMeasureRatesGivenBursts(t *testing.T) {
	a := align(t, austen(), model.Options{Bursts: true})
	got := must(english().Measure(t.Context(), austen().reader(), timesOf(a.Tiers), model.Options{}))
	checkSameTimes(t, got.Bursts(), a.Bursts(), 0)
	if len(got.Bursts()) == 0 || len(got.Warnings) > 0 || slices.ContainsFunc(got.Bursts(), func(b annotation.Interval) bool { return b.Confidence == 0 }) {
		t.Errorf("got %v, %v", got.Bursts(), got.Warnings)
	}
}

func TestMeasureDoubtsAnotherRecordingsAlignment(t *testing.T) {
	other := join(clips()[1:3]...)
	got := must(english().Measure(t.Context(), other.reader(), timesOf(clean(t, austen()).Tiers), model.Options{}))
	if len(warningsOf(got, annotation.Mismatch)) != 1 || slices.ContainsFunc(got.Words(), func(w annotation.Interval) bool { return w.Fit > 0.1 }) {
		t.Errorf("got %v, %v", got.Words(), got.Warnings)
	}
}

func TestMeasureRecoversWhatAligningGave(t *testing.T) {
	long := join(ramble(1, 70, clips())...)
	a := align(t, long, model.Options{Bursts: true})
	bare := timesOf(a.Tiers[:2])
	got := must(english().Measure(t.Context(), long.reader(), bare, model.Options{}))
	checkSameTimes(t, got.Phones(), a.Phones(), 0)
	var fitGap, confidenceGap float64
	for i, want := range a.Phones() {
		fitGap += math.Abs(got.Phones()[i].Fit-want.Fit) / float64(len(a.Phones()))
		confidenceGap += math.Abs(got.Phones()[i].Confidence-want.Confidence) / float64(len(a.Phones()))
	}
	same := slices.DeleteFunc(got.Bursts(), func(b annotation.Interval) bool {
		return !slices.ContainsFunc(a.Bursts(), func(other annotation.Interval) bool { return math.Abs(other.Start-b.Start) < 0.003 })
	})
	if fitGap > 0.01 || confidenceGap > 0.06 || 10*len(same) < 9*len(a.Bursts()) || worstFit(got.Words()).Fit < 0.25 {
		t.Errorf("fits differ by %.3f, confidences by %.3f; %d of %d bursts are the same", fitGap, confidenceGap, len(same), len(a.Bursts()))
	}
	_, err := english().Measure(t.Context(), austen().reader(), bare, model.Options{})
	checkError(t, err, "belong together")
}
