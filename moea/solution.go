package moea

import (
	"context"
	"encoding/json"
	"time"
)

// A Trial is a design that has been handed out for evaluation.
type Trial struct {
	// ID counts evaluations from 1, in the order they were handed out.
	ID int
	// X holds one value per variable, in the user's units.
	X []float64
	// Operator names the source of the design.
	Operator string
	// Retry is 0 for a design's first call, 1 for its first retry, and so on.
	Retry int
	// Labels holds the extras of the known design that a pending trial is for. Its result keeps them in Extra.
	Labels map[string]json.RawMessage
}

// An Outcome is what an evaluator measured, in the user's units and signs.
type Outcome struct {
	F []float64 // one value per objective
	G []float64 // one value per constraint
	// Partial holds by name what was measured, where an evaluation failed only by lacking some output. It trains the models of the others.
	Partial map[string]float64
	// Extra holds the simulator's other outputs, which are kept but not used.
	Extra map[string]json.RawMessage
	// Log holds the end of whatever else the simulator printed.
	Log string
	// Rounded, if set, is the design that was really evaluated, as when a solver's
	// input file holds fewer digits. The engine records it in place of the trial's X.
	Rounded []float64
	// Simulator is an opaque fingerprint of what made the outcome, or empty if that is unknown.
	Simulator string
}

// Status says how an evaluation ended.
type Status string

// The ways an evaluation ends.
const (
	OK       Status = "ok"
	Failed   Status = "failed"
	TimedOut Status = "timeout"
	// Incomplete is for a result that lacks an output through no fault of its design, as when nobody has measured it.
	Incomplete Status = "incomplete"
)

// Failure reports whether the status counts against the design.
func (s Status) Failure() bool { return s == Failed || s == TimedOut }

// A Solution is the record of one evaluation. Unless Status is OK, F and G are
// nil and Error says why.
type Solution struct {
	Trial
	Outcome
	Status   Status
	Error    string
	Duration time.Duration
	// Uncertainty is set only where F and G are the estimated means of a noisy problem.
	Uncertainty *Uncertainty
}

// An Evaluator measures designs. With several workers it is called concurrently.
// It must not modify the trial, and should return soon after ctx ends.
//
// An error, a panic or a value that is not finite is recorded as a failure and
// the run goes on; the Outcome's Log and Extra are kept even then.
type Evaluator interface {
	Evaluate(ctx context.Context, trial Trial) (Outcome, error)
}

// Func makes an Evaluator of a function from a design to its objective values f
// and constraint values g (nil without constraints). It may modify x.
type Func func(ctx context.Context, x []float64) (f, g []float64, err error)

// Evaluate calls the function on a copy of the design.
func (fn Func) Evaluate(ctx context.Context, trial Trial) (Outcome, error) {
	f, g, err := fn(ctx, append([]float64(nil), trial.X...))
	return Outcome{F: f, G: g}, err
}

// A Store keeps a run, so that it can be resumed. The engine never calls it concurrently.
type Store interface {
	// Load returns the recorded solutions in order of ID, and the latest checkpoint.
	Load() ([]Solution, Checkpoint, error)
	// Record keeps one solution. Its trial is then no longer pending.
	Record(Solution) error
	// Checkpoint replaces the previous checkpoint. It must never outlast a crash
	// that loses a solution recorded before it.
	Checkpoint(Checkpoint) error
}

// A Checkpoint is what, besides the solutions, makes a resumed run equal an unbroken one.
type Checkpoint struct {
	// Pending lists the trials that are handed out and have no result.
	Pending []Trial
	// State is a cache of the engine's state. When it is missing or cannot be
	// used, the run goes on from the solutions.
	State []byte
	// Weights is the whole history of the priors' weights. It only ever grows.
	Weights []Weight
	// Aside holds what a person has set aside. The engine only loads it.
	Aside []Aside
	// Definition, if Load sets it, makes an engine with another problem or seed refuse the store.
	Definition *Definition
}

// A Weight says how much the search believed a prior, or a past run, at one time.
type Weight struct {
	// Evaluations is the number that had been made by then.
	Evaluations int
	Prior       string
	Value       float64
}
