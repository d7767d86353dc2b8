// Which tiers of a file hold speech.

package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/fault"
)

// speechTiers returns the tiers that u names, or else those that may be speech.
func (u Utterance) speechTiers(tiers []annotation.Tier) ([]annotation.Tier, error) {
	if u.SpeechTiers != "" {
		return u.chosenTiers(tiers)
	}
	return slices.DeleteFunc(slices.Clone(tiers), func(t annotation.Tier) bool { return t.Parent != "" || t.Coded || isCommentary(t.Name) }), nil
}

// chosenTiers returns the tiers that u names, or all. The files of a corpus
// differ in their speakers, so there one of the names will do.
func (u Utterance) chosenTiers(tiers []annotation.Tier) ([]annotation.Tier, error) {
	if u.SpeechTiers == "" {
		return tiers, nil
	}
	wanted := strings.Split(u.SpeechTiers, ",")
	if slices.ContainsFunc(tiers, func(t annotation.Tier) bool { return t.Name == u.SpeechTiers }) {
		wanted = []string{u.SpeechTiers} // a name with a comma
	}
	found := map[string]bool{}
	var chosen []annotation.Tier
	for _, tier := range tiers {
		isChosen := false
		for _, name := range wanted {
			if matches(tier.Name, name) {
				isChosen, found[name] = true, true
			}
		}
		if isChosen {
			chosen = append(chosen, tier)
		}
	}
	for _, name := range wanted {
		if !found[name] && (!u.inCorpus || len(chosen) == 0) {
			return nil, fault.Remedy(fmt.Errorf("it has no tier named %.40q, but %s", strings.TrimSpace(name), tierNames(tiers)), "name the tiers that hold speech", "--speech-tiers")
		}
	}
	return chosen, nil
}

// matches compares a tier's name with one in which a * stands for any text.
func matches(name, wanted string) bool {
	name, wanted = fold(strings.TrimSpace(name)), fold(strings.TrimSpace(wanted))
	prefix, suffix, hasStar := strings.Cut(wanted, "*")
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	return name == wanted || hasStar && hasPrefix && strings.HasSuffix(rest, suffix)
}

func tierNames(tiers []annotation.Tier) string {
	const most = 20
	var names []string
	for _, tier := range tiers[:min(len(tiers), most)] {
		names = append(names, fmt.Sprintf("%.40q", tier.Name))
	}
	if len(tiers) > most {
		names = append(names, "...")
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// isCommentary reports whether a tier's name says that nobody speaks its labels.
func isCommentary(name string) bool {
	if at := strings.LastIndex(name, " - "); at >= 0 {
		name = name[at+len(" - "):]
	}
	kind, _, hasSpeaker := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "@")
	if slices.Contains([]string{annotation.MarkTier, "warning", "warnings", "ref", "refs", "style"}, kind) || hasSpeaker && (kind == "ft" || kind == "nt") {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(kind, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "note", "comment", "translation", "glos", "glosse", "gl", "gesture", "gaze":
			return word != "gl" // FLEx names a gloss "gls"
		}
		return false
	})
}
