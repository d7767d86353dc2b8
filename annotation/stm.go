// NIST's STM: a line of "recording channel speaker start end [<labels>] text".

package annotation

import (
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

func readSTM(text string, o Options) (recordings, error) {
	if err := o.checkNISTLength(text, 5, len(text)); err != nil {
		return nil, err
	}
	byName := map[string][]Turn{}
	for number, line := range textfile.Lines(text) {
		if strings.HasPrefix(line, ";;") {
			continue
		}
		fields := textfile.Row{Cells: strings.Fields(line)}
		start, startOK := textfile.Number(fields.Cell(3))
		end, endOK := textfile.Number(fields.Cell(4))
		if !startOK || !endOK || start < 0 || checkTimes(start, end) != nil {
			return nil, atLine(number, "it is not a recording, a channel, a speaker, a start and a later end in seconds, and the text")
		}
		name := audioExtension().ReplaceAllString(fields.Cell(0), "")
		byName[name] = append(byName[name], Turn{Tier: fields.Cell(1), Speaker: fields.Cell(2), Text: stmText(fields.Cells[5:]), Start: start, End: end})
	}
	all := recordings{}
	for name, turns := range byName {
		setChannels(turns)
		all[name] = fromTurns(turns)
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

// setChannels takes them from the turns' tiers, and tells apart speakers of one name on
// two. A file that names only the first says nothing by it, since one is always required.
func setChannels(turns []Turn) {
	isShared := sharedNames(turns)
	lowest, highest := 1, 0
	for i, turn := range turns {
		turns[i].Channel, _ = textfile.Channel(turn.Tier)
		lowest, highest = min(lowest, turns[i].Channel), max(highest, turns[i].Channel)
		if isShared[turn.Speaker] {
			turns[i].Speaker += "-" + turn.Tier
		}
	}
	for i := 0; i < len(turns) && (lowest < 1 || highest < 2); i++ {
		turns[i].Channel = 0
	}
}
