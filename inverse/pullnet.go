package inverse

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/nn"
	"github.com/paretogen/paretogen/moea"
)

// networkPull is walk-pull with a network, trained to undo walks, as its pull.
type networkPull struct {
	walkPull
	pendingState
	guide Guide
}

var _ WarmModel = (*networkPull)(nil)

// A pullPlan is the size of a pull network and the effort spent on it.
type pullPlan struct {
	hidden                    []int
	batch, steps, guidedSteps int
	rate                      float64
}

func planPull(data Dataset) pullPlan {
	if data.Quick {
		// The thesis's network learns nothing in so little time, and its state would take 650 kB.
		return pullPlan{hidden: []int{48, 48}, batch: 16, steps: max(100000/(len(data.X[0])+80), 100), guidedSteps: 50, rate: 0.01}
	}
	steps := min(max(15*len(data.X), 150), 3000)
	return pullPlan{hidden: slices.Repeat([]int{200}, 5), batch: 64, steps: steps, guidedSteps: steps / 4, rate: 0.003}
}

// Fit implements Model.
func (m *networkPull) Fit(ctx context.Context, data Dataset) error {
	state := m.take()
	return m.fit(ctx, data, func(_ *GP, x linalg.Matrix) (pullMap, error) {
		plan := planPull(data)
		d := newDenoiser(x, plan.hidden, walkNoise, state, moea.NewRNG(data.Seed, streamTraining))
		if err := d.train(ctx, plan.steps, plan.batch, plan.rate); err != nil || m.guide == nil {
			return d, err
		}
		return d, d.follow(ctx, m.guide, plan)
	})
}

// follow goes on training a pull network, on what its outputs achieve.
//
// A full walk loses its place on the front, and the noise of that loss drowns what
// the guide has to say. So the guide judges short walks, like the GP's own errors,
// and full ones fill the rest of each batch to keep the pull from fading.
func (d *denoiser) follow(ctx context.Context, guide Guide, plan pullPlan) error {
	batch := func(short, size int) (linalg.Matrix, nn.Loss) {
		copies, rows := linalg.New(size, d.origins.Cols), make([]int, size)
		d.walk(copies, rows[:short], d.noise/10)
		d.walk(copies.Slice(short, size, 0, copies.Cols), rows[short:], d.noise)
		return copies, guidedLoss(guide, d.scale, d.origins, rows, short)
	}
	validation, loss := batch(4*plan.batch, 4*plan.batch)
	return keepIfBetter(d.network, validation, loss, func() error {
		return d.network.Adam(ctx, plan.guidedSteps, plan.rate/10, func() (linalg.Matrix, nn.Loss) { return batch(plan.batch/2, plan.batch) })
	})
}

// State implements WarmModel. It holds the network's weights.
func (m *networkPull) State(context.Context) ([]byte, error) {
	d, fitted := m.puller.(*denoiser)
	if !fitted {
		return nil, ErrNotFitted
	}
	return d.network.AppendState(nil), nil
}

// guidedPull is a networkPull that accepts a guide.
type guidedPull struct{ networkPull }

// SetGuide implements GuidedModel.
func (m *guidedPull) SetGuide(guide Guide) { m.guide = guide }
