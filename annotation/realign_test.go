package annotation

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

// aligned is what aligning two utterances gives, at a quarter of a second a word.
func aligned(utterances ...Interval) *Annotation {
	a := &Annotation{Duration: 9}
	for _, u := range utterances {
		words, phones := NewTier(WordTier, u.Speaker), NewTier(PhoneTier, u.Speaker)
		for i, word := range strings.Fields(strings.Trim(u.Label, ".")) {
			start := u.Start + 0.1 + 0.25*float64(i)
			words.Intervals = append(words.Intervals, span(word, start, start+0.2))
			phones.Intervals = append(phones.Intervals, span("a", start, start+0.1), span("b", start+0.1, start+0.2))
		}
		a.Tiers = append(slices.Insert(a.Tiers, len(a.Tiers)/3, Tier{Name: cmp.Or(u.Speaker, "Ann"), Intervals: []Interval{span(u.Label, u.Start, u.End)}}), words, phones)
	}
	return a
}

func conversation() *Annotation {
	return aligned(Interval{Label: "The young men.", Start: 0, End: 2, Speaker: "Ann"}, Interval{Label: "No.", Start: 0.25, End: 1, Speaker: "Bo"})
}

func transcriptOf(t *testing.T, text string, input Input) *Annotation {
	t.Helper()
	a, err := ReadTranscript(strings.NewReader(text), "", Options{Input: input})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func tierNames(a *Annotation) (names string) {
	for _, tier := range a.Tiers {
		names += strings.TrimSuffix(tier.Name+" < "+tier.Parent, " < ") + "; "
	}
	return names
}

func TestACorrectedUtteranceWinsOverItsOldPhones(t *testing.T) {
	fromText := aligned(span("The young men.", 1, 3))
	fromText.Tiers, fromText.TextTiers = fromText.Tiers[1:], []Tier{{Name: SentenceTier, Intervals: []Interval{span("The young men.", 1.1, 1.8)}}}
	for _, c := range []struct {
		a           *Annotation
		want, tiers string
	}{
		{conversation(), "The young man.\nNo.", "Ann; Bo; "},
		{aligned(span("men.", 1, 2)), "man.", "Ann; "},
		{fromText, "The young man.", ""},
	} {
		c.a.Warnings = []Warning{{WrongWord, "it is not that", 1, 2}}
		for _, f := range []Format{TextGrid, EAF} {
			text := writtenWith(t, c.a, f, Options{Tier: SentenceTier})
			got := transcriptOf(t, strings.Replace(text, "men.", "man.", 1), Auto)
			if got.WholeText() != c.want || !got.Timed() || tierNames(got) != c.tiers {
				t.Errorf("%s: got %q, with %q", f, got.WholeText(), tierNames(got))
			}
			if got := transcriptOf(t, text, Phones); !strings.Contains(got.WholeText(), "a b") {
				t.Errorf("%s, for its phones: got %q", f, got.WholeText())
			}
		}
	}
	if got := transcriptOf(t, written(t, conversation(), TextGrid), Auto); got.Input != Phones {
		t.Errorf("phones, which may be corrected, lost to the same utterances: %q", got.WholeText())
	}
	tagged := aligned(span("The young men.", 1, 3))
	tagged.Tiers[0].Intervals = []Interval{span("DT", 1.1, 1.3), span("JJ", 1.35, 1.55)}
	if got := transcriptOf(t, written(t, tagged, TextGrid), Auto); got.Input != Phones {
		t.Errorf("tags were taken for utterances: %q", got.WholeText())
	}
}

func TestWordsHangUnderTheirUtteranceInELAN(t *testing.T) {
	const want = "Ann; Bo; Ann - words < Ann; Bo - words < Bo; Ann - phones < Ann - words; Bo - phones < Bo - words; "
	a := conversation()
	text := written(t, a, EAF)
	for range 2 { // a second alignment takes the first one's place
		if got := tierNames(read(t, text, EAF)); got != want || strings.Count(text, "<LINGUISTIC_TYPE ") != 3 || strings.Count(text, "<TIME_SLOT ") != 16 {
			t.Fatalf("got %q from\n%s", got, text)
		}
		again := transcriptOf(t, text, Auto)
		again.Tiers = append(again.Tiers, a.Tiers[2:]...)
		text = written(t, again, EAF)
	}
	if got := tierNames(read(t, written(t, read(t, written(t, a, JSON), JSON), EAF), EAF)); got != want {
		t.Errorf("by way of JSON: got %q", got)
	}

	python := testenv.Program(t, "python3")
	if exec.Command(python, "-c", "import pympi").Run() != nil {
		t.Skip("needs the Python package pympi-ling")
	}
	path := filepath.Join(t.TempDir(), "a.eaf")
	if err := WriteFile(path, a, EAF, Options{Media: "a.wav"}); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(python, "-c", `import sys, pympi
eaf = pympi.Eaf(sys.argv[1])
for name in "Bo - words", "Bo - phones":
    tier = eaf.get_parameters_for_tier(name)
    print(tier["PARENT_REF"], eaf.linguistic_types[tier["LINGUISTIC_TYPE_REF"]]["CONSTRAINTS"], sorted(eaf.get_annotation_data_for_tier(name)))`, path).CombinedOutput()
	if got := string(out); err != nil || got != "Bo Included_In [(350, 550, 'No')]\nBo - words Time_Subdivision [(350, 450, 'a'), (450, 550, 'b')]\n" {
		t.Errorf("pympi read %s, %v", got, err)
	}
}

func TestATextGridShowsWhatItHasNoPlaceFor(t *testing.T) {
	a := aligned(span("The young men.", 1, 3))
	a.Language = "en"
	if got := tierNames(read(t, written(t, a, TextGrid), TextGrid)); got != "Ann; words; phones; " {
		t.Errorf("without need: %q", got)
	}
	a.Language, a.Warnings = "de", []Warning{{NarrowBand, "dull", 0, 9}, {Unspoken, "gone", 9, 9}}
	a.Tiers[1].Intervals = append(a.Tiers[1].Intervals, Interval{Label: "tall", Start: 2, End: 2, Skipped: true}, Interval{Label: "giraffes", Start: 2, End: 2, Skipped: true})
	const want = "warnings: narrow-band: dull 0 2, skipped: tall giraffes | narrow-band: dull 2 2.1, narrow-band: dull 2.1 8.9, unspoken: gone | narrow-band: dull 8.9 9"
	for _, f := range []Format{TextGrid, EAF} {
		if got := read(t, written(t, a, f), f); !strings.HasSuffix(summary(got), want) || got.Language != "de" {
			t.Errorf("%s: got %q in %q", f, summary(got), got.Language)
		}
	}
}

func TestJSONLinksItsLevels(t *testing.T) {
	a := conversation()
	a.Tiers = append(a.Tiers, Tier{Name: "Bo - syllables", Intervals: []Interval{{Label: "no4", Start: 0.35, End: 0.55, Tone: "4", Stress: Unstressed}}})
	var got struct{ Words, Syllables, Phones []map[string]any }
	text := written(t, a, JSON)
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	for _, p := range got.Phones {
		if _, has := p["syllable"]; got.Words[int(p["word"].(float64))]["speaker"] != p["speaker"] || has != (p["speaker"] == "Bo") {
			t.Errorf("a phone is %v", p)
		}
	}
	if s := got.Syllables[0]; s["word"] != 2.0 || s["tone"] != 4.0 || s["stress"] != 0.0 {
		t.Errorf("the syllable is %v", s)
	}
	if again := written(t, read(t, text, JSON), JSON); again != text {
		t.Errorf("it came back as %s", again)
	}
}

func TestAStoredResultOpensWhole(t *testing.T) {
	a, err := ReadFile("testdata/result-1.json", Options{})
	if err != nil {
		t.Fatal(err)
	}
	words, phones := a.Words(), a.Phones()
	if last := phones[len(phones)-1]; last.Word != len(words) || last.Sentence != 2 || last.Speaker != "BOB" || words[last.Word-1].Text != "man." || a.Language != "en" {
		t.Errorf("got %+v and %+v", words, last)
	}
	if got := cueTexts(written(t, a, SRT)); !slices.Equal(got, []string{"ANN: He was not [sic].", "BOB: An ill-disposed young man."}) {
		t.Errorf("the subtitles are %q", got)
	}
	if got := tierNames(read(t, written(t, a, TextGrid), TextGrid)); got != "ANN - words; ANN - phones; BOB - words; BOB - phones; ANN - marks; " {
		t.Errorf("the tiers are %q", got)
	}
}

// endless repeats a text, and counts what is taken of it.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestTooMuchTextIsRefusedUnread(t *testing.T) {
	for _, text := range []string{"1\n0:01 --> 0:02\nhe was\n\n", `[{"text": "he was"},`, "<p>he was", "he was "} {
		source := &endless{text: strings.Repeat(text, 1000)}
		if _, err := ReadTranscript(source, "", Options{}); err == nil || !strings.Contains(err.Error(), "16 MiB") || source.read > maxTextBytes+1 {
			t.Errorf("%q: got %v after %d bytes", text, err, source.read)
		}
	}
}

