package sampler

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// foreignOperator marks the trials that the search did not propose.
const foreignOperator = "optuna"

// A Search proposes the parameters of a study's trials. It keeps one engine for as long as the problem stays the same.
type Search struct {
	study  Study
	trials map[int]*entry
	shape  *shape       // nil if it is to be found anew
	engine *moea.Engine // nil if it is to be built anew
}

// An entry is a trial and what the search knows of it.
type entry struct {
	Trial
	proposal record.Values
	operator string
	// id is that of the engine's trial while it awaits this result, or else 0.
	id int
}

// NewSearch returns a search that has heard of no trial.
func NewSearch(study Study) *Search { return &Search{study: study, trials: map[int]*entry{}} }

func (s *Search) entry(number int) *entry {
	if s.trials[number] == nil {
		s.trials[number] = &entry{Trial: Trial{Number: number, State: Running}, operator: foreignOperator}
	}
	return s.trials[number]
}

// Hear takes trials that are new, or have got further. One that has ended stays as it was.
func (s *Search) Hear(trials []Trial) {
	for _, t := range trials {
		e := s.entry(t.Number)
		if e.State != Running {
			continue
		}
		e.Trial = t
		if s.shape != nil && !s.shape.takes(&t) {
			s.shape = nil
		}
		if s.shape == nil || s.engine != nil && !s.pass(e) {
			s.engine = nil
		}
	}
}

// pass gives the engine what is new of a trial, and reports whether it can take that.
func (s *Search) pass(e *entry) bool {
	solution, whole := s.shape.read(&e.Trial, e.proposal)
	switch {
	case !whole:
		return e.State == Running || e.id == 0
	case s.shape.Check(solution.X) != nil:
		return e.State == Running
	case solution.Status == moea.Incomplete:
		return false
	case e.id == 0:
		trial, _ := s.engine.Submit(solution.X, e.operator) // it refuses only what Check does
		e.id = trial.ID
	}
	if e.State == Running {
		return true
	}
	report := moea.Report{Outcome: solution.Outcome}
	report.Rounded = solution.X
	if solution.Status != moea.OK {
		report.Err = errors.New(solution.Error)
	}
	_, err := s.engine.Tell(e.id, report)
	return err == nil
}

// Propose returns values for the running trial with a number. There are none while no parameter is known, or if every design has been tried.
func (s *Search) Propose(ctx context.Context, number int) (record.Values, error) {
	if s.engine == nil {
		if err := s.build(); err != nil || s.engine == nil {
			return nil, err
		}
	}
	trials, err := s.engine.Ask(ctx, 1)
	if err != nil || len(trials) == 0 {
		return nil, err
	}
	e := s.entry(number)
	e.id, e.operator, e.proposal = trials[0].ID, trials[0].Operator, s.shape.proposalOf(trials[0].X)
	return e.proposal, nil
}

// proposalOf returns the values of the variables that are present in a design.
func (s *shape) proposalOf(x []float64) record.Values {
	proposal := record.Values{}
	for j, v := range s.Variables {
		switch {
		case v.Absent(x):
		case v.Ordered():
			proposal[v.Name] = x[j]
		default:
			proposal[v.Name] = v.Value(x[j])
		}
	}
	return proposal
}

func (s *Search) ordered() []*entry {
	return lists.Map(slices.Sorted(maps.Keys(s.trials)), func(number int) *entry { return s.trials[number] })
}

// findShape leaves the shape nil if no trial has a parameter.
func (s *Search) findShape() error {
	trials := lists.Map(s.ordered(), func(e *entry) *Trial { return &e.Trial })
	if s.shape != nil || !slices.ContainsFunc(trials, func(t *Trial) bool { return len(t.Parameters) > 0 }) {
		return nil
	}
	shape, err := shapeOf(s.study, trials)
	if err == nil {
		s.shape = shape
	}
	return err
}

// solutions returns the trials that have ended, each under its number plus 1.
func (s *Search) solutions() (solutions []moea.Solution) {
	for _, e := range s.ordered() {
		if solution, whole := s.shape.read(&e.Trial, e.proposal); whole && e.State != Running {
			solution.ID, solution.Operator = e.Number+1, e.operator
			solutions = append(solutions, solution)
		}
	}
	return solutions
}

func (s *Search) build() (err error) {
	if err := s.findShape(); err != nil || s.shape == nil {
		return err
	}
	options := paretogen.Options{Seed: s.study.Seed, Initial: s.study.Initial, Store: history(s.solutions())}
	if s.engine, err = paretogen.NewEngine(s.shape.Problem, options); err != nil {
		return err
	}
	for _, e := range s.ordered() {
		e.id = 0
		if e.State == Running {
			s.pass(e)
		}
	}
	return nil
}

// A history is a store that gives an engine its start, and keeps nothing.
type history []moea.Solution

func (h history) Load() ([]moea.Solution, moea.Checkpoint, error) { return h, moea.Checkpoint{}, nil }
func (history) Record(moea.Solution) error                        { return nil }
func (history) Checkpoint(moea.Checkpoint) error                  { return nil }
