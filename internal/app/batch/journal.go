package batch

// The journal is a line of JSON for each output, written just before the output
// is. An entry counts only while its output has the checksum that it gives, so
// neither a kill between the two nor a lost line can make the report lie, and
// nothing needs to be synced.

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

// journalDir is hidden, so that a scan passes over it.
const journalDir, journalStem = ".taualign", "journal"

// endOfRun is the line that follows the entries of a run that finished.
const endOfRun = "end\n"

type entry struct {
	Row
	Checksum string `json:"checksum"` // of the output
	Source   string `json:"source"`   // a digest of the inputs and settings
	settled  bool   // its run finished
}

// entries holds the latest entry for each output, by key.
type entries map[string]*entry

// key is an output's name as JSON gives it back, even if that is not UTF-8.
func key(output string) string { return string([]rune(output)) }

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}

type journal struct {
	file *os.File
	own  entries
	// others are the journals of runs that divided the corpus in another way.
	others []entries
}

func openJournal(outDir string, s Shard) (*journal, error) {
	dir := filepath.Join(outDir, journalDir)
	path := filepath.Join(dir, journalStem+s.suffix())
	j := &journal{own: loadEntries(path), others: loadOthers(dir, s)}
	if j.own != nil {
		// This drops entries that were superseded, and a last line that a kill cut short.
		if err := atomicfile.Write(path, j.own.write); err != nil {
			return nil, err
		}
	}
	var err error
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return j, err
}

func loadOthers(dir string, s Shard) (others []entries) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		suffix, isJournal := strings.CutPrefix(file.Name(), journalStem)
		if isJournal && suffix != s.suffix() && !strings.HasSuffix(suffix, fmt.Sprintf("-of-%d", s.Count)) {
			others = append(others, loadEntries(filepath.Join(dir, file.Name())))
		}
	}
	return others
}

// loadEntries returns nil if there is no such journal.
func loadEntries(path string) entries {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return readEntries(content)
}

// readEntries passes over the lines that it cannot read: their outputs are then kept.
func readEntries(content []byte) entries {
	all, settledBytes := entries{}, bytes.LastIndex(content, []byte("\n"+endOfRun))
	for line := range bytes.Lines(content) {
		if e := (&entry{settled: settledBytes > 0}); json.Unmarshal(line, e) == nil && e.Status.isAligned() {
			all[e.Output] = e
		}
		settledBytes -= len(line)
	}
	return all
}

func (all entries) write(w io.Writer) error {
	var settled, unsettled bytes.Buffer
	for _, e := range all {
		lines := &unsettled
		if e.settled {
			lines = &settled
		}
		json.NewEncoder(lines).Encode(e) // it came from JSON
	}
	_, err := fmt.Fprint(w, settled.String(), endOfRun, unsettled.String())
	return err
}

// find returns the entry that vouches for an output's content, or nil, and
// whether any journal has heard of that output.
func (j *journal) find(output, checksum string) (match *entry, listed bool) {
	for _, all := range append([]entries{j.own}, j.others...) {
		e := all[key(output)]
		if e != nil && e.Checksum == checksum {
			return e, true
		}
		listed = listed || e != nil
	}
	return nil, listed
}

// add is safe for concurrent use: a line is one write to a file that appends.
func (j *journal) add(e *entry) error { return json.NewEncoder(j.file).Encode(e) }

func (j *journal) settle() error {
	_, err := j.file.WriteString(endOfRun)
	return err
}
