package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

// A Model is a saved model in the caller's own types. It is safe for concurrent use.
type Model[S, M any] struct {
	advisor *answer.Advisor
	plan    *plan[S, M]
}

// Query returns the design that best meets q, which has the model's names.
// If none keeps the limits, the error is paretogen.ErrUnmet, and the design is the one that comes closest.
func (m *Model[S, M]) Query(ctx context.Context, q inverse.Query) (Design[S, M], error) {
	return m.answer(m.advisor.Answer(ctx, q))
}

// Predict returns what to expect of some settings.
func (m *Model[S, M]) Predict(settings S) (Design[S, M], error) {
	x, err := m.plan.vector(settings)
	if err != nil {
		return Design[S, M]{}, err
	}
	return m.answer(m.advisor.Predict(x, inverse.Query{}))
}

// Settings is [answer.Advisor.Design]: the inverse model's own settings for some objective values, in microseconds and unchecked.
func (m *Model[S, M]) Settings(ctx context.Context, near, given map[string]float64) (settings S, err error) {
	x, err := m.advisor.Design(ctx, near, given)
	if err == nil {
		err = m.checkRules(x)
	}
	if err != nil {
		return settings, err
	}
	return m.plan.settings(x), nil
}

func (m *Model[S, M]) answer(a inverse.Answer, err error) (Design[S, M], error) {
	if err == nil || errors.Is(err, inverse.ErrUnmet) {
		err = cmp.Or(m.checkRules(a.X), err)
	}
	return m.plan.answer(m.advisor.Archive(), a, err)
}

func (m *Model[S, M]) checkRules(x []float64) error {
	for _, name := range slices.Sorted(maps.Keys(m.plan.Require)) {
		if holds := m.plan.Require[name]; holds != nil && !holds(m.plan.settings(x)) {
			return fmt.Errorf("the design breaks the rule %q, which the model does not know; give its run that rule", name)
		}
	}
	return nil
}
