//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/paretogen/paretogen/integration/runfile"
)

// gatedStudy returns a study of four workers, whose calls wait for the gate.
func gatedStudy(t *testing.T) folder {
	return zdtStudy(t, "gated", "persistent: true, workers: 4", "budget: 24\n"+textbook)
}

func (f folder) awaitCalls(n int) {
	f.Helper()
	f.await(fmt.Sprint(n, " calls"), func() bool { return len(f.calls()) == n })
}

// piped starts a command whose two streams go to one pipe.
func (f folder) piped(args ...string) (*process, *os.File) {
	reader, writer, err := os.Pipe()
	must(err)
	defer writer.Close()
	f.Cleanup(func() { reader.Close() })
	p := &process{folder: f, cmd: exec.CommandContext(f.Context(), binary, args...)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = f.dir, writer, writer
	must(p.cmd.Start())
	return p, reader
}

// hangUp does what a closed terminal does: it sends the signal again, and stops reading.
func (p *process) hangUp(reader *os.File) {
	must(p.cmd.Process.Signal(syscall.SIGHUP))
	for lines := bufio.NewScanner(reader); !strings.Contains(lines.Text(), "Stopping when"); {
		if !lines.Scan() {
			p.Fatal("the command ended at the hang-up")
		}
	}
	must(reader.Close())
	must(p.cmd.Process.Signal(syscall.SIGHUP))
}

func TestHangUpOrClosedPipeLosesNoRunningCall(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*process, *os.File){
		"hang-up": (*process).hangUp,
		"Ctrl-C through tee": func(p *process, reader *os.File) {
			must(reader.Close())
			must(p.cmd.Process.Signal(syscall.SIGINT))
		},
	} {
		for _, command := range []string{"run study.yaml", "densify study.db -n 4 --study study.yaml --verify", "compare settings.yaml"} {
			t.Run(name+" "+command, func(t *testing.T) {
				t.Parallel()
				f, path, before, status := gatedStudy(t), "study.db", 0, 130
				switch command[0] {
				case 'd':
					study := f.read("study.yaml")
					f, before, status = explorable(t, zdtProblem(), 30, zdtNear), 30, 0
					f.write("study.yaml", study)
				case 'c':
					f.write("settings.yaml", "{problems: [{study: study.yaml}], algorithms: [{name: a}, {name: b, algorithm: {screen: false}}], budgets: [200], seeds: 2}")
					path = "settings-results/runs/*.db"
				}
				p, reader := f.piped(strings.Fields(command)...)
				f.awaitCalls(4)
				stop(p, reader)
				f.write(gateFile, "1000")
				p.exits(status)
				paths, err := filepath.Glob(filepath.Join(f.dir, path))
				must(err)
				run, err := runfile.Read(paths[0])
				must(err)
				f.equal("results", len(run.Solutions), before+len(f.calls()))
			})
		}
	}
}

func TestWorkerFinishesItsCallsAfterAHangUp(t *testing.T) {
	t.Parallel()
	f := gatedStudy(t)
	address, _ := f.startServer("-1")
	run := f.start("run", "study.yaml", "--nats", address.String())
	defer run.kill()
	worker, reader := f.piped("worker", "study.yaml", "--nats", address.String(), "--slots", "4")
	f.awaitCalls(4)
	worker.hangUp(reader)
	f.write(gateFile, "1000")
	worker.exits(0)
	f.await("the results", func() bool { return len(f.committed()) == len(f.calls()) })
}

func TestExplorerSavesItsVerificationAfterAHangUp(t *testing.T) {
	t.Parallel()
	f := explorable(t, zdtProblem(), 30, zdtNear)
	f.write("study.yaml", gatedStudy(t).read("study.yaml"))
	p, reader := f.piped("explore", "study.db", "--study", "study.yaml")
	lines := bufio.NewScanner(reader)
	for !strings.HasPrefix(lines.Text(), "http") {
		if !lines.Scan() {
			t.Fatal("the explorer printed no address")
		}
	}
	go func() {
		const design = `{"x": [0.5, 0, 0, 0, 0]}`
		if response, err := http.Post(strings.Replace(lines.Text(), "/?", "/api/verify?", 1), "application/json", strings.NewReader(design)); err == nil {
			response.Body.Close()
		}
	}()
	f.awaitCalls(1)
	p.hangUp(reader)
	must(p.cmd.Process.Signal(syscall.SIGTERM))
	f.write(gateFile, "1")
	p.exits(0)
	f.equal("results", len(f.committed()), 31)
}

func TestNohupKeepsARunGoing(t *testing.T) {
	t.Parallel()
	f := gatedStudy(t)
	cmd := exec.CommandContext(t.Context(), "nohup", binary, "run", "study.yaml")
	cmd.Dir = f.dir
	must(cmd.Start())
	f.awaitCalls(4)
	must(cmd.Process.Signal(syscall.SIGHUP))
	f.write(gateFile, "1000")
	f.equal("failure, and results", []any{cmd.Wait(), len(f.committed())}, []any{nil, 24})
}

func TestExportEndsQuietlyWhenItsReaderLeaves(t *testing.T) {
	t.Parallel()
	f := explorable(t, zdtProblem(), 3000, zdtNear)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `{ "$0" export study.db --format csv; echo $? >&2; } | head -c 3`, binary)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = f.dir, &stderr
	out, err := cmd.Output()
	f.equal("output, messages and status", []any{string(out), stderr.String(), err}, []any{"id,", "0\n", nil})
}
