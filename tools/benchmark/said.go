package main

// What was really said, against TIMIT's labels: the phones of words, and the bursts of stops.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/model"
)

func (b *bench) spoken() error {
	t := accuracyTable("As spoken", "Phone error is the edit distance from the labelled phones, in which a flap is a phone and a glottal stop is not.", "Phones", "Phone error")
	for _, asSpoken := range []bool{false, true} {
		cases, edits, length := make([]eval.Case, len(b.speech)), 0, 0
		for i, r := range b.speech {
			a, err := b.model.Align(b.ctx, r.clip.Reader(), annotation.Annotation{Text: text(words, r), Input: annotation.Words}, model.Options{AsSpoken: asSpoken})
			if err != nil {
				return err
			}
			cases[i] = r.reference(words)
			cases[i].Hypothesis = a
			truth := r.spokenPhones()
			edits += match.Distance(plainLabels(truth), plainLabels(a.Phones()))
			length += len(plainLabels(truth))
		}
		name := map[bool]string{false: "from the dictionary", true: "as spoken"}[asSpoken]
		b.addAccuracy(&t, cases, words, name, percent(edits, length))
	}
	return b.print(t)
}

// spokenPhones are the labels as ARPAbet, but with their flaps.
func (r recording) spokenPhones() []annotation.Interval {
	phones := slices.Clone(r.labels[arpabet])
	for i, p := range phones {
		if slices.ContainsFunc(r.labels[timit61], func(fine annotation.Interval) bool { return fine.Label == "dx" && fine.End == p.End }) {
			phones[i].Label = "dx"
		}
	}
	return phones
}

func plainLabels(phones []annotation.Interval) (labels []string) {
	for _, p := range phones {
		if label := phone.Plain(p.Label, phone.ARPAbet); !p.Skipped && label != "q" && !phone.IsSilence(label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (b *bench) bursts() error {
	kinds := []string{"released", "unreleased", "flap, given as D"}
	all, marked := map[string]int{}, map[string]int{}
	var votErrors []float64
	for _, r := range b.speech {
		a, err := b.model.Align(b.ctx, r.clip.Reader(), annotation.Annotation{Text: text(arpabet, r), Input: annotation.Phones}, model.Options{Bursts: true})
		if err != nil {
			return err
		}
		fine, aligned, bursts := r.labels[timit61], a.Phones(), a.Bursts()
		for i, stop := range r.labels[arpabet] {
			at := slices.IndexFunc(fine, func(p annotation.Interval) bool { return p.Start == stop.Start })
			if at < 0 || at+2 >= len(fine) {
				continue
			}
			kind := stopKind(fine[at].Label, fine[at+1].Label)
			burst := slices.IndexFunc(bursts, func(p annotation.Interval) bool { return aligned[i].Start <= p.Start && p.Start < aligned[i].End })
			all[kind]++
			marked[kind] += oneIf(burst >= 0)
			next, _ := phone.Parse(fine[at+2].Label, phone.ARPAbet)
			if release := fine[at+1]; kind == "released" && burst >= 0 && strings.Contains("ptk", release.Label) && next.Class == phone.Vowel {
				votErrors = append(votErrors, 1000*math.Abs(aligned[i].End-bursts[burst].Start-(release.End-release.Start)))
			}
		}
	}
	t := eval.Table{Title: "Bursts", Caption: "From ARPAbet.", Header: []string{"Labelled as", "Stops", "Per cent given a burst"}}
	for _, kind := range kinds {
		t.Rows = append(t.Rows, []string{kind, fmt.Sprint(all[kind]), percent(marked[kind], all[kind])})
	}
	t.Notes = []string{fmt.Sprintf("Voice onset time differs from the labelled release by %.1f ms on average, in %d of p, t and k before a vowel.", stat.Mean(votErrors, nil), len(votErrors))}
	return b.print(t)
}

// stopKind is "" for what is no stop, and for a closure that another stop or an affricate shares.
func stopKind(label, next string) string {
	release, isClosure := strings.CutSuffix(label, "cl")
	switch {
	case label == "dx":
		return "flap, given as D"
	case isClosure && next == release:
		return "released"
	case isClosure && !slices.Contains(strings.Fields("p t k b d g ch jh"), next):
		return "unreleased"
	}
	return ""
}
