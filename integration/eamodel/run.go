package eamodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"math/rand"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A run is the state of one Minimize. During a generation the islands share only
// the ledger and the worker slots; all else changes between generations.
type run struct {
	*Model
	ctx       context.Context // eaopt's calls carry none
	ga        *eaopt.GA
	newGenome func(*rand.Rand) eaopt.Genome
	ledger    *ledger
	describer describer
	replay    *replay   // nil without a Store
	strays    []*design // stored results that are not part of this run's own course
	logger    *log.Logger
	failure   error      // what went wrong where eaopt takes no error, for the next step to return
	shaping   sync.Mutex // guards the problem while it is unshaped
	islands   []*island
	slots     chan struct{} // limits the evaluations of all islands, if Workers is set
	deferred  atomic.Int64  // how many first genomes eaopt has asked for a fitness

	// several says that the genome has Objectives.
	several bool
	// proven says that failures are no sign of a broken evaluator.
	proven bool
	// With a cheap fitness, learning is rationed, and there is room to remember only so many designs.
	cheap bool
	room  int

	// The merged history is in order of ID, and recorded is the last of those.
	history  []entry
	recorded int
	best     []*moea.Point // the history's front, or its least violating points
	ranked   []*moea.Point // the best of a single objective
	// famousBelow is the fitness that a design must beat to enter the hall of fame.
	famousBelow float64
	calls       int
	observed    *moea.Archive // nil without an Observer

	broken   atomic.Bool // an error ended the run before its last results were merged
	salvaged sync.Once

	resultMu sync.Mutex
	result   *paretogen.Result // of the history as it stands, or nil
}

// A deferred genome stands in for one of the first populations. eaopt evaluates
// those itself, before any Apply; this way they are first all checked, and then
// evaluated like any others. The first callback puts the user's genomes back.
type deferred struct {
	eaopt.Genome
	evaluate func() error
}

func (d *deferred) Evaluate() (float64, error) { return 0, d.evaluate() }

// enlist adds a first genome to the island that rng belongs to.
func (r *run) enlist(genome eaopt.Genome, rng *rand.Rand) eaopt.Genome {
	is := r.islandOf(rng)
	if is == nil {
		is = &island{run: r, key: rng, memory: moea.Memory{}}
		r.islands = append(r.islands, is)
	}
	is.first = append(is.first, genome)
	return &deferred{Genome: genome, evaluate: func() error {
		if r.deferred.Add(1) != int64(r.ga.NPops*r.ga.PopSize) {
			return nil
		}
		err := r.Validate()
		if r.ga.Model != eaopt.Model(r.Model) {
			err = errNotAttached
		}
		if err == nil {
			if err = r.start(); err == nil {
				return nil
			}
			r.broken.Store(true)
			err = fmt.Errorf("eamodel: %w", err)
		}
		r.ga.Logger = r.logger
		return err
	}}
}

// islandOf finds an island by its generator, the one thing that its species share.
func (r *run) islandOf(rng *rand.Rand) *island {
	for _, is := range r.islands {
		if is.key == rng {
			return is
		}
	}
	return nil
}

// engineOptions returns the user's options, less what a run does for all islands.
func (m *Model) engineOptions(template eaopt.Genome) paretogen.Options {
	o := m.options
	o.Observer, o.Store = nil, nil
	// The first population takes the place of the Latin hypercube.
	o.Algorithm.NoRepeat = true // a genome is evaluated only once
	if o.Initial == 0 {
		o.Initial = 1
	}
	if names := o.Algorithm.Operators; len(names) == 0 && !breedsItself(o.Algorithm.Core) || slices.Contains(names, GenomeOperator) {
		custom := map[string]moea.Operator{GenomeOperator: genomeOperator{m, template}}
		maps.Copy(custom, o.Algorithm.Custom)
		o.Algorithm.Custom = custom
	}
	return o
}

