package eamodel

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand"
	randv2 "math/rand/v2"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// An island is the search behind one of the GA's populations.
type island struct {
	run      *run
	key      *rand.Rand // the population's generator
	first    []eaopt.Genome
	founders []*design // the designs of the first population
	imported []*design // results that came with the options

	// led says that the program's own model breeds and selects.
	led bool

	engine *moea.Engine // nil if the problem has no variables
	// unscreened says that a cheap fitness has used up the engine's screening, and weights is the history of the first engine's priors.
	unscreened bool
	weights    []moea.Weight

	rng      *randv2.Rand
	breeding *rand.Rand // for the genomes' methods
	memory   moea.Memory
	ration   ration
	notes    []moea.Note
	screening

	held    map[*design]int // the ID, here and in the engine, of every design with a result
	members map[int]member
	points  []*moea.Point // of the successes
	log     []member      // what is still to be merged
	quota   int           // how many more evaluations this generation may pay for
	// calls counts its results, and unrecorded those of this generation's calls that are not in the log.
	calls, unrecorded int
}

// A member is a design with a result, as one island knows it.
type member struct {
	*design
	operator string
	point    *moea.Point // nil for a failure
}

// open seeds the island, and gives it an engine with the results that came with the options.
func (is *island) open() error {
	r, seed := is.run, is.key.Uint64()
	is.rng = moea.NewRNG(seed, math.MaxUint64)
	is.breeding = rand.New(rand.NewSource(is.rng.Int64()))
	if err := is.empty(seed, r.options.Start); err != nil || is.engine == nil {
		return err
	}
	for _, s := range is.engine.Archive().Solutions() {
		// A population holds valid designs with one result each. The engine's models learn from the others too.
		if r.problem.Check(s.X) != nil {
			continue
		}
		d, err := r.designAt(s.X)
		if err != nil {
			return err
		}
		if is.held[d] != 0 {
			continue
		}
		d.settle(s.Outcome)
		is.hold(d, s.ID, s.Operator)
		is.imported = append(is.imported, d)
	}
	return nil
}

// empty leaves the island without results, and with a new engine if the problem has variables.
func (is *island) empty(seed uint64, start []moea.KnownDesign) (err error) {
	r := is.run
	is.held, is.members, is.points, is.leaders, is.stock = map[*design]int{}, map[int]member{}, nil, nil, nil
	if !r.hasVariables() {
		return nil
	}
	options := r.engineOptions(r.template())
	options.Seed, options.Budget, options.Start = seed, 0, start
	options.Algorithm.Population = max(len(is.first), 2)
	if is.unscreened {
		options.Algorithm.NoScreen, options.Algorithm.Effort = true, ""
	}
	is.engine, err = paretogen.NewEngine(r.problem, options)
	return err
}

// reopen starts the island again, between generations, from some of its results.
func (is *island) reopen(keep func(*design) bool) error {
	var kept []*design
	for _, id := range slices.Sorted(maps.Keys(is.members)) {
		if d := is.members[id].design; keep(d) {
			kept = append(kept, d)
		}
	}
	var notes []moea.Note
	for _, note := range is.allNotes() {
		notes = addNote(notes, note)
	}
	is.notes, is.weights = notes, is.priorWeights()
	calls := is.calls
	if err := is.empty(is.rng.Uint64(), nil); err != nil {
		return err
	}
	err := is.adopt(kept, moea.ImportedOperator)
	is.calls = calls
	return err
}

// unscreenIfDue leaves a cheap fitness to the inverse models once its ration is used up, unless the options need a surrogate.
func (is *island) unscreenIfDue() error {
	a := is.run.options.Algorithm
	needed := a.Acquisition != nil || a.Preference != nil || len(is.run.problem.Conditions()) > 0
	if is.engine == nil || is.unscreened || is.ration.due == 0 || needed || !a.Screened() {
		return nil
	}
	is.unscreened = true
	return is.reopen(func(*design) bool { return true })
}

// evolve replaces a population, or a species, by the survivors among it and its offspring. Those are as many, or as many as the program's model would evaluate.
func (is *island) evolve(pop *eaopt.Population) error {
	n := len(pop.Individuals)
	present, err := is.receive(pop.Individuals)
	if err != nil {
		return err
	}
	wanted := n
	if seen := is.run.rehearse(pop.Individuals, is.breeding); seen.works {
		wanted = seen.calls
	}
	survivors := is.survive(present, n)
	for bred := 0; bred < wanted && is.quota > 0; {
		offspring, err := is.breed(is.parents(survivors), min(wanted-bred, is.quota))
		if err != nil {
			return err
		}
		if len(offspring) == 0 {
			break
		}
		bred += len(offspring)
		for _, s := range survivors {
			offspring = append(offspring, is.members[s.ID].design)
		}
		survivors = is.survive(offspring, n)
	}
	is.place(pop, survivors, present)
	return nil
}

