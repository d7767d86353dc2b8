package recipe_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

// Efforts on toneCorpus: some dozens of steps, which learn it, and a handful, which do not.
const enoughEffort, tokenEffort = 0.06, 0.008

func trainOn(t *testing.T, root string, s recipe.Settings) (*model.Model, *recipe.Report) {
	t.Helper()
	m, report, err := recipe.Train(t.Context(), utterancesIn(t, root), s)
	succeed(t, err)
	return m, report
}

// reopened returns a model's file, and the model as read from it.
func reopened(t *testing.T, m *model.Model) ([]byte, *model.Model) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.tau")
	succeed(t, m.Save(path))
	file, err := os.ReadFile(path)
	succeed(t, err)
	m, err = model.Load(path)
	succeed(t, err)
	return file, m
}

func sameFile(t *testing.T, a, b *model.Model) bool {
	t.Helper()
	first, _ := reopened(t, a)
	second, _ := reopened(t, b)
	return bytes.Equal(first, second)
}

func hasPhones(m *model.Model, set toneSet) bool {
	return !slices.ContainsFunc(set, func(symbol string) bool { return !slices.Contains(m.Info().Phones, symbol) })
}

func TestTrainFromLabelsInAnUnknownSet(t *testing.T) {
	m, report := trainOn(t, toneCorpus(t, ownSet, ".phn", ".TextGrid"), recipe.Settings{Effort: enoughEffort})
	_, m = reopened(t, m)
	alignsTones(t, m, ownSet, toneWords, annotation.Auto)
	info := m.Info()
	if !hasPhones(m, ownSet) || len(info.Phones) != len(ownSet)+1 || info.Utterances != toneSpeakers*toneTakes ||
		len(info.Speakers) != toneSpeakers || info.LabelledSeconds != info.Seconds || info.Adapted {
		t.Errorf("the model is %+v", info)
	}
	if v := report.Validation; len(report.Skipped) > 0 || v == nil || !v.UnseenSpeakers || v.ModelLabelled || v.Boundaries == 0 {
		t.Errorf("the report is %+v, with validation %+v", report, v)
	}
}

func TestTrainFromPhonesAlone(t *testing.T) {
	m, report := trainOn(t, toneCorpus(t, ipaSet, ".phones"), recipe.Settings{Effort: enoughEffort})
	alignsTones(t, m, ipaSet, toneWords, annotation.Phones)
	if v := report.Validation; len(report.Skipped) > 0 || v == nil || !v.ModelLabelled || m.Info().LabelledSeconds != 0 {
		t.Errorf("the report is %+v, with validation %+v", report, v)
	}

	t.Run("an unseen phone aligns through its class", func(t *testing.T) {
		if hasPhones(m, ipaSet) {
			t.Fatal("the model has seen every phone")
		}
		alignsTones(t, m, ipaSet, [][]int{{5, 0}, {1, 5, 2}, {3, 5}}, annotation.Phones)
	})

	t.Run("it adapts to a new set", func(t *testing.T) {
		before, _ := reopened(t, m)
		adapted, _ := trainOn(t, toneCorpus(t, ownSet, ".TextGrid"), recipe.Settings{From: m, Effort: 5 * enoughEffort})
		alignsTones(t, adapted, ownSet, toneWords, annotation.Phones)
		if !adapted.Info().Adapted || !hasPhones(adapted, ownSet) || !hasPhones(adapted, m.Info().Phones) {
			t.Errorf("the model is %+v", adapted.Info())
		}
		if after, _ := reopened(t, m); !bytes.Equal(before, after) {
			t.Error("the first model changed")
		}
	})

	t.Run("and to a new set without times", func(t *testing.T) {
		adapted, report := trainOn(t, toneCorpus(t, ownSet, ".phones"), recipe.Settings{From: m, Effort: 5 * enoughEffort})
		if alignsTones(t, adapted, ownSet, toneWords, annotation.Phones); len(report.Skipped) > 0 {
			t.Errorf("skipped: %v", report.Skipped)
		}
	})

	t.Run("adapting keeps what it knew", func(t *testing.T) {
		adapted, _ := trainOn(t, toneCorpus(t, ipaSet, ".phones"), recipe.Settings{From: m, Effort: tokenEffort})
		alignsTones(t, adapted, ipaSet, toneWords, annotation.Phones)
	})
}

func TestTrainFromWordsKeepsTheDictionary(t *testing.T) {
	var entries strings.Builder
	for _, word := range toneWords {
		fmt.Fprintf(&entries, "%s\t%s\n", wordName(word), strings.Join(ipaSet.spell(word), " "))
	}
	path := filepath.Join(t.TempDir(), "tones.dict")
	putText(t, path, entries.String())
	dictionary, err := model.ReadDictionary(path, "")
	succeed(t, err)
	m, _ := trainOn(t, toneCorpus(t, ipaSet, ".txt"), recipe.Settings{Dictionary: dictionary, Effort: enoughEffort})
	_, m = reopened(t, m)
	if words := m.Info().DictionaryWords; words != len(toneWords) {
		t.Errorf("the model's dictionary has %d words, want %d", words, len(toneWords))
	}
	alignsTones(t, m, ipaSet, toneWords, annotation.Words)
	alignsTones(t, m, ipaSet, [][]int{{4, 1}, {3, 2, 4, 0}}, annotation.Words) // words that it must guess
}

