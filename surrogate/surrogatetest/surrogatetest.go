// Package surrogatetest checks that a model keeps the contract of surrogate.Model, and of each optional ability that it has.
package surrogatetest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// Check returns an error that names each thing that the model does wrong, or nil. Call it from a test, with the race detector on.
func Check(ctx context.Context, model surrogate.Model) error {
	c := checker{ctx, model}
	return errors.Join(
		named("learning a smooth function", c.learns), named("repeating a fit", c.repeats), named("scarce or flat data", c.survives),
		named("gradients", c.gradients), named("held-out errors", c.heldOut), named("the warp", c.warp), named("noise", c.noise),
	)
}

func named(name string, check func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	return check()
}

type checker struct {
	ctx   context.Context
	model surrogate.Model
}

func smooth(n int, seed uint64) surrogate.Data {
	data := surrogate.Data{Seed: seed}
	rng := moea.NewRNG(seed, 0)
	for range n {
		x := []float64{rng.Float64(), rng.Float64()}
		data.X, data.Y = append(data.X, x), append(data.Y, 40+10*math.Sin(2*x[0])-5*x[1]*x[1])
	}
	return data
}

// fit returns the posterior, and its medians and latent deviations at some rows.
func (c checker) fit(data surrogate.Data, at [][]float64) (p surrogate.Posterior, values, sd []float64, err error) {
	before := fmt.Sprint(data, at)
	if p, err = c.model.Fit(c.ctx, data); err != nil {
		return nil, nil, nil, err
	}
	values, sd = p.Predict(at)
	switch {
	case len(values) != len(at) || len(sd) != len(at):
		err = fmt.Errorf("it predicts %d means and %d deviations for %d rows", len(values), len(sd), len(at))
	case !(math.Abs(floats.Sum(values))+floats.Sum(sd) < math.Inf(1)) || slices.Min(sd) < 0:
		err = errors.New("it predicts a value that is not finite, or a negative deviation")
	case fmt.Sprint(data, at) != before:
		err = errors.New("it changes the rows that it is given")
	}
	if warp, can := p.(surrogate.Warped); can {
		values = lists.Map(values, warp.Value)
	}
	return p, values, sd, err
}

func (c checker) learns() error {
	test := smooth(100, 2)
	p, values, sd, err := c.fit(smooth(60, 1), test.X)
	if err != nil {
		return err
	}
	if miss, spread := floats.Distance(values, test.Y, 2)/10, stat.StdDev(test.Y, nil); miss > spread/2 {
		return fmt.Errorf("its error is %.3g, and the values' own deviation only %.3g", miss, spread)
	}
	mean, _ := p.Predict(test.X)
	if warp, can := p.(surrogate.Warped); can {
		test.Y = lists.Map(test.Y, warp.Latent)
	}
	// Calibration mends a modest error of scale, but not deviations that say nothing.
	if floats.Distance(mean, test.Y, 2) > 10*floats.Norm(sd, 2) {
		return errors.New("its errors are over ten times its deviations")
	}
	return nil
}

func (c checker) repeats() error {
	data := smooth(30, 1)
	at := smooth(5, 2).X
	var got [4][]float64
	p, want, _, err := c.fit(data, at)
	if err != nil {
		return err
	}
	mean, _ := p.Predict(at)
	if err := parallel.For(len(got), func(k int) error {
		return named("at the same time", func() (err error) {
			if alone, _ := p.Predict(at[k : k+1]); math.Abs(alone[0]-mean[k]) > 1e-6*(1+math.Abs(mean[k])) {
				return errors.New("a row's prediction depends on the other rows")
			}
			_, got[k], _, err = c.fit(data, at)
			return err
		})
	}); err != nil {
		return err
	}
	if !reflect.DeepEqual(got, [4][]float64{want, want, want, want}) {
		return errors.New("the same data and seed give other predictions")
	}
	return nil
}

