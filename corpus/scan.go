// Scan walks a tree once, pairing the files of each folder by name. Manifests
// are read last, and claim the recordings they list. Time and memory are linear
// in the number of files.

package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/walk"
)

// Scan lists the corpus in a folder and the folders below it, or in a manifest:
// a CSV, TSV or JSON-lines file, Kaldi's wav.scp or LibriSpeech's .trans.txt. It opens no
// audio. It fails only if root cannot be read; what is wrong with single files
// goes into Problems.
func Scan(root string, o Options) (*Corpus, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, fault.In(root, fault.Bare(err, root))
	}
	s := &scanner{options: o, claimed: map[string]bool{}, realDirs: map[string]string{}}
	if info.IsDir() {
		err = s.scanTree(root, o.Exclude)
	} else {
		err = s.scanManifest(root)
	}
	if err != nil {
		return nil, fault.In(root, err)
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
func (f file) real() string { return filepath.Join(f.Real, f.name) }

// recording is an audio file and what was found for it.
type recording struct {
	Utterance
	real string // its path without links
	err  error
}

func (s *scanner) problem(path string, err error) {
	s.Problems = append(s.Problems, Problem{path, fault.Bare(err, path)})
}

func (s *scanner) scanTree(root string, exclude []string) error {
	for _, dir := range walk.Tree(root, exclude...) {
		if dir.Err != nil && dir.ID == "" {
			return fault.Bare(dir.Err, dir.Path)
		} else if dir.Err != nil {
			s.problem(dir.Path, fmt.Errorf("the folder cannot be read: %w", fault.Bare(dir.Err, dir.Path)))
		}
		for i, name := range slices.Concat(dir.Broken, dir.Others) {
			if audio.HasExtension(name) || annotation.Rank(name) >= 0 || i < len(dir.Broken) && filepath.Ext(name) == "" {
				s.problem(dir.Join(name), errors.New("it is a broken link, a pipe or a device; put the file itself there"))
			}
		}
		s.pairFiles(dir)
	}
	for _, manifest := range s.manifests {
		if s.claimed[manifest.real()] {
			continue
		}
		if err := s.readManifest(manifest); err != nil && !errors.Is(err, errNotManifest) {
			s.problem(manifest.path(), err)
		}
	}
	s.account()
	return nil
}

// pairFiles sorts out the files of one folder.
func (s *scanner) pairFiles(dir *walk.Folder) {
	names := dir.Files
	texts, parallel := transcriptsIn(names), parallelFolders(dir.Path)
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
		candidates := texts.of(name)
		u, err := s.options.pair(file{dir, name}, candidates, parallel)
		if len(candidates) == 0 {
			s.locate(u.TranscriptFile, ".")
		}
		s.recordings = append(s.recordings, recording{u, file{dir, name}.real(), err})
		for _, candidate := range candidates {
			paired[stemOf(candidate)] = true
		}
	}
	var unpaired []string
	for _, name := range names {
		switch f := (file{dir, name}); {
		case paired[stemOf(name)] && annotation.Rank(name) >= 0:
		case mayBeManifest(name):
			s.manifests = append(s.manifests, f)
		case annotation.Rank(name) >= 0 && !isGeneric(name) && !isDocument(dir.ID, name):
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
	for _, r := range s.recordings {
		if r.TranscriptFile == "" && r.listed != nil {
			r.TranscriptFile = r.listed.path
		}
		switch {
		case s.claimed[r.real]:
		case r.TranscriptFile == "":
			s.problem(r.Audio, r.err)
		default:
			s.Utterances = append(s.Utterances, r.Utterance)
		}
	}
	for _, f := range s.orphans {
		if !s.claimed[f.real()] {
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
