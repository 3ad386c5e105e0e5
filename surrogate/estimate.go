package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An Estimate is the distribution that is expected of one output. It may be skewed.
type Estimate struct {
	mean, sd float64 // on the output's latent scale
	tails    float64 // how much heavier than a normal distribution's they are; 0 for not at all
	// With the chance across, the output lies on the other side of a jump, at about other.
	across, other float64
	output        *output
}

// Normal returns an estimate with a normal distribution.
func Normal(mean, sd float64) Estimate { return Estimate{mean: mean, sd: sd} }

func (e Estimate) valid() bool { return e.sd >= 0 && math.Abs(e.mean)+e.sd <= math.MaxFloat64 }

// reach returns how many deviations away the quantile with the normal score z lies.
func (e Estimate) reach(z float64) float64 {
	if e.tails == 0 {
		return z
	}
	return math.Sinh(e.tails*z) / e.tails
}

// score returns the normal score of a value, for an estimate that has a deviation.
func (e Estimate) score(value float64) float64 {
	z := (e.output.latent(value) - e.mean) / e.sd
	if e.tails == 0 {
		return z
	}
	return math.Asinh(e.tails*z) / e.tails
}

// Unbounded is At without regard to the sign that the output has had so far.
func (e Estimate) Unbounded(z float64) float64 { return e.output.value(e.mean + e.reach(z)*e.sd) }

// At returns the quantile that lies z standard deviations up in a normal distribution: At(0) is
// the median. An output that has never changed its sign is not expected to.
func (e Estimate) At(z float64) float64 {
	if e.output == nil {
		return e.Unbounded(z)
	}
	return min(max(e.Unbounded(z), e.output.low), e.output.high)
}

// SD returns the standard deviation: a quarter of the width of the central 95% interval, and what the chance of crossing a jump adds.
func (e Estimate) SD() float64 {
	sd := (e.Unbounded(2) - e.Unbounded(-2)) / 4
	if e.across > 0 {
		sd = math.Hypot(sd, math.Sqrt(e.across)*(e.other-e.At(0)))
	}
	return sd
}

// Noise returns the standard deviation of an evaluation around its mean, as the model has learned it.
func (e Estimate) Noise() float64 {
	if e.output == nil {
		return 0
	}
	return math.Sqrt(e.output.noise) * e.output.slope(e.mean)
}

// Within returns the probability that the output lies from lower to upper.
func (e Estimate) Within(lower, upper float64) float64 {
	if e.across > 0 && !(lower <= e.other && e.other <= upper) {
		stays := 1 - e.across
		e.across = 0
		return stays * e.Within(lower, upper)
	}
	if e.sd == 0 {
		if v := e.At(0); lower <= v && v <= upper {
			return 1
		}
		return 0
	}
	a, b := e.score(lower), e.score(upper)
	if a > 0 {
		a, b = -b, -a // erfc is accurate in the lower tail only
	}
	return max(math.Erfc(-b/math.Sqrt2)-math.Erfc(-a/math.Sqrt2), 0) / 2
}

// Widened adds an independent error, given in the output's units.
func (e Estimate) Widened(sd float64) Estimate {
	if slope := e.output.slope(e.mean); slope > 0 {
		e.sd = math.Hypot(e.sd, sd/slope)
	}
	return e
}

// A Prediction is what is expected of one design.
type Prediction struct {
	// F and G are in the terms of a moea.Point.
	F, G []Estimate
	// Success is the chance that the simulator gives a result, as a share of the usual one.
	Success float64
}

// Outputs returns the objectives and then the constraint values.
func (p Prediction) Outputs() []Estimate { return slices.Concat(p.F, p.G) }

func (p Prediction) output(i int) *Estimate {
	if i < len(p.F) {
		return &p.F[i]
	}
	return &p.G[i-len(p.F)]
}

// Meets returns the probability that the outputs keep some limits, one for each, taken as independent.
func (p Prediction) Meets(limits []moea.Constraint) float64 {
	probability := 1.0
	for i, limit := range limits {
		if !math.IsInf(limit.Min, -1) || !math.IsInf(limit.Max, 1) {
			probability *= p.output(i).Within(limit.Min, limit.Max)
		}
	}
	return probability
}

// At returns the At(z) of each estimate.
func At(estimates []Estimate, z float64) []float64 {
	return lists.Map(estimates, func(e Estimate) float64 { return e.At(z) })
}

// A Gradient is an Estimate that knows how it changes with the design's features.
type Gradient struct {
	Estimate
	byMean, bySD []float64
}

// Add adds weight times the gradient of Unbounded(z) to grad.
func (g Gradient) Add(grad []float64, z, weight float64) {
	z = g.reach(z)
	weight *= g.output.slope(g.mean + z*g.sd)
	linalg.Axpy(weight, g.byMean, grad)
	linalg.Axpy(weight*z, g.bySD, grad)
}
