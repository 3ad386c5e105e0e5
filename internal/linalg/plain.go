package linalg

import "math"

func transpose(dst, src Matrix) {
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			dst.Set(j, i, v)
		}
	}
}

// Mul sets c = a b.
func Mul(c, a, b Matrix) {
	mustMatch(c.Rows == a.Rows && c.Cols == b.Cols && a.Cols == b.Rows)
	for i := range c.Rows {
		clear(c.Row(i))
		for p, v := range a.Row(i) {
			Axpy(v, b.Row(p), c.Row(i))
		}
	}
}

// MulT sets c = a b'.
func MulT(c, a, b Matrix) {
	mustMatch(c.Rows == a.Rows && c.Cols == b.Rows && a.Cols == b.Cols)
	for i := range c.Rows {
		MulVec(c.Row(i), b, a.Row(i))
	}
}

// TMul sets c = a' b.
func TMul(c, a, b Matrix) { Mul(c, a.T(), b) }

// MulVec sets dst = a x.
func MulVec(dst []float64, a Matrix, x []float64) {
	mustMatch(len(dst) == a.Rows && len(x) == a.Cols)
	for i := range dst {
		dst[i] = Dot(a.Row(i), x)
	}
}

// Dot returns the inner product of x and y.
func Dot(x, y []float64) (sum float64) {
	mustMatch(len(x) == len(y))
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds alpha x to y.
func Axpy(alpha float64, x, y []float64) {
	mustMatch(len(x) == len(y))
	for i, v := range x {
		y[i] += alpha * v
	}
}

// SqDist returns |x - y|².
func SqDist(x, y []float64) (sum float64) {
	mustMatch(len(x) == len(y))
	for i, v := range x {
		sum += (v - y[i]) * (v - y[i])
	}
	return sum
}

// Cholesky replaces a by its lower factor and reports whether it is positive definite.
func Cholesky(a Matrix) bool {
	mustMatch(a.Rows == a.Cols)
	for i := range a.Rows {
		row := a.Row(i)
		for j := range i {
			row[j] = (row[j] - Dot(row[:j], a.Row(j)[:j])) / a.At(j, j)
		}
		pivot := row[i] - Dot(row[:i], row[:i])
		if !(pivot > 0) {
			return false
		}
		row[i] = math.Sqrt(pivot)
		clear(row[i+1:])
	}
	return true
}

// SolveCholesky sets b = (L L')⁻¹ b.
func SolveCholesky(l Matrix, b []float64) {
	mustMatch(l.Rows == l.Cols && len(b) == l.Rows)
	for i := range b {
		b[i] = (b[i] - Dot(l.Row(i)[:i], b[:i])) / l.At(i, i)
	}
	for i := len(b) - 1; i >= 0; i-- {
		b[i] /= l.At(i, i)
		Axpy(-b[i], l.Row(i)[:i], b[:i])
	}
}

// InvertLower sets dst = L⁻¹.
func InvertLower(dst, l Matrix) {
	mustMatch(l.Rows == l.Cols && dst.Rows == l.Rows && dst.Cols == l.Rows)
	for i := range l.Rows {
		row := dst.Row(i)
		clear(row)
		row[i] = 1 / l.At(i, i)
		for p := range i {
			Axpy(-l.At(i, p)*row[i], dst.Row(p)[:p+1], row[:p+1])
		}
	}
}

// InverseFromCholesky sets dst = (L L')⁻¹.
func InverseFromCholesky(dst, l Matrix) {
	inv := New(l.Rows, l.Cols)
	InvertLower(inv, l)
	TMul(dst, inv, inv)
}

// RowNormsLower sets dst[i] = |linv k_i|² for each row k_i of k.
func RowNormsLower(dst []float64, k, linv Matrix) {
	mustMatch(len(dst) == k.Rows && linv.Rows == k.Cols && linv.Cols == k.Cols)
	for i := range dst {
		dst[i] = 0
		for j := range linv.Rows {
			v := Dot(linv.Row(j)[:j+1], k.Row(i)[:j+1])
			dst[i] += v * v
		}
	}
}

// SqDists sets dst[i][j] = |a_i - b_j|².
func SqDists(dst, a, b Matrix) {
	mustMatch(dst.Rows == a.Rows && dst.Cols == b.Rows && a.Cols == b.Cols)
	for i := range a.Rows {
		for j := range b.Rows {
			dst.Set(i, j, SqDist(a.Row(i), b.Row(j)))
		}
	}
}

// Exp sets dst[i] = exp(x[i]).
func Exp(dst, x []float64) {
	mustMatch(len(dst) == len(x))
	for i, v := range x {
		dst[i] = math.Exp(v)
	}
}

// Matern52 evaluates the Matérn 5/2 kernel and, unless slope is nil, -2 dk/dr2.
func Matern52(k, slope, r2 []float64) {
	mustMatch(len(k) == len(r2) && (slope == nil || len(slope) == len(r2)))
	for i, v := range r2 {
		s := math.Sqrt(5 * v)
		e := math.Exp(-s)
		k[i] = (1 + s + s*s/3) * e
		if slope != nil {
			slope[i] = 5.0 / 3 * (1 + s) * e
		}
	}
}

// AddMatern32 adds weight (1+s) exp(-s) to dst[i], where s = scale |x[i] - at|.
func AddMatern32(dst, x []float64, at, scale, weight float64) {
	mustMatch(len(dst) == len(x))
	for i, v := range x {
		s := scale * math.Abs(v-at)
		dst[i] += weight * (1 + s) * math.Exp(-s)
	}
}

// DotMatern32 returns the sums of w[i] (1+s) exp(-s) and w[i] s² exp(-s).
func DotMatern32(w, x []float64, at, scale float64) (value, slope float64) {
	mustMatch(len(w) == len(x))
	for i, v := range x {
		s := scale * math.Abs(v-at)
		e := w[i] * math.Exp(-s)
		value += (1 + s) * e
		slope += s * s * e
	}
	return value, slope
}
