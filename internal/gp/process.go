package gp

import (
	"errors"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
)

// ErrSingular says that a covariance matrix could not be factorised.
var ErrSingular = errors.New("the covariance matrix is not positive definite")

// A Process is a zero-mean Gaussian process, conditioned on data.
type Process struct {
	kernel         Kernel
	x, columns     linalg.Matrix
	byLength       linalg.Matrix
	byReach        linalg.Matrix
	y, alpha       []float64
	factor, linv   linalg.Matrix
	m, ms, p, ps   linalg.Matrix
	sum, w, t, tmp linalg.Matrix
}

func NewProcess(x linalg.Matrix) *Process { return &Process{x: x, columns: x.T()} }

func (p *Process) Condition(k Kernel, y []float64) error {
	n := p.x.Rows
	p.kernel, p.y = k, y
	for _, m := range []*linalg.Matrix{&p.m, &p.ms, &p.p, &p.ps, &p.sum, &p.factor} {
		m.Resize(n, n)
	}
	p.byLength = scaled(p.x, k.Length)
	linalg.SqDists(p.m, p.byLength, p.byLength)
	if k.Reach != nil {
		p.byReach = scaled(p.x, k.Reach)
		linalg.SqDists(p.p, p.byReach, p.byReach)
	}
	for a := range n {
		m, pr, sum, f := p.m.Row(a)[:a+1], p.p.Row(a)[:a+1], p.sum.Row(a)[:a+1], p.factor.Row(a)[:a+1]
		m[a] = 0
		linalg.Matern52(m, p.ms.Row(a)[:a+1], m)
		clear(sum)
		for j, w := range k.Weight {
			if w > 0 {
				linalg.AddMatern32(sum, p.columns.Row(j)[:a+1], p.x.At(a, j), rate(k.Detail[j]), w)
			}
		}
		if k.Reach != nil {
			pr[a] = 0
			linalg.Matern52(pr, p.ps.Row(a)[:a+1], pr)
			for b := range f {
				f[b] = k.Bias + k.Signal*m[b] + pr[b]*sum[b]
			}
		} else if mode == 2 {
			for b := range f {
				f[b] = k.Bias + (k.Signal+sum[b])*m[b]
			}
		} else {
			for b := range f {
				f[b] = k.Bias + k.Signal*m[b] + sum[b]
			}
		}
		f[a] += k.Noise
	}
	if !linalg.Cholesky(p.factor) {
		return ErrSingular
	}
	p.alpha = append(p.alpha[:0], y...)
	linalg.SolveCholesky(p.factor, p.alpha)
	return nil
}

func (p *Process) LogLikelihood() float64 {
	l := -0.5*linalg.Dot(p.y, p.alpha) - 0.5*float64(len(p.y))*math.Log(2*math.Pi)
	for a := range p.y {
		l -= math.Log(p.factor.At(a, a))
	}
	return l
}

// Gradient is with respect to the logs.
func (p *Process) Gradient() Kernel {
	n, k := p.x.Rows, p.kernel
	d := p.x.Cols
	g := Kernel{Length: make([]float64, d), Weight: make([]float64, len(k.Weight)), Detail: make([]float64, len(k.Weight))}
	p.w.Resize(n, n)
	p.t.Resize(n, n)
	linalg.InverseFromCholesky(p.w, p.factor)
	row := make([]float64, n)
	for a := range n {
		w := p.w.Row(a)[:a+1]
		for b := range w {
			w[b] = p.alpha[a]*p.alpha[b] - w[b]
		}
		w[a] /= 2
		g.Noise += k.Noise * w[a]
		g.Signal += k.Signal * linalg.Dot(w, p.m.Row(a)[:a+1])
		r := w
		if k.Reach != nil || mode == 2 {
			r = row[:a+1]
			pr := p.p.Row(a)
			if mode == 2 {
				pr = p.m.Row(a)
			}
			for b := range r {
				r[b] = w[b] * pr[b]
			}
		}
		for j, weight := range k.Weight {
			if weight > 0 {
				v, s := linalg.DotMatern32(r, p.columns.Row(j)[:a+1], p.x.At(a, j), rate(k.Detail[j]))
				g.Weight[j] += weight * v
				g.Detail[j] += weight * s
			}
		}
		t, ms, sum := p.t.Row(a), p.ms.Row(a), p.sum.Row(a)
		for b := range w {
			if mode == 2 {
				t[b] = w[b] * ms[b] * (k.Signal + sum[b])
			} else {
				t[b] = w[b] * ms[b] * k.Signal
			}
		}
		clear(t[a:])
	}
	p.lengthGradient(g.Length, p.byLength)
	if k.Reach != nil {
		for a := range n {
			t, ps, sum, w := p.t.Row(a), p.ps.Row(a), p.sum.Row(a), p.w.Row(a)
			for b := range a {
				t[b] = w[b] * ps[b] * sum[b]
			}
		}
		g.Reach = make([]float64, d)
		p.lengthGradient(g.Reach, p.byReach)
	}
	return g
}

