package cli

// The metadata.csv of a folder of sentences' clips. A row is appended before
// its clip is saved, so a run that is killed loses none, and runs and shards
// that share the folder add to one list.

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/text/textfile"
)

const clipListName = "metadata.csv"

// The times are not named "start" and "end", so that the list is a manifest of whole clips.
var clipColumns = []string{"file_name", "text", "confidence", "speaker", "warnings", "source", "source_start", "source_end", "language"}

// clipList is safe for concurrent use.
type clipList struct {
	dir   string
	mutex sync.Mutex
}

func (l *clipList) path() string { return filepath.Join(l.dir, clipListName) }

// locked keeps other processes out too, where the file system has locks.
func (l *clipList) locked(change func() error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lock := flock.New(filepath.Join(l.dir, ".taualign-lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if lock.Lock() == nil {
		defer lock.Close()
	}
	return change()
}

// read returns the header and the rows, or nothing if there is no list yet.
func (l *clipList) read() ([][]string, error) {
	text, err := textfile.Read(l.path())
	if errors.Is(err, fs.ErrNotExist) || err == nil && text == "" {
		return nil, nil
	}
	in := csv.NewReader(strings.NewReader(text))
	in.FieldsPerRecord = -1
	rows, parseErr := in.ReadAll()
	if err != nil || parseErr != nil || len(rows) == 0 || !slices.Equal(rows[0][:min(len(rows[0]), len(clipColumns))], clipColumns) {
		return nil, fmt.Errorf("%s is not a list of clips that can be added to; move it away, or give --clips another folder", l.path())
	}
	return rows, nil
}

func (l *clipList) add(row []string) error {
	return l.locked(func() error {
		file, err := os.OpenFile(l.path(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		var lines bytes.Buffer
		out := csv.NewWriter(&lines)
		if last, found := lastByte(file); !found {
			out.Write(clipColumns)
		} else if last != '\n' { // as an editor may leave it
			lines.WriteByte('\n')
		}
		out.WriteAll([][]string{row})
		_, err = lines.WriteTo(file)
		return errors.Join(err, file.Close())
	})
}

func lastByte(file *os.File) (last byte, found bool) {
	var buffer [1]byte
	size, _ := file.Seek(0, io.SeekEnd)
	n, _ := file.ReadAt(buffer[:], max(0, size-1))
	return buffer[0], n == 1
}

// tidy leaves the latest row for each clip, in the order of their names.
func (l *clipList) tidy() error {
	return l.locked(func() error {
		rows, err := l.read()
		if len(rows) == 0 {
			return err
		}
		latest := map[string][]string{}
		for _, row := range rows[1:] {
			latest[row[0]] = row
		}
		rows = rows[:1]
		for _, name := range slices.Sorted(maps.Keys(latest)) {
			rows = append(rows, latest[name])
		}
		return atomicfile.Write(l.path(), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
	})
}
