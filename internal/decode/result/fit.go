package result

// What was said: how well each phone and word fits.

import (
	"fmt"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/judge/goodness"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// No word of several phones is said at the crammed rate, and so its fit is scaled down.
const (
	leastCrammedPhones  = 4
	crammedPhoneSeconds = 0.02
	crammedFit          = 0.1
)

// judge gives each phone and word its fit, against the speech of its own speaker.
func (r *result) judge(segments []segment) {
	bySpeaker, speaker := map[string][]*segment{}, ""
	for i := range segments {
		if segments[i].InWord() {
			speaker = r.speakerOf(segments[i].Word)
		}
		bySpeaker[speaker] = append(bySpeaker[speaker], &segments[i])
	}
	for _, own := range bySpeaker {
		sounds := make([]goodness.Phone, len(own))
		for i, p := range own {
			sounds[i] = p.Sound
		}
		speech, wordStart := goodness.NewSpeech(sounds), 0
		for i, p := range own {
			p.fit = float32(speech.Phone(i))
			if i+1 == len(own) || own[i+1].Position <= 0 {
				own[wordStart].wordFit = float32(speech.Word(wordStart, i+1))
				if r.isCrammed(own[wordStart : i+1]) {
					own[wordStart].wordFit *= crammedFit
				}
				wordStart = i + 1
			}
		}
	}
}

// isCrammed reports whether a word's phones are shorter than anyone can say them,
// as when unspoken text was squeezed in. They have too few frames to fit poorly.
func (r *result) isCrammed(word []*segment) bool {
	seconds := r.Model.FrontEnd.Seconds(word[len(word)-1].Offset - word[0].Onset)
	return len(word) >= leastCrammedPhones && seconds < crammedPhoneSeconds*float64(len(word))
}

// Heard returns the phone that fits best in the place of one that fits poorly,
// spelled as its label is, or "".
func Heard(m *engine.Model, label string, sound goodness.Phone, fit float64) string {
	if fit >= goodness.Poor {
		return ""
	}
	// Lower-case ARPAbet of one letter is left to the IPA, which mostly agrees.
	_, isARPAbet := phone.Parse(label, phone.ARPAbet)
	isCapital := label != strings.ToLower(label)
	isARPAbet = isARPAbet && (isCapital || len(label) > 1)
	rival := int(sound.Rival)
	if isARPAbet {
		rival = int(sound.EnglishRival)
	}
	if rival < 0 {
		return ""
	}
	switch unit := m.Units[rival]; {
	case rival == inventory.Silence || unit.Notation != phone.ARPAbet:
		return unit.Symbol
	case !isARPAbet:
		return phone.ToIPA(unit.Symbol)
	case isCapital:
		return strings.ToUpper(unit.Symbol)
	default:
		return unit.Symbol
	}
}

// warnOfWrongWords gives one warning for each run of words that were plainly not said.
func (r *result) warnOfWrongWords() {
	isWrong := func(i int) bool { return i < len(r.words) && !r.words[i].Skipped && r.words[i].Fit < goodness.Wrong }
	var texts []string
	for i, word := range r.words {
		if !isWrong(i) {
			continue
		}
		texts = append(texts, word.Label)
		if !isWrong(i + 1) {
			message := fmt.Sprintf("%.80q does not sound like what was said; listen, and correct the transcript or the pronunciation", strings.Join(texts, " "))
			r.warn(annotation.WrongWord, r.words[i+1-len(texts)].Start, word.End, message)
			texts = nil
		}
	}
}
