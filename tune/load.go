package tune

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// Load returns the model of an advisor, such as modelfile.Load gives. Its run may have been made by any driver.
//
// Fields match the model's names whatever their letter case and punctuation. The ranges and goals are the model's, so the
// structs need no tags. Each variable needs a field. An output, a key of the cases and a fidelity may lack one.
// A field that matches nothing is an error if it has a tag, or is among metrics that have none.
// Of the study, Current gives the other settings, and an answer that breaks a rule of Require is an error.
func (s Study[S, M]) Load(advisor *answer.Advisor) (*Model[S, M], error) {
	if advisor == nil {
		return nil, errors.New("the advisor is nil")
	}
	problem := advisor.Archive().Problem()
	p := &plan[S, M]{Study: s, problem: problem}
	settings, settingsErr := match(reflect.TypeFor[S](), lists.Map(problem.Variables, fieldName), "variable")
	metrics, metricsErr := match(reflect.TypeFor[M](), problem.OutputNames(), "output")
	if err := errors.Join(settingsErr, metricsErr); err != nil {
		return nil, err
	}
	if err := p.holdVariables(settings); err != nil {
		return nil, err
	}
	if err := p.holdOutputs(metrics); err != nil {
		return nil, err
	}
	return &Model[S, M]{advisor, p}, nil
}

// fieldName returns the name that a variable's field must match.
func fieldName(v moea.Variable) string { return cmp.Or(v.Array, v.Name) }

func (f field) cannotHold(name string, why error) error {
	return fmt.Errorf("field %s cannot hold the model's %q: %w", f.name, name, why)
}

// holdVariables gives each of the problem's variables its parameter.
func (p *plan[S, M]) holdVariables(settings map[string]field) error {
	elements := map[string]int{}
	for _, v := range p.problem.Variables {
		f, found := settings[fieldName(v)]
		if !found && v.Context() {
			p.parameters = append(p.parameters, parameter{variable: v})
			continue
		} else if !found {
			return fmt.Errorf("%v has no field for the model's variable %q; add one", reflect.TypeFor[S](), fieldName(v))
		}
		size := 0
		if v.Array != "" {
			size = len(p.elementsOf(v.Array))
		}
		parameter, err := parameterFor(f, v)
		if err = cmp.Or(f.checkSize(size), err); err != nil {
			return f.cannotHold(fieldName(v), err)
		}
		parameter.element, parameter.size = elements[f.name], size
		elements[f.name]++
		p.parameters = append(p.parameters, parameter)
	}
	return nil
}

// holdOutputs gives each of the problem's outputs its field, which is the zero one if the metrics have none.
func (p *plan[S, M]) holdOutputs(metrics map[string]field) error {
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		f, size := metrics[name], max(p.problem.Size(name), 1)
		if size == 1 && f.list == nil {
			size = 0
		}
		if err := cmp.Or(f.checkNumeric(), f.checkSize(size)); err != nil {
			return f.cannotHold(name, err)
		}
	}
	fieldOf := func(name string) field { return metrics[name] }
	p.objectives = lists.Map(p.problem.ObjectiveNames(), fieldOf)
	p.constraints = lists.Map(p.problem.ConstraintNames(), fieldOf)
	return nil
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

func (f field) checkNumeric() error {
	if !numeric(reflect.Zero(f.typ)) {
		return fmt.Errorf("the type %v holds no number", f.typ)
	}
	return nil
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
		return p, f.checkNumeric()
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
