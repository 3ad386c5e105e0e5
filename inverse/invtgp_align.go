package inverse

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/regress"
)

// An alignedSource is a source task in the target's variables.
type alignedSource struct {
	w      [][]float64
	values linalg.Matrix // one row per target variable, measured from the target's mean
	has    []bool        // whether the source says anything about the variable
}

// alignSource pairs the tasks by place on the front: a GP fitted to the source says what the source's design is
// at each of the target's preferences. targets holds a centred row per variable, and own is the target's GP.
func alignSource(ctx context.Context, task SourceTask, data Dataset, own *GP, targets linalg.Matrix) (alignedSource, error) {
	if err := task.Validate(data); err != nil {
		return alignedSource{}, err
	}
	task = task.thinned(data.Quick)
	var model GP
	if err := model.Fit(ctx, Dataset{W: task.W, X: task.X, Quick: true}); err != nil {
		return alignedSource{}, err
	}
	smooth, err := model.unclipped(slices.Concat(data.W, task.W))
	if err != nil {
		return alignedSource{}, err
	}
	source := alignedSource{w: task.W, values: linalg.New(targets.Rows, len(task.W)), has: make([]bool, targets.Rows)}
	n, columns := len(data.W), smooth.T()
	for i, j := range task.Columns {
		mean, sd := stat.PopMeanStdDev(columns.Row(i)[:n], nil)
		if j < 0 || !(sd >= constantBelow) {
			continue
		}
		// The thesis takes the values as they are. Giving them the target's level and
		// range lets a source help whose set has the same shape but lies elsewhere.
		source.has[j] = true
		scale := stat.PopStdDev(targets.Row(j), nil) / sd
		for h, x := range task.X {
			source.values.Set(j, h, (x[i]-mean)*scale)
		}
	}
	return source, source.mapUnmatched(smooth, own, targets)
}

// mapUnmatched learns the variables that the source lacks as linear functions of those that it has, which
// the thesis proposes in section 8.1.1. smooth holds the source's designs at the target's rows, then at its own.
func (s *alignedSource) mapUnmatched(smooth linalg.Matrix, own *GP, targets linalg.Matrix) error {
	var unmatched []int
	var ownErrors []float64
	n := targets.Cols
	for _, g := range own.groups {
		for v, j := range g.variables {
			if !s.has[j] {
				unmatched, ownErrors = append(unmatched, j), append(ownErrors, g.heldOutError(v, n))
			}
		}
	}
	if len(unmatched) == 0 {
		return nil
	}
	inputs := regress.NewScaler(smooth.Slice(0, n, 0, smooth.Cols)).Apply(smooth)
	ridge, err := regress.FitRidge(inputs.Slice(0, n, 0, inputs.Cols), rowsOf(targets, unmatched).T(), nil)
	if err != nil {
		return err
	}
	mapped, residuals := ridge.Predict(inputs.Slice(n, inputs.Rows, 0, inputs.Cols)).T(), ridge.Residuals.T()
	for v, j := range unmatched {
		// The map has seen the target's rows, which flatters its expert. Only held-out error can vouch for it.
		s.has[j] = linalg.Dot(residuals.Row(v), residuals.Row(v)) < ownErrors[v]
		copy(s.values.Row(j), mapped.Row(v))
	}
	return nil
}
