package eamodel

import (
	"context"
	"errors"
	"fmt"
	"math/rand"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// matingsPerChild is how often a genome's methods may repeat known designs before a batch is cut short.
const matingsPerChild = 50

// batchSize is small beside what is known, since a batch is chosen blind. It keeps the workers busy.
func (is *island) batchSize() int {
	a, workers := is.run.options.Algorithm, max(is.run.options.Workers, 1)
	switch {
	case a.Batch > 0:
		return a.Batch
	case !is.screens() || a.Effort == paretogen.LowEffort:
		return len(is.first)
	case is.led && is.run.ga.ParallelEval && is.run.options.Workers == 0 && !is.run.cheap:
		return len(is.first) // the program's cores were busy, and their number may not decide the designs
	}
	const least, most, callsPerDesign = 4, 24, 32
	return (min(max(is.calls/callsPerDesign, least), most) + workers - 1) / workers * workers
}

// screens reports whether a surrogate may have a say now.
func (is *island) screens() bool {
	if is.engine != nil {
		return is.run.options.Algorithm.Screened() && !is.unscreened
	}
	return is.run.options.Algorithm.Screened() && (is.calls < is.freshUntil || is.ration.allows(is.calls))
}

// breed makes and evaluates one batch of at most n designs that are new to the island.
func (is *island) breed(parents []moea.Member, n int) ([]*design, error) {
	if is.engine == nil {
		return is.breedGenomes(parents, n)
	}
	ids := make([]int, len(parents))
	for i, parent := range parents {
		ids[i] = parent.ID
	}
	is.engine.SetPopulation(ids)
	trials, err := is.engine.Ask(is.run.ctx, min(n, is.batchSize()))
	if err != nil {
		return nil, err
	}
	if problem := is.run.problem; is.screens() {
		const perVariable = 5 // it has settings of its own and a gradient, so it costs as much as so many features
		is.ration.spend(workOf(min(is.calls, mostRows), rounds*children, perVariable*len(problem.Variables), len(problem.OutputNames())), is.calls)
	}
	offspring := make([]*design, len(trials))
	for i, trial := range trials {
		if offspring[i], err = is.run.designAt(trial.X); err != nil {
			return nil, err
		}
	}
	err = is.pay(offspring, func(k int) string { return trials[k].Operator })
	for i, d := range offspring {
		if d.done.Load() {
			err = errors.Join(err, is.tell(trials[i], d))
		}
	}
	return offspring, err
}

// breedGenomes is breed for a problem without variables.
func (is *island) breedGenomes(parents []moea.Member, n int) ([]*design, error) {
	r := is.run
	n = min(n, is.batchSize())
	parent := func() eaopt.Genome { return is.members[r.selection.Mate(parents, is.rng).ID].left.Clone() }
	operator, mate := GenomeOperator, func() []eaopt.Genome { return r.vary(parent(), parent(), is.breeding) }
	if len(parents) == 0 {
		operator, mate = moea.RandomOperator, func() []eaopt.Genome { return []eaopt.Genome{r.newGenome(is.breeding)} }
	}
	var b brood
	for range n {
		if len(parents) > 0 && is.screens() && is.surrogatesTurn() {
			if d, err := is.screenedChild(parents, b); err != nil {
				return nil, err
			} else if d != nil {
				b.add(d, true)
			}
		}
	}
	for matings := 0; len(b.designs) < n && matings < matingsPerChild*n; matings++ {
		for _, child := range mate() {
			d, err := r.ledger.designOf(child)
			if err != nil {
				return nil, err
			}
			if len(b.designs) < n && b.lacks(is, d) {
				b.add(d, false)
			}
		}
	}
	return b.designs, is.raise(b, operator)
}

// vary turns two parents, in place, into two children.
func (m *Model) vary(a, b eaopt.Genome, rng *rand.Rand) []eaopt.Genome {
	crossed := rng.Float64() < m.CrossRate
	if crossed {
		a.Crossover(b, rng)
	}
	children := []eaopt.Genome{a, b}
	for _, child := range children {
		if !crossed || rng.Float64() < m.MutRate {
			child.Mutate(rng)
		}
	}
	return children
}

// template returns the genome whose clones hold the designs that engines propose.
func (r *run) template() eaopt.Genome { return r.islands[0].founders[0].bred }

// designAt returns the design with the values x.
func (r *run) designAt(x []float64) (*design, error) {
	genome, err := withVector(r.template(), x)
	if err != nil {
		return nil, err
	}
	return r.ledger.designOf(genome)
}

// A genomeOperator offers a vector genome's own methods to an engine. The
// engine moves a child that is out of bounds to the nearest valid design.
type genomeOperator struct {
	model    *Model
	template eaopt.Genome
}

func (o genomeOperator) Prepare(_ context.Context, g *moea.Generation) (moea.Breeder, error) {
	rng := rand.New(rand.NewSource(g.RNG.Int64()))
	return func(_ context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		var candidates []moea.Candidate
		for len(candidates) < n {
			var pair [2]eaopt.Genome
			for i := range pair {
				var err error
				if pair[i], err = withVector(o.template, g.Space.Decode(g.Selection.Mate(parents, g.RNG).U)); err != nil {
					return nil, err
				}
			}
			for _, child := range o.model.vary(pair[0], pair[1], rng) {
				x, err := o.valuesOf(child)
				if err != nil {
					return nil, err
				}
				candidates = append(candidates, moea.Candidate{U: g.Space.Encode(x), Operator: GenomeOperator})
			}
		}
		return candidates[:n], nil
	}, nil
}

func (o genomeOperator) valuesOf(child eaopt.Genome) ([]float64, error) {
	x, err := vectorOf(child)
	if err != nil {
		return nil, err
	}
	variables := o.model.problem.Variables
	if len(x) != len(variables) {
		return nil, fmt.Errorf("the genome's Mutate or Crossover left %d values for %d variables", len(x), len(variables))
	}
	for j, v := range variables {
		if v.Log { // below 0 there is no logarithm to move back from
			x[j] = max(x[j], v.Min)
		}
	}
	return x, nil
}
