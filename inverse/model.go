package inverse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A Dataset pairs places on the front with the designs that reach them.
type Dataset struct {
	// W holds one preference per row.
	W [][]float64
	// X holds one design per row, as moea.Space.Features gives it: every value is in [0, 1].
	X [][]float64
	// Seed is the only source of chance that a model may use.
	Seed uint64
	// Quick marks one of the many fits during a run, where speed matters more than the last digit.
	Quick bool
	// Noise, if positive, is the deviation by which each value of X is thought to stray from the Pareto set.
	// A model should then pool many rows, and bend the less the greater it is.
	Noise float64
	// Refined marks designs that were refined through a surrogate. They lie close together and hardly scatter, so a model should keep to them.
	Refined bool
}

// NewDataset returns the training data that the points make.
func NewDataset(space *moea.Space, projection Projection, points []*moea.Point, seed uint64) Dataset {
	data := Dataset{Seed: seed}
	for _, p := range points {
		data.W = append(data.W, projection.Preference(p.F))
		data.X = append(data.X, space.Features(p.U))
	}
	return data
}

// Validate returns an error unless the data has at least one row, rows of equal length and finite values.
func (d Dataset) Validate() error {
	if len(d.W) == 0 {
		return errors.New("there is no training data")
	}
	if err := CheckRows(d.W, len(d.W), len(d.W[0])); err != nil {
		return fmt.Errorf("preferences: %w", err)
	}
	if len(d.X) == 0 {
		return errors.New("there are preferences but no designs")
	}
	if err := CheckRows(d.X, len(d.W), len(d.X[0])); err != nil {
		return fmt.Errorf("designs: %w", err)
	}
	return nil
}

// CheckRows returns an error unless rows is a table of finite numbers of the given shape.
func CheckRows(rows [][]float64, count, width int) error {
	if len(rows) != count {
		return fmt.Errorf("got %d rows instead of %d", len(rows), count)
	}
	for _, row := range rows {
		if len(row) != width {
			return fmt.Errorf("got a row of %d values instead of %d", len(row), width)
		}
		if at := slices.IndexFunc(row, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); at >= 0 {
			return fmt.Errorf("got the value %v", row[at])
		}
	}
	return nil
}

// A Model maps a preference to a design. The same model breeds offspring and answers queries.
//
// Its results must depend only on what it is given. It must not modify its
// arguments, and need not be safe for concurrent use.
type Model interface {
	// Fit learns from the data, replacing whatever was learned before.
	Fit(ctx context.Context, data Dataset) error
	// Predict returns one design, with values in [0, 1], for each preference.
	Predict(ctx context.Context, w [][]float64) ([][]float64, error)
}

// A VarianceModel also knows how sure it is.
type VarianceModel interface {
	Model
	// Variance returns the variance of each value that Predict returns.
	Variance(ctx context.Context, w [][]float64) ([][]float64, error)
}

// A HeldOutModel can tell its error on unseen data without being refitted.
type HeldOutModel interface {
	Model
	// Residuals returns each training design minus its prediction by a model that has not seen it.
	Residuals(ctx context.Context) ([][]float64, error)
}

// A SamplingModel draws designs from its own distribution.
type SamplingModel interface {
	Model
	// Sample returns one random design for each preference. The seed decides the draw.
	Sample(ctx context.Context, w [][]float64, seed uint64) ([][]float64, error)
}

// A PullingModel can move a design onto the Pareto set that it has learned.
type PullingModel interface {
	Model
	// Pull returns, for each design, a nearby one on the set.
	Pull(ctx context.Context, x [][]float64) ([][]float64, error)
}

// A SourceTask is the front of a related problem, in the terms of the present one.
type SourceTask struct {
	Name string
	// W holds the designs' preferences, with the objectives in the target's order.
	W [][]float64
	// F holds their minimised objectives, from which GiveSources finds W for a target. If it is nil, W stands.
	F [][]float64
	// X holds the source's designs. A column that the target also has is scaled by
	// the target's bounds, so it may leave [0, 1]; any other by the source's.
	X [][]float64
	// Columns gives, for each column of X, the target's column of the same meaning, or -1.
	Columns []int
}

// A TransferModel also learns from related problems.
type TransferModel interface {
	Model
	// SetSources gives the sources of the following fits.
	SetSources(ctx context.Context, sources []SourceTask) error
}

// A WarmModel can start a fit from where an earlier one, on similar data, ended.
type WarmModel interface {
	Model
	// State returns what a fitted model passes on. It is data, and should be small.
	State(ctx context.Context) ([]byte, error)
	// WarmStart makes the next fit start from a state. One that does not suit the data is ignored.
	WarmStart(ctx context.Context, state []byte) error
}

// A SavedModel can be kept in a file of fitted models.
type SavedModel interface {
	Model
	// Save returns, as JSON, whatever a fit searched for.
	Save() (json.RawMessage, error)
	// Restore is Fit on the same data, without that search.
	Restore(ctx context.Context, data Dataset, saved json.RawMessage) error
}

// A Guide measures a design by its objectives rather than its variables. It returns
// the mean square by which x is expected to miss the scaled objectives of the
// dataset's given row, and fills grad with the gradient in x.
type Guide func(x []float64, row int, grad []float64) float64

// A GuidedModel can be trained on what its designs achieve.
type GuidedModel interface {
	Model
	// SetGuide gives the guide of the following fits.
	SetGuide(guide Guide)
}

// A Proxy stands in for a model elsewhere. It has the methods of more abilities than that model may have.
type Proxy interface {
	Model
	// Lacks reports whether the model lacks an ability, given as a nil pointer to its interface.
	Lacks(ability any) bool
}

// As returns the model as the optional interface T, if it has that ability.
// Unlike a type assertion, it is also right for a [Proxy].
func As[T Model](model Model) (able T, can bool) {
	if proxy, isProxy := model.(Proxy); !isProxy || !proxy.Lacks((*T)(nil)) {
		able, can = model.(T)
	}
	return able, can
}

// ErrNotFitted is returned by a model that is used before a successful Fit.
var ErrNotFitted = errors.New("the model has not been fitted")
