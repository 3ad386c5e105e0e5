//go:build unix

package simulator

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A group is a process group, which also keeps a terminal's Ctrl-C from its members.
type group struct {
	mu    sync.Mutex
	id    int // 0 once released, since the number may then be reused
	untie func()
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{id: cmd.Process.Pid, untie: tieToParent(cmd.Process.Pid)}, nil
}

func (g *group) terminate() { g.signal(syscall.SIGTERM) }
func (g *group) kill()      { g.signal(syscall.SIGKILL) }

func (g *group) signal(signal syscall.Signal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.id != 0 {
		_ = syscall.Kill(-g.id, signal) // an empty group is no fault
	}
}

// release kills the remaining members and frees the group.
func (g *group) release() {
	g.kill()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.id = 0
	g.untie()
}

// pump feeds the sink until the pipe ends or is closed.
func (s *stream) pump() {
	conn, err := s.file.SyscallConn()
	for open := true; open && err == nil; {
		err = conn.Read(func(fd uintptr) bool {
			var n int
			n, open = s.read(fd)
			return n > 0 || !open
		})
	}
}

// drain feeds the sink what the pipe holds now, without waiting for more.
func (s *stream) drain() {
	const largestPipe = 1 << 20 // the bound keeps a flood from holding the caller
	if conn, err := s.file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { // a closed pipe has been drained
			for total, n := 0, 1; n > 0 && total < largestPipe; total += n {
				n, _ = s.read(fd)
			}
		})
	}
}

// read does one read, which never blocks.
func (s *stream) read(fd uintptr) (n int, open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := unix.Read(int(fd), s.buf[:])
	if n <= 0 {
		return 0, errors.Is(err, unix.EAGAIN)
	}
	s.sink(s.buf[:n])
	return n, true
}

// readable reports whether a pipe may still hold bytes.
func readable(pipe *os.File) bool {
	holds := true
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			holds = n > 0 || err != nil
		})
	}
	return holds
}
