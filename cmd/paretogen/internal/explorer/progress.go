package explorer

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A clock says how far a run had come by each call: in evaluations or, with levels, in cost.
type clock struct {
	calls *moea.Archive
	after map[int]float64
	end   float64
}

func newClock(calls *moea.Archive) clock {
	c := clock{calls: calls, after: make(map[int]float64, calls.Len())}
	levelled := staged.Levelled(calls.Problem())
	for _, s := range calls.Records() {
		if levelled {
			c.end += s.Cost
		} else {
			c.end++
		}
		c.after[s.ID] = c.end
	}
	return c
}

// known returns when a design had its result, which takes a call in every case.
func (c clock) known(design moea.Solution) float64 {
	if len(c.calls.Stages().Cases) == 1 {
		return c.after[design.ID]
	}
	return c.after[max(design.ID, staged.LastID(c.calls, design.X))]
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
