package languages

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
)

// A word's syllables and its stress, by the language's settings.

// Syllables parts a word's phones.
func (l *Language) Syllables(word string, phones []string, suggested func() syllable.Phonotactics) []syllable.Syllable {
	allowed := syllable.Phonotactics{Onsets: l.phoneRuns("onsets")}
	if _, listed := l.rules.Settings["onsets"]; !listed {
		allowed = suggested()
	}
	allowed.Diphthongs, allowed.Syllabic = l.phoneRuns("diphthongs"), l.phoneRuns("syllabic")
	syllables := allowed.Split(l.withAccent(word, phones))
	if l.speaksPinyin() {
		return l.nameSyllables(word, phones, syllables)
	}
	stressed := slices.IndexFunc(syllables, func(s syllable.Syllable) bool { return s.Stress == 1 })
	syllables = syllable.Describe(syllables, phones)
	if stressed < 0 && !strings.ContainsAny(word, " -") {
		stressed = l.usualStress(l.key(word), len(syllables))
	}
	for i := 0; stressed >= 0 && i < len(syllables); i++ {
		syllables[i].Stress = max(0, syllables[i].Stress)
		if i == stressed {
			syllables[i].Stress = 1
		}
	}
	if l.respellsEnglish() {
		for _, american := range lexicon.English().Find(spelling.Fold(word)) {
			syllable.TakeStress(syllables, allowed.Split(american))
		}
	}
	return syllables
}

// phoneRuns reads a setting that lists runs of phones, such as "p+l s+t+r".
func (l *Language) phoneRuns(setting string) []string {
	return strings.Fields(strings.ReplaceAll(l.rules.Settings[setting], "g", "ɡ"))
}

// withAccent marks the stress on the vowel that the word's last accent is written on. The vowels up to it are counted by saying that much of the word.
func (l *Language) withAccent(word string, phones []string) []string {
	key := l.key(word)
	at := strings.LastIndexAny(key, strings.NewReplacer(" ", "", "◌", "").Replace(l.rules.Settings["accents"]))
	if at < 0 || strings.ContainsAny(word, " -") {
		return phones
	}
	_, size := utf8.DecodeRuneInString(key[at:])
	nuclei := func(letters string) []syllable.Syllable {
		return syllable.Phonotactics{}.Split(pronounce.Usual(l.letters(letters)))
	}
	own, vowels := syllable.Phonotactics{}.Split(phones), len(nuclei(key[:at+size]))
	if tail := nuclei(key[at+size:]); tail != nil && tail[0].Nucleus > 0 { // a G2P may count a glide as a vowel
		vowels = min(vowels, len(own)-1)
	}
	if 0 < vowels && vowels <= len(own) {
		phones = slices.Clone(phones)
		phones[own[vowels-1].Nucleus] = "ˈ" + phones[own[vowels-1].Nucleus]
	}
	return phones
}

// usualStress returns the stressed syllable by a setting such as "penultimate=a,e,o last", or -1.
func (l *Language) usualStress(key string, syllables int) int {
	for entry := range strings.FieldsSeq(l.rules.Settings["stress"]) {
		place, endings, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(strings.Split(endings, ","), func(ending string) bool { return strings.HasSuffix(key, ending) }) {
			return max(0, map[string]int{"last": syllables - 1, "penultimate": syllables - 2, "antepenultimate": syllables - 3}[place])
		}
	}
	return -1
}

// checkStress refuses a place that usualStress does not know.
func (l *Language) checkStress() error {
	places := []string{"first", "antepenultimate", "penultimate", "last"}
	for entry := range strings.FieldsSeq(l.rules.Settings["stress"]) {
		if place, _, _ := strings.Cut(entry, "="); !slices.Contains(places, place) {
			return fmt.Errorf("the stress cannot be on %.40q; write one of %s", place, strings.Join(places, ", "))
		}
	}
	return nil
}
