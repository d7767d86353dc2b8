package eval

// Finding and reading the label files of one side of a comparison.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
)

// recording is the label files with one name, as TIMIT has a .phn and a .wrd.
type recording struct {
	sources []source
	audio   string // the path of the audio beside them, or ""
}

type source struct {
	path, encoding string
	format         annotation.Format
	// What reading gave, for files that must be read to learn their recordings' names.
	labels *annotation.Annotation
	err    error
}

func (s source) rank() int { return annotation.Rank(s.format.Extension()) }

// stem drops the extension, and the audio's too in a name such as SA1.WAV.json.
func stem(name string) string {
	name = strings.TrimSuffix(name, filepath.Ext(name))
	if audio.HasExtension(name) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

// recordings holds the recordings of one side by name.
type recordings map[string]*recording

// findRecordings leaves out other, which is the other side's file or folder. It reports whether root is a file of one recording.
func findRecordings(root, other, encoding string) (found recordings, single bool, err error) {
	found = recordings{}
	info, err := os.Stat(root)
	if err == nil && info.IsDir() {
		err = found.addTree(root, walk.RealPath(other), encoding)
	} else if err == nil {
		// A folder that cannot be listed merely hides the audio.
		err = found.add(source{path: root, encoding: encoding}, "", audioIn(walk.List(filepath.Dir(root))), false)
		single = len(found) == 1
	}
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no labels; they go in .TextGrid, .eaf, .phn, .wrd, .lab, .mlf, .ctm, .json or .csv files", root)
	}
	return found, single, err
}

// audioIn maps the stems of a folder's audio files to their paths.
func audioIn(dir *walk.Folder) map[string]string {
	paths := map[string]string{}
	for _, name := range slices.Concat(dir.Broken, dir.Files) {
		if audio.HasExtension(name) {
			paths[stem(name)] = dir.Join(name)
		}
	}
	return paths
}

func (found recordings) addTree(root, other, encoding string) error {
	for _, dir := range walk.Tree(root, other) {
		if dir.Err != nil {
			return dir.Err
		}
		sounds := audioIn(dir)
		for _, name := range slices.Concat(dir.Files, dir.Broken) {
			if format, known := annotation.FormatOf(name); known && format.Readable() && filepath.Join(dir.Real, name) != other {
				found.add(source{path: dir.Join(name), encoding: encoding}, dir.ID, sounds, true)
			}
		}
		// Audacity's labels are .txt files, as transcripts are.
		for _, name := range dir.Files {
			if strings.EqualFold(filepath.Ext(name), ".txt") && found[path.Join(dir.ID, stem(name))] == nil {
				if _, err := annotation.ReadFile(dir.Join(name), annotation.Options{Encoding: encoding}); !isTranscript(err) {
					found.add(source{path: dir.Join(name), encoding: encoding}, dir.ID, sounds, true)
				}
			}
		}
	}
	return nil
}

// add enters a file's recordings, with names that start with prefix. Its error, if it had to be read, is also the recording's.
func (found recordings) add(s source, prefix string, sounds map[string]string, inFolder bool) error {
	s.format, _ = annotation.FormatOf(s.path)
	enter := func(name string, s source) {
		id := path.Join(prefix, name)
		if found[id] == nil {
			found[id] = &recording{audio: sounds[name]}
		}
		found[id].sources = append(found[id].sources, s)
	}
	own := stem(filepath.Base(s.path))
	switch s.format {
	case annotation.MLF, annotation.CTM, annotation.CSV, annotation.TSV:
		var all map[string]*annotation.Annotation
		all, s.err = annotation.ReadAll(s.path, annotation.Options{Encoding: s.encoding})
		for name, labels := range all {
			if len(all) == 1 && inFolder {
				name = own // in a folder, a file of one recording goes by its own name
			}
			s.labels = labels
			enter(name, s)
		}
		if s.err == nil {
			return nil
		}
	}
	enter(own, s)
	return s.err
}

// read merges the recording's files: the first with phones and the first with
// words. partner, which may be nil, lends its audio's sample rate.
func (r *recording) read(partner *recording) (*annotation.Annotation, error) {
	slices.SortStableFunc(r.sources, func(a, b source) int { return a.rank() - b.rank() })
	sound := r.audio
	if partner != nil {
		sound = cmp.Or(sound, partner.audio)
	}
	merged := &annotation.Annotation{}
	var phones, words []annotation.Interval
	var untimed error
	for _, s := range r.sources {
		if len(phones) > 0 && len(words) > 0 {
			break
		}
		labels, err := s.read(sound)
		switch {
		case isTranscript(err):
			untimed = err
			continue
		case err != nil && (len(phones)+len(words) == 0 || s.format == annotation.WRD):
			return nil, err
		case err != nil:
			continue // a file of something else, such as metadata, beside good labels
		}
		if len(phones) == 0 {
			phones, merged.Start, merged.Duration = labels.Phones(), labels.Start, labels.Duration
		}
		if len(words) == 0 {
			words = labels.Words()
		}
	}
	if untimed != nil && len(phones)+len(words) == 0 {
		return nil, untimed
	}
	merged.Tiers = []annotation.Tier{
		{Name: annotation.WordTier, Intervals: words}, {Name: annotation.PhoneTier, Intervals: phones},
	}
	return merged, nil
}

func isTranscript(err error) bool { return errors.Is(err, annotation.ErrUntimed) }

func (s source) read(sound string) (*annotation.Annotation, error) {
	if s.labels != nil || s.err != nil {
		return s.labels, s.err
	}
	o := annotation.Options{Encoding: s.encoding}
	if sound != "" && (s.format == annotation.PHN || s.format == annotation.WRD) {
		info, err := audio.Probe(sound)
		if err != nil {
			return nil, fmt.Errorf("%s counts samples of its audio: %w", s.path, err)
		}
		o.SampleRate = info.Rate
	}
	return annotation.ReadFile(s.path, o)
}
