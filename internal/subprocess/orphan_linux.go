package subprocess

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// tieToParent has the kernel kill a whole process group when this process ends,
// however it ends. Pdeathsig alone would kill a wrapper script and spare its solver.
//
// Both ends of a private pipe are set to send SIGKILL to the group on any event
// (see F_SETSIG in fcntl(2)). The only event is that the other end closes.
// Should the kernel refuse, Pdeathsig remains.
func tieToParent(groupID int) (untie func()) {
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return func() {}
	}
	for _, end := range ends {
		for _, setting := range [][2]int{{unix.F_SETOWN, -groupID}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC}} {
			if _, err := unix.FcntlInt(uintptr(end), setting[0], setting[1]); err != nil {
				break
			}
		}
	}
	return func() {
		unix.Close(ends[0])
		unix.Close(ends[1])
	}
}
