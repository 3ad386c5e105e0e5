// Package nn holds small dense neural networks and their training.
//
// A batch passes through a layer as one matrix product and one vector kernel. A
// row's output does not depend on the other rows of its batch.
package nn

import (
	"math"
	"math/rand/v2"

	"github.com/paretogen/paretogen/internal/linalg"
)

// An Activation is the function that follows each hidden layer.
type Activation struct {
	apply    func(x []float64)
	mulSlope func(dst, y []float64) // y holds the function's values
}

// Tanh returns the hyperbolic tangent. It gives a network the same functions as
// the logistic sigmoid does, but being centred it trains in fewer steps.
func Tanh() Activation { return Activation{linalg.Tanh, linalg.MulTanhSlope} }

// ReLU returns max(x, 0).
func ReLU() Activation {
	return Activation{func(x []float64) { linalg.KeepPositive(x, x) }, linalg.KeepPositive}
}

// A Network is a perceptron with hidden layers and a linear output. It is not safe for concurrent use.
type Network struct {
	// Params holds each layer's weights in turn: one row per input, then a row of biases.
	Params []float64

	widths     []int
	activation Activation
	// values holds the last batch at each level. A final column of ones lets the products handle the biases.
	values []linalg.Matrix
	slopes [2]linalg.Matrix
}

// New returns a network with the given widths, from input to output. The hidden
// layers start Glorot-uniform and the last at zero, so the first output is zero.
func New(widths []int, activation Activation, rng *rand.Rand) *Network {
	n := &Network{widths: widths, activation: activation, values: make([]linalg.Matrix, len(widths))}
	for l := range n.Layers() {
		weights := make([]float64, (widths[l]+1)*widths[l+1])
		if l < n.Layers()-1 {
			limit := math.Sqrt(6 / float64(widths[l]+widths[l+1]))
			for i := range weights {
				weights[i] = limit * (2*rng.Float64() - 1)
			}
		}
		n.Params = append(n.Params, weights...)
	}
	return n
}

// Layers returns the number of layers of weights.
func (n *Network) Layers() int { return len(n.widths) - 1 }

// layer returns a view of layer l in a slice laid out as Params is.
func (n *Network) layer(params []float64, l int) linalg.Matrix {
	for k := range l {
		params = params[(n.widths[k]+1)*n.widths[k+1]:]
	}
	rows, cols := n.widths[l]+1, n.widths[l+1]
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: params[:rows*cols]}
}

// withoutOnes drops the last column.
func withoutOnes(m linalg.Matrix) linalg.Matrix { return m.Slice(0, m.Rows, 0, m.Cols-1) }

// withoutBiases drops the last row.
func withoutBiases(m linalg.Matrix) linalg.Matrix { return m.Slice(0, m.Rows-1, 0, m.Cols) }

// Forward returns the outputs for the rows of x, in storage that the next call reuses.
func (n *Network) Forward(x linalg.Matrix) linalg.Matrix { return n.Through(0, n.Layers(), x) }

// Through is Forward for the layers in [from, to) alone.
func (n *Network) Through(from, to int, x linalg.Matrix) linalg.Matrix {
	for l := from; l <= to; l++ {
		n.values[l].Resize(x.Rows, n.widths[l]+1)
	}
	for i := range x.Rows {
		copy(n.values[from].Row(i), x.Row(i))
	}
	for l := from; l < to; l++ {
		in, out := n.values[l], n.values[l+1]
		for i := range in.Rows {
			in.Data[i*in.Stride+in.Cols-1] = 1
		}
		linalg.Mul(withoutOnes(out), in, n.layer(n.Params, l))
		if l < n.Layers()-1 {
			n.activation.apply(out.Data)
		}
	}
	return withoutOnes(n.values[to])
}

// backward fills grad with the gradient in Params of a loss whose gradient in the last Forward's outputs is slope.
func (n *Network) backward(slope linalg.Matrix, grad []float64) {
	for l := n.Layers() - 1; ; l-- {
		linalg.TMul(n.layer(grad, l), n.values[l], slope)
		if l == 0 {
			return
		}
		below := &n.slopes[l%2]
		below.Resize(slope.Rows, n.widths[l]+1)
		linalg.MulT(withoutOnes(*below), slope, withoutBiases(n.layer(n.Params, l)))
		n.activation.mulSlope(below.Data, n.values[l].Data)
		slope = withoutOnes(*below)
	}
}

// Jacobian returns the derivatives at x, with a row per input and a column per output.
func (n *Network) Jacobian(x []float64) linalg.Matrix {
	n.Forward(linalg.FromRows([][]float64{x}))
	jacobian := withoutBiases(n.layer(n.Params, 0)).Clone()
	for l := 1; l < n.Layers(); l++ {
		for i := range jacobian.Rows {
			n.activation.mulSlope(jacobian.Row(i), withoutOnes(n.values[l]).Row(0))
		}
		next := linalg.New(len(x), n.widths[l+1])
		linalg.Mul(next, jacobian, withoutBiases(n.layer(n.Params, l)))
		jacobian = next
	}
	return jacobian
}
