package eamodel

import (
	"fmt"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// Without variables, only the genome's own methods make children. They breed for some rounds on the surrogate's predictions, and the most promising are evaluated.

const (
	// Each of the rounds breeds so many children, from the elite of the rounds before and some evaluated designs.
	rounds, children, elite = 6, 120, 12
	knownShare              = 0.25
	// mostRows bounds the designs that the surrogate learns from: half are the best, and the rest the latest.
	mostRows = 300
	// Up to fewFeatures, each can have a length of its own.
	fewFeatures = 30
	// leastRows is the fewest results that are worth a fit.
	leastRows = 6
)

// screening is what an island keeps from one fit of its surrogate to the next.
type screening struct {
	leaders []moea.Member // its best designs
	// stock holds the chosen children, best first. They are stale once the island has made freshUntil calls.
	stock      []eaopt.Genome
	freshUntil int

	screenedTally, plainTally tally
	substituted               int

	// The settings were last tuned after so many calls, for so many features.
	warm         surrogate.State
	tuned, width int
	few          bool
}

// A child is a genome that may be evaluated, with what is expected of it.
type child struct {
	genome eaopt.Genome
	acquisition.Candidate
}

// A screen is an island's surrogate, as it stands for one batch.
type screen struct {
	*island
	table     *table
	known     [][]float64 // the rows that were learned
	surrogate *surrogate.Surrogate
	state     acquisition.State
	seen      map[key]bool
}

// screenedChild returns a new design that the surrogate has chosen, or nil if it has none that is worth a call.
func (is *island) screenedChild(parents []moea.Member, b brood) (d *design, err error) {
	if n := is.batchSize(); is.calls >= is.freshUntil {
		is.freshUntil = is.calls + n
		is.stock, err = is.screened(parents, 2*n) // a generation may end within a batch, and the next then takes the rest
	}
	for err == nil && len(is.stock) > 0 {
		d, err = is.run.ledger.designOf(is.stock[0])
		if is.stock = is.stock[1:]; err == nil && b.lacks(is, d) {
			return d, nil
		}
	}
	return nil, err
}

// screened returns up to n children that the surrogate has chosen. It returns none if it cannot choose.
func (is *island) screened(parents []moea.Member, n int) ([]eaopt.Genome, error) {
	s, err := is.fit()
	if s == nil {
		if err != nil && is.run.ctx.Err() == nil {
			is.note(fmt.Sprintf("children were not screened, since the surrogate could not be fitted: %v", err))
		}
		return nil, is.run.ctx.Err()
	}
	var pool, best []child
	count := rounds
	if is.run.options.Algorithm.Effort == paretogen.LowEffort {
		count = 1
	}
	for range count {
		parent := func() eaopt.Genome {
			if len(best) > 0 && is.rng.Float64() > knownShare {
				return best[min(is.rng.IntN(len(best)), is.rng.IntN(len(best)))].genome.Clone()
			}
			return is.members[is.run.selection.Mate(parents, is.rng).ID].left.Clone()
		}
		var bred []eaopt.Genome
		for len(bred) < max(children, 2*n) {
			bred = append(bred, is.run.vary(parent(), parent(), is.breeding)...)
		}
		fresh, err := s.assess(bred)
		if err != nil {
			return nil, err
		}
		pool, best = append(pool, fresh...), s.choose(slices.Concat(best, fresh), elite, true)
	}
	is.ration.spend(workOf(len(s.known), count*max(children, 2*n), len(s.table.low), len(is.run.problem.OutputNames())), is.calls)
	return lists.Map(s.choose(s.unlikeKnown(pool), n, false), func(c child) eaopt.Genome { return c.genome }), nil
}

// fit learns a problem whose variables are the features. It returns nil if there is too little to learn from.
func (is *island) fit() (*screen, error) {
	r := is.run
	if len(is.points) < leastRows || r.options.Algorithm.NoScreen {
		return nil, nil
	}
	ids := lists.Map(r.selection.Survive(is.points, mostRows/2, is.rng, moea.Memory{}), func(m moea.Member) int { return m.ID })
	for id := len(is.members); id > 0 && len(ids) < mostRows; id-- {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	features := lists.Map(ids, func(id int) []feature { return is.members[id].features(r.describer) })
	s, problem := &screen{island: is, table: newTable(features), seen: map[key]bool{}}, r.problem
	for j := range s.table.low {
		problem.Variables = append(problem.Variables, moea.Real(fmt.Sprint("\x00", j), 0, 1))
	}
	if len(problem.Variables) == 0 {
		return nil, nil
	}
	problem.Formulas = nil
	options := surrogate.Options{Model: r.options.Algorithm.Surrogate, Seed: is.rng.Uint64()}
	few := len(problem.Variables) <= fewFeatures && s.table.ends[plain] == len(problem.Variables)
	if options.Model == nil && !few {
		options.Model = surrogate.GroupedGP{Ends: s.table.ends[:]}
	}
	if !few || len(problem.Variables) == is.width { // a length for each feature suits no other features
		options.Warm = is.warm
	}
	// The archive counts the rows, and cannot see how many of those are new.
	if options.Warm.Tuned = len(ids); float64(is.calls) > 1.15*float64(is.tuned) || few != is.few {
		options.Warm.Tuned, is.tuned = 0, is.calls
	}
	var solutions []moea.Solution
	for h, id := range ids {
		if m := is.members[id]; m.succeeded() || few { // where failures lie is not to be learned from so many features
			solution := m.solution(id, m.operator)
			solution.X = s.table.row(features[h])
			solutions = append(solutions, solution)
			s.known = append(s.known, solution.X)
		}
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		return nil, err
	}
	if s.surrogate, err = surrogate.Fit(r.ctx, archive, options); err != nil {
		return nil, err
	}
	is.warm, is.width, is.few = s.surrogate.State(), len(problem.Variables), few
	sound := s.surrogate.Screened().Sound
	front := moea.Best(sound)
	s.state = acquisition.State{Scale: moea.NewScale(problem, front, sound), Goal: preference.Whole(problem), RNG: is.rng}
	for _, p := range front {
		if p.Violation == 0 {
			s.state.Front = append(s.state.Front, s.state.Scale.All(p.F))
		}
	}
	return s, nil
}

// assess predicts the genomes that are new.
func (s *screen) assess(genomes []eaopt.Genome) (fresh []child, _ error) {
	var rows [][]float64
	for _, genome := range genomes {
		k, err := s.run.describer.keyOf(genome)
		if err != nil {
			return nil, err
		}
		if s.seen[k] || s.held[s.run.ledger.at(k)] != 0 {
			continue
		}
		if row := s.table.row(s.run.describer.featuresOf(genome)); s.table.near(row) {
			fresh, rows = append(fresh, child{genome: genome}), append(rows, row)
		}
		s.seen[k] = true
	}
	for h, prediction := range s.surrogate.Predict(rows) {
		fresh[h].Prediction, fresh[h].U = prediction, rows[h]
	}
	return fresh, nil
}

// twinDistance is the distance in the features' unit box within which a call would tell little that another has not.
const twinDistance = 1e-4

// unlikeKnown drops the near-copies of evaluated designs.
func (s *screen) unlikeKnown(pool []child) []child {
	if len(pool) == 0 {
		return nil
	}
	squares := linalg.New(len(pool), len(s.known))
	linalg.SqDists(squares, linalg.FromRows(lists.Map(pool, func(c child) []float64 { return c.U })), linalg.FromRows(s.known))
	var unlike []child
	for h, c := range pool {
		if slices.Min(squares.Row(h)) >= twinDistance*twinDistance {
			unlike = append(unlike, c)
		}
	}
	return unlike
}

func (s *screen) choose(pool []child, n int, breeding bool) []child {
	state := s.state
	state.Breeding = breeding
	return lists.Pick(pool, acquisition.Improvement{}.Choose(state, lists.Map(pool, func(c child) acquisition.Candidate { return c.Candidate }), n))
}
