package subprocess

import (
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, whose members end when its handle closes, even if
// that is because this process was killed.
type group struct {
	job  windows.Handle
	once sync.Once
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
		err = cmd.Start()
	}
	if err != nil {
		g.release()
		return nil, err
	}
	var refused error
	err = cmd.Process.WithHandle(func(handle uintptr) {
		refused = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	if err != nil || refused != nil {
		g.release()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if err == nil {
			err = refused
		}
		return nil, err
	}
	return g, nil
}

func (g *group) terminate() { g.release() }
func (g *group) kill()      { g.release() }
func (g *group) release()   { g.once.Do(func() { _ = windows.CloseHandle(g.job) }) }
