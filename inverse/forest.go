package inverse

import (
	"context"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/internal/regress"
	"github.com/paretogen/paretogen/moea"
)

// Forest is a random forest of regression trees (Breiman, 2001). The zero value is ready to fit.
type Forest struct {
	// Each grows a forest for every variable, rather than one whose splits they share.
	Each bool
	// Trees is the size of a forest. It defaults to 100, and in a quick fit to 24, or 8 with Each.
	Trees int
	// Candidates is how many inputs each split tries: by default all.
	Candidates int
	// Leaf is the least number of rows in a leaf: by default 1.
	Leaf int
	regression[forests]
}

var _ HeldOutModel = (*Forest)(nil)

// forests each predict an equal share of the columns, in order.
type forests []*regress.Forest

func (fs forests) Predict(w linalg.Matrix) linalg.Matrix {
	return fs.join(func(f *regress.Forest) linalg.Matrix { return f.Predict(w) })
}

// join puts the forests' tables side by side.
func (fs forests) join(table func(*regress.Forest) linalg.Matrix) (joined linalg.Matrix) {
	for i, f := range fs {
		part := table(f)
		if i == 0 {
			joined = linalg.New(part.Rows, part.Cols*len(fs))
		}
		for h := range part.Rows {
			copy(joined.Row(h)[i*part.Cols:], part.Row(h))
		}
	}
	return joined
}

// Fit implements Model.
func (m *Forest) Fit(ctx context.Context, data Dataset) error {
	return m.fit(ctx, data, func(w, x linalg.Matrix) (forests, error) {
		if err := checkSettings("forest", m.Trees, m.Candidates, m.Leaf); err != nil {
			return nil, err
		}
		count, trees, quickTrees := 1, m.Trees, 24
		if m.Each {
			count, quickTrees = max(x.Cols, 1), 8
		}
		if trees == 0 && data.Quick {
			trees = quickTrees
		}
		grown, width := make(forests, count), x.Cols/count
		return grown, parallel.For(count, func(i int) (err error) {
			options := regress.ForestOptions{Trees: trees, Candidates: m.Candidates, Leaf: m.Leaf, Seed: moea.NewRNG(data.Seed, uint64(i)).Uint64()}
			grown[i], err = regress.FitForest(ctx, w, x.Slice(0, x.Rows, i*width, (i+1)*width), options)
			return err
		})
	})
}

// Residuals implements HeldOutModel, from the trees that did not draw each row.
func (m *Forest) Residuals(context.Context) ([][]float64, error) {
	if !m.fitted {
		return nil, ErrNotFitted
	}
	return m.learner.join((*regress.Forest).Residuals).ToRows(), nil
}

// Importances returns each input's share of the fall in squared error: one row, or with Each one per column of the
// dataset's X. A row sums to 1, unless nothing could be split. It is nil before Fit.
//
// The data may be of any scale, so with designs as W and objectives as X it tells which variables drive each objective.
func (m *Forest) Importances() [][]float64 {
	var rows [][]float64
	for _, f := range m.learner {
		rows = append(rows, append([]float64(nil), f.Importances...))
	}
	return rows
}
