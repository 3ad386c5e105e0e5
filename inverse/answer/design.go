package answer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Design returns the inverse model's own design for a value of every objective, under a value of every condition.
// It takes microseconds, because it does not ask the surrogate: the design keeps the bounds and rules, but is neither
// refined nor checked against the constraints. Predict tells what to expect of it, and Answer gives a refined one.
//
// Values off the front are moved onto it by the same share of each objective's range. A single objective needs no value.
// With conditions, the first call trains the model, unless the Advisor was saved and restored.
func (a *Advisor) Design(ctx context.Context, near, given map[string]float64) ([]float64, error) {
	if len(given) == 0 {
		given = a.conditions()
	}
	problem, space := a.archive.Problem(), a.archive.Space()
	conditions, err := problem.AllGiven(given)
	if err != nil {
		return nil, err
	}
	wish, err := wishOf(problem, near)
	if err != nil {
		return nil, err
	}

	set, w := a.set, boundedPreference(a.projection, wish)
	if a.latest != nil {
		family, err := a.whole().learnFamily(ctx)
		if err != nil {
			return nil, err
		}
		set, w = family.set, family.input(wish, conditions.Place(make([]float64, space.Dim())))
	}
	if set.model == nil {
		return nil, fmt.Errorf("there is no inverse model: %s", a.trouble)
	}
	features, err := set.predict(ctx, [][]float64{set.within(w, len(wish))})
	if err != nil {
		return nil, fmt.Errorf("the model %s failed: %w", set.name, err)
	}
	u := conditions.Place(space.FromFeatures(features[0]))
	if !space.Snap(u) || !conditions.Holds(u) {
		return nil, errors.New("the model has no design there that the rules allow; ask for an Answer")
	}
	return conditions.Design(space.Decode(u)), nil
}

// boundedPreference is the preference of a wish that may lie very far away. Only its direction matters then, and distances would overflow.
func boundedPreference(projection inverse.Projection, wish []float64) []float64 {
	const farthest = 1e6
	bounded := make([]float64, len(wish))
	for i, v := range wish {
		bounded[i] = min(max(v, projection.Value(i, -farthest)), projection.Value(i, farthest))
	}
	return projection.Preference(bounded)
}

// within returns the input w, whose first m values are a preference and whose others are conditions. If that preference lies beyond the
// front or in a break, where a model only guesses, it gives way to the nearest that was learned under the most similar conditions.
func (s *learnedSet) within(w []float64, m int) []float64 {
	rows := s.data.W
	if h := lists.Nearest(rows, w, 1)[0]; linalg.Dist(w[:m], rows[h][:m]) <= s.patches[h].step {
		return w
	}
	similar := rows[lists.Lowest(len(rows), 1, func(h int) float64 { return linalg.SqDist(rows[h][m:], w[m:]) })[0]]
	rows = lists.Keep(rows, func(row []float64) bool { return slices.Equal(row[m:], similar[m:]) })
	return slices.Concat(rows[lists.Nearest(rows, w, 1)[0]][:m], w[m:])
}

// wishOf returns the minimised objectives that some values by name stand for.
func wishOf(problem moea.Problem, near map[string]float64) ([]float64, error) {
	wish := make([]float64, len(problem.Objectives))
	if len(wish) == 1 && len(near) == 0 {
		return wish, nil
	}
	for i, o := range problem.Objectives {
		value, named := near[o.Name]
		if !named || len(near) != len(wish) || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("give a finite value for each of the objectives %q and for nothing else, or ask for an Answer", problem.ObjectiveNames())
		}
		wish[i] = o.Minimized(value)
	}
	return wish, nil
}