// receive returns the individuals' designs. Migrants bring their results along;
// what a callback has changed or added is evaluated.
func (is *island) receive(individuals eaopt.Individuals) ([]*design, error) {
	designs := make([]*design, len(individuals))
	for k, individual := range individuals {
		genome := individual.Genome
		if d, ok := genome.(*deferred); ok {
			genome = d.Genome
		}
		var err error
		if designs[k], err = is.run.ledger.designOf(genome); err != nil {
			return nil, fmt.Errorf("individual %s: %w", individual.ID, err)
		}
	}
	var migrants, strangers []*design
	for _, d := range distinct(designs) {
		if d.merged {
			migrants = append(migrants, d)
		} else if is.held[d] == 0 && len(strangers) < is.quota {
			strangers = append(strangers, d)
		}
	}
	return designs, errors.Join(is.adopt(migrants, moea.ImportedOperator), is.pay(strangers, named(moea.StartOperator)), is.adopt(strangers, moea.StartOperator))
}

// pay evaluates designs out of the island's quota.
func (is *island) pay(designs []*design, operator func(position int) string) error {
	for _, d := range designs {
		if !d.merged {
			is.quota--
		}
	}
	return is.run.evaluate(designs, operator)
}

// adopt takes in those of the designs that have a result and are new here.
func (is *island) adopt(designs []*design, operator string) error {
	known := len(is.points)
	defer func() { is.lead(is.points[known:]) }()
	for _, d := range designs {
		if is.held[d] != 0 || !d.done.Load() {
			continue
		}
		trial := moea.Trial{ID: len(is.held) + 1, Operator: operator}.Classified()
		if is.engine != nil {
			var err error
			if trial, err = is.engine.Submit(d.x, operator); err != nil {
				return err
			}
		}
		if err := is.tell(trial, d); err != nil {
			return err
		}
	}
	return nil
}

func (is *island) tell(trial moea.Trial, d *design) (err error) {
	is.hold(d, trial.ID, trial.Operator)
	if is.engine != nil {
		_, err = is.engine.Tell(trial.ID, d.report)
	}
	return err
}

func (is *island) hold(d *design, id int, operator string) {
	m := member{design: d, operator: operator}
	if d.succeeded() {
		m.point = d.point(is.run.problem, id)
		is.points = append(is.points, m.point)
	}
	is.calls++
	is.held[d], is.members[id], is.log = id, m, append(is.log, m)
}

// survive returns the best n of the designs that succeeded, each once.
func (is *island) survive(designs []*design, n int) []moea.Member {
	var points []*moea.Point
	for _, d := range distinct(designs) {
		if p := is.members[is.held[d]].point; p != nil {
			points = append(points, p)
		}
	}
	if len(points) == 0 {
		return nil
	}
	return is.run.selection.Survive(points, n, is.rng, is.memory)
}

// parents returns the survivors and, if they are too few to mate, the island's latest successes.
func (is *island) parents(survivors []moea.Member) []moea.Member {
	parents := slices.Clip(survivors)
	for _, p := range slices.Backward(is.points) {
		if len(parents) >= 2 {
			break
		}
		if len(parents) == 0 || parents[0].Point != p {
			parents = append(parents, moea.Member{Point: p, Rank: len(parents)})
		}
	}
	return parents
}

// unfit is the fitness of a design that failed or is infeasible. JSON has no
// infinity, and eaopt's statistics must be able to add and square it.
const unfit = math.MaxFloat32

// fitnessOf is the first objective, signed to be minimised.
func fitnessOf(p *moea.Point) float64 {
	if p.Violation > 0 {
		return unfit
	}
	return p.F[0]
}

// place writes the survivors into a population, whose size eaopt fixes. Places left over go
// to copies of them. The previous designs stay only while the island has no success at all.
func (is *island) place(pop *eaopt.Population, survivors []moea.Member, previous []*design) {
	if len(survivors) == 0 {
		survivors = is.parents(nil)
	}
	for k := range pop.Individuals {
		d, fitness := previous[k], unfit
		if len(survivors) > 0 {
			s := survivors[k%len(survivors)]
			if d, fitness = is.members[s.ID].design, float64(s.Rank)+0.5/(1+s.Crowding); len(s.F) == 1 {
				fitness = fitnessOf(s.Point)
			}
		}
		pop.Individuals[k] = evaluated(d.left, fitness, pop.RNG)
	}
}

// evaluated returns an individual that eaopt will not evaluate.
func evaluated(genome eaopt.Genome, fitness float64, rng *rand.Rand) eaopt.Individual {
	individual := eaopt.NewIndividual(genome.Clone(), rng)
	individual.Fitness, individual.Evaluated = fitness, true
	return individual
}

func (is *island) note(message string) {
	is.notes = addNote(is.notes, moea.Note{Message: message, Count: 1})
}

func (is *island) allNotes() []moea.Note {
	if is.engine == nil {
		return is.notes
	}
	return slices.Concat(is.notes, is.engine.Notes())
}

func addNote(notes []moea.Note, note moea.Note) []moea.Note {
	at := slices.IndexFunc(notes, func(n moea.Note) bool { return n.Message == note.Message })
	if at < 0 {
		return append(notes, note)
	}
	notes[at].Count += note.Count
	return notes
}
