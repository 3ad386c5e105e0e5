package surrogate

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// An Estimate is the distribution that is expected of one output: of its mean, if it is noisy. It may be skewed.
type Estimate struct {
	mean, sd float64 // on the latent scale
	scale    *scale
	// heavy gives it the tails of a model's real errors.
	heavy bool
	// negated says that the output is the scale's value with the other sign.
	negated bool
	// unknown marks a stand-in for an output that has no estimate.
	unknown bool
}

// Normal returns an estimate with a normal distribution.
func Normal(mean, sd float64) Estimate { return Estimate{mean: mean, sd: sd} }

func (e Estimate) valid() bool { return e.sd >= 0 && math.Abs(e.mean)+e.sd <= math.MaxFloat64 }

// usable reports whether the estimate is valid, and its scale leads to values.
func (e Estimate) usable() bool { return e.valid() && !math.IsNaN(e.At(0)+e.SD()) }

// Known reports whether there is an estimate. If a formula has no value for a design, or a model fails at it,
// the design has no chance of success, and the numbers are only stand-ins.
func (e Estimate) Known() bool { return !e.unknown }

func (e Estimate) sign() float64 {
	if e.negated {
		return -1
	}
	return 1
}

// tailWeight gives about the tails of Student's t with four degrees of freedom, since large errors are far more common than a normal distribution allows.
const tailWeight = 0.55

// heavyQuantile returns how many deviations away the quantile with the normal score z lies, and heavyScore reverses that.
func heavyQuantile(z float64) float64 { return math.Sinh(tailWeight*z) / tailWeight }
func heavyScore(z float64) float64    { return math.Asinh(tailWeight*z) / tailWeight }

// deviations returns how far from the latent mean the quantile with the normal score z lies.
func (e Estimate) deviations(z float64) float64 {
	if e.heavy && z != 0 {
		z = heavyQuantile(z)
	}
	return e.sign() * z
}

// Unbounded is At without regard to the sign that the output has had so far.
func (e Estimate) Unbounded(z float64) float64 {
	return e.sign() * e.scale.value(e.mean+e.deviations(z)*e.sd)
}

// At returns the quantile that lies z standard deviations up in a normal distribution: At(0) is
// the median. An output that has never changed its sign is not expected to.
func (e Estimate) At(z float64) float64 {
	if e.scale == nil {
		return e.Unbounded(z)
	}
	return e.sign() * min(max(e.sign()*e.Unbounded(z), e.scale.low), e.scale.high)
}

// SD returns the standard deviation, as a quarter of the width of the central 95% interval. It is at most the range of the data.
func (e Estimate) SD() float64 {
	sd := (e.Unbounded(2) - e.Unbounded(-2)) / 4
	if e.scale != nil {
		sd = min(sd, e.scale.widest)
	}
	return sd
}

// Noise returns the standard deviation of an evaluation around its mean. For an exact output, it is the detail that the model does not resolve.
func (e Estimate) Noise() float64 {
	if e.scale == nil {
		return 0
	}
	return math.Sqrt(e.scale.noise) * e.scale.slope(e.mean)
}

// score returns the normal score of a latent value.
func (e Estimate) score(latent float64) float64 {
	z := (latent - e.mean) / e.sd
	if e.heavy {
		return heavyScore(z)
	}
	return z
}

// Within returns the probability that the output lies from lower to upper.
func (e Estimate) Within(lower, upper float64) float64 {
	if e.sd == 0 {
		if v := e.At(0); lower <= v && v <= upper {
			return 1
		}
		return 0
	}
	if e.negated {
		lower, upper = -upper, -lower
	}
	if e.scale != nil && lower <= e.scale.low && upper >= e.scale.low {
		lower = math.Inf(-1)
	}
	if e.scale != nil && upper >= e.scale.high && lower <= e.scale.high {
		upper = math.Inf(1)
	}
	a := e.score(e.scale.latent(lower))
	b := e.score(e.scale.latent(upper))
	if math.IsNaN(a) || math.IsNaN(b) {
		return 0
	}
	if a > 0 {
		a, b = -b, -a // erfc is accurate in the lower tail only
	}
	return max(math.Erfc(-b/math.Sqrt2)-math.Erfc(-a/math.Sqrt2), 0) / 2
}

// Widened adds an independent error, given in the output's units.
func (e Estimate) Widened(sd float64) Estimate {
	if slope := e.scale.slope(e.mean); slope > 0 {
		e.sd = math.Hypot(e.sd, sd/slope)
	}
	return e
}

// At returns the At(z) of each estimate.
func At(estimates []Estimate, z float64) []float64 {
	return lists.Map(estimates, func(e Estimate) float64 { return e.At(z) })
}

// A Gradient is an Estimate that knows how it changes with the design's features.
type Gradient struct {
	Estimate
	// byMean and bySD are on the latent scale. bySD is nil if the deviation is taken as constant.
	byMean, bySD []float64
	// least is that of the case with the least value, if the design has several.
	least *Gradient
}

// Add adds weight times the gradient of Unbounded(z) to grad.
func (g Gradient) Add(grad []float64, z, weight float64) {
	z = g.deviations(z)
	weight *= g.sign() * g.scale.slope(g.mean+z*g.sd)
	linalg.Axpy(weight, g.byMean, grad)
	if g.bySD != nil {
		linalg.Axpy(weight*z, g.bySD, grad)
	}
}

// stepped returns the estimate after the change between two others, with the doubt that this adds.
func (e Estimate) stepped(from, to Estimate) Estimate {
	e.mean += to.mean - from.mean
	e.sd = math.Sqrt(e.sd*e.sd + max(to.sd*to.sd-from.sd*from.sd, 0))
	return e
}
