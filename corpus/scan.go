// Scan walks a tree once, pairing the files of each folder by name. Manifests
// are read last, and claim the recordings they list. Time and memory are linear
// in the number of files.

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
)

// Scan lists the corpus in a folder and the folders below it, or in a manifest:
// a CSV, TSV or JSON-lines file, Kaldi's wav.scp or LibriSpeech's .trans.txt. It opens no
// audio. It fails only if root cannot be read; what is wrong with single files
// goes into Problems.
func Scan(root string, o Options) (*Corpus, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, withoutPath(err))
	}
	s := &scanner{options: o, claimed: map[string]bool{}, realDirs: map[string]string{}}
	if info.IsDir() {
		err = s.scanTree(root, o.Exclude)
	} else {
		err = s.scanManifest(root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	for i := range s.Utterances {
		s.Utterances[i].SpeechTiers = o.SpeechTiers
		s.Utterances[i].Encoding = o.Encoding
		s.Utterances[i].inCorpus = true
	}
	sortAndSeparate(s.Utterances)
	slices.SortStableFunc(s.Problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return &s.Corpus, nil
}

type scanner struct {
	Corpus
	options    Options
	recordings []recording
	orphans    []file          // transcripts without audio
	manifests  []file          // and files that may be manifests
	claimed    map[string]bool // the real paths of the files that manifests name
	realDirs   map[string]string
}

type file struct {
	*walk.Folder
	name string
}

func (f file) path() string { return f.Join(f.name) }

// recording is an audio file and what was found for it.
type recording struct {
	file
	transcript string
	rival      string
	err        error
	listed     *listing
}

func (s *scanner) problem(path string, err error) {
	s.Problems = append(s.Problems, Problem{path, err})
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// causeOf drops the path with which an error of textfile or annotation begins.
func causeOf(err error) error { return cmp.Or(errors.Unwrap(err), err) }

func (s *scanner) scanTree(root string, exclude []string) error {
	for _, dir := range walk.Tree(root, exclude...) {
		if dir.Err != nil && dir.ID == "" {
			return withoutPath(dir.Err)
		} else if dir.Err != nil {
			s.problem(dir.Path, fmt.Errorf("the folder cannot be read: %w", withoutPath(dir.Err)))
		}
		for i, name := range slices.Concat(dir.Broken, dir.Others) {
			if audio.HasExtension(name) || walk.Rank(name) >= 0 || i < len(dir.Broken) && filepath.Ext(name) == "" {
				s.problem(dir.Join(name), errors.New("it is a broken link, a pipe or a device; put the file itself there"))
			}
		}
		s.pairFiles(dir)
	}
	s.pairAcrossFolders()
	for _, manifest := range s.manifests {
		if s.isClaimed(manifest) {
			continue
		}
		if err := s.readManifest(manifest); err != nil && !errors.Is(err, errNotManifest) {
			s.problem(manifest.path(), err)
		}
	}
	s.account()
	return nil
}

// pairAcrossFolders gives the recordings without a transcript those of a parallel tree.
func (s *scanner) pairAcrossFolders() {
	hasTree := map[*walk.Folder]bool{}
	for i := range s.recordings {
		r := &s.recordings[i]
		if _, known := hasTree[r.Folder]; !known {
			hasTree[r.Folder] = len(parallelFolders(r.Path)) > 0
		}
		if r.transcript == "" && r.err == nil && hasTree[r.Folder] {
			r.transcript = parallelTranscript(r.path())
			if r.transcript != "" {
				s.claim(r.transcript)
			}
		}
	}
}

func (s *scanner) isClaimed(f file) bool {
	return len(s.claimed) > 0 && s.claimed[filepath.Join(f.Real, f.name)]
}

// pairFiles sorts out the files of one folder.
func (s *scanner) pairFiles(dir *walk.Folder) {
	names := dir.Files
	texts := transcriptsIn(names)
	paired := make(map[string]bool, len(texts))
	for _, name := range names {
		if !audio.HasExtension(name) {
			continue
		}
		// Of TIMIT's SA1.WAV and its converted twin SA1.WAV.wav, the original stands for both.
		if original := strings.TrimSuffix(name, filepath.Ext(name)); original != stemOf(name) {
			if _, found := slices.BinarySearch(names, original); found {
				continue
			}
		}
		r := recording{file: file{dir, name}}
		candidates := texts.of(name)
		r.transcript, r.err = choose(dir.Path, candidates, s.options)
		r.rival = rivalOf(r.transcript, candidates)
		s.recordings = append(s.recordings, r)
		for _, candidate := range candidates {
			paired[stemOf(candidate)] = true
		}
	}
	var unpaired []string
	for _, name := range names {
		switch f := (file{dir, name}); {
		case paired[stemOf(name)] && walk.Rank(name) >= 0:
		case mayBeManifest(name):
			s.manifests = append(s.manifests, f)
		case walk.Rank(name) >= 0 && !isGeneric(name) && !isDocument(path.Join(dir.ID, name)):
			s.orphans, paired[stemOf(name)] = append(s.orphans, f), true
		default:
			unpaired = append(unpaired, name)
		}
	}
	if dir.ID == "" {
		s.findDictionary(dir.Path, unpaired)
	}
}

func (s *scanner) findDictionary(dir string, names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return dictionaryRank(name) < 0 })
	if len(names) == 0 {
		return
	}
	slices.SortStableFunc(names, func(a, b string) int { return dictionaryRank(a) - dictionaryRank(b) })
	s.Dictionary = filepath.Join(dir, names[0])
	for _, name := range names[1:] {
		if dictionaryRank(name) == dictionaryRank(names[0]) {
			s.problem(filepath.Join(dir, name), fmt.Errorf("this dictionary is not used, because %s is; join them, or name the right one dictionary.txt", names[0]))
		}
	}
}

// account makes an utterance or a problem of each file that no manifest claimed.
func (s *scanner) account() {
	s.Utterances = slices.Grow(s.Utterances, len(s.recordings))
	for _, r := range s.recordings {
		if r.transcript == "" && r.listed != nil {
			r.transcript = r.listed.path
		}
		switch {
		case s.isClaimed(r.file):
		case r.transcript == "":
			s.problem(r.path(), cmp.Or(r.err, noTranscript(r.name)))
		default:
			s.Utterances = append(s.Utterances, Utterance{
				ID: path.Join(r.ID, stemOf(r.name)), Speaker: r.speaker(),
				Audio: r.path(), TranscriptFile: r.transcript, listed: r.listed, rival: r.rival,
			})
		}
	}
	for _, f := range s.orphans {
		if !s.isClaimed(f) {
			s.problem(f.path(), fmt.Errorf("%w; put a recording beside it, named %s.wav or the like", ErrNoAudio, stemOf(f.name)))
		}
	}
}

// speakerOf returns a folder's name, also where its path is "." or "..".
func speakerOf(dir, real string) string {
	if name := filepath.Base(dir); name != "." && name != ".." {
		return name
	}
	return filepath.Base(real)
}
