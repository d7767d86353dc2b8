package phone

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

const (
	cmu = "aa ae ah ao aw ay b ch d dh eh er ey f g hh ih iy jh k l m n ng ow oy p r s sh t th uh uw v w y z zh"
	// timit is the 61 phones.
	timit  = cmu + " ax ax-h axr ix ux el em en eng dx nx hv q bcl dcl gcl pcl tcl kcl pau epi h#"
	german = "ɪ a n t d m s v i b ɡ l e z ə ŋ p ʊ ɛ ʃ k f ɐ ç aɪ x o ʁ ɔ χ aʊ ʏ iɐ ʋ j β ʔ œ ɔʏ y ɦ ð u h aɐ ɛɐ"
)

func mustParse(t *testing.T, symbol string, n Notation) Phone {
	t.Helper()
	p, ok := Parse(symbol, n)
	if !ok {
		t.Fatalf("Parse(%q, %v) failed", symbol, n)
	}
	return p
}

func TestClasses(t *testing.T) {
	for class, symbols := range map[Class]string{
		Silence:   "sil SP h# epi",
		Closure:   "p̚ t̚ ɡ̚ g̚",
		Stop:      "p b t d ʈ ɖ c ɟ k ɡ g q ɢ ʔ ʡ ɓ ɗ ʄ ɠ ʛ ʘ ǀ ǃ ǂ ǁ ʙ pʼ tʲ cʰ kʷ t̪ tt tː ⁿd mb k͡p ŋǃ",
		Affricate: "tʃ t͡ʃ t͜ʃ ʧ ʤ ts ʦ dz pf tɕ ʈʂ tɬ tʃʰ ttʃ dʒː",
		Fricative: "ɸ β f v θ ð s z ʃ ʒ ʂ ʐ ɕ ʑ ç c\u0327 ʝ x ɣ χ ħ ʕ ʜ ʢ ɬ ɮ ɧ",
		Aspirate:  "h ɦ",
		Nasal:     "m ɱ n ɳ ɲ ŋ ɴ n̩ ŋ̍ ən",
		Flap:      "ɾ ɽ ⱱ ɺ ɾ̃",
		Lateral:   "l ɭ ʎ ʟ ɫ ɫ̩ əl",
		Rhotic:    "ɹ ɻ r ʀ ʁ",
		Glide:     "j w ɥ ɰ ʍ ʋ hw i̯",
		Vowel: "i y ɨ ʉ ɯ u ɪ ʏ ʊ e ø ɘ ɵ ɤ o ə ɛ œ ɜ ɞ ʌ ɔ æ ɐ a ɶ ɑ ɒ ɚ ɝ ᵻ ʉː a: ˈa 'a á ã a˥˩ a³⁵ a55 " +
			"aj ow ɔj a͡ɪ aɪ̯ aɪə aɪɚ ɑːɹ ju i̯a ɛɐ",
	} {
		for symbol := range strings.FieldsSeq(symbols) {
			p := mustParse(t, symbol, IPA)
			if p.Class != class {
				t.Errorf("%s is a %v, want %v", symbol, p.Class, class)
			}
			if mustParse(t, norm.NFD.String(symbol), IPA) != p || mustParse(t, Plain(symbol, IPA), IPA) != p {
				t.Errorf("%s changes when it is decomposed or made plain", symbol)
			}
		}
	}
	for symbol := range strings.FieldsSeq("the you or we cat st AH0 ˈ ː 1 | sh a!") {
		if _, ok := Parse(symbol, IPA); ok {
			t.Errorf("%q was taken for an IPA phone", symbol)
		}
	}
}

func TestXSAMPA(t *testing.T) {
	for sampa, ipa := range pairs("tS tʃ @ ə aI aɪ 2: øː r\\ ɹ C ç t_h tʰ 3` ɝ n= n̩ E6 ɛɐ ? ʔ") {
		if mustParse(t, sampa, Other) != mustParse(t, ipa, IPA) {
			t.Errorf("%s is not %s", sampa, ipa)
		}
	}
}

func TestDetect(t *testing.T) {
	for symbols, want := range map[string]Notation{
		timit: ARPAbet, german: IPA, "HH AH0 | L OW1 spn": ARPAbet, "s t y": ARPAbet, "s t a": IPA,
		"sil b̚ b epi ɪ": IPA, "S a @": Other, "AH0 ə": Other, "T1": Other, "hello world": Other,
	} {
		if got := Detect(strings.Fields(symbols)); got != want {
			t.Errorf("Detect(%s) = %v, want %v", symbols, got, want)
		}
	}
}

