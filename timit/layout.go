package timit

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/taualign/taualign/corpus"
)

// Corpus is the part of TIMIT that was found in a folder.
type Corpus struct {
	// Problems lists recordings without a .phn file, labels without audio,
	// and second copies of an utterance. None of them is in a selection.
	Problems []corpus.Problem

	root    string
	entries []entry // sorted by ID
}

type entry struct {
	corpus.Utterance
	section  Split  // Train or Test where the folders say so
	code     string // the speaker's, such as fvmh0
	sentence string // such as si836
}

// Find lists the utterances below root. It knows LDC's layout,
// TRAIN/DR1/FVMH0/SA1.WAV in either letter case, and that of the free sample,
// dr1-fvmh0/sa1.wav. A RIFF twin such as SA1.WAV.wav is the same utterance. An
// utterance's speaker is the name of its folder.
func Find(root string) (*Corpus, error) {
	found, err := corpus.Scan(root, corpus.Options{Prefer: []string{".phn"}})
	if err != nil {
		return nil, err
	}
	layout := regexp.MustCompile(`(?:/(train|test)/dr[1-8])?/(?:dr[1-8].)?([fm][a-z]{3}\d)/(s[aix]\d+)\.[^/]*$`)
	placeOf := func(path string) []string {
		absolute, _ := filepath.Abs(path)
		return layout.FindStringSubmatch(strings.ToLower(filepath.ToSlash(absolute)))
	}
	c := &Corpus{root: root}
	for _, p := range found.Problems {
		if placeOf(p.Path) != nil {
			c.Problems = append(c.Problems, p)
		}
	}
	seen := map[string]string{} // the audio of each utterance found so far
	for _, u := range found.Utterances {
		switch place := placeOf(u.Audio); {
		case place == nil:
		case !strings.EqualFold(filepath.Ext(u.TranscriptFile), ".phn"):
			c.Problems = append(c.Problems, corpus.Problem{Path: u.Audio, Err: fmt.Errorf("there are no phone labels beside it; restore %s.phn", place[3])})
		case seen[place[2]+place[3]] != "":
			c.Problems = append(c.Problems, corpus.Problem{Path: u.Audio, Err: fmt.Errorf("it is a second copy of %s, and is counted once", seen[place[2]+place[3]])})
		default:
			seen[place[2]+place[3]] = u.Audio
			c.entries = append(c.entries, entry{u, Split(place[1]), place[2], place[3]})
		}
	}
	if len(c.entries) == 0 {
		return nil, fmt.Errorf("%s holds no whole TIMIT utterance; they are laid out as TRAIN/DR1/FVMH0/SI836.WAV or dr1-fvmh0/si836.wav, with a .phn file beside each", root)
	}
	return c, nil
}

// speakerCode reads fvmh0 out of TRAIN/DR1/FVMH0 or dr1-fvmh0.
func speakerCode(folder string) string {
	code := strings.ToLower(folder[strings.LastIndexAny(folder, `/\`)+1:])
	if isSample, _ := filepath.Match("dr[1-8]??????", code); isSample {
		return code[len("dr1-"):]
	}
	return code
}
