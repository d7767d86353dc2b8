// The JSON of Whisper, and of the programs built on it. Its times are often a
// second off, so only its text is used, a line for each segment.

package annotation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

type transcription struct {
	segment
	Language      string
	Segments      []segment       // Whisper, WhisperX and faster-whisper
	Chunks        []segment       // Transformers
	Transcription []segment       // whisper.cpp
	Speakers      json.RawMessage // the chunks again, by speaker; or mere names
	Result        struct{ Language string }
}

type segment struct {
	Text    *string
	Speaker any
	// A text beside a path is a manifest's row.
	Audio, Path   json.RawMessage
	AudioFilepath json.RawMessage `json:"audio_filepath"`
	FileName      json.RawMessage `json:"file_name"`
}

var opensAsOtherJSON = opens(`^(\[\s*)*\{\s*["'][^"'\n]*["']\s*:|^\[[\s\[\d.,]*"`)

// readWhisper takes one object, a bare list of segments, or one to a line.
func readWhisper(text string, o Options) (recordings, error) {
	text = textfile.WithoutNonFinite(strings.TrimSpace(text))
	if !strings.HasPrefix(strings.TrimLeft(text, "[ \t\n"), "{") && !json.Valid([]byte(text)) {
		return nil, errNotItsFormat
	}
	var file transcription
	decoder := json.NewDecoder(strings.NewReader(text))
	var first any = &file
	if text[0] == '[' {
		first = &file.Segments
	}
	err := decoder.Decode(first)
	if err == nil && decoder.More() {
		file = transcription{Language: file.Language, Segments: []segment{file.segment}}
	}
	for err == nil && decoder.More() {
		file.Segments = append(file.Segments, segment{})
		err = decoder.Decode(&file.Segments[len(file.Segments)-1])
	}
	segments := file.segments()
	if err != nil || segments == nil {
		return readJSON(text, o) // ours with its keys in another order, or what is wrong with it
	} else if row := segments[0]; len(slices.Concat(row.Audio, row.AudioFilepath, row.FileName, row.Path)) > 0 {
		return nil, refusal("a manifest", asManifest)
	}
	var turns []Turn
	for n, segment := range segments {
		if segment.Text == nil {
			return nil, fmt.Errorf(`it is JSON, but its segment %d has no "text", as Whisper's have; %s`, n+1, asText)
		} else if *segment.Text != "" {
			turns = append(turns, Turn{Speaker: textfile.Scalar(segment.Speaker), Text: *segment.Text})
		}
	}
	for _, c := range registered { // oTranscribe's text is HTML
		if len(turns) == 1 && c.detect(turns[0].Text) {
			return c.read(turns[0].Text, o)
		}
	}
	a := fromDialogue(joinedTokens(turns))
	a.Language = languageCode(cmp.Or(file.Language, file.Result.Language))
	return one(a, nil)
}

func (t transcription) segments() []segment {
	var bySpeaker []segment
	if json.Unmarshal(t.Speakers, &bySpeaker) == nil && len(bySpeaker) > 0 && bySpeaker[0].Text != nil {
		return bySpeaker
	}
	for _, segments := range [][]segment{t.Segments, t.Chunks, t.Transcription} {
		if len(segments) > 0 {
			return segments
		}
	}
	if t.Text != nil {
		return []segment{t.segment}
	}
	return nil
}

// joinedTokens mends a file that was asked for a segment a word, or a token.
// There a word opens with a space, and the rest of one does not.
func joinedTokens(segments []Turn) []Turn {
	spaced := 0
	for _, segment := range segments {
		if len(strings.Fields(segment.Text)) > 1 {
			return segments
		} else if strings.HasPrefix(segment.Text, " ") {
			spaced++
		}
	}
	if 3*spaced < len(segments) {
		return segments
	}
	var turns []Turn
	for from, to := 0, 0; from < len(segments); from = to {
		var text strings.Builder
		for ; to < len(segments) && segments[to].Speaker == segments[from].Speaker; to++ {
			text.WriteString(segments[to].Text)
		}
		turns = append(turns, Turn{Speaker: segments[from].Speaker, Text: text.String()})
	}
	return turns
}
