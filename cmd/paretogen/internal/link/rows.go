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
	Sized map[string]bool `json:"sized"`
	Reals map[string]bool `json:"reals"`
}

func rowsOf(problem moea.Problem, t table.Table) (rows, error) {
	var text bytes.Buffer
	if err := t.WriteJSON(&text); err != nil {
		return rows{}, err
	}
	r := rows{Rows: text.Bytes(), Sized: map[string]bool{}, Reals: map[string]bool{}}
	for _, v := range problem.Variables {
		if v.Array != "" {
			r.Sized[v.Array] = true
		}
		if v.Array != "" && v.Ordered() && !v.Whole() {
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
