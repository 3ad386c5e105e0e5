package main

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// A task is a problem whose objectives are all minimised, with the means to evaluate it.
type task struct {
	moea.Problem
	moea.Evaluator
}

func taskOf(b problems.Benchmark) task { return task{b.Problem, b} }

// benchmark returns a built-in problem, with its optimum moved off the centre if asked.
func benchmark(name string, size problems.Size, shifted bool) (problems.Benchmark, error) {
	b, err := problems.New(name, size)
	if err != nil || !shifted {
		return b, err
	}
	return b.Shifted(1)
}

func textbook(core string, population int) paretogen.Algorithm {
	return paretogen.Algorithm{Core: core, Population: population, Operators: []string{"sbx"}, NoScreen: true}
}

// evaluate returns an archive of the designs, in their order.
func (t task) evaluate(ctx context.Context, designs [][]float64) (*moea.Archive, error) {
	solutions := make([]moea.Solution, len(designs))
	for i, x := range designs {
		trial := moea.Trial{ID: i + 1, X: x}
		outcome, err := t.Evaluate(ctx, trial)
		if err != nil {
			return nil, err
		}
		solutions[i] = moea.Solution{Trial: trial, Outcome: outcome, Status: moea.OK}
	}
	return moea.NewArchive(t.Problem, solutions...)
}

// evolve returns the population after some generations. A long run passes
// its population to a new engine now and then, so that the archive stays small.
func (t task) evolve(ctx context.Context, options paretogen.Options, generations int) ([]moea.KnownDesign, error) {
	const leg = 300
	for ; generations > 0; generations, options.Seed = generations-leg, options.Seed+1000 {
		engine, err := paretogen.NewEngine(t.Problem, options)
		for g := 0; g < min(generations, leg) && err == nil; g++ {
			var trials []moea.Trial
			if trials, err = engine.Ask(ctx, options.Algorithm.Population); err == nil {
				err = engine.Evaluate(ctx, t, trials, moea.RunOptions{})
			}
		}
		if err != nil {
			return nil, err
		}
		options.Start = nil
		for _, p := range engine.Population() {
			s, _ := engine.Archive().Solution(p.ID)
			options.Start = append(options.Start, moea.KnownDesign{X: s.X, F: s.F})
		}
	}
	return options.Start, nil
}

// survivors returns the last population of a textbook NSGA.
func (t task) survivors(ctx context.Context, core string, n, generations int, seed uint64) (designs [][]float64, err error) {
	last, err := t.evolve(ctx, paretogen.Options{Seed: seed, Algorithm: textbook(core, n)}, generations)
	for _, d := range last {
		designs = append(designs, d.X)
	}
	return designs, err
}

// converged returns the designs with their distance variables at the optimum, which changes only how far they are from the front.
func converged(b problems.Benchmark, designs [][]float64) (moved [][]float64) {
	positions, optimum := len(b.Objectives)-1, b.ParetoSet(1, 1)[0]
	for _, x := range designs {
		moved = append(moved, slices.Concat(x[:positions], optimum[positions:]))
	}
	return moved
}

// asSource returns some designs of t as a source for the target.
func (t task) asSource(ctx context.Context, target task, designs [][]float64) (inverse.SourceTask, error) {
	archive, err := t.evaluate(ctx, designs)
	if err != nil {
		return inverse.SourceTask{}, err
	}
	return inverse.NewSourceTask(t.Name, target.Problem, archive)
}

// An exam asks a model that has learnt from some designs for points of the true front.
type exam struct {
	task
	seed    uint64
	known   [][]float64 // the training designs
	sources []inverse.SourceTask
	wishes  [][]float64
	truth   [][]float64 // the wishes' designs, or nil
}

// examOf returns an exam whose wishes are the objectives of the true designs.
func examOf(ctx context.Context, t task, known, truth [][]float64, seed uint64) (exam, error) {
	archive, err := t.evaluate(ctx, truth)
	if err != nil {
		return exam{}, err
	}
	return exam{task: t, seed: seed, known: known, wishes: moea.Objectives(archive.Points()), truth: truth}, nil
}

