package lexicon

import (
	"slices"
	"strings"
	"testing"
)

// checkVariants takes a text to a word's position in it, and the variants that it must and must not have.
func checkVariants(t *testing.T, l *Lexicon, text string, at int, has, lacks string) {
	t.Helper()
	word := l.Words(text)[at]
	got := spell(word.Pronunciations)
	for want := range strings.SplitSeq(has, "|") {
		if !slices.Contains(got, want) || word.Guessed {
			t.Errorf("%q in %q: got %q, want %s", word.Text, text, got, want)
		}
	}
	if slices.ContainsFunc(got, func(phones string) bool { return strings.Contains(phones, lacks) }) {
		t.Errorf("%q in %q: got %q, want no %s", word.Text, text, got, lacks)
	}
}

func TestAFragmentIsTheStartOfAWord(t *testing.T) {
	for _, c := range [][3]string{
		{"f- no", "F", "EH1"}, {"W- no", "W", "D"}, {"th- no", "TH", "IY1"}, {"th- uh the", "DH", "EY1"}, {"wh- no", "W", "EY1"},
		{"c- no", "K", "IY1"}, {"c- city", "S", "IY1"}, {"str- no", "S T R", "EH1"}, {"I- I", "AY1", " "}, {"well- no", "W EH1 L", "N"},
		{"(dis-_disposed)", "D IH0 S", "P"}, {"&+dis disposed", "D IH0 S", "P"}, {"<cutoff-disposed>", "D|D IH0 S|D IH0 S P OW1", "K"},
		{"w-w-what", "W W W AH1 T", "K"}, {"t-test", "T IY1 T EH1 S T", "K"},
	} {
		checkVariants(t, New(English()), c[0], 0, c[1], c[2])
	}
	checkVariants(t, New(parse(t, "f- F AH0"), English()), "f- no", 0, "F AH0", "EH1")
	checkVariants(t, New(parse(t, "к k a\nкот k o t")), "к- кот", 0, "k", "a")
}

func TestSplitCliticsAreSaidAsClitics(t *testing.T) {
	l := New(English())
	for _, c := range [][3]string{
		{"he 's", "Z|S", "EH1"}, {"we ’ll", "L", "EH1"}, {"did n't", "AH0 N T", "EH1"}, {"even 've", "AH0 V", "IY"}, {"I 'M", "M", "EH1"},
		{"they 're", "ER0", "EY1"}, {"he 'd", "D", "IY1"}, {"gon na", "AH0", "N"},
	} {
		checkVariants(t, l, c[0], 1, c[1], c[2])
		if got := texts(l.Words(c[0])); got != c[0] {
			t.Errorf("%q is spelled %q", c[0], got)
		}
	}
	checkVariants(t, l, "ca n't", 0, "K AE1", "S")
	checkVariants(t, l, "do n't", 0, "D OW1", "UW1")
}
