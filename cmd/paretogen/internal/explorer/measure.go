package explorer

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
)

// knee returns the position of the point that bulges furthest towards the ideal from the
// plane where the scaled objectives sum to 1, among those that give up no objective for it.
// A front that is flat or bulges away has no knee, and gives its most balanced point.
func knee(front [][]float64) int {
	const flat = 0.9
	projection := inverse.NewProjection(front)
	sums, worsts := make([]float64, len(front)), make([]float64, len(front))
	for i, f := range front {
		z := projection.All(f)
		sums[i], worsts[i] = floats.Sum(z), floats.Max(z)
	}
	for i, balanced := 0, floats.Min(worsts); i < len(front); i++ {
		if worsts[i] > balanced+(1-balanced)/3 {
			sums[i] = math.Inf(1)
		}
	}
	if at := floats.MinIdx(sums); sums[at] < flat {
		return at
	}
	return floats.MinIdx(worsts)
}

// A milestone is a value after some number of evaluations.
type milestone struct {
	Evaluations int     `json:"evaluations"`
	Value       float64 `json:"value"`
}

// milestones is the most points on a curve.
const milestones = 100

// progress returns the hypervolume of the feasible designs as the run went on, as a share of the latest.
func progress(solutions []moea.Solution, points []*moea.Point, front [][]float64) []milestone {
	curve := []milestone{}
	if len(front) == 0 {
		return curve
	}
	feasible := slices.DeleteFunc(slices.Clone(points), func(p *moea.Point) bool { return p.Violation > 0 })
	scale := referenceScale(front, moea.Objectives(feasible))
	grow := growingVolume(len(front[0]))
	steps := min(milestones, len(solutions))
	for step := 1; step <= steps; step++ {
		count := step * len(solutions) / steps
		var fresh [][]float64
		for ; len(feasible) > 0 && feasible[0].ID <= solutions[count-1].ID; feasible = feasible[1:] {
			fresh = append(fresh, scale(feasible[0].F))
		}
		curve = append(curve, milestone{count, grow(fresh)})
	}
	latest := cmp.Or(curve[steps-1].Value, 1)
	for i := range curve {
		curve[i].Value /= latest
	}
	return curve
}

// records returns the best feasible value of a single objective, after each evaluation that improved it.
func records(solutions []moea.Solution, estimates *moea.Archive) []milestone {
	curve, objective := []milestone{}, estimates.Problem().Objectives[0]
	for count, s := range solutions {
		s, _ = estimates.Solution(s.ID)
		if estimates.Feasible(s) && (len(curve) == 0 || objective.Minimized(s.F[0]) < objective.Minimized(curve[len(curve)-1].Value)) {
			curve = append(curve, milestone{count + 1, s.F[0]})
		}
	}
	return evenly(curve, milestones)
}

// referenceScale returns the map that puts the front's ideal at 0 and the reference point at 1.
// That point lies a tenth beyond both the front and the median design, so that early progress shows.
func referenceScale(front, all [][]float64) func([]float64) []float64 {
	box := inverse.NewProjection(front)
	column := make([]float64, len(all))
	for i, ideal := range box.Ideal {
		for h, f := range all {
			column[h] = f[i]
		}
		slices.Sort(column)
		box.Nadir[i] = ideal + 1.1*(max(box.Nadir[i], column[len(column)/2])-ideal)
	}
	return box.All
}

// growingVolume returns a function that takes more points, and gives the hypervolume of all so far
// up to (1, ..., 1). Beyond three objectives it gives an estimate, times a constant.
func growingVolume(m int) func(fresh [][]float64) float64 {
	if m > 3 {
		return growingEstimate(m)
	}
	var front [][]float64
	return func(fresh [][]float64) float64 {
		front = append(front, fresh...)
		front = lists.Pick(front, pareto.NonDominated(front))
		return indicator.Hypervolume(front, slices.Repeat([]float64{1}, m))
	}
}

// growingEstimate measures how far fixed rays from the reference point run within the
// dominated region: its volume is proportional to the mean of their lengths to the power m.
// Unlike independent estimates the result never falls, and each point is looked at once.
func growingEstimate(m int) func(fresh [][]float64) float64 {
	const count = 1024
	rng := moea.NewRNG(0, 0)
	rays, lengths := make([][]float64, count), make([]float64, count)
	for k := range rays {
		for range m {
			rays[k] = append(rays[k], math.Abs(rng.NormFloat64()))
		}
		floats.Scale(1/floats.Norm(rays[k], 2), rays[k])
	}
	return func(fresh [][]float64) (volume float64) {
		fresh = lists.Pick(fresh, pareto.NonDominated(fresh))
		for k, ray := range rays {
			for _, z := range fresh {
				length := math.Inf(1)
				for i := 0; i < m && length > lengths[k]; i++ {
					length = min(length, (1-z[i])/ray[i])
				}
				lengths[k] = max(lengths[k], length)
			}
			volume += math.Pow(lengths[k], float64(m))
		}
		return volume
	}
}
