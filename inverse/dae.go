package inverse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// DAE is a denoising autoencoder with compact inverse GPs (Tan, 2024, chapter 6).
// A network d → 10 → m-1 → 10 → d squeezes the designs into a code of as many
// numbers as the front has dimensions. GPs predict the code, and the network decodes it.
//
// It suits many variables on a gently curved Pareto set. ReconstructionError tells
// when the set is too curved for it. The zero value is ready to fit.
type DAE struct {
	pendingState
	coder *denoiser
	codes GP
	// wide, if not nil, decodes in place of the network.
	wide *GP
	lost []float64 // each variable's mean squared error of reconstruction
	seed uint64
}

var (
	_ VarianceModel = (*DAE)(nil)
	_ SamplingModel = (*DAE)(nil)
	_ PullingModel  = (*DAE)(nil)
	_ WarmModel     = (*DAE)(nil)
)

const (
	daeNoise     = 0.05
	daeHidden    = 10
	daeCodeLayer = 2
	// With noisy designs, a warm fit takes daeWarmSteps, and the last layer's penalty is daeRidge times their variance.
	daeWarmSteps, daeRidge = 4, 10
)

// Fit implements Model.
func (m *DAE) Fit(ctx context.Context, data Dataset) error {
	state := m.take()
	*m = DAE{}
	if err := data.Validate(); err != nil {
		return err
	}
	if data.Refined {
		return m.fitRefined(ctx, data)
	}
	x := linalg.FromRows(data.X)
	hidden := []int{daeHidden, max(len(data.W[0])-1, 1), daeHidden}
	fitted := DAE{coder: newDenoiser(x, hidden, daeNoise, state, moea.NewRNG(data.Seed, streamTraining)), seed: data.Seed}
	// The thesis trains on 8 copies of each design at once. Large tables take fewer, to bound the time.
	steps, batch, rate := 3000, min(8*x.Rows, 800, max(32000/x.Cols, 64)), 0.01
	if data.Quick {
		// A step costs about as much as 20 more variables would.
		steps, batch, rate = max(30000/(x.Cols+20), 40), 16, 0.02
	}
	if data.Noise > 0 && state != nil {
		steps = daeWarmSteps
	}
	if err := fitted.coder.train(ctx, steps, batch, rate); err != nil {
		return err
	}
	data.X = fitted.encode(x).ToRows()
	if err := fitted.codes.Fit(ctx, data); err != nil {
		return err
	}
	if data.Noise > 0 {
		// A design's own code holds its noise, so the decoder is fitted to the code that its place should have.
		expected, err := fitted.codes.unclipped(data.W)
		if err != nil {
			return err
		}
		floats.Scale(2, expected.Data)
		floats.AddConst(-1, expected.Data)
		fitted.coder.network.SolveLast(daeCodeLayer, expected, fitted.coder.origins, max(daeRidge*data.Noise*data.Noise, 1e-8))
	}
	fitted.measureLoss(x)
	*m = fitted
	return nil
}

func (m *DAE) measureLoss(x linalg.Matrix) {
	m.lost = make([]float64, x.Cols)
	for h, row := range m.decode(m.encode(x)).ToRows() {
		for j, v := range x.Row(h) {
			m.lost[j] += (v - row[j]) * (v - row[j]) / float64(x.Rows)
		}
	}
}

// encode returns the codes of designs in the GPs' units. Those predict within [0, 1], and the network's code lies within [-1, 1].
func (m *DAE) encode(x linalg.Matrix) linalg.Matrix {
	codes := m.coder.network.Through(0, daeCodeLayer, m.coder.scale.apply(x)).Clone()
	floats.AddConst(1, codes.Data)
	floats.Scale(0.5, codes.Data)
	return codes
}

// decode returns the designs of codes in the GPs' units.
func (m *DAE) decode(codes linalg.Matrix) linalg.Matrix {
	if m.wide != nil {
		x, _ := m.wide.unclipped(codes.ToRows()) // it is fitted, to such codes
		return linalg.FromRows(intoBox(x))
	}
	codes = codes.Clone()
	for i, v := range codes.Data {
		codes.Data[i] = 2*min(max(v, 0), 1) - 1
	}
	network := m.coder.network
	return inBlocks(codes, m.coder.origins.Cols, func(block linalg.Matrix) linalg.Matrix {
		return m.coder.scale.designs(network.Through(daeCodeLayer, network.Layers(), block))
	})
}

// Predict implements Model.
func (m *DAE) Predict(ctx context.Context, w [][]float64) ([][]float64, error) {
	codes, err := m.codes.Predict(ctx, w)
	if err != nil {
		return nil, err
	}
	return m.decode(linalg.FromRows(codes)).ToRows(), nil
}

// Variance implements VarianceModel. It is the variance of decoded draws of the
// code, plus the squared error of reconstruction, of which the GPs know nothing.
func (m *DAE) Variance(ctx context.Context, w [][]float64) ([][]float64, error) {
	mean, variance, err := gpMoments(ctx, &m.codes, w)
	if err != nil {
		return nil, err
	}
	variance, err = sampledVariance(ctx, mean, variance, m.seed, m.decode)
	for _, row := range variance {
		floats.Add(row, m.lost)
	}
	return variance, err
}

// Sample implements SamplingModel. It decodes a draw of the code, so it stays on the learned set.
func (m *DAE) Sample(ctx context.Context, w [][]float64, seed uint64) ([][]float64, error) {
	codes, variance, err := gpMoments(ctx, &m.codes, w)
	if err != nil {
		return nil, err
	}
	rng := moea.NewRNG(seed, streamSample)
	for q, code := range codes {
		for k := range code {
			code[k] += math.Sqrt(variance[q][k]) * rng.NormFloat64()
		}
	}
	return m.decode(linalg.FromRows(codes)).ToRows(), nil
}

// Pull implements PullingModel, by encoding and decoding.
func (m *DAE) Pull(_ context.Context, x [][]float64) ([][]float64, error) {
	if m.coder == nil {
		return nil, ErrNotFitted
	}
	if err := CheckRows(x, len(x), len(m.lost)); err != nil {
		return nil, err
	}
	if m.wide != nil && len(x) > 0 {
		return m.decode(m.encode(linalg.FromRows(x))).ToRows(), nil
	}
	return m.coder.pull(linalg.FromRows(x)).ToRows(), nil
}

// ReconstructionError returns the root mean square by which encoding and
// decoding changes a value of the training designs, as a share of its range.
func (m *DAE) ReconstructionError() (float64, error) {
	if m.coder == nil {
		return 0, ErrNotFitted
	}
	return math.Sqrt(floats.Sum(m.lost) / float64(len(m.lost))), nil
}

// State implements WarmModel. It holds the network's weights.
func (m *DAE) State(context.Context) ([]byte, error) {
	if m.coder == nil {
		return nil, ErrNotFitted
	}
	return m.coder.network.AppendState(nil), nil
}
