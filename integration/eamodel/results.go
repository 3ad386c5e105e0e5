package eamodel

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A Solution is one evaluation, with a genome of the user's type. X is nil if the problem has no variables.
type Solution struct {
	moea.Solution
	Genome eaopt.Genome
}

// An Answer is the reply to a query, with a genome of the user's type.
type Answer struct {
	inverse.Answer
	Genome eaopt.Genome
}

// Evaluations returns a copy of every evaluation of all islands, failures
// included, in order of generation and then of island.
func (m *Model) Evaluations() []Solution {
	r := m.latest()
	solutions := make([]Solution, len(r.history))
	for i, s := range r.history {
		solutions[i] = s.clone()
	}
	return solutions
}

// Front returns a copy of the feasible, non-dominated evaluations, best in the
// first objective first. With nothing feasible it is empty, and the GA's
// HallOfFame holds the least violating designs.
func (m *Model) Front() []Solution {
	r := m.latest()
	var front []Solution
	for _, p := range r.best {
		if p.Violation == 0 {
			front = append(front, r.history[p.ID-1].clone())
		}
	}
	return front
}

// Notes returns what the islands' searches have had to report, such as a model that could not be fitted.
func (m *Model) Notes() []moea.Note {
	var notes []moea.Note
	for _, is := range m.latest().islands {
		own := is.notes
		if is.engine != nil {
			own = is.engine.Notes()
		}
		for _, note := range own {
			notes = addNote(notes, note)
		}
	}
	return notes
}

// Result returns a copy of the evaluations so far, as the result of any other
// paretogen run. The problem must have variables.
func (m *Model) Result() (*paretogen.Result, error) {
	r := m.latest()
	if !m.hasVariables() {
		return nil, errors.New("eamodel: queries need a genome that is a vector; list the problem's variables with their bounds")
	}
	if len(r.history) == 0 {
		return nil, errors.New("eamodel: nothing is evaluated yet; call ga.Minimize(model.Attach(ctx, ga, newGenome)) first")
	}
	solutions := make([]moea.Solution, len(r.history))
	for i, s := range r.history {
		solutions[i] = detached(s.Solution)
	}
	archive, err := moea.NewArchive(m.problem, solutions...)
	if err != nil {
		return nil, err
	}
	result := paretogen.NewResult(archive, m.options.Seed)
	result.Notes, result.Weights = m.Notes(), r.weights()
	return result, nil
}

// queried returns the result that keeps its fitted models from one query to the next.
func (m *Model) queried() (_ *paretogen.Result, err error) {
	r := m.latest()
	r.resultMu.Lock()
	defer r.resultMu.Unlock()
	if r.result == nil {
		r.result, err = m.Result()
	}
	return r.result, err
}

// Query returns a design with the wanted trade-off, learned from the evaluations
// of all islands. It evaluates nothing. The problem must have variables.
func (m *Model) Query(ctx context.Context, query inverse.Query) (Answer, error) {
	result, err := m.queried()
	if err != nil {
		return Answer{}, err
	}
	answer, unmet := result.Query(ctx, query)
	if unmet != nil && !errors.Is(unmet, inverse.ErrUnmet) {
		return Answer{}, unmet
	}
	if answer.Source == inverse.Evaluated {
		return Answer{Answer: answer, Genome: m.run.history[answer.ID-1].Genome.Clone()}, unmet
	}
	genome, err := withVector(m.run.template(), answer.X)
	return Answer{Answer: answer, Genome: genome}, cmp.Or(err, unmet)
}

func (s Solution) clone() Solution {
	return Solution{Solution: detached(s.Solution), Genome: s.Genome.Clone()}
}

// detached returns a copy that shares nothing with the history, from which the islands go on selecting.
func detached(s moea.Solution) moea.Solution {
	s.X, s.F, s.G = slices.Clone(s.X), slices.Clone(s.F), slices.Clone(s.G)
	return s
}

// latest returns the latest run with all its results merged, or an empty one.
func (m *Model) latest() *run {
	if m.run == nil {
		return &run{}
	}
	if m.run.broken.Load() {
		m.run.salvaged.Do(m.run.merge)
	}
	return m.run
}

// merge adds the islands' new results to the history, in an order that does not depend on who finished first.
func (r *run) merge() {
	for _, is := range r.islands {
		for _, m := range is.log {
			if !m.merged {
				r.record(m)
			}
		}
		is.log = nil
	}
	r.best, r.result = moea.Best(r.best), nil
	slices.SortStableFunc(r.best, func(p, q *moea.Point) int { return slices.Compare(p.F, q.F) })
}

func (r *run) record(m member) {
	m.merged = true
	s := m.solution(len(r.history)+1, m.operator)
	r.history = append(r.history, Solution{Solution: s, Genome: m.genome})
	if s.Cost > 0 {
		r.calls++
	}
	if m.succeeded() {
		p := m.design.point(r.problem, s.ID)
		if r.best = append(r.best, p); len(p.F) == 1 {
			r.ranked = append(r.ranked, p)
		}
	}
	if r.archive != nil {
		if err := r.archive.Add(detached(s)); err != nil {
			panic(err) // the design and its outcome have both been checked
		}
		if r.options.Observer != nil {
			r.options.Observer(moea.Event{Solution: detached(s), Archive: r.archive})
		}
	}
}

// fillHallOfFame replaces eaopt's choice, which compares the ranks of different generations. It takes the best distinct designs of one objective, and
// well-spread front members of several. Their fitness is the first objective, so that a callback written for one still means something.
func (r *run) fillHallOfFame() {
	size := int(r.ga.HofSize)
	chosen := lists.Pick(r.best, slices.Sorted(slices.Values(pareto.Spread(moea.Objectives(r.best), size))))
	if len(r.problem.Objectives) == 1 {
		slices.SortStableFunc(r.ranked, func(p, q *moea.Point) int {
			return cmp.Or(cmp.Compare(p.Violation, q.Violation), cmp.Compare(p.F[0], q.F[0]))
		})
		r.ranked = r.ranked[:min(size, len(r.ranked))]
		chosen = r.ranked
	}
	r.ga.HallOfFame = lists.Map(chosen, func(p *moea.Point) eaopt.Individual {
		return evaluated(r.history[p.ID-1].Genome, fitnessOf(p), r.ga.RNG)
	})
	// A program for one objective may read any of the HofSize places.
	for len(r.problem.Objectives) == 1 && len(r.ga.HallOfFame) < size {
		r.ga.HallOfFame = append(r.ga.HallOfFame, evaluated(r.template(), unfit, r.ga.RNG))
	}
}
