package nsga

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// Default returns NSGA-II for two objectives and NSGA-III for more, where
// crowding distance no longer spreads a front well.
func Default(objectives int) moea.Selection {
	if objectives <= 2 {
		return II{}
	}
	return III{}
}

// leadingFronts sorts candidates into fronts, and returns the first few that together
// hold at least n. Infeasible candidates come last, in fronts of equal violation.
func leadingFronts(candidates []*moea.Point, n int) [][]*moea.Point {
	feasible := make([]*moea.Point, 0, len(candidates))
	var infeasible []*moea.Point
	for _, p := range candidates {
		if p.Violation == 0 {
			feasible = append(feasible, p)
		} else {
			infeasible = append(infeasible, p)
		}
	}
	var fronts [][]*moea.Point
	take := func(equals []*moea.Point) {
		for _, front := range pareto.Fronts(moea.Objectives(equals)) {
			if n > 0 {
				fronts = append(fronts, moea.Pick(equals, front))
				n -= len(front)
			}
		}
	}
	take(feasible)
	if n > 0 {
		slices.SortStableFunc(infeasible, func(p, q *moea.Point) int { return cmp.Compare(p.Violation, q.Violation) })
	}
	for n > 0 && len(infeasible) > 0 {
		end := 1
		for end < len(infeasible) && infeasible[end].Violation == infeasible[0].Violation {
			end++
		}
		take(infeasible[:end])
		infeasible = infeasible[end:]
	}
	return fronts
}

// rivals draws two different members, in random order.
func rivals(population []moea.Member, rng *rand.Rand) (a, b moea.Member) {
	n := len(population)
	if n == 1 {
		return population[0], population[0]
	}
	first := rng.IntN(n)
	return population[first], population[(first+1+rng.IntN(n-1))%n]
}
