package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/measure"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/judge/goodness"
	"github.com/taualign/taualign/internal/judge/logistic"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/parallel"
)

type examples struct{ phones, words, bursts []logistic.Example }

func (e *examples) add(more examples) {
	e.phones = append(e.phones, more.phones...)
	e.words = append(e.words, more.words...)
	e.bursts = append(e.bursts, more.bursts...)
}

type tester struct {
	ctx   context.Context
	model *engine.Model
	clips int
}

// recording is a clip, with another of its corpus to borrow wrong labels from.
type recording struct {
	corpus.Utterance
	other  corpus.Utterance
	clip   *audio.Clip
	random *rand.Rand
}

// gather takes examples from recordings that are spread evenly over a corpus.
func (t tester) gather(root string, take func(recording) (examples, error)) (all examples, err error) {
	found, err := corpus.Scan(root, corpus.Options{})
	if err != nil {
		return all, err
	}
	utterances := found.Utterances
	each := make([]examples, min(t.clips, len(utterances)))
	err = parallel.Try(len(each), 0, func(i int) error {
		u, random := utterances[i*len(utterances)/len(each)], rand.New(rand.NewPCG(uint64(i), 0))
		clip, err := audio.ReadFile(u.Audio, audio.Options{Rate: features.Rate})
		if err == nil {
			each[i], err = take(recording{u, utterances[random.IntN(len(utterances))], clip, random})
		}
		return err
	})
	for _, e := range each {
		all.add(e)
	}
	return all, err
}

// align returns nil for a text that the aligner refuses, or finds to be another recording's.
func (t tester) align(r recording, labels []string, input corpus.Input) *annotation.Annotation {
	a, err := turns.Align(t.ctx, t.model, r.clip.Reader(), corpus.Transcript{Text: strings.Join(labels, " "), Input: input}, turns.Options{Engine: engine.Options{Jobs: 1}})
	if err != nil || slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Mismatch }) {
		return nil
	}
	return a
}

func labelsOf(intervals []annotation.Interval) (labels []string) {
	for _, interval := range intervals {
		labels = append(labels, interval.Label)
	}
	return labels
}

// plantErrors aligns a recording a few times, each with one word or phone changed or added.
func (t tester) plantErrors(r recording) (found examples, err error) {
	own, err := r.Transcript(corpus.Words)
	if err != nil {
		return found, err
	}
	other, err := r.other.Transcript(corpus.Words)
	if err != nil {
		return found, err
	}
	right := t.align(r, []string{own.Text}, corpus.Words)
	if right == nil || r.other.Audio == r.Audio {
		return found, nil
	}
	for trial := range 3 {
		added := trial == 2
		words, err := t.plantWord(r, labelsOf(right.Words()), strings.Fields(other.Text), added)
		if err != nil {
			return found, err
		}
		phones, err := t.plantPhone(r, labelsOf(right.Phones()), added)
		if err != nil {
			return found, err
		}
		found.add(examples{phones: phones, words: words})
	}
	return found, nil
}

// plant changes label at, or adds one before it.
func plant(labels []string, at int, wrong string, added bool) []string {
	if added {
		return slices.Insert(labels, at, wrong)
	}
	return slices.Replace(labels, at, at+1, wrong)
}

// measure returns the speech of an alignment's phones.
func (t tester) measure(r recording, phones []annotation.Interval) (goodness.Speech, error) {
	measures, _, err := measure.Phones(t.ctx, t.model, r.clip.Reader(), phones, 1)
	return measure.SpeechOf(measures), err
}

func (t tester) plantWord(r recording, words, others []string, added bool) (found []logistic.Example, err error) {
	at := r.random.IntN(len(words))
	// A slip is seldom much longer or shorter than the word.
	r.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	choice := slices.IndexFunc(others, func(other string) bool {
		return !strings.EqualFold(other, words[at]) && (added || max(len(other), len(words[at]))-min(len(other), len(words[at])) <= 1)
	})
	if choice < 0 {
		return nil, nil
	}
	words = plant(words, at, others[choice], added)
	a := t.align(r, words, corpus.Words)
	if a == nil || len(a.Words()) != len(words) {
		return nil, nil
	}
	phones := a.Phones()
	speech, err := t.measure(r, phones)
	from := 0
	for i, word := range a.Words() {
		to := from
		for to < len(phones) && phones[to].Start < word.End {
			to++
		}
		if evidence, judged := speech.OnWord(from, to); judged {
			found = append(found, logistic.Example{Evidence: evidence[:], True: i != at})
		}
		from = to
	}
	return found, err
}

func (t tester) plantPhone(r recording, phones []string, added bool) (found []logistic.Example, err error) {
	at, wrong := r.random.IntN(len(phones)), ""
	isVowel := func(label string) bool {
		sound, _ := phone.Parse(label, phone.ARPAbet)
		return sound.Class == phone.Vowel
	}
	for _, i := range r.random.Perm(len(phones)) {
		if isVowel(phones[i]) == isVowel(phones[at]) && phone.Plain(phones[i], phone.ARPAbet) != phone.Plain(phones[at], phone.ARPAbet) {
			wrong = phones[i]
		}
	}
	if wrong == "" {
		return nil, nil
	}
	phones = plant(phones, at, wrong, added)
	a := t.align(r, phones, corpus.Phones)
	if a == nil || len(a.Phones()) != len(phones) {
		return nil, nil
	}
	speech, err := t.measure(r, a.Phones())
	for i := range phones {
		if evidence, judged := speech.OnPhone(i); judged {
			found = append(found, logistic.Example{Evidence: evidence[:], True: i != at})
		}
	}
	return found, err
}

// stops takes the stops of a labelled recording, and whether each has a burst.
func (t tester) stops(r recording) (found examples, err error) {
	labels, err := r.Labels()
	if err != nil {
		return found, err
	}
	if labels == nil {
		return found, fmt.Errorf("%s has no labels beside it", r.Audio)
	}
	phones, bursts := labels.Phones(), labels.Bursts()
	a := t.align(r, labelsOf(phones), corpus.Phones)
	if a == nil || len(a.Phones()) != len(phones) {
		return found, nil
	}
	measures, _, err := measure.Phones(t.ctx, t.model, r.clip.Reader(), a.Phones(), 1)
	for i, m := range measures {
		if m.Release > 0 {
			released := slices.ContainsFunc(bursts, func(b annotation.Interval) bool { return phones[i].Start <= b.Start && b.Start < phones[i].End })
			evidence := m.Stop.Evidence()
			found.bursts = append(found.bursts, logistic.Example{Evidence: evidence[:], True: released})
		}
	}
	return found, err
}
