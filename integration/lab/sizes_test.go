package lab_test

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen"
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

func TestEachLevelHasItsOwnLength(t *testing.T) {
	for _, flow := range []moea.Constraint{moea.Output("flow"), moea.Array("flow", 3)} {
		b := newBench(t)
		b.options.Algorithm = paretogen.Algorithm{}
		b.problem.Variables = append(b.problem.Variables, moea.Fidelity("mesh", moea.Level{Value: 2, Cost: 1}, moea.Level{Value: 3, Cost: 5}))
		b.problem.Constraints = []moea.Constraint{flow}
		b.check(runfile.Create(b.path, b.problem, 1, nil))
		call := func(x, mesh float64, values ...float64) lab.Result {
			arrays := map[string][]float64{"cost": {1}, "gain": {2}, "flow": values}
			return lab.Result{X: []float64{x, 1, mesh}, Outcome: moea.Outcome{Arrays: arrays}}
		}
		b.refuses(`"flow" is 3 here, but must be 2`, call(0.1, 2, 1, 2), call(0.2, 2, 1, 2, 3))
		b.equal(b.tell(false, call(0.1, 2, 1, 2)), "[1recorded]")
		b.equal(b.tell(false, call(0.2, 3, 1, 2, 3), call(0.3, 2, 1, 2)), "[2recorded 3recorded]")
		b.refuses(`"flow" is 2 here, but must be 3`, call(0.4, 3, 1, 2))
		b.refuses("must be 2, as in the study or in other results at this mesh", call(0.4, 2, 1, 2, 3))
	}
}
