package timit

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
)

// maxDepth is how far below the root a speaker's folder may lie. LDC's download
// has it six down; the limit also ends any loop of links.
const maxDepth = 8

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
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	c := &Corpus{root: root}
	if err := c.walk(root, absolute, "", map[string]string{}); err != nil {
		return nil, err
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

// walk visits dir, which is at prefix below the root. seen maps the utterances
// found so far to their audio.
func (c *Corpus) walk(dir, absolute, prefix string, seen map[string]string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if code, ok := speakerCode(filepath.Base(absolute)); ok {
		c.addSpeaker(dir, prefix, files, seen, entry{
			Utterance: corpus.Utterance{Speaker: filepath.Base(absolute)}, code: code, section: sectionOf(absolute),
		})
	}
	if strings.Count(prefix, "/") >= maxDepth {
		return nil
	}
	for _, file := range files {
		name, isDir := file.Name(), file.IsDir()
		if file.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(dir, name))
			isDir = err == nil && target.IsDir()
		}
		if isDir && !strings.HasPrefix(name, ".") && name != "__MACOSX" {
			if err := c.walk(filepath.Join(dir, name), filepath.Join(absolute, name), path.Join(prefix, name), seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Corpus) addSpeaker(dir, prefix string, files []fs.DirEntry, seen map[string]string, speaker entry) {
	sounds, labels := map[string]string{}, map[string]string{}
	var sentences []string
	for _, file := range files {
		stem, extension, _ := strings.Cut(strings.ToLower(file.Name()), ".")
		switch {
		case !isSentence(stem):
			continue
		case extension == "phn":
			labels[stem] = file.Name()
		case audio.HasExtension(file.Name()):
			// The shortest name is the original, and a longer one its twin.
			if old := sounds[stem]; old == "" || len(file.Name()) < len(old) {
				sounds[stem] = file.Name()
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
			c.Problems = append(c.Problems, corpus.Problem{Path: filepath.Join(dir, cmp.Or(sound, label)), Err: problem})
			continue
		}
		e := speaker
		e.ID, e.sentence = path.Join(prefix, label[:len(sentence)]), sentence
		e.Audio, e.TranscriptFile = filepath.Join(dir, sound), filepath.Join(dir, label)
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
