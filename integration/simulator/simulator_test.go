package simulator_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 5)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
	}
	// This stands in for a command such as []string{"python3", "sim.py"}.
	program := command("out meshing\n", `out {"mass": $X, "stiffness": 9, "cells": 400}`)
	evaluator, err := simulator.New(problem, simulator.Config{Command: program})
	if err != nil {
		panic(err)
	}
	defer evaluator.Close()
	outcome, err := evaluator.Evaluate(context.Background(), moea.Trial{ID: 1, X: []float64{2.5}})
	fmt.Printf("%v %s %q %v\n", outcome.F, outcome.Extra["cells"], outcome.Log, err)
	// Output: [2.5 9] 400 "meshing\n" <nil>
}

func TestInputLine(t *testing.T) {
	p := problem
	p.Variables = []moea.Variable{moea.Real("z", 0, 1), moea.Int("n", 0, 1<<30), moea.Choice(`a "b"`, "u", "<é>; $HOME"), moea.Real("tiny", 0, 1)}
	e := open(t, p, simulator.Config{Command: command(`out {"f": 1, "g": 2, "line": $LINE}`)})
	outcome, err := evaluate(e, moea.Trial{X: []float64{math.Nextafter(0.3, 1), 1e9, 1, 5e-324}})
	var line string
	if err != nil || json.Unmarshal(outcome.Extra["line"], &line) != nil {
		t.Fatal(outcome, err)
	}
	if want := `{"z":0.30000000000000004,"n":1000000000,"a \"b\"":"<é>; $HOME","tiny":5.0e-324}` + "\n"; line != want {
		t.Errorf("got %q, want %q", line, want)
	}
}

func TestUntidyAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		steps []string
		log   string
	}{
		"log lines":     {[]string{"out start\n{\"iter\": 1, \"error\": 0.5}\n{oops\n[1]\n", reply}, "{\"iter\": 1, \"error\": 0.5}\n{oops"},
		"diverged step": {[]string{"out {\"iter\": 1, \"error\": NaN}\n", reply}, "NaN"},
		"stderr":        {[]string{"err warning \xff\n", reply}, "warning ?"},
		"BOM and CRLF":  {[]string{"out \ufeff" + answer + "\r\n"}, ""},
		"no newline":    {[]string{"out " + answer}, ""},
		"in pieces":     {[]string{`out {"a": {}`, "sleep 10", "out , " + answer[1:] + "\n"}, ""},
		"progress bar":  {[]string{"out 10%\r100%\r", reply}, "100%"},
		"debug print":   {[]string{"out {'f': 7, 'g': 7}\n", reply}, "{'f': 7"},
		"no error":      {[]string{`out {"error": null, "spread": NaN, ` + answer[1:] + "\n"}, ""},
		"repeated":      {[]string{reply, "sleep 10", reply}, ""},
		"flood":         {[]string{"flood 40", "sleep 50", "out last words\n", reply}, "last words"},
	} {
		inBothModes(t, name, func(t *testing.T, persistent bool) {
			e := open(t, problem, simulator.Config{Command: command(c.steps...), Persistent: persistent})
			for id := 1; id <= 2; id++ {
				outcome, err := evaluate(e, trial(id))
				if err != nil || !slices.Equal(outcome.F, []float64{float64(id), -1}) {
					t.Fatalf("design %d gave %v, %v", id, outcome.F, err)
				}
				if !strings.Contains(outcome.Log, c.log) || len(outcome.Log) > 16<<10 {
					t.Errorf("the log has %d bytes and should hold %q: %.200q", len(outcome.Log), c.log, outcome.Log)
				}
			}
		})
	}
}

