package script

import (
	"testing"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

func TestEnglishDoesNotFillTheGapsOfAnotherLanguagesDictionary(t *testing.T) {
	for stated, want := range map[string]string{"da": "und", "de-AT": "de", "en-US": "en", "not known": "", "mul": ""} {
		choice, err := Options{Dictionaries: []*lexicon.Dictionary{nil}}.chooseLanguage(&modelfile.Contents{}, "", stated)
		if err != nil || choice.Code != want {
			t.Errorf("%q is read as %q (%v), want %q", stated, choice.Code, err, want)
		}
	}
}
