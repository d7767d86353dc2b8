// What the kinds of manifest share, and the two simplest: LibriSpeech's
// .trans.txt, and an MLF or CTM for a whole folder.

package corpus

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
)

var errNotManifest = errors.New(`it is not a manifest: it needs a header row with the columns "audio" and "text", JSON objects with those keys, or lines of "name|text"`)

var opensAsObject = textfile.Pattern(`^[\s\[]*\{\s*"`)

func isLibriSpeech(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".trans.txt") }

// mayBeManifest reports whether a file found in a folder is read as a manifest.
// Others must be named to Scan, since train.csv and all.csv list the same audio.
func mayBeManifest(name string) bool {
	switch strings.ToLower(name) {
	case kaldiAudio, "metadata.csv", "metadata.tsv", "manifest.csv", "manifest.tsv", "metadata.jsonl", "manifest.jsonl", "manifest.json":
		return true
	}
	return isLibriSpeech(name) || isListing(name)
}

// isListing reports whether a file may hold the labels of a whole folder.
func isListing(name string) bool {
	return slices.Contains([]string{".mlf", ".ctm", ".stm"}, extensionOf(name))
}

func (s *scanner) scanManifest(name string) error {
	if audio.HasExtension(name) {
		return errors.New("it is a recording; name a folder or a manifest")
	} else if isListing(name) {
		return errors.New("it names no audio files; put it in the folder with the audio, and name that folder")
	}
	dir := walk.List(filepath.Dir(name)) // one that cannot be listed merely brings no dictionary
	if err := s.readManifest(file{dir, filepath.Base(name)}); err != nil {
		return err
	} else if len(s.Utterances)+len(s.Problems) == 0 {
		return errors.New("it lists no recordings")
	}
	s.findDictionary(dir.Path, dir.Files)
	return nil
}

// A manifest is one that is being read.
type manifest struct {
	*scanner
	file
	audioDirs []string        // from which its paths may start
	lines     map[stretch]int // where it lists each
}

func (s *scanner) readManifest(f file) error {
	m := &manifest{scanner: s, file: f, lines: map[stretch]int{}}
	for _, sub := range []string{"", "wavs", "clips", "wav", "audio", ".."} {
		m.audioDirs = append(m.audioDirs, f.Join(sub))
	}
	if isListing(f.name) {
		return s.readListing(f)
	} else if extensionOf(f.name) == ".scp" {
		return m.readKaldi()
	}
	switch text, err := textfile.Encoding(s.options.Encoding).Read(f.path()); {
	case err != nil:
		return err
	case isLibriSpeech(f.name):
		m.readLibriSpeech(text)
		return nil
	case opensAsObject().MatchString(text) || strings.HasPrefix(extensionOf(f.name), ".json"):
		return m.readJSONLines(text)
	default:
		return m.readTable(text)
	}
}

func (s *scanner) lineProblem(path string, line int, format string, args ...any) {
	s.problem(path, textfile.AtLine(line, format, args...))
}

// locate finds the file that a manifest names, and claims it.
func (s *scanner) locate(name string, dirs ...string) string {
	path := find(name, dirs)
	if dir := filepath.Dir(path); path != "" {
		if s.realDirs[dir] == "" {
			s.realDirs[dir] = walk.RealPath(dir)
		}
		s.claimed[filepath.Join(s.realDirs[dir], filepath.Base(path))] = true
	}
	return path
}

// find returns the path of a file in the first of dirs that has it, or "". A
// name without an extension gets the usual ones of audio.
func find(name string, dirs []string) string {
	if name == "" {
		return ""
	}
	extensions := []string{""}
	if !audio.HasExtension(name) && annotation.Rank(name) < 0 {
		extensions = []string{".wav", ".flac", ".opus", ".mp3", ".ogg", ".sph", ".m4a", ".WAV", ""}
	}
	for _, spelling := range slices.Compact([]string{name, strings.ReplaceAll(name, `\`, "/")}) {
		for _, extension := range extensions {
			for _, dir := range dirs {
				path := filepath.Clean(spelling + extension)
				if !filepath.IsAbs(path) {
					path = filepath.Join(dir, path)
				}
				if isFile(path) {
					return path
				}
			}
		}
	}
	return ""
}

func (m *manifest) readLibriSpeech(text string) {
	for number, line := range textfile.Lines(text) {
		key, words := textfile.CutField(line)
		speaker, _, _ := strings.Cut(strings.ReplaceAll(key, "_", "-"), "-")
		m.addRow(m.path(), textfile.Header{"id", "text", "speaker"}, textfile.Row{Line: number, Cells: []string{key, words, speaker}})
	}
}

// readListing gives the recordings of an MLF, CTM or STM to the audio files that
// they name, in its folder or below. The name that shares the longest end with
// a file's path wins.
func (s *scanner) readListing(f file) error {
	all, err := annotation.ReadAll(f.path(), annotation.Options{Encoding: s.options.Encoding})
	byEnd := map[string][]*recording{}
	for i, r := range s.recordings {
		for _, end := range ends(r.ID) {
			if f.ID == "" || strings.HasPrefix(r.ID, f.ID+"/") {
				byEnd[end] = append(byEnd[end], &s.recordings[i])
			}
		}
	}
	wanted := (*annotation.Annotation).Phones // of the likes of words.ctm and phones.ctm
	if s.options.Input == annotation.Words {
		wanted = (*annotation.Annotation).Words
	}
	given := map[*recording]bool{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		var matches []*recording
		for rest := ends(name); len(rest) > 0 && matches == nil; rest = rest[1:] {
			matches = byEnd[rest[0]]
		}
		if len(matches) != 1 || given[matches[0]] {
			s.problem(f.path(), fmt.Errorf("the recording %.80q does not match exactly one audio file in this folder or below it", name))
			continue
		}
		r := matches[0]
		if given[r] = true; r.listed == nil || len(wanted(r.listed.labels)) == 0 && len(wanted(all[name])) > 0 {
			r.listed = &listing{f.path(), all[name]}
		}
	}
	return err
}

// ends returns a/b/c, b/c and c, with underscores for the spaces that a CTM cannot hold.
func ends(name string) (all []string) {
	for end, more := strings.ReplaceAll(name, " ", "_"), true; more; _, end, more = strings.Cut(end, "/") {
		all = append(all, end)
	}
	return all
}
