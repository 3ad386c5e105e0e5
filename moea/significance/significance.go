// Package significance tests whether the scores of optimisers differ by more than chance.
//
// Both tests use only ranks, so a score may be infinite. None may be NaN.
package significance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// mostExact is the number of values up to which RankSum counts every arrangement.
const mostExact = 64

// RankSum is the two-sided Wilcoxon rank-sum test of two independent samples, neither empty.
// It returns the share of pairs in which a's value is the larger, with ties as halves, and the p-value.
//
// Up to 64 values in all the p-value is exact, ties included. Beyond that it is the
// normal approximation, corrected for ties and for continuity.
func RankSum(a, b []float64) (larger, p float64) {
	ranks, ties := midranks(slices.Concat(a, b))
	m, n := float64(len(a)), float64(len(b))
	u := -m * (m + 1) / 2
	for _, rank := range ranks[:len(a)] {
		u += rank
	}
	if len(ranks) <= mostExact {
		return u / (m * n), exactTail(ranks, len(a), math.Abs(u-m*n/2))
	}
	return u / (m * n), normalTail(u, m, n, ties)
}

// exactTail returns the share of the ways to choose m ranks whose sum is at least distance from its mean.
func exactTail(ranks []float64, m int, distance float64) float64 {
	// ways[k][s] counts the choices of k ranks with the sum s/2, since a tie may give a half rank.
	ways := make([][]float64, m+1)
	for k := range ways {
		ways[k] = make([]float64, 2*m*len(ranks)+1)
	}
	ways[0][0] = 1
	for _, rank := range ranks {
		for k, doubled := m, int(2*rank); k > 0; k-- {
			for s, count := range ways[k-1][:len(ways[k])-doubled] {
				ways[k][s+doubled] += count
			}
		}
	}
	var tail, total float64
	for s, count := range ways[m] {
		if total += count; math.Abs(float64(s-m*(len(ranks)+1))) >= 2*distance {
			tail += count
		}
	}
	return tail / total
}

func normalTail(u, m, n, ties float64) float64 {
	variance := m * n / 12 * (m + n + 1 - ties/((m+n)*(m+n-1)))
	distance := math.Abs(u-m*n/2) - 0.5
	if distance <= 0 {
		return 1
	}
	return math.Erfc(distance / math.Sqrt(2*variance))
}

// Friedman tests whether the columns of a table rank alike in its rows. It needs at least one row and two
// columns. It returns each column's mean rank, with 1 for the smallest value, and the p-value
// of the tie-corrected statistic, by a chi-square approximation that is rough with few rows.
func Friedman(table [][]float64) (meanRanks []float64, p float64) {
	n, k := float64(len(table)), float64(len(table[0]))
	meanRanks = make([]float64, len(table[0]))
	var ties, squares float64
	for _, row := range table {
		ranks, tied := midranks(row)
		ties += tied
		for j, rank := range ranks {
			meanRanks[j] += rank
		}
	}
	for j := range meanRanks {
		meanRanks[j] /= n
		off := meanRanks[j] - (k+1)/2
		squares += off * off
	}
	if squares == 0 {
		return meanRanks, 1
	}
	statistic := 12 * n * squares / (k * (k + 1)) / (1 - ties/(n*k*(k*k-1)))
	return meanRanks, mathext.GammaIncRegComp((k-1)/2, statistic/2)
}

// midranks gives equal values the mean of their ranks. It also returns the sum of t³ - t over the groups of t equal values.
func midranks(values []float64) (ranks []float64, ties float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, v := range values {
		below, _ := slices.BinarySearch(sorted, v)
		equal := 1
		for below+equal < len(sorted) && sorted[below+equal] == v {
			equal++
		}
		ranks = append(ranks, float64(below)+float64(equal+1)/2)
		ties += float64(equal*equal - 1)
	}
	return ranks, ties
}
