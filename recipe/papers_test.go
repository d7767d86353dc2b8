package recipe_test

// The options that come from the two papers.

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

const paperEffort = 0.6

func noted(report *recipe.Report, words string) bool {
	return slices.ContainsFunc(report.Notes, func(note string) bool { return strings.Contains(note, words) })
}

func inside(m *model.Model) *modelfile.Contents {
	file, err := m.MarshalBinary()
	if err != nil {
		panic(err)
	}
	contents, err := modelfile.Unmarshal(file)
	if err != nil {
		panic(err)
	}
	return contents
}

func TestPaperRecipe(t *testing.T) {
	root := toneCorpus(t, ipaSet, ".phn")
	m, report := trainOn(t, root, recipe.Settings{Recipe: recipe.Paper, Effort: paperEffort, Tau: time.Microsecond}) // so that there is a loss to learn from
	_, m = reopened(t, m)
	alignsTones(t, m, ipaSet, toneWords, annotation.Phones)
	info := m.Info()
	if info.Recipe != "paper" || info.FrontEnd != string(acoustic.MFCC) {
		t.Errorf("the model is %+v", info)
	}
	if w := info.Weights; w[alignment.PriorFeature] != 0 || w[alignment.FirstCue] != 0 || w[alignment.RateFeature] == 0 {
		t.Errorf("the weights %v are not those of the seven features", w)
	}
	if unheard := inside(m).Training.Unheard; len(unheard) == 0 || !slices.Equal(unheard, report.Validation.Speakers) {
		t.Errorf("the classifier has not heard %v, and the weights come from %v", unheard, report.Validation.Speakers)
	}

	if err := (recipe.Settings{From: m, Recipe: recipe.Neural}).Check(); err == nil {
		t.Error("a paper model was taken for a neural one")
	}
	adapted, _ := trainOn(t, someTones(t, 0, 2, ".phn"), recipe.Settings{From: m, Effort: tokenEffort, Method: learn.Perceptron})
	if adapted.Info().Recipe != "paper" {
		t.Errorf("adapting made it %s", adapted.Info().Recipe)
	}
}

// someTones returns a folder with one sentence from each of some speakers. With
// .wrd, only the words have times.
func someTones(t *testing.T, from, to int, extension string) string {
	root := t.TempDir()
	for speaker := from; speaker < to; speaker++ {
		s, stem := speak(ipaSet, toneWords, speaker, 0), filepath.Join(root, fmt.Sprint("speaker", speaker), "take")
		if extension != ".wrd" {
			s.save(t, stem, extension)
			continue
		}
		s.save(t, stem, ".txt")
		succeed(t, os.Remove(stem+".txt"))
		a := &annotation.Annotation{Duration: s.clip.Duration(), Tiers: []annotation.Tier{{Name: annotation.WordTier, Intervals: timedWords(s)}}}
		succeed(t, annotation.WriteFile(stem+extension, a, annotation.WRD, annotation.Options{}))
	}
	return root
}

func timedWords(s sentence) (words []annotation.Interval) {
	phones := s.phones
	for _, word := range s.words {
		words = append(words, annotation.Interval{Label: word, Start: phones[0].Start, End: phones[len(word)-1].End})
		phones = phones[len(word):]
	}
	return words
}

// toneDictionary gives each word its pronunciation, and a wrong one.
func toneDictionary(t *testing.T) *model.Dictionary {
	var text strings.Builder
	for _, word := range toneWords {
		for _, sounds := range [][]int{word[:len(word)-1], word} {
			fmt.Fprintf(&text, "%s\t%s\n", wordName(word), strings.Join(ipaSet.spell(sounds), " "))
		}
	}
	path := filepath.Join(t.TempDir(), "tones.dict")
	putText(t, path, text.String())
	d, err := model.ReadDictionary(path, "")
	succeed(t, err)
	return d
}

func TestWeightsOnly(t *testing.T) {
	base, _ := trainOn(t, toneCorpus(t, ipaSet, ".phn"), recipe.Settings{Effort: enoughEffort, Method: learn.Perceptron})
	// Lengths alone are a poor guide, so keeping these weights would fail the test.
	poor := inside(base)
	clear(poor.Weights)
	poor.Weights[alignment.LengthFeature] = 1
	file, err := poor.Marshal()
	succeed(t, err)
	base, err = model.Read(bytes.NewReader(file))
	succeed(t, err)
	before, _ := reopened(t, base)
	s := recipe.Settings{From: base, WeightsOnly: true, Dictionary: toneDictionary(t)}

	for _, extension := range []string{".phn", ".wrd"} {
		m, report := trainOn(t, someTones(t, 5, 7, extension), s)
		_, m = reopened(t, m)
		alignsTones(t, m, ipaSet, toneWords, annotation.Words)
		if !slices.Equal(inside(m).Network.Params, inside(base).Network.Params) || !slices.Equal(inside(m).Units, inside(base).Units) {
			t.Errorf("%s: the network or its phones changed", extension)
		}
		if v := report.Validation; noted(report, "was trained on") || !v.UnseenSpeakers || v.ModelLabelled || noted(report, "hidden") != (extension == ".wrd") {
			t.Errorf("%s: the notes are %q, and the validation %+v", extension, report.Notes, v)
		}
		if extension == ".wrd" && report.Validation.Boundaries != 2*6 {
			t.Errorf("%d boundaries count in two sentences of five words", report.Validation.Boundaries)
		}
	}
	if after, _ := reopened(t, base); !slices.Equal(before, after) {
		t.Error("the first model changed")
	}
	if _, report := trainOn(t, someTones(t, 0, 1, ".phn"), s); !noted(report, "was trained on 1 of these speakers") {
		t.Errorf("with a speaker that it has heard, the notes are %q", report.Notes)
	}
	if _, _, err := recipe.Train(t.Context(), utterancesIn(t, someTones(t, 5, 6, ".txt")), s); err == nil || !strings.Contains(err.Error(), "boundaries") {
		t.Errorf("with text alone: %v", err)
	}
	s.Method = learn.Hinge
	if _, _, err := recipe.Train(t.Context(), utterancesIn(t, someTones(t, 5, 6, ".wrd")), s); !errors.Is(err, learn.ErrNoTruth) {
		t.Errorf("the hinge, with the phones hidden: %v", err)
	}
	s.Method, s.Loss, s.Prior = learn.RandomMAP, alignment.IoU, learn.L1
	m, _ := trainOn(t, someTones(t, 5, 6, ".wrd"), s)
	alignsTones(t, m, ipaSet, toneWords, annotation.Words)

	_, report := trainOn(t, someTones(t, 5, 9, ".wrd"), recipe.Settings{From: m, Effort: tokenEffort})
	if !noted(report, "hidden") {
		t.Errorf("a full run did not use the words' times: %q", report.Notes)
	}
}

