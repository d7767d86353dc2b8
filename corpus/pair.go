// Which file is a recording's transcript. It lies beside it under the same name,
// but that LibriTTS has two texts, and VCTK a tree of texts beside its tree of audio.

package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
)

// holds returns what a file's name says it holds, or Auto.
func holds(path string) annotation.Input {
	switch extensionOf(path) {
	case ".phones", ".phn":
		return annotation.Phones
	case ".wrd", ".words":
		return annotation.Words
	}
	return annotation.Auto
}

// isGeneric reports whether a file of this name is often something other than a transcript.
func isGeneric(path string) bool { return annotation.Rank(path) >= annotation.Rank(".json") }

// isPreferred reports whether o puts a file before all others.
func (o Options) isPreferred(name string) bool {
	hasTiers := slices.Contains([]string{".textgrid", ".eaf", ".cha", ".stm"}, extensionOf(name))
	return hasTiers && o.SpeechTiers != "" || slices.Contains(o.Prefer, extensionOf(name))
}

// Find returns a recording with the transcript beside it: of the files with the
// same name, the first in the order of preference that holds what o asks for.
func Find(audioPath string, o Options) (Utterance, error) {
	folder, name := walk.List(filepath.Dir(audioPath)), filepath.Base(audioPath)
	if folder.Err != nil {
		return Utterance{}, fault.In(audioPath, fmt.Errorf("cannot look for its transcript: %w", folder.Err))
	}
	u, err := o.pair(file{folder, name}, transcriptsIn(slices.Concat(folder.Files, folder.Broken, folder.Others)).of(name), parallelFolders(folder.Path))
	u.Audio, u.Speaker, u.SpeechTiers, u.Encoding = audioPath, "", o.SpeechTiers, o.Encoding
	return u, fault.In(audioPath, err)
}

// pair gives a recording one of the candidates beside it, or else its text in a parallel folder.
func (o Options) pair(f file, candidates, parallel []string) (u Utterance, err error) {
	stem := stemOf(f.name)
	u = Utterance{ID: path.Join(f.ID, stem), Audio: f.path(), Speaker: speakerOf(f.Path, f.Real)}
	if len(candidates) > 0 {
		u.TranscriptFile, err = choose(f.Path, candidates, o)
	} else if len(parallel) > 0 {
		u.TranscriptFile = cmp.Or(find(stem+".txt", parallel), find(microphone().ReplaceAllString(stem, "")+".txt", parallel), find(stem+".stm", parallel))
	}
	if u.TranscriptFile == "" {
		return u, cmp.Or(err, fmt.Errorf("%w; put one beside it, named %s.txt, or name a manifest that lists it", ErrNoTranscript, stem))
	}
	if _, found := libriTTSStem(u.TranscriptFile); found && libriTTSName().MatchString(stem) { // whose folders are chapters
		u.Speaker, _, _ = strings.Cut(stem, "_")
	}
	if at := slices.IndexFunc(candidates, func(name string) bool { return extensionOf(name) == ".lab" }); at >= 0 && extensionOf(u.TranscriptFile) == ".txt" {
		u.rival = f.Join(candidates[at])
	}
	return u, nil
}

// transcripts holds the names of a folder's possible transcripts by folded stem.
type transcripts map[string][]string

func transcriptsIn(names []string) transcripts {
	t := transcripts{}
	for _, name := range names {
		if annotation.Rank(name) >= 0 {
			key := fold(stemOf(name))
			t[key] = append(t[key], name)
		}
	}
	return t
}

// of returns the names that go with a recording, in order of preference. A
// name in other letter case counts only if none matches exactly.
func (t transcripts) of(audioName string) []string {
	stem := stemOf(audioName)
	names := slices.Clone(t[fold(stem)])
	if slices.ContainsFunc(names, func(name string) bool { return stemOf(name) == stem }) {
		names = slices.DeleteFunc(names, func(name string) bool { return stemOf(name) != stem })
	}
	slices.SortStableFunc(names, func(a, b string) int { return annotation.Rank(a) - annotation.Rank(b) })
	return names
}

