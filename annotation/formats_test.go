package annotation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func span(label string, start, end float64) Interval {
	return Interval{Label: label, Start: start, End: end}
}

func summary(a *Annotation) string {
	var tiers []string
	for _, tier := range a.Tiers {
		var intervals []string
		for _, i := range tier.Intervals {
			intervals = append(intervals, fmt.Sprintf("%s %g %g", i.Label, i.Start, i.End))
		}
		tiers = append(tiers, tier.Name+": "+strings.Join(intervals, ", "))
	}
	return strings.Join(tiers, "; ")
}

func read(t testing.TB, text string, f Format) *Annotation {
	t.Helper()
	a, err := Read(strings.NewReader(text), f, Options{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return a
}

func written(t testing.TB, a *Annotation, f Format) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, a, f, Options{Name: "my talk"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func alignment() *Annotation {
	a := &Annotation{Duration: 2, Confidence: 0.9, Warnings: []Warning{{Unspoken, "a word is missing", 1, 1}}, Tiers: []Tier{
		{Name: "notes", Intervals: []Interval{span("a, \"b\"\nc", 0, 2)}},
		{Name: WordTier, Intervals: []Interval{
			{Label: "Hello", Start: 0.25, End: 0.75, Confidence: 0.5, Guessed: true},
			{Label: "lost", Start: 1, End: 1, Skipped: true},
			{Label: "'em", Start: 1, End: 1.5, Confidence: 1},
		}},
		{Name: PhoneTier, Intervals: []Interval{span("HH", 0.25, 0.5), span("OW1", 0.5, 0.75), span("M", 1, 1.5)}},
		{Name: BurstTier, Points: true, Intervals: []Interval{span("", 0.3, 0.3)}},
	}}
	a.Link()
	return a
}

func TestEachFormatGivesBackWhatItHolds(t *testing.T) {
	const words, phones = "words: Hello 0.25 0.75, 'em 1 1.5", "phones: HH 0.25 0.5, OW1 0.5 0.75, M 1 1.5"
	a := alignment()
	for f, want := range map[Format]string{PHN: phones, WRD: words, CTM: words, Lab: words + "; " + phones, MLF: words + "; " + phones} {
		if got := summary(read(t, written(t, a, f), f)); got != want {
			t.Errorf("%s: got %q", f, got)
		}
	}
	for _, f := range []Format{CSV, TSV} {
		if got := read(t, written(t, a, f), f); !reflect.DeepEqual(got.Tiers, a.Tiers) {
			t.Errorf("%s: got %+v", f, got)
		}
	}
	if got := read(t, written(t, a, JSON), JSON); !reflect.DeepEqual(got, a) {
		t.Errorf("JSON: got %+v", got)
	}
	if !reflect.DeepEqual(a, alignment()) {
		t.Error("writing changed the annotation")
	}
}

func TestJSONContract(t *testing.T) {
	got, err := json.Marshal(Annotation{Duration: 0.1 + 0.2, Tiers: []Tier{{Name: PhoneTier, Intervals: []Interval{span("", 0, 0.1), span("HH", 0.1, 1.0/6)}}}})
	const want = `{"duration":0.3,"confidence":0,"warnings":[],"words":[],"phones":[{"label":"HH","start":0.1,"end":0.166667,"confidence":0}]}`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAwkwardLabelsSurvive(t *testing.T) {
	for _, label := range []string{"=1+1", "'=1", "@", "-", "+x", `r\`, `\101`, `"a`, "'a'", "a b", "12", "é", "."} {
		a := &Annotation{Tiers: []Tier{{Name: PhoneTier, Intervals: []Interval{span(label, 0, 1), span("b", 1, 2)}}}}
		for _, f := range []Format{TextGrid, JSON, CSV, TSV, PHN, Lab, MLF} {
			if got := summary(read(t, written(t, a, f), f)); got != summary(a) {
				t.Errorf("%s: %q came back as %q", f, label, got)
			}
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	a := &Annotation{Tiers: []Tier{{Name: "=A1", Intervals: []Interval{{Label: "@SUM(1)", End: 1, Speaker: "-2"}}}}}
	if got := written(t, a, CSV); !strings.HasSuffix(got, "\n'=A1,'@SUM(1),0,1,,'-2,,\n") {
		t.Errorf("got %q", got)
	}
}

var foreignFiles = []struct {
	format     Format
	text, want string
}{
	{PHN, "0 8000 h#\r\n\r\n8000\t16000  sh \r\n", "phones: h# 0 0.5, sh 0.5 1"},
	{WRD, "0 8000 New York\n", "words: New York 0 0.5"},
	{Lab, "0 5000000 sil -12.5\n5000000 10000000 \\303\\251 -3\n", "phones: sil 0 0.5, é 0.5 1"},
	{Lab, "0 5000000 hh -1 HE -9\n5000000 7500000 iy -2\n7500000 10000000 sp -2\n", "words: HE 0 0.75; phones: hh 0 0.5, iy 0.5 0.75, sp 0.75 1"},
	{Lab, "0 5000000 hello\n5000000 10000000 Santa Cruz\n", "words: hello 0 0.5, Santa Cruz 0.5 1"},
	{Lab, "0.0\t0.5\tk\n0.5\t1.0\t\n", "phones: k 0 0.5,  0.5 1"},
	{Lab, "separator ;\nnfields 1\n#\n0.5 125 pau\n0.75 125 ao\n", "phones: pau 0 0.5, ao 0.5 0.75"},
	{Lab, "signal a.sd\n#\n 0.5 121 IVER-LAUGH\n 0.75 122 ao; *\n", "phones: spn 0 0.5, ao 0.5 0.75"},
	{MLF, "#!MLF!#\n\"*/a.rec\"\n0 5000000 k\n.\n", "phones: k 0 0.5"},
	{CTM, ";; note\na 1 0.1 0.2 he 0.9\na 1 0.3 0.1 is NA lex x\n", "words: he 0.1 0.3, is 0.3 0.4"},
	{CTM, "a 1 0 0.5 sil\na 1 0.5 0.25 HH_B\na 1 0.75 0.25 IY1_E\n", "phones: sil 0 0.5, HH 0.5 0.75, IY1 0.75 1"},
	{CTM, "a 1 0 0.5 HH\na 1 0.5 0.5 IY1\n", "phones: HH 0 0.5, IY1 0.5 1"},
	{CSV, "Begin,End,Label,Type,Speaker\n0,0.5,he,words,A\n0,0.25,h,phones,A\n", "words: he 0 0.5; phones: h 0 0.25"},
	{CSV, "My labels\n\nWord;Start (s);Duration;\nhe;0,5;0,25;\n;;;\n", "words: he 0.5 0.75"},
	{CSV, "word,start,end\nin,1,2\nTotal,2,4\nTotal,3,6\n", "words: in 1 2, Total 2 4"},
	{TSV, "tmin\ttier\ttext\ttmax\n0\tphones\tk\t0.5\n", "phones: k 0 0.5"},
	{TSV, "tmin\ttier\ttext\ttmax\n0\tphones\t?\t0.5\n", "phones:  0 0.5"},
	{CSV, "phone,start,end\n?,0,0.5\n", "phones: ? 0 0.5"},
	{Lab, "0.000000\t2000.000000\thello\n", "words: hello 0 2000"},
}

func TestOtherProgramsFiles(t *testing.T) {
	for _, c := range foreignFiles {
		if got := summary(read(t, c.text, c.format)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
	a, err := Read(strings.NewReader("0 8000 k\n"), PHN, Options{SampleRate: 8000})
	if err != nil || a.Duration != 1 {
		t.Errorf("at 8 kHz: %+v, %v", a, err)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{TextGrid, shortGrid(`3|0|0.5|"a"|0.5|1|"b"`), "the file ends"},
		{TextGrid, shortGrid(`2000000000|0|0.5|"a"`), "the file ends"},
		{TextGrid, shortGrid(`1|0|0.5|"a"|0.5|1|"b"`), "line 16: there is more"},
		{TextGrid, shortGrid(`1|0|1|"a"x"`), "line 15: the quotes"},
		{TextGrid, shortGrid(`1|0|1|"a 5" disk"`), "line 15: the quotes"},
		{TextGrid, shortGrid(`1|1|0.5|"a"`), "before it starts"},
		{TextGrid, "File type = \"ooTextFile\"\nObject class = \"Pitch 1\"\n", "Pitch"},
		{TextGrid, "ooBinaryFile\x08TextGrid\x00\x00", "cut off"},
		{TextGrid, "hello", "not a TextGrid"},
		{PHN, "0 10 a\nb\n", "line 2"},
		{PHN, "0 0.5 a\n", "samples"},
		{Lab, "0 7812 h#\n7812 9507 sh\n", ".phn"},
		{Lab, "0 5000000 a\n5000000 b\n6000000 7000000 c\n", "line 2"},
		{MLF, "#!MLF!#\n\"*/a.lab\"\n0 5000000 k\n", "cut off"},
		{MLF, "#!MLF!#\n\"*/a.lab\"\n.\n\"*/a.lab\"\n.\n", "second time"},
		{CTM, "a 1 0 1 New York\n", "line 1"},
		{CSV, "label,start,end\na,0,1\nb,0,5,1,0\n", "line 3"},
		{CSV, "label,start,end\na,0,soon\n", `"soon"`},
		{CSV, "label,start,end\na,0,\n", "no end"},
		{CSV, "a,0,1\n", "header"},
		{JSON, `{"words": [{"word": "a", "start": 0, "end": 1}]}`, "not taualign's"},
		{JSON, `{"title": "a"}`, "not taualign's"},
		{JSON, "{\n\"words\": [,", "line 2"},
		{SRT, "1", "cannot be read"},
	} {
		if _, err := Read(strings.NewReader(c.text), c.format, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestPlainTextIsNotLabels(t *testing.T) {
	for _, text := range []string{"she had your suit", "1984 2001 were good years", "0 54682 She had your suit.", "1 2 3", "1 2 3\n4 5 6 7", "10 20 or more\n", "sh\niy\n"} {
		if a, err := Read(strings.NewReader(text), Lab, Options{}); !errors.Is(err, ErrUntimed) {
			t.Errorf("%q: got %+v, %v", text, a, err)
		}
	}
}

func TestRecordingsAreNeverMerged(t *testing.T) {
	for name, text := range map[string]string{
		"all.mlf": "#!MLF!#\n\"*/x/a.lab\"\n0 10000000 k\n.\n\"*/b.lab\"\n0 20000000 t\n.\n",
		"all.ctm": "x/a 1 0 1 k\nb 1 0 2 t\n",
		"all.csv": "file,label,start,end\nx/a.wav,k,0,1\nb.wav,t,0,2\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		all, err := ReadAll(path, Options{})
		if err != nil || len(all) != 2 || summary(all["x/a"]) != "phones: k 0 1" || summary(all["b"]) != "phones: t 0 2" {
			t.Errorf("%s: got %v, %v", name, all, err)
		}
		if a, err := ReadFile(path, Options{Name: "a"}); err != nil || a.Duration != 1 {
			t.Errorf("%s by name: got %v, %v", name, a, err)
		}
		for _, recording := range []string{"", "c"} {
			if _, err := ReadFile(path, Options{Name: recording}); err == nil || !strings.Contains(err.Error(), path) {
				t.Errorf("%s, %q: got %v", name, recording, err)
			}
		}
	}
}

func TestTiersAreFoundByTheirUsualNames(t *testing.T) {
	a := &Annotation{Tiers: []Tier{
		{Name: "segments", Intervals: []Interval{span("a whole line", 0, 3)}},
		{Name: "Phone", Intervals: []Interval{span(" ", 0, 1), span(" k ", 1, 2)}},
		{Name: "Ann - words", Intervals: []Interval{span("one", 0, 1), span("three", 2, 3)}},
		{Name: "words@Bo", Intervals: []Interval{span("two", 1, 2)}},
	}}
	if got := a.Phones(); !reflect.DeepEqual(got, []Interval{span("k", 1, 2)}) {
		t.Errorf("phones: %+v", got)
	}
	if got := a.Words(); len(got) != 3 || got[1] != (Interval{Label: "two", Start: 1, End: 2, Speaker: "Bo"}) {
		t.Errorf("words: %+v", got)
	}
}

func TestCTMKeepsSpeakersApart(t *testing.T) {
	a := &Annotation{Tiers: []Tier{
		{Name: "Bo B - words", Intervals: []Interval{span("first", 0, 1), span("third", 2, 3)}},
		{Name: "Ann - words", Intervals: []Interval{span("second", 1, 2)}},
	}}
	if got := written(t, a, CTM); got != "my_talk 1 0 1 first NA lex Bo_B\nmy_talk 1 2 1 third NA lex Bo_B\nmy_talk 2 1 1 second NA lex Ann\n" {
		t.Errorf("got %q", got)
	} else if words := read(t, got, CTM).Words(); words[0].Speaker != "Bo_B" || words[1].Speaker != "Ann" {
		t.Errorf("got back %+v", words)
	}
}

func TestTableCannotSteerTheTerminal(t *testing.T) {
	a := &Annotation{Tiers: []Tier{{Name: WordTier, Intervals: []Interval{span("\x1b[2J\na", 0, 1)}}}}
	if got := written(t, a, Table); got != "start    end  word\n0.000  1.000  \uFFFD[2J a\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeWrittenLeavesNoFile(t *testing.T) {
	for f, a := range map[Format]*Annotation{
		SRT:      {Tiers: []Tier{{Name: PhoneTier, Intervals: []Interval{span("k", 0, 1)}}}},
		TextGrid: {Tiers: []Tier{{Name: PhoneTier, Intervals: []Interval{span("k", 0, math.NaN())}}}},
	} {
		dir := t.TempDir()
		err := WriteFile(filepath.Join(dir, "out"), a, f, Options{})
		if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
			t.Errorf("%s: got %v and %v", f, err, left)
		}
	}
}

func TestFormatNames(t *testing.T) {
	for _, want := range Formats() {
		if got, err := ParseFormat(strings.ToUpper(string(want))); got != want {
			t.Errorf("ParseFormat(%s) = %q, %v", want, got, err)
		}
		if got, ok := FormatOf("a.b" + strings.ToUpper(want.Extension())); ok == (want == Table) || ok && got != want {
			t.Errorf("FormatOf(%s) = %q, %v", want.Extension(), got, ok)
		}
	}
}

// fuzz checks that what a reader accepts is sound, and can go to every writer.
func fuzz(f *testing.F, formats []Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	for _, format := range formats {
		f.Add(written(f, alignment(), format))
		for _, c := range foreignFiles {
			if c.format == format {
				f.Add(c.text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range formats {
			a, err := Read(strings.NewReader(text), format, Options{})
			if err != nil {
				continue
			}
			if err := a.check(); err != nil {
				t.Fatal(err)
			}
			for _, other := range Formats() {
				_ = Write(io.Discard, a, other, Options{Hop: 160, SampleRate: 16000, WordTimes: true}) // it may refuse, but not panic
			}
			var grid strings.Builder
			if Write(&grid, a, TextGrid, Options{}) == nil {
				read(t, grid.String(), TextGrid)
			}
			read(t, written(t, a, EAF), EAF)
		}
	})
}

func FuzzTextGrid(f *testing.F) {
	const span = "\x00\x00\x00\x00\x00\x00\x00\x00\x3f\xf0\x00\x00\x00\x00\x00\x00"
	const binary = binaryMagic + "\x08TextGrid" + span + "\x01\x00\x00\x00\x01\x0cIntervalTier\x00\x01p" + span + "\x00\x00\x00\x01" + span + "\xff\xff\x00\x01\x02\x83"
	if got := summary(read(f, binary, TextGrid)); got != "p: ʃ 0 1" {
		f.Fatalf("the binary form gave %q", got)
	}
	fuzz(f, []Format{TextGrid}, binary, shortGrid(`2|0|0.5|"a"|0.5|1|"b"`), `"Praat chronological TextGrid text file" 0 1 1 "TextTier" "p" 0 1 1 0.5 "a"`)
}

func FuzzJSON(f *testing.F)    { fuzz(f, []Format{JSON}) }
func FuzzCSV(f *testing.F)     { fuzz(f, []Format{CSV, TSV}) }
func FuzzHTK(f *testing.F)     { fuzz(f, []Format{Lab, MLF}) }
func FuzzCTM(f *testing.F)     { fuzz(f, []Format{CTM}) }
func FuzzSamples(f *testing.F) { fuzz(f, []Format{PHN, WRD}) }

func TestADamagedFileGivesNoPart(t *testing.T) {
	for name, text := range map[string]string{"a.phn": "0 10 a\nb\n", "a.lab": "0 0.5 a\n0.5 0.2 b\n", "a.mlf": "#!MLF!#\n\"*/a.lab\"\n0 5000000 k\n.\n\"*/b.lab\"\n"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if all, err := ReadAll(path, Options{}); err == nil || all != nil {
			t.Errorf("%s: got %v, %v", name, all, err)
		}
	}
}
