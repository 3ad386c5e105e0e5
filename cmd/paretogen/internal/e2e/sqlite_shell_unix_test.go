//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

func needShell(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("the sqlite3 shell is not on the PATH")
	}
}

// inShell has the sqlite3 shell run statements on study.db, and returns once it has. The shell stays until leave is called.
func (f folder) inShell(statements string) (leave func()) {
	shell := exec.CommandContext(f.Context(), "sqlite3", "-bail", "-cmd", ".timeout 5000", "study.db")
	shell.Dir = f.dir
	in, err := shell.StdinPipe()
	must(err)
	out, err := shell.StdoutPipe()
	must(err)
	must(shell.Start())
	_, err = io.WriteString(in, statements+"; SELECT 'done';\n")
	must(err)
	for lines := bufio.NewScanner(out); lines.Text() != "done"; {
		if !lines.Scan() {
			f.Fatalf("the shell refused %s", statements)
		}
	}
	return func() {
		must(in.Close())
		must(shell.Wait())
	}
}

func TestTheManualsShellCommandWaitsForACommit(t *testing.T) {
	t.Parallel()
	needShell(t)
	page, err := os.ReadFile("../../../../docs/run-file.md")
	must(err)
	f := zdtStudy(t, "plain", "", "budget: 4\n"+textbook)
	f.succeeds("run", "study.yaml")
	commit := f.inShell("BEGIN EXCLUSIVE") // the lock that a commit takes
	query := exec.Command("sh", "-c", string(regexp.MustCompile(`(?m)^sqlite3 .*`).Find(page)))
	var out strings.Builder
	query.Dir, query.Stdout, query.Stderr = f.dir, &out, &out
	must(query.Start())
	time.Sleep(300 * time.Millisecond)
	commit()
	err = query.Wait()
	f.equal("the count", []any{strings.TrimSpace(out.String()), err}, "[4 <nil>]")
}

func TestAFileThatWasClosedInWALModeOpensWholeAndResumes(t *testing.T) {
	t.Parallel()
	needShell(t)
	for name, write := range map[string]func(f folder){
		"this release":      func(f folder) { f.succeeds("run", "study.yaml", "--budget", "6") },
		"the first release": func(f folder) { f.write("study.db", released("finished.db")) },
	} {
		f := zdtStudy(t, "plain", "persistent: true", "budget: 24\n"+textbook)
		write(f)
		before := f.history()
		f.inShell("PRAGMA journal_mode = WAL; CREATE VIEW mine AS SELECT id FROM evaluations")()
		f.equal(name+": history", f.history(), before)
		f.succeeds("run", "study.yaml")
		f.equal(name+": results", len(records(f.history())), 24)
		f.equal(name+": files", f.runFiles(), "[study.db]")
	}
}

func TestARunGoesOnAfterTheShellTurnsOnWALMode(t *testing.T) {
	t.Parallel()
	needShell(t)
	for _, stays := range []bool{false, true} {
		f := zdtStudy(t, "gated", "persistent: true", "budget: 12\n"+textbook)
		f.write(gateFile, "4")
		run := f.start("run", "study.yaml")
		f.await("an evaluation in progress", func() bool { return len(f.calls()) == 5 })
		leave := f.inShell("PRAGMA journal_mode = WAL; SELECT count(*) FROM evaluations")
		if stays {
			f.write(gateFile, "1000")
			f.await("the run to wait", func() bool { return strings.Contains(f.read(run.stderrFile), "run file") })
		}
		leave()
		f.write(gateFile, "1000")
		run.exits(0)
		f.equal(fmt.Sprint("results and calls, if the shell stays: ", stays), []int{len(records(f.history())), len(f.calls())}, []int{12, 12})
		f.equal("files", f.runFiles(), "[study.db]")
	}
}
