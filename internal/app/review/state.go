package review

// Where a review keeps its state, and the backups in it.

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
)

// owner says which folder of alignments a state folder is for. Either path
// identifies it, so that the recordings may move with it or without it.
type owner struct {
	Absolute string `json:"absolute"`
	Relative string `json:"relative"` // to the recordings
}

const ownerName = "alignments.json"

// findStateDir gives each folder of alignments a state folder of its own.
func (s *Server) findStateDir() {
	s.stateDir = filepath.Join(stateFolder, "review")
	if s.grids.path == s.home.path {
		return
	}
	s.sharedDir = s.stateDir + "-" + filepath.Base(s.grids.path)
	me := owner{s.grids.path, s.grids.path}
	if relative, err := filepath.Rel(s.home.path, s.grids.path); err == nil {
		me.Relative = filepath.ToSlash(relative)
	}
	s.stateDir = s.sharedDir + "-" + digest([]byte(me.Absolute))[:8]
	entries, _ := fs.ReadDir(s.home.root.FS(), stateFolder) // there is none at first
	for _, entry := range entries {
		dir := filepath.Join(stateFolder, entry.Name())
		if !strings.HasPrefix(dir, s.sharedDir+"-") {
			continue
		}
		var other owner
		content, _ := s.home.read(filepath.Join(dir, ownerName))
		if json.Unmarshal(content, &other) != nil {
			continue
		}
		if other.Relative == me.Relative {
			s.stateDir = dir
			break
		} else if other.Absolute == me.Absolute {
			s.stateDir = dir
		}
	}
	// Where this cannot be written, neither can a record, and the first edit says so.
	_ = s.home.writeJSON(filepath.Join(s.stateDir, ownerName), me)
}

func (f *file) stateName(kind, extension string) string {
	return filepath.Join(f.server.stateDir, kind, filepath.FromSlash(f.id)+extension)
}

// inheritedRecord looks in the folder that version 1 shared among all folders
// of alignments with one name. A record there counts only for a TextGrid that
// is plainly its own: the same, or one that still has all its pins.
func (f *file) inheritedRecord(content []byte) (record, error) {
	if f.server.sharedDir == "" || content == nil {
		return record{}, nil
	}
	r, err := f.server.readRecord(filepath.Join(f.server.sharedDir, "records", filepath.FromSlash(f.id)+".json"))
	if err != nil || r.Saved == nil || r.GridDigest == digest(content) {
		return r, err
	}
	s, err := f.parseGrid(content)
	if err != nil {
		return record{}, err
	}
	if kept, all := s.pinsKeptOf(r.Saved); len(kept) == 0 || len(kept) < all {
		return record{}, nil
	}
	return r, nil
}

// backUp keeps a file for good, and returns its name in the folder.
func (f *file) backUp(whose, extension string, content []byte) (string, error) {
	name := filepath.Join(f.stateName("backups", ""), time.Now().Format("2006-01-02-150405")+"-"+whose+"-"+digest(content)[:8]+extension)
	return filepath.ToSlash(name), f.server.home.write(name, content)
}

// displace backs up a version of the user's that is about to give way.
func (f *file) displace(v *version, gridDigest string) (*displaced, error) {
	content, err := v.textGrid()
	if err != nil {
		return nil, err
	}
	name, err := f.backUp("mine", gridExtension, content)
	return &displaced{v, name, gridDigest}, err
}
