// Package syllable parts a word's phones into syllables.
//
// Each vowel or syllabic consonant is a nucleus. Of the consonants between two
// nuclei, the later syllable takes the longest run that may begin one.
package syllable

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// NoStress is the stress of a syllable whose stress is not known.
const NoStress = -1

// Break, before a phone, starts a syllable there. So does a stress mark before a consonant.
const Break = "."

// A Syllable is phones[From:To] of a word.
type Syllable struct {
	From, To int
	Nucleus  int    // its first vowel, or its syllabic consonant
	Label    string // its phones, or in Mandarin its numbered Pinyin
	Text     string // its character, in Mandarin
	Stress   int    // 0, 1 for primary, 2 for secondary, or NoStress
	Tone     string // as its phones have it, or in Mandarin a digit; empty if it has none
}

// Phonotactics is what a language allows. A run of phones is their bare letters in the IPA, joined by +.
type Phonotactics struct {
	// Onsets are the runs that may begin a syllable, besides one consonant other than ŋ.
	// One such as "+j" may follow any of them.
	Onsets []string
	// Diphthongs are the pairs of vowels that make one nucleus, unless the second has the stress.
	Diphthongs []string
	// Syllabic are the consonants that may be a nucleus without being marked so.
	Syllabic []string
}

// A sound is a phone of a word.
type sound struct {
	phone.Phone
	letters, tone string
	stress        int
	opens         bool // a syllable is marked to start here
}

// soundsMet holds the sound of each spelling so far, since reading one is slow.
var soundsMet sync.Map

func soundsOf(phones []string) []sound {
	type spelling struct {
		symbol   string
		notation phone.Notation
	}
	notation := phone.NotationOfWord(phones)
	sounds := make([]sound, len(phones))
	for i, symbol := range phones {
		s, met := soundsMet.Load(spelling{symbol, notation})
		if !met {
			s, _ = soundsMet.LoadOrStore(spelling{symbol, notation}, soundOf(symbol, notation))
		}
		sounds[i] = s.(sound)
	}
	return sounds
}

func soundOf(symbol string, notation phone.Notation) sound {
	s := sound{stress: NoStress}
	symbol, s.opens = strings.CutPrefix(symbol, Break)
	s.Phone, _ = phone.Parse(symbol, notation)
	_, s.tone = phone.CutTone(symbol, notation)
	s.letters = phone.Letters(symbol)
	switch last := symbol[max(0, len(symbol)-1):]; {
	case notation == phone.ARPAbet:
		s.letters = phone.Letters(phone.ToIPA(symbol))
		s.stress = slices.Index([]string{"0", "1", "2"}, last)
	case strings.Contains(symbol, "ˈ"), strings.HasPrefix(symbol, "'"):
		s.stress = 1
	case strings.Contains(symbol, "ˌ"):
		s.stress = 2
	}
	if s.Class == phone.Unknown && strings.ContainsAny(symbol, "aeiouvAEIOU") { // such as Pinyin's iao3
		s.Class = phone.Vowel
	}
	s.opens = s.opens || s.stress > 0 && !s.Syllabic()
	return s
}

func runOf(sounds []sound) string {
	letters := make([]string, len(sounds))
	for i, s := range sounds {
		letters[i] = s.letters
	}
	return strings.Join(letters, "+")
}

func (s sound) sonority() int {
	switch s.Class {
	case phone.Closure, phone.Affricate:
		return int(phone.Stop)
	case phone.Aspirate:
		return int(phone.Fricative)
	case phone.Flap:
		return int(phone.Rhotic)
	}
	return int(s.Class)
}

// Suggested is for a language of which only some words are known. A syllable may begin as
// they do or, as in most languages, with an obstruent and a liquid.
func Suggested(words [][]string) Phonotactics {
	onsets := map[string]bool{}
	for _, phones := range words {
		sounds := soundsOf(phones)
		onset := sounds[:max(0, slices.IndexFunc(sounds, sound.Syllabic))]
		rises := true // in sonority, but for an s-like sound that opens it
		for i := 1; i < len(onset); i++ {
			rises = rises && (onset[i].sonority() > onset[i-1].sonority() || i == 1 && onset[0].Hisses())
		}
		if rises {
			onsets[runOf(onset)] = true
		}
	}
	for _, obstruent := range "pbtdkɡf" {
		for _, liquid := range "lrɾɹʁ" {
			if liquid != 'l' || obstruent != 't' && obstruent != 'd' {
				onsets[string(obstruent)+"+"+string(liquid)] = true
			}
		}
	}
	return Phonotactics{Onsets: slices.Collect(maps.Keys(onsets))}
}

