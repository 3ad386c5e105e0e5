package surrogate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An output is the model of one objective or constraint, with stand-ins for the abilities that it lacks.
type output struct {
	model     Model
	data      Data
	posterior Posterior
	warp      Warped  // nil for none
	noise     float64 // a variance, on the latent scale
	// knee is that of moea.Knee. If it is positive, the model has learned asinh(value / knee).
	knee float64
	// low and high bound the estimates of an output that has kept its sign.
	low, high float64
	// pad follows a design's features, for the fixed variables in which some rows differ.
	pad []float64
	// lent is the number of rows, at the start of the data, whose evaluations lack another output.
	lent int
}

// newOutput chooses how an output of some points is modelled.
func newOutput(model Model, problem moea.Problem, i int, points []*moea.Point) *output {
	o := &output{model: model, low: math.Inf(-1), high: math.Inf(1)}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, p := range points {
		lowest, highest = min(lowest, p.Output(i)), max(highest, p.Output(i))
	}
	log := moea.AutoLog
	if m := len(problem.Objectives); i < m {
		log = problem.Objectives[i].Log
	} else if c := problem.Limits()[i-m]; lowest >= 0 && (c.Max <= 0 || c.Min == 0) || highest <= 0 && (c.Min >= 0 || c.Max == 0) {
		return o // whoever set a limit there expects the sign to change
	}
	if o.knee = moea.Knee(points, i, log); lowest >= 0 {
		o.low = 0
	} else if highest <= 0 {
		o.high = 0
	}
	return o
}

// fit returns a copy of the output that has learned some data, whose values are on the scale of the knee.
func (o output) fit(ctx context.Context, data Data) (_ *output, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if o.posterior, err = o.model.Fit(ctx, data); err != nil {
		return nil, err
	}
	o.data = data
	o.warp, _ = o.posterior.(Warped)
	if noisy, can := o.posterior.(Noisy); can {
		o.noise = noisy.Noise()
	}
	if mean, sd := o.posterior.Predict(data.X[:1]); len(mean) != 1 || len(sd) != 1 || !o.estimate(mean[0], sd[0]).valid() {
		return nil, errors.New("it does not predict a finite mean and deviation for each row")
	}
	return &o, nil
}

func (o *output) estimate(mean, sd float64) Estimate { return Estimate{mean: mean, sd: sd, output: o} }

// predict gives estimates that are not valid where the model panics.
func (o *output) predict(x [][]float64) (estimates []Estimate) {
	estimates = slices.Repeat([]Estimate{o.estimate(math.NaN(), 0)}, len(x))
	defer func() { _ = recover() }()
	if len(o.pad) > 0 {
		x = lists.Map(x, o.padded)
	}
	mean, sd := o.posterior.Predict(x)
	for q := range estimates {
		estimates[q] = o.estimate(mean[q], sd[q])
	}
	return estimates
}

// padded returns a design's features as a row of the data, and such a row as it is.
func (o *output) padded(x []float64) []float64 {
	if len(o.pad) > 0 && len(x) < len(o.data.X[0]) {
		return slices.Concat(x, o.pad)
	}
	return x
}

// differenceStep is small beside the box, and large beside rounding.
const differenceStep = 1e-4

func (o *output) gradient(x []float64) (g Gradient) {
	g.Estimate = o.estimate(math.NaN(), 0)
	defer func() {
		if recover() != nil || len(g.byMean) < len(x) || len(g.bySD) < len(x) {
			g.byMean, g.bySD = make([]float64, len(x)), make([]float64, len(x))
		}
		g.byMean, g.bySD = g.byMean[:len(x)], g.bySD[:len(x)]
	}()
	if posterior, can := o.posterior.(Differentiable); can {
		g.mean, g.sd, g.byMean, g.bySD = posterior.Gradient(o.padded(x))
		return g
	}
	rows := [][]float64{x}
	for j := range x {
		rows = append(rows, slices.Clone(x))
		rows[j+1][j] += differenceStep
	}
	estimates := o.predict(rows)
	g.Estimate = estimates[0]
	for _, e := range estimates[1:] {
		g.byMean, g.bySD = append(g.byMean, (e.mean-g.mean)/differenceStep), append(g.bySD, (e.sd-g.sd)/differenceStep)
	}
	return g
}

// refit returns the output as it would be with only some of its rows.
func (o *output) refit(ctx context.Context, rows []int) (*output, error) {
	data := o.data
	data.X, data.Y, data.Warm, data.Settled = lists.Pick(data.X, rows), lists.Pick(data.Y, rows), o.state(), true
	return o.fit(ctx, data)
}

// folds is the number of fits that stand in for a model's own held-out errors.
const folds = 4

// heldOut returns an estimate of each training point by a model that has not seen it.
func (o *output) heldOut(ctx context.Context) ([]Estimate, error) {
	estimates, err := o.heldOutRows(ctx)
	return estimates[min(o.lent, len(estimates)):], err
}

func (o *output) heldOutRows(ctx context.Context) ([]Estimate, error) {
	estimates := make([]Estimate, len(o.data.Y))
	if posterior, can := o.posterior.(HeldOut); can {
		if mean, sd := posterior.HeldOut(); len(mean) == len(estimates) && len(sd) == len(estimates) {
			for h := range estimates {
				estimates[h] = o.estimate(mean[h], sd[h])
			}
			return estimates, nil
		}
	}
	if len(estimates) < 2 {
		return o.predict(o.data.X), nil
	}
	for fold := range min(folds, len(estimates)) {
		var held, kept []int
		for h := range estimates {
			if h%folds == fold {
				held = append(held, h)
			} else {
				kept = append(kept, h)
			}
		}
		others, err := o.refit(ctx, kept)
		if err != nil {
			return nil, err
		}
		for k, e := range others.predict(lists.Pick(o.data.X, held)) {
			estimates[held[k]] = e
		}
	}
	return estimates, nil
}

func (o *output) state() []byte {
	if warm, can := o.posterior.(Warm); can {
		return warm.State()
	}
	return nil
}

// modelled returns a value as the model is given it.
func (o *output) modelled(value float64) float64 {
	if o.knee > 0 {
		return math.Asinh(value / o.knee)
	}
	return value
}

// unmodelled reverses modelled.
func (o *output) unmodelled(value float64) float64 {
	if o.knee > 0 {
		return o.knee * math.Sinh(min(max(value, -300), 300))
	}
	return value
}

// A nil output is that of a plain normal distribution.

func (o *output) latent(value float64) float64 {
	if o == nil {
		return value
	}
	if value = o.modelled(value); o.warp != nil {
		return o.warp.Latent(value)
	}
	return value
}

func (o *output) value(latent float64) float64 {
	if o == nil {
		return latent
	}
	if o.warp != nil {
		latent = o.warp.Value(latent)
	}
	return o.unmodelled(latent)
}

func (o *output) slope(latent float64) float64 {
	slope := 1.0
	if o != nil && o.warp != nil {
		slope = o.warp.Slope(latent)
	}
	if o != nil && o.knee > 0 {
		slope *= math.Hypot(o.knee, o.value(latent))
	}
	return slope
}
