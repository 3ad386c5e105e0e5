package lab_test

import (
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/moea"
)

func TestASuggestedDesignIsToldInAnotherCase(t *testing.T) {
	b := newBench(t)
	b.options.Algorithm = paretogen.Algorithm{}
	b.problem.Variables = append(b.problem.Variables, moea.ByCase(moea.Catalogue("load", 1, 2)))
	trial := b.suggest(1)[0]
	other := 3 - trial.X[2]
	told := result(trial.ID, nil, 5, 6)
	told.Context = map[string]float64{"x": 0.5}
	b.refuses(`"x" is neither a key of the cases nor the fidelity`, told)

	told.Context = map[string]float64{"load": other}
	receipts, err := lab.Tell(b.path, []lab.Result{told}, false)
	b.check(err)
	x := b.run().Solutions[0].X
	if !receipts[0].Altered || x[0] != trial.X[0] || x[2] != other {
		t.Errorf("%v became %v, with %+v", trial.X, x, receipts[0])
	}
	b.equal(b.tell(false, told), "[1known]")
}
