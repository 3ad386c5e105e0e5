// Package lists chooses items from lists: by position, by cost, or to be far apart.
package lists

import (
	"math/rand/v2"
	"slices"
)

// Pick returns the items at the given positions.
func Pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// Map returns what a function makes of each item.
func Map[T, U any](items []T, of func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = of(item)
	}
	return mapped
}

// Keep returns a new list of the items that pass a test.
func Keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// Evenly returns up to n items, at even steps through the list.
func Evenly[T any](items []T, n int) []T {
	taken := make([]T, min(n, len(items)))
	for k := range taken {
		taken[k] = items[k*len(items)/len(taken)]
	}
	return taken
}

// Some returns up to n different items, in random order.
func Some[T any](items []T, n int, rng *rand.Rand) []T {
	return Pick(items, rng.Perm(len(items))[:min(n, len(items))])
}

// Shuffle puts the items in a random order.
func Shuffle[T any](items []T, rng *rand.Rand) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// Lowest returns the k numbers below n that cost least, cheapest first. k should be small.
func Lowest(n, k int, cost func(int) float64) []int {
	positions, costs := make([]int, 0, k+1), make([]float64, 0, k+1)
	for h := range n {
		c, at := cost(h), len(costs)
		for at > 0 && c < costs[at-1] {
			at--
		}
		if at < k {
			keep := min(len(costs)+1, k)
			positions, costs = slices.Insert(positions, at, h)[:keep], slices.Insert(costs, at, c)[:keep]
		}
	}
	return positions
}

// Apportion splits n in proportion to the weights, by systematic sampling from an offset in [0, 1).
func Apportion(weights []float64, n int, offset float64) []int {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	counts, sum, given := make([]int, len(weights)), 0.0, 0
	for i, w := range weights {
		if sum += w; w > 0 {
			counts[i] = min(int(sum/total*float64(n)+offset), n) - given
			given += counts[i]
		}
	}
	return counts
}

// Across returns for each column the number in its chosen row. Where that is negative, it adds up an equal share of every row's.
func Across(rows [][]float64, chosen []int, add func(sum, share float64) float64) []float64 {
	numbers := make([]float64, len(chosen))
	for j, at := range chosen {
		if at >= 0 {
			numbers[j] = rows[at][j]
			continue
		}
		for _, row := range rows {
			numbers[j] = add(numbers[j], row[j]/float64(len(rows)))
		}
	}
	return numbers
}

// Plus makes [Across] take a mean.
func Plus(sum, share float64) float64 { return sum + share }
