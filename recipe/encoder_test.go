package recipe_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/recipe"
)

func TestAddingTheEncoder(t *testing.T) {
	testenv.Whisper(t)
	root := toneCorpus(t, ownSet, ".phn")
	plain, _ := trainOn(t, root, recipe.Settings{Effort: enoughEffort})
	s := recipe.Settings{From: plain, AddEncoder: true, Effort: tokenEffort, Jobs: 1}
	m, _ := trainOn(t, root, s)
	_, m = reopened(t, m)
	if info := m.Info(); info.Encoder == "" || info.FormatVersion != 3 || info.Parameters <= plain.Info().Parameters {
		t.Fatalf("the model is %+v", info)
	}
	alignsTones(t, m, ownSet, toneWords, annotation.Phones)

	t.Run("a stopped run on more cores ends the same", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		s.Jobs, s.WorkDir = 3, t.TempDir()
		s.Progress = func(stage string, done, _ int) {
			if strings.Contains(stage, "encoder") && done == 2 {
				cancel()
			}
		}
		if _, _, err := recipe.Train(ctx, utterancesIn(t, root), s); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		if resumed, _ := trainOn(t, root, s); !sameFile(t, m, resumed) {
			t.Error("the models differ")
		}
	})

	t.Run("adapting keeps it", func(t *testing.T) {
		adapted, _ := trainOn(t, root, recipe.Settings{From: m, Effort: tokenEffort})
		if alignsTones(t, adapted, ownSet, toneWords, annotation.Phones); adapted.Info().Encoder == "" {
			t.Error("the encoder is gone")
		}
	})

	for _, s := range []recipe.Settings{{AddEncoder: true}, {AddEncoder: true, From: m}, {AddEncoder: true, From: plain, WeightsOnly: true}} {
		if s.Check() == nil {
			t.Errorf("%+v was not refused", s)
		}
	}
}
