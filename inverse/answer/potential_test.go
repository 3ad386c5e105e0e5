package answer_test

import (
	"context"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// countingModel is the default model without its optional abilities, and counts the calls of Predict.
type countingModel struct {
	surrogate.Posterior
	calls *atomic.Int64
}

func (m countingModel) Fit(ctx context.Context, data surrogate.Data) (surrogate.Posterior, error) {
	posterior, err := surrogate.GP{}.Fit(ctx, data)
	if err != nil {
		return nil, err
	}
	m.Posterior = posterior
	return struct {
		countingModel
		surrogate.Warped
	}{m, posterior.(surrogate.Warped)}, nil
}

func (m countingModel) Predict(x [][]float64) (mean, sd []float64) {
	m.calls.Add(1)
	return m.Posterior.Predict(x)
}

func TestALimitThatRulesOutNothingAddsNoDescent(t *testing.T) {
	model := countingModel{calls: new(atomic.Int64)}
	advisor := advise(t, bowlArchive(t), inverse.AdvisorOptions{Surrogate: model})
	calls := func(q inverse.Query) float64 {
		model.calls.Store(0)
		ask(t, advisor, q)
		return float64(model.calls.Load())
	}
	objective, variable := bowl.Objectives[0].Name, bowl.Variables[1]
	free := calls(inverse.Query{Best: objective})
	limited := calls(inverse.Query{Best: objective, AtMost: map[string]float64{variable.Name: 0.99 * variable.Max}})
	if limited > 1.15*free {
		t.Errorf("%v predictions with the limit, and %v without", limited, free)
	}
}

func TestANoteSaysWhatALimitFarFromTheEvaluationsMightAllow(t *testing.T) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1)},
		Objectives:  []moea.Objective{moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.Output("power")},
	}
	designs := [][]float64{{0}, {0.04}, {0.08}, {0.12}, {0.88}, {0.92}, {0.96}, {1}}
	archive := evaluateAll(t, problem, func(x []float64) (f, g []float64) {
		return []float64{1 + x[0]}, []float64{x[0] + 0.05*math.Sin(60*x[0])}
	}, designs)
	got := ask(t, advise(t, archive, inverse.AdvisorOptions{}), inverse.Query{AtLeast: map[string]float64{"power": 0.5}})
	if got.X[0] < 0.55 || !strings.Contains(got.Note, "mass might reach about 1.") {
		t.Errorf("got %+v", got)
	}
}
