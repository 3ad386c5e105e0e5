package table

import (
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// A Measurement is the evaluation of a design or a call, whose ID is 0 if there is none.
type Measurement struct {
	Actual moea.Solution
	// Measured holds the arrays of Actual. They have an SD only if they are the means of repeats.
	Measured map[string]surrogate.Curve
}

// A Check is an answer and the evaluation of its design.
type Check struct {
	inverse.Answer
	Measurement
	// Calls holds the measurement in each case, and ActualGoverning is the answer's Governing for those.
	Calls           []Measurement
	ActualGoverning []int
	// Broken describes the limits that Actual breaks.
	Broken []string
}

// measuredCases returns the calls as the cases of an answer.
func (c Check) measuredCases() inverse.Answer {
	if c.ActualGoverning == nil {
		return inverse.Answer{}
	}
	a := inverse.Answer{Cases: slices.Clone(c.Cases), Governing: c.ActualGoverning, Leading: c.Leading, Curves: c.Measured}
	for k := range a.Cases {
		a.Cases[k] = inverse.CaseAnswer{Name: a.Cases[k].Name, F: c.Calls[k].Actual.F, G: c.Calls[k].Actual.G}
	}
	return a
}

// actual adds what was measured of an output.
func (b *builder[T]) actual(o problemOutput, measurement func(T) Measurement) {
	b.own(o.name+actualSuffix, func(item T) any {
		m := measurement(item)
		return o.either(m.Measured[o.name].Values, o.measured(m.Actual))
	})
	b.scales[b.Columns[len(b.Columns)-1]] = b.scales[o.name]
	b.describe(o, false)
	if !b.problem.Noisy {
		return
	}
	b.own(o.name+actualSuffix+deviationSuffix, func(item T) any {
		m := measurement(item)
		return o.either(m.Measured[o.name].SD, o.deviation(m.Actual))
	})
	b.describe(o, true)
}

// Checks is like Answers, with what was measured beside each prediction. The archive holds designs.
func Checks(archive *moea.Archive, checks []Check, toleranced bool) Table {
	b := newBuilder(archive.Problem(), checks)
	b.variables(func(c Check) []float64 { return c.X })
	for _, o := range outputsOf(b.problem) {
		b.predicted(o, func(c Check) inverse.Answer { return c.Answer })
		b.actual(o, func(c Check) Measurement { return c.Measurement })
		b.governed(o.name+actualSuffix, o, Check.measuredCases)
		b.gained(o.name+actualSuffix, o, func(c Check) ([]float64, *inverse.Reference) { return c.Actual.F, c.Baseline })
	}
	if b.problem.Noisy {
		b.own(RepeatsColumn, func(c Check) any { return repeats(c.Actual) })
	}
	b.own(PFeasibleColumn, func(c Check) any { return c.PFeasible })
	if toleranced {
		b.own(pWithinColumn, func(c Check) any { return c.PWithin })
	}
	b.own(SourceColumn, func(c Check) any { return string(c.Source) })
	b.own(IDColumn, func(c Check) any { return unlessZero(int64(c.Actual.ID)) })
	b.own(StatusColumn, func(c Check) any { return unlessZero(string(c.Actual.Status)) })
	b.own(FeasibleColumn, func(c Check) any {
		if c.Actual.ID == 0 {
			return nil
		}
		return archive.Feasible(c.Actual) && len(c.Broken) == 0
	})
	b.own(ErrorColumn, func(c Check) any { return unlessZero(c.Actual.Error) })
	return b.Table
}