func TestEnglish(t *testing.T) {
	for symbol, want := range pairs(`ɑː aa ɒ aa ɔː ao ɒː ao ɜ˞ er ɜr er əɹ er ɜː er ɹ̩ er ˈɝ er e ey o ow ej ey
		əʊ ow aj ay aw aw ɔj oy a͡ʊ aw aɪ̯ ay ʉː uw ɐ ah iː iy i: iy t͡ʃ ch ʧ ch r r tʰ t tʲ t cʰ k ɟ g g g
		ɲ n ʎ l ɫ̩ l n̩ n ɾ d ɾ̃ n j y y - ç - ʏ - ʔ - q - epi - sil - ɑ̃ - ɑ˞ - tʼ -`) {
		if got, ok := English(symbol, IPA); ok != (want != "-") || ok && got != want {
			t.Errorf("English(%s) = %q, %v; want %s", symbol, got, ok, want)
		}
	}
	extra := pairs("ax ah ax-h ah axr er ix ih ux uw el l em m en n eng ng dx d nx n hv hh " +
		"bcl b dcl d gcl g pcl p tcl t kcl k AH0 ah ER0 er Ey1 ey")
	for symbol := range strings.FieldsSeq(timit + " AH0 ER0 Ey1") {
		want := extra[symbol]
		if slices.Contains(strings.Fields(cmu), symbol) {
			want = symbol
		}
		got, _ := English(symbol, ARPAbet)
		respelled, _ := English(ToIPA(symbol), IPA)
		if got != want || respelled != want {
			t.Errorf("%s is %q, and %q in IPA; want %q", symbol, got, respelled, want)
		}
		if mustParse(t, symbol, ARPAbet) != mustParse(t, ToIPA(symbol), IPA) {
			t.Errorf("%s and %s differ", symbol, ToIPA(symbol))
		}
	}
}

func TestNearestEnglishPhone(t *testing.T) {
	for symbol, wanted := range pairs(`ç sh,hh x hh,k χ hh,k ʁ r ʀ r y uw,iy ʏ ih,uh a aa aː aa ɛɐ eh aɐ aa iɐ iy,ih
		ɔʏ oy œ eh,er,ah ø eh,ih,uh β v ʋ v,w ɣ g ʔ t ts s,ch,t pf f,p ɕ sh tɕ ch ɑ̃ aa ɛ̃ eh ɥ y,w ɳ n q k ɯ uw
		ɪə ih ʊə uh ɑːɹ aa ju uw ɓ b ħ hh`) {
		p := mustParse(t, symbol, IPA)
		got := slices.MinFunc(strings.Fields(cmu), func(a, b string) int {
			return int(1000 * (Distance(p, mustParse(t, a, ARPAbet)) - Distance(p, mustParse(t, b, ARPAbet))))
		})
		if !slices.Contains(strings.Split(wanted, ","), got) {
			t.Errorf("%s is nearest to %s, want %s", symbol, got, wanted)
		}
	}
}

func TestDistanceIsSymmetricAndSeparates(t *testing.T) {
	phones := []Phone{{}}
	for symbol := range strings.FieldsSeq(timit + " " + german) {
		phones = append(phones, mustParse(t, symbol, Other))
	}
	for _, p := range chart() {
		phones = append(phones, p)
	}
	for _, a := range phones {
		for _, b := range phones {
			if d := Distance(a, b); d != Distance(b, a) || (d == 0) != (a == b) || d < 0 {
				t.Fatalf("%+v to %+v is %v, and back %v", a, b, d, Distance(b, a))
			}
		}
	}
}

func TestTraitsTellEnglishPhonesApart(t *testing.T) {
	owners := map[[NumTraits]bool]string{}
	for symbol := range strings.FieldsSeq(cmu + " sil") {
		table := mustParse(t, symbol, ARPAbet).traitTable()
		if other, taken := owners[table]; taken {
			t.Errorf("%s and %s have the same traits", symbol, other)
		}
		owners[table] = symbol
	}
	if got := mustParse(t, "z", IPA).Traits(); !slices.Equal(got, []int{4, 12, 15, 17, 18, 22, 27}) {
		t.Errorf("the numbering changed: z has %v", got)
	}
	if got := (Phone{}).Traits(); got != nil {
		t.Errorf("an unknown phone has %v", got)
	}
}

