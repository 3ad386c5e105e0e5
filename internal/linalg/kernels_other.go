//go:build !amd64 || purego

package linalg

func applyPanel(op panelOp, c grid, a []float64, rowStep, termStep int, panel []float64, rows, width, terms int) {
	applyPanelGo(op, c, a, rowStep, termStep, panel, rows, width, terms)
}

func copyBlock(dst, src grid, rows, cols int) {
	copyBlockGo(dst, src, rows, cols)
}

func transposeBlock(dst, src grid, rows, cols int) {
	transposeBlockGo(dst, src, rows, cols)
}

func eliminate(y []float64, x grid, factors []float64, step, terms int, scale float64) {
	eliminateGo(y, x, factors, step, terms, scale)
}

func dotRows(dst []float64, x, y grid, cols int) {
	dotRowsGo(dst, x, y, cols)
}

func dot(x, y []float64) float64 {
	return dotGo(x, y)
}

func axpy(alpha float64, x, y []float64) {
	axpyGo(alpha, x, y)
}

func sqDist(x, y []float64) float64 {
	return sqDistGo(x, y)
}

func exp(dst, x []float64) {
	expGo(dst, x)
}

func logarithm(x []float64) {
	logGo(x)
}

func matern52(k, slope, r2 []float64) {
	matern52Go(k, slope, r2)
}

func addMatern32(dst, x []float64, at, scale, weight float64) {
	addMatern32Go(dst, x, at, scale, weight)
}

func tanh(x []float64) {
	tanhGo(x)
}

func mulTanhSlope(dst, y []float64) {
	mulTanhSlopeGo(dst, y)
}

func keepPositive(dst, y []float64) {
	keepPositiveGo(dst, y)
}

func adamStep(x, grad, mean, square []float64, beta1, beta2, rate, epsilon float64) {
	adamStepGo(x, grad, mean, square, beta1, beta2, rate, epsilon)
}

func scale(dst, x []float64) {
	scaleGo(dst, x)
}

func blend(dst []float64, offset, alpha float64, x, y, z []float64) {
	blendGo(dst, offset, alpha, x, y, z)
}

func gaussian(r2 []float64) {
	gaussianGo(r2)
}

func lowerForms(norms, sums *[PanelWidth]float64, tiles, panel []float64) {
	lowerFormsGo(norms[:], sums[:], tiles, panel)
}

func sumShapes(dst []float64, walk shapeWalk) {
	sumShapesGo(dst, walk)
}

func addShapeSlopes(sums, w []float64, walk shapeWalk) {
	addShapeSlopesGo(sums, w, walk)
}

func addShapeGradient(sums, w []float64, walk shapeWalk) {
	addShapeGradientGo(sums, w, walk)
}

func abs(dst, x []float64) {
	absGo(dst, x)
}

func clamp(x []float64, low, high float64) {
	clampGo(x, low, high)
}

func greatest(x []float64, factor float64) float64 {
	return greatestGo(x, factor)
}
