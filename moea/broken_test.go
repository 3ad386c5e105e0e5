package moea_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

var unlicensed = moea.Func(func(context.Context, []float64) (f, g []float64, err error) {
	return nil, nil, errors.New("no licence")
})

func TestMendedEvaluatorGetsTheWholeOfAFiniteSpace(t *testing.T) {
	for _, size := range []int{6, 12} {
		config := textbook(20, 100)
		config.Problem.Variables, config.Store = []moea.Variable{moea.Int("n", 1, size)}, &memoryStore{}
		if _, err := newEngine(t, config).Run(t.Context(), unlicensed, moea.RunOptions{}); err == nil {
			t.Fatal("a run of failures succeeded")
		}
		if archive, stop := finish(t, config, moea.Func(bowls), moea.RunOptions{}); len(archive.Points()) != size || stop != runner.SpaceExhausted {
			t.Errorf("%d of %d designs have a result; stop %q", len(archive.Points()), size, stop)
		}
	}
}

func TestResumingWithABrokenEvaluatorStopsToo(t *testing.T) {
	config := textbook(8, 12)
	config.Store = &memoryStore{}
	finish(t, config, moea.Func(bowls), moea.RunOptions{})
	config.Budget = 80
	engine := newEngine(t, config)
	_, err := engine.Run(t.Context(), unlicensed, moea.RunOptions{})
	if _, stopped := errors.AsType[*moea.AllFailedError](err); !stopped || engine.Archive().Calls() != 12 {
		t.Errorf("got %v with %d calls charged, want a stop with 12", err, engine.Archive().Calls())
	}
}

func TestFineStepsOnLargeValuesAreValid(t *testing.T) {
	config := textbook(10, 40)
	config.Problem.Variables = []moea.Variable{{Name: "hertz", Min: 2.4e9, Max: 2.5e9, Step: 0.1}, {Name: "cost", Max: 1e9, Step: 0.01}}
	if archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{}); len(archive.Points()) != 40 {
		t.Errorf("%d results, want 40", len(archive.Points()))
	}
}

func TestAnOperatorsLabelCannotEscapeTheBudget(t *testing.T) {
	config := textbook(4, 12)
	config.Operator = moea.OperatorFunc(func(g *moea.Generation, _ []moea.Member, _ int) ([]moea.Candidate, error) {
		if g.Index > 10 {
			return nil, errors.New("the run is past its budget")
		}
		return []moea.Candidate{{U: g.Space.LatinHypercube(1, g.RNG)[0], Operator: moea.ImportedOperator}}, nil
	})
	if archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{}); len(archive.Solutions()) != 12 {
		t.Errorf("%d evaluations, want 12", len(archive.Solutions()))
	}
}

func TestMisshapenStartingResultIsRefused(t *testing.T) {
	config := textbook(4, 12)
	config.Start = []moea.KnownDesign{{X: []float64{0, 0, 0}, F: []float64{1}}}
	if _, err := moea.NewEngine(config); err == nil || !strings.Contains(err.Error(), "starting design 1: got 1 objective") {
		t.Errorf("got %v", err)
	}
}
