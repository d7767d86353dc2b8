package languages

import (
	"strings"
	"testing"
)

// syllablesOf shows each word's first pronunciation, with ' for the stress.
func syllablesOf(t *testing.T, code, text string) string {
	var words []string
	for _, word := range read(t, code, text) {
		var labels []string
		for _, s := range word.Syllables(word.Pronunciations[0]) {
			label := s.Text + strings.ReplaceAll(s.Label, "ˈ", "")
			if s.Stress == 1 {
				label = "'" + label
			}
			labels = append(labels, label)
		}
		words = append(words, strings.Join(labels, "."))
	}
	return strings.Join(words, " ")
}

func TestTextbookSyllables(t *testing.T) {
	for _, c := range [][3]string{
		{"en-GB", "extra singer approve", "'ɛk.stɹə 'sɪŋ.ə ə.'pɹuːv"},
		{"es", "hablar instrumento país aire canción atlas", "a.'βlaɾ ins.tɾu.'men.to pa.'is 'ai.ɾe kan.'θjon 'at.las"},
		{"fr", "patrie partir rester", "pa.tʁi paʁ.tiʁ ʁɛs.te"},
		{"de", "Fenster singen Bauer der Kinder", "fɛns.tɐ zɪŋ.ən baʊ.ɐ deːɐ kɪn.dɐ"},
		{"it", "aprile pasta perché", "a.pri.le pa.sta per.'ke"},
		{"cs", "vlk Brno", "'vl̩k 'br̩.no"},
		{"pl", "matka dobry", "'mat.ka 'dɔ.brɨ"},
		{"fi", "Suomi kaksi", "'suo.mi 'kɑk.si"},
		{"tr", "toprak", "top.ɾak"},
		{"sw", "mtoto kwenda", "m.'tɔ.tɔ 'kwɛ.nda"},
		{"ko", "한국어", "han.ɡu.ɡʌ"},
		{"zh", "天安门 今年 翻译 那儿 女儿 25", "天tian1.安an1.门men2 今jin1.年nian2 翻fan1.译yi4 那儿nar4 女nü3.儿er2 二er4.十shi2.五wu3"},
		{"zh", "fāngǎn fang1an4 lv4 wanr2 xiexie ni³ hao³ dian3r5", "fan1.gan3 fang1.an4 lü4 wanr2 xie.xie ni3 hao3 dianr3"},
		{"ipa", "dɪˈspoʊzd apla ap.la tɕia˥˩ m̀ sta kasta", "dɪ.'spoʊzd a.pla ap.la tɕia˥˩ m̀ sta ka.sta"},
	} {
		if got := syllablesOf(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[2])
		}
	}
}

func TestRulesOverrideTheOnsetsOfTheText(t *testing.T) {
	const letters = "[a k s t r] -> =\n"
	for rules, want := range map[string]string{
		letters:                               "sta ka.sta ka.tra",
		letters + "onsets: k+r\nstress: last": "'sta kas.'ta kat.'ra",
	} {
		if got := syllablesOf(t, rulesFile(t, rules), "sta kasta katra"); got != want {
			t.Errorf("%q: got %s, want %s", rules, got, want)
		}
	}
	if _, err := Open(rulesFile(t, letters+"stress: second")); err == nil {
		t.Error("an unknown place of the stress was taken")
	}
}

func TestSyllablesCoverEveryPronunciation(t *testing.T) {
	for _, row := range sentences(t) {
		for _, word := range read(t, row[0], row[1]) {
			for _, phones := range word.Pronunciations {
				end := 0
				for _, s := range word.Syllables(phones) {
					if s.From != end || s.Nucleus < s.From || s.Nucleus >= s.To {
						t.Errorf("%s: %v has %+v", row[0], phones, s)
					}
					end = s.To
				}
				if end != len(phones) && hasVowel(phones) {
					t.Errorf("%s: the syllables of %v end at %d", row[0], phones, end)
				}
			}
		}
	}
}
