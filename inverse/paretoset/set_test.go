package paretoset_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/inverse/paretoset"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// lesson returns 80 scattered evaluations of a problem whose Pareto set has y = z = 0.3 and the second alloy, within a limit on x + y.
func training(limit float64) paretoset.Training {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1), moea.Real("z", 0, 1), moea.Choice("alloy", "p", "q")},
		Objectives:  []moea.Objective{moea.Minimize("a"), moea.Minimize("b")},
		Constraints: []moea.Constraint{moea.AtMost("sum", limit)},
	}
	archive, _ := moea.NewArchive(problem)
	for h, u := range archive.Space().LatinHypercube(80, moea.NewRNG(1, 0)) {
		x := archive.Space().Decode(u)
		off := (x[1]-0.3)*(x[1]-0.3) + (x[2]-0.3)*(x[2]-0.3) + 0.5*(1-x[3])
		outcome := moea.Outcome{F: []float64{x[0] + off, 1 - x[0] + off}, G: []float64{x[0] + x[1]}}
		_ = archive.Add(moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: outcome, Status: moea.OK})
	}
	fitted, _ := surrogate.Fit(context.Background(), archive, surrogate.Options{})
	front := moea.Best(archive.Points())
	return paretoset.Training{
		Archive: archive, Surrogate: fitted, Scale: moea.NewScale(problem, front, archive.Points()),
		Goal: preference.Whole(problem), Leaders: front, Size: 16, RNG: moea.NewRNG(1, 1),
	}
}

func ExampleSet() {
	var set paretoset.Set
	l := training(2)
	set.Train(l)
	anchors := set.Train(l)
	middle := anchors[len(anchors)/2].U
	fmt.Printf("y = %.2f, z = %.2f\n", middle[1], middle[2])
	// Output: y = 0.30, z = 0.30
}

func TestAnchorsSettleAllAlongTheSetWithinTheConstraints(t *testing.T) {
	for _, limit := range []float64{2, 1} {
		var set paretoset.Set
		l := training(limit)
		for range 8 {
			set.Train(l)
		}
		along := []float64{0, min(1, limit-0.3)}
		for _, u := range set.Anchors {
			x := l.Archive.Space().Decode(u)
			// Where the limit binds, y gives way.
			if x[0]+x[1] > limit || math.Abs(x[2]-0.3) > 0.05 || x[3] != 1 || x[0] < limit-0.35 && math.Abs(x[1]-0.3) > 0.05 {
				t.Errorf("limit %v: the anchor %.3f is off the set", limit, x)
			}
			along = append(along, x[0])
		}
		slices.Sort(along)
		for h := 1; h < len(along); h++ {
			if along[h]-along[h-1] > 0.15 {
				t.Errorf("limit %v: no anchor from %.2f to %.2f", limit, along[h-1], along[h])
			}
		}
		if set.Move > 0.05 {
			t.Errorf("limit %v: the anchors still move by %.3f", limit, set.Move)
		}
	}
}
