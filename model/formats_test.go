package model_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// The files in testdata are tiny models of each format version, trained on the
// project's clips, beside what they made of one clip then. Never make them again:
// they stand for the models that users keep.
func TestStoredModelsStillAlign(t *testing.T) {
	const tolerance = 0.011 // a frame of the coarser front end
	for name, dictionaryWords := range map[string]int{"format-1-neural": 8, "format-1-paper": 0, "format-2-neural": 8} {
		t.Run(name, func(t *testing.T) {
			base := filepath.Join("testdata", name)
			m := must(model.Load(base + ".tau"))
			if info := m.Info(); !strings.HasSuffix(name, info.Recipe) || info.FormatVersion != int(name[len("format-")]-'0') || info.Utterances != 5 || info.DictionaryWords != dictionaryWords {
				t.Errorf("the model is not whole: %+v", info)
			}
			want := must(annotation.ReadFile(base+".json", annotation.Options{})).Phones()
			got := must(m.AlignFile(t.Context(), "../testdata/austen.wav", "", model.Options{})).Phones()
			if len(got) != len(want) || len(want) == 0 {
				t.Fatalf("got %d phones, want %d", len(got), len(want))
			}
			moved := 0 // the boundary between the nasals of "young man" is no event, and may go a little further
			for i, phone := range got {
				off := math.Abs(phone.Start - want[i].Start)
				if off > tolerance {
					moved++
				}
				if phone.Label != want[i].Label || off > 2*tolerance || off > tolerance && moved > 1 {
					t.Errorf("phone %d is %+v, and was %+v", i+1, phone, want[i])
				}
			}
		})
	}
}
