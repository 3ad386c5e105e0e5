package paretogen

import (
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// These are the types that a first program needs, so that it has one import.
type (
	// A Problem names what can be changed, what is wanted and what must hold.
	Problem = moea.Problem
	// A Variable is one input of a problem.
	Variable = moea.Variable
	// An Objective is an output to make small, large, or near to a target.
	Objective = moea.Objective
	// A Constraint is an output that must keep within limits.
	Constraint = moea.Constraint
	// Func makes an evaluator of a function from a design to its objectives and constraint values.
	Func = moea.Func
	// ArrayFunc makes an evaluator of a function that gives its outputs by name, of which some are arrays.
	ArrayFunc = moea.ArrayFunc
	// A Level is one value of a fidelity, and what a call at it costs.
	Level = moea.Level
	// A Query asks for one design of the front.
	Query = inverse.Query
	// An Answer is a design and what to expect of it.
	Answer = inverse.Answer
)

// ErrUnmet is the error of a query that no design meets.
var ErrUnmet = inverse.ErrUnmet

// Real returns a continuous variable.
func Real(name string, lower, upper float64) Variable { return moea.Real(name, lower, upper) }

// LogReal returns a continuous variable that is searched by ratios.
func LogReal(name string, lower, upper float64) Variable { return moea.LogReal(name, lower, upper) }

// Int returns an integer variable. Both bounds are included.
func Int(name string, lower, upper int) Variable { return moea.Int(name, lower, upper) }

// Choice returns a variable that takes one of some texts. A design holds the index.
func Choice(name string, choices ...string) Variable { return moea.Choice(name, choices...) }

// Sized returns so many variables like v, named v[0], v[1] and so on.
func Sized(v Variable, size int) []Variable { return moea.Sized(v, size) }

// ByCase returns a variable that takes each of its values or choices in turn. One design must stand in all these cases. It follows the design's variables.
func ByCase(v Variable) Variable { return moea.ByCase(v) }

// Fidelity returns a variable that says how finely a call is made. The levels' costs rise, and the last is the truth. It is the last variable.
func Fidelity(name string, levels ...Level) Variable { return moea.Fidelity(name, levels...) }

// Output returns an output without limits, which is a number or an array, for formulas and queries to use.
func Output(name string) Constraint { return moea.Output(name) }

// Minimize returns an objective to make small.
func Minimize(name string) Objective { return moea.Minimize(name) }

// Maximize returns an objective to make large.
func Maximize(name string) Objective { return moea.Maximize(name) }

// AtMost returns a constraint with an upper limit.
func AtMost(name string, limit float64) Constraint { return moea.AtMost(name, limit) }

// AtLeast returns a constraint with a lower limit.
func AtLeast(name string, limit float64) Constraint { return moea.AtLeast(name, limit) }

// Between returns a constraint with both limits.
func Between(name string, lower, upper float64) Constraint { return moea.Between(name, lower, upper) }
