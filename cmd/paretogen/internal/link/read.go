package link

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A snapshot keeps a run's fitted models for as long as its file holds the same.
type snapshot struct {
	run    runfile.Run
	result *paretogen.Result
}

func (s *snapshot) refresh(path string) error {
	run, err := runfile.Read(path)
	if err != nil {
		return err
	}
	if s.result == nil || run.Seed != s.run.Seed || !reflect.DeepEqual(run.Solutions, s.run.Solutions) || !run.Problem.Equal(s.run.Problem) {
		archive, err := moea.NewArchive(run.Problem, run.Solutions...)
		if err != nil {
			return err
		}
		s.result = paretogen.NewResult(archive, run.Seed)
	}
	s.run = run
	return nil
}

func (l *link) read(ctx context.Context, r request) (any, error) {
	if err := l.known.refresh(r.Run); err != nil {
		return nil, err
	}
	result := l.known.result
	given, err := valuesOf(result.Archive.Problem(), r.Given)
	if err != nil {
		return nil, err
	}
	switch r.Method {
	case "choices":
		return json.RawMessage(cmp.Or(l.known.run.Choices, "{}")), nil
	case "history":
		return rowsOf(table.History(result.Archive, l.known.run.Aside))
	case "front":
		return front(ctx, result, given)
	}
	q := inverse.Query{Near: r.Near, Weights: r.Weights, Best: r.Best, AtLeast: r.AtLeast, AtMost: r.AtMost, Confidence: r.Confidence, Given: given}
	answers, fault := answer(ctx, result, l.known.run.Aside, r, q)
	if fault != nil && !errors.Is(fault, inverse.ErrUnmet) {
		return nil, fault
	}
	archive, err := result.Archive.Including(q.Limited()...)
	if err != nil {
		return nil, err
	}
	if len(answers) > 0 && answers[0].Note != "" && fault == nil {
		l.note("%s", answers[0].Note)
	}
	rows, err := rowsOf(table.Answers(archive.Problem(), answers, false))
	return rows, errors.Join(err, fault)
}

func front(ctx context.Context, result *paretogen.Result, conditions map[string]float64) (any, error) {
	estimates, err := result.Estimates(ctx)
	if err != nil {
		return nil, err
	}
	designs := estimates.Front()
	if len(conditions) > 0 {
		given, err := estimates.Problem().AllGiven(conditions)
		if err != nil {
			return nil, err
		}
		designs = estimates.FrontGiven(given)
	}
	return rowsOf(table.Evaluations(estimates, designs))
}

func answer(ctx context.Context, result *paretogen.Result, aside []moea.Aside, r request, q inverse.Query) ([]inverse.Answer, error) {
	switch r.Method {
	case "query":
		one, err := result.Query(ctx, q)
		return []inverse.Answer{one}, err
	case "densify":
		return result.Densify(ctx, r.N, q)
	}
	// A row of the history, or an answer, serves as a design.
	problem := result.Archive.Problem()
	columns := slices.Concat(table.History(result.Archive, aside).Columns, table.Answers(problem, nil, true).Columns)
	maps.DeleteFunc(r.Design, func(name string, _ any) bool {
		return slices.Contains(columns, name) && !slices.Contains(problem.VariableNames(), name)
	})
	x, err := designFrom(problem, r.Design, q.Given)
	if err != nil {
		return nil, err
	}
	one, err := result.Predict(ctx, x, q)
	return []inverse.Answer{one}, err
}

// designFrom returns the design that a program has written, under some conditions.
func designFrom(problem moea.Problem, written map[string]any, given map[string]float64) ([]float64, error) {
	values, err := valuesOf(problem, written)
	if err != nil {
		return nil, err
	}
	maps.Copy(values, given)
	x, lacking := results.NamedDesign(problem, values)
	if len(lacking) > 0 {
		return nil, fmt.Errorf("the design has no value for %s", strings.Join(lacking, ", "))
	}
	return x, nil
}

// valuesOf turns the values of some variables, as a program writes them, into those of a design.
func valuesOf(problem moea.Problem, written map[string]any) (map[string]float64, error) {
	values, names := map[string]float64{}, problem.VariableNames()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		j := slices.Index(names, name)
		if j < 0 {
			return nil, fmt.Errorf("%q is not a variable or a condition; %s", name, suggest.Fix(name, names))
		}
		number, isNumber := written[name].(float64)
		switch choices, text := problem.Variables[j].Choices, fmt.Sprint(written[name]); {
		case written[name] == nil: // absent
		case slices.Contains(choices, text):
			values[name] = float64(slices.Index(choices, text))
		case choices != nil:
			return nil, fmt.Errorf("%s is %q; %s", name, text, suggest.Fix(text, choices))
		case !isNumber:
			return nil, fmt.Errorf("%s is %q; give a number", name, text)
		default:
			values[name] = number
		}
	}
	return values, nil
}