// fewer keeps n of the wishes, at even steps.
func (e exam) fewer(n int) exam {
	kept := make([]int, min(n, len(e.wishes)))
	for i := range kept {
		kept[i] = i * len(e.wishes) / len(kept)
	}
	if e.wishes = pick(e.wishes, kept); e.truth != nil {
		e.truth = pick(e.truth, kept)
	}
	return e
}

// sit has a model answer the wishes, and evaluates its answers. It adds the measures
// of Tan (2024) to the tally, as "x LABEL" and "f LABEL" for RMSE and "ratio LABEL" for the IGD ratio.
func (e exam) sit(ctx context.Context, model, label string, t tally) error {
	archive, err := e.evaluate(ctx, e.known)
	if err != nil {
		return err
	}
	var designs [][]float64
	if model == inverse.Auto {
		designs, err = e.query(ctx, archive)
	} else {
		designs, err = e.predict(ctx, inverse.Builtin()[model](), archive)
	}
	if err != nil {
		return err
	}
	answers, err := e.evaluate(ctx, designs)
	if err != nil {
		return err
	}
	reached := moea.Objectives(answers.Points())
	t.add("f "+label, indicator.RMSE(reached, e.wishes))
	t.add("ratio "+label, indicator.IGDRatio(moea.Objectives(moea.Best(archive.Points())), reached, e.wishes))
	if e.truth != nil {
		t.add("x "+label, indicator.RMSE(designs, e.truth))
	}
	return nil
}

// predict returns a model's own designs, with no refinement, as the papers take them.
func (e exam) predict(ctx context.Context, model inverse.Model, archive *moea.Archive) ([][]float64, error) {
	front := moea.Best(archive.Points())
	projection := inverse.NewProjection(moea.Objectives(front))
	var preferences [][]float64
	for _, f := range e.wishes {
		preferences = append(preferences, projection.Preference(f))
	}
	data := inverse.NewDataset(archive.Space(), projection, front, e.seed)
	if err := inverse.GiveSources(ctx, model, e.sources, projection, front, data); err != nil {
		return nil, err
	}
	return fitAndPredict(ctx, model, archive.Space(), data, preferences)
}

func fitAndPredict(ctx context.Context, model inverse.Model, space *moea.Space, data inverse.Dataset, at [][]float64) ([][]float64, error) {
	if err := model.Fit(ctx, data); err != nil {
		return nil, err
	}
	designs, err := model.Predict(ctx, at)
	for q, features := range designs {
		designs[q] = space.Decode(space.FromFeatures(features))
	}
	return designs, err
}

// query returns the answers of `paretogen query --near`.
func (e exam) query(ctx context.Context, archive *moea.Archive) (designs [][]float64, err error) {
	advisor, err := answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{Seed: e.seed, Sources: e.sources})
	if err != nil {
		return nil, err
	}
	for _, f := range e.wishes {
		near := map[string]float64{}
		for i, objective := range e.Objectives {
			near[objective.Name] = f[i]
		}
		answer, err := advisor.Answer(ctx, inverse.Query{Near: near})
		if err != nil {
			return nil, err
		}
		designs = append(designs, answer.X)
	}
	return designs, nil
}

// sitAll examines each model under its name. The default's answers cost far more, so it
// gets only some of the wishes, and then no IGD ratio, which grows with their number.
func (e exam) sitAll(ctx context.Context, models []string, defaultWishes int, t tally) error {
	for _, model := range models {
		own := e
		if model == inverse.Auto {
			own = e.fewer(defaultWishes)
		}
		if err := own.sit(ctx, model, model, t); err != nil {
			return err
		}
		if len(own.wishes) < len(e.wishes) {
			delete(t, "ratio "+model)
		}
	}
	return nil
}

func modelName(word string) (string, error) {
	return oneOf(slices.Concat(inverse.Builtin().Names(), []string{inverse.Auto})...)(word)
}

// seedsUpTo returns 1 to n.
func seedsUpTo(n int) []uint64 {
	seeds := make([]uint64, n)
	for i := range seeds {
		seeds[i] = uint64(i + 1)
	}
	return seeds
}

// pick returns the items at some positions.
func pick[T any](items []T, positions []int) (picked []T) {
	for _, at := range positions {
		picked = append(picked, items[at])
	}
	return picked
}
