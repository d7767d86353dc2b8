// Which tiers of a file hold speech.

package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/system/fault"
)

// speechTiers returns the tiers that o names, or else those that may be speech.
func (o Options) speechTiers(tiers []Tier) ([]Tier, error) {
	if o.SpeechTiers == "" {
		return slices.DeleteFunc(slices.Clone(tiers), func(t Tier) bool { return !t.maySpeak() && (o.Input != Phones || t.Level != PhoneTier) }), nil
	}
	wanted := strings.Split(o.SpeechTiers, ",")
	if slices.ContainsFunc(tiers, func(t Tier) bool { return t.Name == o.SpeechTiers }) {
		wanted = []string{o.SpeechTiers} // a name with a comma
	}
	chosen := slices.DeleteFunc(slices.Clone(tiers), func(t Tier) bool { return !slices.ContainsFunc(wanted, t.goesBy) })
	for _, name := range wanted {
		if len(chosen) == 0 || !o.AnySpeechTier && !slices.ContainsFunc(chosen, func(t Tier) bool { return t.goesBy(name) }) {
			return nil, nameSpeechTiers(fmt.Sprintf("it has no tier named %.40q, but", strings.TrimSpace(name)), tiers)
		}
	}
	return chosen, nil
}

// goesBy compares a tier's name with one in which a * stands for any text.
func (t Tier) goesBy(wanted string) bool {
	fold := func(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(name))) }
	name, wanted := fold(t.Name), fold(wanted)
	prefix, suffix, hasStar := strings.Cut(wanted, "*")
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	return name == wanted || hasStar && hasPrefix && strings.HasSuffix(rest, suffix)
}

func nameSpeechTiers(cause string, tiers []Tier) error {
	const most = 20
	var names []string
	for _, tier := range tiers[:min(len(tiers), most)] {
		names = append(names, fmt.Sprintf("%.40q", tier.Name))
	}
	if len(tiers) > most {
		names = append(names, "...")
	}
	return fault.Remedy(fmt.Errorf("%s %s", cause, cmp.Or(strings.Join(names, ", "), "none")), "name the tiers that hold speech", "--speech-tiers")
}

// maySpeak reports whether nothing says that a tier's labels are not spoken.
func (t Tier) maySpeak() bool {
	isSuperseded := strings.Contains(t.Name, "(given)") && !AreUtterances(t.Intervals)
	return t.Parent == "" && !t.Coded && !isCommentary(t.Name) && !isSuperseded
}

// asides are the tiers that aligning adds beside the levels of speech.
var asides = []string{MarkTier, BurstTier, RuleTier, warningTier}

// subject returns a tier's name in lower case, without its speaker.
func subject(name string) string {
	parts := strings.Split(strings.ToLower(name), speakerSeparator)
	return strings.TrimSpace(parts[len(parts)-1])
}

// isCommentary reports whether a tier's name says that nobody speaks its labels.
func isCommentary(name string) bool {
	kind, _, hasSpeaker := strings.Cut(subject(name), "@")
	if slices.Contains(asides, kind) || isAmong(kind, "warning ref refs style") || hasSpeaker && isAmong(kind, "ft nt") {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(kind, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return isAmong(word, "gloss gls") || isAmong(strings.TrimSuffix(word, "s"), "note comment translation glosse gesture gaze")
	})
}

// isDerived reports whether a tier is named, and in ELAN typed, as aligning makes it.
func (t Tier) isDerived() bool {
	level, speaker := t.role()
	isNamed := level != "" && t.Name == NewTier(level, speaker).Name || slices.Contains(asides, subject(t.Name))
	return isNamed && (t.eaf == nil || strings.HasPrefix(t.eaf.class, eafIndependent))
}

// dropDerived removes an earlier alignment, but for the tiers on which the user's own depend.
func (a *Annotation) dropDerived() {
	parents, needed := map[string]string{}, map[string]bool{}
	for _, tier := range a.Tiers {
		parents[tier.Name] = tier.Parent
	}
	for _, tier := range a.Tiers {
		for name := tier.Name; !tier.isDerived() && !needed[name]; name = parents[name] {
			needed[name] = true
		}
	}
	a.Tiers = slices.DeleteFunc(a.Tiers, func(t Tier) bool { return !needed[t.Name] })
}

// speakerOf returns who says an interval of a linked tier. One of utterances is named after its speaker.
func (t Tier) speakerOf(i Interval) string {
	if t.Level != "" {
		return cmp.Or(i.Speaker, t.Speaker)
	}
	return cmp.Or(i.Speaker, strings.TrimSpace(t.Name))
}

// AreUtterances reports whether a tier, whatever its name, holds utterances
// and not single words or phones.
func AreUtterances(intervals []Interval) bool {
	labelled, spaced := 0, 0
	for _, interval := range intervals {
		if !isPause(interval) {
			labelled++
		}
		if hasSpace(interval) {
			spaced++
		}
	}
	return spaced > 0 && 2*spaced >= labelled
}
