package descent

import "math"

// Tchebycheff returns the most by which some scaled objectives exceed a reference point, with the corner
// rounded off over a width of about smoothing (Lin and others, 2024). It is least where the diagonal through that point meets the front.
func Tchebycheff(z, reference []float64, smoothing float64) float64 {
	largest := math.Inf(-1)
	for i, v := range z {
		largest = max(largest, v-reference[i])
	}
	sum := 0.0
	for i, v := range z {
		sum += math.Exp((v - reference[i] - largest) / smoothing)
	}
	return largest + smoothing*math.Log(sum)
}
