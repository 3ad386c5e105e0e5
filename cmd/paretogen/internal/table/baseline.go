package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

const (
	// BaselineColumn marks the rows of a problem's baseline.
	BaselineColumn = "baseline"
	gainSuffix     = "_gain"
)

// A gain is a cell that says how much better an objective is than the baseline's. CSV and JSON hold only its amount.
type gain struct {
	amount float64
	// share is that of the baseline's value, or 0 where it would mean nothing.
	share float64
}

func gainOf(o moea.Objective, value, baseline float64) gain {
	g := gain{amount: o.Minimized(baseline) - o.Minimized(value)}
	if value > 0 && baseline > 0 && !o.Targeted {
		g.share = g.amount / baseline
	}
	return g
}

// MarshalJSON writes the amount.
func (g gain) MarshalJSON() ([]byte, error) { return []byte(g.String()), nil }

func (g gain) String() string { return Exact(g.amount) }

// words spells the gain for a person, as in "0.3 kg better (12%)".
func (g gain) words(unit string) string {
	if g.amount == 0 {
		return "the same"
	}
	direction := " better"
	if g.amount < 0 {
		direction = " worse"
	}
	text := withUnit(Exact(ToDigits(math.Abs(g.amount), rangeDigits)), unit) + direction
	if g.share != 0 && !strings.HasPrefix(unit, "dB") { // decibels are a ratio already
		text += fmt.Sprintf(" (%s%%)", Exact(ToDigits(100*math.Abs(g.share), rangeDigits)))
	}
	return text
}

// Gain spells how much better the value of the i-th objective is than the baseline's.
func Gain(problem moea.Problem, i int, value, baseline float64) string {
	o := problem.Objectives[i]
	return gainOf(o, value, baseline).words(problem.Unit(o.Name))
}

// gained adds the column of an objective's gain on the baseline, if the items have one.
func (b *builder[T]) gained(column string, o problemOutput, values func(T) ([]float64, *inverse.Reference)) {
	if o.constraint || b.problem.Baseline == nil {
		return
	}
	b.own(column+gainSuffix, func(item T) any {
		f, baseline := values(item)
		if baseline == nil || o.pick(f, nil) == nil {
			return nil
		}
		return gainOf(b.problem.Objectives[o.index], f[o.index], baseline.F[o.index])
	})
	b.describe(o, false)
}

// markBaseline adds the column that marks the baseline, if the problem has one.
func markBaseline(b *builder[moea.Solution]) {
	if x := b.problem.BaselineDesign(); x != nil {
		b.own(BaselineColumn, func(s moea.Solution) any { return unlessZero(slices.Equal(s.X[:len(x)], x)) })
	}
}