func (c checker) survives() error {
	flat := smooth(10, 1)
	twice := smooth(10, 1)
	foreign := smooth(10, 1)
	warm := smooth(20, 1)
	flat.Y = slices.Repeat([]float64{7}, 10)
	twice.X[1] = twice.X[0]
	foreign.Warm = []byte("not a state")
	if p, err := c.model.Fit(c.ctx, smooth(15, 1)); err == nil {
		if state, can := p.(surrogate.Warm); can {
			warm.Warm = state.State()
			warm.Settled = true
		}
	}
	var errs []error
	for _, d := range []struct {
		name string
		data surrogate.Data
	}{{"one row", smooth(1, 1)}, {"equal values", flat}, {"a repeated row", twice}, {"a foreign Warm", foreign}, {"its own Warm", warm}} {
		errs = append(errs, named(d.name, func() error {
			_, _, _, err := c.fit(d.data, smooth(3, 2).X)
			return err
		}))
	}
	return errors.Join(errs...)
}

// able checks an optional ability, if a fit to some data has it.
func able[T any](c checker, data surrogate.Data, check func(surrogate.Posterior, T) error) error {
	p, err := c.model.Fit(c.ctx, data)
	if ability, can := p.(T); can && err == nil {
		return check(p, ability)
	}
	return nil // another check reports the error
}

func (c checker) gradients() error {
	return able(c, smooth(12, 1), func(p surrogate.Posterior, d surrogate.Differentiable) error {
		const step = 1e-4
		_, _, byMean, bySD := d.Gradient([]float64{0.4, 0.6})
		mean, sd := p.Predict([][]float64{{0.4 + step, 0.6}, {0.4 - step, 0.6}, {0.4, 0.6 + step}, {0.4, 0.6 - step}})
		slopes := func(v []float64) []float64 { return []float64{(v[0] - v[1]) / (2 * step), (v[2] - v[3]) / (2 * step)} }
		if got, want := slices.Concat(byMean, bySD), slices.Concat(slopes(mean), slopes(sd)); !floats.EqualApprox(got, want, 1e-2) {
			return fmt.Errorf("they are %.4g, and differences give %.4g", got, want)
		}
		return nil
	})
}

func (c checker) heldOut() error {
	data := smooth(30, 1)
	data.Y[0] += 20
	return able(c, data, func(p surrogate.Posterior, h surrogate.HeldOut) error {
		mean, sd := h.HeldOut()
		if len(mean) != len(data.Y) || len(sd) != len(data.Y) {
			return fmt.Errorf("there are %d means and %d deviations for %d rows", len(mean), len(sd), len(data.Y))
		}
		if warp, can := p.(surrogate.Warped); can {
			mean = lists.Map(mean, warp.Value)
		}
		if mean[0] > data.Y[0]-10 {
			return errors.New("a row's own value shows in its prediction")
		}
		return nil
	})
}

func (c checker) warp() error {
	data := smooth(30, 1)
	return able(c, data, func(_ surrogate.Posterior, w surrogate.Warped) error {
		const step = 1e-5
		for _, y := range data.Y {
			z := w.Latent(y)
			slope := (w.Value(z+step) - w.Value(z-step)) / (2 * step)
			if !(slope > 0) || !floats.EqualApprox([]float64{w.Value(z), w.Slope(z)}, []float64{y, slope}, 1e-3) {
				return fmt.Errorf("at %.4g, Value must rise, reverse Latent and have the derivative Slope", y)
			}
		}
		return nil
	})
}

func (c checker) noise() error {
	data := smooth(80, 1)
	rng := moea.NewRNG(3, 0)
	for h := range data.Y {
		data.Y[h] += rng.NormFloat64()
	}
	data.Noisy = true
	return able(c, data, func(p surrogate.Posterior, n surrogate.Noisy) error {
		sd := math.Sqrt(n.Noise())
		if warp, can := p.(surrogate.Warped); can {
			sd *= warp.Slope(warp.Latent(stat.Mean(data.Y, nil)))
		}
		if !(sd > 0.5 && sd < 2) {
			return fmt.Errorf("it finds a deviation of %.3g where the truth is 1", sd)
		}
		return nil
	})
}
