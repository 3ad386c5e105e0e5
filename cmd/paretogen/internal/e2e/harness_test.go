package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/cli"
)

// binary is the built command, and self the test binary, which doubles as the simulator.
var binary, self string

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "simulate" {
		simulate(os.Args[2])
		os.Exit(0)
	}
	if len(os.Args) == 3 && os.Args[1] == "staged" {
		simulateStaged(os.Args[2])
		return
	}
	if len(os.Args) == 2 && os.Args[1] == "crashing-plugin" {
		serveCrashing()
		return
	}
	if len(os.Args) == 3 && os.Args[1] == "nats-server" {
		serveNATS(os.Args[2])
		return
	}
	// Linking the command in makes a change to it expire the cached result of these tests.
	runtime.KeepAlive(cli.Main)
	dir, err := os.MkdirTemp("", "paretogen-e2e")
	must(err)
	defer os.RemoveAll(dir)
	self, err = os.Executable()
	must(err)
	binary = filepath.Join(dir, "paretogen.exe") // Windows needs the extension, and others ignore it
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../../../cmd/paretogen").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the command: %v\n%s", err, out))
	}
	// Under nohup, or in the background, the commands would inherit that these are ignored. They do not inherit a handler.
	for _, s := range []os.Signal{syscall.SIGHUP, os.Interrupt} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	// Under the race detector, each simulator process would wait a second before it exits.
	must(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// A folder is where one user works.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// zdtStudy returns a folder whose study.yaml runs the simulator in one of its modes.
// The arguments add keys to evaluate and to the top level.
func zdtStudy(t *testing.T, mode, evaluate, top string) folder {
	f := newFolder(t)
	study := "variables:\n"
	for i := range zdtVariables {
		study += fmt.Sprintf("  - {name: x%d, min: 0, max: 1}\n", i+1)
	}
	f.write("study.yaml", study+twoObjectives+evaluateKey(mode, evaluate)+top)
	return f
}

const twoObjectives = "objectives: [{name: f1, goal: min}, {name: f2, goal: min}]\n"

func evaluateKey(mode, more string) string {
	return fmt.Sprintf("evaluate: {command: [%q, simulate, %s], %s}\n", self, mode, more)
}

func (f folder) write(name, content string) {
	must(os.MkdirAll(filepath.Dir(filepath.Join(f.dir, name)), 0o750))
	must(os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
}

// read returns "" for a missing file.
func (f folder) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(content)
}

// calls returns the designs that reached the simulator, by its own record.
func (f folder) calls() []string { return strings.Fields(f.read(callsFile)) }

// A process is a paretogen command that has been started.
type process struct {
	folder
	cmd        *exec.Cmd
	stdout     bytes.Buffer
	stderrFile string // a file, so that it can be read meanwhile
}

func (f folder) start(args ...string) *process {
	stderr, err := os.CreateTemp(f.dir, "stderr")
	must(err)
	defer stderr.Close()
	p := &process{folder: f, cmd: exec.CommandContext(f.Context(), binary, args...), stderrFile: filepath.Base(stderr.Name())}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = f.dir, &p.stdout, stderr
	must(p.cmd.Start())
	return p
}

type output struct{ stdout, stderr string }

// exits waits for the process, and checks its exit status: -1 if it was killed.
func (p *process) exits(status int) output {
	p.Helper()
	err := p.cmd.Wait()
	out := output{p.stdout.String(), p.read(p.stderrFile)}
	if p.cmd.ProcessState.ExitCode() != status {
		p.Fatalf("paretogen %q: %v, want exit status %d\n%s%s", p.cmd.Args[1:], err, status, out.stdout, out.stderr)
	}
	return out
}

func (f folder) succeeds(args ...string) output {
	f.Helper()
	return f.start(args...).exits(0)
}

// fails returns the standard error of a command that must fail.
func (f folder) fails(args ...string) string {
	f.Helper()
	return f.start(args...).exits(1).stderr
}

// history returns every evaluation in study.db, as CSV.
func (f folder) history() string {
	f.Helper()
	return f.succeeds("export", "study.db", "--format", "csv").stdout
}

func (f folder) await(what string, happened func() bool) {
	f.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (f folder) contains(text string, phrases ...string) {
	f.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			f.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

func (f folder) equal(what string, got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("%s: got %v, want %v", what, got, want)
	}
}

type record map[string]string

func (r record) number(name string) float64 {
	x, err := strconv.ParseFloat(r[name], 64)
	must(err)
	return x
}

func records(text string) []record {
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(err)
	var all []record
	for _, line := range lines[1:] {
		r := record{}
		for j, name := range lines[0] {
			r[name] = line[j]
		}
		all = append(all, r)
	}
	return all
}

func column(rows []record, name string) []string {
	var cells []string
	for _, r := range rows {
		cells = append(cells, r[name])
	}
	return cells
}

func needPython(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("this simulator is a Python script, and python3 is not on the PATH")
	}
}

// copyOfExample returns a folder with the files of one of the examples.
func copyOfExample(t *testing.T, name string) folder {
	f := newFolder(t)
	must(os.CopyFS(f.dir, os.DirFS(filepath.Join("..", "..", "..", "..", "examples", name))))
	return f
}
