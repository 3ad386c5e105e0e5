package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// Data holds the measurements of one output at each row of X. The rows lie in the unit box.
type Data struct {
	X      linalg.Matrix
	Values []float64
	// Counts is nil for one value at each row. Otherwise it says how many of the Values each has, in turn.
	Counts []int
	// Noisy says that the same row may give another value.
	Noisy bool
	// Groups, if set, holds the column at which each group of inputs ends. A group has one length, so it may have more inputs than there are rows.
	Groups []int
}

// Fit learns the data. It takes up to steps steps towards the likeliest
// hyperparameters, from start if that suits the inputs.
func Fit(ctx context.Context, data Data, start Hyper, steps int) (*Regressor, error) {
	r := &Regressor{}
	tuning := data.apart()
	r.hyper.Low, r.hyper.Span = bulk(tuning.Values)
	if r.hyper.Span == 0 || data.X.Cols == 0 {
		return r, nil
	}
	f := fitting{hyper: &r.hyper, noisy: data.Noisy, workspace: workspaces.Get().(*workspace)}
	defer workspaces.Put(f.workspace)
	f.use(tuning)
	f.beliefs = beliefs(data.X.Cols, f.values)
	var theta []float64
	if data.Groups != nil {
		theta = f.searchGroups(ctx, data.Groups, start, steps)
	} else {
		f.search(ctx, start, steps)
		theta = f.unpacked(r.hyper.Chosen)
	}

	f.use(data)
	if err := cmp.Or(ctx.Err(), f.settle(theta)); err != nil {
		return nil, err
	}
	r.warpedProcess = f.warpedProcess
	if !r.hyper.Chosen.smooth() && f.showsTrend() {
		f.use(data)
		if f.settle(f.unpacked(r.hyper.Smooth)) == nil {
			r.stack(f.warpedProcess)
		}
	}
	return r, nil
}

// use starts a new process of some data.
func (f *fitting) use(data Data) {
	f.warpedProcess = &warpedProcess{process: newProcess(data.X)}
	f.process.repeats = newRepeats(data.Counts)
	f.values = lists.Map(data.Values, func(v float64) float64 { return (v - f.hyper.Low) / f.hyper.Span })
}

// unpacked returns a form's hyperparameters with a value for each input.
func (f *fitting) unpacked(form Form) []float64 {
	return form.unpack(f.hyper.Forms[form], f.process.x.Cols)
}

// settle readies the process for predictions, and adds noise if rounding calls for it.
func (f *fitting) settle(theta []float64) error {
	for f.condition(theta) != nil {
		theta[atNoise] += 2
		if !(theta[atNoise] < 2) {
			return ErrSingular
		}
	}
	f.process.finish(f.workspace)
	return nil
}

// showsTrend reports whether there are enough points for a smooth form: as many as a plane needs.
func (f *fitting) showsTrend() bool { return f.process.x.Rows > f.process.x.Cols }

// A fitting is a warped process whose hyperparameters are being searched.
type fitting struct {
	*warpedProcess
	hyper     *Hyper
	values    []float64 // on the scale of their bulk
	warped    []float64
	noisy     bool
	beliefs   []belief
	workspace *workspace
}

const (
	// Every few searches a fresh detailed start gets some steps. In turn it has this Detail, or the typical one.
	restartEvery, restartSteps, fineDetail = 3, 25, 0.05
	// smoothNoise is where a smooth search starts, since noise falls more readily than it rises.
	smoothNoise = 1e-2
	// exactBelow is the share of Signal under which Noise stands for no more than rounding.
	exactBelow = 1e-6
	// detailPrice is how much likelier, as a logarithm, a detailed form must be than a smooth one, since it gains a little by chance.
	detailPrice = 3
	// freePrice is what a free form gains by chance for each input, in units of the logarithm of the points for each. It is
	// about the Bayesian information criterion. Without it, many inputs and few points make every length wrong.
	freePrice = 0.55
)

