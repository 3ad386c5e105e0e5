package runfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the disk start on a file's changes without waiting for it, so that
// the next sync finds little left to do. It is only a hint: that sync reports any failure.
func startWriteback(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
