package surrogate

import "github.com/paretogen/paretogen/moea"

// Under returns what is expected of the designs at some places, under other conditions. Each
// appears once, unless the rules forbid it there. Their points have the ID 0, and no Repeats.
func (s *Surrogate) Under(given moea.Given, places [][]float64) (means []Mean) {
	var moved [][]float64
	seen := map[moea.DesignKey]bool{}
	for _, u := range places {
		if u = given.Place(u); s.space.Snap(u) && given.Holds(u) && !seen[moea.KeyOf(u)] {
			moved, seen[moea.KeyOf(u)] = append(moved, u), true
		}
	}
	for k, p := range s.Predict(moved) {
		point := &moea.Point{U: moved[k], F: At(p.F, 0), G: At(p.G, 0), Cell: s.space.Cell(moved[k])}
		point.Violation = s.problem.Violation(point.G)
		means = append(means, Mean{Point: point, Prediction: p})
	}
	return means
}
