package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A record that is set aside leaves the evaluations, so a reader that knows
// nothing of this table still sees only what counts.
const retractedSchema = `
CREATE TABLE IF NOT EXISTS retracted (
	position    INTEGER PRIMARY KEY,
	reason      TEXT NOT NULL,
	id          INTEGER NOT NULL,` + recordColumns + `)`

// pendingStatus is the stored status of a withdrawn design.
const pendingStatus = "pending"

// An Amendment is a change to a run. Its parts are made in this order.
type Amendment struct {
	// SetAside holds results and pending designs of the run that are to count no longer. They are marked with its simulator.
	SetAside []moea.Aside
	// Restore lists the IDs whose retraction or withdrawal is taken back.
	Restore []int
	// Record holds new results. Their designs are then no longer pending. One takes the place of an incomplete result with its ID.
	Record []moea.Solution
	// Reopen holds designs that become pending. An evaluation with the ID of one is taken back, as by [File.Reopen].
	Reopen []moea.Trial
	// Weights, if set, is the whole history of the priors' weights, of which the run has the start.
	Weights []moea.Weight
	// Simulators holds descriptions to keep, by hash.
	Simulators map[string]string
	// Simulator, if set, becomes the run's, and that of each of its evaluations.
	Simulator string
	// Choices, if set, becomes the run's.
	Choices string
}

func (a Amendment) empty() bool {
	return !a.movesRecords() && len(a.Weights)+len(a.Simulators) == 0 && a.Simulator == "" && a.Choices == ""
}

// movesRecords reports whether the amendment changes what the engine has heard of.
func (a Amendment) movesRecords() bool {
	return len(a.SetAside)+len(a.Restore)+len(a.Record)+len(a.Reopen) > 0
}

func (a Amendment) write(tx *sql.Tx, run Run) error {
	if a.movesRecords() {
		if err := a.moveRecords(tx, run); err != nil {
			return err
		}
	}
	if err := errors.Join(appendWeights(tx, a.Weights), insertSimulators(tx, a.Simulators)); err != nil {
		return err
	}
	if a.Choices != "" {
		if _, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES ('choices', ?)`, validText(a.Choices)); err != nil {
			return err
		}
	}
	return adoptSimulator(tx, a.Simulator)
}

func (a Amendment) moveRecords(tx *sql.Tx, run Run) error {
	if _, err := tx.Exec(retractedSchema); err != nil {
		return err
	}
	codec, settled := newCodec(run.Problem), map[int]bool{}
	simulator := run.CurrentSimulator()
	for _, aside := range a.SetAside {
		if aside.Reason != moea.Withdrawn {
			aside.Simulator = simulator
		}
		if err := insertAside(tx, codec, aside); err != nil {
			return fmt.Errorf("evaluation %d: %w", aside.ID, err)
		}
		if _, err := tx.Exec(`DELETE FROM evaluations WHERE id = ?`, aside.ID); err != nil {
			return err
		}
		settled[aside.ID] = true
	}
	for _, id := range a.Restore {
		if _, err := tx.Exec(`DELETE FROM retracted WHERE position = (SELECT max(position) FROM retracted WHERE id = ?)`, id); err != nil {
			return err
		}
	}
	for _, s := range a.Record {
		settled[s.ID] = true
		if _, err := tx.Exec(`DELETE FROM evaluations WHERE id = ? AND status = ?`, s.ID, string(moea.Incomplete)); err != nil {
			return err
		}
	}
	if err := errors.Join(raiseVersion(tx, plainVersion), writeSolutions(tx, Run{Problem: run.Problem, Solutions: a.Record})); err != nil {
		return err
	}
	reopened := make([]int, len(a.Reopen))
	for i, t := range a.Reopen {
		reopened[i] = t.ID
	}
	if err := takeBack(tx, reopened); err != nil {
		return err
	}
	// The engine takes a reopened design as it does any pending one.
	if len(a.SetAside)+len(a.Restore)+len(a.Record) > 0 {
		if _, err := tx.Exec(`UPDATE checkpoint SET state = NULL`); err != nil {
			return err
		}
	}
	if len(a.Reopen) == 0 && a.onlyAdds(run) {
		return nil // a reader passes over the pending designs that have a result
	}
	return writePending(tx, codec, slices.DeleteFunc(slices.Clone(run.Pending), func(t moea.Trial) bool { return settled[t.ID] }), a.Reopen)
}

// RecordAside keeps a result that is never to count, and has it on the disk when it returns.
// An evaluation or a pending design with the same ID stays as it is.
func (f *File) RecordAside(aside moea.Aside) error {
	return f.do(func() error {
		return f.commit(func(tx *sql.Tx) error {
			if _, err := tx.Exec(retractedSchema); err != nil {
				return err
			}
			return insertAside(tx, f.codec, aside)
		})
	})
}

func insertAside(tx *sql.Tx, codec *codec, aside moea.Aside) error {
	if aside.Reason == moea.Withdrawn {
		aside.Status = moea.Failed // which, like a pending design, has no values
	}
	r, err := codec.encodeSolution(aside.Solution)
	if err != nil {
		return err
	}
	if aside.Reason == moea.Withdrawn {
		r.status = pendingStatus
	}
	if err := insertArrays(tx, r); err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO retracted (reason, `+columns+`) VALUES (?, `+places+`)`, r.appendValues([]any{string(aside.Reason)})...)
	return err
}

func selectRetracted(tx *sql.Tx, visit func(reason string, r row)) error {
	if present, err := hasColumn(tx, "retracted", "id"); err != nil || !present {
		return err
	}
	selected, err := readable(tx, "retracted")
	if err != nil {
		return err
	}
	rows, err := tx.Query(`SELECT reason, ` + selected + ` FROM retracted ORDER BY position`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var r row
		var reason string
		if err := rows.Scan(append([]any{&reason}, r.targets()...)...); err != nil {
			return err
		}
		visit(reason, r)
	}
	return rows.Err()
}

func selectAside(tx *sql.Tx, codec *codec, cache arrayCache) (all []moea.Aside, err error) {
	var lost error
	err = selectRetracted(tx, func(reason string, r row) {
		a := moea.Aside{Reason: moea.AsideReason(reason)}
		if a.Reason == moea.Withdrawn {
			r.status = string(moea.Failed)
		}
		// What is set aside never holds back a change to the problem, so it may no longer fit.
		var misfit error
		if a.Solution, misfit = codec.decodeSolution(tx, cache, r); misfit != nil {
			a.X, a.F, a.G, a.Partial, a.Arrays = nil, nil, nil, nil, nil
		}
		if errors.Is(misfit, errLostArray) {
			lost = misfit
		}
		if a.Reason == moea.Withdrawn {
			a.Status = ""
		}
		all = append(all, a)
	})
	return all, errors.Join(err, lost)
}
