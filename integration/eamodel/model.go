package eamodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// GenomeOperator names the genome's own Crossover and Mutate in
// Algorithm.Operators. If that list is empty, it joins the default operators.
const GenomeOperator = "genome"

var errNotAttached = errors.New("eamodel: the GA is not attached; call ga.Minimize(model.Attach(ctx, ga, newGenome)) " +
	"and leave ga.Model as Attach sets it")

// A Model is an eaopt.Model for several objectives. It serves one Minimize at a
// time, and holds the results of the latest. Read them in the GA's Callback or
// EarlyStop, or once Minimize has returned, with or without an error.
type Model struct {
	// CrossRate and MutRate are the chances that [GenomeOperator] calls Crossover
	// on a pair and Mutate on a child. New sets them to eaopt's defaults, 0.7 and
	// 0.5. A child of no crossover is always mutated, since it would be a copy.
	CrossRate, MutRate float64
	// TrustVariables says that any values within the variables' bounds make a valid
	// design. Otherwise a genome is refused, before any evaluation, if its first
	// populations and its own methods show that it is a permutation or the like.
	TrustVariables bool

	problem moea.Problem
	options paretogen.Options
	// unshaped says that the first result shows how many outputs the problem has.
	unshaped bool
	// program is the model that the GA had before Minimize, or nil.
	program   eaopt.Model
	selection moea.Selection
	run       *run
	runs      int
}

var _ eaopt.Model = (*Model)(nil)

// New returns a model for a problem. Without variables, the genome's own
// Crossover and Mutate make all offspring, and the surrogate chooses among them.
//
// The options reach each island's engine. The population is the GA's PopSize;
// Budget and Workers hold for all islands together; and a Seed other than 0
// replaces the GA's RNG. Workers, if 0, follows the GA's ParallelEval. The
// Observer hears of evaluations when their generation ends, and must not call
// the Model. Async, Stop, Notify, Drain and Retries are refused.
func New(problem moea.Problem, options paretogen.Options) (*Model, error) {
	m := &Model{CrossRate: 0.7, MutRate: 0.5, problem: problem, options: options}
	if err := m.configure(); err != nil {
		return nil, fmt.Errorf("eamodel: %w", err)
	}
	return m, nil
}

func (m *Model) configure() error {
	switch o := m.options; {
	case len(m.problem.Rules)+len(m.problem.Mixtures) > 0:
		return errors.New("rules and mixtures do not apply, since eaopt's genomes are made without them; use paretogen.Optimize")
	case m.problem.Noisy:
		return errors.New("a noisy problem does not apply, since each design is evaluated once and ranked as measured; use paretogen.Optimize")
	case o.Async:
		return errors.New("option Async does not apply, since eaopt runs in generations")
	case o.Stop != moea.Stop{} || o.Notify != nil:
		return errors.New("options Stop and Notify do not apply; use the GA's EarlyStop, and wait out an outage inside Objectives")
	case o.Drain != nil:
		return errors.New("option Drain does not apply; use the GA's EarlyStop, or cancel the context")
	case o.Retries != 0:
		return errors.New("option Retries does not apply, since each design is evaluated once; retry inside Objectives")
	case o.Algorithm.Custom[GenomeOperator] != nil:
		return fmt.Errorf("the operator name %q stands for the genome's own methods; rename the custom operator", GenomeOperator)
	}
	if !m.hasVariables() {
		if err := checkWithoutVariables(m.options); err != nil {
			return err
		}
	}
	return m.chooseSelection()
}

func (m *Model) chooseSelection() error {
	problem, options := m.problem, m.engineOptions(nil)
	if !m.hasVariables() {
		// A stand-in lets the engine check all the rest.
		problem.Variables = []moea.Variable{moea.Real("(genome)", 0, 1)}
	}
	engine, err := paretogen.NewEngine(problem, options)
	if err != nil {
		return err
	}
	m.selection = engine.Selection()
	return nil
}

// checkWithoutVariables refuses every option but those known to work on an
// opaque genome, so that none is ignored.
func checkWithoutVariables(o paretogen.Options) error {
	const fix = "needs a genome that is a vector; list the problem's variables with their bounds"
	for _, name := range o.Algorithm.Operators {
		if name != GenomeOperator {
			return fmt.Errorf("operator %q %s", name, fix)
		}
	}
	if core := o.Algorithm.Core; breedsItself(core) {
		return fmt.Errorf("core %q %s", core, fix)
	}
	usable := []string{"Seed", "Workers", "Budget", "Timeout", "Store", "Algorithm", "Effort", "Surrogate", "Core", "Population", "Batch", "Operators", "NoScreen"}
	for _, v := range []reflect.Value{reflect.ValueOf(o), reflect.ValueOf(o.Algorithm)} {
		for field, value := range v.Fields() {
			if !value.IsZero() && !slices.Contains(usable, field.Name) {
				return fmt.Errorf("option %s %s", field.Name, fix)
			}
		}
	}
	return nil
}

// breedsItself reports whether a core is a whole algorithm, which takes no operators.
func breedsItself(core string) bool { return core == "immoea" || core == "rfiea" || core == "dvl" }

func (m *Model) hasVariables() bool { return len(m.problem.Variables) > 0 }

