package sampler

import (
	"errors"
	"fmt"
	"slices"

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

	run := Run{Problem: s.shape.Problem, Solutions: s.solutions()}
	note := func(format string, args ...any) { run.Notes = append(run.Notes, fmt.Sprintf(format, args...)) }
	if left := len(trials) - len(run.Solutions); left > 0 {
		note("%d of the %d trials are left out, since they ended before they had all their parameters.", left, len(trials))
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
