//go:build unix

package manual

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A reader follows the manual in an empty folder, with Go's bin folder on the PATH.
type reader struct {
	*testing.T
	dir, bin string
}

func (r reader) command(dir, line string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), "sh", "-ec", line)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOBIN="+r.bin, "PATH="+r.bin+":"+os.Getenv("PATH"))
	return cmd
}

func (r reader) run(dir, line string) string {
	r.Helper()
	out, err := r.command(dir, line).CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// follow saves the page's files and runs its shell blocks, in order, and returns all that was printed.
func (r reader) follow(path string) (printed string) {
	for _, b := range readPage(path).blocks {
		switch {
		case b.file != "":
			write(r.T, filepath.Join(r.dir, b.file), b.text)
		case b.language == "sh":
			for line := range strings.Lines(b.text) {
				printed += r.enter(line)
			}
		case b.language == "text":
			// Numbers differ between processors, so sample output is compared by its words.
			for _, word := range captures(`([a-zA-Z_]+)`, b.text) {
				if !strings.Contains(printed, word) {
					r.Errorf("%s: no %q in:\n%s", b.place, word, printed)
				}
			}
		}
	}
	return printed
}

func (r reader) enter(line string) string {
	switch {
	case strings.HasPrefix(line, "make test"): // which is what runs this test
		return ""
	case strings.HasPrefix(line, "make demo"):
		return r.demo()
	case strings.HasPrefix(line, install): // done before any page is followed
		return ""
	case strings.HasPrefix(line, "paretogen explore"):
		return r.explore(line)
	}
	return r.run(r.dir, line)
}

// demo runs the recipe of `make demo` with a small budget, and with its run file outside the repository.
func (r reader) demo() string {
	recipe := captures(`(?m)^demo:.*\n((?:\t.*\n)+)`, readFile("Makefile"))[0]
	return r.run(root, strings.NewReplacer("bin/paretogen run", "paretogen run --budget 40", "bin/", "$GOBIN/").Replace(recipe))
}

// explore opens the address that the explorer prints, returns the page, and presses Ctrl-C.
func (r reader) explore(line string) string {
	cmd := r.command(r.dir, "exec "+line)
	stdout := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	defer func() {
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			r.Error(err)
		}
		if err := cmd.Wait(); err != nil {
			r.Errorf("%s: %v", line, err)
		}
	}()
	address := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
	response := must(http.DefaultClient.Do(must(http.NewRequestWithContext(r.Context(), http.MethodGet, address, nil))))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		r.Errorf("%s: %s", address, response.Status)
	}
	return string(must(io.ReadAll(response.Body)))
}

const install = "go install ./cmd/paretogen\n"

func TestShellBlocksRun(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the manual's simulators are Python scripts, and python3 is not on the PATH")
	}
	bin := t.TempDir()
	reader{T: t, bin: bin}.run(root, install)
	for path, phrases := range map[string][]string{
		"README.md":        {"40 evaluations in", "unused_sd", "100 evaluations in bracket/study.db", "stiffness_sd"},
		"docs/tutorial.md": {"found 40 evaluations", "60 evaluations in pipe/study.db", "loss_actual", "<html", "pipe.html", "80 evaluations in pipe/study.db"},
	} {
		t.Run(path, func(t *testing.T) {
			printed := reader{t, t.TempDir(), bin}.follow(path)
			for _, phrase := range phrases {
				if !strings.Contains(printed, phrase) {
					t.Errorf("no %q in:\n%s", phrase, printed)
				}
			}
		})
	}
}
