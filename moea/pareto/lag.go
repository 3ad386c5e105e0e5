package pareto

import "math"

// Lag returns how much all of a point's objectives must improve before no point of a front dominates it. It is negative for one that leads.
func Lag(point []float64, front [][]float64) float64 {
	lag := math.Inf(-1)
others:
	for _, other := range front {
		least := math.Inf(1)
		for i, v := range point {
			gap := v - other[i]
			if gap <= lag {
				continue others
			}
			least = min(least, gap)
		}
		lag = least
	}
	return lag
}

// Advance returns how far a point moves a front on: the widest margin by which it dominates one of its points,
// plus the most by which it improves on the best value of an objective. It is 0 for one that only fills a gap.
func Advance(point []float64, front [][]float64) float64 {
	margin, extension := 0.0, 0.0
	for _, other := range front {
		least := math.Inf(1)
		for i, v := range point {
			least = min(least, other[i]-v)
		}
		margin = max(margin, least)
	}
	for i, v := range point {
		best := math.Inf(1)
		for _, other := range front {
			best = min(best, other[i])
		}
		extension = max(extension, best-v)
	}
	return margin + extension
}
