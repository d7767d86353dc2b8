package spelling

import "testing"

func TestTheWaysToTypeAWordFoldIntoOne(t *testing.T) {
	for typed, want := range map[string]string{"O’Brien": "o'brien", "ﬁne‐cut": "fine-cut", "cafe\u0301": "café", "dis\u00adposed": "disposed", "1½": "1-1/2", "เเละ": "และ"} {
		if got := Fold(typed); got != want {
			t.Errorf("Fold(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestOnlyLatinLettersLoseTheirAccents(t *testing.T) {
	for word, want := range map[string]string{"café": "cafe", "straße": "strasse", "łódź": "lodz", "ǣ": "ae", "йод": "йод"} {
		if got := WithoutAccents(word); got != want {
			t.Errorf("WithoutAccents(%q) = %q, want %q", word, got, want)
		}
	}
}
