package gp

import "github.com/paretogen/paretogen/internal/linalg"

// gradient returns the slope of the log likelihood in Bend, and in the logarithm of each other
// parameter but Bias: trace((alpha alpha' / scale - K⁻¹) dK) / 2. It uses up the workspace.
func (p *process) gradient(w *workspace) Kernel {
	n, k := p.x.Rows, &p.kernel
	g := Kernel{Bend: make([]float64, len(k.Bend)), Length: make([]float64, len(k.Length)), Reach: make([]float64, len(k.Reach))}
	slopes := p.shapes.Slopes()
	byLength, byReach := make([]float64, len(k.Length)), make([]float64, len(k.Reach))
	if k.detailed() {
		w.pairs.Resize(n, linalg.WholePanels(n))
		clear(w.pairs.Data)
	}
	linalg.InverseFromCholesky(&w.inverse, p.factor)
	for j := 0; j < n; j += panel {
		t := w.parts(j)
		weights := p.weights(w, j)
		for v := range min(panel, n-j) {
			g.Noise += k.Noise * weights[v*panel+v]
			g.Scatter += k.Scatter * p.repeats.share(j+v) * weights[v*panel+v]
		}
		g.Signal += k.Signal * linalg.Dot(weights, t.joint)
		if k.detailed() {
			linalg.Scale(t.reachSlope, t.sum)
			linalg.Scale(t.reachSlope, weights)
			p.addSquares(g.Reach, byReach, t.reachSlope, j, w)
			linalg.Scale(t.reach, weights)
			addMirrored(w.pairs, t.reach, j)
			slopes.Add(t.reach, rows(p.probes, j, n), rows(p.tables, j/panel, j/panel+1))
		} else {
			t.jointSlope = t.joint
		}
		linalg.Scale(t.jointSlope, weights)
		p.addSquares(g.Length, byLength, t.jointSlope, j, w)
	}
	if p.repeats.extra > 0 {
		g.Scatter += (p.repeats.squares/(k.Scatter*p.scale) - float64(p.repeats.extra)) / 2
	}
	for j, length := range k.Length {
		g.Length[j] *= k.Signal / (length * length)
		g.Bend[j] -= k.Signal * byLength[j] / (length * length)
	}
	for j, reach := range k.Reach {
		byWeight, byDetail := slopes.Of(j)
		g.Weight, g.Detail = append(g.Weight, byWeight), append(g.Detail, byDetail)
		g.Reach[j] /= reach * reach
		g.Bend[j] -= byReach[j] / (reach * reach)
	}
	if k.detailed() {
		p.addShapesDrift(g.Bend, w.pairs)
	}
	return g
}

// addMirrored adds to a symmetric matrix the strip that starts at column j, and its mirror image.
func addMirrored(m linalg.Matrix, strip []float64, j int) {
	for a := j; a < m.Rows; a++ {
		for v, weight := range strip[(a-j)*panel:][:min(panel, m.Rows-j)] {
			m.Data[a*m.Stride+j+v] += weight
			m.Data[(j+v)*m.Stride+a] += weight
		}
	}
}

// addShapesDrift adds to byBend how the shapes change as the points drift, given the weight of each pair.
func (p *process) addShapesDrift(byBend []float64, pairs linalg.Matrix) {
	d := p.x.Cols
	pull := make([]float64, d)
	for a := range p.x.Rows {
		clear(pull)
		p.shapes.AddGradient(pull, pairs.Row(a), rows(p.probes, a, a+1), p.tables)
		for j, drift := range p.powers.Row(a)[2*d : 3*d] {
			byBend[j] += pull[j] * drift
		}
	}
}

// weights returns the factor on each entry of the strip of dK that starts at column j.
func (p *process) weights(w *workspace, j int) []float64 {
	n := p.x.Rows
	alpha, scale := linalg.Matrix{Rows: n, Cols: 1, Stride: 1, Data: p.alpha}, p.scale
	if p.pooled != nil {
		alpha, scale = p.pooled.alpha, p.pooled.scale
	}
	w.moments.Resize(alpha.Cols, panel)
	clear(w.moments.Data)
	for v := range min(panel, n-j) {
		for c, weight := range alpha.Row(j + v) {
			w.moments.Set(c, v, 1/scale*weight)
		}
	}
	w.scratch.Resize(n-j, panel)
	linalg.Mul(w.scratch, rows(alpha, j, n), w.moments)
	weights := w.scratch.Data
	linalg.Axpy(-1, w.inverse.From(j), weights)
	// Only the entries below the diagonal block also stand for their mirror images.
	block := weights[:min(panel*panel, len(weights))]
	linalg.Blend(block, 0, 0.5, block, nil, nil)
	return weights
}

// addSquares adds Σ t_ab (x_ai - x_bi)² to sums[i], over the strip t that starts at column j.
// It adds to crossed[i] the same, with the difference in drift for one of the two factors.
func (p *process) addSquares(sums, crossed, t []float64, j int, w *workspace) {
	n, d := p.x.Rows, p.x.Cols
	w.moments.Resize(4*d+1, panel)
	linalg.TMul(w.moments, rows(p.powers, j, n), linalg.Panel(t))
	moments := w.moments.Data
	for v := range min(panel, n-j) {
		total := moments[4*d*panel+v]
		for i, x := range p.powers.Row(j + v)[:d] {
			sums[i] += moments[(d+i)*panel+v] + x*(x*total-2*moments[i*panel+v])
			drift := p.powers.At(j+v, 2*d+i)
			crossed[i] += moments[(3*d+i)*panel+v] - x*moments[(2*d+i)*panel+v] + drift*(x*total-moments[i*panel+v])
		}
	}
}
