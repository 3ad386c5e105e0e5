package runfile

import (
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// Doubt sets aside each evaluation that a [runner.DoubtError] within cause names, and makes its
// design pending. An engine does so by itself; this is for the error of closing an evaluator.
func (f *File) Doubt(cause error) error {
	doubted := doubtsIn(cause)
	if len(doubted) == 0 {
		return nil
	}
	solutions, _, err := f.Load()
	if err != nil {
		return err
	}
	var ids []int
	var trials []moea.Trial
	for _, s := range solutions {
		if slices.Contains(doubted, s.ID) {
			ids, trials = append(ids, s.ID), append(trials, s.Trial)
		}
	}
	return f.Reopen(ids, trials)
}

func doubtsIn(err error) (ids []int) {
	switch e := err.(type) { //nolint:errorlint // errors.As would find only the first
	case *runner.DoubtError:
		return []int{e.ID}
	case interface{ Unwrap() error }:
		return doubtsIn(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			ids = append(ids, doubtsIn(inner)...)
		}
	}
	return ids
}
