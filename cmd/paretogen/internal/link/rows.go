package link

import (
	"bytes"
	"encoding/json"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// A rows is a table as a program gets it.
type rows struct {
	Rows json.RawMessage `json:"rows"`
	// Sized names the variables that have a size. Reals names the columns whose lists are arrays of real numbers, which JSON does not show.
	Sized map[string]bool   `json:"sized"`
	Reals map[string]bool   `json:"reals"`
	Units map[string]string `json:"units"`
	// Kind says what a row is: a "design", one "case" of a design, or a "call" in some case and at some level.
	Kind string `json:"kind"`
}

// callsOf is rowsOf for a table of evaluations as they were made.
func callsOf(problem moea.Problem, t table.Table) (rows, error) {
	r, err := rowsOf(problem, t)
	if problem.Staged() {
		r.Kind = "call"
	}
	return r, err
}

func rowsOf(problem moea.Problem, t table.Table) (rows, error) {
	var text bytes.Buffer
	if err := t.WriteJSON(&text); err != nil {
		return rows{}, err
	}
	r := rows{Rows: text.Bytes(), Kind: "design", Sized: map[string]bool{}, Reals: map[string]bool{}, Units: map[string]string{}}
	for _, column := range t.Columns {
		if unit := t.Unit(column); unit != "" {
			r.Units[column] = unit
		}
	}
	for _, v := range problem.Variables {
		if v.Array == "" {
			continue
		}
		r.Sized[v.Array] = true
		if unit, has := r.Units[v.Name]; has {
			r.Units[v.Array] = unit
			delete(r.Units, v.Name)
		}
		if v.Ordered() && !v.Whole() {
			r.Reals[v.Array] = true
		}
	}
	for _, row := range t.Rows {
		for j, cell := range row {
			if _, is := cell.(table.Array); is {
				r.Reals[t.Columns[j]] = true
			}
		}
	}
	return r, nil
}
