// Kaldi's data folder: wav.scp names the recordings, text the utterances, and
// the optional segments and utt2spk give their times and speakers.

package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

const kaldiAudio = "wav.scp"

// entry is a line of "key value".
type entry struct {
	line       int
	key, value string
}

// kaldiTable is one of the files, with the first entry for each key.
type kaldiTable struct {
	path    string
	entries []entry
	values  map[string]string // nil if there is no such file
}

func (s *scanner) parseKaldiTable(path, text string) kaldiTable {
	table := kaldiTable{path: path, values: map[string]string{}}
	for number, line := range textfile.Lines(text) {
		e := entry{line: number}
		e.key, e.value = textfile.CutField(line)
		if _, seen := table.values[e.key]; seen {
			s.lineProblem(path, e.line, "%.80q comes a second time; keep one", e.key)
		} else {
			table.entries, table.values[e.key] = append(table.entries, e), e.value
		}
	}
	return table
}

func (s *scanner) readKaldi(manifest file, scp string) error {
	var text, segments, speakers kaldiTable
	for _, part := range []struct {
		name  string
		table *kaldiTable
	}{{"text", &text}, {"segments", &segments}, {"utt2spk", &speakers}} {
		if path := (file{manifest.Folder, part.name}).path(); isFile(path) {
			content, err := textfile.Encoding(s.options.Encoding).Read(path)
			if err != nil {
				return err
			}
			*part.table = s.parseKaldiTable(path, content)
		}
	}
	if text.values == nil {
		return errors.New(`there is no file named "text" beside it; add one, with a line of "utterance words..." for each`)
	}
	recordings := s.parseKaldiTable(manifest.path(), scp)
	audioPaths := s.locateKaldiAudio(manifest, recordings)
	utterances := recordings
	if segments.values != nil {
		utterances = segments
	}
	used := map[string]bool{}
	for _, e := range utterances.entries {
		u, recording := Utterance{Speaker: speakers.values[e.key], Text: text.values[e.key]}, e.key
		var err error
		if segments.values != nil {
			recording, err = parseSegment(e.value, &u)
		}
		used[recording], u.Audio = true, audioPaths[recording]
		switch {
		case err != nil:
			s.lineProblem(utterances.path, e.line, "%.80q: %w", e.key, err)
		case u.Audio == "" && segments.values != nil:
			s.lineProblem(utterances.path, e.line, "%.80q is cut from %.80q, for which %s names no usable file", e.key, recording, manifest.name)
		case u.Audio == "": // reported with its recording
		case u.Text == "":
			s.lineProblem(utterances.path, e.line, `%.80q has no words in the file "text"; add them`, e.key)
		default:
			s.add(manifest, e.key, u)
		}
	}
	for _, e := range text.entries {
		if _, ok := utterances.values[e.key]; !ok {
			s.lineProblem(text.path, e.line, "%.80q has no audio; add it to %s", e.key, filepath.Base(utterances.path))
		}
	}
	for _, e := range recordings.entries {
		if !used[e.key] && audioPaths[e.key] != "" {
			s.lineProblem(recordings.path, e.line, `%.80q has no utterance in the file "segments"; add one`, e.key)
		}
	}
	return nil
}

func (s *scanner) locateKaldiAudio(manifest file, recordings kaldiTable) map[string]string {
	// Kaldi's paths start from the recipe's folder, two above data/train.
	dir := manifest.Path
	dirs := []string{dir, filepath.Join(dir, ".."), filepath.Join(dir, "..", ".."), "."}
	paths := make(map[string]string, len(recordings.entries))
	for _, e := range recordings.entries {
		if strings.HasSuffix(e.value, "|") || strings.HasPrefix(e.value, "|") {
			s.lineProblem(recordings.path, e.line, "%.80q is given by a command, which is never run; put the path of its audio file there", e.key)
		} else if path, ok := s.locate(strings.Trim(e.value, `"`), dirs...); ok {
			paths[e.key] = path
		} else {
			s.lineProblem(recordings.path, e.line, "there is no audio file %.200q for %.80q; correct the path", e.value, e.key)
		}
	}
	return paths
}

// parseSegment reads "recording start end [channel]" into u.
func parseSegment(value string, u *Utterance) (recording string, err error) {
	fields := strings.Fields(value)
	if len(fields) != 3 && len(fields) != 4 {
		return "", errors.New("a segment needs a recording, a start and an end")
	}
	if len(fields) == 4 {
		channel, err := strconv.ParseUint(fields[3], 10, 16)
		if err != nil {
			return fields[0], fmt.Errorf("%.40q is not a channel, counted from 0", fields[3])
		}
		u.Channel = int(channel) + 1
	}
	return fields[0], u.setTimes(fields[1], fields[2])
}

// setTimes reads a segment's times. An end that is empty or -1 is the recording's.
func (u *Utterance) setTimes(start, end string) (err error) {
	if start != "" {
		u.Start, err = textfile.Seconds(start)
		if err != nil {
			return err
		}
	}
	if end != "" {
		u.End, err = textfile.Seconds(end)
		if err != nil {
			return err
		}
	}
	toTheEnd := end == "" || u.End == -1
	if u.Start < 0 || !toTheEnd && u.End <= u.Start {
		return fmt.Errorf("%g s to %g s is no stretch of a recording; correct the times", u.Start, u.End)
	}
	u.End = max(u.End, 0)
	return nil
}
