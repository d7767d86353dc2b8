package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

var (
	losses     = []alignment.LossKind{alignment.Insensitive, alignment.Misalignment, alignment.IoU}
	fromFlag   = &cli.StringFlag{Name: "from", Usage: "start from `MODEL`: a file, english or large", DefaultText: "from scratch"}
	recipeFlag = oneOf("recipe", "the `RECIPE`", "that of --from, or neural", recipe.Neural, recipe.Paper)
	methodFlag = oneOf("method", "the `METHOD` that learns the weights", "direct", learn.Methods()...)
	lossFlag   = oneOf("loss", "the `LOSS` to minimise", "insensitive", losses...)
	priorFlag  = oneOf("prior", "the `PRIOR` of hinge, ramp, probit and random-map", "l2", "l2", "l1")
	tauFlag    = newOption("tau", "the loss's tolerance, a `TIME`", "10ms", parseMilliseconds)
	effortFlag = newOption("effort", "train `X` times as long as suits the corpus", "1", func(text string) (float64, error) {
		if effort, err := strconv.ParseFloat(text, 64); err == nil && effort > 0 && effort <= 1000 {
			return effort, nil
		}
		return 0, errors.New("it must be above 0 and at most 1000")
	})
)

var trainCommand = &cli.Command{
	Name:      "train",
	Usage:     "make a model from recordings with boundaries, or with text alone",
	UsageText: "taualign train DIR... -o MODEL",
	Description: `If a run is stopped, the same command carries on from MODEL.work.

Examples:
  taualign train labelled/ -o my.tau
  taualign train corrected/ --from english -o adapted.tau
  taualign train swahili/ --language sw -o swahili.tau`,
	Flags: []cli.Flag{
		outputFlag, overwriteFlag, fromFlag, whisperFlag, languageFlag, encodingFlag, inputFlag, speechTiersFlag,
		&cli.StringSliceFlag{Name: "dict", Usage: "pronounce words as in `FILE`, which the model keeps", KeepSpace: true},
		&cli.StringSliceFlag{Name: "noise", Usage: "also learn under the noise and music in `PATH`; may be repeated", KeepSpace: true},
		numberFlag("most-phones", "keep `N` units at most, and train other IPA symbols as the nearest", "all", 0, 1<<16),
		effortFlag, seedFlag, jobsFlag, recipeFlag, methodFlag, lossFlag, tauFlag, priorFlag,
		switchFlag("weights-only", "keep the network of --from"),
		switchFlag("judge-only", "refit only the confidence and fit of --from, on 10 minutes or more of speech new to it"),
		switchFlag("add-encoder", "give the network of --from Whisper's encoder"),
		switchFlag("bound", "set some utterances aside, and print PAC-Bayes bounds from them"),
	},
	Action: action(1, math.MaxInt, runTrain),
}

func runTrain(c *call) error {
	output := c.String("output")
	if isStandard(output) || namesFolder(output) {
		return usagef("name the model's file with -o, as in -o my.tau")
	}
	s, err := c.trainingSettings()
	if err != nil {
		return err
	}
	found, err := c.scanAll(s.WorkDir)
	if err == nil && found.Dictionary != "" {
		s.Dictionary, err = model.ReadDictionary(found.Dictionary, s.Encoding)
	}
	if err == nil {
		err = c.prepareOutput(output, filesOf(found)...)
	}
	if err != nil {
		return err
	}
	c.listSkipped(found.Problems)

	m, report, err := recipe.Train(c.ctx, found.Utterances, s)
	c.bar.clear()
	c.listSkipped(report.Skipped)
	for _, note := range report.Notes {
		c.notef("note: %s", note)
	}
	if err == nil {
		err = m.Save(output)
	} else if isDir(s.WorkDir) && c.Err() != nil {
		c.remarkf("The work so far is in %s, and the same command carries on from there.", s.WorkDir)
	}
	if err != nil {
		return err
	}
	c.remarkf("Wrote %s, trained on %s (%s) in %s.", output, counted(m.Info().Utterances, "utterance"), lengthOfTime(m.Info().Seconds), c.took())
	if c.failed {
		c.remarkf("It was trained without what was skipped above.")
	}
	if report.Validation != nil {
		printValidation(report.Validation, s.Method)
	} else if !s.JudgeOnly {
		c.remarkf("There was too little speech to hold any out, so there is no validation accuracy.")
	}
	if report.Certificate != nil {
		printCertificate(report.Certificate)
	}
	return nil
}

