package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "make a model from recordings with boundaries, or with text alone",
		UsageText: "taualign train DIR... -o MODEL [OPTIONS]",
		Description: `Recordings may have timed phones beside them (.phn, .lab, TextGrid), in any phone
set, or only transcripts. Checkpoints are kept in MODEL.work, so that if a run is
stopped the same command carries on.

Examples:
  taualign train labelled/ -o my.tau
  taualign train corrected/ --from english -o adapted.tau
  taualign train swahili/ --language sw -o swahili.tau`,
		Flags: append([]cli.Flag{
			outputFlag("write the model to the file `MODEL`"),
			&cli.StringFlag{Name: "from", Usage: "start from `MODEL`, a file, " + model.BuiltIn + " or " + model.Large, DefaultText: "from scratch", TakesFile: true},
			whisperFlag(),
			&cli.StringSliceFlag{Name: "dict", Usage: "pronounce words as in `FILE`, which the model then keeps", TakesFile: true, KeepSpace: true},
			languageFlag(), encodingFlag(),
			inputFlag(),
			speechTiersFlag(),
			newChoiceFlag("method", "the `METHOD` that learns the weights", string(learn.Direct), learn.Methods()...),
			newChoiceFlag("loss", "the `LOSS` to minimise", string(alignment.Insensitive), alignment.Insensitive, alignment.Misalignment, alignment.IoU),
			&cli.StringFlag{Name: "tau", Usage: "the loss's tolerance, a `TIME` such as 20ms", DefaultText: "10ms"},
			&cli.Float64Flag{Name: "effort", Value: 1, Usage: "train the network `X` times as long as suits the corpus"},
			&cli.StringSliceFlag{Name: "noise", Usage: "also learn speech under the noise and music in `PATH`, a file or folder", TakesFile: true, KeepSpace: true},
			&cli.IntFlag{Name: "most-phones", Usage: "give IPA symbols units up to `N` in all, and train the rest as the nearest", DefaultText: "all"},
			&cli.Uint64Flag{Name: "seed", Usage: "the same `N` and data give the same model"},
			jobsFlag(),
			switchFlag("overwrite", "replace MODEL if it is there already"),
		}, researchFlags()...),
		Action: withOperands(1, math.MaxInt, runTrain),
	}
}

func runTrain(c *cli.Context, roots []string) error {
	output := c.String("output")
	s, err := trainingSettings(c)
	if err != nil {
		return err
	}
	if output == "" || output == standardStream || namesFolder(output) {
		return usagef(c, "name the model's file with -o, as in -o my.tau")
	}
	s.WorkDir = output + ".work"
	found, err := scanAll(c, roots, corpus.Options{Input: s.Input, SpeechTiers: c.String("speech-tiers"), Encoding: s.Encoding, Exclude: []string{s.WorkDir}})
	if err != nil {
		return err
	}
	if found.Dictionary != "" {
		if s.Dictionary, err = model.ReadDictionary(found.Dictionary, s.Encoding); err != nil {
			return err
		}
	}
	if from := c.String("from"); from != "" {
		if s.From, err = openModel(c, from); err != nil {
			return err
		}
	}
	s.Noise, err = recordingsIn(c.StringSlice("noise"))
	if err != nil {
		return err
	}
	if err := s.Check(); err != nil {
		return usagef(c, "%w", err)
	}
	inputs := append([]string{c.String("from"), found.Dictionary}, roots...)
	for _, u := range found.Utterances {
		inputs = append(inputs, u.Audio, u.TranscriptFile)
	}
	if err := prepareOutput(c, output, inputs...); err != nil {
		return err
	}
	failures := listSkipped(c, found.Problems)

	began, bar := time.Now(), newProgress(c)
	bar.logStages, s.Progress = true, bar.update
	m, report, err := recipe.Train(c.Context, found.Utterances, s)
	bar.clear()
	failures += listSkipped(c, report.Skipped)
	for _, note := range report.Notes {
		notef(c, "note: %s", note)
	}
	if err != nil {
		if _, statErr := os.Stat(s.WorkDir); statErr == nil && c.Err() != nil {
			notef(c, "The work so far is in %s, and the same command carries on from there.", s.WorkDir)
		}
		return err
	}
	if err := m.Save(output); err != nil {
		return err
	}
	info := m.Info()
	notef(c, "Wrote %s, trained on %s (%s) in %s.", output,
		counted(info.Utterances, "utterance"), lengthOfTime(info.Seconds), lengthOfTime(time.Since(began).Seconds()))
	printValidation(c, report.Validation, s.Method)
	printCertificate(c, report.Certificate)
	if failures > 0 {
		notef(c, "The model was trained without what was skipped above.")
		return errReported
	}
	return nil
}

