package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// wireVersion rises when a worker and a coordinator of two releases would misread each other.
const wireVersion = 3

type job struct {
	Study    json.RawMessage `json:"study"`
	ID       int             `json:"id"`
	X        []float64       `json:"x"`
	Operator string          `json:"operator"`
	Retry    int             `json:"retry"`
	Timeout  time.Duration   `json:"timeout_ns"`
	Lease    time.Duration   `json:"lease_ns"`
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
	return fmt.Sprintf("%d-%s", trial.ID, hash(parts))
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

type result struct {
	Status moea.Status `json:"status"`
	// Outputs holds what was measured. It is nil for a failure, unless that lacks only some of them.
	Outputs   map[string]float64 `json:"outputs"`
	Rounded   map[string]string  `json:"rounded,omitempty"` // a choice goes by its name, and a number by its digits
	Extra     map[string]string  `json:"extra,omitempty"`   // each is JSON, as the simulator wrote it
	Error     string             `json:"error,omitempty"`
	Log       string             `json:"log,omitempty"`
	Duration  time.Duration      `json:"duration_ns"`
	Simulator string             `json:"simulator,omitempty"`
	Worker    string             `json:"worker,omitempty"`
	Doubted   int                `json:"doubted,omitempty"`
}

func encodeResult(problem moea.Problem, x []float64, report moea.Report) []byte {
	r := result{Status: moea.OK, Extra: map[string]string{}, Log: report.Log, Duration: report.Duration, Simulator: report.Simulator, Worker: report.Worker}
	for name, value := range report.Extra {
		r.Extra[name] = string(value)
	}
	r.Rounded = encodeDesign(problem, report.Rounded)
	if report.Err == nil {
		if r.Rounded != nil {
			x = report.Rounded
		}
		report.Outcome, report.Err = problem.Complete(x, report.Outcome)
	}
	if report.Err == nil || report.Partial != nil {
		r.Outputs = problem.Measurements(report.Outcome)
	}
	switch doubt, doubts := errors.AsType[*runner.DoubtError](report.Err); {
	case doubts:
		r.Status, r.Error, r.Doubted = doubting, doubt.Reason, doubt.ID
	case errors.Is(report.Err, moea.ErrTransient):
		r.Status, r.Error = transient, report.Err.Error()
	case errors.Is(report.Err, moea.ErrInterrupted):
		r.Status, r.Error = interrupted, report.Err.Error()
	case errors.Is(report.Err, context.DeadlineExceeded):
		r.Status, r.Error = moea.TimedOut, report.Err.Error()
	case report.Err != nil:
		r.Status, r.Error = moea.Failed, report.Err.Error()
	}
	data, _ := json.Marshal(r) // every number is finite
	return data
}

// encodeDesign returns nil for what is no design of the problem, which an engine ignores too.
func encodeDesign(problem moea.Problem, x []float64) map[string]string {
	if x == nil || problem.Check(x) != nil {
		return nil
	}
	design := map[string]string{}
	for i, v := range problem.Variables {
		if design[v.Name] = strconv.FormatFloat(x[i], 'g', -1, 64); len(v.Choices) > 0 {
			design[v.Name] = v.Choices[int(x[i])]
		}
	}
	return design
}

// decodeDesign returns nil unless every variable has a value.
func decodeDesign(problem moea.Problem, design map[string]string) (x []float64) {
	for _, v := range problem.Variables {
		if choice := slices.Index(v.Choices, design[v.Name]); choice >= 0 && design != nil {
			x = append(x, float64(choice))
		} else if number, err := strconv.ParseFloat(design[v.Name], 64); err == nil {
			x = append(x, number)
		} else {
			return nil
		}
	}
	return x
}

func decodeResult(problem moea.Problem, data []byte) moea.Report {
	var r result
	if err := json.Unmarshal(data, &r); err != nil {
		return moea.Report{Err: fmt.Errorf("the worker's result cannot be read: %w", err)}
	}
	report := moea.Report{Outcome: moea.Outcome{Log: r.Log, Rounded: decodeDesign(problem, r.Rounded), Simulator: r.Simulator}, Duration: r.Duration, Worker: r.Worker}
	for name, value := range r.Extra {
		if report.Extra == nil {
			report.Extra = map[string]json.RawMessage{}
		}
		if report.Extra[name] = json.RawMessage(value); !json.Valid([]byte(value)) {
			report.Extra[name], _ = json.Marshal(value) // a string always encodes
		}
	}
	if r.Status == doubting {
		report.Err = &runner.DoubtError{ID: r.Doubted, Reason: r.Error}
		return report
	}
	if r.Status != moea.OK {
		report.Err, report.Partial = remoteError{r.Error, causes[r.Status]}, r.Outputs
		return report
	}
	report.F, report.G = problem.Arrange(r.Outputs) // the engine works out the formulas, and fails a result that lacks an output
	return report
}

// A remoteError has a worker's own words, and the kind that decides how they are recorded.
type remoteError struct {
	message string
	kind    error
}

func (e remoteError) Error() string { return e.message }
func (e remoteError) Unwrap() error { return e.kind }
