package lexicon

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
)

func texts(words []Word) string {
	var list []string
	for _, w := range words {
		list = append(list, w.Text)
	}
	return strings.Join(list, " ")
}

func spell(pronunciations [][]string) []string {
	var list []string
	for _, phones := range pronunciations {
		list = append(list, strings.Join(phones, " "))
	}
	return list
}

func saidAlike(a, b Word) bool { return reflect.DeepEqual(a.Pronunciations, b.Pronunciations) }

func only(t *testing.T, l *Lexicon, text string) Word {
	t.Helper()
	words := l.Words(text)
	if len(words) != 1 {
		t.Fatalf("%q gave %d words: %s", text, len(words), texts(words))
	}
	return words[0]
}

func TestEachTypedWordIsOneWordSpelledAsTyped(t *testing.T) {
	l := New(English())
	for text, want := range map[string]string{
		"":                                        "",
		"“Well,” said Mr. O’Brien.":               "Well said Mr. O’Brien",
		"yes—no--maybe – so - on ... * 😀":         "yes no maybe so on",
		"wait...what… now":                        "wait what now",
		"an ill-disposed snake_case _very_ wh-":   "an ill-disposed snake_case very wh-",
		"($5), 50%! -3 .5 5€ 1990–95 #1 C++ & %":  "$5 50% -3 .5 5€ 1990–95 #1 C++ & %",
		"goin' 'tis the dogs' '90s rock 'n' roll": "goin' 'tis the dogs' '90s rock 'n' roll",
		"'come in' he said, ‘the dogs’ bowl’":     "come in he said the dogs’ bowl",
		"'I am goin' home.' 'Yes'":                "I am goin' home Yes",
		"the U.S., e.g. J. Smith, etc. said I.":   "the U.S. e.g. J. Smith etc. said I",
		"He said no. See No. 5 and come in.":      "He said no See No. 5 and come in",
		"no\u00a0break\u202fhere \ufeff \u200b":   "no break here",
		"cafe\u0301, [T]he friend(s) note¹ km²":   "cafe\u0301 [T]he friend(s) note km²",
		"a [laughs] b <noise> c {breath}d":        "a b c d",
		"a [door\nslams] b [[x] y] <i>c</i>at":    "a b cat",
		"this (is spoken) too":                    "this is spoken too",
		"an [open bracket stays [cough] put":      "an open bracket stays put",
		"an {open one\n\nends} here":              "an open one ends here",
		"x < 5 and y > 3, <7 or >8":               "x 5 and y 3 7 or 8",
	} {
		if got := texts(l.Words(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSpeakerTagsAreNotWords(t *testing.T) {
	l := New(English())
	for text, want := range map[string]string{
		"so\nANNA: hi\nthere\r\nDR. LEE:yes":     "/so ANNA/hi ANNA/there DR. LEE/yes",
		"[00:01] SPEAKER 2: HI\n[BOB]: no":       "SPEAKER 2/HI BOB/no",
		"ANNA (softly): hi\n>> BOB:\nno":         "ANNA/hi BOB/no",
		"Anna: hi\nBob: no":                      "Anna/hi Bob/no",
		"Speaker 1: hi":                          "Speaker 1/hi",
		"Note: hi":                               "/Note /hi",
		"he told ANNA: go":                       "/he /told /ANNA /go",
		"HE SAID: GO":                            "/HE /SAID /GO",
		"CHAPTER ONE: Home":                      "/CHAPTER /ONE /Home",
		"AT 10:30 then":                          "/AT /10:30 /then",
		"it ran\nthus: one\nand\nthus: two\nend": "/it /ran /thus /one /and /thus /two /end",
	} {
		var got []string
		for _, w := range l.Words(text) {
			got = append(got, w.Speaker+"/"+w.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTypographyIsNormalisedForLookUpOnly(t *testing.T) {
	l := New(English())
	for typed, key := range map[string]string{
		"Don’t": "don't", "don`t": "don't", "donʼt": "don't", "café": "cafe", "CAFE\u0301": "cafe", "ﬁnal": "final",
		"hel\u00adlo": "hello", "hel\u200blo": "hello", "well\u2011known": "well-known", "well_known": "well-known",
		"Cæsar": "caesar", "ｗｉｄｅ": "wide", "[T]he": "the", "tables’": "tables",
	} {
		w := only(t, l, typed)
		if want := English().table.find(key); want == nil || !reflect.DeepEqual(w.Pronunciations[:len(want)], want) || w.Text != typed || w.Guessed {
			t.Errorf("%q: got %+v, want the entry for %q", typed, w, key)
		}
	}
}

func TestWordsBuiltFromKnownOnes(t *testing.T) {
	l := New(English())
	for typed, want := range map[string]string{
		"Dashwoods":    "D AE1 SH W UH2 D Z",
		"teapot's":     "T IY1 P AA2 T S",
		"ostrich’s":    "AO1 S T R IH0 CH IH0 Z",
		"dog'll":       "D AO1 G AH0 L",
		"hopin'":       "HH OW1 P IH0 N",
		"cat-dog":      "K AE1 T D AO1 G",
		"cat\u200bdog": "K AE1 T D AO1 G",
		"catDog":       "K AE1 T D AO1 G",
		"to-day":       "T AH0 D EY1",
	} {
		if w := only(t, l, typed); w.Guessed || spell(w.Pronunciations)[0] != want {
			t.Errorf("%q: got %+v, want %s first", typed, w, want)
		}
	}
}

// TestSpokenForms gives a text and ways to say it, the likeliest first.
func TestSpokenForms(t *testing.T) {
	l := New(English())
	for text, readings := range map[string]string{
		"0":            "zero|oh|naught",
		"123":          "one hundred twenty three|a hundred and twenty three|one twenty three|one two three",
		"1,000,005":    "one million five|a million and five",
		"1984":         "nineteen eighty four|one thousand nine hundred and eighty four|nineteen hundred and eighty four",
		"1905":         "nineteen oh five",
		"1900":         "nineteen hundred",
		"2005":         "two thousand five|two thousand and five|twenty oh five",
		"007":          "zero zero seven|double oh seven",
		"1990s":        "nineteen nineties",
		"’60s":         "sixties",
		"3.14":         "three point one four",
		"0.5":          "zero point five|point five|naught point five",
		"-5":           "minus five|negative five",
		"3/4":          "three quarters|three fourths",
		"1½":           "one and a half",
		"24/7":         "twenty four seven",
		"3:30":         "three thirty|half past three",
		"15:45":        "fifteen forty five|quarter to four",
		"9:00":         "nine|nine o'clock",
		"5pm":          "five p. m.",
		"10–15":        "ten to fifteen|ten fifteen",
		"1914-18":      "nineteen fourteen to eighteen",
		"555-1234":     "five five five one two three four",
		"2024-03-05":   "march fifth twenty twenty four|the fifth of march twenty twenty four",
		"May 5":        "may fifth|may the fifth|may five",
		"$1":           "one dollar|a dollar",
		"$5":           "five dollars|five dollar",
		"$125.99":      "one hundred twenty five dollars and ninety nine cents|one twenty five ninety nine",
		"£0.50":        "fifty pence",
		"5€":           "five euros",
		"$5-10":        "five to ten dollars",
		"$3m":          "three million dollars",
		"$2 billion":   "two billion dollars|two billion",
		"50%":          "fifty percent",
		"21st":         "twenty first",
		"100th":        "one hundredth|hundredth",
		"Henry VIII":   "henry eight|henry the eighth",
		"World War I":  "world war i|world war one",
		"MCMLXXXIV":    "one thousand nine hundred eighty four|nineteen eighty four",
		"5km":          "five kilometers|five k. m.",
		"5 kg":         "five kilograms|five kilos",
		"20°C":         "twenty degrees celsius|twenty degrees",
		"5'11":         "five foot eleven",
		"R&D":          "r. and d.",
		"&":            "and",
		"Dr.":          "doctor|drive",
		"St":           "street|saint",
		"Gen. Lee":     "general lee",
		"№ 5":          "number five",
		"No. 5":        "number five",
		"e.g.":         "e. g.|for example",
		"U.S.S.R.":     "u. s. s. r.",
		"the WHO":      "the who|the w. h. o.",
		"B2B":          "b. two b.",
		"20th-century": "twentieth century",
		"example.com":  "example dot com",
	} {
		var slots [][][]string
		for _, w := range l.Words(text) {
			slots = append(slots, w.Pronunciations)
			if w.Guessed {
				t.Errorf("%q is marked as guessed", w.Text)
			}
		}
		offered := spell(pronounce.Chain(slots...))
		for rank, reading := range strings.Split(readings, "|") {
			var phones []string
			for word := range strings.FieldsSeq(reading) {
				phones = append(phones, English().table.find(word)[0]...)
			}
			if at := slices.Index(offered, strings.Join(phones, " ")); at < 0 || rank == 0 && at > 0 {
				t.Errorf("%q: %q is at %d among %q", text, reading, at, offered)
			}
		}
	}
}

func TestOrdinaryWordsGetOnlyTheirEntries(t *testing.T) {
	for _, text := range []string{"I said no. We mix it in. He sat.", "I TOLD US TO MIX IT IN JOHN MC"} {
		for _, w := range New(English()).Words(text) {
			if want := English().table.find(spelling.Fold(w.Text)); !reflect.DeepEqual(w.Pronunciations, want) {
				t.Errorf("%q in %q: got %v, want %v", w.Text, text, w.Pronunciations, want)
			}
		}
	}
}

func TestUnknownWordsAreGuessedAndMarked(t *testing.T) {
	l := New(English())
	for typed, want := range map[string]string{
		"blick'ster": "B L IH1 K S T ER0",
		"snowglobe":  "S N OW1 G L OW2 B",
		"splong's":   "S P L AO1 NG Z",
		"cat-splong": "K AE1 T S P L AO1 NG",
		"splöng":     "S P L AO1 NG",
		"XKCD":       "EH1 K S K EY1 S IY1 D IY1",
	} {
		if w := only(t, l, typed); !w.Guessed || !slices.Contains(spell(w.Pronunciations), want) {
			t.Errorf("%q: got %+v, want %s", typed, w, want)
		}
	}
	for _, typed := range []string{"Привет", "你好", "cat-кот", strings.Repeat("ab", 5000)} {
		if w := only(t, l, typed); w.Guessed || w.Pronunciations != nil {
			t.Errorf("%.20q: got %v, want nothing", typed, w.Pronunciations)
		}
	}
}

func TestKnows(t *testing.T) {
	l := New(English())
	for token, want := range map[string]bool{
		"“Hello,”": true, "CAFÉ": true, "cat-dog": true, "teapot’s": true, "Mr.": true,
		"AH0": false, "42": false, "splong": false, "cat-splong": false, "...": false, "": false, "ʃ": false,
	} {
		if l.Knows(token) != want {
			t.Errorf("Knows(%q) is not %v", token, want)
		}
	}
}

func TestFirstDictionaryWins(t *testing.T) {
	l := New(parse(t, "tomato T AH0 M AA1 T OW2\n1984 Y IH1 R\nmr S ER1\nzorb Z AO1 B"), English())
	for typed, want := range map[string]string{"Tomato": "T AH0 M AA1 T OW2", "1984": "Y IH1 R", "Mr.": "S ER1", "zorb's": "Z AO1 B Z", "2": "T UW1"} {
		if got := spell(only(t, l, typed).Pronunciations); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want only %q", typed, got, want)
		}
	}
}

func TestOtherLanguagesGetNoEnglishRules(t *testing.T) {
	l := New(parse(t, "été e t e\nete ɛ t\nl' l\nhomme ɔ m\nοδός o ð o s\nılık ɯ l ɯ k"))
	for typed, want := range map[string]string{
		"E\u0301TE\u0301": "e t e", "l’homme": "l ɔ m", "homme-été": "ɔ m e t e", "ΟΔΌΣ": "o ð o s", "ILIK": "ɯ l ɯ k",
		"5": "", "hommes": "", "Dr.": "",
	} {
		if got := strings.Join(spell(only(t, l, typed).Pronunciations), "|"); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestResultsAreIndependent(t *testing.T) {
	const text = "splong $5 splong"
	l := New(English())
	want := l.Words(text)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			words := l.Words(text)
			words[0].Pronunciations[0][0] = "changed"
			if !slices.EqualFunc(words[1:], want[1:], saidAlike) {
				t.Errorf("got %v, want %v", words[1:], want[1:])
			}
		})
	}
	group.Wait()
}

func FuzzWords(f *testing.F) {
	for _, seed := range []string{
		"ANNA: “Mr. O’Brien’s” [laughs] 'tis goin'—no", "$5.99 3:30pm 1½ 5'11 2024-03-05 -1,000.5km/h $5 million",
		"Henry VIII DVDs a@b.org friend(s) <i>x</i> 1990–95 £.50 3x4 May 5th", "e\u0301\u200bПривет\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(checkWords)
}

// TestJumbledText reaches odd mixtures of signs and numbers sooner than fuzzing does.
func TestJumbledText(t *testing.T) {
	pieces := strings.Split("0|1|5|12|007|1984|,000|.|,|:|/|-|--|–|'|’|$|£|%|°|+|#|&|×|x|s|st|m|pm|km|in|A|IV|é|\u0301|\u200b|½|²|(|)|[|]|_| |\n|May|million|dog", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 4000 {
		text := ""
		for range 1 + random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkWords(t, text)
	}
}

// checkWords holds for any text.
func checkWords(t *testing.T, text string) {
	l, phones := New(English()), English().table.phones
	l.Knows(text)
	for _, w := range l.Words(text) {
		if len(w.Pronunciations) > pronounce.MaxPronunciations || w.Guessed && w.Pronunciations == nil {
			t.Fatalf("%q has %d pronunciations", w.Text, len(w.Pronunciations))
		}
		for _, p := range w.Pronunciations {
			if len(p) == 0 || slices.ContainsFunc(p, func(phone string) bool { return !slices.Contains(phones, phone) }) {
				t.Fatalf("%q is said %q", w.Text, p)
			}
		}
	}
}

func TestReadingsAreTheWordsSaid(t *testing.T) {
	for text, want := range map[string]string{
		"Mr. Mr Mrs. cat": "mister|mister|missus|", "1920 1990s": "nineteen twenty|nineteen nineties", "$2 billion": "two|billion dollars",
		"20th-century R&D": "twentieth century|R and D", "'ere 5TB": "|five terabytes", "5,99 €": "five euros|ninety nine",
		"V\n\nPlan V": "five||", "١٢％": "twelve percent",
	} {
		var got []string
		for _, word := range New(English()).Words(text) {
			got = append(got, append(word.Readings, "")[0])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q is said as %q", text, got)
		}
	}
}

func TestTabsMayPartPhones(t *testing.T) {
	d := parse(t, "yung\tY\tAH1 NG\nman\t0.9\tM\tAE1\tN\nhe\tHH IY1\n")
	if got := spell(slices.Concat(d.Find("yung"), d.Find("man"))); !slices.Equal(got, []string{"Y AH1 NG", "M AE1 N"}) {
		t.Errorf("got %q", got)
	}
}

func TestTabsMayPartTheSamePhonesOfEveryLine(t *testing.T) {
	if got := spell(parse(t, "yung\tY\tAH1 NG\nman\tM\tAE1 N\nhis\tHH\tIH1 Z\n").Find("man")); !slices.Equal(got, []string{"M AE1 N"}) {
		t.Errorf("got %q", got)
	}
	if _, err := ParseDictionary("cat\tN\tk a t\nrun\tV\tr ʌ n\nbig\tADJ\tb ɪ ɡ\n"); err == nil {
		t.Error("parts of speech were taken for phones")
	}
}

func TestMoneyIsOfferedInBothOrders(t *testing.T) {
	words := New(English()).Words("5,99 €")
	for _, order := range [][2]string{{"five euros", "ninety nine"}, {"five ninety nine", "euros"}} {
		if !slices.Contains(words[0].Readings, order[0]) || !slices.Contains(words[1].Readings, order[1]) {
			t.Errorf("%q is not among %q and %q", order, words[0].Readings, words[1].Readings)
		}
	}
}
