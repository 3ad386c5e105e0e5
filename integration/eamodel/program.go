package eamodel

import (
	"errors"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"strings"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Under Minimize, the program's own model goes on selecting, breeding and replacing. Each call that it
// asks for is made on its own child, or on one that the surrogate chose. So it makes no more calls than before.

// A standIn takes a genome's place while the program's model is applied, which may call Evaluate itself.
type standIn struct {
	eaopt.Genome
	answer func(calls ...*standIn) error
	// origin is the genome that has the fitness, and changed says that Genome has been bred from it since.
	origin  eaopt.Genome
	fitness float64
	changed bool
}

func (s *standIn) Evaluate() (float64, error) {
	err := s.answer(s)
	return s.fitness, err
}

func (s *standIn) Mutate(rng *rand.Rand) {
	s.Genome.Mutate(rng)
	s.changed = true
}

func (s *standIn) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	other := mate.(*standIn)
	s.Genome.Crossover(other.Genome, rng)
	s.changed, other.changed = true, true
}

func (s *standIn) Clone() eaopt.Genome {
	clone := *s
	clone.Genome = s.Genome.Clone()
	return &clone
}

// become gives a stand-in a design's genome and fitness.
func (s *standIn) become(d *design) {
	s.Genome, s.origin, s.fitness, s.changed = d.left.Clone(), d.left, d.fitness(), false
}

// revert undoes the breeding of a child that is not evaluated.
func (s *standIn) revert() {
	if s.changed && s.origin != nil {
		s.Genome, s.changed = s.origin.Clone(), false
	}
}

// applyProgram applies the program's model to stand-ins, and has the calls that it asks for answered. Whatever happens, the population then has real genomes.
func (r *run) applyProgram(pop *eaopt.Population, answer func(calls ...*standIn) error, truthful bool) error {
	for k, individual := range pop.Individuals {
		pop.Individuals[k].Genome = &standIn{Genome: individual.Genome.Clone(), answer: answer, origin: individual.Genome, fitness: min(individual.Fitness, unfit)}
	}
	defer func() {
		for k := range pop.Individuals {
			if s, is := pop.Individuals[k].Genome.(*standIn); is {
				// eaopt leaves the mate of a crossover with its parent's fitness.
				if truthful || s.fitness < r.famousBelow {
					s.revert()
				}
				pop.Individuals[k].Genome, pop.Individuals[k].Fitness, pop.Individuals[k].Evaluated = s.Genome, s.fitness, true
			}
		}
	}()
	if err := r.program.Apply(pop); err != nil {
		return err
	}
	var calls []*standIn
	for k, individual := range pop.Individuals {
		s, is := individual.Genome.(*standIn)
		if !is { // the model has made a genome of its own
			s = &standIn{Genome: individual.Genome, fitness: min(individual.Fitness, unfit)}
			pop.Individuals[k].Genome = s
		}
		if !individual.Evaluated {
			calls = append(calls, s)
		}
	}
	return answer(calls...)
}

// A rehearsal is what the program's model does with some individuals, if no call is really made.
type rehearsal struct {
	// works is false for a model that fails, as one does that looks for the genome's own type.
	works bool
	calls int
	// inTurn says that it makes calls itself, one at a time.
	inTurn bool
}

func (r *run) rehearse(individuals eaopt.Individuals, rng *rand.Rand) (seen rehearsal) {
	if r.program == nil {
		return seen
	}
	answers := 0
	var err error
	returned := returns(func() {
		err = r.applyProgram(&eaopt.Population{Individuals: slices.Clone(individuals), RNG: rng}, func(calls ...*standIn) error {
			answers++
			seen.calls += len(calls)
			for _, s := range calls {
				s.fitness = math.Nextafter(s.fitness, math.Inf(-1)) // a model may try until it gains
			}
			return nil
		}, false)
	})
	seen.works, seen.inTurn = returned && err == nil, answers > 1
	return seen
}

