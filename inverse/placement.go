package inverse

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// placeSources returns the sources with their preferences on the target's front. The data is that of the points.
//
// A target with few results covers only part of its front, so that the ends of the two fronts need not correspond.
// Three readings are tried: the ends do correspond; equal values do; or the values of like designs do.
// That one is taken under which the source best predicts the target's designs.
func placeSources(ctx context.Context, sources []SourceTask, projection Projection, points []*moea.Point, data Dataset) ([]SourceTask, error) {
	placed, f := slices.Clone(sources), moea.Objectives(points)
	for s, task := range sources {
		if task.F == nil || task.Validate(data) != nil { // the model reports an invalid one
			continue
		}
		rows := task.thinned(data.Quick)
		var model GP
		if err := model.Fit(ctx, Dataset{W: rows.W, X: rows.X, Quick: true}); err != nil {
			return nil, err
		}
		least, err := task.misfit(&model, data.W, data.X)
		if err != nil {
			return nil, err
		}
		// A reading that does no better than the designs' mean has nothing to recommend it.
		own := NewProjection(task.F)
		least = min(least, task.unexplained(linalg.New(len(f), len(task.Columns)), data.X))
		for _, c := range []conversion{sameUnits(len(f[0])), task.byLikeDesigns(f, data.X)} {
			misfit, err := task.misfit(&model, lists.Map(f, func(y []float64) []float64 { return own.Preference(c.toSource(y)) }), data.X)
			if err == nil && misfit*c.handicap < least { // a conversion without spread has no finite preferences
				least = misfit * c.handicap
				placed[s].W = lists.Map(task.F, func(y []float64) []float64 { return projection.Preference(c.toTarget(y)) })
			}
		}
	}
	return placed, nil
}

// A conversion relates the tasks' objectives: target = shift + factor * source.
type conversion struct {
	shift, factor []float64
	handicap      float64 // above 1 if they were fitted to the same designs that judge them
}

func sameUnits(objectives int) conversion {
	return conversion{shift: make([]float64, objectives), factor: slices.Repeat([]float64{1}, objectives), handicap: 1}
}

func (c conversion) toTarget(f []float64) []float64 {
	converted := floats.MulTo(make([]float64, len(f)), f, c.factor)
	floats.Add(converted, c.shift)
	return converted
}

func (c conversion) toSource(f []float64) []float64 {
	converted := linalg.Sub(f, c.shift)
	floats.Div(converted, c.factor)
	return converted
}

// byLikeDesigns pairs each of the target's rows with the source's nearest design, and matches their objectives' means and spreads.
func (s SourceTask) byLikeDesigns(f, x [][]float64) conversion {
	paired := lists.Map(x, func(design []float64) []float64 {
		return s.F[floats.MinIdx(lists.Map(s.X, func(other []float64) (distance float64) {
			for i, j := range s.Columns {
				if j >= 0 {
					distance += (other[i] - design[j]) * (other[i] - design[j])
				}
			}
			return distance
		}))]
	})
	c, here, there := sameUnits(len(f[0])), linalg.FromRows(f).T(), linalg.FromRows(paired).T()
	for i := range c.factor {
		mean, sd := stat.PopMeanStdDev(here.Row(i), nil)
		sourceMean, sourceSD := stat.PopMeanStdDev(there.Row(i), nil)
		if sd > 0 && sourceSD > 0 {
			c.factor[i] = sd / sourceSD
		}
		c.shift[i] = mean - c.factor[i]*sourceMean
	}
	c.handicap = 2
	return c
}

// misfit is what the source's designs at the places w leave unexplained of the target's.
func (s SourceTask) misfit(model *GP, w, x [][]float64) (float64, error) {
	predicted, err := model.unclipped(w)
	if err != nil {
		return 0, err
	}
	return s.unexplained(predicted, x), nil
}

// unexplained sums the variance of the errors over the shared variables, so each may have its own level.
func (s SourceTask) unexplained(predicted linalg.Matrix, x [][]float64) (total float64) {
	columns, actual := predicted.T(), linalg.FromRows(x).T()
	for i, j := range s.Columns {
		if j >= 0 {
			total += stat.PopVariance(linalg.Sub(actual.Row(j), columns.Row(i)), nil)
		}
	}
	return total
}
