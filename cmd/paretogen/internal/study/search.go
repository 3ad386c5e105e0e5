package study

import (
	"cmp"
	"errors"
	"fmt"
)

// CheckBudget refuses a budget that cannot call one design in every case.
func (s *Study) CheckBudget(budget int) error {
	if cases := len(s.Problem.Stages().Cases); budget < cases {
		return fmt.Errorf("a budget of %d cannot complete one design, which takes a call in each of the %d cases; give at least %d, or list fewer cases", budget, cases, cases)
	}
	return nil
}

// CheckSearch refuses a budget or an algorithm that the study's cases or levels cannot run with.
func (s *Study) CheckSearch() error {
	return cmp.Or(s.CheckBudget(s.Options.Budget), s.checkAlgorithm())
}

func (s *Study) checkAlgorithm() error {
	if a := s.Options.Algorithm; s.Problem.Staged() && (!a.Screened() || a.DVLIterations > 0) {
		return errors.New("the surrogate chooses each call's case and level, and this algorithm has none; use the default search")
	}
	return nil
}

// checkSearch is CheckSearch with the line of each fault. It needs a sound study.
func (s *Study) checkSearch(top *section) {
	for key, err := range map[string]error{"budget": s.CheckBudget(s.Options.Budget), "algorithm": s.checkAlgorithm()} {
		if given := top.get(key); given.given() && err != nil {
			given.fault("%v", err)
		}
	}
}
