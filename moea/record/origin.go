package record

import "math"

// An Origin says why a call was made.
type Origin string

// The origins of a call.
const (
	// Searched is for a design that an operator proposed, or the caller submitted.
	Searched Origin = "search"
	// Initial is for the sample that starts a run, and Random for a design that fills a batch later.
	Initial Origin = "initial"
	Random  Origin = "random"
	// Start is for a known design that the run evaluated.
	Start Origin = "start"
	// Imported is for a result from elsewhere.
	Imported Origin = "imported"
	// Control is for a second call of a design that succeeded. If it fails now, the set-up is broken.
	Control Origin = "control"
	// Recheck is for a second call of a design that failed. If it succeeds now, the set-up was broken.
	Recheck Origin = "recheck"
)

// baseline is the operator of today's design, which is a known one.
const baseline = "baseline"

// Classified returns the trial with an Origin and a Cost. If it has no Origin, as in a run file, which
// keeps only the Operator, then an Operator that spells an origin stands for it. An imported result costs 0, and any other 1.
func (t Trial) Classified() Trial {
	if t.Origin != "" {
		return t
	}
	switch origin := Origin(t.Operator); origin {
	case Imported:
		t.Origin, t.Cost = Imported, 0
	case Initial, Random, Start, Control, Recheck:
		t.Origin, t.Cost = origin, 1
	case baseline:
		t.Origin, t.Cost = Start, 1
	default:
		t.Origin, t.Cost = Searched, 1
	}
	return t
}

// RoundedCost drops from a sum of costs the dust of adding tenths, whose order differs from run to run.
func RoundedCost(cost float64) float64 { return math.Round(cost*1e7) / 1e7 }
