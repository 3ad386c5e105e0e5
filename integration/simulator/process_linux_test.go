package simulator_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for ", what)
		}
	}
}

// pidOf waits for the file in which a fake reports its process ID.
func pidOf(t *testing.T, dir, name string) (pid int) {
	t.Helper()
	eventually(t, name+" to start", func() bool {
		if files, _ := filepath.Glob(filepath.Join(dir, name+".*")); len(files) > 0 {
			pid, _ = strconv.Atoi(filepath.Ext(files[0])[1:])
		}
		return pid != 0
	})
	return pid
}

func wantEnded(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		pid := pidOf(t, dir, name)
		eventually(t, name+" to end", func() bool {
			stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestHungCallEndsItsWholeGroupAndNoOtherCall(t *testing.T) {
	inBothModes(t, "hung", func(t *testing.T, persistent bool) {
		dir := t.TempDir()
		e := open(t, problem, simulator.Config{Dir: dir, Persistent: persistent, Command: command(
			"at 3 stubborn", "at 3 err meshing\n", "at 3 spawn solver", "at 3 touch simulator.$PID", "at 3 sleep 3600000", reply)})
		for id := 1; id <= 10; id++ {
			if id != 3 {
				if outcome, err := evaluate(e, trial(id)); err != nil || outcome.F[0] != float64(id) {
					t.Errorf("design %d gave %v, %v", id, outcome.F, err)
				}
				continue
			}
			ctx, cancel := context.WithCancel(t.Context())
			done := make(chan struct{})
			go func() {
				defer close(done)
				if outcome, err := e.Evaluate(ctx, trial(id)); !errors.Is(err, context.Canceled) || outcome.Log != "meshing\n" {
					t.Errorf("got %+v, %v", outcome, err)
				}
			}()
			pid := pidOf(t, dir, "simulator")
			if group, err := syscall.Getpgid(pid); err != nil || group != pid {
				t.Errorf("process %d is in group %d (%v), want its own", pid, group, err)
			}
			cancel()
			<-done
			wantEnded(t, dir, "simulator", "solver")
		}
	})
}

func TestGrandchildHoldingThePipesIsEnded(t *testing.T) {
	inBothModes(t, "grandchild", func(t *testing.T, persistent bool) {
		dir := t.TempDir()
		e := open(t, problem, simulator.Config{Dir: dir, Persistent: persistent, Command: command("spawn solver", reply, "exit 0")})
		if _, err := evaluate(e, trial(1)); err != nil {
			t.Fatal(err)
		}
		wantEnded(t, dir, "solver")
	})
}

func TestNothingOutlivesAKilledHost(t *testing.T) {
	args := command("host")
	host := exec.Command(args[0], args[1:]...)
	host.Dir, host.Stdin = t.TempDir(), strings.NewReader("{}\n")
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	pidOf(t, host.Dir, "simulator")
	if err := host.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = host.Wait()
	wantEnded(t, host.Dir, "simulator", "solver")
}

func TestSimulatorOutlivesItsCallersThread(t *testing.T) {
	e := open(t, problem, simulator.Config{Command: command(reply), Persistent: true})
	pids := map[string]bool{}
	for id := 1; id <= 20; id++ {
		pid := make(chan string)
		go func() {
			runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
			outcome, _ := evaluate(e, trial(id))
			pid <- string(outcome.Extra["pid"])
		}()
		pids[<-pid] = true
	}
	if len(pids) != 1 || pids[""] {
		t.Errorf("the processes were %v, want one", pids)
	}
}

func TestCloseEndsIdleAndBusyProcesses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	e := open(t, problem, simulator.Config{Dir: dir, Persistent: true, Command: command(
		"at 1 touch busy.$PID", "at 1 sleep 60000", "touch idle.$PID", reply, "eof", "sleep 60000")})
	result := make(chan error, 1)
	go func() {
		_, err := evaluate(e, trial(1))
		result <- err
	}()
	pidOf(t, dir, "busy")
	if _, err := evaluate(e, trial(2)); err != nil {
		t.Fatal(err)
	}
	e.Close()
	if err := <-result; !errors.Is(err, moea.ErrAbort) {
		t.Errorf("the call in progress gave %v", err)
	}
	wantEnded(t, dir, "busy", "idle")
}

func TestProgramsThatCannotRun(t *testing.T) {
	dir := t.TempDir()
	for name, mode := range map[string]os.FileMode{"plain.py": 0o600, "orphan.sh": 0o700} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!"+dir+"/absent\n"), mode); err != nil {
			t.Fatal(err)
		}
	}
	for program, want := range map[string]string{
		"": "empty", "./absent": "no such file", "./plain.py": "chmod +x", "orphan.sh": "write ./orphan.sh", "python3 sim.py": "separate items",
	} {
		_, err := simulator.New(problem, simulator.Config{Dir: dir, Command: []string{program}})
		wantError(t, err, program, want)
	}
	_, err := simulator.New(problem, simulator.Config{Dir: dir + "/absent", Command: command(reply)})
	wantError(t, err, "folder", "absent")

	_, err = evaluate(open(t, problem, simulator.Config{Dir: dir, Command: []string{"./orphan.sh"}}), trial(1))
	wantError(t, err, "./orphan.sh", "interpreter")
	if !errors.Is(err, moea.ErrAbort) {
		t.Errorf("got %v", err)
	}
}
