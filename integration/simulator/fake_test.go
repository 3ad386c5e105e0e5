package simulator_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// TestMain lets the test binary stand in for a simulator.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "fake" {
		fake(os.Args[2:])
		os.Exit(0)
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each fake would linger for a second
	os.Exit(m.Run())
}

var problem = moea.Problem{
	Variables:  []moea.Variable{moea.Real("x", 0, 1000)},
	Objectives: []moea.Objective{moea.Minimize("f"), moea.Maximize("g")},
}

func command(steps ...string) []string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return append([]string{self, "fake"}, steps...)
}

// fake performs the steps for each line of input. In a step's text, $X is the
// design's x, $PID the process ID, $LINE the input as a JSON string, and any
// other name an environment variable. Steps after "eof" run at the end of input.
func fake(steps []string) {
	input := bufio.NewReader(os.Stdin)
	if steps[0] == "slurp" {
		all, _ := io.ReadAll(input)
		input = bufio.NewReader(strings.NewReader(string(all)))
	}
	for {
		line, err := input.ReadString('\n')
		var design struct{ X float64 }
		if line != "" && json.Unmarshal([]byte(line), &design) != nil {
			panic("bad input " + line)
		}
		expand := func(name string) string {
			switch name {
			case "X":
				return fmt.Sprint(design.X)
			case "PID":
				return strconv.Itoa(os.Getpid())
			case "LINE":
				return strconv.Quote(line)
			}
			return os.Getenv(name)
		}
		active := err == nil
		for _, step := range steps {
			if step == "eof" {
				active = err != nil
			} else if active {
				perform(os.Expand(step, expand), design.X)
			}
		}
		if err != nil {
			return
		}
	}
}

func perform(step string, x float64) {
	verb, text, _ := strings.Cut(step, " ")
	n, _ := strconv.Atoi(text)
	switch verb {
	case "at": // "at 2 STEP" is for the design x = 2 alone
		if only, rest, _ := strings.Cut(text, " "); only == fmt.Sprint(x) {
			perform(rest, x)
		}
	case "out":
		os.Stdout.WriteString(text)
	case "print":
		content, _ := os.ReadFile(text)
		os.Stdout.Write(content)
	case "err":
		os.Stderr.WriteString(text)
	case "exit":
		os.Exit(n)
	case "sleep":
		time.Sleep(time.Duration(n) * time.Millisecond)
	case "touch":
		_ = os.WriteFile(text, nil, 0o600)
	case "rename":
		from, to, _ := strings.Cut(text, " ")
		_ = os.Rename(from, to)
	case "await":
		for _, err := os.Stat(text); err != nil; _, err = os.Stat(text) {
			time.Sleep(time.Millisecond)
		}
	case "flood":
		for range n {
			os.Stdout.WriteString(strings.Repeat("o", 1<<16) + "\n")
			os.Stderr.WriteString(strings.Repeat("e", 1<<16))
		}
	case "endless":
		for {
			os.Stdout.WriteString(strings.Repeat("o", 1<<16))
		}
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
	case "spawn": // a grandchild that holds the output open, and reports its ID in a file name
		args := command("stubborn", "touch "+text+".$PID", "sleep 60000")
		child := exec.Command(args[0], args[1:]...)
		child.Stdin, child.Stdout, child.Stderr = strings.NewReader("{}\n"), os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			panic(err)
		}
		perform(fmt.Sprintf("await %s.%d", text, child.Process.Pid), x)
	case "host": // a program that is running a simulator, which is running a solver
		e, err := simulator.New(problem, simulator.Config{Command: command("spawn solver", "touch simulator.$PID", "sleep 60000")})
		if err != nil {
			panic(err)
		}
		_, _ = e.Evaluate(context.Background(), trial(1))
	}
}

func trial(id int) moea.Trial { return moea.Trial{ID: id, X: []float64{float64(id)}} }

func open(t testing.TB, p moea.Problem, config simulator.Config) *simulator.Evaluator {
	t.Helper()
	e, err := simulator.New(p, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

// evaluate fails, rather than hangs, if the simulator does.
func evaluate(e *simulator.Evaluator, trial moea.Trial) (moea.Outcome, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	return e.Evaluate(ctx, trial)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func inBothModes(t *testing.T, name string, test func(t *testing.T, persistent bool)) {
	for mode, persistent := range map[string]bool{"once": false, "persistent": true} {
		t.Run(name+"/"+mode, func(t *testing.T) {
			t.Parallel()
			test(t, persistent)
		})
	}
}

const (
	answer = `{"f": $X, "g": -1, "pid": $PID}`
	reply  = "out " + answer + "\n"
)
