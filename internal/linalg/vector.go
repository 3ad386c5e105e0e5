package linalg

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 {
	mustMatch(len(x) == len(y))
	return dot(x, y)
}

// Axpy adds alpha x to y.
func Axpy(alpha float64, x, y []float64) {
	mustMatch(len(x) == len(y))
	axpy(alpha, x, y)
}

// Scale multiplies each element of dst by that of x.
func Scale(dst, x []float64) {
	mustMatch(len(dst) == len(x))
	scale(dst, x)
}

// Blend sets dst[i] = offset + alpha x[i] + y[i] z[i]. y and z may both be nil, and dst may be x.
func Blend(dst []float64, offset, alpha float64, x, y, z []float64) {
	mustMatch(len(dst) == len(x) && len(y) == len(z) && (y == nil || len(y) == len(x)))
	blend(dst, offset, alpha, x, y, z)
}

// SqDist returns |x - y|².
func SqDist(x, y []float64) float64 {
	mustMatch(len(x) == len(y))
	return sqDist(x, y)
}

// Exp sets dst[i] = exp(x[i]), with a relative error below 1e-14 unless the
// result is subnormal. Overflow gives +Inf and NaN stays NaN. dst may be x.
func Exp(dst, x []float64) {
	mustMatch(len(dst) == len(x))
	exp(dst, x)
}

// Log replaces each x[i] by its logarithm, with a relative error below 1e-14.
// Each must be positive and not subnormal. One that is not finite stays so.
func Log(x []float64) { logarithm(x) }

// Gaussian replaces each squared distance by exp(-r2 / 2).
func Gaussian(r2 []float64) { gaussian(r2) }

// Matern52 evaluates the Matérn 5/2 kernel at the squared distances r2. With
// s = √(5 r2),
//
//	k     = (1 + s + s²/3) exp(-s)
//	slope = -2 dk/dr2 = 5/3 (1 + s) exp(-s)
//
// slope may be nil and k may be r2. Here, in Gaussian and in AddMatern32
// exp(-s) is zero from s = 709 on, so an infinite distance gives zero.
func Matern52(k, slope, r2 []float64) {
	mustMatch(len(k) == len(r2) && (slope == nil || len(slope) == len(r2)))
	matern52(k, slope, r2)
}

// AddMatern32 adds weight (1 + s) exp(-s) to dst[i], where s = scale |x[i] - at|.
// scale must not be negative.
func AddMatern32(dst, x []float64, at, scale, weight float64) {
	mustMatch(len(dst) == len(x))
	addMatern32(dst, x, at, scale, weight)
}
