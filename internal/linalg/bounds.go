package linalg

import "math"

// Abs sets dst[i] = |x[i]|. dst may be x.
func Abs(dst, x []float64) {
	mustMatch(len(dst) == len(x))
	abs(dst, x)
}

// Clamp brings each x[i] within low and high.
func Clamp(x []float64, low, high float64) { clamp(x, low, high) }

// Max returns the greatest value, or NaN if there is one.
func Max(x []float64) float64 { return greatest(x, 1) }

// Min returns the least value, or NaN if there is one.
func Min(x []float64) float64 { return -greatest(x, -1) }

func absGo(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Abs(v)
	}
}

func clampGo(x []float64, low, high float64) {
	for i, v := range x {
		x[i] = min(max(v, low), high)
	}
}

func greatestGo(x []float64, factor float64) float64 {
	best := math.Inf(-1)
	for _, v := range x {
		best = max(best, factor*v)
	}
	return best
}
