package surrogate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/lists"
)

// folds is the number of fits that stand in for a model's own held-out errors.
const folds = 4

// holdOut estimates each row by a model that has not seen it.
func (e *fittedModel) holdOut(ctx context.Context) ([]Estimate, error) {
	n := len(e.rows)
	estimates := make([]Estimate, n)
	if posterior, can := e.posterior.(HeldOut); can {
		if mean, sd := posterior.HeldOut(); len(mean) == n && len(sd) == n {
			for h := range estimates {
				estimates[h] = Estimate{mean: mean[h], sd: sd[h], scale: e.scale}
			}
			return estimates, nil
		}
	}
	if n < 2 {
		return e.measurements([][]float64{e.rows[0].x}), nil
	}
	for fold := range min(folds, n) {
		var held []int
		var kept []row
		for h, r := range e.rows {
			if h%folds == fold {
				held = append(held, h)
			} else {
				kept = append(kept, r)
			}
		}
		others, err := e.refit(ctx, kept)
		if err != nil {
			return nil, err
		}
		for k, estimate := range others.measurements(lists.Map(held, func(h int) []float64 { return e.rows[h].x })) {
			estimates[held[k]] = estimate
		}
	}
	return estimates, nil
}

// residual returns by how many deviations the mean of some measurements lies above the estimate of one, or 0 if that has none.
func (e Estimate) residual(values []float64) float64 {
	measured := stat.Mean(lists.Map(values, e.scale.latent), nil)
	if e.sd == 0 || !e.valid() || math.IsNaN(measured) {
		return 0
	}
	variance := e.sd*e.sd - e.scale.noise*(1-1/float64(len(values)))
	return (measured - e.mean) / math.Sqrt(max(variance, 1e-6*e.sd*e.sd))
}

// calibrate checks the model's deviations against its errors on held-out rows.
func (e *fittedModel) calibrate(ctx context.Context) (err error) {
	defer catch(&err)
	if e.held, err = e.holdOut(ctx); err != nil {
		return err
	}
	if _, tells := e.posterior.(Noisy); e.noisy && !tells {
		// With nothing to tell the noise from the model's own doubt, they share the variance.
		e.scale.noise = median(lists.Map(e.held, func(held Estimate) float64 { return held.sd * held.sd })) / 2
	}
	e.checkDeviations()
	return nil
}

// checkDeviations sets the residuals and the factor on the deviations, from the held-out estimates.
func (e *fittedModel) checkDeviations() {
	e.residuals = make([]float64, len(e.rows))
	for h, r := range e.rows {
		e.residuals[h] = e.held[h].residual(r.values)
	}
	residuals := e.residuals
	if !e.noisy {
		residuals = lists.Pick(residuals, gp.Apart(lists.Map(e.rows, func(r row) []float64 { return r.x })))
	}
	e.sdFactor = likeliestSDFactor(residuals) * flattery(len(e.rows[0].x), len(residuals))
}

// flattery is the factor by which held-out rows understate the errors of a model whose settings were tuned on them. It grows with the number of those for each row.
func flattery(columns, rows int) float64 {
	const otherSettings = 8
	return 1 + float64(columns+otherSettings)/float64(rows)
}

// lead returns how much closer than another model's of the same rows its held-out estimates are, on the later half of the rows.
// It is the mean logarithm of the errors' ratio, so that a few bad designs with large errors do not decide.
func (e *fittedModel) lead(other *fittedModel) (lead float64) {
	const mostRatio, fewest = 100, 12
	from := min(len(e.rows)/2, max(len(e.rows)-fewest, 0))
	for h := from; h < len(e.rows); h++ {
		measured := stat.Mean(e.rows[h].values, nil)
		own, rival := math.Abs(e.held[h].Unbounded(0)-measured), math.Abs(other.held[h].Unbounded(0)-measured)
		if !e.held[h].valid() {
			own = math.Inf(1)
		}
		if own != rival {
			lead += math.Log(min(max(rival/own, 1.0/mostRatio), mostRatio)) / float64(len(e.rows)-from)
		}
	}
	return lead
}

// heldOutError returns the median size of the errors on held-out rows.
func (e *fittedModel) heldOutError() float64 {
	sizes := make([]float64, len(e.rows))
	for h, r := range e.rows {
		sizes[h] = math.Abs(e.held[h].At(0) - stat.Mean(r.values, nil))
	}
	return median(sizes)
}

// likeliestSDFactor returns the factor on the deviations, above or below 1, that gives some errors the best logarithmic score.
// It is found by expectation-maximisation for Student's t, and a few errors of one deviation keep it near 1 while there are few others.
func likeliestSDFactor(residuals []float64) float64 {
	const freedom, priorErrors = 4, 4.0
	variance := 1.0
	for range 20 {
		sum := priorErrors
		for _, z := range residuals {
			sum += z * z * (freedom + 1) / (freedom + z*z/variance)
		}
		variance = sum / (float64(len(residuals)) + priorErrors)
	}
	return math.Sqrt(variance)
}

// calibrated turns the model's estimate of a measurement into the one to believe.
func (e *fittedModel) calibrated(measurement Estimate) Estimate {
	if e.noisy {
		measurement = measurement.noiseless().averaged()
	}
	measurement.sd *= e.sdFactor
	measurement.heavy = true
	// A smooth model runs through the values between two levels, which the output does not take. So it errs by at least the way to the nearer.
	if e.jump[0] < e.jump[1] {
		measurement.sd = max(measurement.sd, min(measurement.mean-e.scale.latent(e.jump[0]), e.scale.latent(e.jump[1])-measurement.mean))
	}
	return measurement
}

// noiseless turns the estimate of a measurement into that of the function behind it.
func (e Estimate) noiseless() Estimate {
	if e.scale != nil {
		// The floor guards against rounding, where the model is all but sure.
		e.sd = math.Sqrt(max(e.sd*e.sd-e.scale.noise, 1e-6*e.sd*e.sd))
	}
	return e
}

// averaged moves a noiseless estimate from the measurements' median to their mean,
// which differ where the noise is skewed. It uses three-point Gauss-Hermite quadrature.
func (e Estimate) averaged() Estimate {
	if s := e.scale; s != nil && s.noise > 0 {
		reach := math.Sqrt(3 * s.noise)
		e.mean = s.latent((s.value(e.mean-reach) + 4*s.value(e.mean) + s.value(e.mean+reach)) / 6)
	}
	return e
}

// Skill returns, for each output of a point, the share of its variance that the model explains in evaluations
// which it has not seen, on the scale that it is modelled on. A formula has the least of its inputs'.
func (s *Surrogate) Skill() []float64 {
	s = s.calls()
	skill := slices.Repeat([]float64{1}, len(s.derivation.origin))
	for _, e := range s.models {
		values := lists.Map(e.rows, func(r row) float64 { return stat.Mean(lists.Map(r.values, e.scale.latent), nil) })
		if slices.Min(values) < slices.Max(values) {
			held := lists.Map(e.held, func(held Estimate) float64 { return e.scale.latent(held.Unbounded(0)) })
			skill[e.position] = max(stat.RSquaredFrom(held, values, nil), 0)
		}
	}
	for _, f := range s.derivation.formulas {
		skill[f.output] = slices.Min(append(lists.Pick(skill, f.inputs), 1))
	}
	return lists.Pick(skill, s.derivation.origin)
}
