package moea

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// Names of the designs that the engine makes itself.
const (
	// InitialOperator marks the Latin hypercube that starts a run.
	InitialOperator = string(record.Initial)
	// RandomOperator marks designs that fill a batch when the operators only repeat known ones.
	RandomOperator = string(record.Random)
	// branchOperator marks good designs that were moved to another branch of the rules.
	branchOperator = "branch"
	// CompleteOperator marks the calls that give a design its result in every case, at the last level.
	CompleteOperator = "complete"
	// finerOperator marks a call at the last level of a design that failed at a coarser one.
	finerOperator = "finer"
	// StartOperator marks known designs that the run evaluated.
	StartOperator = string(record.Start)
	// ImportedOperator marks results from elsewhere, which cost none of the budget.
	ImportedOperator = string(record.Imported)
)

// A Sampler is an Operator that also has a say in the designs before breeding starts.
type Sampler interface {
	// Sample returns some of the n designs that the first sample still lacks, as the
	// next batch. If it returns none, that batch is bred. The generation's Population may be empty.
	Sample(g *Generation, n int) []Candidate
}

// breedAttempts is how often a source is asked before its repeats are taken as final.
const breedAttempts = 10

// grownAfter is the number of calls at which a growing batch reaches its full size. A batch is
// chosen blind, so it should be small beside what is known; and each one costs a fit.
const grownAfter = 768

// batchSize returns that of a batch after so many calls.
func (e *Engine) batchSize(calls int) int {
	c := e.config
	wanted := c.MostBatch * min(calls, grownAfter) / grownAfter
	return c.Batch * max(wanted/c.Batch, 1)
}

// breed fills the queue with the next batch, of at least some size: under given conditions, of just that size. If it fails, the state is as before.
func (e *Engine) breed(ctx context.Context, least int, given Given) error {
	if err := e.archive.checkFirstSize(e.config.Problem); err != nil {
		return err
	}
	g, waiting := e.nextGeneration()
	e.offspring.used = 0
	usual := max(e.batchSize(e.archive.calls+e.pending.open), least)
	g.Given = given
	if given.X != nil {
		usual = least
	}
	b := batch{engine: e, designs: g.Archive, size: usual, given: given, trials: e.room[:0], left: math.Inf(1), mostCost: math.Inf(1)}
	g.batch = &b
	starting := e.config.Initial - len(e.archive.solutions) + len(e.archive.excluded) - e.pending.open
	if e.config.Problem.Staged() {
		b.left = e.left()
		starting = b.sampleRoom(e.config.Initial - len(g.Archive.solutions) + len(g.Archive.excluded) - e.pending.open)
		b.cases = NewRNG(e.config.Seed, math.MaxUint64).Perm(len(e.archive.stages.Cases))
		if starting <= 0 {
			// Many cheap calls make a batch grow, but dear ones should not then be made blind.
			b.mostCost = float64(max(e.batchSize(int(e.archive.Spent())), least))
		}
	}
	if given.X == nil { // the designs that are due have conditions of their own
		if starting > 0 {
			b.size = starting
		}
		b.addRetries()
		b.addStart()
		b.addFiner()
	}
	if starting > 0 && b.missing() > 0 {
		b.addNearest(g)
	}
	if sampler, can := e.config.Operator.(Sampler); can && starting > 0 && b.missing() > 0 {
		candidates := sampler.Sample(g, b.missing())
		b.size = min(b.size, len(b.trials)+len(candidates))
		if len(candidates) == 0 {
			starting, b.size = 0, usual
		}
		for _, c := range candidates {
			b.add(c)
		}
	}

	sample := func(name string) Breeder {
		return func(_ context.Context, _ []Member, n int) ([]Candidate, error) {
			candidates := make([]Candidate, n)
			for i, u := range g.Space.LatinHypercube(n, g.RNG) {
				candidates[i] = Candidate{U: u, Operator: name}
			}
			return candidates, nil
		}
	}
	breeder := sample(InitialOperator)
	var err error
	if starting <= 0 && len(g.Population) >= 2 && b.missing() > 0 {
		b.addVisits(g)
		breeder, err = e.config.Operator.Prepare(ctx, g)
	} else if starting <= 0 && b.designs != e.archive && b.spendable() < 1 {
		b.addOnly(g)
	}
	for _, source := range []Breeder{breeder, sample(RandomOperator)} {
		if err == nil {
			err = b.fill(ctx, source, g.Population)
		}
	}
	if err != nil {
		for _, p := range b.trials {
			e.planned.Remove(p.key)
		}
		return err
	}
	b.addUntried()

	e.queue, e.state.Fresh, e.state.Memory, e.state.Imposed = b.trials, waiting, g.Memory, false
	e.room = b.trials
	e.state.Batches++
	e.weights = append(e.weights, *g.weights...)
	e.state.Population = e.state.Population[:0]
	for _, member := range g.Population {
		e.state.Population = append(e.state.Population, member.ID)
	}
	return nil
}

