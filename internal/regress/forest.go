package regress

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
)

// ForestOptions configures FitForest. The zero value grows 100 full trees that try every input.
type ForestOptions struct {
	Trees int
	// Candidates is how many inputs, drawn at random, each split tries.
	Candidates int
	// Leaf is the least number of distinct rows in a leaf.
	Leaf int
	Seed uint64
}

// A Forest is a set of regression trees on bootstrap samples (Breiman, 2001). All outputs share its splits.
type Forest struct {
	// Importances holds each input's share of the fall in squared error. They sum to 1, or are all 0 if no tree has a split.
	Importances []float64
	x, y        linalg.Matrix
	trees       []tree
}

// FitForest grows a forest. For n rows, p inputs and d outputs, a tree costs about n p d log n.
func FitForest(ctx context.Context, x, y linalg.Matrix, options ForestOptions) (*Forest, error) {
	f := &Forest{Importances: make([]float64, x.Cols), x: x.Clone(), y: y.Clone(), trees: make([]tree, cmp.Or(options.Trees, 100))}
	columns, centred, sorted := x.T(), centering(y).Apply(y), make([][]int, x.Cols)
	for i := range sorted {
		sorted[i] = make([]int, x.Rows)
		floats.ArgsortStable(slices.Clone(columns.Row(i)), sorted[i])
	}
	err := parallel.For(len(f.trees), func(t int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.trees[t] = growTree(columns, centred, sorted, options, rand.New(rand.NewPCG(options.Seed, uint64(t))))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, t := range f.trees {
		floats.Add(f.Importances, t.falls)
	}
	if total := floats.Sum(f.Importances); total > 0 {
		floats.Scale(1/total, f.Importances)
	}
	return f, nil
}

// Predict returns the mean of the trees for each row of x.
func (f *Forest) Predict(x linalg.Matrix) linalg.Matrix {
	y := linalg.New(x.Rows, f.y.Cols)
	for i := range f.trees {
		for h := range x.Rows {
			f.trees[i].addLeaf(y.Row(h), x.Row(h), f.y)
		}
	}
	floats.Scale(1/float64(len(f.trees)), y.Data)
	return y
}

// Residuals returns each training row minus its prediction by the trees that did not draw it.
func (f *Forest) Residuals() linalg.Matrix {
	residuals, sum := centering(f.y).Apply(f.y), make([]float64, f.y.Cols)
	for h := range residuals.Rows {
		clear(sum)
		count := 0.0
		for i := range f.trees {
			if t := &f.trees[i]; t.draws[h] == 0 {
				t.addLeaf(sum, f.x.Row(h), f.y)
				count++
			}
		}
		if count > 0 {
			floats.AddScaledTo(residuals.Row(h), f.y.Row(h), -1/count, sum)
		} else {
			floats.Scale(fromOthers(1, residuals.Rows), residuals.Row(h))
		}
	}
	return residuals
}
