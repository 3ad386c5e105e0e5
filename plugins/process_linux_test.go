package plugins_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen/plugins"
)

func wantEnded(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(2 * time.Millisecond) {
			if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil || strings.Contains(string(stat), ") Z ") {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("process %d is still running", pid)
			}
		}
	}
}

func TestNothingOutlivesTheHost(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		temp, err := os.MkdirTemp("", "") // short enough for a socket
		must(err)
		defer os.RemoveAll(temp)
		args := command("host")
		host := exec.CommandContext(t.Context(), args[0], args[1:]...)
		host.Env = append(os.Environ(), "TMPDIR="+temp)
		out, err := host.StdoutPipe()
		must(err)
		must(host.Start())
		var plugin, child int
		var mode string
		if _, err := fmt.Fscan(out, &plugin, &child, &mode); err != nil || mode != "drwx------" {
			t.Fatalf("the socket's folder has the mode %q; error: %v", mode, err)
		}
		must(host.Process.Signal(signal))
		_ = host.Wait()
		wantEnded(t, plugin, child)
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("%v left %v", signal, left)
		}
	}
}

func TestFrozenPluginIsReplacedAndClosed(t *testing.T) {
	t.Parallel()
	lines := make(chan string, 2)
	p := start(t, plugins.Config{Command: command("parent", "none"), Timeout: time.Second, Log: func(line string) { lines <- line }})
	freeze := func() (plugin, child int) {
		_, err := fmt.Sscan(<-lines, &plugin, &child)
		must(err)
		must(syscall.Kill(plugin, syscall.SIGSTOP))
		for stat := []byte{}; !strings.Contains(string(stat), ") T "); time.Sleep(time.Millisecond) {
			stat, err = os.ReadFile(fmt.Sprintf("/proc/%d/stat", plugin))
			must(err)
		}
		return plugin, child
	}
	m := fit(t, p.NewModel(), random(5, 2))
	plugin, child := freeze()
	predict(t, m)
	wantText(t, p.Notes(), "hung")
	wantEnded(t, plugin, child)

	plugin, child = freeze()
	p.Close()
	wantEnded(t, plugin, child)
}

// Where the kernel does not end a plugin with its host, the end of its input must.
func TestSDKsExitAtTheEndOfInput(t *testing.T) {
	for name, args := range map[string]func(*testing.T) []string{
		"go":     func(*testing.T) []string { return command("builtin", "invgp") },
		"python": func(t *testing.T) []string { return python(t, "testdata/mirror.py") },
	} {
		t.Run(name, func(t *testing.T) {
			args := args(t)
			dir, err := os.MkdirTemp("", "")
			must(err)
			defer os.RemoveAll(dir)
			cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
			cmd.Env = append(os.Environ(), "PARETOGEN_PLUGIN=model", "PLUGIN_UNIX_SOCKET_DIR="+dir)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

func TestLongTemporaryFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	must(os.Mkdir(dir, 0o700))
	t.Setenv("TMPDIR", dir)
	predict(t, fit(t, start(t, plugins.Config{Command: command("builtin", "invgp")}).NewModel(), random(5, 2)))
}
