package gp

import "github.com/paretogen/paretogen/internal/linalg"

// predictBlock is the number of queries whose covariances are held at once, to stay in the cache.
const predictBlock = 96

// predict fills in the latent mean and, unless it is nil, the variance at each row of q.
func (p *process) predict(mean, variance []float64, q linalg.Matrix) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	k, n := &p.kernel, p.x.Rows
	prior, sum := k.variance(), make([]float64, n)
	for from := 0; from < q.Rows; from += predictBlock {
		to := min(from+predictBlock, q.Rows)
		block := q.Slice(from, to, 0, q.Cols)
		w.byLength, w.byReach, w.probes = scaled(w.byLength, block, k.Length), scaled(w.byReach, block, k.Reach), p.shapes.Probes(w.probes, block)
		w.joint.Resize(to-from, n)
		w.reach.Resize(to-from, n)
		linalg.SqDists(w.joint, w.byLength, p.byLength)
		linalg.SqDists(w.reach, w.byReach, p.byReach)
		for a := from; a < to; a++ {
			covariance, reach := w.joint.Row(a-from), w.reach.Row(a-from)
			linalg.Matern52(covariance, nil, covariance)
			linalg.Matern52(reach, nil, reach)
			p.shapes.Sum(sum, w.probes.Row(a-from))
			k.combine(covariance, covariance, reach, sum)
			mean[a] = linalg.Dot(covariance, p.alpha)
		}
		if variance != nil {
			linalg.RowNormsLower(variance[from:to], w.joint, p.inverseFactor)
		}
	}
	for a, explained := range variance {
		variance[a] = max(prior-explained, 0)
	}
}

// tangent returns the latent mean and variance at x, and fills in their gradients.
func (p *process) tangent(x, meanSlope, varianceSlope []float64) (mean, variance float64) {
	k, n := &p.kernel, p.x.Rows
	rows := linalg.New(8, n).ToRows()
	joint, jointSlope, reach, reachSlope, sum, covariance, solved, weighted := rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]
	at := linalg.FromRows([][]float64{x})
	var fresh linalg.Matrix
	byLength, byReach, probe := scaled(fresh, at, k.Length).Data, scaled(fresh, at, k.Reach).Data, p.shapes.Probes(fresh, at).Data
	for h := range n {
		joint[h], reach[h] = linalg.SqDist(byLength, p.byLength.Row(h)), linalg.SqDist(byReach, p.byReach.Row(h))
	}
	linalg.Matern52(joint, jointSlope, joint)
	linalg.Matern52(reach, reachSlope, reach)
	p.shapes.Sum(sum, probe)
	k.combine(covariance, joint, reach, sum)
	copy(solved, covariance)
	linalg.SolveCholesky(p.factor, solved)
	for h := range n {
		jointSlope[h] *= k.Signal
		reachSlope[h] *= sum[h]
	}

	// gradient sets grad to that of the covariances, each taken factor times w.
	moments := make([]float64, len(x))
	gradient := func(grad, w []float64, factor float64) {
		weigh := func(values []float64) (total float64) {
			for h, v := range values {
				weighted[h] = factor * w[h] * v
				total += weighted[h]
			}
			return total
		}
		clear(grad)
		for _, term := range [][2][]float64{{jointSlope, k.Length}, {reachSlope, k.Reach}} {
			total := weigh(term[0])
			linalg.MulVec(moments, p.columns, weighted)
			for j, length := range term[1] {
				grad[j] += (moments[j] - total*x[j]) / (length * length)
			}
		}
		weigh(reach)
		p.shapes.AddGradient(grad, weighted, probe)
	}
	gradient(meanSlope, p.alpha, 1)
	gradient(varianceSlope, solved, -2)
	return linalg.Dot(covariance, p.alpha), max(k.variance()-linalg.Dot(covariance, solved), 0)
}

// leaveOneOut returns, for each training point, the mean and the variance
// (noise included) that the process would predict there without it.
func (p *process) leaveOneOut() (mean, variance []float64) {
	n := p.x.Rows
	mean, variance = make([]float64, n), make([]float64, n)
	for a := range n {
		for b, v := range p.inverseFactor.Row(a)[:a+1] {
			variance[b] += v * v
		}
	}
	for a := range n {
		variance[a] = 1 / variance[a]
		mean[a] = p.y[a] - p.alpha[a]*variance[a]
	}
	return mean, variance
}
