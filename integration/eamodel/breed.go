package eamodel

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"slices"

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
	case !a.Screened() || a.Effort == paretogen.LowEffort:
		return len(is.first)
	}
	const least, callsPerDesign = 4, 32
	return (max(len(is.members)/callsPerDesign, least) + workers - 1) / workers * workers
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
	parent := func() eaopt.Genome { return is.members[r.selection.Mate(parents, is.rng).ID].genome.Clone() }
	operator, mate := GenomeOperator, func() []eaopt.Genome { return r.vary(parent(), parent(), is.key) }
	if len(parents) == 0 {
		operator, mate = moea.RandomOperator, func() []eaopt.Genome { return []eaopt.Genome{r.newGenome(is.key)} }
	}
	var offspring []*design
	var children []eaopt.Genome
	if len(parents) > 0 {
		var err error
		if children, err = is.screened(parents, n); err != nil {
			return nil, err
		}
	}
	for matings := 0; len(offspring) < n && matings < matingsPerChild*n; matings++ {
		if matings > 0 || len(children) == 0 {
			children = mate()
		}
		for _, child := range children {
			d, err := r.ledger.designOf(child)
			if err != nil {
				return nil, err
			}
			if len(offspring) < n && is.held[d] == 0 && !slices.Contains(offspring, d) {
				offspring = append(offspring, d)
			}
		}
	}
	return offspring, errors.Join(is.pay(offspring, named(operator)), is.adopt(offspring, operator))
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
func (r *run) template() eaopt.Genome { return r.islands[0].founders[0].genome }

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
