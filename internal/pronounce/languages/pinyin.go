package languages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
)

// Mandarin, whose word list gives Pinyin: Pinyin as typed, erhua, and syllables by name.

const (
	neutralTone = "5"
	// diminutives may join the syllable before them, as an r.
	diminutives = "儿兒"
)

// toneContours and toneAccents are those of the tones 1 to 4.
var toneContours, toneAccents = []string{"˥", "˧˥", "˨˩˦", "˥˩"}, []rune("\u0304\u0301\u030c\u0300")

func (l *Language) speaksPinyin() bool {
	return l.fitted != nil && l.rules.Settings["respell"] == "letters"
}

// pinyinSyllables has the toneless syllables of the word list, and pinyinNames gives each by its phones.
var pinyinSyllables = sync.OnceValue(func() (syllables []string) {
	for _, symbol := range builtIn("zh").fitted.Words.Phones() {
		if bare := strings.TrimRight(symbol, spelling.Digits); bare != symbol && strings.ContainsAny(bare, "aeiouü") {
			syllables = append(syllables, bare)
		}
	}
	slices.Sort(syllables)
	return slices.Compact(syllables)
})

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
	word = strings.NewReplacer("u:", "ü", "v", "ü").Replace(strings.ToLower(word))
	var letters []rune
	tones, breaks := map[int]string{}, map[int]bool{0: true} // by the number of letters before them
	for _, r := range norm.NFD.String(word) {
		switch accent := slices.Index(toneAccents, r); {
		case accent >= 0:
			tones[len(letters)] = strconv.Itoa(accent + 1)
		case '0' <= r && r <= '5' && !breaks[len(letters)]:
			tones[len(letters)], breaks[len(letters)] = strings.Replace(string(r), "0", neutralTone, 1), true
		case r == '\'' || r == '-':
			breaks[len(letters)] = true
		case r == '\u0308' && len(letters) > 0 && letters[len(letters)-1] == 'u':
			letters[len(letters)-1] = 'ü'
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
			if breaks[to] && string(letters[to:]) != "r" { // but na4r is nar4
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
	_, plain := slices.BinarySearch(pinyinSyllables(), name)
	_, withR := slices.BinarySearch(pinyinSyllables(), strings.TrimSuffix(name, "r"))
	return plain || withR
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
	found := r.rules.Pronounce(strings.Join(syllables, ""))
	return pronounce.Merge(found, r.english(word))
}

// withErhua offers each 儿 after another syllable as the end of that one, and first if it has no tone of its own.
func withErhua(key string, found [][]string) (all [][]string) {
	if !strings.ContainsAny(key, diminutives) || found == nil || !unicode.IsDigit(spelling.LastRune(found[0][0])) { // Japanese has the character too
		return found
	}
	characters := []rune(key)
	for _, syllables := range found {
		var joined []string
		for i, name := range syllables {
			if i == 0 || len(syllables) != len(characters) || !strings.ContainsRune(diminutives, characters[i]) {
				joined = append(joined, name)
				continue
			}
			before := joined[len(joined)-1]
			joined[len(joined)-1] = before[:len(before)-1] + "r" + before[len(before)-1:]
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
	var characters []string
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
		s.Label = known
		typed = append(typed, known)
	}
	syllable.Describe(syllables, phones)
	for i := range syllables {
		s := &syllables[i]
		s.Label = pinyinOf(phones[s.From:s.To], typed[len(typed)-len(syllables)+i])
		if s.Tone = strconv.Itoa(slices.Index(toneContours, s.Tone) + 1); s.Tone == "0" {
			s.Tone = neutralTone
		}
		if !toned {
			s.Tone = ""
		}
		s.Label += s.Tone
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
