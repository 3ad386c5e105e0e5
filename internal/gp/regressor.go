package gp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/tune"
)

var (
	useWarp  = tune.I("WARP", 1)
	lenSD    = tune.F("LENSD", 1.5)
	lenMu    = tune.F("LENMU", 0.5)
	poolSD   = tune.F("POOLSD", 1.5)
	detMu    = tune.F("DETMU", 0.5)
	detSD    = tune.F("DETSD", 0.5)
	noiseMin = tune.F("NOISEMIN", 1e-7)
	warpSD   = tune.F("WARPSD", 1)
)

type Regressor struct {
	Theta      []float64
	process    *Process
	low, span  float64
	centre     float64
	width      float64
	mean, sd   float64
	isConstant bool
}

const (
	iSignal = iota
	iNoise
	iCentre
	iWidth
	iLists
)

func kernelOf(theta []float64, d int) Kernel {
	e := make([]float64, len(theta))
	linalg.Exp(e, theta)
	l := e[iLists:]
	k := Kernel{Bias: 1, Signal: e[iSignal], Noise: e[iNoise], Length: l[:d]}
	if mode > 0 {
		k.Weight, k.Detail = l[d:2*d], l[2*d:3*d]
	}
	if mode == 3 {
		k.Reach = l[3*d : 4*d]
	}
	return k
}

func (r *Regressor) warp(theta, t []float64) (y []float64) {
	r.centre, r.width = theta[iCentre], math.Exp(theta[iWidth])
	y = make([]float64, len(t))
	for i, v := range t {
		y[i] = math.Asinh((v - r.centre) / r.width)
	}
	r.mean, r.sd = stat.PopMeanStdDev(y, nil)
	for i := range y {
		y[i] = (y[i] - r.mean) / r.sd
	}
	return y
}

// Start holds what a fit passes to the next.
type Start struct {
	Theta     []float64
	Low, Span float64
}

func (r *Regressor) Start() Start { return Start{r.Theta, r.low, r.span} }