func (p *Process) lengthGradient(g []float64, s linalg.Matrix) {
	n := s.Rows
	p.tmp.Resize(n, s.Cols)
	linalg.Mul(p.tmp, p.t, s)
	total, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	for a := range n {
		linalg.Axpy(1, p.t.Row(a)[:a], total[:a])
		total[a] += linalg.Dot(p.t.Row(a)[:a], ones[:a])
	}
	for a := range n {
		ts := p.tmp.Row(a)
		for j, v := range s.Row(a) {
			g[j] += v * (v*total[a] - 2*ts[j])
		}
	}
}

func (p *Process) Freeze() {
	p.linv.Resize(p.x.Rows, p.x.Rows)
	linalg.InvertLower(p.linv, p.factor)
	p.m, p.ms, p.p, p.ps, p.sum, p.w, p.t = linalg.Matrix{}, linalg.Matrix{}, linalg.Matrix{}, linalg.Matrix{}, linalg.Matrix{}, linalg.Matrix{}, linalg.Matrix{}
}

// LeaveOneOut returns residuals and their variances.
func (p *Process) LeaveOneOut() (residual, variance []float64) {
	n := p.x.Rows
	residual, variance = make([]float64, n), make([]float64, n)
	for a := range n {
		for b, v := range p.linv.Row(a)[:a+1] {
			variance[b] += v * v
		}
	}
	for a := range n {
		variance[a] = 1 / variance[a]
		residual[a] = p.alpha[a] * variance[a]
	}
	return residual, variance
}

func (p *Process) Predict(mean, variance []float64, q linalg.Matrix) {
	const block = 64
	k, n := p.kernel, p.x.Rows
	prior := k.Bias + k.Signal
	for _, w := range k.Weight {
		prior += w
	}
	var cross, reach linalg.Matrix
	sum := make([]float64, n)
	for from := 0; from < q.Rows; from += block {
		to := min(from+block, q.Rows)
		part := q.Slice(from, to, 0, q.Cols)
		cross.Resize(to-from, n)
		linalg.SqDists(cross, scaled(part, k.Length), p.byLength)
		if k.Reach != nil {
			reach.Resize(to-from, n)
			linalg.SqDists(reach, scaled(part, k.Reach), p.byReach)
		}
		for a := range part.Rows {
			c := cross.Row(a)
			linalg.Matern52(c, nil, c)
			clear(sum)
			for j, w := range k.Weight {
				if w > 0 {
					linalg.AddMatern32(sum, p.columns.Row(j), part.At(a, j), rate(k.Detail[j]), w)
				}
			}
			if k.Reach != nil {
				r := reach.Row(a)
				linalg.Matern52(r, nil, r)
				for b := range c {
					c[b] = k.Bias + k.Signal*c[b] + r[b]*sum[b]
				}
			} else if mode == 2 {
				for b := range c {
					c[b] = k.Bias + (k.Signal+sum[b])*c[b]
				}
			} else {
				for b := range c {
					c[b] = k.Bias + k.Signal*c[b] + sum[b]
				}
			}
			mean[from+a] = linalg.Dot(c, p.alpha)
		}
		if variance != nil {
			v := variance[from:to]
			linalg.RowNormsLower(v, cross, p.linv)
			for a := range v {
				v[a] = max(prior-v[a], 0)
			}
		}
	}
}
