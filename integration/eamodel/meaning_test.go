package eamodel_test

import (
	"context"
	"errors"
	"math"
	"math/rand"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A clamped genome is repaired by its evaluation, which also fills in a field.
type clamped struct {
	Genes weights
	Score float64
}

func (c *clamped) Evaluate() (float64, error) {
	for i, v := range c.Genes {
		c.Genes[i] = min(max(v, -0.5), 0.5)
	}
	c.Score, _ = c.Genes.Evaluate()
	return c.Score, nil
}
func (c *clamped) Mutate(rng *rand.Rand) { c.Genes.Mutate(rng) }
func (c *clamped) Crossover(g eaopt.Genome, rng *rand.Rand) {
	c.Genes.Crossover(g.(*clamped).Genes, rng)
}
func (c *clamped) Clone() eaopt.Genome { return &clamped{slices.Clone(c.Genes), c.Score} }

func newClamped(rng *rand.Rand) eaopt.Genome { return &clamped{Genes: newWeights(4)(rng).(weights)} }

func checkClamped(t *testing.T, individuals eaopt.Individuals) {
	t.Helper()
	for _, one := range individuals {
		c := one.Genome.(*clamped)
		if own, _ := c.Genes.Evaluate(); own != one.Fitness || c.Score != own {
			t.Fatalf("%+v has the fitness %v, and is listed with %v", c, own, one.Fitness)
		}
	}
}

func stockModels() map[string]eaopt.Model {
	three := eaopt.SelTournament{NContestants: 3}
	return map[string]eaopt.Model{
		"generational":      eaopt.NewDefaultGAConfig().Model,
		"steady state":      eaopt.ModSteadyState{Selector: three, MutRate: 0.5, CrossRate: 0.7},
		"keeping the best":  eaopt.ModSteadyState{Selector: three, KeepBest: true, MutRate: 0.5, CrossRate: 0.7},
		"down to size":      eaopt.ModDownToSize{NOffsprings: 6, SelectorA: three, SelectorB: eaopt.SelElitism{}, MutRate: 0.5, CrossRate: 0.7},
		"ring":              eaopt.ModRing{Selector: eaopt.SelElitism{}, MutRate: 0.2},
		"only by mutations": eaopt.ModMutationOnly{Strict: true},
	}
}

func TestGenomesAreAsEvaluateLeftThem(t *testing.T) {
	for name, model := range stockModels() {
		t.Run(name, func(t *testing.T) {
			ga := defaultGA(1)
			ga.Model, ga.PopSize, ga.HofSize, ga.NGenerations = model, 8, 3, 5
			ga.Callback = func(ga *eaopt.GA) { checkClamped(t, slices.Concat(ga.HallOfFame, ga.Populations[0].Individuals)) }
			if err := eamodel.Minimize(t.Context(), ga, newClamped, paretogen.Options{}); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// A sealed genome hides its genes from JSON.
type sealed struct{ inner *clamped }

func (s sealed) Evaluate() (float64, error)               { return s.inner.Evaluate() }
func (s sealed) Mutate(rng *rand.Rand)                    { s.inner.Mutate(rng) }
func (s sealed) Crossover(g eaopt.Genome, rng *rand.Rand) { s.inner.Crossover(g.(sealed).inner, rng) }
func (s sealed) Clone() eaopt.Genome                      { return sealed{s.inner.Clone().(*clamped)} }

func TestAResumedRunHasTheGenomesAsEvaluateLeftThem(t *testing.T) {
	for name, create := range map[string]factory{
		"from JSON": newClamped,
		"sealed":    func(rng *rand.Rand) eaopt.Genome { return sealed{newClamped(rng).(*clamped)} },
	} {
		path := filepath.Join(t.TempDir(), "ga.db")
		var bests []float64
		for range 2 {
			ga, store := defaultGA(1), runfile.At(path)
			ga.PopSize = 8
			if err := errors.Join(eamodel.Minimize(t.Context(), ga, create, paretogen.Options{Budget: 24, Store: store}), store.Close()); err != nil {
				t.Fatal(name, err)
			}
			if s, is := ga.HallOfFame[0].Genome.(sealed); is {
				ga.HallOfFame[0].Genome = s.inner
			}
			checkClamped(t, ga.HallOfFame)
			bests = append(bests, ga.HallOfFame[0].Fitness)
		}
		if stored, err := runfile.Read(path); err != nil || len(stored.Solutions) != 24 || bests[0] != bests[1] {
			t.Errorf("%s: the bests are %v, with %d results stored; %v", name, bests, len(stored.Solutions), err)
		}
	}
}

func TestNoMoreCallsThanTheProgramMade(t *testing.T) {
	p := program{create: newWeights(7)}
	for name, model := range stockModels() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// eaopt's own number of calls is random, so some seeds are added up.
			var calls [2]int
			for seed := range 3 {
				for side, changed := range []bool{false, true} {
					ga := defaultGA(seed)
					ga.Model, ga.PopSize, ga.NGenerations = model, 8, 12
					if _, steady := model.(eaopt.ModSteadyState); steady {
						ga.NGenerations = 100
					}
					trace, err := p.run(t.Context(), ga, math.MaxInt, changed)
					if err != nil {
						t.Fatal(err)
					}
					calls[side] += trace.calls
				}
			}
			if calls[1] > calls[0] || calls[1] < calls[0]*2/3 {
				t.Errorf("%d calls, where the program made %d", calls[1], calls[0])
			}
		})
	}
}

// byLength is a user's selector, which reads the genomes.
type byLength struct{ eaopt.SelTournament }

func (s byLength) Apply(n uint, all eaopt.Individuals, rng *rand.Rand) (eaopt.Individuals, []int, error) {
	if len(all[0].Genome.(*clamped).Genes) == 0 {
		return nil, nil, errors.New("no genes")
	}
	return s.SelTournament.Apply(n, all, rng)
}

func TestAModelThatReadsItsGenomesStillRuns(t *testing.T) {
	ga := defaultGA(1)
	ga.Model = eaopt.ModGenerational{Selector: byLength{eaopt.SelTournament{NContestants: 2}}, MutRate: 0.5, CrossRate: 0.7}
	ga.PopSize, ga.NGenerations = 8, 4
	var first float64
	ga.Callback = func(ga *eaopt.GA) { first = max(first, ga.HallOfFame[0].Fitness) }
	if err := eamodel.Minimize(t.Context(), ga, newClamped, paretogen.Options{}); err != nil || ga.HallOfFame[0].Fitness >= first {
		t.Errorf("the best went from %v to %v; %v", first, ga.HallOfFame[0].Fitness, err)
	}
	checkClamped(t, ga.HallOfFame)
}

// A watched model is the inverse GP, and counts its fits to noisy designs and to others.
type watched struct {
	inverse.Model
	noisy, clean *atomic.Int64
}

func (w watched) Fit(ctx context.Context, data inverse.Dataset) error {
	if data.Noise > 0 {
		w.noisy.Add(1)
	} else {
		w.clean.Add(1)
	}
	return w.Model.Fit(ctx, data)
}

func watchedModels() (w watched, models inverse.Catalog) {
	w = watched{noisy: new(atomic.Int64), clean: new(atomic.Int64)}
	return w, inverse.Catalog{"mine": func() inverse.Model { return watched{new(inverse.GP), w.noisy, w.clean} }}
}

func TestTheResultHasTheUsersModels(t *testing.T) {
	w, models := watchedModels()
	s := vectorSetup(paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true, Models: models})
	result, err := s.mustRun(t, newGA(t, 1, 10, 2), newLab(twoWells)).Result()
	if err != nil {
		t.Fatal(err)
	}
	advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{Model: "mine"})
	if err == nil {
		_, err = advisor.Answer(t.Context(), inverse.Query{Near: map[string]float64{"f1": 0.06, "f2": 0.06}})
	}
	if err != nil || w.clean.Load() == 0 {
		t.Errorf("the model was fitted %d times; %v", w.clean.Load(), err)
	}
}

