package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paretogen/paretogen/moea"
)

// wireVersion rises when an older worker would misread a job.
const wireVersion = 1

type job struct {
	Study    json.RawMessage `json:"study"`
	ID       int             `json:"id"`
	X        []float64       `json:"x"`
	Operator string          `json:"operator"`
	Retry    int             `json:"retry"`
	Timeout  time.Duration   `json:"timeout_ns"`
	Lease    time.Duration   `json:"lease_ns"`
}

// keyOf names a trial within a run. Like a result, it goes by names rather than
// places, so a study whose lists are reordered still collects what is waiting.
func keyOf(problem moea.Problem, trial moea.Trial) string {
	var parts []string
	for i, v := range problem.Variables {
		parts = append(parts, hash(v.Name, v.Value(trial.X[i])))
	}
	for _, o := range problem.Objectives {
		parts = append(parts, hash("objective", o.Name))
	}
	for _, c := range problem.Constraints {
		parts = append(parts, hash("constraint", c.Name))
	}
	slices.Sort(parts)
	return fmt.Sprintf("%d-%s", trial.ID, hash(parts))
}

// transient is the status of a call that is to be tried again.
const transient moea.Status = "transient"

type result struct {
	Status      moea.Status        `json:"status"`
	Objectives  map[string]float64 `json:"objectives,omitempty"`
	Constraints map[string]float64 `json:"constraints,omitempty"`
	Extra       map[string]string  `json:"extra,omitempty"` // each is JSON, as the simulator wrote it
	Error       string             `json:"error,omitempty"`
	Log         string             `json:"log,omitempty"`
	Duration    time.Duration      `json:"duration_ns"`
}

// encodeResult keeps within limit bytes, if need be by dropping all but the values.
func encodeResult(problem moea.Problem, report moea.Report, limit int) []byte {
	r := result{Status: moea.OK, Extra: map[string]string{}, Log: report.Log, Duration: report.Duration}
	for name, value := range report.Extra {
		r.Extra[name] = string(value)
	}
	if report.Err == nil {
		report.Err = problem.CheckOutcome(report.Outcome)
	}
	switch {
	case errors.Is(report.Err, moea.ErrTransient):
		r.Status, r.Error = transient, report.Err.Error()
	case errors.Is(report.Err, context.DeadlineExceeded):
		r.Status, r.Error = moea.TimedOut, report.Err.Error()
	case report.Err != nil:
		r.Status, r.Error = moea.Failed, report.Err.Error()
	default:
		r.Objectives, r.Constraints = map[string]float64{}, map[string]float64{}
		for i, o := range problem.Objectives {
			r.Objectives[o.Name] = report.F[i]
		}
		for i, c := range problem.Constraints {
			r.Constraints[c.Name] = report.G[i]
		}
	}
	data, _ := json.Marshal(r) // every number is finite
	if len(data) > limit {
		kept := limit / 16 // JSON writes a byte as six at most
		r.Extra, r.Error = nil, r.Error[:min(len(r.Error), kept)]
		r.Log = r.Log[max(len(r.Log)-kept, 0):] + "\nThe other outputs were dropped: the result exceeded the NATS server's max_payload.\n"
		data, _ = json.Marshal(r)
	}
	return data
}

func decodeResult(problem moea.Problem, data []byte) moea.Report {
	var r result
	if err := json.Unmarshal(data, &r); err != nil {
		return moea.Report{Err: fmt.Errorf("the worker's result cannot be read: %w", err)}
	}
	report := moea.Report{Outcome: moea.Outcome{Log: r.Log}, Duration: r.Duration}
	for name, value := range r.Extra {
		if report.Extra == nil {
			report.Extra = map[string]json.RawMessage{}
		}
		if report.Extra[name] = json.RawMessage(value); !json.Valid([]byte(value)) {
			report.Extra[name], _ = json.Marshal(value) // a string always encodes
		}
	}
	if r.Status != moea.OK {
		report.Err = remoteError{r.Error, map[moea.Status]error{transient: moea.ErrTransient, moea.TimedOut: context.DeadlineExceeded}[r.Status]}
		return report
	}
	var missing []string
	value := func(values map[string]float64, name string) float64 {
		x, given := values[name]
		if !given {
			missing = append(missing, name)
		}
		return x
	}
	for _, o := range problem.Objectives {
		report.F = append(report.F, value(r.Objectives, o.Name))
	}
	for _, c := range problem.Constraints {
		report.G = append(report.G, value(r.Constraints, c.Name))
	}
	if len(missing) > 0 {
		report.Err = fmt.Errorf("the worker's result lacks %s", strings.Join(missing, ", "))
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
