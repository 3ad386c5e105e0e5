package gp

import (
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// ErrSingular says that a covariance matrix could not be factorised.
var ErrSingular = errors.New("the covariance matrix is not positive definite")

const panel = linalg.PanelWidth

// A process is a Gaussian process, conditioned on data. Its prior mean is level,
// and its covariance is the kernel's K times scale.
type process struct {
	kernel       Kernel
	shapes       linalg.Shapes
	level, scale float64
	given        linalg.Matrix // the inputs, before their bends
	bends        []bend
	x, columns   linalg.Matrix // the bent inputs by point, and by input
	// powers has a row for each point: its place relative to the box's centre, the squares of that,
	// its drift, which is how the place moves with each bend, the products of place and drift, and 1.
	powers linalg.Matrix
	points
	probes    linalg.Matrix
	repeats   repeats
	y, alpha  []float64     // alpha = K⁻¹ (y - level), with room for zeros up to a whole panel
	factor    linalg.Matrix // L, with L L' = K
	whitener  linalg.Lower  // L⁻¹ and L' alpha, set by finish
	precision []float64     // the diagonal of K⁻¹, set by finish
	// pooled is nil, or takes the place of y and alpha.
	pooled *pooled
}

func newProcess(x linalg.Matrix) *process {
	return &process{given: x, x: linalg.New(x.Rows, x.Cols), powers: linalg.New(x.Rows, 4*x.Cols+1), alpha: make([]float64, x.Rows, linalg.WholePanels(x.Rows))}
}

// bend sets all that follows from the inputs' bends.
func (p *process) bend(amounts []float64) {
	bends := lists.Map(amounts, newBend)
	d := p.x.Cols
	if slices.Equal(bends, p.bends) {
		return
	}
	bendAll(&p.x, p.given, bends)
	p.bends = bends
	p.columns = p.x.T()
	for h := range p.x.Rows {
		row := p.powers.Row(h)
		for j, v := range p.x.Row(h) {
			drift := bends[j].drift(p.given.At(h, j), v)
			row[j], row[d+j], row[2*d+j], row[3*d+j] = v-0.5, (v-0.5)*(v-0.5), drift, (v-0.5)*drift
		}
		row[4*d] = 1
	}
}

// A workspace is scratch memory. Its strips keep the covariance's parts from condition to gradient.
type workspace struct {
	joint, jointSlope, reach, reachSlope, sum, inverse linalg.Strips
	scratch, moments, pairs, bent                      linalg.Matrix
	queries                                            points
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (w *workspace) parts(j int) parts {
	return parts{w.joint.From(j), w.jointSlope.From(j), w.reach.From(j), w.reachSlope.From(j), w.sum.From(j)}
}

// covariances sets dst to a panel of covariances, with a row for each training
// point from first on, and a column for each of the other points from j on.
func (p *process) covariances(dst []float64, t parts, first int, other *points, j int) {
	n := p.x.Rows
	linalg.SqDists(linalg.Panel(t.joint), rows(p.byLength, first, n), rows(other.byLength, j, j+panel))
	if p.kernel.detailed() {
		linalg.SqDists(linalg.Panel(t.reach), rows(p.byReach, first, n), rows(other.byReach, j, j+panel))
		p.shapes.Sum(t.sum, rows(p.probes, first, n), rows(other.tables, j/panel, j/panel+1))
	}
	p.kernel.combine(dst, t)
}

// condition fits the process to y under a kernel, in O(n³ + n² d).
func (p *process) condition(k Kernel, y []float64, w *workspace) error {
	n := p.x.Rows
	p.kernel = k
	p.shapes = k.shapes()
	p.level = 0
	p.scale = 1
	p.y = y
	p.bend(k.Bend)
	p.set(p.x, &k, p.shapes)
	if k.detailed() {
		p.shapes.Probes(&p.probes, p.x)
	}
	for _, s := range []*linalg.Strips{&w.joint, &w.jointSlope, &w.reach, &w.reachSlope, &w.sum} {
		s.Resize(n)
	}
	p.factor.Resize(n, n)
	for j := 0; j < n; j += panel {
		w.scratch.Resize(n-j, panel)
		p.covariances(w.scratch.Data, w.parts(j), j, &p.points, j)
		p.factor.SetStrip(j, w.scratch.Data)
	}
	for h := range n {
		p.factor.Row(h)[h] += k.Noise + k.Scatter*p.repeats.share(h)
	}
	if !linalg.Cholesky(p.factor) {
		return ErrSingular
	}
	copy(p.alpha, y)
	linalg.SolveCholesky(p.factor, p.alpha)
	return nil
}

// calibrate sets the likeliest level and scale.
func (p *process) calibrate() {
	solved := slices.Repeat([]float64{1}, len(p.y))
	linalg.SolveCholesky(p.factor, solved)
	p.level = floats.Sum(p.alpha) / floats.Sum(solved)
	linalg.Axpy(-p.level, solved, p.alpha)
	p.scale = p.squares() / float64(len(p.y)+p.repeats.extra)
}

// squares returns the quadratic form of all measurements.
func (p *process) squares() float64 {
	squares := linalg.Dot(p.y, p.alpha)
	if p.repeats.extra > 0 {
		squares += p.repeats.squares / p.kernel.Scatter
	}
	return squares
}

// logLikelihood returns the log marginal likelihood of the measurements, less a constant if there are repeats.
func (p *process) logLikelihood() float64 {
	l := -0.5*p.squares()/p.scale - 0.5*float64(len(p.y)+p.repeats.extra)*math.Log(2*math.Pi*p.scale)
	if p.repeats.extra > 0 {
		l -= 0.5 * float64(p.repeats.extra) * math.Log(p.kernel.Scatter)
	}
	for a := range p.y {
		l -= math.Log(p.factor.At(a, a))
	}
	return l
}
