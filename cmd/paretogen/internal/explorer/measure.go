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

// Start returns the design to suggest among some estimates: the knee of their front or, with nothing feasible, the least violating.
func Start(estimates *moea.Archive) (_ moea.Solution, found bool) {
	problem, points := estimates.Problem(), estimates.Points()
	if front := estimates.Front(); len(front) > 0 {
		scale := moea.NewScale(problem, moea.Best(points), points)
		return front[knee(lists.Map(front, func(s moea.Solution) []float64 { return scale.All(problem.Minimized(s.F)) }))], true
	}
	if closest := estimates.LeastViolating(1); len(closest) > 0 {
		return closest[0], true
	}
	return moea.Solution{}, false
}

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

// A milestone is a value at some time of a clock.
type milestone struct {
	Elapsed float64 `json:"elapsed"`
	Value   float64 `json:"value"`
}

// milestones is the most points on a curve.
const milestones = 100

// An arrival is a feasible design's objectives, and when they were known.
type arrival struct {
	elapsed float64
	f       []float64
}

// arrivals returns them in order.
func (v *view) arrivals() (all []arrival) {
	for _, s := range v.archive.Records() {
		if v.archive.Feasible(s) {
			all = append(all, arrival{v.clock.known(s), s.F})
		}
	}
	slices.SortStableFunc(all, func(a, b arrival) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return all
}

// progress returns the hypervolume of the feasible designs as the run went on, as a share of the latest.
func progress(feasible []arrival, end float64, problem moea.Problem, front [][]float64) []milestone {
	curve := []milestone{}
	if len(front) == 0 {
		return curve
	}
	scale := referenceScale(front, lists.Map(feasible, func(a arrival) []float64 { return problem.Minimized(a.f) }))
	grow := growingVolume(len(front[0]))
	steps := max(min(milestones, int(end)), 1)
	for step := 1; step <= steps; step++ {
		now := end * (float64(step) / float64(steps))
		var fresh [][]float64
		for ; len(feasible) > 0 && feasible[0].elapsed <= now+1e-9; feasible = feasible[1:] {
			fresh = append(fresh, scale(problem.Minimized(feasible[0].f)))
		}
		curve = append(curve, milestone{now, grow(fresh)})
	}
	latest := cmp.Or(curve[steps-1].Value, 1)
	for i := range curve {
		curve[i].Value /= latest
	}
	return curve
}

// records returns the best feasible value of a single objective, after each evaluation that improved it.
func records(feasible []arrival, objective moea.Objective) []milestone {
	curve := []milestone{}
	for _, a := range feasible {
		if len(curve) == 0 || objective.Minimized(a.f[0]) < objective.Minimized(curve[len(curve)-1].Value) {
			curve = append(curve, milestone{a.elapsed, a.f[0]})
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