// trainingSettings reads the flags that need no file.
func trainingSettings(c *cli.Context) (recipe.Settings, error) {
	p := &flagParser{c: c}
	s := recipe.Settings{
		Method: cmp.Or(parsed(p, "method", learn.ParseMethod), learn.Direct), Loss: parsed(p, "loss", alignment.ParseLossKind),
		Tau: parsed(p, "tau", parseTau), Input: parsed(p, "input", annotation.ParseInput),
		Language: parsed(p, "language", p.language), Encoding: c.String("encoding"),
		Effort: c.Float64("effort"), Seed: c.Uint64("seed"), Jobs: c.Int("jobs"), MostPhones: c.Int("most-phones"),
	}
	readResearchFlags(p, &s)
	switch err := s.Method.Check(s.Loss != alignment.IoU, true); {
	case p.err != nil:
		return s, p.err
	case err != nil:
		return s, usagef(c, "--method %s with --loss %s: %w", s.Method, s.Loss, err)
	case !(s.Effort > 0 && s.Effort <= 1000):
		return s, usagef(c, "--effort must be above 0 and at most 1000")
	case len(c.StringSlice("dict")) > 1:
		return s, usagef(c, "a model keeps one dictionary; join the files, and give --dict once")
	}
	return s, nil
}

func parseTau(text string) (time.Duration, error) {
	tau, err := parseTolerance(text)
	return max(tau, time.Nanosecond), err // to recipe, 0 means the default
}

// scanAll joins several corpora. The result's dictionary is that of --dict, or else their own.
func scanAll(c *cli.Context, roots []string, o corpus.Options) (*corpus.Corpus, error) {
	all := new(corpus.Corpus)
	given := c.StringSlice("dict")
	for i, root := range roots {
		if isAnyOf(root, roots[:i]) {
			continue
		}
		found, err := scanCorpus(c, root, "", o)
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
	} else {
		dictionaryPaths(c, all)
	}
	return all, nil
}

// recordingsIn lists files, and the recordings below folders.
func recordingsIn(paths []string) (recordings []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w; name a file or a folder of noise or music", path, fs.ErrNotExist)
		}
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			recordings = append(recordings, path)
			continue
		}
		had := len(recordings)
		for _, folder := range walk.Tree(path) {
			if folder.Err != nil {
				return nil, folder.Err
			}
			for _, name := range folder.Files {
				if audio.HasExtension(name) {
					recordings = append(recordings, folder.Join(name))
				}
			}
		}
		if len(recordings) == had {
			return nil, fmt.Errorf("%s: it has no recordings; name a folder of noise or music", path)
		}
	}
	return recordings, nil
}

func sameContent(a, b string) bool {
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && string(first) == string(second)
}

// listSkipped prints problems, and counts those that are failures. A text file
// without audio is not one: corpora come with notes under any name. Nor is an
// utterance that fits poorly, since a sound corpus has a few.
func listSkipped(c *cli.Context, problems []corpus.Problem) (failures int) {
	for _, p := range problems {
		if batch.StatusOf(p) == batch.NoAudio && strings.EqualFold(filepath.Ext(p.Path), ".txt") {
			notef(c, "note: passing over %s, which has no audio", p.Path)
			continue
		}
		if !errors.Is(p.Err, recipe.ErrPoorFit) {
			failures++
		}
		notef(c, "skipped: %v", fault.In(p.Path, p.Err))
	}
	return failures
}

func printValidation(c *cli.Context, v *recipe.Validation, method learn.Method) {
	if v == nil {
		notef(c, "There was too little speech to hold any out, so there is no validation accuracy.")
		return
	}
	w, whose, learner := c.App.Writer, "held-out speaker", string(method)
	if !v.UnseenSpeakers {
		whose = "training speaker"
	}
	if method == learn.Direct {
		learner = "direct loss"
	}
	fmt.Fprintf(w, "Validation on %s of %s, %d boundaries\n", counted(v.Utterances, "held-out utterance"), counted(len(v.Speakers), whose), v.Boundaries)
	fmt.Fprintf(w, "%-20s%8s%8s%8s%8s\n", "per cent within", "10 ms", "20 ms", "30 ms", "40 ms")
	for i, a := range []recipe.Accuracy{v.Before, v.After} {
		fmt.Fprintf(w, "%-20s%8.1f%8.1f%8.1f%8.1f\n", []string{"before ", "after "}[i]+learner, a[0], a[1], a[2], a[3])
	}
	fmt.Fprintln(w, "Before is with the frame scores alone, so the gain is the other features' as well as the learner's.")
	if v.ModelLabelled {
		fmt.Fprintln(w, "The reference is model-labelled from text, so this is agreement with it, not accuracy.")
	}
}
