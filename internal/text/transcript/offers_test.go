package transcript

import (
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

func read(turns ...annotation.Turn) *Transcript {
	return Read(turns, func(string) Orthography { return testOrthography{} })
}

func TestOffers(t *testing.T) {
	for text, want := range map[string]string{
		"It was late.\nHe left.":       "",
		"4 7 2 9":                      "",
		"Chapter One":                  "",
		"friend(s) came":               "",
		"12 He came, 13 and saw 3 men": "12 13 3",
		"بسم الله ﴿١﴾ الحمد لله ٢": "﴿١﴾ ٢",
		"的#1书#4。": "#1 #4",
		"電柱《でんちゅう》の 行(xíng)":                            "《でんちゅう》 (xíng)",
		"it was so.\nTHE TITLE 12\nand he left at once": "THE TITLE 12",
		"好的书。\n\thao3 de5 shu1.\n对。":                    "hao3 de5 shu1.",
		"id_1|so it is|3":                               "id_1| 3",
		"he came.12 She left":                           "12",
	} {
		var offered []string
		for _, token := range read(annotation.Turn{Text: text}).Tokens {
			if token.Offer != nil {
				offered = append(offered, token.raw)
			}
		}
		if got := strings.Join(offered, " "); got != want {
			t.Errorf("%q: %q is offered, want %q", text, got, want)
		}
	}
}

func TestBracketsAroundOverlappingSpeech(t *testing.T) {
	turns := []annotation.Turn{{Speaker: "A", Text: "I went [2there2] [laughs]", End: 2}, {Speaker: "B", Text: "[oh real]ly", Start: 1, End: 3}}
	if got := outline(read(WithOverlaps(turns)...).Presumed()); got != "I went there S=[laughs] oh really" {
		t.Errorf("got %s", got)
	}
	turns[1].Start = 2
	if got := outline(read(WithOverlaps(turns)[:1]...).Presumed()); got != "I went S=[2there2] S=[laughs]" {
		t.Errorf("apart, got %s", got)
	}
}

func TestWhatWrapsATextIsNoWord(t *testing.T) {
	for text, want := range map[string]string{
		"he&nbsp;was &nbsp; not&#160;ill":                       "he was not ill",
		"it&#39;s a caf&eacute;, AT&T; &notes;":                 "it's a café AT&T &notes",
		"( arctic_a0001 \"He was (not) ill.\" )\n(a_2 \"No.\")": "He was not ill No",
	} {
		var words []string
		for _, word := range read(annotation.Turn{Text: text}).Presumed().Words() {
			words = append(words, word.Text())
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	const typed = "a&nbsp;caf&eacute;&nbsp;<i>now</i>"
	for i, want := range []string{"a", "caf&eacute;", "now"} {
		whole := read(annotation.Turn{Text: typed})
		if from, to := whole.Span(whole.Typed(i)); typed[from:to] != want {
			t.Errorf("word %d lies at %q", i, typed[from:to])
		}
	}
}
