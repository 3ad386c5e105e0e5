package tune

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A parameter is a field that is tuned, or one element of it.
type parameter struct {
	field
	element, size int
	variable      moea.Variable
	choices       []reflect.Value
	// listed holds the variable's values in the tag's order, unless that gives a range.
	listed []float64
}

func newParameter(f field) (p parameter, err error) {
	p = parameter{field: f, variable: moea.Variable{Name: f.name}}
	tag, zero := f.tag, reflect.Zero(f.typ)
	if tag == "" && f.typ.Kind() == reflect.Bool {
		tag = "false|true"
	}
	if list, listed := strings.CutPrefix(tag, "values="); listed && numeric(zero) {
		for text := range strings.SplitSeq(list, "|") {
			value, err := f.parseNumber(text)
			if err != nil {
				return p, err
			}
			p.listed = append(p.listed, value)
		}
		p.variable = moea.Catalogue(f.name, p.listed...)
		return p, nil
	}
	if strings.Contains(tag, "|") {
		p.variable.Kind = moea.Categorical
		for text := range strings.SplitSeq(tag, "|") {
			choice, err := f.parse(text)
			if err != nil {
				return p, err
			}
			p.listed = append(p.listed, float64(len(p.choices)))
			p.choices, p.variable.Choices = append(p.choices, choice), append(p.variable.Choices, strings.TrimSpace(text))
		}
		return p, nil
	}
	parts := strings.Split(tag, ",")
	lower, upper, ranged := strings.Cut(parts[0], "..")
	if !ranged || !numeric(zero) {
		return p, errors.New(`give a number a range such as "1..64", a bool an empty tag, or any of these or a string choices such as "gzip|zstd"`)
	}
	if !zero.CanFloat() && f.typ != durationType {
		p.variable.Kind = moea.Integer
	}
	if p.variable.Min, err = f.parseNumber(lower); err == nil {
		p.variable.Max, err = f.parseNumber(upper)
	}
	for _, option := range parts[1:] {
		step, stepped := strings.CutPrefix(strings.TrimSpace(option), "step=")
		switch {
		case err != nil:
		case stepped:
			p.variable.Step, err = f.parseNumber(step)
		case strings.TrimSpace(option) == "log":
			p.variable.Log = true
		default:
			err = fmt.Errorf("the option %q is unknown; use log or step=", option)
		}
	}
	return p, err
}

// condition returns the rule in a when tag, such as "Codec=gzip|zstd", which is about one of the earlier variables.
func (f field) condition(earlier []moea.Variable) (moea.Rule, error) {
	name, choices, named := strings.Cut(f.when, "=")
	if !named {
		return nil, errors.New(`name an earlier field and its choices, as in when:"Codec=gzip|zstd"`)
	}
	return moea.Among(earlier, strings.TrimSpace(name), lists.Map(strings.Split(choices, "|"), strings.TrimSpace)...)
}

// former returns the value in a was tag.
func (p parameter) former() (*float64, error) {
	if p.choices == nil {
		value, err := p.parseNumber(p.was)
		return &value, err
	}
	k := slices.Index(p.variable.Choices, strings.TrimSpace(p.was))
	if k < 0 {
		return nil, fmt.Errorf("the was tag is %q, which is not among %s", p.was, strings.Join(p.variable.Choices, "|"))
	}
	return new(float64(k)), nil
}

// parametersOf returns those of a tagged field. A slice has as many as in the current settings.
func parametersOf(f field, current reflect.Value, earlier []moea.Variable) ([]parameter, error) {
	p, err := newParameter(f)
	p.variable.Given, p.variable.Case = f.given, f.byCase
	if err == nil && f.when != "" {
		p.variable.When, err = f.condition(earlier)
	}
	if err == nil && f.levelled {
		p.variable.Fidelity, err = p.levels()
	}
	if err == nil && f.was != "" {
		p.variable.Was, err = p.former()
	}
	if err != nil || f.list == nil {
		return []parameter{p}, err
	}
	var elements []parameter
	size := current.FieldByIndex(f.index).Len()
	for i, v := range moea.Sized(p.variable, size) {
		elements = append(elements, parameter{f, i, size, v, p.choices, p.listed})
	}
	if elements == nil {
		return nil, errors.New("it is empty in the current settings; give it there as many elements as are to be tuned")
	}
	return elements, nil
}

func (p parameter) in(settings reflect.Value) reflect.Value {
	v := settings.FieldByIndex(p.index)
	if p.list != nil {
		return v.Index(p.element)
	}
	return v
}

func (p parameter) get(settings reflect.Value) (float64, error) {
	if list := settings.FieldByIndex(p.index); p.list != nil && list.Len() != p.size {
		return 0, fmt.Errorf("%s has the length %d, and needs %d", p.name, list.Len(), p.size)
	}
	v := p.in(settings)
	if p.choices == nil {
		return numberOf(v), nil
	}
	if k := slices.IndexFunc(p.choices, v.Equal); k >= 0 {
		return float64(k), nil
	}
	return 0, fmt.Errorf("%s is %q, which is not among %s", p.variable.Name, fmt.Sprint(v), strings.Join(p.variable.Choices, "|"))
}

func (p parameter) set(settings reflect.Value, x float64) {
	if v := p.in(settings); p.choices == nil {
		setNumber(v, x)
	} else {
		v.Set(p.choices[int(x)])
	}
}