func TestFailuresNameTheirCauseAndSpareTheNextDesign(t *testing.T) {
	for name, c := range map[string]struct{ steps, want []string }{
		"NaN":       {[]string{`out {"f": NaN, "g": 1, "note": "NaN"}` + "\n"}, []string{`"f" is NaN`}},
		"infinity":  {[]string{`out {"f": -Infinity, "g": inf}` + "\n"}, []string{`"f" is -Infinity`, `"g" is inf`}},
		"too large": {[]string{`out {"f": 1e999, "g": null}` + "\n"}, []string{`"f" is 1e999`, `"g" is null`}},
		"text":      {[]string{`out {"f": "1.5", "g": [1, 2]}` + "\n"}, []string{`"f" is "1.5"`, `"g" is an array of 2 values`}},
		"missing":   {[]string{`out {"f": 1, "h": 2}` + "\n"}, []string{`lacks "g"; it gave "f", "h"`}},
		"misspelt":  {[]string{`out {"F": 1, "G": 2}` + "\n"}, []string{`it gave "F", "G"`}},
		"reported":  {[]string{`out {"error": "no mesh"}` + "\n", "sleep 10", `out {"f": 0, "g": 0}` + "\n"}, []string{"no mesh"}},
		"wordless":  {[]string{`out {"error": ""}` + "\n"}, []string{"without a message"}},
		"crash":     {[]string{"err Traceback\nZeroDivisionError\n", "exit 3"}, []string{"exit status 3", "ZeroDivisionError"}},
		"silent":    {[]string{"out usage: sim\n", "exit 0"}, []string{"without printing an answer", "usage: sim"}},
		"indented":  {[]string{"out {\n  \"a\": {\n  },\n  \"f\": 1,\n  \"g\": 2\n}\n"}, []string{"several lines"}},
		"Fortran":   {[]string{`out {"f": 1.0D+03, "g": 1}` + "\n"}, []string{"not valid JSON", "such as 1.0D+03", "ES24"}},
		"long line": {[]string{"endless"}, []string{"over 16 MiB"}},
	} {
		inBothModes(t, name, func(t *testing.T, persistent bool) {
			steps := []string{"at 2 " + reply}
			for _, step := range c.steps {
				steps = append(steps, "at 1 "+step)
			}
			e := open(t, problem, simulator.Config{Command: command(steps...), Persistent: persistent})
			outcome, err := evaluate(e, trial(1))
			wantError(t, err, c.want...)
			if outcome.F != nil || errors.Is(err, moea.ErrAbort) || errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v, %v, want a plain failure", outcome.F, err)
			}
			if outcome, err = evaluate(e, trial(2)); err != nil || outcome.F[0] != 2 {
				t.Errorf("the next design gave %v, %v", outcome.F, err)
			}
		})
	}
}

func TestOneProcessPerDesign(t *testing.T) {
	run := func(steps ...string) (moea.Outcome, error) {
		return evaluate(open(t, problem, simulator.Config{Command: command(steps...)}), trial(4))
	}
	outcome, err := run(reply, "err disk full\n", "exit 2")
	wantError(t, err, "exit status 2", "disk full")
	if outcome.F != nil || !strings.Contains(outcome.Log, `"f": 4`) {
		t.Errorf("an answer before a crash belongs in the log alone: %+v", outcome)
	}
	if outcome, err = run("slurp", `out {"f": 9, "g": 9}`+"\n", reply); err != nil || outcome.F[0] != 4 {
		t.Errorf("the last answer should count: %v, %v", outcome.F, err)
	}
	_, err = run("out {'f': 1, 'g': 2}\n")
	wantError(t, err, "not valid JSON")
	_, err = run(`out {"cost": 1}`)
	wantError(t, err, `lacks "f", "g"; it gave "cost"`)
}

