package numbers

import "testing"

func TestCutRoman(t *testing.T) {
	for word, want := range map[string]string{"I": "1/", "IV": "4/", "XLII": "42/", "XCIX": "99/", "MMXXIV": "2024/", "IIII": "3/I", "IC": "1/C", "XIXe": "19/e", "be": "/be"} {
		if digits, rest := CutRoman(word); digits+"/"+rest != want {
			t.Errorf("%s: got %s and %q", word, digits, rest)
		}
	}
}
