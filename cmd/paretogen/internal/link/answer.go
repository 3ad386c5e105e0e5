package link

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// An answerer is a run's result, or a saved model.
type answerer interface {
	Query(ctx context.Context, q inverse.Query) (inverse.Answer, error)
	Predict(ctx context.Context, x []float64, q inverse.Query) (inverse.Answer, error)
	Densify(ctx context.Context, n int, q inverse.Query) ([]inverse.Answer, error)
}

func (l *link) answer(ctx context.Context, r request, from answerer, archive *moea.Archive, aside []moea.Aside) (any, error) {
	given, err := valuesOf(archive.Problem(), r.Given)
	if err != nil {
		return nil, err
	}
	q := inverse.Query{Near: r.Near, Weights: r.Weights, Best: r.Best, AtLeast: r.AtLeast, AtMost: r.AtMost, Confidence: r.Confidence, Given: given}
	answers := make([]inverse.Answer, 1)
	var fault error
	switch r.Method {
	case "query":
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
	if archive, err = archive.Including(q.Limited()...); err != nil {
		return nil, err
	}
	if len(answers) > 0 && answers[0].Note != "" && fault == nil {
		l.note("%s", answers[0].Note)
	}
	rows, err := rowsOf(archive.Problem(), table.Answers(archive.Problem(), answers, false))
	return rows, errors.Join(err, fault)
}

// designIn lets a row of the history, or an answer, serve as a design.
func designIn(row map[string]any, archive *moea.Archive, aside []moea.Aside, given map[string]float64) ([]float64, error) {
	problem := archive.Problem()
	columns := slices.Concat(table.History(archive, aside).Columns, table.Answers(problem, nil, true).Columns)
	maps.DeleteFunc(row, func(name string, _ any) bool {
		return slices.Contains(columns, name) && !slices.Contains(problem.VariableNames(), name)
	})
	return designFrom(problem, row, given)
}
