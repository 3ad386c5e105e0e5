package nn

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
)

// A Loss judges a batch of outputs, and fills slope with its gradient in them.
type Loss func(outputs, slope linalg.Matrix) float64

// SquaredError returns half the mean, over the rows, of the squared distance from the targets.
func SquaredError(targets linalg.Matrix) Loss {
	return func(outputs, slope linalg.Matrix) float64 {
		share := 1 / float64(targets.Rows)
		for i := range targets.Rows {
			row, target := slope.Row(i), targets.Row(i)
			for j, v := range outputs.Row(i) {
				row[j] = share * (v - target[j])
			}
		}
		return linalg.Dot(slope.Data, slope.Data) / (2 * share)
	}
}

// Loss returns the loss of a batch.
func (n *Network) Loss(x linalg.Matrix, loss Loss) float64 {
	outputs := n.Forward(x)
	return loss(outputs, linalg.New(outputs.Rows, outputs.Cols))
}

// gradient returns the loss of a batch and fills grad with its gradient in Params. slope is working storage.
func (n *Network) gradient(x linalg.Matrix, loss Loss, slope *linalg.Matrix, grad []float64) float64 {
	outputs := n.Forward(x)
	slope.Resize(outputs.Rows, outputs.Cols)
	value := loss(outputs, *slope)
	n.backward(*slope, grad)
	return value
}

// Adam takes steps of Adam (Kingma and Ba, 2015), each on the next batch. The
// rate climbs to its peak over the first twentieth of them and then falls in a
// line to zero, so that the noise of the batches dies away.
func (n *Network) Adam(ctx context.Context, steps int, peak float64, next func() (linalg.Matrix, Loss)) error {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	grad, mean, square := make([]float64, len(n.Params)), make([]float64, len(n.Params)), make([]float64, len(n.Params))
	var slope linalg.Matrix
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		x, loss := next()
		n.gradient(x, loss, &slope, grad)
		t := float64(step + 1)
		rate := peak * min(20*t, float64(steps-step)) / float64(steps)
		unbias := math.Sqrt(1 - math.Pow(beta2, t))
		linalg.AdamStep(n.Params, grad, mean, square, beta1, beta2, rate*unbias/(1-math.Pow(beta1, t)), epsilon*unbias)
	}
	return nil
}

// LBFGS minimises the loss of one batch, plus penalty/2 times the sum of the
// squared weights, with at most calls evaluations. Biases are not penalised.
func (n *Network) LBFGS(ctx context.Context, calls int, penalty float64, x linalg.Matrix, loss Loss) error {
	var slope linalg.Matrix
	params := slices.Clone(n.Params)
	lbfgs.Problem{
		Func: func(at, grad []float64) float64 {
			if ctx.Err() != nil {
				return math.Inf(1)
			}
			copy(n.Params, at)
			value := n.gradient(x, loss, &slope, grad)
			for l := range n.Layers() {
				layer := n.layer(at, l)
				weights := layer.Data[:len(layer.Data)-layer.Cols]
				value += penalty / 2 * linalg.Dot(weights, weights)
				linalg.Axpy(penalty, weights, n.layer(grad, l).Data[:len(weights)])
			}
			return value
		},
		Lower:   slices.Repeat([]float64{math.Inf(-1)}, len(params)),
		Upper:   slices.Repeat([]float64{math.Inf(1)}, len(params)),
		MaxStep: 0.5,
	}.Minimize(params, calls)
	n.Params = params
	return ctx.Err()
}

// SolveLast sets the last layer by ridge regression, so that rows which enter at a level give the targets. Biases are not penalised.
func (n *Network) SolveLast(level int, x, targets linalg.Matrix, penalty float64) bool {
	last := n.Layers() - 1
	n.Through(level, last, x)
	hidden := n.values[last]
	for h := range hidden.Rows {
		hidden.Set(h, hidden.Cols-1, 1)
	}
	gram := linalg.New(hidden.Cols, hidden.Cols)
	linalg.TMul(gram, hidden, hidden)
	for k := range hidden.Cols - 1 {
		gram.Set(k, k, gram.At(k, k)+penalty)
	}
	if !linalg.Cholesky(gram) {
		return false
	}
	shares := hidden.Clone()
	for h := range shares.Rows {
		linalg.SolveCholesky(gram, shares.Row(h))
	}
	linalg.TMul(n.layer(n.Params, last), shares, targets)
	return true
}
