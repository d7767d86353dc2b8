// What the formats that list speakers' utterances share.

package corpus

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/internal/text/transcript"
)

var errNoLabels = errors.New("it has no labels; write down what is said")

// tiersOfTurns gives each speaker who says something a tier.
func tiersOfTurns(turns []Turn) *annotation.Annotation {
	source := &annotation.Annotation{}
	places := map[string]int{}
	for _, turn := range slices.SortedStableFunc(slices.Values(turns), byStart) {
		if turn.Text == "" {
			continue
		}
		if _, known := places[turn.Speaker]; !known {
			places[turn.Speaker] = len(source.Tiers)
			source.Tiers = append(source.Tiers, annotation.Tier{Name: turn.Speaker})
		}
		tier := &source.Tiers[places[turn.Speaker]]
		tier.Intervals = append(tier.Intervals, annotation.Interval{Label: turn.Text, Start: turn.Start, End: turn.End})
		source.Duration = max(source.Duration, turn.End)
	}
	return source
}

func byStart(a, b Turn) int { return cmp.Compare(a.Start, b.Start) }

// fromTurns takes for speech the speakers that choose does.
func (d document) fromTurns(turns []Turn, choose func([]annotation.Tier) ([]annotation.Tier, error)) (Transcript, error) {
	t := *d.crop(tiersOfTurns(turns))
	t.Input = d.input
	tiers, err := choose(t.Tiers)
	for _, tier := range tiers {
		for _, i := range tier.Intervals {
			t.Turns = append(t.Turns, Turn{Speaker: tier.Name, Text: i.Label, Start: i.Start, End: i.End})
		}
	}
	if len(t.Turns) == 0 {
		return Transcript{}, cmp.Or(err, errNoLabels)
	}
	slices.SortStableFunc(t.Turns, byStart)
	return t, nil
}

// fromUntimedTurns makes running text, with a speaker's label on each line.
func (d document) fromUntimedTurns(turns []Turn) (Transcript, error) {
	tiers, err := d.chosenTiers(tiersOfTurns(turns).Tiers)
	chosen := map[string]bool{}
	for _, tier := range tiers {
		chosen[tier.Name] = true
	}
	turns = slices.DeleteFunc(turns, func(turn Turn) bool { return !chosen[turn.Speaker] })
	return Transcript{Text: dialogueText(turns), Input: d.input}, err
}

// dialogueText has a line for each turn, with its speaker's label if it has one.
func dialogueText(turns []Turn) string {
	var lines []string
	for _, turn := range turns {
		line, name := oneLine(turn.Text), turn.Speaker
		if _, isNumber := textfile.Number(name); isNumber {
			name = "Speaker " + name
		}
		if line != "" {
			lines = append(lines, transcript.Labelled(name, line))
		}
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// languageCode gives the BCP 47 form of a code in a file, such as CHAT's "eng", or "".
func languageCode(code string) string {
	tag, err := language.Parse(strings.Trim(norm.NFKC.String(code), ". \t\n"))
	if err != nil || tag.IsRoot() {
		return ""
	}
	return tag.String()
}
