package record

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"
)

// A Trial is a design that has been handed out for evaluation.
type Trial struct {
	// ID counts evaluations from 1, in the order they were handed out.
	ID int
	// X holds one value per variable, in the user's units.
	X []float64
	// Operator names the source of the design, for people to read.
	Operator string
	// Origin says why the call is made, and Cost what it takes from the budget. See [Trial.Classified].
	Origin Origin
	Cost   float64
	// Retry is 0 for a design's first call, 1 for its first retry, and so on.
	Retry int
	// Labels holds the extras of the known design that a pending trial is for. Its result keeps them in Extra.
	Labels map[string]json.RawMessage
}

// An Outcome is what an evaluator measured, in the user's units and signs.
type Outcome struct {
	F []float64 // one value per objective
	G []float64 // one value per constraint
	// Arrays holds by name the measured outputs that have several values. Their places in G hold 0.
	// An evaluator may give all outputs here, and no F or G. Copies of a solution share these values, so read them only.
	Arrays map[string][]float64 `json:",omitempty"`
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

// An Uncertainty goes with values that are estimated means, and not measurements.
type Uncertainty struct {
	// FSD and GSD are the standard deviations of the means, not of a single measurement.
	FSD, GSD []float64
	// Repeats is the number of times that the design was measured.
	Repeats int
	// Cases holds the estimated objectives and then constraints in each case, if the design stands in several.
	Cases [][]float64 `json:",omitempty"`
}

// Clone returns a trial whose design is a copy.
func (t Trial) Clone() Trial {
	t.X = slices.Clone(t.X)
	return t
}

// Conclude sets the status and the message from a call's error, which is nil for a success.
func (s *Solution) Conclude(err error) {
	switch {
	case err == nil:
		s.Status, s.Error = OK, ""
	case errors.Is(err, context.DeadlineExceeded):
		s.Status, s.Error = TimedOut, err.Error()
	default:
		s.Status, s.Error = Failed, err.Error()
	}
}

// Clone returns a solution whose design and outputs are copies.
func (s Solution) Clone() Solution {
	s.X = slices.Clone(s.X)
	s.F, s.G = slices.Clone(s.F), slices.Clone(s.G)
	s.Arrays = maps.Clone(s.Arrays)
	s.Partial = maps.Clone(s.Partial)
	s.Extra = Outputs(s.Extra).Clone()
	if u := s.Uncertainty; u != nil {
		s.Uncertainty = &Uncertainty{FSD: slices.Clone(u.FSD), GSD: slices.Clone(u.GSD), Repeats: u.Repeats, Cases: slices.Clone(u.Cases)}
	}
	return s
}
