package eamodel

import (
	"cmp"
	"context"
	"errors"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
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
// included, in order of generation and then of island. Of a long
// run with a cheap fitness, it has only the best and the latest.
func (m *Model) Evaluations() []Solution {
	r := m.latest()
	return lists.Map(r.history, entry.export)
}

// Front returns a copy of the feasible, non-dominated evaluations, best in the
// first objective first. With nothing feasible it is empty, and the GA's
// HallOfFame holds the least violating designs.
func (m *Model) Front() []Solution {
	r := m.latest()
	var front []Solution
	for _, p := range r.best {
		if p.Violation == 0 {
			front = append(front, r.entry(p.ID).export())
		}
	}
	return front
}

// Notes returns what the islands' searches have had to report, such as a model that could not be fitted.
func (m *Model) Notes() []moea.Note {
	var notes []moea.Note
	for _, is := range m.latest().islands {
		for _, note := range is.allNotes() {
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
	archive, err := r.archive()
	if err != nil {
		return nil, err
	}
	result := m.options.NewResult(archive)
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
		return Answer{Answer: answer, Genome: m.run.entry(answer.ID).left.Clone()}, unmet
	}
	genome, err := withVector(m.run.template(), answer.X)
	return Answer{Answer: answer, Genome: genome}, cmp.Or(err, unmet)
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
