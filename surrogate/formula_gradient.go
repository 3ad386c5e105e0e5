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
	r, draws := s.derivation, s.fewDraws
	drawn := linalg.New(draws.Len(), len(gradients)).ToRows()
	// moments summarises the formulas at the design x. Unlike quantiles, they change smoothly with the draws.
	moments := func(x []float64) []Estimate {
		r.evaluate(x, drawn)
		return lists.Map(r.formulas, func(f formula) Estimate { return Normal(stat.PopMeanStdDev(f.values(drawn), nil)) })
	}
	for _, i := range r.inputs {
		draws.fill(drawn, i, gradients[i].Estimate)
	}
	x := s.space.Relax(features)
	here := moments(x)
	for f, e := range here {
		gradients[r.formulas[f].output] = Gradient{Estimate: e, byMean: make([]float64, len(features)), bySD: make([]float64, len(features))}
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
		draws.fill(drawn, i, moved)
		chain(moments(x), by, g.byMean)
		if g.bySD != nil {
			moved = g.Estimate
			moved.sd += by
			draws.fill(drawn, i, moved)
			chain(moments(x), by, g.bySD)
		}
		draws.fill(drawn, i, g.Estimate)
	}
	for _, j := range s.space.Free() {
		if len(s.problem.Formulas) > 0 && s.space.Ordered(j) {
			column := s.space.Column(j)
			direction := make([]float64, len(features))
			direction[column] = 1
			by := math.Copysign(step, 0.5-features[column])
			moved := slices.Clone(features)
			moved[column] += by
			chain(moments(s.space.Relax(moved)), by, direction)
		}
	}
}