func TestOutputsAreMatchedByName(t *testing.T) {
	p := problem
	p.Objectives = []moea.Objective{moea.Minimize("error"), moea.Minimize("f")}
	p.Constraints = []moea.Constraint{moea.AtMost("c", 1), moea.AtMost("f", 1)}
	e := open(t, p, simulator.Config{Command: command(`out {"c": 3, "f": 2, "more": {"a": [1]}, "error": 0.1}`)})
	outcome, err := evaluate(e, trial(1))
	if err != nil || !slices.Equal(outcome.F, []float64{0.1, 2}) || !slices.Equal(outcome.G, []float64{3, 2}) ||
		len(outcome.Extra) != 1 || string(outcome.Extra["more"]) != `{"a": [1]}` {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestEnvironment(t *testing.T) {
	seedOf := func(seed uint64, id int) string {
		e := open(t, problem, simulator.Config{Seed: seed, Command: command(`out {"f": $PARETOGEN_ID, "g": $PYTHONUNBUFFERED, "seed": $PARETOGEN_SEED}`)})
		outcome, err := evaluate(e, trial(id))
		if err != nil || !slices.Equal(outcome.F, []float64{float64(id), 1}) {
			t.Fatal(outcome, err)
		}
		if _, err := strconv.ParseInt(string(outcome.Extra["seed"]), 10, 32); err != nil {
			t.Error(err)
		}
		return string(outcome.Extra["seed"])
	}
	if s := seedOf(1, 2); s != seedOf(1, 2) || s == seedOf(1, 3) || s == seedOf(2, 2) || s == seedOf(2, 1) {
		t.Error("the seed must depend on the run's seed and the ID, and on nothing else")
	}
}

func TestPoolHasOneProcessPerCaller(t *testing.T) {
	dir := t.TempDir()
	e := open(t, problem, simulator.Config{Dir: dir, Persistent: true, Command: command(
		"touch $X", "await 1", "await 2", "await 3", reply, "eof", "touch closed.$PID")})
	var pids sync.Map
	var callers sync.WaitGroup
	for first := 1; first <= 3; first++ {
		callers.Go(func() {
			for id := first; id <= 90; id += 3 {
				outcome, err := evaluate(e, trial(id))
				if err != nil || outcome.F[0] != float64(id) {
					t.Errorf("design %d gave %v, %v", id, outcome.F, err)
				}
				pids.Store(string(outcome.Extra["pid"]), true)
			}
		})
	}
	callers.Wait()
	e.Close()
	count := 0
	for pid := range pids.Range {
		count++
		if _, err := os.Stat(filepath.Join(dir, "closed."+pid.(string))); err != nil {
			t.Errorf("a process saw no clean end of input: %v", err)
		}
	}
	if count != 3 {
		t.Errorf("3 callers used %d processes", count)
	}
	if _, err := evaluate(e, trial(1)); !errors.Is(err, moea.ErrAbort) {
		t.Errorf("after Close: %v", err)
	}
}

func TestScriptForOneDesignMayBePersistent(t *testing.T) {
	for _, steps := range [][]string{{reply, "exit 0"}, {reply, "sleep 20", "exit 1"}} {
		e := open(t, problem, simulator.Config{Command: command(steps...), Persistent: true})
		for id := 1; id <= 5; id++ {
			if outcome, err := evaluate(e, trial(id)); err != nil || outcome.F[0] != float64(id) {
				t.Errorf("design %d gave %v, %v", id, outcome.F, err)
			}
		}
	}
}

func TestContradictionIsNeverTheNextAnswer(t *testing.T) {
	for _, delay := range []string{"sleep 0", "sleep 100"} {
		e := open(t, problem, simulator.Config{Command: command(reply, delay, `out {"f": 99, "g": 99}`+"\n"), Persistent: true})
		if outcome, err := evaluate(e, trial(1)); err != nil || outcome.F[0] != 1 {
			t.Fatal(outcome, err)
		}
		outcome, err := evaluate(e, trial(2))
		wantError(t, err, "evaluation 1 is in doubt", "two different answers")
		if outcome.F != nil || !errors.Is(err, moea.ErrAbort) {
			t.Errorf("got %v, %v", outcome.F, err)
		}
	}
}

func TestTimeOutExplainsASilentPersistentSimulator(t *testing.T) {
	e := open(t, problem, simulator.Config{Command: command("slurp", reply), Persistent: true})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := e.Evaluate(ctx, trial(1))
	wantError(t, err, "flush", "end of input")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOneHintForASimulatorThatHasNeverAnswered(t *testing.T) {
	gate, hints := filepath.Join(t.TempDir(), "gate"), make(chan string, 3)
	e := open(t, problem, simulator.Config{Command: command("await "+gate, reply), Persistent: true, Notify: func(hint string) { hints <- hint }})
	e.SetSilence(time.Millisecond)
	var calls sync.WaitGroup
	for id := 1; id <= 3; id++ {
		calls.Go(func() {
			if _, err := evaluate(e, trial(id)); err != nil {
				t.Errorf("the slow call %d ended with %v", id, err)
			}
		})
	}
	var hint string
	select {
	case hint = <-hints:
	case <-time.After(20 * time.Second):
	}
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Error(err)
	}
	if calls.Wait(); !strings.Contains(hint, "flush") || len(hints) > 0 {
		t.Errorf("got the hint %q, and %d more", hint, len(hints))
	}
}

func TestNoHintOnceASimulatorHasAnswered(t *testing.T) {
	e := open(t, problem, simulator.Config{Command: command("at 2 sleep 50", reply), Persistent: true, Notify: func(hint string) { t.Error(hint) }})
	for i, silence := range []time.Duration{time.Hour, time.Millisecond} {
		e.SetSilence(silence)
		if _, err := evaluate(e, trial(i+1)); err != nil {
			t.Fatal(err)
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, persistent := range []bool{false, true} {
		b.Run(fmt.Sprint("persistent=", persistent), func(b *testing.B) {
			e := open(b, problem, simulator.Config{Command: command(reply), Persistent: persistent})
			for b.Loop() {
				if _, err := e.Evaluate(b.Context(), trial(1)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
