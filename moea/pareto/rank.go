package pareto

import "slices"

// Ranks returns the number of each point's front, from 0. Equal points share a rank.
func Ranks(points [][]float64) []int {
	order, ranks := make([]int, len(points)), make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(points[a], points[b]) })
	for k, i := range order {
		for _, j := range order[:k] {
			if ranks[j] >= ranks[i] && Dominates(points[j], points[i]) {
				ranks[i] = ranks[j] + 1
			}
		}
	}
	return ranks
}

// NonDominated returns the indices of the first front, ascending.
func NonDominated(points [][]float64) []int {
	if len(points) == 0 {
		return nil
	}
	return Fronts(points)[0]
}
