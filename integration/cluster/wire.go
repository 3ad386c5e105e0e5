package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

// wireVersion rises when a worker and a coordinator of two releases would misread each other.
const wireVersion = 4

type job struct {
	Study   json.RawMessage    `json:"study"`
	Call    record.Observation `json:"call"`
	Timeout time.Duration      `json:"timeout_ns"`
	Lease   time.Duration      `json:"lease_ns"`
	// Dismissed says, by worker, why it is to take no more jobs.
	Dismissed map[string]string `json:"dismissed,omitempty"`
}

// keyOf names a trial within a run. Like a result, it goes by names rather than
// places, so a study whose lists are reordered still collects what is waiting.
func keyOf(problem moea.Problem, trial moea.Trial) string {
	var parts []string
	for i, v := range problem.Variables {
		parts = append(parts, hash(v.Name, v.Value(trial.X[i])))
	}
	for _, name := range problem.MeasuredNames() {
		parts = append(parts, hash("output", name))
	}
	slices.Sort(parts)
	return fmt.Sprintf("%d-%s", trial.ID, hash(wireVersion, parts))
}

// The statuses of calls that are to be made again.
const (
	transient   moea.Status = "transient"
	interrupted moea.Status = "interrupted"
	doubting    moea.Status = "doubting" // an earlier result
)

// causes holds the error that a status stands for.
var causes = map[moea.Status]error{transient: moea.ErrTransient, interrupted: moea.ErrInterrupted, moea.TimedOut: context.DeadlineExceeded}

// repeatable reports whether an error says nothing of the design, so that the call is to be made again.
func repeatable(err error) bool {
	_, doubts := errors.AsType[*runner.DoubtError](err)
	return doubts || errors.Is(err, moea.ErrTransient) || errors.Is(err, moea.ErrInterrupted)
}

// A resultHeader is the first line of a result. The call's observation follows, and its Status may also be one of those above.
type resultHeader struct {
	// Rounded says that the design is the evaluator's, and not the job's.
	Rounded bool   `json:"rounded,omitempty"`
	Worker  string `json:"worker,omitempty"`
	Doubted int    `json:"doubted,omitempty"`
}

func encodeResult(problem moea.Problem, x []float64, report moea.Report) []byte {
	header := resultHeader{Worker: report.Worker}
	if report.Rounded != nil && problem.Check(report.Rounded) == nil { // an engine ignores any other
		x = report.Rounded
		header.Rounded = true
	}
	if report.Err == nil {
		report.Outcome, report.Err = problem.Complete(x, report.Outcome)
	}

	s := moea.Solution{Trial: moea.Trial{X: x}, Outcome: report.Outcome, Status: moea.OK, Duration: report.Duration}
	if report.Err != nil {
		s.F, s.G = nil, nil
		s.Error = report.Err.Error()
		s.Arrays = maps.Clone(s.Arrays)
		maps.DeleteFunc(s.Arrays, func(_ string, values []float64) bool { return moea.CheckArray(values) != nil })
	}
	switch doubt, doubts := errors.AsType[*runner.DoubtError](report.Err); {
	case doubts:
		s.Status, s.Error = doubting, doubt.Reason
		header.Doubted = doubt.ID
	case errors.Is(report.Err, moea.ErrTransient):
		s.Status = transient
	case errors.Is(report.Err, moea.ErrInterrupted):
		s.Status = interrupted
	case errors.Is(report.Err, context.DeadlineExceeded):
		s.Status = moea.TimedOut
	case report.Err != nil:
		s.Status = moea.Failed
	}
	line, _ := json.Marshal(header) // it has no number but a whole one
	return slices.Concat(line, []byte("\n"), problem.Observe(s).JSON())
}

func decodeResult(problem moea.Problem, data []byte) moea.Report {
	var header resultHeader
	var o record.Observation
	var s moea.Solution
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	err := cmp.Or(json.Unmarshal(line, &header), json.Unmarshal(rest, &o))
	if err == nil {
		s, err = problem.Read(o)
	}
	if err != nil {
		return moea.Report{Err: fmt.Errorf("the worker's result cannot be read: %w", err)}
	}

	report := moea.Report{Outcome: s.Outcome, Duration: s.Duration, Worker: header.Worker}
	if header.Rounded {
		report.Rounded = s.X
	}
	switch {
	case o.Status == doubting:
		report.Err = &runner.DoubtError{ID: header.Doubted, Reason: o.Error}
	case o.Status != moea.OK:
		report.Err = remoteError{o.Error, causes[o.Status]}
	case s.Status != moea.OK: // a formula has changed since
		report.Err = errors.New(s.Error)
	}
	if report.Err != nil && o.Measured {
		report.Partial = problem.Measurements(s.Outcome)
	}
	return report
}

// A remoteError has a worker's own words, and the kind that decides how they are recorded.
type remoteError struct {
	message string
	kind    error
}

func (e remoteError) Error() string { return e.message }
func (e remoteError) Unwrap() error { return e.kind }