func TestTrainingIsRepeatable(t *testing.T) {
	root := toneCorpus(t, ipaSet, ".phn", ".phn", ".phones")
	settings := recipe.Settings{Effort: tokenEffort, Seed: 7, Jobs: 1}
	want, wantReport := trainOn(t, root, settings)

	t.Run("with any jobs", func(t *testing.T) {
		s := settings
		s.Jobs = 5
		if m, _ := trainOn(t, root, s); !sameFile(t, m, want) {
			t.Error("five jobs give another model than one")
		}
	})

	t.Run("but not with another seed", func(t *testing.T) {
		s := settings
		s.Seed++
		m, _ := trainOn(t, root, s)
		// The header and so the checksum would differ even if training ignored the seed.
		lastParameters := func(m *model.Model) []byte {
			file, _ := reopened(t, m)
			return file[len(file)-100_000 : len(file)-4]
		}
		if bytes.Equal(lastParameters(m), lastParameters(want)) {
			t.Error("the network is the same")
		}
	})

	t.Run("when stopped in every stage", func(t *testing.T) {
		s := settings
		s.Jobs, s.WorkDir = 2, filepath.Join(t.TempDir(), "work")
		stopped, lastStarted := map[string]bool{}, map[string]int{}
		for run := 1; ; run++ {
			ctx, cancel := context.WithCancel(t.Context())
			s.Progress = func(stage string, done, total int) {
				if lastStarted[stage] = run; !stopped[stage] && done < total && ctx.Err() == nil {
					stopped[stage] = true
					cancel()
				}
			}
			m, report, err := recipe.Train(ctx, utterancesIn(t, root), s)
			cancel()
			if errors.Is(err, context.Canceled) && run <= len(stopped) {
				continue
			}
			succeed(t, err)
			if !sameFile(t, m, want) || report.Validation.After != wantReport.Validation.After {
				t.Errorf("after stops in %v, the model or its validation differs", stopped)
			}
			repeated := 0
			for _, last := range lastStarted {
				if last == run {
					repeated++
				}
			}
			if len(stopped) < 4 || repeated != 1 {
				t.Errorf("run %d should have only the last stage left to do: the stages last ran in %v", run, lastStarted)
			}
			break
		}
		if _, err := os.Stat(s.WorkDir); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("the work folder is left behind: %v", err)
		}
	})

	t.Run("after another run's checkpoint", func(t *testing.T) {
		s := settings
		s.WorkDir = t.TempDir()
		putText(t, filepath.Join(s.WorkDir, "notes.txt"), "the user's own")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		other := s
		other.Seed, other.Progress = s.Seed+1, func(stage string, _, _ int) {
			if strings.HasPrefix(stage, "training") {
				cancel()
			}
		}
		if _, _, err := recipe.Train(ctx, utterancesIn(t, root), other); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		if m, _ := trainOn(t, root, s); !sameFile(t, m, want) {
			t.Error("the other seed's work was used")
		}
		if left, _ := os.ReadDir(s.WorkDir); len(left) != 1 || left[0].Name() != "notes.txt" {
			t.Errorf("the work folder holds %v, want notes.txt alone", left)
		}
	})
}

// addBadFiles puts utterances that cannot be used in root, and returns what each one's reason should mention.
func addBadFiles(t *testing.T, root string) map[string]string {
	good := speak(ipaSet, toneWords, 0, 0)
	silent, short, crowded := good, good, good
	silent.clip = audio.Clip{Rate: toneRate, Samples: make([]float32, len(good.clip.Samples))}
	short.clip.Samples = good.clip.Samples[:toneRate/2]
	crowded.phones = slices.Repeat(good.phones, 40)
	in := func(name string) string { return filepath.Join(root, "bad", name) }
	silent.save(t, in("silent"), ".phn")
	short.save(t, in("short"), ".phn")
	crowded.save(t, in("crowded"), ".phones")
	for _, name := range []string{"damaged", "garbled"} {
		good.save(t, in(name), ".TextGrid")
	}
	good.save(t, in("foreign"), ".txt")
	putText(t, in("damaged.wav"), "RIFF\x24\x00\x00\x00WAVEfmt ")
	putText(t, in("garbled.TextGrid"), "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0\n")
	putText(t, in("foreign.txt"), "Zwölf Boxkämpfer jagen Viktor querüber großen Sylter Deich")
	return map[string]string{
		"silent.wav": "silent", "short.wav": "audio ends", "crowded.wav": "fits the audio poorly",
		"damaged.wav": "damaged.wav", "garbled.wav": "garbled.TextGrid", "foreign.wav": "in a dictionary",
	}
}

