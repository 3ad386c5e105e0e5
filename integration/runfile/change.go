package runfile

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// planUpdate returns the write that gives a file a new problem and seed, nil if
// it has them, or an error if its results would be unusable.
func planUpdate(stored *contents, problem moea.Problem, seed uint64) (func(*sql.Tx) error, error) {
	renamed := stored.Problem
	renamed.Name = problem.Name
	sameSearch := seed == stored.Seed && problemjson.Encode(withVerdicts(renamed, nil)) == problemjson.Encode(withVerdicts(problem, nil))
	sameSearch = sameSearch && !stored.movedByWas(problem)
	if sameSearch && problem.Name == stored.Problem.Name {
		return nil, nil
	}
	adopted, misfit := stored.adoptedBy(problem)
	if misfit != nil && stored.hasSuccess() {
		return nil, fmt.Errorf("its results do not fit the changed problem: %w. Or undo the change, or start a new run in another file", misfit)
	}
	return func(tx *sql.Tx) (err error) {
		if misfit != nil {
			err = setAside(tx)
		} else {
			err = adopted.rewrite(tx, stored.Run)
		}
		if err == nil {
			err = dropUnusedArrays(tx)
		}
		if err == nil && !sameSearch {
			_, err = tx.Exec(`UPDATE checkpoint SET state = NULL`)
		}
		if err != nil {
			return err
		}
		return writeDefinition(tx, Run{Problem: problem, Seed: seed})
	}, nil
}

// movedByWas reports whether the problem, which is otherwise the run's, gives earlier results another case or level than before. A file keeps no Was.
func (r Run) movedByWas(problem moea.Problem) bool {
	if !slices.ContainsFunc(problem.Variables, func(v moea.Variable) bool { return v.Context() && v.Was != nil }) {
		return false
	}
	adopted, err := problem.Adopt(r.Problem, r.Solutions)
	return err == nil && !slices.EqualFunc(adopted, r.Solutions, func(s, t moea.Solution) bool { return slices.Equal(s.X, t.X) })
}

// adoptedBy returns the records of a run in the terms of another problem. A pending design with a choice that is dropped is withdrawn.
func (r Run) adoptedBy(problem moea.Problem) (adopted Run, err error) {
	pending := lists.Map(r.Pending, func(t moea.Trial) moea.Solution { return moea.Solution{Trial: t} })
	all, err := problem.Adopt(r.Problem, slices.Concat(r.Solutions, pending))
	if err != nil {
		return adopted, err
	}
	adopted = Run{Problem: problem, Solutions: all[:len(r.Solutions)]}
	for _, s := range all[len(r.Solutions):] {
		if slices.ContainsFunc(problem.Variables, func(v moea.Variable) bool { return len(v.Choices) > 0 && !v.Absent(s.X) && s.Extra[v.Name] != nil }) {
			adopted.Aside = append(adopted.Aside, moea.Aside{Solution: s, Reason: moea.Withdrawn})
		} else {
			adopted.Pending = append(adopted.Pending, s.Trial)
		}
	}
	return adopted, nil
}

// rewrite stores the records that were adopted from an old run.
func (r Run) rewrite(tx *sql.Tx, old Run) error {
	codec := newCodec(r.Problem)
	update := func(table, key string, at int64, s moea.Solution, status string) error {
		row, err := codec.encodeSolution(s)
		if err == nil {
			err = insertArrays(tx, row)
		}
		if err == nil {
			_, err = tx.Exec(`UPDATE `+table+` SET (status, design, objectives, constraints, extra, error) = (?, `+valuePlaces+`, `+jsonPlace+`, ?) WHERE `+key+` = ?`,
				status, row.design, row.objectives, row.constraints, row.extra, row.failure, at)
		}
		codec.releaseRows()
		return err
	}
	for h, s := range r.Solutions {
		if !reflect.DeepEqual(byName(r.Problem, s), byName(old.Problem, old.Solutions[h])) {
			if err := update("evaluations", "id", int64(s.ID), s, string(s.Status)); err != nil {
				return fmt.Errorf("evaluation %d: %w", s.ID, err)
			}
		}
	}
	if len(old.Aside)+len(r.Aside) == 0 {
		return writePending(tx, codec, r.Pending, nil)
	}
	if _, err := tx.Exec(retractedSchema); err != nil {
		return err
	}
	for h, a := range old.Aside {
		if a.X == nil {
			continue
		}
		// What is set aside never holds back a change, and stays as it is if it does not fit.
		fitted, misfit := r.Problem.Adopt(old.Problem, []moea.Solution{a.Solution})
		if misfit != nil {
			continue
		}
		s, status := fitted[0], string(fitted[0].Status)
		if a.Reason == moea.Withdrawn {
			s.Status, status = moea.Failed, pendingStatus
		}
		var position int64
		if err := tx.QueryRow(`SELECT position FROM retracted ORDER BY position LIMIT 1 OFFSET ?`, h).Scan(&position); err != nil {
			return err
		}
		if err := update("retracted", "position", position, s, status); err != nil {
			return err
		}
	}
	for _, a := range r.Aside {
		if err := insertAside(tx, codec, a); err != nil {
			return err
		}
	}
	return writePending(tx, codec, r.Pending, nil)
}

// byName returns what a row holds of a solution, which is the same in whatever order the problem lists things.
func byName(p moea.Problem, s moea.Solution) []any {
	design, objectives, constraints := map[string]any{}, map[string]float64{}, map[string]float64{}
	for j, v := range p.Variables {
		design[v.Name] = v.Value(s.X[j])
	}
	for i, f := range s.F {
		objectives[p.Objectives[i].Name] = f
	}
	for i, g := range s.G {
		constraints[p.Constraints[i].Name] = g
	}
	return []any{design, objectives, constraints, s.Arrays, s.Partial, s.Extra, s.Status, s.Error}
}

// CheckPending returns an error if the run has pending designs that Open would
// give up for the sake of a changed problem. A person may be making them.
func (r Run) CheckPending(problem moea.Problem) error {
	if len(r.Pending) == 0 {
		return nil
	}
	if _, err := r.adoptedBy(problem); err != nil {
		return fmt.Errorf("it has pending designs, and does not fit the changed problem: %w. Or undo the change, or start a new run in another file", err)
	}
	return nil
}
