package inverse_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/problems"
)

// searchedDesigns returns the last population of a textbook NSGA-III.
func searchedDesigns(t *testing.T, b problems.Benchmark, n int, seed uint64) (x [][]float64) {
	const generations = 100
	engine, err := paretogen.NewEngine(b.Problem, paretogen.Options{
		Seed: seed, Algorithm: paretogen.Algorithm{Core: "nsga3", Population: n, Operators: []string{"sbx"}, NoScreen: true},
	})
	for g := 0; g < generations && err == nil; g++ {
		var trials []moea.Trial
		if trials, err = engine.Ask(t.Context(), n); err == nil {
			err = engine.Evaluate(t.Context(), b, trials, moea.RunOptions{})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range engine.Population() {
		x = append(x, p.U) // these problems are posed on the unit box
	}
	return x
}

func objectivesAt(b problems.Benchmark, x [][]float64) (f [][]float64) {
	for _, design := range x {
		values, _ := b.Values(design)
		f = append(f, values)
	}
	return f
}

func asSourceTask(t *testing.T, target, source problems.Benchmark, x [][]float64) inverse.SourceTask {
	var solutions []moea.Solution
	for h, f := range objectivesAt(source, x) {
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: h + 1, X: x[h]}, Outcome: moea.Outcome{F: f}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(source.Problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	task, err := inverse.NewSourceTask(source.Name, target.Problem, archive)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// badSources returns two spoilt copies of a source. The unrelated one has its designs shuffled. The misleading
// one is as smooth as the original, but its objectives are rotated, so its designs belong elsewhere on the front.
func badSources(source inverse.SourceTask) []inverse.SourceTask {
	unrelated, misleading := source, source
	unrelated.X = lists.Pick(source.X, moea.NewRNG(1, 0).Perm(len(source.X)))
	rotated := func(w []float64) []float64 { return slices.Concat(w[1:], w[:1]) }
	misleading.W, misleading.F = lists.Map(source.W, rotated), lists.Map(source.F, rotated)
	return []inverse.SourceTask{unrelated, misleading}
}

// transferScore trains invtgp on the non-dominated designs, asks it for each point of the true front, and evaluates its answers.
func transferScore(t *testing.T, b problems.Benchmark, x, front [][]float64, sources ...inverse.SourceTask) (rmse, ratio float64) {
	x = lists.Pick(x, pareto.NonDominated(objectivesAt(b, x)))
	known := objectivesAt(b, x)
	projection := inverse.NewProjection(known)
	preferences := func(f [][]float64) (w [][]float64) {
		for _, row := range f {
			w = append(w, projection.Preference(row))
		}
		return w
	}
	model, data := inverse.Builtin()["invtgp"](), inverse.Dataset{W: preferences(known), X: x}
	points := lists.Map(known, func(f []float64) *moea.Point { return &moea.Point{F: f} })
	err := inverse.GiveSources(t.Context(), model, sources, projection, points, data)
	if err == nil {
		err = model.Fit(t.Context(), data)
	}
	if err == nil {
		x, err = model.Predict(t.Context(), preferences(front))
	}
	if err != nil {
		t.Fatal(err)
	}
	reached := objectivesAt(b, x)
	return indicator.RMSE(reached, front), indicator.IGDRatio(known, reached, front)
}

// The transfer study in examples/studies makes the same three checks at the thesis's sizes.
func TestTransferOnAThesisProblem(t *testing.T) {
	const sourceRows, targetRows, queries = 120, 60, 165
	b, err := problems.New("dtlz2a", problems.Size{Objectives: 4})
	if err != nil {
		t.Fatal(err)
	}
	var sources []inverse.SourceTask
	for k := 1; k <= 3; k++ {
		source, err := b.Source(k)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, asSourceTask(t, b, source, searchedDesigns(t, source, sourceRows, uint64(100+k))))
	}
	front, all, quarter := b.Front(queries), searchedDesigns(t, b, targetRows, 1), searchedDesigns(t, b, targetRows/4, 1)
	alone, aloneRatio := transferScore(t, b, all, front)
	helped, helpedRatio := transferScore(t, b, all, front, sources...)
	fewAlone, _ := transferScore(t, b, quarter, front)
	fewHelped, _ := transferScore(t, b, quarter, front, sources...)
	cut, cost := 1-fewHelped/fewAlone, math.Inf(-1)
	for _, bad := range badSources(sources[2]) {
		rmse, _ := transferScore(t, b, all, front, bad)
		cost = max(cost, rmse/alone-1)
	}
	t.Logf("IGD ratio %.2f -> %.2f; RMSE_f x100 %.2f -> %.2f; with a quarter of the rows %.2f -> %.2f (cut %.0f%%); a bad source costs %.1f%%",
		aloneRatio, helpedRatio, 100*alone, 100*helped, 100*fewAlone, 100*fewHelped, 100*cut, 100*cost)
	if helped >= alone || helpedRatio <= aloneRatio {
		t.Error("three sources do not beat none")
	}
	if cut < 0.3 {
		t.Error("with a quarter of the rows, three sources cut RMSE_f by less than 30%")
	}
	if cost > 0.05 {
		t.Error("a bad source costs more than 5%")
	}
}

// The target's results lie in one corner of the front, and the source is the same problem in other units.
func TestTransferHelpsBeyondAPartOfTheFront(t *testing.T) {
	b, err := problems.New("dtlz2", problems.Size{Objectives: 3, Variables: 4})
	if err != nil {
		t.Fatal(err)
	}
	part := slices.DeleteFunc(b.ParetoSet(100, 1), func(x []float64) bool { return x[0] > 0.4 || x[1] > 0.4 })
	front := b.Front(91)
	alone, _ := transferScore(t, b, part, front)
	for _, factor := range []float64{1, 1000} {
		source := asSourceTask(t, b, b, b.ParetoSet(300, 2))
		source.F = lists.Map(source.F, func(f []float64) []float64 { return []float64{factor * f[0], f[1] + factor - 1, f[2]} })
		if helped, _ := transferScore(t, b, part, front, source); helped > alone/2 {
			t.Errorf("with a factor of %v, the error is %.3g with the source and %.3g without", factor, helped, alone)
		}
	}
}
