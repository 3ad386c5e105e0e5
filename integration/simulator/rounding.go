package simulator

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

const (
	// fewestIntervals is how finely a format must divide a continuous range. With a coarser
	// one, the search would spend its calls on designs that are the same once written.
	fewestIntervals = 20
	// stepsChecked is how many of a variable's steps, from each end, are tried before any call.
	stepsChecked = 1000
	// roundingTries bounds the search for a written design that meets the rules and mixtures.
	roundingTries = 2000
)

// A rounding moves designs to ones that the templates can hold, so that what is stored is what was solved.
type rounding struct {
	problem moea.Problem
	// formats has an entry for each numeric variable that a template names, by its column.
	formats map[int]format
}

// nearest returns the value of variable j that is nearest to x, can be written, and is within the bounds if any is.
func (r rounding) nearest(j int, x float64) float64 {
	f, written := r.formats[j]
	if !written {
		return x
	}
	switch y, v := f.round(x), r.problem.Variables[j]; {
	case y < v.Min:
		return f.next(y, 1)
	case y > v.Max:
		return f.next(y, -1)
	default:
		return y
	}
}

// check refuses a format that is too coarse for variable j.
func (r rounding) check(j int) error {
	v, f := r.problem.Variables[j], r.formats[j]
	if levels := v.Levels(); !math.IsInf(levels, 1) {
		for k := range int(min(levels, stepsChecked)) {
			for _, level := range []float64{float64(k), levels - 1 - float64(k)} {
				x := v.Level(level)
				if y := r.nearest(j, x); v.Check(y) != nil || v.Nearest(y) != x {
					return fmt.Errorf("would write the value %.15g as %v; give a format with more digits, or the variable rounder values", x, f.round(x))
				}
			}
		}
		return nil
	}
	lowest, highest := r.nearest(j, v.Min), r.nearest(j, v.Max)
	gap, span := max(f.next(lowest, 1)-lowest, highest-f.next(highest, -1)), v.Max-v.Min
	if v.Log {
		gap, span = math.Log(max(lowest/v.Min, f.next(lowest, 1)/lowest, highest/f.next(highest, -1))), math.Log(v.Max/v.Min)
	}
	if !(lowest < highest && gap*fewestIntervals <= span*(1+1e-9)) {
		return fmt.Errorf("has too few digits for the range from %v to %v; give a format with more, such as .9e, or give the variable a step", v.Min, v.Max)
	}
	return nil
}

// apply returns a design next to x that can be written, and that the problem allows.
func (r rounding) apply(x []float64) ([]float64, error) {
	nearest := make([]float64, len(x))
	for j := range x {
		nearest[j] = r.nearest(j, x[j])
	}
	design := slices.Clone(nearest)
	r.balance(design)
	fault := r.problem.Check(design)
	if fault == nil {
		return design, nil
	}
	// Rules are opaque, so neighbours are tried at random. At first only the values that
	// were rounded move, by one digit; later any may, and further.
	rng := rand.New(rand.NewPCG(1, 1))
	for try := range roundingTries {
		reach := 1 + 4*try/roundingTries
		for j, v := range r.problem.Variables {
			design[j] = nearest[j]
			if f, written := r.formats[j]; written && math.IsInf(v.Levels(), 1) && (reach > 2 || nearest[j] != x[j]) {
				direction := float64(2*rng.IntN(2) - 1)
				for range rng.IntN(reach + 1) {
					design[j] = r.nearest(j, f.next(design[j], direction))
				}
			}
		}
		if r.balance(design); r.problem.Check(design) == nil {
			return design, nil
		}
	}
	return nil, fmt.Errorf("a design cannot be written in the templates' formats: once it is rounded, %w; "+
		"give the placeholders more digits, as in {{name:.16e}}, or give the variables steps", fault)
}

// balance has one share of each mixture make up for the rounding of all, if one can.
func (r rounding) balance(x []float64) {
	if len(r.problem.Mixtures) == 0 {
		return
	}
	names := r.problem.VariableNames()
	for _, m := range r.problem.Mixtures {
		alone := moea.Problem{Variables: r.problem.Variables, Mixtures: []moea.Mixture{m}}
		if alone.Check(x) == nil {
			continue
		}
		lack := m.Total
		for _, name := range m.Of {
			lack -= x[slices.Index(names, name)]
		}
		for _, name := range m.Of {
			j := slices.Index(names, name)
			share, v := x[j], r.problem.Variables[j]
			if share == v.Min || share == v.Max {
				continue // an ingredient that is left out stays out
			}
			if x[j] = r.nearest(j, share+lack); alone.Check(x) == nil {
				break
			}
			x[j] = share
		}
	}
}
