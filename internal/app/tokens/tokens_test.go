package tokens

import (
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
)

func span(label string, start, end float64) annotation.Interval {
	return annotation.Interval{Label: label, Start: start, End: end}
}

func tier(name string, intervals ...annotation.Interval) annotation.Tier {
	return annotation.Tier{Name: name, Points: strings.HasSuffix(name, "bursts"), Intervals: intervals}
}

func dialogue() *annotation.Annotation {
	a := &annotation.Annotation{Duration: 2, Language: "en", Tiers: []annotation.Tier{
		tier("Ann - words", span("top", 0.1, 0.4), span("a", 0.6, 0.7)),
		tier("Ann - phones", span("T", 0.1, 0.2), span("AA1", 0.2, 0.35), span("P", 0.35, 0.4), span("sil", 0.4, 0.6), span("AH0", 0.6, 0.7)),
		tier("Ann - syllables", span("T AA1 P", 0.1, 0.4), span("AH0", 0.6, 0.7)),
		tier("Ann - bursts", span("T", 0.14, 0.14), span("P", 0.39, 0.39)),
		tier("Ann - sentences", span("“Top,” she\nsaid \"no\".", 0.1, 0.7)),
		tier("Ann - rules", span("flap=0 weak-form=1 flap=1", 0.6, 0.7)),
		tier("Ben - words", span("=oh", 0.35, 0.6)),
		tier("Ben - phones", span("OW1", 0.35, 0.6)),
	}}
	a.Link()
	return a
}

func column(header []string, rows [][]string, name string) string {
	var cells []string
	for _, row := range rows {
		cells = append(cells, row[slices.Index(header, name)])
	}
	return strings.Join(cells, "|")
}

func TestRows(t *testing.T) {
	rows := Rows(corpus.Utterance{ID: "talk", Start: 10}, dialogue(), 8000)
	for name, want := range map[string]string{
		"speaker":         "Ann|Ann|Ann|Ben|Ann",
		"word":            "top|top|top|'=oh|a",
		"word_number":     "1|1|1|1|2",
		"sentence_number": "1|1|1||1",
		"phone":           "T|AA1|P|OW1|AH0",
		"base":            "T|AA|P|OW|AH",
		"stress":          "|1||1|0",
		"class":           "stop|vowel|stop|vowel|vowel",
		"place":           "initial|medial|final|only|only",
		"previous":        "sil|T|AA1|sil|sil",
		"next":            "AA1|P|sil|sil|sil",
		"start":           "10.1|10.2|10.35|10.35|10.6",
		"duration":        "0.1|0.15|0.05|0.25|0.1",
		"rate":            "10|10|10|4|10",
		"overlap":         "FALSE|FALSE|TRUE|TRUE|FALSE",
		"syllable_number": "1|1|1||1",
		"syllable_place":  "onset|nucleus|coda||nucleus",
		"word_class":      "content|content|content|content|function",
		"bandwidth":       "8000|8000|8000|8000|8000",
		"burst":           "10.14||10.39||",
		"vot_ms":          "60||||",
		"fit":             "||||",
		"rules":           "||||flap=0 weak-form=1 flap=1",
	} {
		if got := column(Header(), rows, name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestPhonesOfAMismatchAreMarked(t *testing.T) {
	a := dialogue()
	a.Warnings = []annotation.Warning{{Kind: annotation.Overlap, End: 1}, {Kind: annotation.Mismatch, Start: 0.1, End: 0.35}}
	if got := column(Header(), Rows(corpus.Utterance{}, a, 0), "mismatch"); got != "TRUE|TRUE|FALSE|FALSE|FALSE" {
		t.Errorf("got %s", got)
	}
}

func TestCounts(t *testing.T) {
	counts := Counts{}
	counts.Add(dialogue(), "folder")
	counts.Add(dialogue(), "folder")
	want := [][]string{{"Ann", "flap", "2", "4", "50"}, {"Ann", "weak-form", "2", "2", "100"}}
	if got := counts.Table()[1:]; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
}

func TestToneIsNoPartOfTheBase(t *testing.T) {
	a := &annotation.Annotation{Tiers: []annotation.Tier{tier("phones", span("m", 0, 1), span("a˥˩", 1, 2), span("a˧˥", 2, 3))}}
	rows := Rows(corpus.Utterance{}, a, 0)
	if got := column(Header(), rows, "base") + " " + column(Header(), rows, "tone"); got != "m|a|a |˥˩|˧˥" {
		t.Errorf("got %s", got)
	}
}

func TestRestoreSurvivesCorrections(t *testing.T) {
	const text = "Ann: Where were you born? This was never said.\nBen: In a town by the sea [laughs].\nAnn: Which one was that?"
	for labels, want := range map[string][2]string{
		"Where were you born In a village by the sea Which one was that": {"Ann|Ann|Ann|Ann|Ben|Ben|Ben|Ben|Ben|Ben|Ann|Ann|Ann|Ann", "Where were you born?"},
		"some other words": {"||", ""},
	} {
		a := &annotation.Annotation{Tiers: []annotation.Tier{tier("words"), tier("phones")}}
		for i, label := range strings.Fields(labels) {
			a.Tiers[0].Intervals = append(a.Tiers[0].Intervals, span(label, float64(i), float64(i+1)))
			a.Tiers[1].Intervals = append(a.Tiers[1].Intervals, span("AH0", float64(i), float64(i+1)))
		}
		a.Link()
		Restore(a, annotation.Annotation{Text: text})
		rows := Rows(corpus.Utterance{}, a, 0)
		if got := [2]string{column(Header(), rows, "speaker"), column(Header(), rows[:1], "sentence")}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
