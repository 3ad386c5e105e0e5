package linalg

import "math"

// Cholesky replaces the symmetric matrix a, of which it uses the lower triangle,
// by the factor L with L L' = a and zeros above the diagonal. It returns false,
// leaving a unspecified, if a is not positive definite or not finite.
func Cholesky(a Matrix) bool {
	mustMatch(a.Rows == a.Cols)
	n, g := a.Rows, a.grid()
	stride := scratchStride(n)
	work := borrow(PanelWidth * stride)
	defer work.release()

	// Each strip of columns first loses the products of the columns to its left.
	// It is then factored as its transpose, in which columns are contiguous.
	for j := 0; j < n; j += PanelWidth {
		width, height, strip := min(PanelWidth, n-j), n-j, g.from(j, j)
		if j > 0 {
			left, panel := g.from(j, 0), panelAt(work.data, 0)
			transposeBlock(panel, left, width, j)
			applyPanel(panelOp{add: true, alpha: -1}, strip, left.data, left.stride, 1, panel.data, height, width, j)
		}
		columns := grid{work.data, stride}
		transposeBlock(columns, strip, height, width)
		if !factorColumns(columns, width, height) {
			return false
		}
		transposeBlock(strip, columns, width, height)
		for r := range width {
			clear(strip.row(r, height)[r+1:])
		}
	}
	return true
}

// factorColumns factors a strip whose columns are the rows of the grid. Values
// above the diagonal and in the padding are carried along but affect no other.
func factorColumns(columns grid, width, height int) bool {
	for c := range width {
		column := columns.row(c, roundUp(height, eliminateUnit))
		eliminate(column, columns, columns.data[c:], columns.stride, c, 1)
		pivot := column[c]
		if !(pivot > 0 && pivot <= math.MaxFloat64) {
			return false
		}
		root := math.Sqrt(pivot)
		eliminate(column, columns, columns.data, 0, 0, 1/root)
		column[c] = root
	}
	return true
}

// SolveCholesky sets b = (L L')⁻¹ b, where L is the lower triangle of l.
func SolveCholesky(l Matrix, b []float64) {
	mustMatch(l.Rows == l.Cols && len(b) == l.Rows)
	g := l.grid()
	for i := range b {
		row := g.row(i, i+1)
		b[i] = (b[i] - dot(row[:i], b[:i])) / row[i]
	}
	for i := len(b) - 1; i >= 0; i-- {
		row := g.row(i, i+1)
		b[i] /= row[i]
		axpy(-b[i], row[:i], b[:i])
	}
}

// InvertLower sets dst = L⁻¹, with zeros above the diagonal, where L is the
// lower triangle of l. dst may be l.
func InvertLower(dst, l Matrix) {
	mustMatch(l.Rows == l.Cols && dst.Rows == l.Rows && dst.Cols == l.Rows)
	n, out := l.Rows, dst.grid()
	inverse := invertToPanels(l)
	defer inverse.release()
	for j := 0; j < n; j += PanelWidth {
		copyBlock(out.from(j, j), inverse.from(j, j), n-j, min(PanelWidth, n-j))
	}
	for i := range n {
		clear(out.row(i, n)[i+1:])
	}
}

// InverseDiagonal returns the diagonal of (L L')⁻¹, given L⁻¹ as the lower triangle of inverse.
func InverseDiagonal(inverse Matrix) []float64 {
	diagonal := make([]float64, inverse.Rows)
	for i := range diagonal {
		for j, v := range inverse.Row(i)[:i+1] {
			diagonal[j] += v * v
		}
	}
	return diagonal
}

// InverseFromCholesky sets dst to (L L')⁻¹, where L is the lower triangle of l. Its padding is zero.
func InverseFromCholesky(dst *Strips, l Matrix) {
	mustMatch(l.Rows == l.Cols)
	n := l.Rows
	dst.Resize(n)
	inverse := invertToPanels(l)
	defer inverse.release()

	// The result is X'X for X = L⁻¹, whose column i is zero above row i.
	for j := 0; j < n; j += PanelWidth {
		strip := panelAt(dst.From(j), 0)
		for i := j; i < n; i += PanelWidth {
			applyPanel(panelOp{alpha: 1}, strip.from(i-j, 0), inverse.from(i, i).data, 1, PanelWidth, inverse.from(i, j).data, min(PanelWidth, n-i), PanelWidth, n-i)
		}
	}
}

// lowerPanels is a lower triangular matrix of order n packed as panels. Blocks
// above the diagonal ones are not set.
type lowerPanels struct {
	*workspace
	n int
}

// from returns the panel that starts at column j, from row i down.
func (p lowerPanels) from(i, j int) grid { return panelAt(p.data, j*p.n+i*PanelWidth) }

// invertToPanels solves L X = I by forward substitution on bands of rows. The
// caller releases the result.
func invertToPanels(l Matrix) lowerPanels {
	n, g := l.Rows, l.grid()
	padded := roundUp(n, PanelWidth)
	stride := scratchStride(padded)
	x := lowerPanels{borrow(padded*n + PanelWidth*stride), n}
	band := grid{x.data[padded*n:], stride}

	for i := 0; i < n; i += PanelWidth {
		rows := min(PanelWidth, n-i)
		for j := 0; j < i; j += PanelWidth {
			applyPanel(panelOp{alpha: -1}, band.from(0, j), g.from(i, j).data, g.stride, 1, x.from(j, j).data, rows, PanelWidth, i-j)
		}
		for r := range rows {
			row, factors := band.row(r, i+PanelWidth), g.from(i+r, i).data
			clear(row[i:])
			row[i+r] = 1
			eliminate(row, band, factors, 1, r, 1/factors[r])
		}
		for j := 0; j <= i; j += PanelWidth {
			copyBlock(x.from(i, j), band.from(0, j), rows, PanelWidth)
		}
	}
	return x
}
