package surrogate

import (
	"context"
	"encoding/json"
	"fmt"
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
func (GP) Fit(ctx context.Context, data Data) (Posterior, error) { return fitProcess(ctx, data, nil) }

// GroupedGP is GP for more features than could each have a length of their own, such as the edges of a tour. The features
// of a group share one. Its warm start holds although features come and go.
type GroupedGP struct {
	// Ends holds the column at which each group ends. The last is the number of features.
	Ends []int
}

// Fit implements Model.
func (m GroupedGP) Fit(ctx context.Context, data Data) (Posterior, error) {
	if len(m.Ends) == 0 || m.Ends[0] < 0 || !slices.IsSorted(m.Ends) || m.Ends[len(m.Ends)-1] != len(data.X[0]) {
		return nil, fmt.Errorf("groups that end at %v do not divide %d features", m.Ends, len(data.X[0]))
	}
	return fitProcess(ctx, data, m.Ends)
}

func fitProcess(ctx context.Context, data Data, groups []int) (Posterior, error) {
	x := linalg.FromRows(data.X)
	start, steps := startOf(data.Warm, data.Settled, func(h gp.Hyper) bool { return groups == nil && h.Suits(x.Cols) || groups != nil && h.Grouped != nil })
	measured := gp.Data{X: x, Values: data.Y, Noisy: data.Noisy, Groups: groups}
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

// startOf returns where a fit starts, and how many steps it takes, given an earlier fit's state.
func startOf(warm []byte, settled bool, suits func(gp.Hyper) bool) (start gp.Hyper, steps int) {
	switch err := json.Unmarshal(warm, &start); {
	case err != nil || !suits(start):
		return gp.Hyper{}, coldSteps
	case settled:
		return start, 0
	}
	return start, warmSteps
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
