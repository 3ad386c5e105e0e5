package linalg

import "math"

// The kernels in Go, which also define what the assembly computes. Those on
// grids need blocks that are not empty.

// applyPanelGo multiplies a rows × terms block of a by a terms × width panel and
// writes the result to c as op says. Element (i, p) of the block is
// a[i*rowStep+p*termStep].
func applyPanelGo(op panelOp, c grid, a []float64, rowStep, termStep int, panel []float64, rows, width, terms int) {
	sumTile := productTile
	if op.distance {
		sumTile = distanceTile
	}
	for i := 0; i < rows; i += 2 {
		// An odd last row is computed twice, to round as the others do.
		height := min(2, rows-i)
		upper, lower := a[i*rowStep:], a[(i+height-1)*rowStep:]
		for j := 0; j < width; j += 3 {
			sums := sumTile(upper, lower, termStep, panel[j:terms*PanelWidth])
			for r := range height {
				out := c.row(i+r, min(j+3, width))[j:]
				if !op.add {
					clear(out)
				}
				for q := range out {
					out[q] += op.alpha * sums[r][q]
				}
			}
		}
	}
}

// A tile is as large as fits in sixteen registers beside its operands.
type tile [2][3]float64

func productTile(upper, lower []float64, step int, panel []float64) tile {
	var u0, u1, u2, l0, l1, l2 float64
	for p, q := 0, 0; q < len(panel)-2; p, q = p+step, q+PanelWidth {
		u, l, y := upper[p], lower[p], panel[q:q+3:q+3]
		u0 += u * y[0]
		u1 += u * y[1]
		u2 += u * y[2]
		l0 += l * y[0]
		l1 += l * y[1]
		l2 += l * y[2]
	}
	return tile{{u0, u1, u2}, {l0, l1, l2}}
}

func distanceTile(upper, lower []float64, step int, panel []float64) tile {
	var u0, u1, u2, l0, l1, l2 float64
	for p, q := 0, 0; q < len(panel)-2; p, q = p+step, q+PanelWidth {
		u, l, y := upper[p], lower[p], panel[q:q+3:q+3]
		u0 += (u - y[0]) * (u - y[0])
		u1 += (u - y[1]) * (u - y[1])
		u2 += (u - y[2]) * (u - y[2])
		l0 += (l - y[0]) * (l - y[0])
		l1 += (l - y[1]) * (l - y[1])
		l2 += (l - y[2]) * (l - y[2])
	}
	return tile{{u0, u1, u2}, {l0, l1, l2}}
}

func copyBlockGo(dst, src grid, rows, cols int) {
	for i := range rows {
		copy(dst.row(i, cols), src.row(i, cols))
	}
}

// transposeBlockGo writes the transpose of a rows × cols block of src to dst.
func transposeBlockGo(dst, src grid, rows, cols int) {
	for i := range rows {
		for j, v := range src.row(i, cols) {
			dst.data[j*dst.stride+i] = v
		}
	}
}

// eliminateUnit divides the length of every row given to eliminate.
const eliminateUnit = 4

// eliminateGo sets y = scale (y - Σ factors[p*step] x_p) over the first terms
// rows x_p of x.
func eliminateGo(y []float64, x grid, factors []float64, step, terms int, scale float64) {
	for p := range terms {
		axpyGo(-factors[p*step], x.row(p, len(y)), y)
	}
	for i := range y {
		y[i] *= scale
	}
}

// dotRowsGo sets dst[i] to the inner product of row i of x and row i of y.
func dotRowsGo(dst []float64, x, y grid, cols int) {
	for i := range dst {
		dst[i] = dotGo(x.row(i, cols), y.row(i, cols))
	}
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

func scaleGo(dst, x []float64) {
	for i, v := range x {
		dst[i] *= v
	}
}

func blendGo(dst []float64, offset, alpha float64, x, y, z []float64) {
	for i, v := range x {
		dst[i] = offset + alpha*v
	}
	for i, v := range y {
		dst[i] += v * z[i]
	}
}

func sqDistGo(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += (v - y[i]) * (v - y[i])
	}
	return sum
}

func logGo(x []float64) {
	for i, v := range x {
		x[i] = math.Log(v)
	}
}

func expGo(dst, x []float64) {
	for i, v := range x {
		if v > 709 {
			// On amd64 math.Exp overflows from 709.44, short of the true 709.78.
			dst[i] = math.Exp(v-1) * math.E
		} else {
			dst[i] = math.Exp(v)
		}
	}
}

// decay returns s and exp(-s), or zeros for a large s, so that their product is
// zero even at infinity.
func decay(s float64) (float64, float64) {
	if s >= 709 {
		return 0, 0
	}
	return s, math.Exp(-s)
}

func gaussianGo(r2 []float64) {
	for i, v := range r2 {
		_, r2[i] = decay(v / 2)
	}
}

func matern52Go(k, slope, r2 []float64) {
	for i, v := range r2 {
		s, e := decay(math.Sqrt(5 * v))
		k[i] = (1 + s + s*s/3) * e
		if slope != nil {
			slope[i] = 5.0 / 3 * (1 + s) * e
		}
	}
}

func addMatern32Go(dst, x []float64, at, scale, weight float64) {
	for i, v := range x {
		s, e := decay(scale * math.Abs(v-at))
		dst[i] += weight * (1 + s) * e
	}
}
