package languages

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// Mandarin, whose word list gives Pinyin: Pinyin as typed, erhua, and syllables by name.

const (
	neutralTone = "5"
	// diminutives may join the syllable before them, as an r.
	diminutives = "儿兒"
)

// toneDigits gives the tone of a contour, or of an accent.
var toneDigits = map[string]string{"˥": "1", "˧˥": "2", "˨˩˦": "3", "˥˩": "4", "\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}

func (l *Language) speaksPinyin() bool {
	return l.fitted != nil && l.rules.Settings["respell"] == "letters"
}

// pinyinSyllables has the toneless syllables of the word list, and pinyinNames gives each by its phones.
var pinyinSyllables = sync.OnceValue(func() []string {
	bare := pronounce.Map(builtIn("zh").fitted.Words.Phones(), func(symbol string) string { return strings.TrimRight(symbol, spelling.Digits) })
	slices.Sort(bare)
	return slices.DeleteFunc(slices.Compact(bare), func(name string) bool { return name == Regular || !strings.ContainsAny(name, "aeiouü") })
})

// laterR finds an erhua that is typed after its syllable's tone, as in na3r and dian3r5.
var laterR = textfile.Pattern(`([0-5])r(?:[0-5]|$|([^aeiou]))`)

var pinyinNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range pinyinSyllables() {
		names[strings.Join(slices.Concat(builtIn("zh").rules.Pronounce(name)...), "")] = name
	}
	return names
})

// numberedPinyin parts a word of Pinyin into syllables that end in their tone's digit. It takes digits or accents, v or u: for ü, and an r
// for erhua. It is nil if the word is not Pinyin, and toned says whether any tone was typed.
func numberedPinyin(word string) (syllables []string, toned bool) {
	word = strings.NewReplacer("u:", "ü", "v", "ü", "u\u0308", "ü").Replace(norm.NFKD.String(strings.ToLower(word)))
	var letters []rune
	tones, breaks := map[int]string{}, map[int]bool{0: true} // by the number of letters before them
	for _, r := range laterR().ReplaceAllString(word, "r$1$2") {
		switch {
		case toneDigits[string(r)] != "":
			tones[len(letters)] = toneDigits[string(r)]
		case '0' <= r && r <= '5' && !breaks[len(letters)]:
			tones[len(letters)], breaks[len(letters)] = strings.Replace(string(r), "0", neutralTone, 1), true
		case r == '\'' || r == '-':
			breaks[len(letters)] = true
		default:
			letters = append(letters, r)
		}
	}
	return partPinyin(letters, tones, breaks), len(tones) > 0
}

// partPinyin takes the fewest syllables. One starts with a vowel only after a break, unless it must: fangan is fan gan.
func partPinyin(letters []rune, tones map[int]string, breaks map[int]bool) []string {
	const longest, vowelCost = len("zhuangr"), 3
	rest, costs := make([][]string, len(letters)+1), make([]int, len(letters)+1)
	for from := len(letters) - 1; from >= 0; from-- {
		tone := ""
		for to := from + 1; to <= min(from+longest, len(letters)) && len(tone+tones[to]) < 2; to++ {
			tone += tones[to]
			name, cost := string(letters[from:to]), costs[to]+1
			if strings.ContainsRune("aeo", letters[from]) && !breaks[from] {
				cost += vowelCost
			}
			if isPinyin(name) && (to == len(letters) || rest[to] != nil) && (rest[from] == nil || cost < costs[from]) {
				rest[from], costs[from] = append([]string{name + cmp.Or(tone, neutralTone)}, rest[to]...), cost
			}
			if breaks[to] {
				break
			}
		}
	}
	return rest[0]
}

func isPinyin(name string) bool {
	if strings.ContainsAny(name[:1], "jqxy") {
		name = strings.Replace(name, "ü", "u", 1)
	} else if name == "lue" || name == "nue" {
		name = name[:1] + "üe"
	}
	_, known := slices.BinarySearch(pinyinSyllables(), strings.TrimSuffix(name, "r"))
	return known
}