// start checks the first populations, then evaluates them.
func (r *run) start() (err error) {
	if size := r.options.Algorithm.Population; size != 0 && size != int(r.ga.PopSize) {
		return fmt.Errorf("the algorithm's Population is %d but the GA's PopSize is %d; set only PopSize", size, r.ga.PopSize)
	}
	if err := cmp.Or(r.failure, checkMigration(r.ga), r.checkGenome(r.islands[0].first[0])); err != nil {
		return err
	}
	if _, r.several = r.islands[0].first[0].(Genome); !r.several {
		r.unshaped = false
	}
	if r.replay != nil && !r.unshaped {
		if err := r.replay.check(r.problem); err != nil {
			return err
		}
	}
	for _, is := range r.islands {
		r.ledger.meet(is.first)
	}
	if r.options.Workers > 0 {
		r.slots = make(chan struct{}, r.options.Workers)
	}
	if r.options.Observer != nil {
		if r.observed, err = moea.NewArchive(r.problem); err != nil {
			return err
		}
	}
	var designs []*design
	for i, is := range r.islands {
		for k, genome := range is.first {
			d, err := r.ledger.designOf(genome)
			if err != nil {
				return fmt.Errorf("population %d, individual %d: %w; mend the factory that made it, or the problem", i+1, k+1, err)
			}
			is.founders = append(is.founders, d)
		}
		designs = append(designs, is.founders...)
	}
	if designs = distinct(designs); r.hasVariables() {
		if err := r.checkVectors(designs); err != nil {
			return err
		}
	} else {
		r.describer = newDescriber(r.ledger.reader, r.islands[0].first)
	}
	for _, is := range r.islands {
		if err := is.open(); err != nil {
			return err
		}
	}
	if r.replay.lacks(designs) { // a first population is not paid for twice, even if it is another
		r.replay.departed, designs = true, designs[:max(len(designs)-len(r.replay.stored), 0)]
		if r.strays, err = r.replay.strays(); err != nil {
			return err
		}
	}
	designs = slices.DeleteFunc(designs, func(d *design) bool { return d.done.Load() })
	// To eaopt, an infinite fitness is only a bad one.
	r.proven = !r.several || len(r.strays) > 0
	err = r.evaluate(designs[:min(len(designs), max(r.budgetLeft()-len(r.strays), 0))], named(moea.InitialOperator))
	r.proven, r.cheap, r.room = true, r.isCheap(slices.Concat(designs, r.strays)), r.roomFor(r.islands[0].founders[0])
	if !r.hasVariables() {
		err = errors.Join(err, r.chooseSelection()) // the number of objectives may be new
	}
	for _, is := range r.islands {
		err = errors.Join(err, is.adopt(is.founders, moea.InitialOperator))
		if r.cheap {
			is.ration.whole = cheapWork / float64(len(r.islands))
		}
		if r.cheap && !r.options.Algorithm.Screened() {
			is.ration.due = math.MaxInt // no fit will ever be made
		}
	}
	return err
}

func distinct(designs []*design) []*design {
	seen := make(map[*design]bool, len(designs))
	return slices.DeleteFunc(slices.Clone(designs), func(d *design) bool {
		repeat := seen[d]
		seen[d] = true
		return repeat
	})
}

func (r *run) budgetLeft() int {
	if r.options.Budget == 0 {
		return math.MaxInt
	}
	return max(r.options.Budget-r.calls, 0)
}

// endGeneration runs alone, ahead of the user's callback.
func (r *run) endGeneration() {
	strays, err := r.replay.strays()
	strays, r.strays = append(r.strays, strays...), nil
	for i, is := range r.islands {
		err = errors.Join(err, is.adopt(strays, moea.StartOperator))
		if pop := &r.ga.Populations[i]; r.ga.Generations == 0 || len(strays) > 0 {
			known := slices.Concat(is.founders, is.imported, strays)
			if r.ga.Generations > 0 {
				known = lists.Map(is.points, func(p *moea.Point) *design { return is.members[p.ID].design })
			}
			is.place(pop, is.survive(known, len(is.founders)), is.founders)
			pop.Individuals.SortByFitness()
		}
	}
	if r.ga.Generations == 0 && !r.several {
		seen := r.rehearse(r.ga.Populations[0].Individuals, r.islands[0].breeding)
		for _, is := range r.islands {
			is.led = seen.works && (!seen.inTurn || r.options.Workers < 2) // such a model would leave the workers idle
		}
	}
	if r.ga.Generations == 0 && r.logger != nil {
		r.ga.Logger = r.logger
		for _, pop := range r.ga.Populations {
			pop.Log(r.logger)
		}
	}
	r.merge()
	r.fillHallOfFame()
	for _, is := range r.islands {
		err = errors.Join(err, is.unscreenIfDue())
	}
	r.failure = errors.Join(err, r.forget())
	// Sharing out the budget beforehand keeps the islands from racing for its end.
	left, n := r.budgetLeft(), len(r.islands)
	for i := range n {
		is := r.islands[(i+int(r.ga.Generations))%n]
		if is.quota = left / n; i < left%n {
			is.quota++
		}
	}
}
