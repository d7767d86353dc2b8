package languages

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

func read(t testing.TB, code, text string, dictionaries ...*lexicon.Dictionary) []lexicon.Word {
	t.Helper()
	choice, err := Open(code)
	if err != nil {
		t.Fatal(err)
	}
	l := lexicon.For(choice.Language, dictionaries...)
	words, err := l.Pronounce(l.Parse(text))
	if err != nil {
		t.Fatal(err)
	}
	return words
}

// canSay reports whether some choice of the words' variants makes these phones.
func canSay(words []lexicon.Word, phones string) bool {
	if len(words) == 0 {
		return phones == ""
	}
	return slices.ContainsFunc(words[0].Pronunciations, func(variant []string) bool {
		rest, ok := strings.CutPrefix(phones, strings.Join(variant, ""))
		return ok && canSay(words[1:], rest)
	})
}

func sentences(t *testing.T) (rows [][]string) {
	text, err := os.ReadFile("testdata/sentences.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows
}

func checkIPA(t *testing.T, code string, words []lexicon.Word) {
	t.Helper()
	for _, word := range words {
		for _, symbol := range slices.Concat(word.Pronunciations...) {
			if _, ok := phone.Parse(symbol, phone.IPA); !ok {
				t.Errorf("%s: %s has %q, which is not IPA", code, word.Text, symbol)
			}
		}
	}
}

func TestEveryLanguageReadsNumbersAndForeignWords(t *testing.T) {
	for _, code := range Codes() {
		text := "Wiki Москва"
		if code == "en-GB" {
			text = "Wiki"
		}
		if code != "ab" && code != Undetermined {
			text += "; 0; 7; 19; 48; 365; 1984; 25000; 3000000; 2,5; 50%; $12; 14:30"
		}
		words := read(t, code, text)
		checkIPA(t, code, words)
		for _, word := range words {
			if len(word.Pronunciations) == 0 {
				t.Errorf("%s cannot read %s", code, word.Text)
			}
		}
		if Name(code) == "" || strings.Contains(Name(code), ":") {
			t.Errorf("%s does not start with its name", code)
		}
	}
}

func TestSentencesAreReadByTheirLanguageAndByUnd(t *testing.T) {
	for _, row := range sentences(t) {
		for _, code := range []string{row[0], Undetermined} {
			words := read(t, code, row[1])
			checkIPA(t, code, words)
			for _, word := range words {
				isNumber := strings.ContainsAny(numbers.ASCIIDigits(word.Text), "0123456789")
				if (word.Guessed || len(word.Pronunciations) == 0) && !(isNumber && code == Undetermined) {
					t.Errorf("%s cannot read %s", code, word.Text)
				}
			}
		}
	}
}

func TestPronunciations(t *testing.T) {
	for _, c := range [][3]string{
		{"de", "Der Lappen liegt", "deːɐ lapən liːkt"},
		{"de", "verstehen Bücher Buch", "fɛɐʃteːən byːçɐ buːx"},
		{"nl", "schrijven huis", "sxrɛivə ɦœys"},
		{"es", "cielo guerra", "θjelo ɡera"},
		{"es-MX", "cielo calle", "sjelo kaʝe"},
		{"it", "gli gnocchi pesce", "ʎi ɲokːi peʃe"},
		{"fr", "les amis", "lez ami"},
		{"fr", "l'homme qu'il aime", "lɔm kil ɛm"},
		{"ru", "молоко замок замок", "malako zamak zamok"},
		{"cs", "dítě vlk led", "ɟiːcɛ vl̩k lɛt"},
		{"pl", "przez chleb", "pʂɛs xlɛp"},
		{"tr", "IŞIK İzmir", "ɯʃɯk izmiɾ"},
		{"fi", "kukka yö", "kukːɑ yø"},
		{"hi", "कमल समझना", "kəməl səmədʒʱnaː"},
		{"ar", "الشمس كتب كتب", "ʔaʃːams kataba kutub"},
		{"ko", "한국어 국물", "hanɡuɡʌ kuŋmul"},
		{"vi", "tiếng", "tiə˧˥ŋ"},
		{"zh", "银行", "i˧˥n xa˧˥ŋ"},
		{"ja", "私は東京へ行って", "wataɕi wa toːkʲoː e itːe"},
		{"th", "เด็ก ๆ", "de˨˩k de˨˩k"},
		{"en-GB", "car park far away bath", "kɑː pɑːk fɑːɹ əweɪ bɑːθ"},
		{"und", "jambo తెలుగు Привет", "dʒambo teluɡu privet"},
		{"ru", "phone iPhone", "foʊn aɪfoʊn"},
		{"fr", "peut-être c'est-à-dire 21", "pøtɛtʁ sɛtadiʁ vɛ̃teɛ̃"},
		{"fr", "18; 81; 101", "dizɥit katʁvɛ̃ɛ̃ sɑ̃ɛ̃"},
		{"pa", "ਲੱਗ", "ləɡː"},
		{"ur", "جنگ", "dʒəŋɡ"},
		{"en-GB", "boxes military", "bɒksɪz mɪlətɹi"},
		{"it", "zii", "dzii"},
		{"nl", "auto's", "ɑutoːs"},
		{"tr", "ABD'nin", "abedenin"},
		{"ar", "كَتَبَ مُدَرِّسَةٌ الشَّمْسُ وَالْقَمَرُ كَبِيرٌ", "kataba mudarːisatun ʔaʃːamsu walqamaru kabiːr"},
		{"ar", "كتـــب", "kataba"},
		{"vi", "giỏi tùy", "zɔ˧˩˧j twi˨˩"},
		{"zh", "那儿 玩儿", "na˥˩ɻ wa˧˥ɻ"},
		{"zh", "長度 睡覺", "ʈʂʰa˧˥ŋtu˥˩ ʂweɪ˥˩tɕjaʊ˥˩"},
		{"en-fonipa", "hi", "hi"},
		{"zh", "ng2", "ŋ"},
		{"ja", "3時 9時 4時 10日 3人 4人 6匹 8分 9月", "saɲdʑi kɯdʑi jodʑi toːka saɴniɴ joniɴ ɾopːiki hapːɯɴ kɯɡatsɯ"},
		{"ipa", "ɬi˧di˩-dʑo˩ t͡ʃaː=ni, ma⁵⁵ [ˈbʌ.tn̩]", "ɬi˧di˩dʑo˩ t͡ʃaːni ma⁵⁵ ˈbʌtn̩"},
	} {
		if words := read(t, c[0], c[1]); !canSay(words, strings.ReplaceAll(c[2], " ", "")) {
			t.Errorf("%s: %s cannot be %s: %v", c[0], c[1], c[2], words)
		}
	}
}

func TestNumbersAreSaidAsTheirWords(t *testing.T) {
	for _, c := range [][3]string{
		{"de", "am 3. Mai", "am dritten Mai"},
		{"de", "5,99 €", "fünf Euro neun und neunzig"},
		{"de", "14:30", "vierzehn Uhr dreißig"},
		{"de", "z.B. 50 %", "zum Beispiel fünfzig Prozent"},
		{"es", "1.250", "mil doscientos cincuenta"},
		{"es", "-2,5", "menos dos coma cinco"},
		{"es", "2ª", "segunda"},
		{"es", "Felipe VI", "Felipe sexto"},
		{"es", "3/5/2024", "tres de mayo de dos mil veinticuatro"},
		{"es", "10-15", "diez a quince"},
		{"es", "ONG", "o ene ge"},
		{"fr", "10 000", "dix mille"},
		{"fr", "XIXe", "dix-neuvième"},
		{"it", "007", "zero zero sette"},
		{"pt-BR", "R$ 20", "vinte reais"},
		{"pt-BR", "1100", "mil e cem"},
		{"ru", "5-й", "пятый"},
		{"ru", "в 1905 году", "в тысяча девятьсот пятом году"},
		{"cs", "2. května", "druhého května"},
		{"tr", "%50", "yüzde elli"},
		{"hi", "१२", "बारह"},
		{"bn", "২৫০০০", "পঁচিশ হাজার"},
		{"zh", "5%", "百分之五"},
		{"ja", "20円", "二十円"},
		{"ja", "2人", "ふたり"},
		{"zh", "1/3", "三分之一"},
		{"zh", "2024-05-03", "二〇二四年五月三日"},
		{"ja", "3時 9時 10日 1本", "三時 九時 十日 一本"},
		{"zh", "2 5 ％", "百分之二十五"},
		{"zh", "1 0 5", "一百零五"},
		{"de", "5,99 €", "fünf Komma neun neun Euro"},
		{"ko", "6월", "유월"},
		{"es", "2024-05-03", "tres de mayo de dos mil veinticuatro"},
		{"es", "n.º 5; 100 m²", "número cinco cien metros cuadrados"},
		{"fr", "n° 3", "numéro trois"},
		{"de", "14.30 Uhr", "vierzehn Uhr dreißig"},
		{"pl", "14:30", "czternasta trzydzieści"},
		{"de", "100", "hundert"},
		{"it", "anni '80", "anni ottanta"},
		{"hu", "3-án", "harmadikán"},
		{"cs", "1200", "tisíc dvě stě"},
		{"ro", "1160", "o mie o sută șaizeci"},
		{"ro", "al XX-lea", "al douăzecilea"},
		{"ta", "21", "இருபத்தி ஒன்று"},
	} {
		var want []string
		for _, word := range read(t, c[0], c[2]) {
			want = append(want, word.Pronunciations[0]...)
		}
		if words := read(t, c[0], c[1]); !canSay(words, strings.Join(want, "")) {
			t.Errorf("%s: %s cannot be %q, %s: %v", c[0], c[1], c[2], want, words)
		}
	}
}

func TestARomanNumeralIsANumberBeforeItIsAWord(t *testing.T) {
	words := read(t, "ru", "в XX веке, двадцать")
	if words[1].Guessed || !slices.Equal(words[1].Pronunciations[0], words[3].Pronunciations[0]) {
		t.Errorf("got %v", words)
	}
}

func dictionary(t *testing.T, text string) *lexicon.Dictionary {
	d, err := lexicon.ParseDictionary(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestPartingWords(t *testing.T) {
	own := dictionary(t, "京大\tk j o d a i\n")
	for _, c := range []struct {
		code, text, want string
		users            *lexicon.Dictionary
	}{
		{"zh", "我们用iPhone看“电影”，花了25元。", "我们 用 iPhone 看 电影 花 了 25 元", nil},
		{"zh", "北京大学", "北 京大 学", own},
		{"ja", "友達とラーメンを買った", "友達 と ラーメン を 買った", nil},
		{"th", "ผมไปโรงเรียน", "ผม ไป โรงเรียน", nil},
		{"th", "ไปบ้านซพ", "ไป บ้านซพ", nil},
		{"ja", "猫雲が", "猫雲 が", nil},
		{"und", "我们abc", "我们 abc", nil},
	} {
		var got []string
		for _, word := range read(t, c.code, c.text, c.users) {
			got = append(got, word.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s is parted as %q", c.text, got)
		}
	}
}

func TestADictionaryComesFirstAndEnglishNever(t *testing.T) {
	words := read(t, "de", "Haus die schön", dictionary(t, "haus\th u s\nschon\tʃ o n\n"))
	if !canSay(words, "husdiːʃøːn") || len(words[0].Pronunciations) != 1 {
		t.Errorf("got %v", words)
	}
}

func TestMatch(t *testing.T) {
	for name, want := range map[string]string{
		"de-AT": "de", "deu": "de", "DE": "de", "pt_br": "pt-BR", "pt-PT": "pt", "es-MX": "es-419", "es-ES": "es", "en-US": "en", "en-gb": "en-GB",
		"cmn": "zh", "zh-Hant-TW": "zh", "German": "de", "und": "und", "yue": "", "da": "", "uz-Cyrl": "", "": "", "../es": "", "x-own": "",
		"french": "fr", "eng": "en", "fre": "fr", "ger": "de", "chinese": "zh", "castilian": "es", "danish": "", "sr-ME": "sr", "zh-TW": "zh", "cmn-HK": "zh",
		"zh-HK": "", "zh_Hant_MO": "", "zh-yue": "", "pa-PK": "", "pa-IN": "pa", "az-IR": "", "uz-AF": "", "kk-CN": "",
		"pa-Guru-PK": "pa", "ku-IQ": "", "ku-TR": "ku", "en-fonipa": "", "ru-Cyrl": "ru",
	} {
		if got, ok := Match(name); ok != (want != "") || ok && got != want {
			t.Errorf("%q is %q, %v; want %q", name, got, ok, want)
		}
	}
	_, err := Open("da")
	if _, ok := errors.AsType[*UnknownError](err); !ok {
		t.Errorf("an unknown code gives %v", err)
	}
}

func TestTheManualsRulesWork(t *testing.T) {
	page, err := os.ReadFile("../../../docs/new-language.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rules, _ := strings.Cut(string(page), "`maori.rules`:")
	rules, _, _ = strings.Cut(rules, "Where you")
	path := filepath.Join(t.TempDir(), "maori.rules")
	if err := os.WriteFile(path, []byte("\ufeff"+rules+"[numbers]\n1: tahi; 2: rua; 10: tekau[ mā >>]"), 0o644); err != nil {
		t.Fatal(err)
	}
	words := read(t, path, "Whānau tino 12 Bob")
	if !canSay(words, "ɸaːnautsinotekaumaːɾuabob") || words[0].Guessed || !words[3].Guessed {
		t.Errorf("got %v", words)
	}
}

func TestLikeliest(t *testing.T) {
	for _, row := range sentences(t) {
		want := strings.Replace(row[0], "ms", "id", 1)
		got := Likeliest(row[1], nil)
		if len(strings.Fields(row[1])) >= 7 && (got == nil || got[0] != want) || !strings.ContainsAny(row[1], "aeiou") && got == nil {
			t.Errorf("%s: %q gives %q", row[0], row[1], got)
		}
	}
	for _, text := range []string{
		"He was not an ill-disposed young man.", "Die hard", "Los Angeles, Las Vegas, La Paz", "Zyzzyva", "Café au lait, s'il vous plaît, said the man to her",
		"Nguyen met Okonkwo", "hello [Geräusche und Musik von der Straße]", "12 34",
	} {
		if got := Likeliest(text, nil); got != nil {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if got := Likeliest("der Lappen liegt", []*lexicon.Dictionary{dictionary(t, "der d e\nlappen l a p\nliegt l i k t")}); got != nil {
		t.Errorf("words of a dictionary give %q", got)
	}
}

func TestEspeaksOwnSigns(t *testing.T) {
	if got := strings.Join(espeakPhones("d_ˈ??_ç m_ˈaːɜ_ (en)_b_ˈɜ_(de)_ ˈo2_"), " "); got != "d ə ç m aː b ɜ o" {
		t.Errorf("got %q", got)
	}
}

func TestEspeak(t *testing.T) {
	if _, err := Open("espeak:-w"); err == nil {
		t.Error("an option was taken for a code")
	}
	if _, err := exec.LookPath("espeak-ng"); err != nil {
		t.Skip("espeak-ng is not installed")
	}
	words := read(t, "espeak:es", "sol a。b luna sol")
	checkIPA(t, "espeak:es", words)
	if !canSay(words[len(words)-2:], "lunasol") {
		t.Errorf("got %v", words)
	}
	if words := read(t, "espeak:fr", "il y a"); !canSay(words, "ilia") {
		t.Errorf("a word of one letter is %v", words[1].Pronunciations)
	}
	t.Setenv("PATH", "")
	if _, err := Open("espeak:es"); err == nil {
		t.Error("it opened without the program")
	}
}

func FuzzText(f *testing.F) {
	for i, text := range []string{"1.000,5% l'a-b", "「漢字っ」カタカナー1，", "ﷺ ١٢ َ", "เ็ๆ € 000 000", "MCMe İ́ ᄀ"} {
		f.Add(text, uint8(11*i))
	}
	codes := Codes()
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		code := codes[int(n)%len(codes)]
		words := read(t, code, text)
		checkIPA(t, code, words)
		for _, word := range words {
			if slices.ContainsFunc(word.Pronunciations, func(phones []string) bool { return len(phones) == 0 }) {
				t.Errorf("%s: %q has an empty pronunciation", code, word.Text)
			}
		}
		Likeliest(text, nil)
	})
}

// BenchmarkFirstSentence is what a language adds to a short run.
func BenchmarkFirstSentence(b *testing.B) {
	for _, c := range [][2]string{{"de", "Im Jahr 1984 war es kalt."}, {"ru", "В 1984 году было холодно."}, {"ja", "1984年は寒かった。"}, {"und", "Kia ora koutou"}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				opened.Clear()
				read(b, c[0], c[1])
			}
		})
	}
}

// The rules that "taualign languages CODE" prints must be fit to start from.
func TestBuiltInRulesPassAsAUsers(t *testing.T) {
	for _, code := range Codes() {
		text, _ := Source(code)
		if _, err := Open(rulesFile(t, text)); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func rulesFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "own.rules")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAUsersRulesMaySpellWithSignsAndDigits(t *testing.T) {
	path := rulesFile(t, "numbers: es\n[a k t] -> =\n[ʼ kʼ kʷ 7 a: !] -> [ʔ kʼ kʷ ʔ aː ǃ]")
	words := read(t, path, "kʼa k’a k'a ta' kʷa ta7a ka:t ka: !ka")
	if !canSay(words, "kʼakʼakʼataʔkʷataʔakaːtkaːǃka") || slices.ContainsFunc(words, func(w lexicon.Word) bool { return w.Guessed }) {
		t.Errorf("got %v", words)
	}
}

func TestAMistakeInAFileGivesItsLine(t *testing.T) {
	for _, text := range []string{"a -> a\n\na -> ə", "a -> a\n[numbers]\n1 tahi"} {
		if _, err := Open(rulesFile(t, text)); err == nil || !strings.Contains(err.Error(), "own.rules: line 3: ") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestLikeliestNamesALanguageThatIsNotBuiltIn(t *testing.T) {
	for text, want := range map[string]string{
		"Jeg har ikke tid til det i dag, men måske i morgen.": "Danish",
		"سلام، حال شما چطور است؟ من خوبم.":                    "Persian",
		"Mae hi'n braf heddiw yn y dref":                      "Welsh",
		"Labas rytas, kaip sekasi šiandien":                   "Lithuanian",
		"Kumusta ka na ngayong araw":                          "Tagalog",
		"שלום עולם":                                           "Hebrew",
	} {
		if got := Likeliest(text, nil); got == nil || Name(got[0]) != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestLookAlikesReadAsThePlainSpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"zh", "25％", "25%"}, {"ar", "٥٠٪ ١٬٠٠٠ ٢٫٥", "50% 1,000 2.5"}, {"ja", "１，０００ ３．５ ＋５ １４：３０", "1,000 3.5 +5 14:30"}, {"tr", "％50", "%50"},
		{"th", "น\u0e4d\u0e49า เเละ ท\u0e48\u0e35", "น้ำ และ ที่"}, {"zh", "銀行 音樂", "银行 音乐"},
		{"zh", "qù nǐhǎo Zhōngguó xī'ān lv4 nu:3 nǎr ma0", "qu4 ni3hao3 zhong1guo2 xi1an1 lü4 nü3 nar3 ma5"}, {"zh", "qu4 ming2zhi4", "去 明智"},
		{"zh", "yi1dian3r5 na3rde5 ni³hao³ yi1ran2", "yi1dianr3 nar3de5 ni3hao3 yīrán"},
	} {
		odd, plain := read(t, c[0], c[1]), read(t, c[0], c[2])
		if !slices.EqualFunc(odd, plain, func(a, b lexicon.Word) bool {
			return a.Pronunciations != nil && reflect.DeepEqual(a.Pronunciations, b.Pronunciations)
		}) {
			t.Errorf("%s: %s is not read as %s", c[0], c[1], c[2])
		}
	}
}

func TestReadingsAreTheWordsSaid(t *testing.T) {
	for _, c := range [][3]string{
		{"en-GB", "Mr. Lee, 1920", "mister||nineteen twenty"}, {"de", "z.B. 21 Uhr", "zum Beispiel|einundzwanzig|"},
		{"fr", "10 000 amis", "dix mille| |"}, {"es", "10-15 km", "diez a quince|kilómetros"}, {"zh", "25%", "百分之二十五"},
	} {
		var got []string
		for _, word := range read(t, c[0], c[1]) {
			got = append(got, append(word.Readings, "")[0])
		}
		if strings.Join(got, "|") != c[2] {
			t.Errorf("%s: %s is said as %q", c[0], c[1], got)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, c := range [][3]string{
		{"en", "Uh", "filler"}, {"en", "er", "filler"}, {"de", "er", "function"}, {"de", "ähm", "filler"}, {"pt-BR", "um", "function"}, {"de", "um", "function"},
		{"en", "th-", "fragment"}, {"en-GB", "The", "function"}, {"en", "don’t", "function"}, {"en", "ill-disposed", "content"},
		{"fr", "qu'il", "function"}, {"fr", "l'homme", "content"}, {"zh", "的", "function"}, {"ka", "და", "content"}, {"my.rules", "um", "filler"},
	} {
		if got := ClassOf(c[0], c[1]); string(got) != c[2] {
			t.Errorf("%s: %s is %s", c[0], c[1], got)
		}
	}
}

// stored.rules is German's as an earlier release printed it. Never make it again.
func TestStoredRulesStillOpen(t *testing.T) {
	if words := read(t, "testdata/stored.rules", "Bücher 21 €"); !canSay(words, "byːçɐaɪnʊnttsvantsɪçɔʏʁoː") {
		t.Errorf("got %v", words)
	}
}

func TestEachLanguageIsDescribed(t *testing.T) {
	for _, d := range Describe() {
		if (d.Tried == "no") != (d.Code == Undetermined) || d.Code == "fr" && (d.Method != "G2P" || d.Dictionary.Words == 0 || d.Speech.Clips == 0) {
			t.Errorf("got %+v", d)
		}
	}
}
