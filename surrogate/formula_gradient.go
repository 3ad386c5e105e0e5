package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// deriveGradients gives each formula the mean and the deviation of a few draws, whose slopes are found by differences.
func (s *Surrogate) deriveGradients(gradients []Gradient, features []float64) {
	const step = 1e-6
	r, draws := s.readings, s.fewDraws
	room := make([]float64, len(gradients))
	// moments works the formulas out in every draw, for the design x and the estimates of the inputs.
	moments := func(x []float64, inputs [][]float64) (estimates []Estimate) {
		values := linalg.New(len(r.formulas), draws.Len())
		for k, outputs := range inputs {
			r.evaluate(x, outputs, room)
			for f := range r.formulas {
				values.Set(f, k, outputs[r.formulas[f].output])
			}
		}
		for f := range r.formulas {
			sound := lists.Keep(values.Row(f), func(v float64) bool { return math.Abs(v) <= math.MaxFloat64 })
			estimates = append(estimates, Normal(stat.PopMeanStdDev(sound, nil)))
		}
		return estimates
	}
	drawn := linalg.New(draws.Len(), len(gradients)).ToRows()
	set := func(i int, e Estimate) {
		for k := range drawn {
			drawn[k][i] = e.At(draws.scores[k][i])
		}
	}
	for _, i := range r.inputs {
		set(i, gradients[i].Estimate)
	}
	x := s.space.Relax(features)
	here := moments(x, drawn)
	for f, e := range here {
		gradients[r.formulas[f].output] = Gradient{e, make([]float64, len(features)), make([]float64, len(features))}
	}
	// chain adds the slopes that some moved estimates show, along the direction in which the features would move them.
	chain := func(moved []Estimate, by float64, direction []float64) {
		for f, e := range moved {
			if g := &gradients[r.formulas[f].output]; e.valid() && here[f].valid() {
				linalg.Axpy((e.mean-here[f].mean)/by, direction, g.byMean)
				linalg.Axpy((e.sd-here[f].sd)/by, direction, g.bySD)
			}
		}
	}
	for _, i := range r.inputs {
		g := gradients[i]
		by := step * (math.Abs(g.mean) + g.sd + step)
		moved := g.Estimate
		moved.mean += by
		set(i, moved)
		chain(moments(x, drawn), by, g.byMean)
		if g.bySD != nil {
			moved = g.Estimate
			moved.sd += by
			set(i, moved)
			chain(moments(x, drawn), by, g.bySD)
		}
		set(i, g.Estimate)
	}
	for _, j := range s.space.Free() {
		if len(s.problem.Formulas) > 0 && s.space.Ordered(j) {
			column := s.space.Column(j)
			direction := make([]float64, len(features))
			direction[column] = 1
			by := math.Copysign(step, 0.5-features[column])
			moved := slices.Clone(features)
			moved[column] += by
			chain(moments(s.space.Relax(moved), drawn), by, direction)
		}
	}
}
