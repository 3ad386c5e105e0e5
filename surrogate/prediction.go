package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Prediction is what is expected of one design.
type Prediction struct {
	// F and G are in the terms of a moea.Point.
	F, G []Estimate
	// Success is the chance that the simulator gives a result.
	Success float64

	// derivation says how the outputs follow from the measured ones. It is nil if each is independent of the others.
	derivation *derivation
	// drawn holds a row of outputs for each draw, if the problem has formulas.
	drawn [][]float64
	// cases is nil unless the design was predicted in several, which staged has made these estimates of.
	cases  []Prediction
	staged *staged
}

// InCases returns the predictions that this one was made of. Those of Means are in all of the problem's cases.
func (p Prediction) InCases() []Prediction {
	if p.cases == nil {
		return []Prediction{p}
	}
	return p.cases
}

// Outputs returns the objectives and then the constraint values.
func (p Prediction) Outputs() []Estimate { return slices.Concat(p.F, p.G) }

func (p Prediction) output(i int) *Estimate {
	if i < len(p.F) {
		return &p.F[i]
	}
	return &p.G[i-len(p.F)]
}

// Widened returns the prediction with a further deviation in each output, also in each of its cases.
func (p Prediction) Widened(sd []float64) Prediction {
	p.F, p.G = slices.Clone(p.F), slices.Clone(p.G)
	for i, own := range sd {
		*p.output(i) = p.output(i).Widened(own)
	}
	if p.cases != nil {
		p.cases = lists.Map(p.cases, func(c Prediction) Prediction { return c.Widened(sd) })
	}
	return p
}

// Point returns the medians as those of a design at a place, which has no ID.
func (p Prediction) Point(problem moea.Problem, place []float64) *moea.Point {
	point := &moea.Point{U: place, F: At(p.F, 0), G: At(p.G, 0), Spans: p.spans()}
	point.Violation = problem.Violation(point.G)
	return point
}

// Outcomes returns the objectives in each of some draws. With formulas, they are the surrogate's own draws,
// in which outputs that share a measured one move together. All its predictions have the same number.
func (p Prediction) Outcomes(draws *Draws) [][]float64 {
	if p.drawn != nil {
		return lists.Map(p.drawn, func(outputs []float64) []float64 { return slices.Clone(outputs[:len(p.F)]) })
	}
	outcomes := linalg.New(draws.Len(), len(p.F)).ToRows()
	for i, e := range p.F {
		draws.fill(outcomes, i, e)
	}
	return outcomes
}

// Meets returns the probability that the outputs keep some limits, one for each.
func (p Prediction) Meets(limits []moea.Constraint) float64 {
	if p.cases != nil {
		return p.staged.meets(p, limits)
	}
	if p.derivation != nil {
		limits = p.derivation.merged(limits)
	}
	probability := 1.0
	var linked []int
	for i, limit := range limits {
		switch {
		case math.IsInf(limit.Min, -1) && math.IsInf(limit.Max, 1):
		case len(p.drawn) > 1 && p.derivation.linked[i]:
			linked = append(linked, i)
		default:
			probability *= p.output(i).Within(limit.Min, limit.Max)
		}
	}
	return probability * p.meetsTogether(limits, linked)
}

// meetsTogether counts the draws in which outputs that a formula links keep their limits.
// Where the draws are too few to tell, the separate chances bound the answer.
func (p Prediction) meetsTogether(limits []moea.Constraint, outputs []int) float64 {
	least, most := 1.0, 1.0
	for _, i := range outputs {
		chance := p.output(i).Within(limits[i].Min, limits[i].Max)
		least -= 1 - chance
		most = min(most, chance)
	}
	if len(outputs) < 2 {
		return most
	}
	kept := 0
	for _, values := range p.drawn {
		if !slices.ContainsFunc(outputs, func(i int) bool { return !(limits[i].Min <= values[i] && values[i] <= limits[i].Max) }) {
			kept++
		}
	}
	return min(max(float64(kept)/float64(len(p.drawn)), least), most)
}
