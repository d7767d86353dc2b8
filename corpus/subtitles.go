package corpus

// Subtitles as transcripts. Their times are made for reading and are often a
// second off the speech, so only their text is used.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/subtitle"
)

// isMeetingLog reports the text that Teams exports: the times of a cue, with
// neither WebVTT's header nor SRT's commas, and then a line for the speaker.
func isMeetingLog(text string, file *subtitle.File) bool {
	return !subtitle.IsWebVTT(text) && !slices.ContainsFunc(file.Cues, func(cue subtitle.Cue) bool {
		return len(cue.Lines) < 2 || !strings.Contains(file.Lines[cue.Timing], ".") || cue.Timing > 0 && isTime(file.Lines[cue.Timing-1])
	})
}

func readSubtitles(d document) (Transcript, error) {
	file, err := subtitle.Parse(d.text)
	if err != nil {
		return Transcript{}, err
	} else if len(file.Cues) == 0 && !subtitle.Is(d.text) || isMeetingLog(d.text, file) {
		return Transcript{}, errNotItsFormat
	}
	var turns []Turn
	latest := ""
	for _, line := range file.SaidLines() {
		turn := Turn{Text: line.Text}
		if line.Voice != "" && line.Voice != latest {
			turn = Turn{Speaker: line.Voice, Text: strings.TrimPrefix(line.Text, line.Voice+": ")}
		}
		latest = cmp.Or(line.Voice, latest)
		turns = append(turns, turn)
	}
	t, err := d.prose(dialogueText(turns))
	t.Language = languageCode(file.Language)
	return t, err
}