func TestFoldSizes(t *testing.T) {
	for want, fold := range map[int]func(string) string{48: Fold48, 39: Fold39} {
		set := map[string]bool{}
		for symbol := range strings.FieldsSeq(timit) {
			set[fold(symbol)] = true
			if fold(fold(symbol)) != fold(symbol) {
				t.Errorf("folding %s twice changes it", symbol)
			}
		}
		if len(set) != want {
			t.Errorf("%d phones, want %d", len(set), want)
		}
	}
}

func TestReleases(t *testing.T) {
	for pair, want := range map[string]bool{
		"tcl t": true, "tcl ch": true, "DCL JH": true, "t̚ t": true, "t̚ t͡ʃ": true, "g̚ ɡ": true, "vcl b": true, "cl b": false,
		"tcl d": false, "kcl t": false, "tcl s": false, "t t": false, "dcl ch": false, "tcl q": false, "pcl ch": false,
	} {
		closure, next, _ := strings.Cut(pair, " ")
		if Releases(closure, next) != want {
			t.Errorf("Releases(%s) is not %v", pair, want)
		}
	}
}

func TestPlain(t *testing.T) {
	for _, c := range []struct {
		symbol string
		n      Notation
		want   string
	}{
		{"AH0", ARPAbet, "ah"}, {"ˈt͡ʃ", IPA, "tʃ"}, {"ʧ", IPA, "tʃ"}, {"g", IPA, "ɡ"}, {"a:", IPA, "aː"},
		{"c\u0327", IPA, "ç"}, {"S1", Other, "S1"},
	} {
		if got := Plain(c.symbol, c.n); got != c.want {
			t.Errorf("Plain(%q) = %q, want %q", c.symbol, got, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	for symbol, want := range pairs("SHH sh ʂ sh ngg ng") {
		if got := Nearest(symbol, strings.Fields(cmu), 3); len(got) != 3 || got[0] != want {
			t.Errorf("Nearest(%s) = %v, want %s first", symbol, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for symbol := range strings.FieldsSeq("AH0 t͡ʃʰ aɪ̯ə r\\` ⁿd \xff") {
		f.Add(symbol)
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		for _, n := range []Notation{Other, ARPAbet, IPA} {
			p, ok := Parse(symbol, n)
			if ok == (p.Class == Unknown) {
				t.Errorf("Parse(%q, %v) = %+v, %v", symbol, n, p, ok)
			}
			if _, english := English(symbol, n); english && !ok {
				t.Errorf("%q is English but cannot be parsed", symbol)
			}
		}
		Nearest(symbol, []string{"a", symbol}, 1)
	})
}

func TestAnyWellFormedIPAIsAPhone(t *testing.T) {
	for symbol, want := range map[string]Class{
		"h̩͡ŋ": Nasal, "k͡s": Fricative, "pʃ": Fricative, "aː˨˩ˀ": Vowel, "ʐ̩˥˩": Fricative, "ᵑǃ": Stop, "ˤː": Fricative, "ks": Unknown, "ðə": Unknown,
	} {
		if got, _ := Parse(symbol, IPA); got.Class != want {
			t.Errorf("%s is %v, want %v", symbol, got.Class, want)
		}
	}
}

func TestCutTone(t *testing.T) {
	for symbol, want := range map[string]string{"a˧˥": "a/˧˥", "aː35": "aː/35", "o⁵⁵": "o/⁵⁵", "á": "a/◌\u0301", "ã": "ã/", "ç": "ç/", "ɔ˨˩ˀ": "ɔ/˨˩ˀ", "tʰ": "tʰ/"} {
		if base, tone := CutTone(symbol, IPA); base+"/"+tone != want {
			t.Errorf("%s: got %s and %s", symbol, base, tone)
		}
	}
	if base, tone := CutTone("AH1", ARPAbet); base != "AH1" || tone != "" {
		t.Errorf("stress was taken for the tone %s", tone)
	}
}

func TestSplitWord(t *testing.T) {
	for word, want := range map[string]string{
		"qʰo˧ʈʂɯ˥": "qʰ o˧ ʈʂ ɯ˥", "dɪˈspoʊzd": "d ɪ ˈs p oʊ z d", "k͡pa:-ⁿda": "k͡p a: ⁿd a", "kæts": "k æ t s", "tsa.ʃa": "ts a .ʃ a", "at-ʃa": "a t ʃ a",
		"k'a'ta": "k' a 't a", "tsɿ55": "ts ɿ55", "ka-Ø": "k a", "↗ka·ta": "k a .t a", "s<um>a": "s u m a", "Привет": "", "25": "",
	} {
		if got := strings.Join(SplitWord(word), " "); got != want {
			t.Errorf("%s: got %q", word, got)
		}
	}
}
