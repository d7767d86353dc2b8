package main

// The model as it is: accuracy, confidence, and what it does with wrong text.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/parallel"
)

func (b *bench) accuracy() error {
	random := rand.New(rand.NewPCG(b.seed, 0))
	t := accuracyTable("Accuracy", "The noise's level is set against the whole file's power; the telephone band is 300 to 3,400 Hz at 8 kHz.", "Audio", "Given")
	calibration := eval.Table{
		Title: "Confidence", Caption: "Phone boundaries given a confidence of 0.9 or more, from ARPAbet.",
		Header: []string{"Audio", "Per cent of all boundaries", "Per cent within 20 ms"},
	}
	for _, condition := range []struct {
		name    string
		degrade func(*audio.Clip) *audio.Clip
	}{
		{"clean", func(clip *audio.Clip) *audio.Clip { return clip }},
		{"pink noise, 10 dB SNR", func(clip *audio.Clip) *audio.Clip { return withPinkNoise(clip, 10, random) }},
		{"telephone band", overTelephone},
	} {
		degraded := slices.Clone(b.speech)
		for i := range degraded {
			degraded[i].clip = condition.degrade(degraded[i].clip)
		}
		for _, s := range []spelling{arpabet, timit61, words} {
			report := b.addAccuracy(&t, b.alignEach(b.model, degraded, s), s, condition.name, string(s))
			if s == arpabet && report != nil && report.Calibration != nil {
				calibration.Rows = append(calibration.Rows, append([]string{condition.name}, confident(report)...))
			}
		}
	}
	return b.print(t, calibration)
}

func confident(report *eval.Report) []string {
	count, right := 0, 0.0
	for _, bin := range report.Calibration.Bins {
		if bin.From >= 0.9 {
			count, right = count+bin.Boundaries, right+bin.Within*float64(bin.Boundaries)
		}
	}
	return append([]string{percent(count, report.Boundaries)}, decimals(right/float64(max(count, 1)))...)
}

func (b *bench) foreign() error {
	german, err := b.loadGerman()
	if german == nil {
		return err
	}
	t := accuracyTable("German through the model", "EmoDB, all speakers. The built-in model was trained on them, "+
		"so for it this is no test of accuracy, only of false warnings.", "Given")
	cases, doubted := b.alignEach(b.model, german, ipa), 0
	b.addAccuracy(&t, cases, ipa, string(ipa))
	for _, c := range cases {
		if c.Hypothesis == nil || slices.ContainsFunc(c.Hypothesis.Warnings, func(w annotation.Warning) bool { return w.Kind != annotation.UnmarkedPause }) {
			doubted++
		}
	}
	t.Notes = []string{fmt.Sprintf("The text was doubted in %d files; the other warnings are of pauses that the labels leave out.", doubted)}
	return b.print(t)
}

// alignJoined aligns the text of some recordings with a clip, and returns each one's intervals.
func (b *bench) alignJoined(clip *audio.Clip, written []recording, s spelling) ([][]annotation.Interval, []annotation.Warning, error) {
	a, err := b.align(b.model, clip, s, text(s, written...))
	if err != nil {
		return nil, nil, err
	}
	intervals, parts := a.Tier(s.tier()).Intervals, make([][]annotation.Interval, len(written))
	for i, r := range written {
		if len(intervals) < len(r.labels[s]) {
			return nil, nil, fmt.Errorf("fewer %s came back than went in", s)
		}
		parts[i], intervals = intervals[:len(r.labels[s])], intervals[len(r.labels[s]):]
	}
	return parts, a.Warnings, nil
}

func (b *bench) joined() error {
	t := accuracyTable("One long recording", fmt.Sprintf("The utterances joined, %.1f minutes, with one transcript.", seconds(b.speech)/60), "Aligned", "Given")
	for _, s := range []spelling{arpabet, words} {
		b.addAccuracy(&t, b.alignEach(b.model, b.speech, s), s, "singly", string(s))
		parts, warnings, err := b.alignJoined(join(b.speech), b.speech, s)
		if err != nil {
			return err
		}
		cases, offset := make([]eval.Case, len(parts)), 0.0
		for i, r := range b.speech {
			for j := range parts[i] {
				parts[i][j].Start, parts[i][j].End = parts[i][j].Start-offset, parts[i][j].End-offset
			}
			cases[i] = r.reference(s)
			cases[i].Hypothesis = s.annotation(parts[i], r.clip.Duration())
			cases[i].Hypothesis.Warnings = touching(warnings, offset, offset+r.clip.Duration())
			offset += r.clip.Duration()
		}
		b.addAccuracy(&t, cases, s, "joined", string(s))
	}
	return b.print(t)
}

func touching(warnings []annotation.Warning, start, end float64) []annotation.Warning {
	return slices.DeleteFunc(slices.Clone(warnings), func(w annotation.Warning) bool { return w.End < start || w.Start > end })
}