func (c *call) trainingSettings() (s recipe.Settings, err error) {
	s = recipe.Settings{
		Recipe: recipeFlag.of(c), Method: cmp.Or(methodFlag.of(c), learn.Direct), Loss: lossFlag.of(c), Effort: effortFlag.of(c),
		Input: inputFlag.of(c), Language: c.String("language"), Encoding: c.String("encoding"), MostPhones: c.Int("most-phones"),
		WeightsOnly: c.Bool("weights-only"), JudgeOnly: c.Bool("judge-only"), AddEncoder: c.Bool("add-encoder"), Bound: c.Bool("bound"),
		Seed: c.Uint64("seed"), Jobs: c.Int("jobs"), WorkDir: c.String("output") + ".work", Progress: c.bar.staged,
	}
	if c.IsSet("tau") {
		s.Tau = max(time.Duration(math.Round(tauFlag.of(c)*float64(time.Millisecond))), 1) // 0 would mean the default
	}
	if priorFlag.of(c) == "l1" {
		s.Prior = learn.L1
	}
	for _, path := range c.StringSlice("noise") {
		recordings, err := batch.Recordings(path)
		if err != nil {
			return s, fault.Remedy(err, "name a file or a folder of noise or music", "--noise")
		}
		s.Noise = append(s.Noise, recordings...)
	}
	if s.From, err = c.openModel(c.String("from")); err != nil {
		return s, err
	} else if err := s.Check(); err != nil {
		return s, usageError{err}
	}
	return s, nil
}

// scanAll joins the corpora. The result's dictionary is that of --dict, or else their own.
func (c *call) scanAll(workDir string) (*corpus.Corpus, error) {
	all, given, finding := new(corpus.Corpus), c.StringSlice("dict"), c.finding()
	finding.Exclude = []string{workDir}
	if len(given) > 1 {
		return nil, usagef("a model keeps one dictionary; join the files, and give --dict once")
	}
	for i, root := range c.args {
		if isAnyOf(root, c.args[:i]) {
			continue
		}
		found, err := c.scan(root, "", finding)
		if err != nil {
			return nil, err
		}
		all.Utterances, all.Problems = append(all.Utterances, found.Utterances...), append(all.Problems, found.Problems...)
		if len(given) == 0 && all.Dictionary != "" && found.Dictionary != "" && !sameContent(all.Dictionary, found.Dictionary) {
			return nil, fmt.Errorf("a model keeps one dictionary, and there are %s and %s; choose or join them, and use --dict", all.Dictionary, found.Dictionary)
		}
		all.Dictionary = cmp.Or(all.Dictionary, found.Dictionary)
	}
	if len(given) > 0 {
		all.Dictionary = given[0]
	} else if all.Dictionary != "" {
		c.remarkf("Used the corpus's dictionary, %s.", all.Dictionary)
	}
	return all, nil
}

func sameContent(a, b string) bool {
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// listSkipped prints problems. A text file without audio is no failure: corpora come with
// notes under any name. Nor is an utterance that fits poorly, since a sound corpus has a few.
func (c *call) listSkipped(problems []corpus.Problem) {
	for _, p := range problems {
		switch {
		case errors.Is(p.Err, corpus.ErrNoAudio) && strings.EqualFold(filepath.Ext(p.Path), ".txt"):
			c.notef("note: passing over %s, which has no audio", p.Path)
		case errors.Is(p.Err, recipe.ErrPoorFit):
			c.notef("skipped: %v", fault.In(p.Path, p.Err))
		default:
			c.failf("skipped: %v", fault.In(p.Path, p.Err))
		}
	}
}

func printValidation(v *recipe.Validation, method learn.Method) {
	whose, learner := "held-out speaker", string(method)
	if !v.UnseenSpeakers {
		whose = "training speaker"
	}
	if method == learn.Direct {
		learner = "direct loss"
	}
	fmt.Printf("Validation on %s of %s, %d boundaries\n", counted(v.Utterances, "held-out utterance"), counted(len(v.Speakers), whose), v.Boundaries)
	fmt.Printf("%-20s%8s%8s%8s%8s\n", "per cent within", "10 ms", "20 ms", "30 ms", "40 ms")
	for i, a := range []recipe.Accuracy{v.Before, v.After} {
		fmt.Printf("%-20s%8.1f%8.1f%8.1f%8.1f\n", []string{"before ", "after "}[i]+learner, a[0], a[1], a[2], a[3])
	}
	fmt.Println("Before is with the frame scores alone, so the gain is the other features' as well as the learner's.")
	if v.ModelLabelled {
		fmt.Println("The reference is model-labelled from text, so this is agreement with it, not accuracy.")
	}
}

func printCertificate(cert *recipe.Certificate) {
	const row = "%-44s%8.3f\n"
	whose := "unseen speaker"
	if !cert.UnseenSpeakers {
		whose = "training speaker"
	}
	fmt.Printf("\nPAC-Bayes certificate from %s of %s, on which nothing was fitted\n", counted(cert.Examples, "utterance"), counted(len(cert.Speakers), whose))
	fmt.Printf("τ-alignment loss at 20 ms of the randomised aligner's best path; δ = %g, KL = %.3g\n", cert.Delta, cert.KL)
	fmt.Printf(row, "measured, "+counted(cert.Draws, "draw")+" an utterance", cert.Risk)
	fmt.Printf(row, "with its Monte Carlo error", cert.RiskLimit)
	fmt.Printf(row, "first paper's bound (McAllester)", cert.McAllester)
	fmt.Printf(row, fmt.Sprintf("second paper's bound (Catoni, λ = %g)", cert.Lambda), cert.Catoni)
	fmt.Println("The bounds take the utterances to be independent, and one speaker's are not.")
	fmt.Println("They hold for weights drawn around the model's, not for the times that align gives.")
}
