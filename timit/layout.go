package timit

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/walk"
)

// Corpus is the part of TIMIT that was found in a folder.
type Corpus struct {
	// Problems lists recordings without a .phn file, .phn files without audio,
	// and second copies of an utterance. None of them is in a selection.
	Problems []corpus.Problem

	root    string
	entries []entry // sorted by ID
}

type entry struct {
	corpus.Utterance
	code     string // the speaker's, such as fvmh0
	sentence string // such as si836
	section  Split  // Train or Test where the folders say so
}

func (e entry) isSA() bool { return strings.HasPrefix(e.sentence, "sa") }

// Find lists the utterances below root. It knows LDC's layout,
// TRAIN/DR1/FVMH0/SA1.WAV in either letter case, and that of the free sample,
// dr1-fvmh0/sa1.wav. A RIFF twin such as SA1.WAV.wav is the same utterance. An
// utterance's speaker is the name of its folder.
func Find(root string) (*Corpus, error) {
	c := &Corpus{root: root}
	seen := map[string]string{} // the audio of each utterance found so far
	for _, dir := range walk.Tree(root) {
		absolute, err := filepath.Abs(dir.Path)
		if err := cmp.Or(dir.Err, err); err != nil {
			return nil, err
		}
		name := filepath.Base(absolute)
		if code, ok := speakerCode(name); ok {
			c.addSpeaker(dir, seen, entry{Utterance: corpus.Utterance{Speaker: name}, code: code, section: sectionOf(absolute)})
		}
	}
	if len(c.entries) == 0 && len(c.Problems) > 0 {
		return nil, fmt.Errorf("%s has no whole TIMIT utterance: %s: %w", root, c.Problems[0].Path, c.Problems[0].Err)
	}
	if len(c.entries) == 0 {
		return nil, fmt.Errorf("%s holds no TIMIT utterances; they are laid out as TRAIN/DR1/FVMH0/SI836.WAV or dr1-fvmh0/si836.wav, with a .phn file beside each", root)
	}
	slices.SortFunc(c.entries, func(a, b entry) int { return strings.Compare(a.ID, b.ID) })
	return c, nil
}

func (c *Corpus) addSpeaker(dir *walk.Folder, seen map[string]string, speaker entry) {
	sounds, labels := map[string]string{}, map[string]string{}
	var sentences []string
	for _, file := range slices.Concat(dir.Files, dir.Broken) {
		stem, extension, _ := strings.Cut(strings.ToLower(file), ".")
		switch {
		case !isSentence(stem):
			continue
		case extension == "phn":
			labels[stem] = file
		case audio.HasExtension(file):
			// The shortest name is the original, and a longer one its twin.
			if old := sounds[stem]; old == "" || len(file) < len(old) {
				sounds[stem] = file
			}
		default:
			continue
		}
		sentences = append(sentences, stem)
	}
	slices.Sort(sentences)
	for _, sentence := range slices.Compact(sentences) {
		sound, label, key := sounds[sentence], labels[sentence], speaker.code+"/"+sentence
		var problem error
		switch {
		case sound == "":
			problem = fmt.Errorf("there is no audio beside it; restore %s.wav", sentence)
		case label == "":
			problem = fmt.Errorf("there are no phone labels beside it; restore %s.phn", sentence)
		case seen[key] != "":
			problem = fmt.Errorf("it is a second copy of %s, and is counted once", seen[key])
		}
		if problem != nil {
			c.Problems = append(c.Problems, corpus.Problem{Path: dir.Join(cmp.Or(sound, label)), Err: problem})
			continue
		}
		e := speaker
		e.ID, e.sentence = path.Join(dir.ID, label[:len(sentence)]), sentence
		e.Audio, e.TranscriptFile = dir.Join(sound), dir.Join(label)
		seen[key] = e.Audio
		c.entries = append(c.entries, e)
	}
}

// speakerCode reads fvmh0 out of a folder named FVMH0 or dr1-fvmh0.
func speakerCode(folder string) (string, bool) {
	code := strings.ToLower(folder)
	if len(code) == len("dr1-fvmh0") && isDialect(code[:3]) {
		code = code[4:]
	}
	ok, _ := path.Match("[fm][a-z][a-z][a-z][0-9]", code)
	return code, ok
}

func isDialect(name string) bool {
	ok, _ := path.Match("dr[1-8]", strings.ToLower(name))
	return ok
}

func isSentence(stem string) bool {
	return len(stem) > 2 && stem[0] == 's' && strings.Contains("aix", stem[1:2]) &&
		strings.Trim(stem[2:], "0123456789") == ""
}

// sectionOf reads TRAIN or TEST out of the path of a speaker's folder in LDC's layout.
func sectionOf(speakerDir string) Split {
	dialect := filepath.Dir(speakerDir)
	section := Split(strings.ToLower(filepath.Base(filepath.Dir(dialect))))
	if isDialect(filepath.Base(dialect)) && (section == Train || section == Test) {
		return section
	}
	return ""
}
