package results

// A row that leaves its design to its id may still say in which case and at which level that was tried.

import (
	"maps"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// A contextColumn holds a key of the cases, or the level.
type contextColumn struct {
	moea.Variable
	j    int
	read func(i int) (float64, error)
}

type contextReader struct {
	sheet   *sheet.Sheet
	columns []contextColumn
	// caseName is the column that names the cases, or -1.
	caseName int
	cases    *caseIndex
}

// newContextReader gives its columns their roles, which a layout without designs has not done.
func newContextReader(l *Layout, problem moea.Problem) *contextReader {
	r := &contextReader{sheet: l.sheet, caseName: -1}
	columns, _ := l.sheet.Find(Names(problem)...) // its caller has found them
	keys := false
	for k, v := range problem.Variables {
		keys = keys || v.Case
		if j := columns[k]; v.Context() && j >= 0 && l.Columns[j].Role != Ignored {
			r.columns = append(r.columns, contextColumn{v, j, variableReader(l.sheet, v, j)})
			l.assign(j, Variable, "")
		}
	}
	if j, cases := caseNames(l.sheet, problem); keys && j >= 0 && l.Columns[j].Role != Ignored {
		r.caseName, r.cases = j, cases
		l.takeCaseNames(j, cases)
	}
	return r
}

// read returns by name the values that row i gives.
func (r *contextReader) read(i int) (map[string]float64, error) {
	context := map[string]float64{}
	named, stranger := -1, false
	if r.caseName >= 0 {
		text := r.sheet.Text(i, r.caseName)
		if named = r.cases.find(text); named >= 0 {
			maps.Copy(context, r.cases.Cases[named].Values)
		}
		stranger = named < 0 && text != ""
	}
	for _, c := range r.columns {
		if r.sheet.Text(i, c.j) == "" {
			continue
		}
		x, err := c.read(i)
		if err != nil {
			return nil, err
		}
		if own, has := context[c.Name]; has && own != x {
			return nil, r.sheet.Fault(i, c.j, "the case %s has %v; correct the one or the other", r.cases.names[named], c.Value(own))
		}
		context[c.Name] = x
		stranger = stranger && !c.Case // beside a case's values, that text is a label of something else
	}
	if stranger {
		return nil, r.cases.unknown(r.sheet, i, r.caseName)
	}
	return context, nil
}