// pinyin reads a word of Pinyin. One without tones may also be English, and one in capitals is left to be spelled.
func (r *reader) pinyin(word string) [][]string {
	if !r.speaksPinyin() || !isLatin(spelling.FirstRune(word)) || spelling.IsCapitals(word) && len(word) < len("NI3") {
		return nil
	}
	syllables, toned := numberedPinyin(word)
	if syllables == nil || !toned && spelling.IsCapitals(word) {
		return nil
	}
	return pronounce.Merge(r.rules.Pronounce(strings.Join(syllables, "")), r.english(word))
}

// withErhua offers each 儿 after another syllable as the end of that one, and first if it has no tone of its own.
func withErhua(key string, found [][]string) (all [][]string) {
	if !strings.ContainsAny(key, diminutives) || found == nil || !unicode.IsDigit(spelling.LastRune(found[0][0])) { // Japanese has the character too
		return found
	}
	characters := []rune(key)
	for _, syllables := range found {
		joined := slices.Clone(syllables)
		for i := len(syllables) - 1; i > 0 && len(syllables) == len(characters); i-- {
			if tone := len(joined[i-1]) - 1; strings.ContainsRune(diminutives, characters[i]) {
				joined = slices.Replace(joined, i-1, i+1, joined[i-1][:tone]+"r"+joined[i-1][tone:])
			}
		}
		if slices.Contains(syllables, "er"+neutralTone) {
			all = pronounce.Merge(all, [][]string{joined})
		}
		all = pronounce.Merge(all, [][]string{syllables, joined})
	}
	return all
}

// nameSyllables gives Mandarin syllables their characters, Pinyin and tones.
func (l *Language) nameSyllables(word string, phones []string, syllables []syllable.Syllable) []syllable.Syllable {
	typed, toned := numberedPinyin(word)
	var characters, readings []string
	if spelling.Every(word, isHan) {
		characters, toned = strings.Split(word, ""), true
		if syllables == nil { // 嗯
			syllables = syllable.Whole(phones)
		}
	} else if typed == nil {
		return syllables
	}
	for at := len(characters) - 1; at > 0 && len(characters) > len(syllables); at-- {
		if strings.Contains(diminutives, characters[at]) {
			characters = slices.Replace(characters, at-1, at+1, characters[at-1]+characters[at])
		}
	}
	for i := range syllables {
		s, known := &syllables[i], ""
		if len(characters) == len(syllables) {
			s.Text = characters[i]
			known = strings.Join(slices.Concat(l.fitted.find(string(spelling.FirstRune(s.Text)))...), " ")
		} else if len(typed) == len(syllables) {
			known = typed[i]
		}
		// An n or an r between vowels ends a syllable, unless the next is known to start with it.
		initial := map[string]string{"n": " n", "ɻ": " r"}[phones[s.From]]
		if i > 0 && initial != "" && known != "" && !strings.Contains(" "+known, initial) {
			s.From++
		}
		readings = append(readings, known)
	}
	for i, s := range syllable.Describe(syllables, phones) {
		if s.Tone = cmp.Or(toneDigits[s.Tone], neutralTone); !toned && syllables[i].Tone == "" {
			s.Tone = ""
		}
		s.Label = pinyinOf(phones[s.From:s.To], readings[i]) + s.Tone
		syllables[i] = s
	}
	return syllables
}

// pinyinOf names a syllable's phones. Erhua, which hides the end of a syllable, and phones of another dictionary go by its known readings.
func pinyinOf(phones []string, known string) string {
	toneless := ""
	for _, symbol := range phones {
		base, _ := phone.CutTone(symbol, phone.IPA)
		toneless += base
	}
	usual, _, _ := strings.Cut(known, " ")
	usual = strings.TrimRight(usual, spelling.Digits)
	if strings.HasSuffix(toneless, "ɻ") && usual != "er" && usual != "" {
		return strings.TrimSuffix(usual, "r") + "r"
	}
	return cmp.Or(pinyinNames()[toneless], usual, toneless)
}
