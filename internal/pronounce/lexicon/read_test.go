package lexicon

import (
	"strings"
	"testing"
)

func TestProbabilitiesAreToldFromPhones(t *testing.T) {
	for entry, want := range map[string]string{
		"ill\t1.0 0.4 1.0 1.0\tIH1 L": "IH1 L",
		"ill\t1 0 1 1\tIH1 L":         "IH1 L",
		"ill\t0.9\t0.4\tIH1 L":        "IH1 L",
		"ill 1 0.4 2.5 IH1 L":         "IH1 L",
		"ill\t0,9 1\tIH1 L":           "IH1 L",
		"oeuf 0.9 9 f":                "9 f",
		"oeuf\t9\tf":                  "9 f",
		"oeuf\t9 f":                   "9 f",
	} {
		lines := splitLines(entry + "\nman\tM AE1 N\n")
		layoutErr, err := checkLayout(lines), lines[0].takeProbabilities(hasProbabilities(lines))
		if phones := lines[0].fields; strings.Join(phones, " ") != want || err != nil || layoutErr != nil {
			t.Errorf("%q: got %q, %v, %v", entry, phones, err, layoutErr)
		}
	}
}
