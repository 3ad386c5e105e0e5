//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can run both sets of kernels.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// start returns the address of data for assembly, which checks no bounds, after
// making sure that the last index it will use exists.
func start(data []float64, last int) *float64 {
	_ = data[last]
	return &data[0]
}

func (g grid) start(rows, cols int) *float64 {
	mustMatch(g.stride >= 0)
	return start(g.data, (rows-1)*g.stride+cols-1)
}

func (w shapeWalk) start(panel []float64) (probes, tables *float64) {
	rows := len(panel) / PanelWidth
	return w.probes.start(rows, 3*w.inputs), w.tables.start(rows, 3*w.inputs*PanelWidth)
}

func applyPanel(op panelOp, c grid, a []float64, rowStep, termStep int, panel []float64, rows, width, terms int) {
	if !useAVX2 {
		applyPanelGo(op, c, a, rowStep, termStep, panel, rows, width, terms)
		return
	}
	out, left, right := c.start(rows, width), start(a, (rows-1)*rowStep+(terms-1)*termStep), start(panel, terms*PanelWidth-1)
	if op.distance {
		panelDistanceAVX2(out, c.stride, left, rowStep, termStep, right, rows, width, terms, op.alpha, op.add)
	} else {
		panelProductAVX2(out, c.stride, left, rowStep, termStep, right, rows, width, terms, op.alpha, op.add)
	}
}

func copyBlock(dst, src grid, rows, cols int) {
	if !useAVX2 {
		copyBlockGo(dst, src, rows, cols)
		return
	}
	copyBlockAVX2(dst.start(rows, cols), dst.stride, src.start(rows, cols), src.stride, rows, cols)
}

func transposeBlock(dst, src grid, rows, cols int) {
	if !useAVX2 {
		transposeBlockGo(dst, src, rows, cols)
		return
	}
	transposeBlockAVX2(dst.start(cols, rows), dst.stride, src.start(rows, cols), src.stride, rows, cols)
}

func eliminate(y []float64, x grid, factors []float64, step, terms int, scale float64) {
	if !useAVX2 {
		eliminateGo(y, x, factors, step, terms, scale)
		return
	}
	last := max(terms-1, 0)
	eliminateAVX2(y, x.start(last+1, len(y)), x.stride, start(factors, last*step), step, terms, scale)
}

func dotRows(dst []float64, x, y grid, cols int) {
	if !useAVX2 {
		dotRowsGo(dst, x, y, cols)
		return
	}
	dotRowsAVX2(dst, x.start(len(dst), cols), x.stride, y.start(len(dst), cols), y.stride, cols)
}

func dot(x, y []float64) float64 {
	if !useAVX2 {
		return dotGo(x, y)
	}
	return dotAVX2(x, y)
}

func axpy(alpha float64, x, y []float64) {
	if !useAVX2 {
		axpyGo(alpha, x, y)
		return
	}
	axpyAVX2(alpha, x, y)
}

func sqDist(x, y []float64) float64 {
	if !useAVX2 {
		return sqDistGo(x, y)
	}
	return sqDistAVX2(x, y)
}

func exp(dst, x []float64) {
	if !useAVX2 {
		expGo(dst, x)
		return
	}
	expAVX2(dst, x)
}

func logarithm(x []float64) {
	if !useAVX2 {
		logGo(x)
		return
	}
	logAVX2(x)
}

func matern52(k, slope, r2 []float64) {
	if !useAVX2 {
		matern52Go(k, slope, r2)
		return
	}
	matern52AVX2(k, slope, r2)
}

func addMatern32(dst, x []float64, at, scale, weight float64) {
	if !useAVX2 {
		addMatern32Go(dst, x, at, scale, weight)
		return
	}
	addMatern32AVX2(dst, x, at, scale, weight)
}

func tanh(x []float64) {
	if !useAVX2 {
		tanhGo(x)
		return
	}
	tanhAVX2(x)
}

func mulTanhSlope(dst, y []float64) {
	if !useAVX2 {
		mulTanhSlopeGo(dst, y)
		return
	}
	mulTanhSlopeAVX2(dst, y)
}

func keepPositive(dst, y []float64) {
	if !useAVX2 {
		keepPositiveGo(dst, y)
		return
	}
	keepPositiveAVX2(dst, y)
}

func adamStep(x, grad, mean, square []float64, beta1, beta2, rate, epsilon float64) {
	if !useAVX2 {
		adamStepGo(x, grad, mean, square, beta1, beta2, rate, epsilon)
		return
	}
	adamStepAVX2(x, grad, mean, square, beta1, beta2, rate, epsilon)
}

func scale(dst, x []float64) {
	if !useAVX2 {
		scaleGo(dst, x)
		return
	}
	scaleAVX2(dst, x)
}

func blend(dst []float64, offset, alpha float64, x, y, z []float64) {
	if !useAVX2 {
		blendGo(dst, offset, alpha, x, y, z)
		return
	}
	blendAVX2(dst, offset, alpha, x, y, z)
}

func gaussian(r2 []float64) {
	if !useAVX2 {
		gaussianGo(r2)
		return
	}
	gaussianAVX2(r2)
}

func lowerForms(norms, sums *[PanelWidth]float64, tiles, panel []float64) {
	if !useAVX2 {
		lowerFormsGo(norms[:], sums[:], tiles, panel)
		return
	}
	n := len(panel) / len(norms)
	lowerFormsAVX2(&norms[0], &sums[0], start(tiles, lowerSize(n)-1), &panel[0], n)
}

func sumShapes(dst []float64, walk shapeWalk) {
	if !useAVX2 || len(dst) == 0 {
		sumShapesGo(dst, walk)
		return
	}
	probes, tables := walk.start(dst)
	sumShapesAVX2(dst, probes, walk.probes.stride, tables, walk.tables.stride, walk.inputs)
}

func addShapeSlopes(sums, w []float64, walk shapeWalk) {
	if !useAVX2 || len(w) == 0 {
		addShapeSlopesGo(sums, w, walk)
		return
	}
	probes, tables := walk.start(w)
	addShapeSlopesAVX2(sums, w, probes, walk.probes.stride, tables, walk.tables.stride, walk.inputs)
}

func addShapeGradient(sums, w []float64, walk shapeWalk) {
	if !useAVX2 || len(w) == 0 {
		addShapeGradientGo(sums, w, walk)
		return
	}
	probes, tables := walk.start(w)
	addShapeGradientAVX2(sums, w, probes, walk.probes.stride, tables, walk.tables.stride, walk.inputs)
}

func abs(dst, x []float64) {
	if !useAVX2 {
		absGo(dst, x)
		return
	}
	absAVX2(dst, x)
}

func clamp(x []float64, low, high float64) {
	if !useAVX2 {
		clampGo(x, low, high)
		return
	}
	clampAVX2(x, low, high)
}

func greatest(x []float64, factor float64) float64 {
	if !useAVX2 {
		return greatestGo(x, factor)
	}
	const group = 16
	var lanes [4]float64
	greatestAVX2(lanes[:], x, factor)
	return max(greatestGo(lanes[:], 1), greatestGo(x[len(x)/group*group:], factor))
}
