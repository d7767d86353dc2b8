// NIST's STM: a line of "recording channel speaker start end [<labels>] text".

package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/text/textfile"
)

var (
	isSTM = opens(`^(;;[^\n]*\s*)*\S+[ \t]+([A-B0-9]|NA)[ \t]+\S*[^\s\d.]\S*[ \t]+(0|\d+\.\d+)[ \t]+\d+\.\d+\s|^;;[^\n]*(LABEL|CATEGORY) "|` +
		`^(;;[^\n]*\s*)*((\S+ +){3}[\d.]+ +[\d.]+ +[^\s\d][^\n]*\n+){1,3}(\S+ +){3}\d+\.\d+ +\d+\.\d+ +[^\s\d]`)

	stmAlternatives = pattern(`\{([^{}/]*)/[^{}]*\}`) // the innermost
	stmHesitation   = pattern(`\(?%(\w+)\)?`)
	// TED-LIUM numbers a word's pronunciations, and marks pauses.
	stmUnsaid = pattern(`\b\(\d\)|<sil>|(^| )@( |$)`)
)

// maxSTMDepth is how deep alternatives may nest.
const maxSTMDepth = 8

// An stmSegment is a turn, and its channel: any text, though mostly A and B, or 1 and 2.
type stmSegment struct {
	Turn
	channel string
}

// parseSTM returns the segments of each recording.
func parseSTM(text string) (map[string][]stmSegment, error) {
	all := map[string][]stmSegment{}
	for number, line := range textfile.Lines(text) {
		name, rest := textfile.CutField(line)
		if strings.HasPrefix(name, ";;") {
			continue
		}
		fields := strings.Fields(rest)
		if len(fields) < 4 {
			return nil, atLine(number, "it is not a recording, a channel, a speaker, a start, an end and the text")
		}
		start, startOK := textfile.Number(fields[2])
		end, endOK := textfile.Number(fields[3])
		if !startOK || !endOK || start < 0 || end < start {
			return nil, atLine(number, "%.20q to %.20q is no stretch of a recording in seconds; correct the times", fields[2], fields[3])
		}
		if audio.HasExtension(name) {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		all[name] = append(all[name], stmSegment{Turn{Speaker: fields[1], Text: stmText(fields[4:]), Start: start, End: end}, fields[0]})
	}
	return all, nil
}

func stmText(words []string) string {
	if len(words) > 0 && words[0][0] == '<' && !strings.EqualFold(words[0], "<unk>") {
		closed := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, ">") })
		words = words[closed+1:]
	}
	text := strings.Join(words, " ")
	if strings.EqualFold(text, "ignore_time_segment_in_scoring") {
		return ""
	}
	for depth := 0; depth < maxSTMDepth && stmAlternatives().MatchString(text); depth++ {
		text = stmAlternatives().ReplaceAllString(text, "$1")
	}
	text = stmHesitation().ReplaceAllString(text, "[$1]")
	return strings.Join(strings.Fields(stmUnsaid().ReplaceAllString(text, " ")), " ")
}

// stmTurns returns a recording's turns, and the speakers' channels. A file that
// names only the first says nothing by it, since one is always required.
func stmTurns(segments []stmSegment) (turns []Turn, channels map[string]int) {
	firstChannel, isShared := map[string]string{}, map[string]bool{}
	for _, s := range segments {
		firstChannel[s.Speaker] = cmp.Or(firstChannel[s.Speaker], s.channel)
		isShared[s.Speaker] = isShared[s.Speaker] || firstChannel[s.Speaker] != s.channel
	}
	channels = map[string]int{}
	lowest, highest := 1, 0
	for _, s := range segments {
		if isShared[s.Speaker] {
			s.Speaker += "-" + s.channel
		}
		turns = append(turns, s.Turn)
		channel, _ := channelNumber(s.channel)
		channels[s.Speaker] = channel
		lowest, highest = min(lowest, channel), max(highest, channel)
	}
	if lowest < 1 || highest < 2 {
		return turns, nil
	}
	return turns, channels
}

func readSTM(d document) (Transcript, error) {
	all, err := parseSTM(d.text)
	if err != nil {
		return Transcript{}, err
	}
	names := slices.Sorted(maps.Keys(all))
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return path.Base(name) != d.recordingName() })
	}
	if len(names) != 1 {
		return Transcript{}, fmt.Errorf("%d of its %d recordings go by the name %q, where one is needed", len(names), len(all), d.recordingName())
	}
	turns, channels := stmTurns(all[names[0]])
	t, err := d.fromTurns(turns, d.chosenTiers)
	for i, turn := range t.Turns {
		t.Turns[i].Channel = channels[turn.Speaker]
	}
	return t, err
}

// readSTMListing reads an STM for a whole folder.
func readSTMListing(path, encoding string) (map[string]*listing, error) {
	text, err := textfile.Encoding(encoding).Read(path)
	if err != nil {
		return nil, err
	}
	all, err := parseSTM(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	listings := map[string]*listing{}
	for name, segments := range all {
		turns, channels := stmTurns(segments)
		listings[name] = &listing{path, tiersOfTurns(turns), channels}
	}
	return listings, nil
}
