package tune

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A field is an exported field of a struct, or of a struct within it.
type field struct {
	name   string // such as Pool.Size
	index  []int
	typ    reflect.Type
	tag    string
	tagged bool
	given  bool   // whether it is a condition
	when   string // the tag that says where a setting is present
}

func fieldsOf(t reflect.Type, outer field) (fields []field, err error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	for i := range t.NumField() {
		own := t.Field(i)
		f := field{name: strings.TrimPrefix(outer.name+"."+own.Name, "."), index: append(slices.Clip(outer.index), i), typ: own.Type}
		f.tag, f.tagged = own.Tag.Lookup("tune")
		f.when = own.Tag.Get("when")
		_, f.given = own.Tag.Lookup("given")
		switch {
		case !own.IsExported() && f.tagged:
			return nil, fmt.Errorf("field %s has a tune tag but is not exported; capitalise it", f.name)
		case !f.tagged && hasTags(own.Type, map[reflect.Type]bool{}):
			if own.Type.Kind() != reflect.Struct || !own.IsExported() && !own.Anonymous {
				return nil, fmt.Errorf("field %s holds tune tags, so it must be an exported struct and not a pointer", f.name)
			}
			inner, err := fieldsOf(own.Type, f)
			if err != nil {
				return nil, err
			}
			fields = append(fields, inner...)
		case own.IsExported():
			fields = append(fields, f)
		}
	}
	return fields, nil
}

func hasTags(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return false
	}
	seen[t] = true
	for own := range t.Fields() {
		if _, tagged := own.Tag.Lookup("tune"); tagged || hasTags(own.Type, seen) {
			return true
		}
	}
	return false
}

var durationType = reflect.TypeFor[time.Duration]()

func numeric(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

// numberOf reads a numeric value. A duration is in seconds.
func numberOf(v reflect.Value) float64 {
	switch {
	case v.Type() == durationType:
		return float64(v.Int()) / 1e9
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	// By way of its digits, a float32's 0.1 is still 0.1.
	x, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
	return x
}

func setNumber(v reflect.Value, x float64) {
	switch {
	case v.Type() == durationType:
		v.SetInt(int64(math.Round(x * 1e9)))
	case v.CanInt():
		v.SetInt(int64(math.Round(x)))
	case v.CanUint():
		v.SetUint(uint64(math.Round(max(x, 0))))
	default:
		v.SetFloat(x)
	}
}

// parse reads a part of a tag as a value of the field's type.
func (f field) parse(text string) (reflect.Value, error) {
	v, text := reflect.New(f.typ).Elem(), strings.TrimSpace(text)
	var err error
	switch {
	case f.typ == durationType:
		var d time.Duration
		d, err = time.ParseDuration(text)
		v.SetInt(int64(d))
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, f.typ.Bits())
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, f.typ.Bits())
		v.SetUint(n)
	case v.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(text, f.typ.Bits())
		v.SetFloat(x)
	case v.Kind() == reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		v.SetBool(b)
	case v.Kind() == reflect.String:
		v.SetString(text)
	default:
		return v, fmt.Errorf("a %v cannot be tuned; use a number, a time.Duration, a bool or a string", f.typ)
	}
	if err != nil {
		return v, fmt.Errorf("%q is not a %v", text, f.typ)
	}
	return v, nil
}

func (f field) parseNumber(text string) (float64, error) {
	v, err := f.parse(text)
	if err != nil {
		return 0, err
	}
	return numberOf(v), nil
}

// A parameter is a field that is tuned.
type parameter struct {
	field
	variable moea.Variable
	choices  []reflect.Value
}

func newParameter(f field) (p parameter, err error) {
	p = parameter{field: f, variable: moea.Variable{Name: f.name}}
	tag, zero := f.tag, reflect.Zero(f.typ)
	if tag == "" && f.typ.Kind() == reflect.Bool {
		tag = "false|true"
	}
	if list, listed := strings.CutPrefix(tag, "values="); listed && numeric(zero) {
		var values []float64
		for text := range strings.SplitSeq(list, "|") {
			value, err := f.parseNumber(text)
			if err != nil {
				return p, err
			}
			values = append(values, value)
		}
		p.variable = moea.Catalogue(f.name, values...)
		return p, nil
	}
	if strings.Contains(tag, "|") {
		p.variable.Kind = moea.Categorical
		for text := range strings.SplitSeq(tag, "|") {
			choice, err := f.parse(text)
			if err != nil {
				return p, err
			}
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

func (p parameter) get(settings reflect.Value) (float64, error) {
	v := settings.FieldByIndex(p.index)
	if p.choices == nil {
		return numberOf(v), nil
	}
	if k := slices.IndexFunc(p.choices, v.Equal); k >= 0 {
		return float64(k), nil
	}
	return 0, fmt.Errorf("%s is %q, which is not among %s", p.name, fmt.Sprint(v), strings.Join(p.variable.Choices, "|"))
}

func (p parameter) set(settings reflect.Value, x float64) {
	if v := settings.FieldByIndex(p.index); p.choices == nil {
		setNumber(v, x)
	} else {
		v.Set(p.choices[int(x)])
	}
}

// addMetric adds to the problem what a field's tag asks for. It reports whether that was an objective, a constraint or both.
func addMetric(problem *moea.Problem, f field) (objective, constraint bool, err error) {
	if !numeric(reflect.Zero(f.typ)) {
		return false, false, fmt.Errorf("a %v cannot be compared; use a number or a time.Duration", f.typ)
	}
	limits := moea.Output(f.name)
	for part := range strings.SplitSeq(f.tag, ",") {
		switch word, limit, _ := strings.Cut(strings.TrimSpace(part), "="); {
		case (word == "min" || word == "max") && limit == "" && !objective:
			objective, problem.Objectives = true, append(problem.Objectives, moea.Objective{Name: f.name, Maximize: word == "max"})
		case word == "target" && !objective:
			var value float64
			value, err = f.parseNumber(limit)
			objective, problem.Objectives = true, append(problem.Objectives, moea.Target(f.name, value))
		case word == "output" && limit == "":
			constraint = true
		case word == "log" && objective && limit == "":
			problem.Objectives[len(problem.Objectives)-1].Log = moea.AlwaysLog
		case word == "linear" && objective && limit == "":
			problem.Objectives[len(problem.Objectives)-1].Log = moea.NeverLog
		case word == "atmost":
			constraint = true
			limits.Max, err = f.parseNumber(limit)
		case word == "atleast":
			constraint = true
			limits.Min, err = f.parseNumber(limit)
		default:
			err = fmt.Errorf("%q cannot be used; give min, max or target= for a goal, then log or linear for its scale, atmost= or atleast= for a limit, or output", part)
		}
		if err != nil {
			return false, false, err
		}
	}
	if constraint {
		problem.Constraints = append(problem.Constraints, moea.Between(f.name, limits.Min, limits.Max))
	}
	return objective, constraint, nil
}
