package lexicon

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/pronounce"
)

func TestEveryWordHasASyllableForEachVowel(t *testing.T) {
	for key, pronunciations := range English().table.all() {
		w := Word{Text: key, answer: pronounce.Known(pronunciations), language: English().language}
		for _, phones := range pronunciations {
			var want, got []int
			for _, symbol := range phones {
				if stress := strings.IndexByte("012", symbol[len(symbol)-1]); stress >= 0 {
					want = append(want, stress)
				}
			}
			for _, s := range w.Syllables(phones) {
				got = append(got, s.Stress)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s, %v, has syllables of the stresses %v", key, phones, got)
			}
		}
	}
}

func TestEnglishSyllablesAsSaid(t *testing.T) {
	for _, c := range [][3]string{
		{"extra", "EH1 K S T R AH0", "EH1 K/1 S T R AH0/0"},
		{"atlas", "AE1 T L AH0 S", "AE1 T/1 L AH0 S/0"},
		{"singer", "S IH1 NG ER0", "S IH1 NG/1 ER0/0"},
		{"disposed", "d ɪ s p oʊ z d", "dɪ/0 spoʊzd/1"},
		{"bottle", "B AA1 DX L", "B AA1/1 DX L/0"},
		{"button", "b ʌ ʔ n", "bʌ/1 ʔn/0"},
		{"family", "F AE1 M L IY0", "F AE1 M/1 L IY0/0"},
	} {
		var got []string
		for _, s := range only(t, New(English()), c[0]).Syllables(strings.Fields(c[1])) {
			got = append(got, fmt.Sprint(s.Label, "/", s.Stress))
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s: got %q", c[1], got)
		}
	}
}
