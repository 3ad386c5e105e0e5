package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// A Model is a saved model in the caller's own types. It is safe for concurrent use.
type Model[S, M any] struct {
	advisor *answer.Advisor
	plan    *plan[S, M]
}

// Load returns the model of an advisor, such as modelfile.Load gives. Its run may have been made by any driver.
//
// Fields match the model's names whatever their letter case and punctuation. The ranges and goals are the model's, so the
// structs need no tags. Each variable needs a field. An output, a key of the cases and a fidelity may lack one.
// A field that matches nothing is an error
// if it has a tag, or is among metrics that have none.
// Of the study, Current gives the other settings, and an answer that breaks a rule of Require is an error.
func (s Study[S, M]) Load(advisor *answer.Advisor) (*Model[S, M], error) {
	if advisor == nil {
		return nil, errors.New("the advisor is nil")
	}
	problem := advisor.Archive().Problem()
	p := &plan[S, M]{Study: s, problem: problem}
	nameOf := func(v moea.Variable) string { return cmp.Or(v.Array, v.Name) }
	settings, settingsErr := match(reflect.TypeFor[S](), lists.Map(problem.Variables, nameOf), "variable")
	metrics, metricsErr := match(reflect.TypeFor[M](), problem.OutputNames(), "output")
	if err := errors.Join(settingsErr, metricsErr); err != nil {
		return nil, err
	}

	elements := map[string]int{}
	for _, v := range problem.Variables {
		f, found := settings[nameOf(v)]
		if !found && v.Context() {
			p.parameters = append(p.parameters, parameter{variable: v})
			continue
		} else if !found {
			return nil, fmt.Errorf("%v has no field for the model's variable %q; add one", reflect.TypeFor[S](), nameOf(v))
		}
		size := 0
		if v.Array != "" {
			size = len(p.elementsOf(v.Array))
		}
		parameter, err := parameterFor(f, v)
		if err = cmp.Or(f.checkSize(size), err); err != nil {
			return nil, fmt.Errorf("field %s cannot hold the model's %q: %w", f.name, nameOf(v), err)
		}
		parameter.element, parameter.size = elements[f.name], size
		elements[f.name]++
		p.parameters = append(p.parameters, parameter)
	}

	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		f, size := metrics[name], max(problem.Size(name), 1)
		if size == 1 && f.list == nil {
			size = 0
		}
		err := f.checkSize(size)
		if !numeric(reflect.Zero(f.typ)) {
			err = fmt.Errorf("the type %v holds no number", f.typ)
		}
		if err != nil {
			return nil, fmt.Errorf("field %s cannot hold the model's %q: %w", f.name, name, err)
		}
	}
	fieldOf := func(name string) field { return metrics[name] }
	p.objectives = lists.Map(problem.ObjectiveNames(), fieldOf)
	p.constraints = lists.Map(problem.ConstraintNames(), fieldOf)
	return &Model[S, M]{advisor, p}, nil
}

// match returns a struct's fields by the names that they stand for.
func match(t reflect.Type, names []string, kind string) (map[string]field, error) {
	fields, err := fieldsOf(t, field{})
	if err != nil {
		return nil, err
	}
	names = slices.Compact(names)
	matched := map[string]field{}
	for _, f := range fields {
		like := []string{f.name}
		if !slices.Contains(names, f.name) {
			like = lists.Keep(names, func(name string) bool { return folded(name) == folded(f.name) })
		}
		switch {
		case len(like) > 1:
			return nil, fmt.Errorf("field %s could be any of the model's %q; rename those", f.name, like)
		case len(like) == 1 && matched[like[0]].index != nil:
			return nil, fmt.Errorf("the fields %s and %s both match the model's %q; rename one", matched[like[0]].name, f.name, like[0])
		case len(like) == 1:
			matched[like[0]] = f
		case f.tagged || kind == "output" && !hasTags(t, map[reflect.Type]bool{}):
			return nil, fmt.Errorf("field %s is no %s of the model; %s", f.name, kind, suggest.Fix(f.name, names))
		}
	}
	return matched, nil
}

func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// checkSize returns an error unless the field is a list that can have a size, or for the size 0 is none.
func (f field) checkSize(size int) error {
	switch {
	case size == 0 && f.list != nil:
		return errors.New("that is one value")
	case size > 0 && (f.list == nil || f.list.Kind() == reflect.Array && f.list.Len() != size):
		return fmt.Errorf("that has %d values; use a slice, or an array of so many", size)
	}
	return nil
}

// parameterFor returns an error unless the field can hold every value of the variable.
func parameterFor(f field, v moea.Variable) (parameter, error) {
	p := parameter{field: f, variable: v}
	for _, text := range v.Choices {
		choice, err := f.parse(text)
		if err != nil {
			return p, err
		}
		if choice.Kind() == reflect.String {
			choice.SetString(text) // with any spaces around it
		}
		p.choices = append(p.choices, choice)
	}
	value := reflect.New(f.typ).Elem()
	switch {
	case !v.Ordered():
		return p, nil
	case !numeric(value):
		return p, fmt.Errorf("the type %v holds no number", f.typ)
	case value.CanFloat() || f.typ == durationType:
		return p, nil
	case !v.Whole():
		return p, fmt.Errorf("the type %v would round it; use a float64", f.typ)
	}
	for _, bound := range []float64{v.Min, v.Max} {
		if setNumber(value, bound); numberOf(value) != bound {
			return p, fmt.Errorf("%v does not fit the type %v", bound, f.typ)
		}
	}
	return p, nil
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
