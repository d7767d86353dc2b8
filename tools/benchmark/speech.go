package main

// Labelled recordings in memory, and aligning and scoring them.

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/timit"
)

// spelling is the form in which a transcript is given.
type spelling string

const (
	arpabet spelling = "ARPAbet phones"
	timit61 spelling = "TIMIT's 61 phones"
	words   spelling = "words"
)

// tier is also the name of the input, and of the unit that is scored.
func (s spelling) tier() string { return s.input().String() }

func (s spelling) input() annotation.Input {
	if s == words {
		return annotation.Words
	}
	return annotation.Phones
}

func (s spelling) annotation(intervals []annotation.Interval, duration float64) *annotation.Annotation {
	return &annotation.Annotation{Duration: duration, Tiers: []annotation.Tier{{Name: s.tier(), Intervals: intervals}}}
}

type recording struct {
	corpus.Utterance
	clip   *audio.Clip
	labels map[spelling][]annotation.Interval
}

func (b *bench) load() (err error) {
	if b.model, err = model.Load(b.modelName); err != nil {
		return err
	}
	found, err := timit.Find(b.root)
	if err != nil {
		return err
	}
	scored, err := found.Select("", false)
	if err != nil {
		return err
	}
	all, err := found.Select(scored.Split, true)
	if err != nil {
		return err
	}
	b.description = scored.Description
	for _, u := range all.Utterances {
		labels, err := u.Labels()
		if err != nil || labels == nil {
			return cmp.Or(err, fmt.Errorf("%s has no labels beside it", u.Audio))
		}
		r := recording{Utterance: u}
		if r.clip, err = audio.ReadFile(u.Audio, audio.Options{Rate: features.Rate}); err != nil {
			return err
		}
		r.labels = map[spelling][]annotation.Interval{timit61: labels.Phones(), arpabet: timit.ARPAbet.Fold(labels.Phones()), words: labels.Words()}
		if strings.HasPrefix(strings.ToLower(path.Base(u.ID)), "sa") {
			b.shared = append(b.shared, r)
		} else {
			b.speech = append(b.speech, r)
		}
	}
	return nil
}

func speakersOf(recordings []recording) (speakers []string) {
	for _, r := range recordings {
		speakers = append(speakers, r.Speaker)
	}
	slices.Sort(speakers)
	return slices.Compact(speakers)
}

// divide parts the recordings of some speakers from the others'.
func divide(recordings []recording, speakers []string) (theirs, others []recording) {
	for _, r := range recordings {
		if slices.Contains(speakers, r.Speaker) {
			theirs = append(theirs, r)
		} else {
			others = append(others, r)
		}
	}
	return theirs, others
}

func seconds(recordings []recording) (total float64) {
	for _, r := range recordings {
		total += r.clip.Duration()
	}
	return total
}

func text(s spelling, r recording) string {
	var labels []string
	for _, interval := range r.labels[s] {
		labels = append(labels, interval.Label)
	}
	return strings.Join(labels, " ")
}

func (r recording) reference(s spelling) eval.Case {
	return eval.Case{ID: r.ID, Speaker: r.Speaker, Reference: s.annotation(r.labels[s], r.clip.Duration())}
}

// alignEach aligns the recordings singly, each with its own transcript.
func (b *bench) alignEach(m *model.Model, recordings []recording, s spelling) []eval.Case {
	cases := make([]eval.Case, len(recordings))
	parallel.Do(len(cases), 0, func(i int) {
		t := annotation.Annotation{Text: text(s, recordings[i]), Input: s.input()}
		cases[i] = recordings[i].reference(s)
		cases[i].Hypothesis, cases[i].Err = m.Align(b.ctx, recordings[i].clip.Reader(), t, model.Options{})
	})
	return cases
}

// protocol is how every accuracy is counted.
const protocol = "Per cent of boundaries within each tolerance, in real time, on uncropped audio: every interior " +
	"phone boundary, or from words each word's start and end. Failed files and skipped labels count as misses."

func accuracyTable(title, caption string, naming ...string) eval.Table {
	header := slices.Concat(naming, []string{"10 ms", "20 ms", "30 ms", "40 ms", "Mean ms", "Boundaries", "Files warned"})
	return eval.Table{Title: title, Caption: strings.TrimSpace(caption + " " + protocol), Header: header}
}

// addAccuracy scores cases, and adds their row to an accuracyTable. Unmatched boundaries are misses.
func (b *bench) addAccuracy(t *eval.Table, cases []eval.Case, s spelling, naming ...string) {
	report, err := eval.Score(cases, eval.Options{Unit: eval.Unit(s.tier()), Seed: b.seed})
	if err != nil {
		b.fail(err)
		return
	}
	for i := range report.Within {
		report.Within[i] *= float64(report.Boundaries) / float64(report.Boundaries+report.Unmatched)
	}
	warned := 0
	for _, c := range cases {
		if c.Hypothesis == nil || len(c.Hypothesis.Warnings) > 0 {
			warned++
		}
	}
	t.Rows = append(t.Rows, slices.Concat(naming, decimals(report.Within...), decimals(report.MeanMs),
		[]string{fmt.Sprint(report.Boundaries + report.Unmatched), fmt.Sprintf("%d of %d", warned, len(cases))}))
}

func decimals(values ...float64) (cells []string) {
	for _, value := range values {
		cells = append(cells, fmt.Sprintf("%.1f", value))
	}
	return cells
}
