package screen

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators"
)

const (
	// offspring is the number of candidates that are bred at a time, and leastElite the number of the best that breed next.
	offspring, leastElite = 200, 30
	// knownParents are evaluated designs, which tie the genetic search to what is known.
	knownParents = 10
)

// batch returns up to n designs: the probes that are due, and the best of the pool.
func (s *search) batch(ctx context.Context, m *memory, n int) ([]acquisition.Candidate, error) {
	probes := s.untried(n)
	generated, more, err := s.generate(ctx, &m.Set, n-len(probes))
	if err != nil {
		return nil, err
	}
	probes = append(probes, more...)
	chosen, err := s.chooseFromPool(ctx, generated, m, n-len(probes))
	chosen = append(s.throughNoise(chosen), probes...)
	// A batch that the budget cuts short should still hold some of each.
	lists.Shuffle(chosen, s.RNG)
	return chosen, err
}

// chooseFromPool takes up to n designs from those that the inverse models generated and those that it breeds.
// It does so in steps, and before each the surrogate counts on those taken so far, so that a batch is varied.
func (s *search) chooseFromPool(ctx context.Context, generated []acquisition.Candidate, m *memory, n int) (chosen []acquisition.Candidate, _ error) {
	if n == 0 {
		return nil, nil
	}
	steps := min(n, s.steps)
	e, err := s.newEvolution(ctx, s.assess(m.Elite), (n+steps-1)/steps)
	if err != nil {
		return nil, err
	}
	generated = s.choose(generated, max(leastElite, 2*n), true)
	fitted := s.surrogate
	defer func() { s.surrogate = fitted }()
	for step := range steps {
		rounds := s.rounds
		if step > 0 {
			rounds = 1
			// If the model cannot learn them, the score still counts on those taken.
			if expecting, err := fitted.Pending(ctx, placesOf(chosen)); err == nil {
				s.surrogate = expecting
			}
			s.predict(generated)
			s.predict(e.elite)
		}
		if err := e.breed(ctx, rounds); err != nil {
			return nil, err
		}
		taken := s.take(slices.Concat(generated, e.elite), (n-len(chosen))/(steps-step))
		generated = s.unlikeAwaited(generated)
		e.elite = s.unlikeAwaited(e.elite)
		chosen = append(chosen, taken...)
	}
	m.Elite = designsOf(e.elite)
	return chosen, nil
}

// An evolution is the genetic search of the surrogate.
type evolution struct {
	*search
	breeders []moea.Breeder
	// elite holds the most promising candidates so far, of which wanted are taken at a time.
	elite  []acquisition.Candidate
	wanted int
	begun  bool
}

// newEvolution goes on from the elite of the previous batch.
func (s *search) newEvolution(ctx context.Context, elite []acquisition.Candidate, wanted int) (*evolution, error) {
	e := &evolution{search: s, elite: elite, wanted: wanted}
	for _, source := range s.screen.Genetic {
		breeder, err := operators.Mix{source}.Prepare(ctx, s.Generation)
		if err != nil {
			return nil, err
		}
		e.breeders = append(e.breeders, breeder)
	}
	return e, nil
}

// breed renews the elite some times, with an equal number of offspring from each source.
func (e *evolution) breed(ctx context.Context, rounds int) error {
	if len(e.breeders) == 0 {
		return nil
	}
	for range rounds {
		parents := e.parents()
		for _, breeder := range e.breeders {
			bred, err := breeder(ctx, parents, max(offspring, 6*e.wanted)/len(e.breeders))
			if err != nil {
				return err
			}
			e.elite = append(e.elite, e.assess(bred)...)
		}
		e.elite = e.choose(e.elite, max(leastElite, 2*e.wanted), true)
	}
	return nil
}

// parents returns the population at first, and then the elite with some of the population.
func (e *evolution) parents() []moea.Member {
	if !e.begun {
		e.begun = true
		return e.Population
	}
	parents := lists.Map(e.elite, func(c acquisition.Candidate) moea.Member {
		return moea.Member{Point: c.Point(e.Archive.Problem(), c.U)}
	})
	for range knownParents {
		parents = append(parents, moea.Member{Point: e.Selection.Mate(e.Population, e.RNG)})
	}
	return parents
}

func designsOf(candidates []acquisition.Candidate) []moea.Candidate {
	return lists.Map(candidates, func(c acquisition.Candidate) moea.Candidate { return c.Candidate })
}

func placesOf(candidates []acquisition.Candidate) [][]float64 {
	return lists.Map(candidates, func(c acquisition.Candidate) []float64 { return c.U })
}
