package nn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
)

func randomMatrix(rows, cols int, rng *rand.Rand) linalg.Matrix {
	m := linalg.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

// onEachActivation gives test a network with random weights, and the scalar form of its activation.
func onEachActivation(t *testing.T, test func(t *testing.T, n *Network, f func(float64) float64, rng *rand.Rand)) {
	run := func(name string, activation Activation, f func(float64) float64) {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			n := New([]int{3, 13, 2, 5, 4}, activation, rng)
			for i := range n.Params {
				n.Params[i] = 0.2 + 0.5*rng.NormFloat64()
			}
			test(t, n, f, rng)
		})
	}
	run("tanh", Tanh(), math.Tanh)
	run("relu", ReLU(), func(x float64) float64 { return max(x, 0) })
}

// difference returns the central difference of f in *x.
func difference(x *float64, f func() float64) float64 {
	const step = 1e-6
	defer func(was float64) { *x = was }(*x)
	*x += step
	above := f()
	*x -= 2 * step
	return (above - f()) / (2 * step)
}

func TestForwardMatchesScalarLoops(t *testing.T) {
	onEachActivation(t, func(t *testing.T, n *Network, f func(float64) float64, rng *rand.Rand) {
		x := randomMatrix(7, 3, rng)
		got := n.Forward(x).Clone()
		if halves := n.Through(2, 4, n.Through(0, 2, x).Clone()).Clone(); !slices.Equal(halves.Data, got.Data) {
			t.Error("two halves of the network differ from the whole")
		}
		for i, values := range x.ToRows() {
			params := n.Params
			for l, width := range n.widths[1:] {
				next := make([]float64, width)
				for _, v := range append(values, 1) {
					for j := range next {
						next[j] += v * params[j]
					}
					params = params[width:]
				}
				for j := 0; j < width && l < n.Layers()-1; j++ {
					next[j] = f(next[j])
				}
				values = next
			}
			if !(linalg.SqDist(values, got.Row(i)) < 1e-24) {
				t.Errorf("row %d is %v, want %v", i, got.Row(i), values)
			}
		}
	})
}

func TestDerivativesMatchDifferences(t *testing.T) {
	onEachActivation(t, func(t *testing.T, n *Network, _ func(float64) float64, rng *rand.Rand) {
		x, loss, grad := randomMatrix(7, 3, rng), SquaredError(randomMatrix(7, 4, rng)), make([]float64, len(n.Params))
		n.gradient(x, loss, new(linalg.Matrix), grad)
		for i, got := range grad {
			if want := difference(&n.Params[i], func() float64 { return n.Loss(x, loss) }); !(math.Abs(got-want) < 1e-6) {
				t.Errorf("parameter %d has gradient %v, want %v", i, got, want)
			}
		}
		for i, row := range n.Jacobian(x.Row(0)).ToRows() {
			for j, got := range row {
				if want := difference(&x.Data[i], func() float64 { return n.Forward(x).At(0, j) }); !(math.Abs(got-want) < 1e-6) {
					t.Errorf("output %d has slope %v in input %d, want %v", j, got, i, want)
				}
			}
		}
	})
}

func TestTrainingFitsACurveAndHeedsItsContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := randomMatrix(40, 1, rng), linalg.New(40, 1)
	for i, v := range x.Data {
		y.Data[i] = math.Sin(2 * v)
	}
	loss := SquaredError(y)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for name, train := range map[string]func(context.Context, *Network) error{
		"Adam": func(ctx context.Context, n *Network) error {
			return n.Adam(ctx, 1000, 0.03, func() (linalg.Matrix, Loss) { return x, loss })
		},
		"LBFGS": func(ctx context.Context, n *Network) error { return n.LBFGS(ctx, 200, 1e-6, x, loss) },
	} {
		n := New([]int{1, 10, 10, 1}, Tanh(), rand.New(rand.NewPCG(3, 4)))
		if err := train(stopped, n); !errors.Is(err, context.Canceled) {
			t.Errorf("%s returned %v after cancellation", name, err)
		}
		before := n.Loss(x, loss)
		if err := train(t.Context(), n); err != nil || !(n.Loss(x, loss) < before/1000) {
			t.Errorf("%s took the loss from %v to %v, with error %v", name, before, n.Loss(x, loss), err)
		}
	}
}

func TestRestoreTakesOnlyAStateThatSuits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	from, to := New([]int{2, 3, 1}, Tanh(), rng), New([]int{2, 3, 1}, Tanh(), rng)
	state, before := from.AppendState(nil), slices.Clone(to.Params)
	notFinite := append(slices.Clone(state[:len(state)-2]), 0xff, 0xff)
	for _, bad := range [][]byte{nil, state[:len(state)-1], notFinite, New([]int{1, 4, 1}, Tanh(), rng).AppendState(nil)} {
		if _, ok := to.Restore(bad); ok || !slices.Equal(to.Params, before) {
			t.Errorf("took the state %v", bad)
		}
	}
	if rest, ok := to.Restore(append(state, 7)); !ok || !slices.Equal(rest, []byte{7}) || linalg.SqDist(to.Params, from.Params) > 1e-13 {
		t.Errorf("restored %v, leaving %v; want %v", to.Params, rest, from.Params)
	}
}

// BenchmarkPullNetwork compares a step of training with its matrix products alone.
func BenchmarkPullNetwork(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	n, x := New([]int{10, 200, 200, 200, 200, 200, 10}, Tanh(), rng), randomMatrix(64, 10, rng)
	loss := SquaredError(x)
	b.Run("step", func(b *testing.B) {
		if err := n.Adam(b.Context(), b.N, 1e-4, func() (linalg.Matrix, Loss) { return x, loss }); err != nil {
			b.Fatal(err)
		}
	})
	b.Run("products", func(b *testing.B) {
		var in, out []linalg.Matrix
		for _, width := range n.widths {
			in, out = append(in, randomMatrix(x.Rows, width, rng)), append(out, linalg.New(x.Rows, width))
		}
		grad := make([]float64, len(n.Params))
		for b.Loop() {
			for l := range n.Layers() {
				weights := withoutBiases(n.layer(n.Params, l))
				linalg.Mul(out[l+1], in[l], weights)
				linalg.TMul(withoutBiases(n.layer(grad, l)), in[l], in[l+1])
				if l > 0 {
					linalg.MulT(out[l], in[l+1], weights)
				}
			}
		}
	})
}

func TestSolveLastRecoversTheLayerThatMadeTheTargets(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	n, x := New([]int{3, 2, 4, 5}, Tanh(), rng), randomMatrix(60, 2, rng)
	for i := range n.Params {
		n.Params[i] = rng.NormFloat64()
	}
	targets := n.Through(1, n.Layers(), x).Clone()
	clear(n.layer(n.Params, n.Layers()-1).Data)
	if !n.SolveLast(1, x, targets, 1e-12) {
		t.Fatal("no solution")
	}
	for i, got := range n.Through(1, n.Layers(), x).Clone().Data {
		if math.Abs(got-targets.Data[i]) > 1e-6 {
			t.Fatalf("value %d is %v, want %v", i, got, targets.Data[i])
		}
	}
}
