// Kaldi's data folder: wav.scp names the recordings, text the utterances, and
// the optional segments and utt2spk give their times and speakers.

package corpus

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

const kaldiAudio = "wav.scp"

// kaldiTable is a file of lines of "key value".
type kaldiTable struct {
	path   string
	keys   []string
	lines  map[string]int // nil if there is no such file
	values map[string]string
}

func (m *manifest) kaldiTable(name string) (table kaldiTable, err error) {
	if table.path = m.Join(name); !isFile(table.path) {
		return table, nil
	}
	text, err := textfile.Encoding(m.options.Encoding).Read(table.path)
	table.lines, table.values = map[string]int{}, map[string]string{}
	for number, line := range textfile.Lines(text) {
		if key, value := textfile.CutField(line); table.lines[key] != 0 {
			m.lineProblem(table.path, number, "%.80q comes a second time; keep one", key)
		} else {
			table.keys, table.lines[key], table.values[key] = append(table.keys, key), number, value
		}
	}
	return table, err
}

func (m *manifest) readKaldi() error {
	recordings, recordingsErr := m.kaldiTable(m.name)
	text, textErr := m.kaldiTable("text")
	utterances, segmentsErr := m.kaldiTable("segments")
	speakers, speakersErr := m.kaldiTable("utt2spk")
	if err := cmp.Or(recordingsErr, textErr, segmentsErr, speakersErr); err != nil {
		return err
	} else if text.lines == nil {
		return errors.New(`there is no file named "text" beside it; add one, with a line of "utterance words..." for each`)
	} else if utterances.lines == nil {
		utterances.path, utterances.keys, utterances.lines = recordings.path, recordings.keys, recordings.lines
	}
	// Kaldi's paths start from the recipe's folder, two above data/train.
	m.audioDirs = []string{m.Path, m.Join(".."), m.Join("../.."), "."}
	header, used := textfile.Header{"id", "audio", "text", "speaker", "start", "end", "channel"}, map[string]bool{}
	for _, key := range utterances.keys {
		segment := textfile.Row{Cells: strings.Fields(cmp.Or(utterances.values[key], key))} // a recording, a start, an end and perhaps a channel
		source, channel, line := recordings.values[segment.Cell(0)], segment.Cell(3), utterances.lines[key]
		if number, err := strconv.Atoi(channel); err == nil { // Kaldi counts from 0
			channel = strconv.Itoa(number + 1)
		}
		switch used[segment.Cell(0)] = true; {
		case utterances.values != nil && (source == "" || len(segment.Cells) != 3 && len(segment.Cells) != 4):
			m.lineProblem(utterances.path, line, "%.80q needs a recording that %s names, a start and an end", key, m.name)
		case strings.Trim(source, "|") != source:
			m.lineProblem(utterances.path, line, "%.80q is given by a command, which is never run; put the path of its audio file in %s", key, m.name)
		default:
			cells := []string{key, strings.Trim(source, `"`), text.values[key], speakers.values[key], segment.Cell(1), segment.Cell(2), channel}
			m.addRow(utterances.path, header, textfile.Row{Line: line, Cells: cells})
		}
	}
	for _, key := range text.keys {
		if utterances.lines[key] == 0 {
			m.lineProblem(text.path, text.lines[key], "%.80q has no audio; add it to %s", key, filepath.Base(utterances.path))
		}
	}
	for _, key := range recordings.keys {
		if !used[key] {
			m.locate(recordings.values[key], m.audioDirs...) // so that its audio is not a second problem
			m.lineProblem(recordings.path, recordings.lines[key], `%.80q has no utterance in the file "segments"; add one`, key)
		}
	}
	return nil
}
