package surrogate

import (
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Neighbourhood is the surrogate around one design, where it is smooth.
type Neighbourhood struct {
	surrogate *Surrogate
	models    []*fittedModel
	// centre holds the measurements that are expected there if the deviations are held fixed, and is otherwise nil.
	centre []Estimate
	// distance is that of the centre, if the surrogate models it.
	distance Estimate
	// cases is nil unless the problem has cases or levels. It then does the work.
	cases *casesAround
}

// Around returns the neighbourhood of some features. With fixedSD, every design in it has
// the deviations that the model gives there, which spares the default model most of the work.
func (s *Surrogate) Around(features []float64, fixedSD bool) *Neighbourhood {
	if s.staged != nil {
		return &Neighbourhood{cases: s.staged.around(features, s.space.FromFeatures(features), fixedSD)}
	}
	x := s.layout.padded(features, nil)
	n := &Neighbourhood{surrogate: s, models: s.modelsAt(x)}
	for _, e := range n.models {
		if fixedSD {
			n.centre = append(n.centre, e.measurements([][]float64{x})[0])
		}
	}
	if s.distance != nil {
		n.distance = s.distance.predict([][]float64{x})[0]
	}
	return n
}

// Gradients returns the estimates of the objectives and then the constraints, at features that need not
// be those of a valid design. It may leave out those that wanted does not mark, unless that is nil.
func (n *Neighbourhood) Gradients(features []float64, wanted []bool) []Gradient {
	if n.cases != nil {
		return n.cases.gradients(features, wanted)
	}
	s, r := n.surrogate, n.surrogate.derivation
	gradients := make([]Gradient, len(r.origin))
	needed := slices.Clone(r.linked)
	for i, origin := range r.origin {
		needed[origin] = needed[origin] || wanted == nil || wanted[i]
	}
	x := s.layout.padded(features, nil)
	for k, e := range n.models {
		if needed[e.position] {
			gradients[e.position] = n.measured(k, x, len(features))
		}
	}
	if s.distance != nil {
		want := s.distance.meanGradient(x, len(features), n.distance)
		s.distance.correctGradients(gradients[:len(s.problem.Objectives)], want)
	}
	if len(r.formulas) > 0 {
		s.deriveGradients(gradients, features)
	}
	for i, origin := range r.origin {
		gradients[i] = gradients[origin]
		gradients[i].negated = r.negated[i]
	}
	return gradients
}

func (n *Neighbourhood) measured(k int, x []float64, columns int) (g Gradient) {
	e := n.models[k]
	if n.centre != nil {
		g = e.meanGradient(x, columns, n.centre[k])
		g.Estimate = e.calibrated(g.Estimate)
		return g
	}
	return e.calibratedGradient(x, columns)
}

func (e *fittedModel) calibratedGradient(x []float64, columns int) Gradient {
	g := e.gradient(x, columns)
	whole := g.sd
	g.Estimate = e.calibrated(g.Estimate)
	if g.sd > 0 { // the variance changes as before, whatever part of it is noise
		linalg.Blend(g.bySD, 0, e.sdFactor*e.sdFactor*whole/g.sd, g.bySD, nil, nil)
	}
	return g
}
