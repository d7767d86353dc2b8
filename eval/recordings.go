package eval

// Finding and reading the label files of one side of a comparison.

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

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
)

// recording is the label files with one name, as TIMIT has a .phn and a .wrd.
type recording struct {
	sources []source
	audio   string // the path of the audio beside them, or ""
}

type source struct {
	path   string
	format annotation.Format
	// What reading gave, for files that must be read to learn their recordings' names.
	labels *annotation.Annotation
	err    error
}

// rank orders the formats as package corpus does when it looks for labels.
func (s source) rank() int {
	return slices.Index([]annotation.Format{
		annotation.Lab, annotation.PHN, annotation.WRD, annotation.TextGrid,
		annotation.MLF, annotation.CTM, annotation.JSON, annotation.CSV, annotation.TSV,
	}, s.format)
}

// stem drops the extension, and the audio's too in a name such as SA1.WAV.json.
func stem(name string) string {
	name = strings.TrimSuffix(name, filepath.Ext(name))
	if audio.HasExtension(name) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

// finder collects recordings by name.
type finder struct {
	found map[string]*recording
	open  []fs.FileInfo // the folders being walked, which a link may lead back to
	other fs.FileInfo   // the other side's file or folder, which is no part of this one
}

func findRecordings(root string, info, other fs.FileInfo) (map[string]*recording, error) {
	f := finder{found: map[string]*recording{}, other: other}
	if !info.IsDir() {
		// A folder that cannot be listed merely hides the audio.
		entries, _ := os.ReadDir(filepath.Dir(root))
		s := source{path: root}
		s.format, _ = annotation.FormatOf(root)
		f.add(s, "", audioIn(filepath.Dir(root), entries))
		if len(f.found) == 1 {
			for _, only := range f.found {
				return f.found, only.sources[0].err
			}
		}
	} else if err := f.walk(root, "", info); err != nil {
		return nil, err
	}
	if len(f.found) == 0 {
		return nil, fmt.Errorf("%s holds no labels; they go in .TextGrid, .phn, .wrd, .lab, .mlf, .ctm, .json or .csv files", root)
	}
	return f.found, nil
}

// audioIn maps the stems of a folder's audio files to their paths.
func audioIn(dir string, entries []fs.DirEntry) map[string]string {
	paths := map[string]string{}
	for _, entry := range entries {
		if audio.HasExtension(entry.Name()) {
			paths[stem(entry.Name())] = filepath.Join(dir, entry.Name())
		}
	}
	return paths
}

func (f *finder) walk(dir, prefix string, info fs.FileInfo) error {
	if slices.ContainsFunc(f.open, func(open fs.FileInfo) bool { return os.SameFile(open, info) }) {
		return nil
	}
	f.open = append(f.open, info)
	defer func() { f.open = f.open[:len(f.open)-1] }()
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	sounds := audioIn(dir, entries)
	for _, entry := range entries {
		name, file := entry.Name(), filepath.Join(dir, entry.Name())
		if strings.HasPrefix(name, ".") || name == "__MACOSX" {
			continue
		}
		format, known := annotation.FormatOf(name)
		target, err := os.Stat(file)
		switch {
		case err == nil && os.SameFile(target, f.other):
		case err == nil && target.IsDir():
			if err := f.walk(file, path.Join(prefix, name), target); err != nil {
				return err
			}
		case known && format.Readable() && (err != nil || target.Mode().IsRegular()):
			f.add(source{path: file, format: format}, prefix, sounds)
		}
	}
	return nil
}

// add enters a file's recordings, with names that start with prefix.
func (f *finder) add(s source, prefix string, sounds map[string]string) {
	enter := func(name string, s source) {
		id := path.Join(prefix, name)
		if f.found[id] == nil {
			f.found[id] = &recording{audio: sounds[name]}
		}
		f.found[id].sources = append(f.found[id].sources, s)
	}
	own := stem(filepath.Base(s.path))
	switch s.format {
	case annotation.MLF, annotation.CTM, annotation.CSV, annotation.TSV:
		var all map[string]*annotation.Annotation
		all, s.err = annotation.ReadAll(s.path, annotation.Options{})
		for name, labels := range all {
			if len(all) == 1 && len(f.open) > 0 {
				name = own // in a folder, a file of one recording goes by its own name
			}
			s.labels = labels
			enter(name, s)
		}
		if s.err == nil {
			return
		}
	}
	enter(own, s)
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
	var o annotation.Options
	if sound != "" && (s.format == annotation.PHN || s.format == annotation.WRD) {
		info, err := audio.Probe(sound)
		if err != nil {
			return nil, fmt.Errorf("%s counts samples of its audio: %w", s.path, err)
		}
		o.SampleRate = info.Rate
	}
	return annotation.ReadFile(s.path, o)
}
