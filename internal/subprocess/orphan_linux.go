package subprocess

import (
	"debug/buildinfo"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paretogen/paretogen/internal/subprocess/reaper"
)

// executable is what the kernel started for this process.
const executable = "/proc/self/exe"

// startGroup starts the program below a reaper, which is then cmd's process and ends as the program did.
func startGroup(cmd *exec.Cmd) (*group, error) {
	if !canReap() {
		return startDirectly(cmd, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL})
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "reaper"), os.NewFile(uintptr(ends[1]), "host")
	path, args := cmd.Path, cmd.Args
	for i, word := range append([]string{path}, args...) {
		cmd.Env = append(cmd.Env, fmt.Sprintf("%s%d=%s", reaper.Prefix, i, word))
	}
	cmd.Path, cmd.Args, cmd.ExtraFiles = executable, []string{"reaper"}, []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err = cmd.Start()
	cmd.Path, cmd.Args = path, args
	theirs.Close()
	if err != nil {
		ours.Close()
		return nil, err
	}
	var pid int32
	if binary.Read(ours, binary.NativeEndian, &pid) != nil {
		return &group{reaper: ours, untie: func() {}}, nil //nolint:nilerr // a signal ended the reaper, as Wait will say
	}
	if pid < 0 {
		ours.Close()
		_ = cmd.Wait()
		return nil, &os.PathError{Op: "fork/exec", Path: path, Err: syscall.Errno(-pid)}
	}
	// The tie holds even if the reaper is killed along with this process.
	return &group{id: int(pid), reaper: ours, untie: tieToParent(int(pid))}, nil
}

// canReap reports whether the executable is a Go program, rather than ld.so or a C
// program that loads or links one, and /proc numbers processes as this one does.
func canReap() bool {
	if build, err := buildinfo.ReadFile(executable); err != nil || slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && strings.HasPrefix(s.Value, "c-")
	}) {
		return false
	}
	self, _ := os.Readlink("/proc/self")
	return self == strconv.Itoa(os.Getpid()) && reaper.Allowed()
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
