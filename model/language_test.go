package model_test

import (
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestAStatedLanguageIsAProposalAndAnOptionAnOrder(t *testing.T) {
	s := twoSentences("%1 %2")
	for _, c := range []struct {
		stated, asked, want string
		doubts              int
	}{{"", "", "en", 0}, {"en-GB", "", "en-GB", 0}, {"de", "", "en", 1}, {"da", "", "en", 1}, {"zh", "", "en", 1}, {"ar", "", "en", 1}, {"de", "en", "en", 0}, {"", "de", "de", 1}} {
		a := must(english().Align(t.Context(), s.reader(), annotation.Annotation{Text: s.text, Language: c.stated}, model.Options{Language: c.asked}))
		if a.Language != c.want || len(warningsOf(a, annotation.WrongLanguage)) != c.doubts {
			t.Errorf("%+v: got %q and %v", c, a.Language, a.Warnings)
		}
	}
}

func TestTheTextChoosesWhereNoLanguageFits(t *testing.T) {
	for _, clip := range clips() {
		if a := align(t, clip.saying("Der Lappen liegt auf dem Eisschrank"), model.Options{}); a.Language != "de" {
			t.Errorf("it was read as %q, with a match of %.2f", a.Language, a.Match)
		}
	}
}

func TestTheTextChoosesWhereThereIsNoAudio(t *testing.T) {
	const german = "Der Lappen liegt auf dem Eisschrank, und das will sie am Mittwoch abgeben."
	for _, c := range []struct {
		stated, text, want string
		guessed            bool
	}{{"", german, "de", true}, {"de", german, "de", false}, {"de", austen().text, "en", true}, {"french", "table", "fr", false}, {"", austen().text, "en", false}} {
		reading := must(english().Read(annotation.Annotation{Text: c.text, Language: c.stated}, model.Options{}))
		if reading.Language != c.want || reading.LanguageGuessed != c.guessed {
			t.Errorf("%+v: got %q, %v", c, reading.Language, reading.LanguageGuessed)
		}
	}
	_, err := english().Read(annotation.Annotation{Text: "香港是一个城市", Language: "zh-HK"}, model.Options{})
	checkError(t, err, "not built in")
}

func TestAWordOfAnotherLanguage(t *testing.T) {
	s := austen()
	at := strings.Index(s.text, "man")
	turn := annotation.Turn{Text: s.text, Tokens: []annotation.Token{{From: at, To: at + len("man"), Language: "deu"}}}
	a := must(english().Align(t.Context(), s.reader(), annotation.Annotation{Turns: []annotation.Turn{turn}}, model.Options{}))
	phones := strings.Join(labels(a.Phones()), " ")
	if words := a.Words(); words[7].Language != "de" || words[6].Language != "" || !strings.HasPrefix(phones, "h ") || !strings.HasSuffix(phones, "m a n") {
		t.Errorf("got %s for %+v", phones, words)
	}
}