func TestTooManyRowsAreRefusedUnparsed(t *testing.T) {
	for _, end := range []string{"\n", "\r"} {
		text := "label,start,end" + end + "damaged,x,y" + end + strings.Repeat("a,0,1"+end, maxLines)
		if _, err := ReadTranscript(strings.NewReader(text), "a.csv", Options{}); err == nil || !strings.Contains(err.Error(), "limit of 3000000 lines") {
			t.Errorf("got %v", err)
		}
	}
}

func TestATableOfTooMuchTextIsRefusedUnparsed(t *testing.T) {
	long := strings.Repeat("he was ", 1000) + "not"
	for _, text := range []string{"start,end,text\n0,1,no\nx,y,damaged\n" + strings.Repeat("0,1,"+long+"\n", 1300), "A\tAnn\t0.5\t1.5\the was\nA\tAnn\tx\ty\tdamaged\n" + strings.Repeat("A\tAnn\t0.5\t1.5\t"+long+"\n", 1300)} {
		if _, err := ReadTranscript(strings.NewReader(text), "", Options{}); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestQuotedAudacityLabels(t *testing.T) {
	for _, text := range []string{"\"0.5\"\t\"1.2\"\t\"he said \"\"no\"\"\"\n\"1.2\"\t\"2.2\"\t\"not so\"\n", "0.5\t1.2\t\"he said \"\"no\"\"\"\n1.2\t2.2\tnot so\n"} {
		if got := transcriptOf(t, text, Auto); got.WholeText() != "he said \"no\"\nnot so" || got.Turns[1].Start != 1.2 {
			t.Errorf("%q: got %+v", text, got.Turns)
		}
	}
}

func TestTranscriptsInOrderOfPreference(t *testing.T) {
	const want = ".phones .txt .lab .phn .wrd .words .textgrid .mlf .ctm .eaf .cha .stm .json .csv .tsv .srt .vtt .ass .ssa "
	if got := strings.Join(Extensions(), " "); !strings.HasPrefix(got, want) || Rank("A.TextGrid") != 6 || Rank("a.rec") != -1 {
		t.Errorf("got %s", got)
	}
}

func TestANISTFileOfTooMuchTextIsRefusedUnparsed(t *testing.T) {
	word := strings.Repeat("a", 7000)
	for name, times := range map[string]string{"a.ctm": " 1 0.5 1.5 ", "a.stm": " 1 Ann 0.5 1.5 "} {
		long := "a" + times + "he\n" + strings.Repeat("a"+times+word+"\n", 1300)
		if _, err := ReadTranscript(strings.NewReader(long+"a damaged\n"), name, Options{}); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
			t.Errorf("%s: got %v", name, err)
		}
		if a, err := ReadTranscript(strings.NewReader(long+"b"+times+"was\n"), name, Options{Name: "b"}); err != nil || a.WholeText() != "was" {
			t.Errorf("%s: a short recording beside a long one gave the error %v", name, err)
		}
	}
}
