package runfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// resolve follows links, so that every name of a file leads to the same lock and journal.
func resolve(path string) (string, error) {
	if path == "" {
		return "", errors.New("the path is empty")
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, os.ErrNotExist) {
		if _, err := os.Lstat(path); err == nil {
			return "", fmt.Errorf("it is a link whose target is missing: %w", os.ErrNotExist)
		}
		dir, base := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", fmt.Errorf("its folder cannot be used: %w", err)
		}
		target = filepath.Join(dir, base)
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(target)
}

// A claim makes its holder the only writer of a run file. The system frees
// the lock when a process dies, so a lock file that is left behind means nothing.
type claim struct {
	path string // of the run file, resolved
	lock *flock.Flock
}

func newClaim(path string) (c *claim, err error) {
	c = &claim{}
	if c.path, err = resolve(path); err != nil {
		return nil, err
	}
	if err := c.renew(); err != nil {
		return nil, err
	}
	_ = os.Remove(c.path + draftSuffix) // what a killed writer left, if anything
	return c, nil
}

// renew takes the lock, unless the lock file that it holds is still in place.
func (c *claim) renew() error {
	// A previous writer may remove the file just as it is opened.
	for !c.holds() {
		c.release()
		lock, err := tryLock(c.path + ".lock")
		if err != nil {
			return err
		}
		c.lock = lock
	}
	return nil
}

func (c *claim) holds() bool {
	if c.lock == nil {
		return false
	}
	held, err := c.lock.Stat()
	current, gone := os.Stat(c.lock.Path())
	return err == nil && gone == nil && os.SameFile(held, current)
}

func (c *claim) release() {
	if c.lock == nil {
		return
	}
	// A file with content is someone else's. Unix must remove ours while it
	// is locked, and Windows can only afterwards.
	info, err := c.lock.Stat()
	done := err != nil || info.Size() > 0 || !c.holds() || os.Remove(c.lock.Path()) == nil
	_ = c.lock.Unlock()
	if !done {
		_ = os.Remove(c.lock.Path())
	}
	c.lock = nil
}

func tryLock(path string) (*flock.Flock, error) {
	// NFS locks only a file that is open for writing. So whatever the umask,
	// a colleague must be able to write to one that a kill leaves behind.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Chmod(0o666) // some file systems have no modes
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("cannot write there: %w", explainWrite(err))
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	locked, err := lock.TryLock()
	for try := 0; try < 10 && err == nil && !locked; try++ {
		time.Sleep(5 * time.Millisecond) // InUse holds it for a moment
		locked, err = lock.TryLock()
	}
	if errors.Is(err, os.ErrPermission) {
		lock = flock.New(path, flock.SetFlag(os.O_RDONLY)) // which is enough on a local disk
		locked, err = lock.TryLock()
	}
	switch link, _ := os.Readlink(path); {
	case errors.Is(err, os.ErrNotExist) && link == "":
		return tryLock(path) // the previous writer has just removed it
	case errors.Is(err, errors.ErrUnsupported):
		return nil, fmt.Errorf("this file system has no locks (%w); keep the run elsewhere, or mount it with them (on Lustre, -o flock)", err)
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	case !locked:
		return nil, errors.New("another run is writing to it; wait for that run to end, or stop it")
	}
	return lock, nil
}
