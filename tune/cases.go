package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A Case is what to expect of a design in one of its cases, at the last level.
type Case[S, M any] struct {
	Name string
	// Settings are those of the call, so they have the case's values.
	Settings    S
	Metrics, SD M
	// Predicted says that this call has not been made.
	Predicted bool
	// Governs names the metrics whose value for the design is this case's.
	Governs []string
}

// contextLast puts fields in the order that a problem needs: those of a design, then those of the cases, and the fidelity last.
func contextLast(fields []field) ([]field, error) {
	levelled := lists.Keep(fields, func(f field) bool { return f.levelled })
	if len(levelled) > 1 {
		return nil, fmt.Errorf("the fields %s and %s are both a fidelity; keep one, and let Measure derive the other from it", levelled[0].name, levelled[1].name)
	}
	return slices.Concat(
		lists.Keep(fields, func(f field) bool { return !f.byCase && !f.levelled }),
		lists.Keep(fields, func(f field) bool { return f.byCase && !f.levelled }),
		levelled,
	), nil
}

// levels pairs the listed values with the costs in a fidelity tag.
func (p parameter) levels() ([]moea.Level, error) {
	if p.listed == nil || p.list != nil {
		return nil, errors.New(`a fidelity is one value; list its levels from the cheapest to the truth, as in "values=11|31" or "coarse|fine"`)
	}
	costs := strings.Split(p.costs, "|")
	levels := make([]moea.Level, len(costs))
	for k, text := range costs {
		cost, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || len(costs) != len(p.listed) {
			return nil, fmt.Errorf(`the fidelity tag is %q; give a number for the cost of each of the %d levels, as in fidelity:"1|10"`, p.costs, len(p.listed))
		}
		levels[k] = moea.Level{Value: p.listed[k], Cost: cost}
	}
	return levels, nil
}

// Cases returns what to expect of some settings in each case, without measuring them.
func (r *Result[S, M]) Cases(ctx context.Context, settings S) ([]Case[S, M], error) {
	return r.plan.cases(r.Untyped.Archive, settings, func(x []float64, q inverse.Query) (inverse.Answer, error) { return r.Untyped.Predict(ctx, x, q) })
}

// Cases returns what to expect of some settings in each case.
func (m *Model[S, M]) Cases(settings S) ([]Case[S, M], error) {
	return m.plan.cases(m.advisor.Archive(), settings, m.advisor.Predict)
}

func (p *plan[S, M]) cases(archive *moea.Archive, settings S, predict func([]float64, inverse.Query) (inverse.Answer, error)) ([]Case[S, M], error) {
	problem, stages := archive.Problem(), archive.Stages()
	if len(stages.Cases) == 1 {
		return nil, errors.New("the study does not have several cases; use Predict")
	}
	x, err := p.vector(settings)
	if err != nil {
		return nil, err
	}
	a, err := predict(x, inverse.Query{})
	if err != nil {
		return nil, err
	}
	var cases []Case[S, M]
	for c, own := range a.Cases {
		typed := Case[S, M]{
			Name:      own.Name,
			Settings:  p.settings(stages.Call(a.X, moea.Stage{Case: c, Level: stages.Last()})),
			Predicted: own.Source == inverse.Predicted,
		}
		measured, _ := archive.Solution(own.ID)
		typed.Metrics, typed.SD = p.expected(problem, own, measured)
		names := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames())
		for i, name := range names {
			if a.Governor(i) == c && slices.Index(names, name) == i {
				typed.Governs = append(typed.Governs, name)
			}
		}
		cases = append(cases, typed)
	}
	return cases, nil
}
