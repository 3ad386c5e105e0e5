package surrogate

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// GP is the default model: a Gaussian process that learns its kernel, its noise and a warp of its values.
// A fit costs O(n³ + n² d) for each step on those, and has every optional ability.
type GP struct{}

// The steps on the hyperparameters. A cold search has ended by then, and a warm one goes on in the next fit.
const coldSteps, warmSteps = 50, 25

// Fit implements Model.
func (GP) Fit(ctx context.Context, data Data) (Posterior, error) {
	var start gp.Hyper
	x := linalg.FromRows(data.X)
	steps := warmSteps
	err := json.Unmarshal(data.Warm, &start)
	if err != nil || !start.Suits(x.Cols) {
		start = gp.Hyper{}
		steps = coldSteps
	} else if data.Settled {
		steps = 0
	}
	measured := gp.Data{X: x, Values: data.Y, Noisy: data.Noisy}
	if data.Repeats != nil {
		measured.Values = slices.Concat(data.Repeats...)
		measured.Counts = lists.Map(data.Repeats, func(values []float64) int { return len(values) })
	}
	regressor, err := gp.Fit(ctx, measured, start, steps)
	if err != nil {
		return nil, err
	}
	return process{regressor, len(data.Y)}, nil
}

type process struct {
	*gp.Regressor
	rows int
}

func (p process) Predict(x [][]float64) (mean, sd []float64) {
	return p.Regressor.Predict(linalg.FromRows(x))
}

func (p process) HeldOut() (mean, sd []float64) { return p.LeaveOneOut(p.rows) }

func (p process) State() []byte {
	state, _ := json.Marshal(p.Hyper()) // without one, the next fit starts cold
	return state
}
