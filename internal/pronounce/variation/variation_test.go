package variation

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func mustParse(t testing.TB, text string) *Rules {
	t.Helper()
	rules, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// wordOf reads "before | word | after".
func wordOf(text, phrase string) Word {
	parts := strings.Split(phrase, "|")
	return Word{Text: text, Before: strings.Fields(parts[0]), Symbols: strings.Fields(parts[1]), After: strings.Fields(parts[2])}
}

func TestVariants(t *testing.T) {
	for _, c := range []struct{ rules, phrase, want string }{
		{"x: T > - / Consonant _ # Consonant (cost 1)", "| M AH1 S T | B IY1", "M AH1 S T: x=0, M AH1 S: x=1"},
		{"x: T > - / Consonant _ # Consonant (cost -1)", "| M AH1 S T | B IY1", "M AH1 S: x=1, M AH1 S T: x=0"},
		{"x: T > - / Consonant _ # Consonant", "| M AH1 S T | AE1 D", "M AH1 S T: "},
		{"x: T > - / Consonant _ # Consonant", "| M AH1 S T |", "M AH1 S T: "},
		{"x: S,N > - / = # _", "DH IH1 S | S AY1 N |", "S AY1 N: x=0, AY1 N: x=1"},
		{"x: AA R -> ER0 (in are,Or)", "| AA1 R |", "AA1 R: x=0, ER0: x=1"},
		{"x: AA R > ER0 (in our)", "| AA1 R |", "AA1 R: "},
		{"x: AH0 > -", "| AH0 |", "AH0: x=0"},
		{"x: AE1 > AH0\nx: AE1 > IH0 ; two results, one site", "| AE1 T |", "AE1 T: x=0, AH0 T: x=1, IH0 T: x=1"},
		{"x: ∅ -> T / N _ S (cost 1) // a stop comes in", "| W AH1 N S |", "W AH1 N S: x=0, W AH1 N T S: x=1"},
		{"x: [S Z] -> [SH ZH] | HH / !Consonant _ # Y, _ K (cost 1)", "| IH1 Z | Y UW1", "IH1 Z: x=0, IH1 ZH: x=1, IH1 HH: x=1"},
		{"x: T -> ∅ / Vowel Consonant+ _ #", "| T EH1 K S T |", "T EH1 K S T: x=0, T EH1 K S: x=1"},
		{"hiss = s,z ʃ\nx: hiss,f>-/Vowel,r_", "| a f |", "a f: x=0, a: x=1"},
		{"Hiss = s z\nx: Hiss > h / Vowel _ Stop", "| ˈe s t a |", "ˈe s t a: x=0, ˈe h t a: x=1"},
	} {
		rules, w := mustParse(t, c.rules), wordOf("Are", c.phrase)
		var got []string
		for i, v := range rules.Variants(w, [][]string{w.Symbols}) {
			got = append(got, strings.Join(v.Symbols, " ")+": "+rules.Describe(v.Sites))
			if v.Cost < 0 || i == 0 && v.Cost != 0 {
				t.Errorf("%s: variant %d costs %g", c.rules, i, v.Cost)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.rules, c.phrase, got, c.want)
		}
	}
}

func TestAFileInTheFirstSyntaxMeansTheSame(t *testing.T) {
	stored, err := os.ReadFile("testdata/first-syntax.rules")
	if err != nil {
		t.Fatal(err)
	}
	w := wordOf("and", "W IH1 Z | AE1 N D | Y UW1")
	var got []string
	for _, v := range mustParse(t, string(stored)).Variants(w, [][]string{w.Symbols}) {
		got = append(got, strings.Join(v.Symbols, " "))
	}
	if want := "AE1 N,AE1 N D,AH0 N,IH0 N,AH0 N D,AE1 N JH,IH0 N D,AH0 N JH,IH0 N JH"; strings.Join(got, ",") != want {
		t.Errorf("got %q", got)
	}
}

func TestADictionarysVariantCountsAsTheRules(t *testing.T) {
	rules := mustParse(t, "ing: NG > N / IH0 _ # (cost 3)")
	variants := rules.Variants(Word{}, [][]string{{"IH0", "NG"}, {"IH0", "N"}})
	if len(variants) != 2 || rules.Describe(variants[1].Sites) != "ing=1" || variants[1].Cost != 0 {
		t.Errorf("got %+v", variants)
	}
}

func TestVariantsAreBounded(t *testing.T) {
	variants := mustParse(t, "x: T > D (cost -1)").Variants(Word{}, [][]string{slices.Repeat([]string{"T"}, 40)})
	if len(variants) != mostVariants || slices.Contains(variants[0].Symbols, "T") || slices.Contains(variants[mostVariants-1].Symbols, "D") {
		t.Errorf("got %d variants, from %v to %v", len(variants), variants[0].Symbols, variants[len(variants)-1].Symbols)
	}
}

func TestRulesThatGoByLength(t *testing.T) {
	m := Of("en")
	for _, c := range []struct {
		text, phrase string
		seconds      float64
		want         string
	}{
		{"city", "| S IH1 T IY0 |", 0.03, "S IH1 DX IY0 flap=1"},
		{"city", "| S IH1 T IY0 |", 0.09, "S IH1 T IY0 flap=0"},
		{"got", "| G AA1 T | IH1 T", 0.03, "G AA1 DX flap=1"},
		{"got", "| G AA1 T |", 0.03, "G AA1 T "},
		{"Of", "| AH1 V |", 0.05, "AH0 V weak-form=1"},
		{"button", "| B AH1 T AH0 N |", 0.04, "B AH1 Q IH0 N syllabic=0 glottal=1 flap=0 schwa-raising=1"},
		{"bottle", "| B AA1 T AH0 L |", 0.03, "B AA1 DX  L flap=1 syllabic=1"},
	} {
		w := wordOf(c.text, c.phrase)
		symbols, sites := m.ByLength(w, m.Variants(w, [][]string{w.Symbols})[0], slices.Repeat([]float64{c.seconds}, len(w.Symbols)))
		if got := strings.Join(append(symbols, m.Describe(sites)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.phrase, got, c.want)
		}
	}
}

func TestLengthNeverDropsAWholeWord(t *testing.T) {
	m := mustParse(t, "x: Vowel,N > - (under 1s)")
	symbols, sites := m.ByLength(Word{}, m.Variants(Word{}, [][]string{{"AH0", "N"}})[0], []float64{0.1, 0.1})
	if !slices.Equal(symbols, []string{"", "N"}) || m.Describe(sites) != "x=1 x=0" {
		t.Errorf("got %q, %s", symbols, m.Describe(sites))
	}
}

func TestAPlaceIsCountedOnceAfterADeletion(t *testing.T) {
	m := mustParse(t, "h: HH > - (cost -1)\nweak: AE1 > AH0 (cost 1)\nweak: AE1 > AE0 (under 1s)")
	_, sites := m.ByLength(Word{}, m.Variants(Word{}, [][]string{{"HH", "AE1", "D"}})[0], []float64{0.1, 0.1})
	if got := m.Describe(sites); got != "h=1 weak=1" {
		t.Errorf("got %s", got)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"T > D":                       "neither a rule",
		"x: T >":                      "result is missing",
		"x: T > D / Vowel":            "needs one _",
		"a b: T > D":                  "cannot name",
		"x: T > D / Vowl _":           "no class Vowl",
		"x: T > D / S, Z _":           "needs one _",
		"x: T # > D":                  "one word",
		"x: T > D,DX":                 "write variants",
		"x: T > D Z (under 50ms)":     "one phone into one other",
		"x: T > D (under 50)":         "not a length",
		"x: T > D (cost NaN)":         "not a number",
		"x: T > D (price 1)":          "no condition",
		"x: T > D (cost 1) / Vowel _": "end the line",
	} {
		if _, err := Parse("; rules\n" + text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCostsAreRewrittenInPlace(t *testing.T) {
	base := mustParse(t, "a: T > D\nb: T > D (in to) ; note\nc: T > D (in cost cost 9)\nd: T > D (under 5ms)\ne: T > Q")
	joined := base.With(mustParse(t, "e: T > - (cost 2)"))
	const want = "a: T > D (cost 1.0)\nb: T > D (cost 0.0 in to) ; note\nc: T > D (cost -3.0 in cost)\nd: T > D (under 5ms)\n// replaced: e: T > Q\ne: T > - (cost 5.0)\n"
	if got := strings.Join(joined.withCosts([]float64{1, -0.01, -3, 4, 5}), "\n") + "\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

// The audio leans toward the dictionary's form by two nats, whatever was said.
func TestLabelsCorrectTheCosts(t *testing.T) {
	rules, random := mustParse(t, "x: T > -"), rand.New(rand.NewPCG(1, 1))
	variants := rules.Variants(Word{}, [][]string{{"S", "T"}})
	var plain, labelled []Choice
	for i := range 400 {
		dropped := float64(i % 2)
		c := Choice{Variants: variants, Scores: []float64{0, 2*dropped - 1 - 2 + random.NormFloat64()}}
		plain = append(plain, c)
		c.Losses = []float64{dropped, 1 - dropped}
		labelled = append(labelled, c)
	}
	counted, _ := rules.learnCosts(t.Context(), plain)
	learnt, err := rules.learnCosts(t.Context(), labelled)
	if err != nil || counted[0] < 1 || learnt[0] > -1.3 || learnt[0] < -2.7 {
		t.Errorf("the cost is %v from the audio alone, and %v from labels; %v", counted, learnt, err)
	}
}

func FuzzRules(f *testing.F) {
	f.Add(englishText)
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := Parse(text)
		if err != nil {
			return
		}
		w, m := wordOf("to", "AA1 T | T UW1 S T | Y UW1"), rules
		for _, v := range m.Variants(w, [][]string{w.Symbols}) {
			m.ByLength(w, v, make([]float64, len(v.Symbols)))
		}
		if again := mustParse(t, strings.Join(rules.withCosts(make([]float64, len(rules.Rules))), "\n")); len(again.Rules) != len(rules.Rules) {
			t.Errorf("%d rules became %d", len(rules.Rules), len(again.Rules))
		}
	})
}
