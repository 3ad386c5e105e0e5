package eamodel_test

import (
	"context"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// scalar is an eaopt genome as it was before this package.
type scalar []int

func (g scalar) Evaluate() (float64, error)         { return float64(g[0]), nil }
func (g scalar) Mutate(rng *rand.Rand)              { g[rng.Intn(len(g))] += rng.Intn(7) - 3 }
func (g scalar) Crossover(eaopt.Genome, *rand.Rand) {}
func (g scalar) Clone() eaopt.Genome                { return slices.Clone(g) }

// counts is a slice of int with several objectives.
type counts []int

func (g counts) Evaluate() (float64, error)         { return scalar(g).Evaluate() }
func (g counts) Mutate(rng *rand.Rand)              { scalar(g).Mutate(rng) }
func (g counts) Crossover(eaopt.Genome, *rand.Rand) {}
func (g counts) Clone() eaopt.Genome                { return slices.Clone(g) }

func (g counts) Objectives(context.Context) (f, c []float64, err error) {
	return []float64{float64(g[0] + g[1]), float64(g[1] - g[0])}, nil, nil
}

// forgetful loses what SetVector writes, since the receiver is a copy.
type forgetful struct{ counts }

func (g forgetful) Clone() eaopt.Genome { return forgetful{slices.Clone(g.counts)} }
func (g forgetful) Vector() []float64   { return []float64{float64(g.counts[0]), float64(g.counts[1])} }
func (g forgetful) SetVector([]float64) {}

// withFunc is never deeply equal to anything.
type withFunc struct {
	counts
	fn func()
}

func (g withFunc) Clone() eaopt.Genome { return withFunc{slices.Clone(g.counts), g.fn} }

type keyed struct{ withFunc }

func (g keyed) Clone() eaopt.Genome { return keyed{g.withFunc.Clone().(withFunc)} }
func (g keyed) Key() string         { return fmt.Sprint(g.counts) }

func always(g eaopt.Genome) factory { return func(*rand.Rand) eaopt.Genome { return g.Clone() } }

func withVariables(variables ...moea.Variable) moea.Problem {
	p := bare()
	p.Variables = variables
	return p
}

func TestGenomesOfInts(t *testing.T) {
	for name, c := range map[string]struct {
		problem moea.Problem
		genome  eaopt.Genome
		read    func(eaopt.Genome) counts
	}{
		"slice": {withVariables(moea.Int("a", 0, 9), moea.Int("b", 0, 9)), counts{4, 4}, func(g eaopt.Genome) counts { return g.(counts) }},
		"keyed": {bare(), keyed{withFunc{counts{4, 4}, func() {}}}, func(g eaopt.Genome) counts { return g.(keyed).counts }},
	} {
		ga, model := newGA(t, 1, 5, 3), newModel(t, c.problem, paretogen.Options{})
		if err := ga.Minimize(model.Attach(t.Context(), ga, always(c.genome))); err != nil {
			t.Fatal(name, err)
		}
		seen := map[[2]int]bool{}
		for _, s := range model.Evaluations() {
			g := c.read(s.Genome)
			if seen[[2]int(g)] = true; s.F[0] != float64(g[0]+g[1]) || s.X != nil && s.X[0] != float64(g[0]) {
				t.Errorf("%s: the genome %v is on record as %v", name, g, s.Solution)
			}
		}
		if len(seen) != 16 || len(model.Evaluations()) != 16 {
			t.Errorf("%s: %d evaluations of %d designs, want one founder and 15 children", name, len(model.Evaluations()), len(seen))
		}
	}
}

func TestUnsuitableGenomesAreRefused(t *testing.T) {
	ints := withVariables(moea.Int("a", 0, 9), moea.Int("b", 0, 9))
	for want, c := range map[string]struct {
		problem moea.Problem
		genomes factory
	}{
		"scalar needs the method Objectives": {bare(), always(scalar{1, 2})},
		"the problem has no variables":       {bare(), newLab(twoWells).vectors(3)},
		"give it the methods Vector":         {bounded(), newLab(twoWells).opaques(3)},
		"2 values for 3 variables":           {bounded(), newLab(twoWells).vectors(2)},
		"give it the method Key":             {bare(), always(withFunc{counts{1, 2}, func() {}})},
		"SetVector must store exact values":  {ints, always(forgetful{counts{1, 2}})},
		"an int gene needs an integer":       {withVariables(moea.Real("a", 0, 9), moea.Real("b", 0, 9)), always(counts{1, 2})},
	} {
		ga, model := newGA(t, 1, 4, 2), newModel(t, c.problem, paretogen.Options{})
		wantError(t, ga.Minimize(model.Attach(t.Context(), ga, c.genomes)), want)
		if n := len(model.Evaluations()); n > 0 {
			t.Errorf("%d designs were evaluated before the refusal %q", n, want)
		}
	}
}

func TestFirstDesignsAreCheckedBeforeAnyEvaluation(t *testing.T) {
	for _, bad := range []float64{1.5, math.NaN()} {
		ga, model, l, made := newGA(t, 2, 5, 2), newModel(t, bounded(), paretogen.Options{}), newLab(twoWells), 0
		ga.ParallelEval = true
		err := ga.Minimize(model.Attach(t.Context(), ga, func(rng *rand.Rand) eaopt.Genome {
			g := l.vectors(3)(rng)
			if made++; made == 9 {
				valuesOf(g)[1] = bad
			}
			return g
		}))
		wantError(t, err, fmt.Sprintf(`population 2, individual 4: variable "b": %v is outside [0, 1]`, bad))
		if len(l.calls) > 0 {
			t.Errorf("%d designs were evaluated", len(l.calls))
		}
	}
}

func TestUnsuitableOptionsAreRefused(t *testing.T) {
	operators := func(names ...string) paretogen.Options {
		return paretogen.Options{Algorithm: paretogen.Algorithm{Operators: names}}
	}
	clash := paretogen.Algorithm{Custom: map[string]moea.Operator{"genome": moea.OperatorFunc(nil)}}
	for want, c := range map[string]struct {
		problem moea.Problem
		options paretogen.Options
	}{
		`operator "invgp" needs a genome that is a vector`: {bare(), operators("genome", "invgp")},
		"option Start needs a genome that is a vector":     {bare(), paretogen.Options{Start: []moea.KnownDesign{{}}}},
		`"sbz" is unknown`:        {bounded(), operators("sbz")},
		`"nsga4" is unknown`:      {bare(), paretogen.Options{Algorithm: paretogen.Algorithm{Core: "nsga4"}}},
		"there are no objectives": {moea.Problem{}, paretogen.Options{}},
		"option Async":            {bounded(), paretogen.Options{Async: true}},
		"options Stop":            {bounded(), paretogen.Options{Stop: moea.Stop{Stalled: 50}}},
		"option Retries":          {bounded(), paretogen.Options{Retries: 1}},
		"option Drain":            {bounded(), paretogen.Options{Drain: make(chan struct{})}},

		"rename the custom operator": {bounded(), paretogen.Options{Algorithm: clash}},
	} {
		_, err := eamodel.New(c.problem, c.options)
		wantError(t, err, want)
	}
}

func TestForgottenStepsAreErrors(t *testing.T) {
	const attach = "ga.Minimize(model.Attach("
	genomes := always(counts{1, 2})
	ga, model := newGA(t, 1, 4, 2), newModel(t, bare(), paretogen.Options{})

	ga.Model = model
	wantError(t, ga.Minimize(genomes), attach)
	attached := model.Attach(t.Context(), ga, genomes)
	if err := ga.Minimize(attached); err != nil {
		t.Fatal(err)
	}
	_, err := model.Query(t.Context(), inverse.Query{Best: "f1"})
	wantError(t, err, "queries need a genome that is a vector")
	wantError(t, ga.Minimize(genomes), attach)
	wantError(t, newGA(t, 1, 4, 2).Minimize(attached), attach)
	model.MutRate = math.NaN()
	wantError(t, ga.Minimize(attached), "MutRate NaN")
	ga.Model = eaopt.NewDefaultGAConfig().Model
	wantError(t, ga.Minimize(attached), attach)
	wantError(t, ga.Minimize(new(eamodel.Model).Attach(t.Context(), ga, genomes)), "with New")

	model = newModel(t, bounded(), paretogen.Options{Algorithm: paretogen.Algorithm{Population: 50}})
	_, err = model.Query(t.Context(), inverse.Query{Best: "f1"})
	wantError(t, err, "nothing is evaluated yet")
	wantError(t, ga.Minimize(model.Func(twoWells)), attach)
	wantError(t, ga.Minimize(model.Attach(t.Context(), ga, model.Func(twoWells))), "Population is 50 but the GA's PopSize is 4")
}