// nextGeneration lets the fresh results compete with the population. It also
// returns the fresh trials that have no result yet.
func (e *Engine) nextGeneration() (g *Generation, waiting []int) {
	archive := e.archive.Sketches()
	g = &Generation{
		Index: e.state.Batches, Archive: archive, Space: archive.space, Fresh: archive.PointsOf(e.designIDs(archive, e.state.Fresh)),
		Selection: e.config.Selection, RNG: NewRNG(e.config.Seed, uint64(e.state.Batches)), Memory: maps.Clone(e.state.Memory), engine: e,
		weights: new([]Weight),
	}
	candidates := archive.appendPoints(make([]*Point, 0, len(e.state.Population)+len(g.Fresh)), e.state.Population)
	if !e.state.Imposed {
		candidates = append(candidates, g.Fresh...)
	}
	if len(candidates) > 0 {
		g.Population = e.config.Selection.Survive(candidates, e.config.Population, g.RNG, g.Memory)
	}
	waiting = make([]int, 0, len(e.state.Fresh)) // with room for the next batch
	for _, id := range e.state.Fresh {
		if e.pending.find(id) != nil {
			waiting = append(waiting, id)
		}
	}
	return g, waiting
}

// A batch collects designs that are new to the engine.
type batch struct {
	engine *Engine
	// designs is the generation's archive.
	designs *Archive
	size    int
	// With cases or levels, the batch's cost stays within what is left, and it is full at mostCost. cases holds their order in a sample.
	cost, left, mostCost float64
	cases                []int
	given                Given
	trials               []plan
	u, x                 []float64 // room for the next design, which a refused one leaves free
}

// accept adds a trial whose design may be evaluated.
func (b *batch) accept(p plan) {
	b.engine.planned.Add(p.key)
	b.trials = append(b.trials, p)
	b.cost += p.Cost
}

// missing is the number of designs still wanted, and still to be had.
func (b *batch) missing() int {
	if cost := record.RoundedCost(b.cost); cost >= b.mostCost || record.RoundedCost(cost+b.engine.archive.stages.Costs[0]) > b.left {
		return 0
	}
	return int(min(float64(b.size-len(b.trials)), b.engine.unspent()))
}

// addRetries adds the fresh failures that have calls left.
func (b *batch) addRetries() {
	e := b.engine
	if e.config.Retries == 0 {
		return
	}
	for _, id := range e.state.Fresh {
		s, told := e.archive.Solution(id)
		if !told || !s.Status.Failure() || s.Retry >= e.config.Retries || e.config.Problem.Check(s.X) != nil {
			continue
		}
		if key := e.keyOf(s.X); e.archive.latest.Get(key) == id && !e.planned.Has(key) {
			b.accept(e.planOf(Trial{X: s.X, Operator: s.Operator, Retry: s.Retry + 1}))
		}
	}
}

func (b *batch) fill(ctx context.Context, breeder Breeder, parents []Member) error {
	for attempt := 0; attempt < breedAttempts && b.missing() > 0; attempt++ {
		candidates, err := breeder(ctx, parents, b.missing())
		if err != nil {
			return err
		}
		b.trials = slices.Grow(b.trials, b.missing())
		for _, c := range candidates {
			b.add(c)
		}
	}
	return ctx.Err()
}

func (b *batch) add(c Candidate) {
	e, space := b.engine, b.designs.space
	if len(b.trials) >= b.size && !b.refines(c) || record.RoundedCost(b.cost) >= b.mostCost {
		return
	}
	if b.u == nil {
		b.u, b.x = e.designs.Take(space.Dim()), e.designs.Take(space.Dim())
	}
	if b.given.X != nil && len(c.U) == space.Dim() {
		c.U = b.given.Place(c.U)
	}
	if !space.Realize(b.u, b.x, c.U) {
		return
	}
	if b.given.X != nil {
		// A rule's repair may have moved the conditions.
		copy(b.x, b.given.Design(b.x))
		if !b.given.Holds(b.u) || b.designs.problem.Check(b.x) != nil {
			return
		}
	}
	if c.Operator == ImportedOperator {
		c.Operator = RandomOperator // a run file keeps only the name, and would take the call for a free one
	}
	if b.designs != e.archive {
		b.addCall(b.x, c)
	} else if key := KeyOf(b.u); !e.spent(key, c.Operator) {
		b.accept(plan{Trial: Trial{X: b.x, Operator: c.Operator}.Classified(), u: b.u, key: key})
		b.u, b.x = nil, nil
	}
}

// addUntried finds the last designs of a finite space, which random draws miss.
func (b *batch) addUntried() {
	space := b.designs.space
	if b.missing() <= 0 || math.IsInf(space.Size(), 1) {
		return
	}
	for u := range space.All {
		b.add(Candidate{U: u, Operator: RandomOperator})
		if b.missing() <= 0 {
			return
		}
	}
}

// addVisits tries good designs in the branches of the rules that hold none of the best. Of n calls, at most 2√n are such visits.
func (b *batch) addVisits(g *Generation) {
	if !g.Space.Branched() {
		return
	}
	due := func(calls int) int { return int(2 * math.Sqrt(float64(calls))) }
	calls := g.Archive.Calls() + b.engine.pending.open
	best := Places(Best(PointsIn(g.Population)))
	for _, u := range g.Space.Visit(best, due(calls), due(calls+b.size), g.RNG) {
		b.add(Candidate{U: u, Operator: branchOperator})
	}
}