// search moves the hyperparameters of each form, and chooses the likeliest. A form that cannot catch up is soon dropped.
//
// The free, detailed form's posterior has separate peaks, above all one that takes fine detail for
// noise and one that resolves it, and a warm start never leaves its own. So now and then a fresh start competes.
func (f *fitting) search(ctx context.Context, start Hyper, steps int) {
	h, n, d := f.hyper, f.process.x.Rows, f.process.x.Cols
	typical, lower, upper := spread(f.beliefs)
	for form := range formCount {
		h.Forms[form] = form.pack(typical, d)
		if form.smooth() {
			h.Forms[form][atNoise] = math.Log(smoothNoise)
		}
	}
	h.Chosen = freeDetailed
	if start.Suits(d) {
		h.resume(start, lower, upper)
	}
	if steps == 0 {
		return
	}
	least := math.Inf(1)
	leastSmooth := math.Inf(1)
	previous := h.Chosen
	race := func(form Form, theta []float64, steps int) {
		price := 0.0
		if !form.smooth() {
			price += detailPrice
		}
		if !form.tied() {
			price += freePrice * float64(d-1) * math.Log1p(float64(n)/float64(d))
		}
		pace := least
		if form.smooth() {
			pace = leastSmooth
		}
		cost := price + f.problem(ctx, form, lower, upper).Race(theta, steps, pace-price)
		if form.smooth() && cost < leastSmooth {
			leastSmooth, h.Smooth = cost, form
		}
		// Without real noise, a smooth fit that needs some has missed a kink or a ripple, which may hide the optimum.
		if missed := form.smooth() && !f.noisy && theta[atNoise]-theta[atSignal] > math.Log(exactBelow); cost < least && !missed {
			least, h.Chosen, h.Forms[form] = cost, form, theta
		}
	}
	for step := range formCount {
		// The previous winner goes first, to set the pace.
		if form := (previous + step) % formCount; !form.smooth() || f.showsTrend() {
			race(form, h.Forms[form], steps)
		}
	}
	h.Searches++
	if h.Searches%restartEvery == 1 {
		if h.Searches/restartEvery%2 == 0 {
			copy(typical[scalars+3*d:], slices.Repeat([]float64{math.Log(fineDetail)}, d))
		}
		race(freeDetailed, typical, max(steps, restartSteps))
	}
}

// problem returns the minimisation of a form's cost, given the bounds of the free, detailed one.
func (f *fitting) problem(ctx context.Context, form Form, lower, upper []float64) lbfgs.Problem {
	d := f.process.x.Cols
	return lbfgs.Problem{Lower: form.pack(lower, d), Upper: form.pack(upper, d), MaxStep: 1, Tolerance: 0.05, Func: func(theta, grad []float64) float64 {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		if !form.tied() {
			return f.cost(theta, grad)
		}
		whole := form.unpack(theta, d)
		slopes := make([]float64, len(whole))
		cost := f.cost(whole, slopes)
		copy(grad, tie(slopes, d, float64(d)))
		return cost
	}}
}

func (f *fitting) condition(theta []float64) error {
	p := f.process
	if p.pooled == nil {
		f.warp, f.warped = newWarp(theta[atCentre]/centreUnit, math.Exp(theta[atWidth]), f.values)
	}
	k := kernelOf(theta, p.x.Cols)
	if p.repeats.extra == 0 {
		k.Scatter = 0
	}
	if err := p.condition(k, p.repeats.merge(f.warped), f.workspace); err != nil {
		return err
	}
	// With the scale always at its best, a poor start is no cliff, and a search takes a third of the steps.
	if p.pooled != nil {
		p.pooled.solve(p.factor)
	} else {
		p.calibrate()
	}
	return nil
}

// cost returns the negative log posterior of theta, and fills in its gradient.
func (f *fitting) cost(theta, grad []float64) float64 {
	return negated(f.likelihood(theta, grad)+logPrior(f.beliefs, theta, grad), grad)
}

// negated turns a value to maximise, and its gradient, into a cost.
func negated(value float64, grad []float64) float64 {
	floats.Scale(-1, grad)
	return -value
}

// likelihood returns the log likelihood of theta, and fills in its gradient.
func (f *fitting) likelihood(theta, grad []float64) float64 {
	if f.condition(theta) != nil {
		return math.Inf(-1)
	}
	p := f.process
	if p.pooled != nil {
		return f.pooledLikelihood(grad)
	}
	logDet, byCentre, byWidth := f.warp.jacobian(f.values, f.warped, p.pulls(f.warped))
	p.gradient(f.workspace).store(grad)
	grad[atCentre] = byCentre / centreUnit
	grad[atWidth] = byWidth
	return p.logLikelihood() + logDet
}

// store writes slopes in a kernel's parameters to their places in grad.
func (k Kernel) store(grad []float64) {
	grad[atSignal] = k.Signal
	grad[atNoise] = k.Noise
	grad[atScatter] = k.Scatter
	copy(grad[scalars:], slices.Concat(k.Bend, k.Length, k.Weight, k.Detail, k.Reach))
}
