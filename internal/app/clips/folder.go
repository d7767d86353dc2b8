// Package clips cuts aligned recordings into WAV files, and lists those of
// sentences as a data set.
//
// Each recording's clips go into a hidden journal before they are saved, and
// [Folder.Close] merges it into metadata.csv. So a run that is killed loses no
// row, shards may share a folder, and what a user changes in the list stays
// until that recording is cut again.
package clips

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/window"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/walk"
)

// Settings say what to cut, and where to.
type Settings struct {
	Dir       string
	Tier      string // "" is the words if there are any, and otherwise the phones
	Length    Length // zero leaves sentences and lines whole
	Rate      int    // 0 is the recording's own
	Manifests []Manifest
	Overwrite bool
}

func (s Settings) isListed() bool {
	return s.Tier == annotation.SentenceTier || s.Tier == annotation.LineTier
}

// A Folder takes clips. It is safe for concurrent use.
type Folder struct {
	Settings
	mutex   sync.Mutex
	journal journal
	// listed has the clips that metadata.csv gives for each source.
	listed map[string][]string
	// Saved and Kept count the clips that this run wrote, and those that it found there.
	Saved, Kept int
}

// Open finds out, before any long work, whether the folder can be added to.
func Open(s Settings) (*Folder, error) {
	f := &Folder{Settings: s, journal: readJournal(s.Dir), listed: map[string][]string{}}
	if !s.isListed() {
		return f, nil
	}
	l, err := readList(s.Dir)
	for _, row := range l.rows {
		f.listed[row.text("source")] = append(f.listed[row.text("source")], row.name())
	}
	for _, m := range s.Manifests {
		for _, name := range manifestFiles[m] {
			if path := filepath.Join(s.Dir, name); exists(path) && !s.Overwrite && !slices.Contains(f.journal.manifests, m) {
				return nil, fault.Remedy(fmt.Errorf("%s is there already", path), "have it replaced", "--overwrite")
			}
		}
	}
	return f, err
}

// Lacks reports whether no recording of u's name has been cut into the folder.
func (f *Folder) Lacks(u corpus.Utterance) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.journal.sources[(&source{ID: u.ID, Listed: f.isListed()}).key()] == nil && f.listed[u.ID] == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Cut saves the clips of u, whose alignment is a: a sentence as ID_NUMBER.wav,
// and a word or phone as ID_NUMBER_LABEL.wav.
func (f *Folder) Cut(ctx context.Context, u corpus.Utterance, a *annotation.Annotation) error {
	planned, err := f.plan(a)
	if err != nil {
		return fault.In(u.Audio, err)
	}
	stream, err := audio.Open(u.Audio, audio.Options{Channel: u.Channel, Start: u.Start, End: u.End, Rate: f.Rate, Jobs: 1})
	if err != nil {
		return err
	}
	defer stream.Close()
	s := &source{ID: u.ID, Listed: f.isListed(), Offset: u.Start, Seconds: a.Duration, Language: a.Language, Rate: stream.Rate(), Clips: planned}
	s.Place, s.Content = identify(f.Dir, u)
	for _, w := range a.Warnings {
		if w.Kind == annotation.Untranscribed {
			s.Untranscribed += w.End - w.Start
		}
	}
	for i := range planned {
		planned[i].Speaker = strings.ToValidUTF8(cmp.Or(planned[i].Speaker, u.Speaker), "\uFFFD")
	}
	if proceed, err := f.enter(s, u.Audio); !proceed {
		return err
	}
	sound := window.Window{Source: stream}
	for _, c := range s.Clips {
		samples, err := sound.Between(int(math.Round(c.Start*float64(s.Rate))), int(math.Round(c.End*float64(s.Rate))))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		path, count := filepath.Join(f.Dir, filepath.FromSlash(c.Name)), &f.Saved
		if exists(path) && (!f.Overwrite || isFile(path, u.Audio)) {
			count = &f.Kept
		} else if err := audio.WriteWAV(path, &audio.Clip{Samples: samples, Rate: s.Rate}); err != nil {
			return err
		}
		f.mutex.Lock()
		*count++
		f.mutex.Unlock()
	}
	return nil
}

func isFile(path, other string) bool { return walk.RealPath(path) == walk.RealPath(other) }