func checkSkipped(t *testing.T, report *recipe.Report, want map[string]string) {
	t.Helper()
	if len(report.Skipped) != len(want) {
		t.Errorf("%d files were skipped, want %d: %v", len(report.Skipped), len(want), report.Skipped)
	}
	for _, problem := range report.Skipped {
		if reason, bad := want[filepath.Base(problem.Path)]; !bad || !strings.Contains(problem.Err.Error(), reason) {
			t.Errorf("%s was skipped with %q, want %q", problem.Path, problem.Err, reason)
		}
	}
}

func TestBadFilesAreSkipped(t *testing.T) {
	root := toneCorpus(t, ipaSet, ".phn")
	reasons := addBadFiles(t, root)
	m, report := trainOn(t, root, recipe.Settings{Effort: tokenEffort})
	checkSkipped(t, report, reasons)
	if used := m.Info().Utterances; used != toneSpeakers*toneTakes {
		t.Errorf("%d utterances were used", used)
	}
}

func TestNothingUsableIsAnError(t *testing.T) {
	root := t.TempDir()
	reasons := addBadFiles(t, root)
	if _, _, err := recipe.Train(t.Context(), utterancesIn(t, root), recipe.Settings{}); err == nil || !strings.Contains(err.Error(), "transcripts") {
		t.Errorf("when the one readable transcript does not fit: got %v", err)
	}
	succeed(t, os.Remove(filepath.Join(root, "bad", "crowded.wav")))
	delete(reasons, "crowded.wav")
	for _, utterances := range [][]corpus.Utterance{nil, utterancesIn(t, root)} {
		m, report, err := recipe.Train(t.Context(), utterances, recipe.Settings{Effort: tokenEffort})
		if m != nil || err == nil || !strings.Contains(err.Error(), "nothing to train on") {
			t.Errorf("%d utterances: got %v", len(utterances), err)
		}
		if len(utterances) > 0 {
			checkSkipped(t, report, reasons)
		}
	}
}

func TestOneUtteranceIsEnough(t *testing.T) {
	root := t.TempDir()
	speak(ownSet, toneWords, 0, 0).save(t, filepath.Join(root, "only"), ".phn")
	m, report := trainOn(t, root, recipe.Settings{Effort: tokenEffort})
	reopened(t, m)
	if report.Validation != nil || len(report.Notes) == 0 {
		t.Errorf("with nothing held out, the report is %+v", report)
	}
}

func TestBadSettingsAreRefusedFirst(t *testing.T) {
	for _, s := range []recipe.Settings{
		{Loss: "squared"}, {Method: "guess"}, {Method: learn.Direct, Loss: alignment.IoU},
		{Tau: -time.Millisecond}, {Tau: time.Minute}, {Effort: -1},
	} {
		if _, report, err := recipe.Train(t.Context(), nil, s); err == nil || report == nil || strings.Contains(err.Error(), "nothing to train on") {
			t.Errorf("%+v: got %v", s, err)
		}
	}
}

func TestTrainingWithNoise(t *testing.T) {
	root, noise := toneCorpus(t, ipaSet, ".phn"), filepath.Join(t.TempDir(), "noise.wav")
	hum := &audio.Clip{Samples: make([]float32, 16000), Rate: 16000}
	succeed(t, audio.WriteWAV(noise, hum))
	s := recipe.Settings{Effort: enoughEffort, Noise: []string{noise}}
	if _, _, err := recipe.Train(t.Context(), utterancesIn(t, root), s); err == nil || !strings.Contains(err.Error(), "noise.wav: it is silent") {
		t.Errorf("got %v", err)
	}
	for i := range hum.Samples {
		hum.Samples[i] = float32(i%320) / 1000
	}
	succeed(t, audio.WriteWAV(noise, hum))
	hardened, _ := trainOn(t, root, s)
	alignsTones(t, hardened, ipaSet, toneWords, annotation.Phones)
	if plain, _ := trainOn(t, root, recipe.Settings{Effort: enoughEffort}); sameFile(t, plain, hardened) {
		t.Error("the noise changed nothing")
	}
}

func TestReservedSpeechStaysUnheard(t *testing.T) {
	recipe.ReserveFromAnyCorpus(t)
	m, report := trainOn(t, toneCorpus(t, ipaSet, ".phn"), recipe.Settings{Effort: enoughEffort})
	alignsTones(t, m, ipaSet, toneWords, annotation.Phones)
	file, err := m.MarshalBinary()
	succeed(t, err)
	stored, err := modelfile.Unmarshal(file)
	succeed(t, err)
	if v := report.Validation; !v.UnseenSpeakers || len(v.Speakers) != 1 || !slices.Equal(v.Speakers, stored.Training.Unheard) {
		t.Errorf("training was validated on %+v, and the network never heard %q", v, stored.Training.Unheard)
	}
}
