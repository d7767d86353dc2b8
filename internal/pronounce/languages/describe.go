package languages

// What is known of how well each language works. The figures are measured by
// tools/fit-languages, and kept in data/*.tsv.

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed data/dictionaries.tsv
	dictionaryFigures string
	//go:embed data/speech.tsv
	speechFigures string
)

// A Description says what a language is built from, and how it was tried.
type Description struct {
	Code string `json:"code"`
	Name string `json:"name"`
	// Method is how words are pronounced: "rules", "G2P", "word list" or "dictionary".
	Method string `json:"method"`
	// Tried is the best evidence: "real speech", "dictionary", "synthetic speech" or "no".
	Tried string `json:"tried"`
	// Dictionary and Speech are nil if it was not tried so.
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
	codes := append(Codes(), English)
	slices.Sort(codes)
	descriptions := make([]Description, len(codes))
	for i, code := range codes {
		d := Description{Code: code, Name: Name(code), Method: method(code), Tried: "no"}
		if row := rowOf(speechFigures, code); len(row) == 5 {
			d.Speech = &SpeechTrial{row[0], row[1] == "synthetic", row[1] == "heard", int(figure(row[2])), figure(row[3]), figure(row[4])}
			d.Tried = "synthetic speech"
		}
		if row := rowOf(dictionaryFigures, code); len(row) == 4 {
			d.Dictionary = &DictionaryTrial{row[0], int(figure(row[1])), figure(row[2]), figure(row[3])}
			d.Tried = "dictionary"
		}
		if d.Speech != nil && !d.Speech.Synthetic {
			d.Tried = "real speech"
		}
		descriptions[i] = d
	}
	return descriptions
}

func method(code string) string {
	switch {
	case code == English:
		return "dictionary"
	case fittedFile(code+".g2p") != nil:
		return "G2P"
	case fittedFile(code+".words") != nil:
		return "word list"
	}
	return "rules"
}

func rowOf(table, code string) []string {
	for line := range strings.Lines(table) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); cells[0] == code {
			return cells[1:]
		}
	}
	return nil
}

func figure(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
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