// follow is evolve for a run that the program's model leads. If that turns out to need the genome's own type, evolve takes over.
func (is *island) follow(pop *eaopt.Population) (err error) {
	before := slices.Clone(pop.Individuals)
	defer func() {
		cause := recover()
		if assertion, ok := cause.(*runtime.TypeAssertionError); ok && strings.Contains(assertion.Error(), "eamodel.standIn") {
			is.led, pop.Individuals = false, before
			err = is.evolve(pop)
		} else if cause != nil {
			panic(cause)
		}
	}()
	for _, individual := range pop.Individuals {
		if individual.Evaluated { // a callback may have brought it
			if err := is.noteFamous(individual.Genome, individual.Fitness); err != nil {
				return err
			}
		}
	}
	r := is.run
	// While no fit is near and nothing is stored, a cheap fitness is not worth any book-keeping.
	if !is.ration.allows(is.calls+mostRows) && r.replay == nil && r.slots == nil {
		return errors.Join(r.applyProgram(pop, is.answerPlainly, false), r.ctx.Err())
	}
	migrants := lists.Map(pop.Individuals, func(individual eaopt.Individual) *design { return r.ledger.find(individual.Genome) })
	if err := is.adopt(lists.Keep(migrants, func(d *design) bool { return d != nil && d.merged }), moea.ImportedOperator); err != nil {
		return err
	}
	return r.applyProgram(pop, is.answer, true)
}

// answerPlainly evaluates the program's children as eaopt would. It records only those that belong in the hall of fame.
func (is *island) answerPlainly(calls ...*standIn) error {
	paid := calls[:min(len(calls), is.quota)]
	for _, s := range calls[len(paid):] {
		s.revert()
	}
	is.quota -= len(paid)
	is.calls += len(paid)
	is.unrecorded += len(paid)
	children := lists.Map(paid, func(s *standIn) eaopt.Individual { return eaopt.Individual{Genome: s.Genome} })
	if err := eaopt.Individuals(children).Evaluate(is.run.ga.ParallelEval && len(paid) > 1); err != nil {
		return err
	}
	for k, s := range paid {
		if s.fitness, s.changed = children[k].Fitness, false; math.IsNaN(s.fitness) || math.IsInf(s.fitness, 0) {
			s.fitness = unfit
		}
		if s.fitness < is.run.famousBelow {
			s.origin = s.Genome.Clone()
		}
		if err := is.noteFamous(s.Genome, s.fitness); err != nil {
			return err
		}
	}
	return nil
}

// noteFamous records a result that is already paid for, if it belongs in the hall of fame.
func (is *island) noteFamous(genome eaopt.Genome, fitness float64) error {
	if !(-unfit < fitness && fitness < min(is.run.famousBelow, unfit)) {
		return nil
	}
	d, err := is.run.ledger.designOf(genome)
	if err != nil {
		return err
	}
	d.settle(moea.Outcome{F: []float64{fitness}})
	return is.adopt([]*design{d}, moea.ImportedOperator)
}

// answer evaluates the program's children, or others in their place, in batches.
func (is *island) answer(calls ...*standIn) error {
	for len(calls) > 0 {
		var b brood
		var chosen []*design
		for len(chosen) < len(calls) && len(b.designs) < is.batchSize() {
			d, screened, err := is.substitute(calls[len(chosen)], b)
			if err != nil {
				return err
			}
			if chosen = append(chosen, d); b.lacks(is, d) && len(b.designs) < is.quota {
				b.add(d, screened)
			}
		}
		err := is.raise(b, GenomeOperator)
		for k, d := range chosen {
			if is.held[d] != 0 {
				calls[k].become(d)
			} else {
				calls[k].revert()
			}
		}
		calls = calls[len(chosen):]
		if err != nil {
			return err
		}
	}
	return nil
}

// spareEvery is how often a call is spared while the surrogate is at work. eaopt's number of calls
// is random, and this keeps a run below it. The place goes to the best design, which so stays in the population.
const spareEvery = 10

// substitute returns the design that takes the place of one of the program's children, which may be its own.
func (is *island) substitute(s *standIn, b brood) (d *design, screened bool, err error) {
	if d, err = is.run.ledger.designOf(s.Genome); err != nil || !s.changed || len(is.leaders) == 0 || !is.screens() {
		return d, false, err
	}
	if is.substituted++; is.substituted%spareEvery == 0 {
		return is.members[is.leaders[0].ID].design, false, nil
	}
	if b.lacks(is, d) && !is.surrogatesTurn() || len(b.designs) >= is.quota {
		return d, false, nil
	}
	other, err := is.screenedChild(is.leaders, b)
	if other == nil {
		return d, false, err
	}
	return other, true, nil
}
