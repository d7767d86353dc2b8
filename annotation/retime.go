package annotation

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/subtitle"
	"github.com/taualign/taualign/internal/text/textfile"
)

// Retime writes subtitles, the content of an SRT or WebVTT file, with the times
// of a, which is an alignment of their text. All else stays as it is, but that
// the encoding becomes UTF-8. Cues in which nothing was heard share the pause
// between their neighbours.
func Retime(w io.Writer, subtitles []byte, a *Annotation, o Options) error {
	text, err := textfile.Encoding(o.Encoding).Decode(subtitles)
	if err != nil {
		return err
	} else if !subtitle.Is(text) {
		return errors.New("only SRT and WebVTT subtitles can be given new times")
	}
	file, err := subtitle.Parse(text)
	if err != nil {
		return err
	}
	var texts []string
	for _, line := range file.SaidLines() {
		texts = append(texts, line.Text)
	}
	pieces, ok := cutLines(texts, nil, a.Words(), a.Marks())
	if !ok {
		return errors.New("the alignment is not one of these subtitles' words")
	}
	cues := make([]*cue, len(file.Cues))
	piecesAt := map[int][]piece{}
	for i, old := range file.Cues {
		var said []piece
		for _, line := range old.Lines {
			if !line.Carried {
				piecesAt[line.At], pieces = pieces[0], pieces[1:]
				said = append(said, piecesAt[line.At]...)
			}
		}
		cues[i] = newCue(said, 0)
	}
	schedule(cues, a.Duration)
	point := ","
	if subtitle.IsWebVTT(text) {
		point = "."
	}
	for i, old := range file.Cues {
		start, end := cues[i].milliseconds()
		timing := file.Lines[old.Timing]
		at := subtitle.Timing().FindStringSubmatchIndex(timing)
		file.Lines[old.Timing] = timing[:at[2]] + clock(start, point) + timing[at[3]:at[4]] + clock(end, point) + timing[at[5]:]
		for _, line := range old.Lines {
			file.Lines[line.At] = restamp(file.Lines[line.At], piecesAt[line.At], start, end)
		}
	}
	_, err = io.WriteString(w, likeOriginal(file.Lines, subtitles))
	return err
}

// restamp gives each time within a line that of the word after it.
func restamp(line string, pieces []piece, start, end int64) string {
	var out strings.Builder
	copied, passed := 0, 0 // passed counts the bytes of text, without spaces, up to pieces[0]
	reached, at := 0, start
	for _, stamp := range subtitle.Stamp().FindAllStringIndex(line, -1) {
		reached += len(strings.ReplaceAll(subtitle.Plain(line[copied:stamp[0]]), " ", ""))
		for len(pieces) > 0 && passed+len(pieces[0].text) <= reached {
			passed += len(pieces[0].text)
			pieces = pieces[1:]
		}
		next := end - 1
		if i := slices.IndexFunc(pieces, piece.isTimed); i >= 0 {
			next = units(pieces[i].start, 1000)
		}
		at = min(max(next, at+1), end-1)
		out.WriteString(line[copied:stamp[0]] + "<" + clock(at, ".") + ">")
		copied = stamp[1]
	}
	return out.String() + line[copied:]
}

// likeOriginal restores the line ends and the byte-order mark that decoding took away.
func likeOriginal(lines []string, original []byte) string {
	if old := bytes.Split(original, []byte("\n")); len(old) == len(lines) {
		for i := range lines { // ffmpeg mixes the two kinds
			if bytes.HasSuffix(bytes.Trim(old[i], "\x00"), []byte("\r")) {
				lines[i] += "\r"
			}
		}
	}
	text := strings.Join(lines, "\n")
	if bytes.HasPrefix(original, []byte("\uFEFF")) {
		text = "\uFEFF" + text
	}
	return text
}
