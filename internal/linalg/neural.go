package linalg

import "math"

// Tanh replaces each x[i] by its hyperbolic tangent, with an absolute error below 1e-14.
func Tanh(x []float64) { tanh(x) }

// MulTanhSlope multiplies dst[i] by 1 - y[i]², the slope of tanh where its value is y[i].
func MulTanhSlope(dst, y []float64) {
	mustMatch(len(dst) == len(y))
	mulTanhSlope(dst, y)
}

// KeepPositive sets dst[i] to zero unless y[i] is positive. dst may be y.
func KeepPositive(dst, y []float64) {
	mustMatch(len(dst) == len(y))
	keepPositive(dst, y)
}

// AdamStep moves the running averages mean and square, which keep the shares
// beta1 and beta2 of their values, towards grad and grad², and then subtracts
// rate mean / (√square + epsilon) from x.
func AdamStep(x, grad, mean, square []float64, beta1, beta2, rate, epsilon float64) {
	mustMatch(len(grad) == len(x) && len(mean) == len(x) && len(square) == len(x))
	adamStep(x, grad, mean, square, beta1, beta2, rate, epsilon)
}

func tanhGo(x []float64) {
	for i, v := range x {
		x[i] = math.Tanh(v)
	}
}

func mulTanhSlopeGo(dst, y []float64) {
	for i, v := range y {
		dst[i] *= 1 - v*v
	}
}

func keepPositiveGo(dst, y []float64) {
	for i, v := range y {
		if !(v > 0) {
			dst[i] = 0
		}
	}
}

func adamStepGo(x, grad, mean, square []float64, beta1, beta2, rate, epsilon float64) {
	for i, g := range grad {
		mean[i] = g + beta1*(mean[i]-g)
		square[i] = g*g + beta2*(square[i]-g*g)
		x[i] -= rate * mean[i] / (math.Sqrt(square[i]) + epsilon)
	}
}