// typedNowAndThen is a user's model that reads the genomes in every third generation.
type typedNowAndThen struct{ eaopt.Model }

func (m typedNowAndThen) Apply(pop *eaopt.Population) error {
	if pop.Generations%3 == 2 && len(pop.Individuals[0].Genome.(*clamped).Genes) == 0 {
		return errors.New("no genes")
	}
	return m.Model.Apply(pop)
}

var unscreened = paretogen.Options{Algorithm: paretogen.Algorithm{NoScreen: true}}

func TestAModelThatLaterReadsItsGenomesStillRuns(t *testing.T) {
	ga := defaultGA(1)
	ga.Model, ga.NGenerations = typedNowAndThen{ga.Model}, 6
	if err := eamodel.Minimize(t.Context(), ga, newClamped, unscreened); err != nil || ga.Generations != 6 {
		t.Errorf("the run ended in generation %d; %v", ga.Generations, err)
	}
	checkClamped(t, ga.Populations[0].Individuals)
}

func TestACallbackMayChangeTheModelAndBringADesign(t *testing.T) {
	ga, trace := defaultGA(1), &trace{}
	ga.Callback = func(ga *eaopt.GA) {
		model := ga.Model.(eaopt.ModGenerational)
		model.MutRate *= 0.9
		if ga.Model = model; ga.Generations == 2 {
			best := eaopt.NewIndividual(traced{weights{0, math.Sin(1)}, trace}, ga.RNG)
			best.Fitness, best.Evaluated = 0, true
			ga.Populations[0].Individuals[5] = best
		}
	}
	options := unscreened
	options.Budget = 150
	err := eamodel.Minimize(t.Context(), ga, func(rng *rand.Rand) eaopt.Genome { return traced{newWeights(2)(rng), trace} }, options)
	if err != nil || trace.calls != 150 || ga.HallOfFame[0].Fitness != 0 {
		t.Errorf("%d calls gave %v; %v", trace.calls, ga.HallOfFame, err)
	}

	ga = newGA(t, 1, 4, 3)
	ga.Callback = func(ga *eaopt.GA) { ga.Model = eaopt.ModMutationOnly{} }
	_, err = opaqueSetup().run(t, ga, newLab(twoWells))
	wantError(t, err, "a callback has replaced ga.Model")
}

// A scaled genome turns itself into other units when it is evaluated.
type scaled []float64

func (s scaled) Evaluate() (float64, error) {
	s[0] = 10 + s[0]
	return s[0], nil
}
func (s scaled) Mutate(rng *rand.Rand)              { s[0] = rng.Float64() }
func (s scaled) Crossover(eaopt.Genome, *rand.Rand) {}
func (s scaled) Clone() eaopt.Genome                { return slices.Clone(s) }

func TestAGenomeThatLeavesItsBoundsInEvaluateIsKeptAsItWas(t *testing.T) {
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("a", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("f")}}
	ga, model := newGA(t, 1, 4, 3), newModel(t, problem, paretogen.Options{Algorithm: textbook})
	err := ga.Minimize(model.Attach(t.Context(), ga, func(rng *rand.Rand) eaopt.Genome { return scaled{rng.Float64()} }))
	if best := ga.HallOfFame[0]; err != nil || 10+best.Genome.(scaled)[0] != best.Fitness {
		t.Errorf("the best is %v; %v", best, err)
	}
}
