package gp

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
)

// A Regressor predicts one output as a normal distribution on a latent scale,
// which Value and Latent convert. It is safe for concurrent use.
type Regressor struct {
	hyper   Hyper
	warp    warp
	process *process // nil if the output is constant
}

// Hyper holds a fit's hyperparameters, for the next fit to start from.
type Hyper struct {
	Theta []float64
	// Low and Span are the range of the values that Theta refers to.
	Low, Span float64
	// Searches counts the fits that have taken steps.
	Searches int
}

// Fit learns values from the rows of x, which lie in the unit box. It takes up
// to steps steps towards the likeliest hyperparameters, from start if that suits x.
func Fit(ctx context.Context, x linalg.Matrix, values []float64, start Hyper, steps int) (*Regressor, error) {
	low := slices.Min(values)
	r := &Regressor{hyper: Hyper{Low: low, Span: slices.Max(values) - low}}
	if r.hyper.Span <= 1e-12*math.Abs(low) || x.Cols == 0 {
		return r, nil
	}
	f := fitting{Regressor: r, workspace: workspaces.Get().(*workspace)}
	defer workspaces.Put(f.workspace)
	for _, v := range values {
		f.values = append(f.values, (v-low)/r.hyper.Span)
	}
	r.process, f.beliefs = newProcess(x), beliefs(x.Cols, f.values)

	theta := f.search(ctx, start, steps)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for f.condition(theta) != nil {
		if theta[atNoise] += 2; !(theta[atNoise] < 2) {
			return nil, ErrSingular
		}
	}
	r.hyper.Theta = theta
	r.process.finish()
	return r, nil
}

// A fitting is a regressor whose hyperparameters are being searched.
type fitting struct {
	*Regressor
	values    []float64 // scaled to [0, 1]
	beliefs   []belief
	workspace *workspace
}

// Every few searches a fresh start gets some steps. A detailed one starts with this Detail.
const restartEvery, restartSteps, fineDetail = 3, 25, 0.05

// search returns the best hyperparameters that it finds.
//
// The posterior has separate peaks, above all one that takes fine detail for
// noise and one that resolves it, and a warm start never leaves its own. So now
// and then a fresh start competes, in turn a smooth one and a detailed one.
func (f *fitting) search(ctx context.Context, start Hyper, steps int) []float64 {
	typical, lower, upper := spread(f.beliefs)
	theta := slices.Clone(typical)
	if len(start.Theta) == len(theta) {
		copy(theta, start.Theta)
		theta[atCentre] = (theta[atCentre]/centreUnit*start.Span + start.Low - f.hyper.Low) / f.hyper.Span * centreUnit
		theta[atWidth] += math.Log(start.Span / f.hyper.Span)
		f.hyper.Searches = start.Searches
	}
	for i := range theta {
		theta[i] = min(max(theta[i], lower[i]), upper[i])
	}
	if steps == 0 {
		return theta
	}
	problem := lbfgs.Problem{Lower: lower, Upper: upper, MaxStep: 1, Tolerance: 0.05, Func: func(theta, grad []float64) float64 {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		return f.cost(theta, grad)
	}}
	cost := problem.Minimize(theta, steps)
	f.hyper.Searches++
	if f.hyper.Searches%restartEvery != 1 {
		return theta
	}
	if d := f.process.x.Cols; f.hyper.Searches/restartEvery%2 == 0 {
		copy(typical[scalars+2*d:], slices.Repeat([]float64{math.Log(fineDetail)}, d))
	}
	if problem.Minimize(typical, max(steps, restartSteps)) < cost {
		return typical
	}
	return theta
}

func (f *fitting) condition(theta []float64) error {
	var y []float64
	f.warp, y = newWarp(theta[atCentre]/centreUnit, math.Exp(theta[atWidth]), f.values)
	return f.process.condition(kernelOf(theta), y, f.workspace)
}

// cost returns the negative log posterior of theta, and fills in its gradient.
func (f *fitting) cost(theta, grad []float64) float64 {
	if f.condition(theta) != nil {
		return math.Inf(1)
	}
	logDet, byCentre, byWidth := f.warp.jacobian(f.values, f.process.y, f.process.alpha)
	g := f.process.gradient(f.workspace)
	grad[atSignal], grad[atNoise], grad[atCentre], grad[atWidth] = g.Signal, g.Noise, byCentre/centreUnit, byWidth
	copy(grad[scalars:], slices.Concat(g.Length, g.Weight, g.Detail, g.Reach))
	posterior := f.process.logLikelihood() + logDet + logPrior(f.beliefs, theta, grad)
	for i := range grad {
		grad[i] = -grad[i]
	}
	return -posterior
}

// Hyper returns the fitted hyperparameters.
func (r *Regressor) Hyper() Hyper { return r.hyper }

// Predict returns the latent mean and standard deviation at each row of q. The
// deviation includes the noise, which stands for whatever the model cannot resolve.
func (r *Regressor) Predict(q linalg.Matrix) (mean, sd []float64) {
	mean, sd = make([]float64, q.Rows), make([]float64, q.Rows)
	if r.process != nil {
		r.process.predict(mean, sd, q)
		for i, variance := range sd {
			sd[i] = math.Sqrt(variance + r.process.kernel.Noise)
		}
	}
	return mean, sd
}

// Tangent is Predict at one point, with the gradients of both results.
func (r *Regressor) Tangent(x []float64) (mean, sd float64, meanSlope, sdSlope []float64) {
	meanSlope, sdSlope = make([]float64, len(x)), make([]float64, len(x))
	if r.process == nil {
		return 0, 0, meanSlope, sdSlope
	}
	mean, variance := r.process.tangent(x, meanSlope, sdSlope)
	sd = math.Sqrt(variance + r.process.kernel.Noise)
	for j := range sdSlope {
		sdSlope[j] /= 2 * sd
	}
	return mean, sd, meanSlope, sdSlope
}

// LeaveOneOut is Predict at each of the n training points, as if that point were unknown.
func (r *Regressor) LeaveOneOut(n int) (mean, sd []float64) {
	if r.process == nil {
		return make([]float64, n), make([]float64, n)
	}
	mean, sd = r.process.leaveOneOut()
	for i, variance := range sd {
		sd[i] = math.Sqrt(variance)
	}
	return mean, sd
}

// Value returns the output at a latent value. It rises with it.
func (r *Regressor) Value(latent float64) float64 {
	if r.process == nil {
		return r.hyper.Low
	}
	return r.hyper.Low + r.hyper.Span*r.warp.value(latent)
}

// ValueSlope returns the derivative of Value.
func (r *Regressor) ValueSlope(latent float64) float64 {
	if r.process == nil {
		return 0
	}
	return r.hyper.Span * r.warp.slope(latent)
}

// Latent reverses Value. For a constant output, only its sign has a meaning.
func (r *Regressor) Latent(value float64) float64 {
	if r.process == nil {
		return value - r.hyper.Low
	}
	return r.warp.latent((value - r.hyper.Low) / r.hyper.Span)
}