func TestCompareSharesOneNetwork(t *testing.T) {
	all := utterancesIn(t, toneCorpus(t, ipaSet, ".phn"))
	learners := []recipe.Learner{{Method: learn.Probit, Loss: alignment.IoU}, {Method: learn.Perceptron, Loss: alignment.IoU}}
	for _, method := range learn.Methods() {
		learners = append(learners, recipe.Learner{Method: method, Loss: alignment.Misalignment})
	}
	models, _, err := recipe.Compare(t.Context(), all[:3*toneTakes], all[3*toneTakes:][:1], learners, recipe.Settings{Effort: enoughEffort})
	succeed(t, err)
	if len(models) != 1+len(learners) || !slices.Equal(models[0].Info().Weights, []float64{alignment.FrameFeature: 1, alignment.FirstCue + modelfile.NumCues - 1: 0}) {
		t.Fatalf("%d models, the first with weights %v", len(models), models[0].Info().Weights)
	}
	for i, m := range models[1:] {
		e := inside(m)
		if !slices.Equal(e.Network.Params, inside(models[0]).Network.Params) || e.Training.Method != string(learners[i].Method) || !slices.Equal(e.Training.Unheard, []string{"speaker3"}) {
			t.Errorf("%v: %+v", learners[i], e.Training)
		}
		alignsTones(t, m, ipaSet, toneWords, annotation.Phones)
	}
}

// Nothing may be fitted on the sample, so spoiling its labels must leave the
// model and the posterior as they were, and show in the risk.
func TestCertificateFitsNothingOnItsSample(t *testing.T) {
	root, s := someTones(t, 0, 8, ".phn"), recipe.Settings{Effort: enoughEffort, Method: learn.Perceptron, Bound: true}
	first, report := trainOn(t, root, s)
	c := report.Certificate
	if c.Examples != 4 || !c.UnseenSpeakers || c.Delta != 0.05 || c.KL != 0 || c.Risk > 0.3 || c.Catoni <= c.Risk || c.McAllester < c.Catoni {
		t.Fatalf("the certificate is %+v", c)
	}
	for i, name := range c.Speakers {
		if slices.Contains(first.Info().Speakers, name) {
			t.Errorf("%s was trained on", name)
		}
		spoilt := speak(ipaSet, toneWords, int(name[len(name)-1]-'0'), 0)
		for j := range spoilt.phones {
			spoilt.phones[j].Start += 0.09
			spoilt.phones[j].End += 0.09
		}
		if i == 0 {
			spoilt.phones[0].Label = "?!" // the aligner fails on this one, which must still count
		}
		spoilt.save(t, filepath.Join(root, name, "take"), ".phn")
	}
	second, report := trainOn(t, root, s)
	if !sameFile(t, first, second) || fmt.Sprint(c.Posterior) != fmt.Sprint(report.Certificate.Posterior) {
		t.Error("the sample's labels changed the model or the posterior")
	}
	if c := report.Certificate; c.Examples != 4 || c.Risk < 0.8 {
		t.Errorf("with wrong labels the certificate is %+v", c)
	}

	s.From = first
	if _, _, err := recipe.Train(t.Context(), slices.DeleteFunc(utterancesIn(t, root), func(u corpus.Utterance) bool {
		return slices.Contains(c.Speakers, u.Speaker)
	}), s); err == nil || !strings.Contains(err.Error(), "has not heard") {
		t.Errorf("with no speaker that it has not heard: %v", err)
	}
}

func TestSettingsThatDoNotGoTogether(t *testing.T) {
	for _, s := range []recipe.Settings{
		{Recipe: "secret"}, {WeightsOnly: true}, {Prior: learn.L1}, {Prior: learn.L0, Method: learn.Hinge},
		{Method: learn.Ramp, Loss: alignment.IoU}, {Effort: math.NaN()},
	} {
		if s.Check() == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}

func TestAFailedFlatStartSaysWhatToDo(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "crammed")
	speak(ipaSet, toneWords, 0, 0).save(t, stem, ".txt")
	putText(t, stem+".txt", strings.Repeat("i u m s ", 500))
	_, _, err := recipe.Train(t.Context(), utterancesIn(t, filepath.Dir(stem)), recipe.Settings{Input: annotation.Phones})
	if err == nil || !strings.Contains(err.Error(), "a minute or less") || !strings.Contains(err.Error(), "start from a model") {
		t.Errorf("got %v", err)
	}
}