func (b *bench) swapped() error {
	t := eval.Table{
		Title: "Wrong transcripts", Caption: "Per cent of files. Swapped: each recording with the next different transcript.",
		Header: []string{"Transcripts", "Given", "Warned", "Of all, called a mismatch", "Refused", "Highest confidence", "Lowest confidence"},
	}
	for _, s := range []spelling{arpabet, words} {
		for distance, name := range []string{"right", "swapped"} {
			results := make([]*annotation.Annotation, len(b.speech))
			parallel.Do(len(results), 0, func(i int) {
				other := i + distance
				for distance > 0 && other < i+len(results) && text(words, b.speech[other%len(results)]) == text(words, b.speech[i]) {
					other++
				}
				results[i], _ = b.align(b.model, b.speech[i].clip, s, text(s, b.speech[other%len(results)])) // an error counts as a refusal
			})
			warned, mismatched, refused, highest, lowest := 0, 0, 0, 0.0, 1.0
			for _, a := range results {
				if a == nil {
					refused++
					continue
				}
				if highest, lowest = max(highest, a.Confidence), min(lowest, a.Confidence); len(a.Warnings) > 0 {
					warned++
				}
				if slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Mismatch }) {
					mismatched++
				}
			}
			n := len(results)
			t.Rows = append(t.Rows, []string{
				name, string(s), percent(warned, n), percent(mismatched, n), percent(refused, n), fmt.Sprintf("%.2f", highest), fmt.Sprintf("%.2f", lowest),
			})
		}
	}
	return b.print(t)
}

// edit drops count sentences from a text, or adds others, before sentence at.
type edit struct {
	at, count int
	add       []recording
}

func (b *bench) edited() error {
	const places = 5
	passage := len(b.speech) / 5
	spoken, spare := b.speech[:len(b.speech)-passage], b.speech[len(b.speech)-passage:]
	if passage == 0 {
		b.note("Edited text is left out: it needs five utterances.")
		return nil
	}
	t := eval.Table{
		Title: "Text that is partly wrong",
		Caption: fmt.Sprintf("%.1f minutes of joined utterances, edited at each of %d places from the start to the end in turn. Unmoved is the per cent "+
			"of the words or phones more than 2 s from the edit whose edges stay within 20 ms of where they were. "+
			"Flagged: a warning of the right kind has both its times within 1 s of the edit's.", seconds(spoken)/60, places),
		Header: []string{"Edit", "Given", "Unmoved, at worst", "Flagged"},
	}
	clip := join(spoken)
	for _, s := range []spelling{arpabet, words} {
		before, _, err := b.alignJoined(clip, spoken, s)
		if err != nil {
			return err
		}
		for _, e := range []edit{{count: 1}, {add: spare[:1]}, {count: passage}, {add: spare}} {
			worst, flagged := 100.0, 0
			for place := range places {
				e.at = place * (len(spoken) - e.count) / (places - 1)
				unmoved, told, err := b.tryEdit(clip, spoken, s, before, e)
				if err != nil {
					return err
				}
				if worst = min(worst, unmoved); told {
					flagged++
				}
			}
			name := fmt.Sprint("sentences dropped: ", e.count)
			if e.add != nil {
				name = fmt.Sprint("sentences added: ", len(e.add))
			}
			t.Rows = append(t.Rows, []string{name, string(s), decimals(worst)[0], fmt.Sprintf("%d of %d", flagged, places)})
		}
	}
	return b.print(t)
}

func (b *bench) tryEdit(clip *audio.Clip, spoken []recording, s spelling, before [][]annotation.Interval, e edit) (unmoved float64, flagged bool, err error) {
	after, warnings, err := b.alignJoined(clip, slices.Concat(spoken[:e.at], e.add, spoken[e.at+e.count:]), s)
	if err != nil {
		return 0, false, err
	}
	start, end := seconds(spoken[:e.at]), seconds(spoken[:e.at+e.count])
	was := slices.Concat(slices.Concat(before[:e.at], before[e.at+e.count:])...)
	now := slices.Concat(slices.Delete(after, e.at, e.at+len(e.add))...)
	far, still := 0, 0
	for i, old := range was {
		if old.End < start-2 || old.Start > end+2 {
			if far++; math.Abs(old.Start-now[i].Start) <= 0.02 && math.Abs(old.End-now[i].End) <= 0.02 {
				still++
			}
		}
	}
	kind := annotation.Untranscribed
	if e.add != nil {
		kind = annotation.Unspoken
	}
	flagged = slices.ContainsFunc(warnings, func(w annotation.Warning) bool {
		return w.Kind == kind && math.Abs(w.Start-start) <= 1 && math.Abs(w.End-end) <= 1
	})
	return 100 * float64(still) / float64(max(far, 1)), flagged, nil
}
