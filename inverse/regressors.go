package inverse

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

func regressors() Catalog {
	return Catalog{
		"linear":       func() Model { return new(Linear) },
		"bayes-linear": func() Model { return new(bayesLinear) },
		"forest":       func() Model { return new(Forest) },
		"forest-each":  func() Model { return &Forest{Each: true} },
		"svr":          func() Model { return new(SVR) },
	}
}

// A learner is a fitted regressor, whose predictions may leave the unit box.
type learner interface {
	Predict(w linalg.Matrix) linalg.Matrix
}

// A regression gives a learner the checks and the clipping that a Model owes.
// Its inputs need not be preferences: any rows of finite numbers will do.
type regression[L learner] struct {
	learner L
	inputs  int
	fitted  bool
}

func (r *regression[L]) fit(ctx context.Context, data Dataset, learn func(w, x linalg.Matrix) (L, error)) error {
	*r = regression[L]{}
	if err := cmp.Or(ctx.Err(), data.Validate()); err != nil {
		return err
	}
	learned, err := learn(linalg.FromRows(data.W), linalg.FromRows(data.X))
	if err == nil {
		*r = regression[L]{learned, len(data.W[0]), true}
	}
	return err
}

// query returns w as a matrix, if the model can answer it.
func (r *regression[L]) query(w [][]float64) (linalg.Matrix, error) {
	if !r.fitted {
		return linalg.Matrix{}, ErrNotFitted
	}
	if err := CheckRows(w, len(w), r.inputs); err != nil || len(w) == 0 {
		return linalg.New(0, r.inputs), err
	}
	return linalg.FromRows(w), nil
}

// Predict implements Model.
func (r *regression[L]) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	rows, err := r.query(w)
	if err != nil {
		return nil, err
	}
	return intoBox(r.learner.Predict(rows)), nil
}

// checkSettings returns an error unless each of a model's settings is finite and not negative.
func checkSettings[N int | float64](model string, settings ...N) error {
	for _, v := range settings {
		if v < 0 || math.IsNaN(float64(v)) || math.IsInf(float64(v), 1) {
			return fmt.Errorf("%s: a setting is %v; give a finite number that is not negative", model, v)
		}
	}
	return nil
}
