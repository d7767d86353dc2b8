package english

import "testing"

func TestRomanValue(t *testing.T) {
	for numeral, want := range map[string]int64{"I": 1, "IV": 4, "IX": 9, "XLII": 42, "XCIX": 99, "MMXXIV": 2024, "IIII": 0, "IC": 0, "DID": 0} {
		if got := romanValue(numeral); got != want {
			t.Errorf("%s: got %d, want %d", numeral, got, want)
		}
	}
}
