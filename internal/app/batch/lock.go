package batch

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/taualign/taualign/internal/system/fault"
)

// lockFolder keeps out any other run that would write the same report or the
// same outputs: a whole run shuts out all, and a shard only itself and whole
// runs. The system lets go of a lock when its process dies. Where the file
// system has no locks, as some clusters' have not, the run goes ahead without.
func lockFolder(outDir string, s Shard) (unlock func(), err error) {
	dir := filepath.Join(outDir, journalDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", outDir, err)
	}
	// NFS locks only a file that is open for writing.
	newLock := func(s Shard) *flock.Flock {
		return flock.New(filepath.Join(dir, "lock"+s.suffix()), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	}
	whole, own := newLock(Shard{}), newLock(s)
	unlock = func() {
		own.Close()
		whole.Close()
	}
	locked, err := own.TryLock()
	if (locked || err != nil) && s.Count > 0 {
		locked, err = whole.TryRLock()
	}
	if !locked && err == nil {
		unlock()
		return nil, fault.Remedy(fmt.Errorf("%s: another run is writing here", outDir), "wait for it to end, or choose another folder for the outputs", "-o")
	}
	return unlock, nil
}