// choose returns the path of the first of names that suits o.
// It opens a file only to decide between several.
func choose(dir string, names []string, o Options) (string, error) {
	input := o.Input
	for len(names) > 1 && o.IsOutput != nil && o.IsOutput(filepath.Join(dir, names[0])) {
		names = names[1:]
	}
	if at := slices.IndexFunc(names, o.isPreferred); at >= 0 {
		return filepath.Join(dir, names[at]), nil
	}
	possible := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return input != annotation.Auto && holds(name) != annotation.Auto && holds(name) != input
	})
	if len(possible) == 0 {
		held := holds(names[0]).String()
		return "", fault.Remedy(fmt.Errorf("its transcript %s holds %s, not %s", names[0], held, input), "read it as "+held, "--input "+held)
	}
	if len(possible) > 1 && (input != annotation.Auto || isGeneric(possible[0])) {
		// A name that promises the input settles it without opening anything.
		if i := slices.IndexFunc(possible, func(name string) bool { return holds(name) == annotation.Phones }); i >= 0 {
			return filepath.Join(dir, possible[i]), nil
		}
		for _, name := range possible {
			if path := filepath.Join(dir, name); suits(path, o) {
				return path, nil
			}
		}
	}
	return filepath.Join(dir, possible[0]), nil
}

// suits reports whether a file holds input. One that cannot be read does, so
// that the user hears why and is not given another in silence.
func suits(path string, o Options) bool {
	input := o.Input
	if input != annotation.Auto && holds(path) == input || input == annotation.Words && extensionOf(path) == ".txt" {
		return true
	}
	t, err := Utterance{TranscriptFile: path, Encoding: o.Encoding}.Transcript(annotation.Auto)
	switch {
	case err != nil:
		return !isGeneric(path)
	case input == annotation.Auto:
		return true
	case input == annotation.Words:
		return t.Input != annotation.Phones || len(t.Words()) > 0
	case t.Input != annotation.Auto:
		return t.Input == annotation.Phones
	case t.Turns != nil:
		t.Text = t.Turns[0].Text
	}
	return phone.Detect(strings.Fields(t.Text)) != phone.Other
}

// sibling returns the path of the file with path's stem and an extension in
// one of its usual spellings, or "". It does not list the folder, which may be huge.
func sibling(path, extension string) string {
	spellings := []string{extension, strings.ToUpper(extension)}
	if extension == ".textgrid" {
		spellings = []string{".TextGrid", ".textgrid", ".TEXTGRID", ".Textgrid", ".textGrid"}
	}
	for _, spelling := range spellings {
		if other := stemOf(path) + spelling; path != "" && isFile(other) {
			return other
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// The endings of LibriTTS's texts. The normalised one has its numbers spelt out.
const normalisedText, originalText = ".normalized.txt", ".original.txt"

// libriTTSStem returns the recording's name for one of LibriTTS's texts.
func libriTTSStem(name string) (stem string, found bool) {
	stem, found = strings.CutSuffix(name, normalisedText)
	if !found {
		stem, found = strings.CutSuffix(name, originalText)
	}
	return stem, found
}

var (
	libriTTSName = textfile.Pattern(`^\d+_\d+_\d+_\d+$`)
	audioFolder  = textfile.Pattern(`^(?i)(wav|flac|audio|sph)`)
	microphone   = textfile.Pattern(`_mic\d$`)
)

// parallelFolders returns those in which the texts of a folder of audio may
// lie: txt/p225 for wav48/p225, say.
func parallelFolders(dir string) (folders []string) {
	const deepest = 2 // the folder of audio, or a speaker's within it
	below := ""
	for range deepest {
		name := speakerOf(dir, walk.RealPath(dir))
		dir = filepath.Join(dir, "..")
		for _, other := range []string{"txt", "text", "transcripts", "stm"} {
			folder := filepath.Join(dir, other, below)
			if info, err := os.Stat(folder); err == nil && info.IsDir() && audioFolder().MatchString(name) {
				folders = append(folders, folder)
			}
		}
		below = name
	}
	return folders
}
