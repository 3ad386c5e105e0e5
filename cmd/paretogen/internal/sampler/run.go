package sampler

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Run is a study as a problem and its evaluations. An evaluation's ID is its trial's number plus 1.
type Run struct {
	Problem   moea.Problem
	Solutions []moea.Solution
	// Notes says what the problem cannot tell of the study.
	Notes []string
}

// RunOf returns the run of the trials that have ended.
func RunOf(study Study, trials []Trial) (Run, error) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.State == Running })
	s := NewSearch(study)
	s.Hear(trials)
	if err := s.findShape(); err != nil {
		return Run{}, err
	}
	if s.shape == nil {
		return Run{}, errors.New("the study has no finished trial with a parameter; optimise it first")
	}

	filled := s.fillFailures()
	run := Run{Problem: s.shape.Problem, Solutions: s.solutions()}
	note := func(format string, args ...any) { run.Notes = append(run.Notes, fmt.Sprintf(format, args...)) }
	if left := len(trials) - len(run.Solutions); left > 0 {
		note("%d of the %d trials are left out, since they ended before they had a design.", left, len(trials))
	}
	if filled > 0 {
		note("%d of the %d trials failed or were pruned before they had all their parameters. Their rows have random values for the rest.", filled, len(trials))
	}
	for j, d := range s.shape.dimensions {
		if v := run.Problem.Variables[j]; d.irregular {
			note("No single choice or integer tells which trials have %s. The others count as having %v, and every answer has a value for it.", d.name, v.Value(*v.Was))
		}
		if d.computed {
			note("The range of %s differs from trial to trial. An answer may lie anywhere from %v to %v.", d.name, d.Min, d.Max)
		}
	}
	return run, nil
}

// fillFailures gives a whole design to each trial that failed before it had one, as the search's proposal does, and counts them.
// It would have failed with any values of the rest, and spread ones teach the models that.
func (s *Search) fillFailures() int {
	early := lists.Keep(s.ordered(), func(e *entry) bool {
		_, whole := s.shape.read(&e.Trial, nil)
		return !whole && e.State == Failed && len(e.Parameters) > 0
	})
	// The trial's own values decide which variables are present, so all are drawn.
	all := lists.Map(s.shape.Variables, func(v moea.Variable) moea.Variable {
		v.When = nil
		return v
	})
	space := moea.NewSpace(moea.Problem{Variables: all})
	for i, u := range space.LatinHypercube(len(early), rand.New(rand.NewPCG(s.study.Seed, 0))) {
		x := space.Decode(u)
		for j, v := range all {
			if p := early[i].parameter(v.Name); p != nil {
				x[j], _ = v.Parse(p.Value) // a trial whose value does not fit is left out when it is read
			}
		}
		early[i].proposal = s.shape.proposalOf(x)
	}
	return len(early)
}
