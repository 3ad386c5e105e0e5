package lab_test

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func TestArraysAreToldInParts(t *testing.T) {
	b := newBench(t)
	b.problem.Constraints = []moea.Constraint{moea.Output("flow")}
	gain, err := formula.ScopeOf(b.problem).Output("gain", "flow[2]")
	b.check(err)
	b.problem.Formulas = []moea.Formula{gain}
	b.suggest(3)
	flow := func(id int, values ...float64) lab.Result {
		return lab.Result{ID: id, Outcome: moea.Outcome{Arrays: map[string][]float64{"flow": values}}}
	}
	cost := func(id int) lab.Result {
		return lab.Result{ID: id, Outcome: moea.Outcome{Arrays: map[string][]float64{"cost": {5}}}}
	}
	b.refuses("flow[2] is out of range", flow(1, 1, 2))
	b.refuses("is 4 here, but must be 3", flow(1, 1, 2, 3), flow(2, 1, 2, 3, 4))
	b.refuses("holds NaN at position 1", flow(1, 1, math.NaN(), 3))
	_, err = lab.Tell(b.path, []lab.Result{flow(1, 1, 2, 3), cost(2)}, false)
	b.check(err)
	b.refuses("flow[1] is 7 here and 2 there", flow(1, 1, 7, 3))
	b.equal(b.tell(false, cost(1), flow(2, 4, 5, 6)), "[1recorded 2recorded]")
	b.equal(b.tell(false, flow(1, 1, 2, 3)), "[1known]")
	b.refuses("is 4 here, but must be 3", flow(3, 1, 2, 3, 4))

	run, err := runfile.Read(b.path)
	b.check(err)
	b.equal([]any{run.Solutions[0].F, run.Solutions[0].Arrays, run.Solutions[1].F, run.Solutions[1].Arrays}, "[[5 3] map[flow:[1 2 3]] [5 6] map[flow:[4 5 6]]]")
}