// Validate checks the model's fields.
func (m *Model) Validate() error {
	if m.selection == nil {
		return errors.New("eamodel: make the Model with New")
	}
	if !(m.CrossRate >= 0 && m.CrossRate <= 1 && m.MutRate >= 0 && m.MutRate <= 1) {
		return fmt.Errorf("eamodel: CrossRate %v and MutRate %v must both lie in [0, 1]", m.CrossRate, m.MutRate)
	}
	return nil
}

// Attach makes m the GA's Model, and returns the factory to pass to ga.Minimize
// in place of newGenome. Each Minimize starts afresh. It chains the Callback and
// EarlyStop that the GA then has, and returns ctx's error once ctx ends.
func (m *Model) Attach(ctx context.Context, ga *eaopt.GA, newGenome func(*rand.Rand) eaopt.Genome) func(*rand.Rand) eaopt.Genome {
	ga.Model = m
	seed, reseed := int64(m.options.Seed), m.options.Seed != 0 || m.options.Store != nil
	if seed == 0 && reseed {
		seed = ga.RNG.Int63()
	}
	var stored *replay
	var failure error
	if m.options.Store != nil {
		if stored, failure = openReplay(m.options.Store, seed, newLedger(m.problem)); failure == nil {
			seed = stored.seed
		}
	}
	if reseed {
		ga.RNG = rand.New(rand.NewSource(seed))
	}
	return func(rng *rand.Rand) eaopt.Genome {
		genome := newGenome(rng)
		// Minimize makes empty populations, then fills them in order, each from a generator of its own.
		filling := slices.IndexFunc(ga.Populations, func(p eaopt.Population) bool { return p.RNG == nil })
		if filling < 0 {
			return &deferred{Genome: genome, evaluate: func() error { return errNotAttached }}
		}
		if filling == 0 && (m.run == nil || m.run.islandOf(rng) == nil) {
			m.begin(ctx, ga, newGenome)
			if m.run.replay, m.run.failure = stored, failure; stored != nil {
				stored.run, failure = m.run, errors.New("a Store serves one Minimize; call Attach again for the next")
			}
		}
		return m.run.enlist(genome, rng)
	}
}

// begin starts a run, and hooks it into the GA. The hooks of earlier runs stay
// in the chain, where the user's own may wrap them, but only pass calls on.
func (m *Model) begin(ctx context.Context, ga *eaopt.GA, newGenome func(*rand.Rand) eaopt.Genome) {
	m.runs++
	m.run = &run{Model: m, ctx: ctx, ga: ga, newGenome: newGenome, ledger: newLedger(m.problem)}
	// eaopt would log the first populations before they have a fitness.
	m.run.logger, ga.Logger = ga.Logger, nil
	number, callback, earlyStop := m.runs, ga.Callback, ga.EarlyStop
	current := func(ga *eaopt.GA) bool { return m.runs == number && m.run.islandOf(ga.Populations[0].RNG) != nil }
	ga.Callback = func(ga *eaopt.GA) {
		if current(ga) {
			ga.Speciator = ownSpeciator(ga)
			m.run.endGeneration()
		}
		if callback != nil {
			m.lend(ga, current(ga), func() { callback(ga) })
		}
	}
	ga.EarlyStop = func(ga *eaopt.GA) (stop bool) {
		if earlyStop != nil {
			m.lend(ga, current(ga), func() { stop = earlyStop(ga) })
		}
		stop = stop || current(ga) && m.run.budgetLeft() == 0
		if !stop && current(ga) && ga.Speciator != nil {
			ga.Speciator = wholeSpeciator{ownSpeciator(ga), m.run}
		}
		return stop
	}
}

// lend calls one of the user's hooks. Under Minimize the GA then has the program's own model, which the hook may read or replace.
func (m *Model) lend(ga *eaopt.GA, current bool, hook func()) {
	if !current {
		hook()
		return
	}
	if m.program != nil {
		ga.Model = m.program
	}
	hook()
	if own, is := ga.Model.(*Model); !is || own != m {
		if m.program == nil {
			m.run.failure = errors.New("a callback has replaced ga.Model; leave it as Attach sets it, and change the Model's rates instead")
		} else {
			m.program = ga.Model
			m.adoptRates(ga.Model)
		}
	}
	ga.Model = m
}

// Apply breeds one generation of an island or of a species. It is for the GA to call.
func (m *Model) Apply(pop *eaopt.Population) error {
	if m.run == nil || m.run.islandOf(pop.RNG) == nil {
		if len(pop.Individuals) > 0 {
			if err := checkNotSwarm(pop.Individuals[0].Genome); err != nil {
				return fmt.Errorf("eamodel: %w", err)
			}
		}
		return errNotAttached
	}
	if err := cmp.Or(m.run.failure, m.run.ctx.Err()); err != nil {
		return fmt.Errorf("eamodel: %w", err)
	}
	is := m.run.islandOf(pop.RNG)
	evolve := is.evolve
	if is.led {
		evolve = is.follow
	}
	if err := evolve(pop); err != nil {
		m.run.broken.Store(true)
		return fmt.Errorf("eamodel: %w", err)
	}
	return nil
}
