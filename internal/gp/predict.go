package gp

import (
	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
)

// finish readies a conditioned process for predictions.
func (p *process) finish(w *workspace) {
	w.scratch.Resize(p.x.Rows, p.x.Rows)
	linalg.InvertLower(w.scratch, p.factor)
	p.precision = linalg.InverseDiagonal(w.scratch)
	// Means are found from L⁻¹ k, which the variances need anyway. That also rounds less than k' alpha.
	whitened := make([]float64, p.x.Rows)
	for h, weight := range p.alpha {
		linalg.Axpy(weight, p.factor.Row(h)[:h+1], whitened[:h+1])
	}
	p.whitener = linalg.PackLower(w.scratch, whitened)
}

// white is the variance of one measurement around what the kernel resolves.
func (p *process) white() float64 { return p.scale * (p.kernel.Noise + p.kernel.Scatter) }

// predict fills in the latent mean and variance at each row of q.
func (p *process) predict(mean, variance []float64, q linalg.Matrix) {
	p.eachPanel(q, func(from int, covariances []float64) {
		norms, sums := p.whitener.Forms(covariances) // k' K⁻¹ k and k' alpha
		copy(variance[from:], norms[:])
		copy(mean[from:], sums[:])
	})
	prior := p.kernel.variance()
	for i, explained := range variance {
		mean[i] = p.level + mean[i]
		variance[i] = p.scale * max(prior-explained, 0)
	}
}

// means returns the latent mean alone, which takes no more than the covariances.
func (p *process) means(q linalg.Matrix) []float64 {
	means := make([]float64, linalg.WholePanels(q.Rows))
	p.eachPanel(q, func(from int, covariances []float64) {
		linalg.TMul(linalg.Panel(means[from:from+panel]), linalg.Matrix{Rows: p.x.Rows, Cols: 1, Stride: 1, Data: p.alpha}, linalg.Panel(covariances))
	})
	floats.AddConst(p.level, means)
	return means[:q.Rows]
}

// eachPanel calls use with the covariances of the rows of q, a panel at a time.
func (p *process) eachPanel(q linalg.Matrix, use func(from int, covariances []float64)) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.scratch.Resize(3, p.x.Rows*panel)
	t := parts{joint: w.scratch.Row(0), reach: w.scratch.Row(1), sum: w.scratch.Row(2)}
	for from := 0; from < q.Rows; from += panel {
		bendAll(&w.bent, rows(q, from, min(from+panel, q.Rows)), p.bends)
		w.queries.set(w.bent, &p.kernel, p.shapes)
		p.covariances(t.joint, t, 0, &w.queries, 0)
		use(from, t.joint)
	}
}

// tangent returns the latent mean and variance at x, and fills in their gradients. The mean is for some weights like the process's alpha.
// Without a varianceSlope it leaves out the variance, which is most of the work.
func (p *process) tangent(given, alpha, meanSlope, varianceSlope []float64) (mean, variance float64) {
	x, chain := make([]float64, len(given)), make([]float64, len(given))
	for j, u := range given {
		x[j] = p.bends[j].at(u)
		chain[j] = p.bends[j].slope(u)
	}
	k := &p.kernel
	n := p.x.Rows
	d := len(x)
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.scratch.Resize(8, linalg.WholePanels(n))
	vectors := w.scratch
	clear(vectors.Data)
	t := parts{vectors.Row(0), vectors.Row(1), vectors.Row(2), vectors.Row(3), vectors.Row(4)}
	covariance, weighted := vectors.Row(5), vectors.Row(6)
	at := linalg.Matrix{Rows: 1, Cols: d, Stride: d, Data: x}
	scaled, probe := &w.bent, &w.moments
	distances := func(dst, lengths []float64, to linalg.Matrix) {
		scale(scaled, at, lengths)
		linalg.SqDists(linalg.Matrix{Rows: to.Rows, Cols: 1, Stride: 1, Data: dst}, to, rows(*scaled, 0, 1))
	}
	distances(t.joint, k.Length, p.byLength)
	if k.detailed() {
		distances(t.reach, k.Reach, p.byReach)
		p.shapes.Probes(probe, at)
		p.shapes.Sum(t.sum, *probe, p.tables)
	} else {
		t.jointSlope = t.joint
	}
	k.combine(covariance, t)
	linalg.Scale(t.reachSlope, t.sum)
	covariance = covariance[:n]

	// gradient sets grad to that of the covariances, each taken factor times its weight.
	moments := make([]float64, d)
	gradient := func(grad, weights []float64, factor float64) {
		weigh := func(values []float64, factor float64) (total float64) {
			for h, v := range weights {
				weighted[h] = factor * v * values[h]
				total += weighted[h]
			}
			return total
		}
		add := func(slopes, lengths []float64, factor float64) {
			total := weigh(slopes, factor)
			linalg.MulVec(moments, p.columns, weighted[:n])
			for j, length := range lengths {
				grad[j] += (moments[j] - total*x[j]) / (length * length)
			}
		}
		clear(grad)
		add(t.jointSlope, k.Length, factor*k.Signal)
		if k.detailed() {
			add(t.reachSlope, k.Reach, factor)
			weigh(t.reach, factor)
			p.shapes.AddGradient(grad, weighted, *probe, p.tables)
		}
		linalg.Scale(grad, chain)
	}
	gradient(meanSlope, alpha, 1)
	mean = p.level + linalg.Dot(covariance, alpha)
	if varianceSlope == nil {
		return mean, 0
	}
	solved := vectors.Row(7)[:n]
	copy(solved, covariance)
	linalg.SolveCholesky(p.factor, solved)
	gradient(varianceSlope, solved, -2*p.scale)
	return mean, p.scale * max(k.variance()-linalg.Dot(covariance, solved), 0)
}

// leaveOneOut returns, for each training point, the mean and the variance
// of one measurement that the process would predict there without it.
func (p *process) leaveOneOut() (mean, variance []float64) {
	n := p.x.Rows
	mean, variance = make([]float64, n), make([]float64, n)
	for a := range n {
		mean[a] = p.y[a] - p.alpha[a]/p.precision[a]
		variance[a] = p.scale * (1/p.precision[a] + p.kernel.Scatter*(1-p.repeats.share(a)))
	}
	return mean, variance
}
