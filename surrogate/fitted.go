package surrogate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A row is one design's measurements of one output.
type row struct {
	design *design // nil for one that is only pending
	x      []float64
	values []float64
	// suspect says that its one noisy measurement stands out from the neighbours'.
	suspect bool
}

// A fittedModel has learned some rows of one output, with stand-ins for the abilities that it lacks.
type fittedModel struct {
	*output
	rows      []row
	posterior Posterior
	scale     *scale
	// reduction is nil unless the posterior goes through arrays.
	reduction *reduction
	// lift is nil unless it builds on a source.
	lift *lift
	// settings is the state for another fit to start from, if the model has one.
	settings []byte
	// held has an estimate of a measurement at each row by a model that has not seen it, and residuals the errors of those in deviations.
	held      []Estimate
	residuals []float64
	// sdFactor calibrates the deviations.
	sdFactor float64
	// rejected holds the IDs of the wild measurements that were left out.
	rejected []int
}

// id is that of the design's first evaluation.
func (r row) id() int { return r.design.first().ID }

// catch, when it is deferred, turns the panic of a user's model into an error.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// learn fits the output's model to some rows, from an earlier state. With settled, it is not tuned again.
func (o *output) learn(ctx context.Context, rows []row, warm []byte, settled bool) (_ *fittedModel, err error) {
	defer catch(&err)
	e := &fittedModel{output: o, rows: rows, scale: new(o.scale), sdFactor: 1}
	data := Data{Noisy: o.noisy, Seed: o.seed, Warm: warm, Settled: settled}
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, r := range rows {
		values := lists.Map(r.values, e.scale.modelled)
		data.X = append(data.X, r.x)
		data.Y = append(data.Y, stat.Mean(values, nil))
		data.Repeats = append(data.Repeats, values)
		least = min(least, slices.Min(r.values))
		greatest = max(greatest, slices.Max(r.values))
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return len(r.values) > 1 }) {
		data.Repeats = nil
	}
	if e.posterior, err = o.model.Fit(ctx, data); err != nil {
		return nil, err
	}
	e.scale.warp, _ = e.posterior.(Warped)
	e.scale.straighten(least, greatest)
	mean, sd := e.posterior.Predict(data.X[:1])
	if len(mean) != 1 || len(sd) != 1 || !(Estimate{mean: mean[0], sd: sd[0], scale: e.scale}).usable() {
		return nil, errors.New("it does not predict a finite mean and deviation for each row")
	}
	if e.scale.warp != nil {
		e.scale.warp = guardedWarp{e.scale.warp} // until here, a panic is the fit's error
	}
	if warm, can := e.posterior.(Warm); can {
		e.settings = warm.State()
	}
	if noisy, can := e.posterior.(Noisy); can {
		e.scale.noise = noisy.Noise()
	}
	return e, nil
}

// refit returns the model as it would be with other rows.
func (e *fittedModel) refit(ctx context.Context, rows []row) (*fittedModel, error) {
	return e.learn(ctx, rows, e.settings, true)
}

// measurements returns the model's own estimates of a measurement. They are not valid where it panics.
func (e *fittedModel) measurements(x [][]float64) (estimates []Estimate) {
	estimates = slices.Repeat([]Estimate{{mean: math.NaN()}}, len(x))
	defer func() { _ = recover() }()
	mean, sd := e.posterior.Predict(x)
	for q := range estimates {
		estimates[q] = Estimate{mean: mean[q], sd: sd[q], scale: e.scale}
	}
	return estimates
}

// predict returns calibrated estimates.
func (e *fittedModel) predict(x [][]float64) []Estimate {
	estimates := e.measurements(x)
	for q, measurement := range estimates {
		estimates[q] = e.calibrated(measurement)
		if e.jump[0] < e.jump[1] {
			estimates[q].sd = max(estimates[q].sd, e.levelDoubt(x[q], estimates[q].mean))
		}
	}
	return estimates
}

// levelDoubt returns the gap between an output's two levels if the nearest row has another than the one predicted, and otherwise 0.
// A smooth model swings about a step, and may be sure of the wrong level right among the rows that have the other.
func (e *fittedModel) levelDoubt(x []float64, latent float64) float64 {
	nearest := e.rows[lists.Lowest(len(e.rows), 1, func(h int) float64 { return linalg.SqDist(e.rows[h].x, x) })[0]]
	low, high := e.scale.latent(e.jump[0]), e.scale.latent(e.jump[1])
	if middle := (low + high) / 2; (latent < middle) == (e.scale.latent(nearest.values[0]) < middle) {
		return 0
	}
	return high - low
}

// differenceStep is small beside the box, and large beside rounding.
const differenceStep = 1e-4

// gradient is measurements at one row, with the slopes in its first n columns.
func (e *fittedModel) gradient(x []float64, n int) (g Gradient) {
	g.Estimate = Estimate{mean: math.NaN(), scale: e.scale}
	defer func() {
		if recover() != nil || len(g.byMean) < n || len(g.bySD) < n {
			g.byMean = make([]float64, n)
			g.bySD = make([]float64, n)
		}
		g.byMean = g.byMean[:n]
		g.bySD = g.bySD[:n]
	}()
	if posterior, can := e.posterior.(Differentiable); can {
		g.mean, g.sd, g.byMean, g.bySD = posterior.Gradient(x)
		return g
	}
	rows := [][]float64{x}
	for j := range n {
		rows = append(rows, slices.Clone(x))
		rows[j+1][j] += differenceStep
	}
	estimates := e.measurements(rows)
	g.Estimate = estimates[0]
	for _, moved := range estimates[1:] {
		g.byMean = append(g.byMean, (moved.mean-g.mean)/differenceStep)
		g.bySD = append(g.bySD, (moved.sd-g.sd)/differenceStep)
	}
	return g
}

// meanGradient is gradient with the deviation of another estimate, which spares the default model most of the work.
func (e *fittedModel) meanGradient(x []float64, n int, like Estimate) Gradient {
	g := Gradient{Estimate: like}
	if own, is := e.posterior.(process); is {
		g.mean, g.byMean = own.MeanGradient(x)
	} else {
		whole := e.gradient(x, n)
		g.mean, g.byMean = whole.mean, whole.byMean
	}
	g.byMean = g.byMean[:n]
	return g
}
