package rules

import (
	"strings"
	"testing"
)

func base(name string) (string, bool) {
	text, ok := map[string]string{
		"base": "name: Base\nV = a i\nV -> =\n[s t] -> =\ns -> ʃ / _ i\n[sounds]\nt -> d / V _ V",
		"loop": "include: loop",
	}[name]
	return text, ok
}

func show(pronunciations [][]string) string {
	var shown []string
	for _, phones := range pronunciations {
		shown = append(shown, strings.Join(phones, " "))
	}
	return strings.Join(shown, " | ")
}

func TestRules(t *testing.T) {
	const plain = "V = a e i o\nC = b d k n s t\n[V C] -> =\n"
	for _, c := range []struct{ name, rules, word, want string }{
		{"longest first", "c -> k\nh -> 0\nch -> t͡ʃ", "Chach", "tʃ a tʃ"},
		{"a context first", "c -> k\nc -> s / _ [e i]", "caci", "k a s i"},
		{"sets in step", "[x g] -> [k+s g]", "xag", "k s a ɡ"},
		{"variants by cost", "j -> j | x", "jaj", "j a j | j a x | x a j | x a x"},
		{"edges and negation", "s -> z / # _ !C, V C* _ #", "sastans", "z a s t a n z"},
		{"unknown accents go", "", "bádè", "b a d e"},
		{"known accents stay", "ê -> ɛ\n◌̣ -> ˩", "bệ", "b ɛ˩"},
		{"an unknown letter", "", "baz", ""},
		{"listed words", "[words]\nbad = b ə | b a ː; dab = d", "BAD", "b ə | b aː"},
		{"spelling first", "[spelling]\nn -> ∅ / _ n", "anna", "a n a"},
		{"gemination", "[sounds]\nC -> ː / = _", "atta", "a tː a"},
		{"insertion", "[sounds]\n∅ -> ə / C _ C", "bdk", "b ə d ə k"},
		{"backward", "[sounds]\nbackward [b d] -> [p t] / _ [p t k]", "abdk", "a p t k"},
		{"forward", "[sounds]\n[b d] -> [p t] / _ [p t k]", "abdk", "a b t k"},
		{"once", "[sounds]\nonce a -> ˈa\na -> ə", "baba", "b ə b a | b a b ə"},
		{"built-in classes", "[sounds]\n[Stop s] -> = ʰ / Nasal _ Vowel", "tanta", "t a n tʰ a"},
		{"marks", "marks: ·\n' -> ·\n[sounds]\nd -> t / _ ·", "ad'a", "a t a"},
		{"no diacritic on a mark", "marks: ·\n' -> · ː", "a'", "a"},
		{"Turkish capitals", "ı -> ɯ", "ISİ", "ɯ s i"},
	} {
		r, err := Parse(plain+c.rules, base)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := show(r.Pronounce(c.word)); got != c.want {
			t.Errorf("%s: %s is %q, want %q", c.name, c.word, got, c.want)
		}
	}
}

func TestOwnRulesWinOverIncludedOnes(t *testing.T) {
	r, err := Parse("name: Own\r\ninclude: base\r\ns -> z\r\n[sounds]\r\nd -> ɾ / V _", base)
	if err != nil {
		t.Fatal(err)
	}
	if got := show(r.Pronounce("sita")); got != "z i ɾ a" || r.Settings["name"] != "Own" {
		t.Errorf("got %q and the name %q", got, r.Settings["name"])
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for rules, want := range map[string]string{
		"ch tʃ":                     "is not a rule",
		"# note":                    "start a comment with //",
		"x -> ks":                   "put spaces between phones",
		"sh -> S":                   "no class S",
		"[a b] -> [a]":              "has 2 members",
		"a -> [a e]":                "write variants",
		"a ->":                      "write ∅ or 0",
		"a -> e / i":                "needs one _",
		"a -> e / _ [i":             "not closed",
		"a -> e / _ i#":             "put spaces",
		"c h -> x":                  "write the letters together",
		"a = e":                     "a rule has an arrow",
		"[phones]":                  "no section",
		"colour: red":               "no setting",
		"include: none":             "not a built-in language",
		"include: loop":             "includes itself",
		"a -> e / _ a* a* a* a* a*": "may have 4",
	} {
		_, err := Parse("\n"+rules, base)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", rules, err, want)
		}
	}
}

func TestRulesThatCanNeverApplyAreNamed(t *testing.T) {
	const plain = "[a i k n s t] -> =\n"
	for rules, want := range map[string]string{
		"Ñ -> ɲ":                           "line 2: this rule can never apply: words are read in small letters",
		"n -> ŋ / _ ɡ":                     "no rule reads the letter ɡ",
		"a -> ə":                           "line 1 reads its letters first",
		"s -> z / _ a\ns -> ʃ / _ a":       "line 2 reads its letters first",
		"s -> z / _ # a":                   "nothing beyond #",
		"[sounds]\nts -> s":                "makes the phone ts",
		"[sounds]\nʃ -> ʒ\ns -> ʃ":         "makes the phone ʃ",
		"[a e] -> ə":                       "",
		"n -> ŋ / _ [ɡ k], _ x":            "",
		"s -> z / !x _ y? #":               "",
		"include: base\ns -> z":            "line 1 reads",
		"[spelling]\nk -> q\na -> i / q _": "",
		"[sounds]\na -> a ː\naː -> i":      "",
	} {
		r, err := Parse(plain+rules, base)
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", rules, err, want)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("V = a e\nV -> = | ə\nb -> p / V* _ #\n[sounds]\nbackward ∅ -> a a / _ !V\nonce V -> ː\n[words]\na = e", "abe")
	f.Fuzz(func(t *testing.T, rules, word string) {
		r, err := Parse(rules, base)
		if err != nil {
			return
		}
		if err := r.Check(); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
		for _, phones := range r.Pronounce(word) {
			if len(phones) == 0 || strings.Contains(" "+strings.Join(phones, " ")+" ", "  ") {
				t.Errorf("%q has an empty phone: %q", word, phones)
			}
		}
	})
}
