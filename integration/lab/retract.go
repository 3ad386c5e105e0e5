package lab

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// Retract sets aside the results with these IDs, and withdraws those that are
// pending designs. They stay in the file, but no front, model or answer sees
// them. It returns those that were not set aside already. After an error nothing has changed.
func Retract(path string, ids ...int) (aside []moea.Aside, err error) {
	err = runfile.Amend(path, func(run runfile.Run) (runfile.Amendment, error) {
		book := newTrialIndex(run)
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			e := book.entry(id)
			switch {
			case e == nil:
				return runfile.Amendment{}, fmt.Errorf("%s has no design with the id %d", path, id)
			case e.Reason != "":
			case e.Status == "":
				aside = append(aside, moea.Aside{Solution: e.Solution, Reason: moea.Withdrawn})
			default:
				aside = append(aside, moea.Aside{Solution: e.Solution, Reason: moea.Retracted})
			}
		}
		return runfile.Amendment{SetAside: aside}, nil
	})
	if err != nil {
		return nil, err
	}
	return aside, nil
}

// Restore undoes Retract, unless the result is of another simulator than the run's. After an error nothing has changed.
func Restore(path string, ids ...int) error {
	return runfile.Amend(path, func(run runfile.Run) (change runfile.Amendment, _ error) {
		book := newTrialIndex(run)
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			e := book.entry(id)
			if e == nil || e.Reason == "" {
				return change, fmt.Errorf("%s has nothing retracted with the id %d", path, id)
			}
			if e.Status != "" && (e.Reason == moea.Superseded || e.Reason == moea.Foreign || !run.OfItsSimulator(e.Solution)) {
				return change, fmt.Errorf("id %d is a result of another simulator than the run's, so it cannot join this front; it counts again once the run goes back to that simulator", id)
			}
			var err error
			if change.Restore = append(change.Restore, id); e.Status == "" {
				change.Reopen, err = append(change.Reopen, e.Trial), run.Problem.Check(e.X)
			} else {
				change.Record = append(change.Record, e.Solution)
				_, err = moea.NewArchive(run.Problem, e.Solution)
			}
			if err != nil {
				return change, fmt.Errorf("id %d no longer fits the problem: %w", id, err)
			}
		}
		return change, nil
	})
}
