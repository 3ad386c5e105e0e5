package inverse

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/nn"
)

// A denoiser is a network that returns noisy copies of the designs to their
// origins: the autoencoder, or the pull network.
//
// The thesis trains on a fixed set of copies, all at once. Here every small batch
// is drawn afresh, which leaves no noise to overfit and so needs no early stop.
type denoiser struct {
	network *nn.Network
	scale   netScale
	origins linalg.Matrix // in the network's units
	noise   float64       // likewise
	rng     *rand.Rand
}

// newDenoiser returns an untrained denoiser, or one that starts from state if that suits it.
func newDenoiser(x linalg.Matrix, hidden []int, noise float64, state []byte, rng *rand.Rand) *denoiser {
	d := &denoiser{scale: newNetScale(x, noise), rng: rng}
	d.origins, d.noise = d.scale.apply(x), noise/d.scale.unit
	d.network = nn.New(slices.Concat([]int{x.Cols}, hidden, []int{x.Cols}), nn.Tanh(), rng)
	d.network.Restore(state)
	return d
}

// walk fills copies with noisy copies of random designs, and rows with the numbers of those designs.
func (d *denoiser) walk(copies linalg.Matrix, rows []int, noise float64) {
	for i := range rows {
		rows[i] = d.rng.IntN(d.origins.Rows)
		walked := copies.Row(i)
		for j, v := range d.origins.Row(rows[i]) {
			walked[j] = v + noise*d.rng.NormFloat64()
		}
	}
}

func (d *denoiser) train(ctx context.Context, steps, batch int, rate float64) error {
	return d.teach(ctx, d.network, d.origins, steps, batch, rate)
}

// teach trains a network to give, for a noisy copy of each design, that design's row of a table.
func (d *denoiser) teach(ctx context.Context, network *nn.Network, table linalg.Matrix, steps, batch int, rate float64) error {
	copies, targets, rows := linalg.New(batch, d.origins.Cols), linalg.New(batch, table.Cols), make([]int, batch)
	return network.Adam(ctx, steps, rate, func() (linalg.Matrix, nn.Loss) {
		d.walk(copies, rows, d.noise)
		for i, h := range rows {
			copy(targets.Row(i), table.Row(h))
		}
		return copies, nn.SquaredError(targets)
	})
}

// pull passes designs through the whole network.
func (d *denoiser) pull(x linalg.Matrix) linalg.Matrix {
	return inBlocks(x, x.Cols, func(block linalg.Matrix) linalg.Matrix {
		return d.scale.designs(d.network.Forward(d.scale.apply(block)))
	})
}

// jacobian returns the derivatives of pull, before clipping, with a row per input.
func (d *denoiser) jacobian(x []float64) linalg.Matrix {
	jacobian := d.network.Jacobian(d.scale.apply(linalg.FromRows([][]float64{x})).Row(0))
	for j, varies := range d.scale.varies {
		for i := 0; !varies && i < jacobian.Rows; i++ {
			jacobian.Set(i, j, 0)
		}
	}
	return jacobian
}

// A pendingState holds what WarmStart was given until the next fit.
type pendingState struct{ state []byte }

// WarmStart implements WarmModel.
func (p *pendingState) WarmStart(_ context.Context, state []byte) error {
	p.state = slices.Clone(state)
	return nil
}

// take returns the state and forgets it.
func (p *pendingState) take() []byte {
	state := p.state
	p.state = nil
	return state
}
