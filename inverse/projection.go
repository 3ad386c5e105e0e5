package inverse

import "github.com/paretogen/paretogen/moea"

// A Projection gives each point of a front a preference w: its objectives,
// scaled to the front's range, projected onto the plane where they sum to 1
// (Tan, 2024, section 3.2).
//
// A small w[i] means good in objective i. With more than two objectives, w[i] may be negative.
// A single objective is only scaled, so that a model learns which way its designs improve.
type Projection struct{ moea.Scale }

// NewProjection returns the projection of a non-empty front of minimised objectives.
func NewProjection(front [][]float64) Projection { return Projection{moea.Scale{}.Over(front)} }

// Preference returns the w of the objective values f.
func (p Projection) Preference(f []float64) []float64 {
	w := p.All(f)
	if len(w) == 1 {
		return w
	}
	excess := -1.0
	for _, z := range w {
		excess += z
	}
	for i := range w {
		w[i] -= excess / float64(len(w))
	}
	return w
}
