package plot

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/testenv"
)

// beep writes silence with a 2 kHz tone in the sixth tenth of it.
func beep(t testing.TB, rate int, seconds float64) string {
	clip := &audio.Clip{Samples: make([]float32, int(seconds*float64(rate))), Rate: rate}
	for i := len(clip.Samples) / 2; i < len(clip.Samples)*6/10; i++ {
		clip.Samples[i] = float32(0.5 * math.Sin(2*math.Pi*2000*float64(i)/float64(rate)))
	}
	path := filepath.Join(t.TempDir(), "beep.wav")
	if err := audio.WriteWAV(path, clip); err != nil {
		t.Fatal(err)
	}
	return path
}

// evenly returns an alignment in which the labels share some seconds.
func evenly(seconds, confidence float64, labels ...string) *annotation.Annotation {
	tier := annotation.Tier{Name: annotation.PhoneTier}
	each := seconds / float64(len(labels))
	for i, label := range labels {
		tier.Intervals = append(tier.Intervals, annotation.Interval{
			Label: label, Start: each * float64(i), End: each * float64(i+1), Confidence: confidence,
		})
	}
	return &annotation.Annotation{Duration: seconds, Tiers: []annotation.Tier{tier}}
}

// textsOf parses an SVG, and returns its texts.
func textsOf(t *testing.T, svg []byte) []string {
	t.Helper()
	var texts []string
	if err := xml.Unmarshal(svg, new(struct{})); err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err != nil {
			return texts
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestSoundPutsAToneWhereItIs(t *testing.T) {
	for _, c := range []struct {
		rate         int
		seconds      float64
		view         View
		first, after int // the tone's columns
	}{
		{16000, 2, View{}, 50, 60},
		{8000, 60, View{End: 1e9}, 50, 60},
		{44100, 2, View{Start: 0.9, End: 1.4, TopHz: 5000}, 20, 60},
	} {
		s, err := ReadSound(beep(t, c.rate, c.seconds), c.view, 100)
		if err != nil {
			t.Fatal(err)
		}
		picture := s.Spectrogram()
		rowOf := func(hz float64) int {
			return int(float64(picture.Rect.Dy()) * (1 - hz/min(cmp.Or(c.view.TopHz, 8000), float64(c.rate)/2)))
		}
		for x := range 100 {
			sounding := c.first <= x && x < c.after
			if (s.highs[x] > 0.4 && s.lows[x] < -0.4) != sounding {
				t.Errorf("%+v: column %d spans %v to %v", c, x, s.lows[x], s.highs[x])
			}
			if edge := slices.Contains([]int{c.first - 1, c.first, c.after - 1, c.after}, x); !edge &&
				((picture.GrayAt(x, rowOf(2000)).Y < 30) != sounding || picture.GrayAt(x, rowOf(3500)).Y < 250) {
				t.Errorf("%+v: column %d is wrong in the spectrogram", c, x)
			}
		}
	}
}

func TestAlignmentMarksDoubt(t *testing.T) {
	path := beep(t, 16000, 1)
	for confidence, want := range map[float64]bool{0.3: true, 0.9: false, 0: false} {
		var out bytes.Buffer
		if err := Alignment(&out, PNG, path, evenly(1, confidence, "a", "b"), Options{Width: 800}); err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(&out)
		if err != nil || picture.Bounds().Dx() != 800 {
			t.Fatalf("decoding gave %v", err)
		}
		halfway := picture.At((800+pixelsPerPoint*(leftMargin-rightMargin))/2, pixelsPerPoint*(topMargin+10))
		if got := color.RGBAModel.Convert(halfway) == color.RGBAModel.Convert(orange); got != want {
			t.Errorf("with confidence %v the boundary is %v", confidence, halfway)
		}
	}
}

func TestSpeakersWhoSharePhonesShareRows(t *testing.T) {
	a := &annotation.Annotation{Tiers: []annotation.Tier{
		{Name: annotation.WordTier, Intervals: []annotation.Interval{{Label: "a", End: 1, Speaker: "Ann"}, {Label: "t", Start: 1, End: 2, Speaker: "Ben"}}},
		{Name: annotation.PhoneTier, Intervals: []annotation.Interval{{Label: "AH0", End: 1}, {Label: "T", Start: 1, End: 2}}},
		{Name: annotation.BurstTier, Points: true, Intervals: []annotation.Interval{{Start: 1.5, End: 1.5}}},
	}}
	rows := rowsOf(a, View{End: 2}, false)
	if len(rows) != 2 || len(rows[0].intervals) != 2 || len(rows[0].bursts) != 0 || len(rows[1].bursts) != 1 {
		t.Errorf("got %+v", rows)
	}
}

func TestSVGKeepsLabelsAsText(t *testing.T) {
	var out bytes.Buffer
	o := Options{View: View{End: 0.75}, Reference: evenly(1, 0, "ɫ̩"), Title: "a\x00<b>"}
	if err := Alignment(&out, SVG, beep(t, 16000, 1), evenly(1, 0, "t͡ʃ", "ɜː", "</svg>&", "hidden"), o); err != nil {
		t.Fatal(err)
	}
	texts := textsOf(t, out.Bytes())
	for _, want := range []string{"t͡ʃ", "ɜː", "</svg>&", "ɫ̩", "reference", "a <b>"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if slices.Contains(texts, "hidden") || !bytes.Contains(out.Bytes(), []byte(`"none" xlink:href="data:image/png`)) {
		t.Error("a label outside the view was drawn, or the spectrogram does not stretch")
	}
}

func TestFontHasTheIPA(t *testing.T) {
	face, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	letters := []rune("βθχçðøħŋœæʰʲʷˈˌːτ…\u0303\u0325\u0329\u032a\u031a\u0361")
	for r := 'ɐ'; r <= 'ʯ'; r++ {
		letters = append(letters, r)
	}
	for _, r := range letters {
		if glyph, _ := face.GlyphIndex(nil, r); glyph == 0 {
			t.Errorf("no glyph for %q", r)
		}
	}
}

func TestDiacriticsSitOnTheirLetters(t *testing.T) {
	face, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	c := canvas{fontSet: &fontSet{loaded: []*opentype.Font{face}}}
	for _, symbol := range []string{"ɑ̃", "ɫ̩", "ɾ̃", "ŋ̍", "ə̥", "l̃"} {
		runes := []rune(symbol)
		letter := c.inkOf(runes[0], 10)
		mark := c.inkOf(runes[1], 10)
		mark = mark.Add(placeDiacritic(runes[1], mark, letter, 10))
		if middle := (mark.Min.X + mark.Max.X) / 2; middle < letter.Min.X || middle > letter.Max.X ||
			mark.Min.Y < letter.Max.Y && mark.Max.Y > letter.Min.Y {
			t.Errorf("%s: the mark is at %v and the letter at %v", symbol, mark, letter)
		}
	}
}

func TestCrowdedTiersStaySmall(t *testing.T) {
	var out bytes.Buffer
	labels := evenly(10, 0.3, slices.Repeat([]string{"a"}, 50000)...)
	if err := Alignment(&out, SVG, beep(t, 8000, 10), labels, Options{Width: 2000}); err != nil || out.Len() > 500<<10 {
		t.Errorf("%d bytes, %v", out.Len(), err)
	}
}

func TestViews(t *testing.T) {
	path := beep(t, 16000, 1)
	for o, valid := range map[*Options]bool{
		{View: View{Start: 0.5, End: 0.502}}: true, {View: View{End: 0.1}}: true,
		{View: View{Start: 2}}: false, {View: View{Start: 0.5, End: 0.2}}: false, {View: View{Start: math.NaN()}}: false,
		{View: View{Channel: 2}}: false,
	} {
		var out bytes.Buffer
		err := Alignment(&out, SVG, path, evenly(1, 0, "a"), *o)
		if (err == nil) != valid || bytes.Contains(out.Bytes(), []byte(",NaN")) {
			t.Errorf("%+v: %v", o, err)
		}
	}
	if _, err := FormatOf("a.pdf"); err == nil {
		t.Error("PDF was accepted")
	}
}

func TestCurves(t *testing.T) {
	system := func(name string, p eval.Protocol) eval.System {
		c := eval.Case{Reference: evenly(1, 0, "a", "s", "i"), Hypothesis: evenly(1.04, 0, "a", "s", "i")}
		r, err := eval.Score([]eval.Case{c}, eval.Options{Protocol: p})
		if err != nil {
			t.Fatal(err)
		}
		return eval.System{Name: name, Report: r}
	}
	var out bytes.Buffer
	if err := Curves(&out, SVG, []eval.System{system("direct", eval.Exact), system("hinge", eval.Exact)}); err != nil {
		t.Fatal(err)
	}
	texts := strings.Join(textsOf(t, out.Bytes()), " ")
	for _, want := range []string{"exact protocol", "direct", "hinge"} {
		if !strings.Contains(texts, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if Curves(&out, PNG, []eval.System{system("a", eval.Exact), system("b", eval.Paper)}) == nil {
		t.Error("two protocols were put in one plot")
	}
}

func TestOtherScriptsAreDrawnOrReported(t *testing.T) {
	draw := func(label string) (picture []byte, missing string) {
		var out bytes.Buffer
		if err := Alignment(&out, PNG, beep(t, 8000, 1), evenly(1, 0, label), Options{Title: "a", NoFont: func(s string) { missing = s }}); err != nil {
			t.Fatal(err)
		}
		return out.Bytes(), missing
	}
	const unassignedByFonts = "\U000187f7" // Tangut
	if _, missing := draw(unassignedByFonts); systemFont([]rune(unassignedByFonts)[0]) == nil && missing != unassignedByFonts {
		t.Errorf("the characters without a font are %q", missing)
	}
	if fonts, _ := exec.Command(testenv.Program(t, "fc-list"), ":lang=zh").Output(); len(fonts) == 0 {
		t.Skip("no font has Chinese; install one, such as Debian's fonts-wqy-microhei")
	}
	one, missing := draw("好")
	if other, _ := draw("你"); missing != "" || bytes.Equal(one, other) {
		t.Errorf("two characters look the same, or %q has no font", missing)
	}
}
