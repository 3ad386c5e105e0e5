package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A warp maps an output to the scale on which it is modelled:
// asinh((value - centre) / width), standardised. A large width changes nothing;
// a small one is a logarithm on either side of the centre, which tames skewed outputs.
type warp struct {
	centre, width float64
	mean, sd      float64
	// Below floor, the least value that was seen, the warp goes on in a straight line. Its own curve would promise ever larger gains there.
	floor, lowest float64 // lowest is the floor, warped
}

// bulk returns the range of the values or, if a few lie far out, a range around the
// median. The warp's prior and bounds refer to that, so that it can resolve the
// many small values of an output that spans several orders of magnitude.
// The span is 0 if the values are equal but for rounding.
func bulk(values []float64) (low, span float64) {
	// quartiles is the span in distances between the quartiles. It is never less than least of the whole.
	const quartiles, least = 4, 1e-4
	sorted := slices.Sorted(slices.Values(values))
	n := len(values)
	low, whole := sorted[0], sorted[n-1]-sorted[0]
	if whole <= 1e-12*math.Abs(low) {
		return low, 0
	}
	span = quartiles * (sorted[n-1-n/4] - sorted[n/4])
	if span == 0 || span >= whole {
		return low, whole
	}
	span = max(span, least*whole)
	return min(max(sorted[n/2]-span/2, low), sorted[n-1]-span), span
}

// newWarp returns the warp that standardises the values, and the values on its scale.
func newWarp(centre, width float64, values []float64) (warp, []float64) {
	w := warp{centre: centre, width: width, floor: slices.Min(values)}
	y := make([]float64, len(values))
	for i, v := range values {
		y[i] = math.Asinh((v - centre) / width)
	}
	w.lowest = slices.Min(y)
	w.mean, w.sd = stat.PopMeanStdDev(y, nil)
	for i := range y {
		y[i] = (y[i] - w.mean) / w.sd
	}
	return w, y
}

func (w warp) latent(value float64) float64 {
	at := max(value, w.floor)
	return (math.Asinh((at-w.centre)/w.width) + min(value-w.floor, 0)/math.Hypot(w.floor-w.centre, w.width) - w.mean) / w.sd
}

// stretch undoes the standardisation. It returns the part that is curved, within a range where sinh cannot overflow, and the part below the floor.
func (w warp) stretch(latent float64) (curved, straight float64) {
	whole := w.mean + w.sd*latent
	curved = max(whole, w.lowest)
	return min(curved, 40), whole - curved
}

func (w warp) value(latent float64) float64 {
	curved, straight := w.stretch(latent)
	if straight < 0 {
		return w.floor + straight*math.Hypot(w.floor-w.centre, w.width)
	}
	return w.centre + w.width*math.Sinh(curved)
}

// slope is the derivative of value.
func (w warp) slope(latent float64) float64 {
	curved, _ := w.stretch(latent)
	return w.width * w.sd * math.Cosh(curved)
}

// jacobian returns what the warp adds to the log likelihood of the values, and
// the slopes of the whole log likelihood in the centre and in the width's
// logarithm. y holds the warped values, and alpha K⁻¹ y.
func (w warp) jacobian(values, y, alpha []float64) (logDet, byCentre, byWidth float64) {
	n := float64(len(values))
	meanAlpha := stat.Mean(alpha, nil)
	fit := linalg.Dot(alpha, y) / n
	logDet = -n * math.Log(w.sd)
	for i, v := range values {
		off := v - w.centre
		square := off*off + w.width*w.width
		logDet -= 0.5 * math.Log(square)
		// How the likelihood changes with this value, through the standardisation.
		pull := (meanAlpha - alpha[i] + y[i]*(fit-1)) / w.sd / math.Sqrt(square)
		byCentre += off/square - pull
		byWidth -= w.width*w.width/square + pull*off
	}
	return logDet, byCentre, byWidth
}
