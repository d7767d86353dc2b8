package annotation

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

const shortHead = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n1\n<exists>\n"

// shortGrid makes a TextGrid of one tier; bars in body stand for line breaks.
func shortGrid(body string) string {
	return shortHead + strings.ReplaceAll(`1|"IntervalTier"|"p"|0|1|`+body, "|", "\n") + "\n"
}

// awkward has what TextGrid readers and writers get wrong. Its tiers tile.
func awkward() *Annotation {
	return &Annotation{Duration: 1.2345625, Tiers: []Tier{
		{Name: "Zoë", Intervals: []Interval{span("", 0, 6.25e-5), span("say \"hi\" ! xmin = 3\nitem [2]:", 6.25e-5, 1.2345625)}},
		{Name: "tones", Points: true, Intervals: []Interval{span("H*", 0.25, 0.25), span("", 0.85, 0.85)}},
		{Name: "Zoë", Intervals: []Interval{span("t͡ʃ", 0, 1.0/3), span("𝼆", 1.0/3, 0.5), span(`"`, 0.5, 1.2345625)}},
		{Name: "none", Points: true},
	}}
}

func TestPraatReadsWhatIsWrittenAndItsFormsAreRead(t *testing.T) {
	praat := testenv.Program(t, "praat_nogui")
	dir, want := t.TempDir(), awkward()
	source := filepath.Join(dir, "ours.TextGrid")
	if err := WriteFile(source, want, TextGrid, Options{}); err != nil {
		t.Fatal(err)
	}
	script, _ := filepath.Abs("testdata/resave.praat")
	if out, err := exec.Command(praat, "--no-pref-files", "--run", script, source, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.TextGrid"))
	if len(paths) != 8 {
		t.Fatalf("Praat left %q", paths)
	}
	for _, path := range paths {
		if got, err := ReadFile(path, Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", filepath.Base(path), got, err)
		}
	}
	if theirs, _ := os.ReadFile(filepath.Join(dir, "long-UTF-8.TextGrid")); string(theirs) != written(t, want, TextGrid) {
		t.Errorf("Praat lays it out otherwise:\n%s", theirs)
	}
}

func TestTextGridsParseToPraatsDumps(t *testing.T) {
	dumps, _ := filepath.Glob(filepath.Join(testenv.Data(t, "formats", "textgrid"), "*", "*.praat.tsv"))
	if len(dumps) == 0 {
		t.Fatal("there are no dumps")
	}
	for _, dump := range dumps {
		var o Options
		if strings.HasPrefix(filepath.Base(dump), "latin1") { // which nothing in the file declares
			o.Encoding = "latin1"
		}
		a, err := ReadFile(strings.TrimSuffix(dump, ".praat.tsv")+".TextGrid", o)
		if err != nil {
			t.Error(err)
			continue
		}
		got := fmt.Sprintf("tiers\t%d\t%g\t%g\n", len(a.Tiers), a.Start, a.Duration)
		for n, tier := range a.Tiers {
			class := map[bool]string{false: "interval", true: "point"}[tier.Points]
			got += fmt.Sprintf("tier\t%d\t%s\t%s\t%d\n", n+1, tier.Name, class, len(tier.Intervals))
			for _, i := range tier.Intervals {
				got += fmt.Sprintf("%d\t%g\t%g\t%s\n", n+1, i.Start, i.End, strings.ReplaceAll(i.Label, "\n", `\n`))
			}
		}
		want, _ := os.ReadFile(dump)
		sameCell := func(ours, praats string) bool { // Praat may print more digits of the same number
			x, xErr := strconv.ParseFloat(ours, 64)
			y, yErr := strconv.ParseFloat(praats, 64)
			return ours == praats || xErr == nil && yErr == nil && x == y
		}
		cells := func(text string) []string { return strings.Split(strings.ReplaceAll(text, "\n", "\t\n\t"), "\t") }
		if !slices.EqualFunc(cells(got), cells(string(want)), sameCell) {
			t.Errorf("%s: got\n%.400s", dump, got)
		}
	}
	t.Logf("compared %d files", len(dumps))
}

func TestOddTextGridsAreReadWhole(t *testing.T) {
	const elan = `File type = "ooTextFile"
Object class = "TextGrid"
xmin = -0
xmax=1.0
tiers? <exists>
size = 1
item []:
	item[1]:
		class = "IntervalTier"
		name = "p"
		xmin = 0.0
		xmax = 1.0
		intervals: size = 2
		intervals [ 1 ]
			xmin = -0.0
			xmax = 0,5
			text = "a" ! a 5" disk
		intervals [2]
			xmin = 5e-1
			xmax = 1
			text="b"`
	for name, c := range map[string]struct{ text, want string }{
		"ELAN's spacing and −0": {elan, "p: a 0 0.5, b 0.5 1"},
		"leading blank line":    {"\n" + shortGrid(`1|0|1|"a"`), "p: a 0 1"},
		"old header":            {"File type = \"ooTextFile short\"\n\"TextGrid\"\n0 1 <exists> 1 \"IntervalTier\" \"p\" 0 1 1 0 1 \"a\"", "p: a 0 1"},
		"chronological":         {"\"Praat chronological TextGrid text file\"\n0 1 ! Time.\n2\n\"IntervalTier\" \"p\" 0 1\n\"TextTier\" \"p\" 0 1\n! p:\n2 0.5\n\"x\"\n1 0 1\n\"a\"", "p: a 0 1; p: x 0.5 0.5"},
		"zero length":           {shortGrid(`3|0|0.5|"a"|0.5|0.5|"z"|0.5|1|"b"`), "p: a 0 0.5, z 0.5 0.5, b 0.5 1"},
		"gap and overlap":       {shortGrid(`3|0|0.2|"a"|0.3|0.7|"b"|0.6|1.2|"c"`), "p: a 0 0.2, b 0.3 0.7, c 0.6 1.2"},
		"out of order":          {shortGrid(`2|0.5|1|"b"|0|0.5|"a"`), "p: a 0 0.5, b 0.5 1"},
		"no intervals":          {shortGrid(`0`), "p:  0 1"},
	} {
		if got := summary(read(t, c.text, TextGrid)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWrittenTiersTile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		words, phones, now := Tier{Name: WordTier}, Tier{Name: PhoneTier}, 0.0
		for range 1 + random.IntN(6) {
			now += []float64{0, 0, 1e-12, 0.1}[random.IntN(4)]
			words.Intervals = append(words.Intervals, Interval{Label: "skipped", Start: now, End: now, Skipped: true}, span("w", now, now))
			for range 1 + random.IntN(3) {
				start := now
				now += 0.005 * float64(1+random.IntN(30))
				phones.Intervals = append(phones.Intervals, span("p", start, now))
			}
			words.Intervals[len(words.Intervals)-1].End = now
		}
		a := &Annotation{Duration: now + []float64{0, 1e-12, 0.3}[random.IntN(3)], Tiers: []Tier{words, phones}}
		got := read(t, written(t, a, TextGrid), TextGrid)
		for _, tier := range got.Tiers {
			reached := 0.0
			for _, i := range tier.Intervals {
				if i.Start != reached || i.End-i.Start < 0.004 {
					t.Fatalf("not tiled: %s", summary(got))
				}
				reached = i.End
			}
			if reached != a.Duration {
				t.Fatalf("%s ends before %g", summary(got), a.Duration)
			}
		}
		sameStart := func(a, b Interval) bool { return a.Label == b.Label && math.Abs(a.Start-b.Start) < 1e-9 }
		if !slices.EqualFunc(got.Words(), spoken(a.Words()), sameStart) || !slices.EqualFunc(got.Phones(), a.Phones(), sameStart) {
			t.Fatalf("%s came back as %s", summary(a), summary(got))
		}
		for _, word := range got.Tiers[0].Intervals {
			if !slices.ContainsFunc(got.Tiers[1].Intervals, func(p Interval) bool { return p.End == word.End }) {
				t.Fatalf("a word's edge is no phone's: %s", summary(got))
			}
		}
	}
}

func TestOverlapsLoseNoLabel(t *testing.T) {
	for want, intervals := range map[string][]Interval{
		"w: a 0 1, b 1 3":                        {span("a", 0, 2), span("b", 1, 3)},
		"w: a 0 2, b 2 3":                        {span("a", 0, 2), span("b", 0, 3)},
		"A - w: a 0 2,  2 3; B - w:  0 1, b 1 3": {{Label: "a", End: 2, Speaker: "A"}, {Label: "b", Start: 1, End: 3, Speaker: "B"}},
	} {
		a := &Annotation{Tiers: []Tier{{Name: "w", Intervals: intervals}}}
		if got := summary(read(t, written(t, a, TextGrid), TextGrid)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	a := &Annotation{Tiers: []Tier{{Name: "w", Intervals: []Interval{span("a", 0, 2), span("b", 0, 2)}}}}
	if err := Write(io.Discard, a, TextGrid, Options{}); err == nil {
		t.Error("two labels for one stretch were written")
	}
}

func BenchmarkWriteTextGrid(b *testing.B) {
	tier := Tier{Name: PhoneTier}
	for i := range 50 {
		tier.Intervals = append(tier.Intervals, span("AH0", 0.0713*float64(i), 0.0713*float64(i+1)))
	}
	a := &Annotation{Duration: 4, Tiers: []Tier{tier}}
	for b.Loop() {
		if err := Write(io.Discard, a, TextGrid, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