// identify returns digests of where a recording lies and of how it starts. One
// that was moved keeps the second, and one that was exported again the first.
func identify(dir string, u corpus.Utterance) (place, content string) {
	const headBytes = 1 << 20
	link, _ := filepath.Rel(walk.RealPath(dir), walk.RealPath(u.Audio))
	head := sha256.New()
	if file, err := os.Open(u.Audio); err == nil {
		defer file.Close()
		_, _ = io.CopyN(head, file, headBytes) // a shorter file ends sooner
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(link))), fmt.Sprintf("%.8x", head.Sum(nil))
}

// enter names a source's clips and puts it in the journal, in the place of any
// earlier cutting. It reports false if that one is to stay.
func (f *Folder) enter(s *source, recording string) (proceed bool, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !utf8.ValidString(s.ID) || strings.ContainsFunc(s.ID, unicode.IsControl) { // lists must name the clips as they are
		s.ID = (&url.URL{Path: s.ID}).EscapedPath()
	}
	earlier := f.journal.sources[s.key()]
	for id, twin := s.ID, 2; earlier != nil && earlier.Place != s.Place && earlier.Content != s.Content; twin++ {
		s.ID = fmt.Sprintf("%s-%d", id, twin)
		earlier = f.journal.sources[s.key()]
	}
	names := s.nameClips()
	old := f.listed[s.ID]
	if earlier != nil {
		old = earlier.names()
	}
	switch {
	case f.Overwrite || len(old) == 0:
	case earlier == nil:
		return false, fault.Remedy(fmt.Errorf("%s has clips of a recording named %s already", f.Dir, s.ID), "choose another folder, or have them replaced", "--overwrite")
	case earlier.Rate == s.Rate && slices.EqualFunc(earlier.Clips, s.Clips, func(a, b clip) bool { return a.Name == b.Name && a.Start == b.Start && a.End == b.End }):
		return true, nil // to save any that a kill left out
	case s.Listed:
		f.Kept += len(old)
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(f.Dir, filepath.FromSlash(s.ID))), 0o777); err != nil {
		return false, err
	}
	for _, name := range old {
		path := filepath.Join(f.Dir, filepath.FromSlash(name))
		if _, stays := slices.BinarySearch(names, name); f.Overwrite && !stays && filepath.IsLocal(name) && strings.HasPrefix(name, s.ID+"_") && !isFile(path, recording) {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return false, err
			}
		}
	}
	f.journal.sources[s.key()] = s
	return true, locked(f.Dir, func() error { return appendToJournal(f.Dir, s) })
}

// nameClips returns the names, which are in order.
func (s *source) nameClips() []string {
	digits := max(3, len(strconv.Itoa(len(s.Clips))))
	for i := range s.Clips {
		c, label := &s.Clips[i], ""
		if !s.Listed {
			label = "_" + safeLabel(c.Text)
		}
		c.Name = fmt.Sprintf("%s_%0*d%s.wav", s.ID, digits, i+1, label)
	}
	return s.names()
}

// safeLabel is what of a label every file system and shell takes in a name.
func safeLabel(label string) string {
	const mostBytes = 48 // leaves most of a name's 255 to the recording's
	var safe strings.Builder
	for _, r := range label {
		if safe.Len() >= mostBytes {
			break
		}
		if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '-' {
			r = '_'
		}
		safe.WriteRune(r)
	}
	return safe.String()
}

// Close brings the lists up to date, and describes the data set if there is one.
func (f *Folder) Close() (summary *Summary, err error) {
	if !f.isListed() || len(f.journal.sources) == 0 {
		return nil, nil
	}
	err = locked(f.Dir, func() error {
		j := readJournal(f.Dir) // other shards have added to it
		l, err := readList(f.Dir)
		if err != nil {
			return err
		}
		l.merge(j)
		j.manifests = slices.Compact(slices.Sorted(slices.Values(slices.Concat(j.manifests, f.Manifests))))
		if err := l.write(f.Dir); err != nil {
			return err
		} else if err := j.write(f.Dir); err != nil {
			return err
		}
		summary = summarise(l, j)
		return writeManifests(f.Dir, l, j)
	})
	return summary, err
}