// Split returns a word's syllables. A word with no nucleus, such as "shh", has none.
func (p Phonotactics) Split(phones []string) []Syllable {
	sounds := soundsOf(phones)
	p.markSyllabics(sounds)
	var syllables []Syllable
	coda := 0 // the first phone after the last nucleus
	for i, s := range sounds {
		if !s.Syllabic() {
			continue
		}
		if len(syllables) == 0 {
			syllables = append(syllables, Syllable{Nucleus: i})
		} else if last := syllables[len(syllables)-1]; coda < i || !p.isOneNucleus(sounds[last.Nucleus:i+1]) {
			syllables = append(syllables, Syllable{From: coda + p.codaLength(sounds[coda:i+1]), Nucleus: i})
		}
		coda = i + 1
	}
	return Describe(syllables, phones)
}

// markSyllabics marks each consonant that the language lets be a nucleus where it is more sonorous than its neighbours.
func (p Phonotactics) markSyllabics(sounds []sound) {
	for i, s := range sounds {
		rises := i > 0 && (sounds[i-1].sonority() < s.sonority() || sounds[i-1].Class == phone.Flap) ||
			i == 0 && len(sounds) > 1 && !slices.Contains(p.Onsets, runOf(sounds[:2]))
		if rises && (i+1 == len(sounds) || sounds[i+1].sonority() < s.sonority()) && slices.Contains(p.Syllabic, s.letters) {
			sounds[i].Class = phone.Vowel
		}
	}
}

// isOneNucleus is given neighbouring nuclei, of which all but the last are known to be one.
func (p Phonotactics) isOneNucleus(vowels []sound) bool {
	last := vowels[len(vowels)-1]
	switch {
	case last.opens || last.stress > 0 || last.Class != phone.Vowel:
		return false
	case last.tone != "": // a tone is written once in a syllable
		return !slices.ContainsFunc(vowels[:len(vowels)-1], func(s sound) bool { return s.tone != "" })
	}
	return slices.Contains(p.Diphthongs, runOf(vowels))
}

// codaLength is given the consonants between two nuclei, and the second nucleus.
func (p Phonotactics) codaLength(sounds []sound) int {
	if marked := slices.IndexFunc(sounds, func(s sound) bool { return s.opens }); marked >= 0 {
		return marked
	}
	consonants := sounds[:len(sounds)-1]
	for i := range consonants {
		onset := consonants[i:]
		if len(onset) > 1 && onset[0].Class == phone.Closure {
			onset = onset[1:]
		}
		if last := len(onset) - 1; last > 0 && slices.Contains(p.Onsets, "+"+onset[last].letters) && !slices.Contains(p.Onsets, runOf(onset)) {
			onset = onset[:last]
		}
		if len(onset) == 1 && onset[0].letters != "ŋ" || slices.Contains(p.Onsets, runOf(onset)) {
			return i
		}
	}
	return len(consonants)
}

// Whole returns a word as one syllable, with its most sonorous phone for the nucleus.
func Whole(phones []string) []Syllable {
	sounds := soundsOf(phones)
	peak := slices.MaxFunc(append(sounds, sound{}), func(a, b sound) int { return a.sonority() - b.sonority() })
	return Describe([]Syllable{{Nucleus: max(0, slices.Index(sounds, peak))}}, phones)
}

// TakeStress gives syllables that have no stress those of another pronunciation, if it has as many.
func TakeStress(syllables, other []Syllable) {
	for i := range syllables {
		if len(syllables) == len(other) && syllables[i].Stress == NoStress {
			syllables[i].Stress = other[i].Stress
		}
	}
}

// Describe completes syllables of which the start and the nucleus are given.
func Describe(syllables []Syllable, phones []string) []Syllable {
	sounds, unmarked, joint := soundsOf(phones), NoStress, ""
	if slices.ContainsFunc(sounds, func(s sound) bool { return s.stress != NoStress }) {
		unmarked = 0
	}
	if phone.NotationOfWord(phones) != phone.IPA {
		joint = " "
	}
	end := len(phones)
	for i, s := range slices.Backward(syllables) {
		s.To, s.Stress, s.Tone = end, unmarked, ""
		s.Label = strings.TrimPrefix(strings.Join(phones[s.From:s.To], joint), Break)
		for _, own := range sounds[s.From:s.To] {
			s.Stress = max(s.Stress, own.stress)
			s.Tone += own.tone
		}
		syllables[i], end = s, s.From
	}
	return syllables
}
