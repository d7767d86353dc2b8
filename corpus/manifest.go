// What the kinds of manifest share, and the two simplest: LibriSpeech's
// .trans.txt, and an MLF or CTM for a whole folder.

package corpus

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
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
	}
	dir := walk.List(filepath.Dir(name)) // one that cannot be listed merely brings no dictionary
	manifest := file{dir, filepath.Base(name)}
	if isListing(name) {
		return errors.New("it names no audio files; put it in the folder with the audio, and name that folder")
	}
	if err := s.readManifest(manifest); err != nil {
		return err
	}
	if len(s.Utterances)+len(s.Problems) == 0 {
		return errors.New("it lists no recordings")
	}
	s.findDictionary(dir.Path, dir.Files)
	return nil
}

func (s *scanner) readManifest(manifest file) error {
	if isListing(manifest.name) {
		return s.readListing(manifest)
	}
	text, err := textfile.Encoding(s.options.Encoding).Read(manifest.path())
	switch {
	case err != nil:
		return causeOf(err)
	case extensionOf(manifest.name) == ".scp":
		return s.readKaldi(manifest, text)
	case isLibriSpeech(manifest.name):
		s.readLibriSpeech(manifest, text)
		return nil
	case opensAsObject().MatchString(text) || strings.HasPrefix(extensionOf(manifest.name), ".json"):
		return s.readJSONLines(manifest, text)
	}
	return s.readTable(manifest, text)
}

func (s *scanner) lineProblem(path string, line int, format string, args ...any) {
	s.problem(path, textfile.AtLine(line, format, args...))
}

// claim notes that a manifest accounts for a file.
func (s *scanner) claim(path string) {
	dir := filepath.Dir(path)
	if s.realDirs[dir] == "" {
		s.realDirs[dir] = walk.RealPath(dir)
	}
	s.claimed[filepath.Join(s.realDirs[dir], filepath.Base(path))] = true
}

// locate finds the file that a manifest names, and claims it.
func (s *scanner) locate(name string, dirs ...string) (string, bool) {
	path := find(name, dirs)
	if path != "" {
		s.claim(path)
	}
	return path, path != ""
}

// find returns the path of a file in the first of dirs that has it, or "". A
// name without an extension gets the usual ones of audio.
func find(name string, dirs []string) string {
	if name == "" {
		return ""
	}
	extensions := []string{""}
	if !audio.HasExtension(name) && walk.Rank(name) < 0 {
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

// add adds an utterance that a manifest lists under a name.
func (s *scanner) add(manifest file, name string, u Utterance) {
	u.ID = path.Join(manifest.ID, safeID(name))
	if u.Speaker == "" {
		dir := filepath.Dir(u.Audio)
		u.Speaker = speakerOf(dir, s.realDirs[dir])
	}
	s.Utterances = append(s.Utterances, u)
}

func (s *scanner) readLibriSpeech(manifest file, text string) {
	seen := map[string]bool{}
	for number, line := range textfile.Lines(text) {
		key, words := textfile.CutField(line)
		audioPath, found := s.locate(key, manifest.Path)
		switch {
		case !found:
			s.lineProblem(manifest.path(), number, "there is no audio for %.80q beside this file", key)
		case seen[key]:
			s.lineProblem(manifest.path(), number, "%.80q comes a second time; keep one", key)
		case words == "":
			s.lineProblem(manifest.path(), number, "%.80q has no text; write down what is said", key)
		default:
			speaker, _, _ := strings.Cut(strings.ReplaceAll(key, "_", "-"), "-")
			s.add(manifest, key, Utterance{Speaker: speaker, Audio: audioPath, Text: words})
		}
		seen[key] = true
	}
}

// readListing gives the recordings of an MLF, CTM or STM to the audio files that
// they name, in its folder or below. The name that shares the longest end with
// a file's path wins.
func (s *scanner) readListing(manifest file) error {
	listPath := manifest.path()
	all, err := annotation.ReadAll(listPath, annotation.Options{Encoding: s.options.Encoding})
	if err != nil {
		return causeOf(err)
	}
	const ambiguous = -1
	byEnd := map[string]int{}
	for i, r := range s.recordings {
		if manifest.ID == "" || strings.HasPrefix(r.ID+"/", manifest.ID+"/") {
			for end := range ends(path.Join(r.ID, stemOf(r.name))) {
				if _, seen := byEnd[end]; seen {
					byEnd[end] = ambiguous
				} else {
					byEnd[end] = i
				}
			}
		}
	}
	given := map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		match := ambiguous
		for end := range ends(name) {
			if i, ok := byEnd[end]; ok {
				match = i
				break
			}
		}
		if match == ambiguous || given[match] {
			s.problem(listPath, fmt.Errorf("the recording %.80q does not match exactly one audio file in this folder or below it", name))
			continue
		}
		given[match] = true
		if r := &s.recordings[match]; r.listed == nil || s.prefers(all[name], r.listed.labels) {
			r.listed = &listing{listPath, all[name]}
		}
	}
	return nil
}

// prefers chooses between the likes of words.ctm and phones.ctm.
func (s *scanner) prefers(labels, rival *annotation.Annotation) bool {
	if s.options.Input == Words {
		return len(rival.Words()) == 0 && len(labels.Words()) > 0
	}
	return len(rival.Phones()) == 0 && len(labels.Phones()) > 0
}

// ends yields a/b/c, b/c and c, with underscores for the spaces that a CTM cannot hold.
func ends(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end, more := strings.ReplaceAll(name, " ", "_"), true
		for more && yield(end) {
			_, end, more = strings.Cut(end, "/")
		}
	}
}
