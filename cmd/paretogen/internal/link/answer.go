package link

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// An answerer is a run's result, or a saved model.
type answerer interface {
	Query(ctx context.Context, q inverse.Query) (inverse.Answer, error)
	Predict(ctx context.Context, x []float64, q inverse.Query) (inverse.Answer, error)
	Densify(ctx context.Context, n int, q inverse.Query) ([]inverse.Answer, error)
}

func (l *link) answer(ctx context.Context, r request, from answerer, archive *moea.Archive, aside []moea.Aside) (any, error) {
	given, err := designValuesOf(archive.Problem(), r.Given)
	if err != nil {
		return nil, err
	}
	q := inverse.Query{Near: r.Near, Weights: r.Weights, Best: r.Best, AtLeast: r.AtLeast, AtMost: r.AtMost, Confidence: r.Confidence, Given: given}
	if r.Method == "by_case" && len(archive.Stages().Cases) == 1 {
		return nil, errors.New("the study does not have several cases; use predict")
	}
	answers := make([]inverse.Answer, 1)
	var fault error
	switch r.Method {
	case "query":
		if q.NoWorseThan, err = reference(r, archive, aside, given); err != nil {
			return nil, fmt.Errorf("no_worse_than: %w", err)
		}
		answers[0], fault = from.Query(ctx, q)
	case "densify":
		answers, fault = from.Densify(ctx, r.N, q)
	default:
		x, err := designIn(r.Design, archive, aside, given)
		if err != nil {
			return nil, err
		}
		answers[0], fault = from.Predict(ctx, x, q)
	}
	if fault != nil && !errors.Is(fault, inverse.ErrUnmet) {
		return nil, fault
	}
	l.noteUnmeasured(archive, q.Limited())
	if archive, err = archive.Including(q.Limited()...); err != nil {
		return nil, err
	}
	if len(answers) > 0 && answers[0].Note != "" && fault == nil {
		l.note("%s", answers[0].Note)
	}
	if r.Method == "by_case" {
		return byCase(archive, answers[0])
	}
	rows, err := rowsOf(archive.Problem(), table.Answers(archive.Problem(), answers, false))
	return rows, errors.Join(err, fault)
}

// noteUnmeasured names each limited extra output for which some results have no number. Its model then sees only the others.
func (l *link) noteUnmeasured(archive *moea.Archive, limited []string) {
	results := lists.Keep(archive.Solutions(), func(s moea.Solution) bool { return s.Status == moea.OK })
	for _, name := range lists.Keep(archive.ExtraNames(), func(name string) bool { return slices.Contains(limited, name) }) {
		lacking := lists.Keep(results, func(s moea.Solution) bool {
			_, is := record.Outputs(s.Extra).Number(name)
			return !is && !record.Outputs(s.Extra).NotFinite(name)
		})
		if len(lacking) > 0 {
			l.note("%d of the %d results have no number for %s, such as that of %d. Its limit and p_feasible rest on the others alone.",
				len(lacking), len(results), name, lacking[0].ID)
		}
	}
}

func byCase(archive *moea.Archive, answer inverse.Answer) (rows, error) {
	t := table.ByCase(archive, []table.Check{{Answer: answer}}, false)
	r, err := rowsOf(archive.Problem(), t.Pick(t.Columns[1:])) // the first only tells answers apart
	r.Kind = "case"
	return r, err
}

// reference returns the design that a query's answer must be no worse than, or nil.
func reference(r request, archive *moea.Archive, aside []moea.Aside, given map[string]float64) ([]float64, error) {
	switch {
	case r.Design != nil:
		return designIn(r.Design, archive, aside, given)
	case !r.Baseline:
		return nil, nil
	case archive.Problem().Baseline == nil:
		return nil, errors.New("the run has no baseline; give a design, or put a baseline in its study and optimize again")
	}
	return archive.Problem().BaselineDesign(), nil
}

// designIn lets any row serve as a design. That of a call loses its case and its level.
func designIn(row map[string]any, archive *moea.Archive, aside []moea.Aside, given map[string]float64) ([]float64, error) {
	problem := archive.Problem()
	columns := slices.Concat(table.History(archive, aside).Columns, table.Answers(problem, nil, true).Columns)
	columns = append(columns, table.GovernsColumn, table.RepeatsColumn)
	for _, name := range problem.OutputNames() {
		columns = append(columns, name+table.CaseSuffix)
	}
	kept := problem.VariableNames()
	_, inHistory := row[table.CostColumn]
	if _, inCase := row[table.GovernsColumn]; inHistory || inCase {
		kept = kept[:problem.Designed()]
	}
	maps.DeleteFunc(row, func(name string, _ any) bool { return slices.Contains(columns, name) && !slices.Contains(kept, name) })
	values, err := designValuesOf(problem, row)
	if err != nil {
		return nil, err
	}
	maps.Copy(values, given)
	return designFrom(problem.OfDesigns(), values)
}