func Fit(ctx context.Context, x linalg.Matrix, values []float64, from Start, calls int) (*Regressor, error) {
	d := x.Cols
	r := &Regressor{low: slices.Min(values)}
	r.span = slices.Max(values) - r.low
	if r.isConstant = r.span <= 1e-12*math.Abs(r.low) || d == 0; r.isConstant {
		return r, nil
	}
	t := make([]float64, len(values))
	for i, v := range values {
		t[i] = (v - r.low) / r.span
	}
	size := iLists + 4*d
	start, lower, upper := make([]float64, size), make([]float64, size), make([]float64, size)
	set := func(i int, s, l, u float64) { start[i], lower[i], upper[i] = math.Log(s), math.Log(l), math.Log(u) }
	set(iSignal, 0.5, 1e-4, 1e3)
	set(iNoise, 1e-3, noiseMin, 1)
	set(iWidth, 1, 1e-3, 10)
	start[iCentre], lower[iCentre], upper[iCentre] = 0.2, -1, 2
	if useWarp == 0 {
		set(iWidth, 100, 100, 100)
	}
	base := lenMu * math.Sqrt(float64(d))
	for j := range d {
		set(iLists+j, base, 0.03, 1e3)
		set(iLists+d+j, 0.5/float64(d), 1e-7, 1e3)
		set(iLists+2*d+j, detMu, 0.02, 10)
		set(iLists+3*d+j, 3*base, 0.1, 1e3)
	}
	r.Theta = slices.Clone(start)
	if len(from.Theta) == size {
		copy(r.Theta, from.Theta)
		r.Theta[iCentre] = (from.Theta[iCentre]*from.Span + from.Low - r.low) / r.span
		r.Theta[iWidth] += math.Log(from.Span / r.span)
		for i := range r.Theta {
			r.Theta[i] = min(max(r.Theta[i], lower[i]), upper[i])
		}
	}
	r.process = NewProcess(x)
	n := float64(len(t))
	const centreScale = 10
	theta := make([]float64, size)
	f := func(v, grad []float64) float64 {
		copy(theta, v)
		theta[iCentre] /= centreScale
		y := r.warp(theta, t)
		if ctx.Err() != nil || r.process.Condition(kernelOf(theta, d), y) != nil {
			return math.Inf(1)
		}
		l := r.process.LogLikelihood() - n*math.Log(r.sd)
		g := r.process.Gradient()
		clear(grad)
		grad[iSignal], grad[iNoise] = g.Signal, g.Noise
		copy(grad[iLists:], slices.Concat(g.Length, g.Weight, g.Detail, g.Reach))
		alpha := r.process.alpha
		sumA, ay := 0.0, linalg.Dot(alpha, y)
		for _, a := range alpha {
			sumA += a
		}
		for i, v := range t {
			off := v - r.centre
			h2 := off*off + r.width*r.width
			l -= 0.5 * math.Log(h2)
			dz := (-alpha[i] + sumA/n + y[i]*(ay/n-1)) / r.sd
			h := math.Sqrt(h2)
			grad[iCentre] += -dz/h + off/h2
			grad[iWidth] += -dz*off/h - r.width*r.width/h2
		}
		normal := func(i int, mu, sd float64) {
			z := (theta[i] - mu) / sd
			l -= z * z / 2
			grad[i] -= z / sd
		}
		pooled := func(at int, mu, between, within float64) {
			mean := stat.Mean(theta[at:at+d], nil)
			for j := range d {
				normal(at+j, mean, within)
			}
			z := (mean - mu) / between
			l -= z * z / 2
			for j := range d {
				grad[at+j] -= z / between / float64(d)
			}
		}
		pooled(iLists, start[iLists], 1.5, lenSD)
		pooled(iLists+d, start[iLists+d], 3, poolSD)
		pooled(iLists+2*d, start[iLists+2*d], 1.5, detSD)
		pooled(iLists+3*d, start[iLists+3*d], 1.5, lenSD)
		normal(iSignal, 0, 3)
		normal(iNoise, math.Log(1e-4), 4)
		if useWarp > 0 {
			normal(iWidth, 0, warpSD)
			normal(iCentre, 0.2, 1)
		}
		grad[iCentre] /= centreScale
		for i := range grad {
			grad[i] = -grad[i]
		}
		return -l
	}
	if calls > 0 {
		r.Theta[iCentre] *= centreScale
		lower[iCentre] *= centreScale
		upper[iCentre] *= centreScale
		lbfgs.Problem{Func: f, Lower: lower, Upper: upper, MaxStep: 1, Tolerance: 0.05}.Minimize(r.Theta, calls)
		r.Theta[iCentre] /= centreScale
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	y := r.warp(r.Theta, t)
	for r.process.Condition(kernelOf(r.Theta, d), y) != nil {
		if r.Theta[iNoise] += 2; !(r.Theta[iNoise] < 2) {
			return nil, ErrSingular
		}
	}
	r.process.Freeze()
	return r, nil
}

// Predict gives the latent normal.
func (r *Regressor) Predict(q linalg.Matrix) (mean, sd []float64) {
	mean, sd = make([]float64, q.Rows), make([]float64, q.Rows)
	if r.isConstant {
		return mean, sd
	}
	r.process.Predict(mean, sd, q)
	for i, v := range sd {
		sd[i] = math.Sqrt(v)
	}
	return mean, sd
}

func (r *Regressor) Noise() float64 {
	if r.isConstant {
		return 0
	}
	return r.process.kernel.Noise
}

func (r *Regressor) Value(latent float64) float64 {
	if r.isConstant {
		return r.low
	}
	return r.low + r.span*(r.centre+r.width*math.Sinh(min(max(r.mean+r.sd*latent, -30), 30)))
}

func (r *Regressor) Latent(value float64) float64 {
	if r.isConstant {
		return value - r.low
	}
	return (math.Asinh(((value-r.low)/r.span-r.centre)/r.width) - r.mean) / r.sd
}
