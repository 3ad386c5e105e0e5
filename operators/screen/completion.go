package screen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// Only a design that has been called in every case at the last level is a result. Those calls teach the search
// little, and an early design is soon beaten. So few are completed on the way, for a run that stops early, and more at its end.

// runningShare is the share of what has been spent that completes designs before the budget's closing part.
const runningShare = 0.06

// A prospect is a design that might be completed.
type prospect struct {
	*moea.Point
	z []float64
	// chance is that of a feasible result, and missing lists the cases that are still open, those with the most at stake first.
	chance  float64
	missing []int
}

// complete returns up to n calls that are due to complete designs.
func (s *search) complete(n int) (calls []moea.Candidate) {
	stages := s.Archive.Stages()
	allowance := s.completionAllowance()
	if allowance < 1 {
		return nil
	}
	prospects, shown := s.prospects()
	targets := lists.Keep(prospects, func(p prospect) bool { return slices.Contains(s.front, p.Point) })
	gaps := lists.Map(targets, func(target prospect) float64 { return gapTo(target, shown) })
	for len(calls) < n {
		worth := lists.Map(prospects, func(p prospect) (gain float64) {
			if len(p.missing) == 0 || float64(len(p.missing)) > allowance {
				return 0
			}
			for k, target := range targets {
				gain += max(gaps[k]-gapTo(target, []prospect{p}), 0)
			}
			return gain * p.chance / float64(len(p.missing))
		})
		if len(worth) == 0 || !(slices.Max(worth) > 0) {
			break
		}
		best := &prospects[floats.MaxIdx(worth)]
		for _, c := range best.missing[:min(len(best.missing), n-len(calls))] {
			calls = append(calls, moea.Candidate{U: slices.Clone(best.U), Operator: moea.CompleteOperator, Stage: &moea.Stage{Case: c, Level: stages.Last()}})
		}
		allowance -= float64(len(best.missing))
		best.missing = nil
		for k, target := range targets {
			gaps[k] -= best.chance * max(gaps[k]-gapTo(target, []prospect{*best}), 0)
		}
	}
	return calls
}

// closing reports whether what is left of the budget is for completing designs.
func (s *search) closing() bool {
	_, spendable := s.Left()
	return s.Archive.Staged() && spendable < 1
}

// completionAllowance returns how many calls may go to completing designs now.
func (s *search) completionAllowance() float64 {
	if left, _ := s.Left(); s.closing() {
		return math.Floor(left)
	}
	calls, cases := s.Archive.Source(), float64(len(s.Archive.Stages().Cases))
	used := float64(len(s.Pending()))
	for _, call := range calls.Records() {
		if call.Operator == moea.CompleteOperator {
			used++
		}
	}
	// The first design comes on top, once the run has cost a few times as much as its other cases.
	const few = 3
	if calls.Spent() < few*(cases-1) {
		return 0
	}
	return math.Floor(runningShare*calls.Spent() + cases - used)
}

// mostProspects bounds the designs that are set against each other.
const mostProspects = 100

// prospects returns the designs that are worth a thought, and those of them that are complete or about to be, and feasible.
func (s *search) prospects() (prospects, shown []prospect) {
	front := lists.Pick(s.front, pareto.Spread(lists.Map(moea.Objectives(s.front), s.Scale.All), mostProspects))
	points := slices.Clone(front)
	for _, p := range slices.Concat(moea.PointsIn(s.Population), s.Archive.Source().Designs().Points()) {
		if !p.Outside && !slices.ContainsFunc(points, func(other *moea.Point) bool { return slices.Equal(other.U, p.U) }) {
			points = append(points, p)
		}
	}
	last := s.Archive.Stages().Last()
	for k, mean := range s.surrogate.Means(points) {
		p := prospect{Point: points[k], z: s.Scale.All(mean.Point.F), chance: mean.Success * mean.Meets(s.state.Goal.Limits)}
		if !s.Given.Holds(p.U) || s.state.Goal.Bounds != nil && s.state.Goal.Excess(mean.Point) > 0 {
			continue
		}
		stakes := s.stakes(mean.InCases())
		for _, c := range lists.Lowest(len(stakes), len(stakes), func(c int) float64 { return -floats.Sum(stakes[c]) }) {
			if s.Wanted(p.U, moea.Stage{Case: c, Level: last}) {
				p.missing = append(p.missing, c)
			}
		}
		if len(p.missing) == 0 && p.chance > 0.5 {
			shown = append(shown, p)
		}
		prospects = append(prospects, p)
	}
	return prospects, shown
}

// gapTo returns by how much the nearest of some designs under like conditions falls short of a target, as IGD+ counts it. Without one, that is twice the front's size.
func gapTo(target prospect, designs []prospect) float64 {
	gap := 2.0
	for _, p := range designs {
		if p.Cell != target.Cell {
			continue
		}
		squares := 0.0
		for i, v := range p.z {
			behind := max(v-target.z[i], 0)
			squares += behind * behind
		}
		gap = min(gap, math.Sqrt(squares))
	}
	return gap
}
