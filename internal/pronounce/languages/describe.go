package languages

// What is known of how well each language works. The figures are measured by
// tools/fit-languages, and kept in data/trials.json.

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/taualign/taualign/internal/pronounce"
)

//go:embed data/trials.json
var trials []byte

// A Description says what a language is built from, and how it was tried.
type Description struct {
	Code string `json:"code"`
	Name string `json:"name"`
	// Method is how words are pronounced: "rules", "G2P", "word list" or "dictionary".
	Method string `json:"method"`
	// Tried is the best evidence: "real speech", "dictionary", "synthetic speech" or "no".
	Tried string `json:"tried"`
	Trials
}

// Trials has nil for a way that a language was not tried in.
type Trials struct {
	Dictionary *DictionaryTrial `json:"dictionary,omitempty"`
	Speech     *SpeechTrial     `json:"speech,omitempty"`
}

// A DictionaryTrial compares first pronunciations with a dictionary's, on words
// that nothing was fitted to. Errors are per cent, without tones or diacritics.
type DictionaryTrial struct {
	Source string `json:"source"`
	Words  int    `json:"words"`
	// PhoneError is in broad phones, and LetterError with every IPA letter apart.
	PhoneError  float64 `json:"phone_error"`
	LetterError float64 `json:"letter_error"`
}

// A SpeechTrial aligns clips with their right text, and with another clip's.
type SpeechTrial struct {
	Source    string `json:"source"`
	Synthetic bool   `json:"synthetic"`
	// Heard says that the built-in model was trained on these speakers.
	Heard bool `json:"heard"`
	Clips int  `json:"clips"`
	// Believed is the per cent of right texts aligned without a doubt, and
	// Doubted of wrong texts that were called wrong.
	Believed float64 `json:"believed"`
	Doubted  float64 `json:"doubted"`
}

// Describe lists the built-in languages, American English among them.
func Describe() []Description {
	var tried map[string]Trials
	_ = json.Unmarshal(trials, &tried) // the tests rule out a broken file
	return pronounce.Map(slices.Sorted(slices.Values(append(Codes(), English))), func(code string) Description {
		d := Description{code, Name(code), "rules", "no", tried[code]}
		switch {
		case code == English:
			d.Method = "dictionary"
		case exists("data/" + code + ".g2p"):
			d.Method = "G2P"
		case exists("data/" + code + ".words"):
			d.Method = "word list"
		}
		switch {
		case d.Speech != nil && !d.Speech.Synthetic:
			d.Tried = "real speech"
		case d.Dictionary != nil:
			d.Tried = "dictionary"
		case d.Speech != nil:
			d.Tried = "synthetic speech"
		}
		return d
	})
}

// Cells returns the row of a table: the code, the name, the method, how it was
// tried, the phone error, and how often right text is believed and wrong text doubted.
func (d Description) Cells() []string {
	phoneError, believed, doubted := "", "", ""
	if t := d.Dictionary; t != nil {
		phoneError = fmt.Sprintf("%.1f %% (%s)", t.PhoneError, t.Source)
	}
	if t := d.Speech; t != nil {
		source := t.Source
		if t.Heard {
			source += ", heard in training"
		}
		believed = fmt.Sprintf("%.0f %% of %d (%s)", t.Believed, t.Clips, source)
		doubted = fmt.Sprintf("%.0f %%", t.Doubted)
	}
	return []string{d.Code, d.Name, d.Method, d.Tried, phoneError, believed, doubted}
}
