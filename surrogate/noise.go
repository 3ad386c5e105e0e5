package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Mean is the estimate of an evaluated design's mean outputs.
type Mean struct {
	// Point is the design's first evaluation, with the estimated values in place of the measured ones.
	Point *moea.Point
	Prediction
	// Repeats is the number of times that the design was measured.
	Repeats int
}

// Means estimates the mean outputs of each design among some evaluations, in order of first appearance. A design
// borrows strength from its neighbours, and evaluations that were not learned from count for their own design.
func (s *Surrogate) Means(points []*moea.Point) []Mean {
	groups, trained := groupRepeats(points), make(map[int]bool, len(s.training))
	for _, p := range s.training {
		trained[p.ID] = true
	}
	means := make([]Mean, len(groups))
	for k, prediction := range s.predict(lists.Map(groups, func(group []*moea.Point) []float64 { return group[0].U }), nil) {
		p := *groups[k][0]
		for i, e := range prediction.Outputs() {
			if p.Off != nil && s.outputs[i] != nil {
				e = s.outputs[i].predict([][]float64{s.layout.row(&p)})[0]
			}
			values := lists.Map(groups[k], func(p *moea.Point) float64 { return p.Output(i) })
			if slices.ContainsFunc(values, func(v float64) bool { return s.screened.clip(i, v) != v }) {
				*prediction.output(i) = plainMean(values) // the model was kept from these values
				continue
			}
			e = e.noiseless()
			for _, p := range groups[k] {
				if !trained[p.ID] {
					e = e.observe(p.Output(i))
				}
			}
			*prediction.output(i) = e.averaged()
		}
		s.derive(&prediction, p.U)
		if p.F, p.G = At(prediction.F, 0), At(prediction.G, 0); !p.Outside {
			p.Violation = s.problem.Violation(p.G)
		}
		means[k] = Mean{&p, prediction, len(groups[k])}
	}
	return means
}

// plainMean estimates a mean from its measurements alone.
func plainMean(values []float64) Estimate {
	if len(values) == 1 {
		return Normal(values[0], 0)
	}
	mean, sd := stat.MeanStdDev(values, nil)
	return Normal(mean, stat.StdErr(sd, float64(len(values))))
}

// groupRepeats gathers the points of each design, in order of first appearance.
func groupRepeats(points []*moea.Point) (groups [][]*moea.Point) {
	places := make(map[moea.DesignKey]int, len(points))
	for _, p := range points {
		key := moea.KeyOf(p.U)
		if at, seen := places[key]; seen && !p.Outside {
			groups[at] = append(groups[at], p)
			continue
		}
		if !p.Outside {
			places[key] = len(groups)
		}
		groups = append(groups, []*moea.Point{p})
	}
	return groups
}

// noiseless turns the estimate of a measurement into that of the function behind it.
func (e Estimate) noiseless() Estimate {
	if e.output != nil {
		// The floor guards against rounding, where the model is all but sure.
		e.sd = math.Sqrt(max(e.sd*e.sd-e.output.noise, 1e-6*e.sd*e.sd))
	}
	return e
}

// observe updates a noiseless estimate with one more measurement, by Bayes' rule.
func (e Estimate) observe(value float64) Estimate {
	if e.sd > 0 {
		gain := e.sd * e.sd / (e.sd*e.sd + e.output.noise)
		e.mean += gain * (e.output.latent(value) - e.mean)
		e.sd *= math.Sqrt(1 - gain)
	}
	return e
}

// averaged moves a noiseless estimate from the measurements' median to their mean,
// which differ where the noise is skewed. It uses three-point Gauss-Hermite quadrature.
func (e Estimate) averaged() Estimate {
	if e.output != nil && e.output.noise > 0 {
		reach, value := math.Sqrt(3*e.output.noise), e.output.value
		e.mean = e.output.latent((value(e.mean-reach) + 4*value(e.mean) + value(e.mean+reach)) / 6)
	}
	return e
}
