package simulator

import (
	"errors"
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func readOutput(data []byte, chunk int, exit error) (moea.Problem, moea.Outcome, error) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("a"), moea.Maximize("b")}, Constraints: []moea.Constraint{moea.AtMost("c", 1)}}
	o := newOutput(problem, false)
	for ; len(data) > 0; data = data[min(chunk, len(data)):] {
		o.writeStdout(data[:min(chunk, len(data))])
	}
	o.finish()
	r := o.take()
	outcome, err := r.ended(exit)
	if r.answer != nil && exit == nil {
		outcome, err = r.result()
	}
	return problem, outcome, err
}

// FuzzOutput checks that any output is a failure or a whole, finite result, however the pipe cuts it up.
func FuzzOutput(f *testing.F) {
	for _, seed := range []string{
		`{"a": 1, "b": -2e3, "c": 0, "mesh": {"cells": 4}}`, "\ufeffstep 1\r{\"step\": 2}\r\n{\"a\":1,\"b\":2,\"c\":3}\r\n",
		`{"a": NaN, "b": -Infinity, "c": null}`, `{"a": 1e999, "b": "2", "c": [3]}`, `{"error": "no licence", "transient": true}`,
		"{\n  \"a\": 1,\n  \"b\": 2\n}\n", `{'a': 1, 'b': 2}`, "\xff\x00{\n", "",
	} {
		f.Add([]byte(seed), uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, chunk uint8) {
		problem, outcome, err := readOutput(data, len(data), nil)
		if err == nil && problem.CheckOutcome(outcome) != nil || err != nil && err.Error() == "" || len(outcome.Log) > maxLog {
			t.Fatalf("got %+v and %v", outcome, err)
		}
		if _, pieced, piecedErr := readOutput(data, 1+int(chunk), nil); len(data) <= maxLine && fmt.Sprint(pieced, piecedErr) != fmt.Sprint(outcome, err) {
			t.Fatalf("whole: %+v, %v\nin pieces: %+v, %v", outcome, err, pieced, piecedErr)
		}
	})
}

func TestTransientErrorWhateverTheExitStatus(t *testing.T) {
	for line, want := range map[string]bool{
		`{"error": "no licence", "transient": true}`: true, `{"error": "no mesh", "transient": false}`: false,
		`{"error": "no mesh"}`: false, `{"a": 1, "b": 2, "c": 3, "transient": true}`: false,
	} {
		for _, exit := range []error{nil, errors.New("exit status 1")} {
			if _, _, err := readOutput([]byte(line), len(line), exit); errors.Is(err, moea.ErrTransient) != want {
				t.Errorf("%s, then %v: got %v", line, exit, err)
			}
		}
	}
}
