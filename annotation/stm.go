// NIST's STM: a line of "recording channel speaker start end [<labels>] text".

package annotation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

var (
	opensAsSTM = opens(`^(;;[^\n]*\s*)*\S+[ \t]+([A-B0-9]|NA)[ \t]+\S*[^\s\d.]\S*[ \t]+(0|\d+\.\d+)[ \t]+\d+\.\d+\s|^;;[^\n]*(LABEL|CATEGORY) "|` +
		`^(;;[^\n]*\s*)*((\S+ +){3}[\d.]+ +[\d.]+ +[^\s\d][^\n]*\n+){1,3}(\S+ +){3}\d+\.\d+ +\d+\.\d+ +[^\s\d]`)

	audioExtension = textfile.Pattern(`(?i)\.(wav|sph|flac|mp[34]|ogg|opus|m4a|aiff?)$`)

	stmAlternatives = textfile.Pattern(`\{([^{}/]*)/[^{}]*\}`) // the innermost
	stmHesitation   = textfile.Pattern(`\(?%(\w+)\)?`)
	// TED-LIUM numbers a word's pronunciations, and marks pauses.
	stmUnsaid = textfile.Pattern(`\b\(\d\)|<sil>|(^| )@( |$)`)
)

// maxSTMDepth is how deep alternatives may nest.
const maxSTMDepth = 8

func readSTM(text string, _ Options) (recordings, error) {
	turns, channels := map[string][]Turn{}, map[string][]string{}
	for number, line := range textfile.Lines(text) {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, ";;") {
			continue
		} else if len(fields) < 5 {
			return nil, atLine(number, "it is not a recording, a channel, a speaker, a start, an end and the text")
		}
		start, startOK := textfile.Number(fields[3])
		end, endOK := textfile.Number(fields[4])
		if !startOK || !endOK || start < 0 || checkTimes(start, end) != nil {
			return nil, atLine(number, "%.20q to %.20q is no stretch of a recording in seconds; correct the times", fields[3], fields[4])
		}
		name := audioExtension().ReplaceAllString(fields[0], "")
		turns[name] = append(turns[name], Turn{Speaker: fields[2], Text: stmText(fields[5:]), Start: start, End: end})
		channels[name] = append(channels[name], fields[1])
	}
	all := recordings{}
	for name := range turns {
		setChannels(turns[name], channels[name])
		all[name] = fromTurns(turns[name])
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

// setChannels also tells apart speakers of one name on two channels. A file that
// names only the first says nothing by it, since one is always required.
func setChannels(turns []Turn, channels []string) {
	first, isShared := map[string]string{}, map[string]bool{}
	lowest, highest := 1, 0
	for i, turn := range turns {
		first[turn.Speaker] = cmp.Or(first[turn.Speaker], channels[i])
		isShared[turn.Speaker] = isShared[turn.Speaker] || first[turn.Speaker] != channels[i]
		channel, _ := textfile.Channel(channels[i])
		lowest, highest = min(lowest, channel), max(highest, channel)
	}
	for i, turn := range turns {
		if isShared[turn.Speaker] {
			turns[i].Speaker += "-" + channels[i]
		}
		if lowest >= 1 && highest >= 2 {
			turns[i].Channel, _ = textfile.Channel(channels[i])
		}
	}
}
