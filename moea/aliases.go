package moea

import (
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

// The records of a run are those of package [record].
type (
	// A Trial is a design that has been handed out for evaluation.
	Trial = record.Trial
	// An Outcome is what an evaluator measured, in the user's units and signs.
	Outcome = record.Outcome
	// A Solution is the record of one evaluation.
	Solution = record.Solution
	// Status says how an evaluation ended.
	Status = record.Status
)

// The ways an evaluation ends.
const (
	OK         = record.OK
	Failed     = record.Failed
	TimedOut   = record.TimedOut
	Incomplete = record.Incomplete
)

// Evaluators are called by package [runner].
type (
	// An Evaluator measures designs.
	Evaluator = runner.Evaluator
	// A Report is what came of a trial.
	Report = runner.Report
	// RunOptions says how an evaluator is called.
	RunOptions = runner.Options
	// Stop holds the limits that end a run early.
	Stop = runner.Stop
	// A StopReason says why a run ended.
	StopReason = runner.StopReason
	// An AllFailedError stops a run whose set-up is broken.
	AllFailedError = runner.AllFailedError
)

// An evaluator wraps one of these in an error that is no verdict on the design.
var (
	// ErrTransient is for an outage. The call is repeated after a pause.
	ErrTransient = runner.ErrTransient
	// ErrInterrupted is for a call that something outside has ended. It is repeated.
	ErrInterrupted = runner.ErrInterrupted
	// ErrAbort stops the run.
	ErrAbort = runner.ErrAbort
)
