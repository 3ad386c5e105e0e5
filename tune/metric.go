package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// addMetric adds to the problem what a field's tag asks for: an objective, a constraint or both.
func (p *plan[S, M]) addMetric(f field) error {
	if !f.tagged {
		p.others = append(p.others, f)
		return nil
	}
	goal, limits, err := f.goalAndLimits()
	if err != nil {
		return err
	}
	if goal != nil {
		if goal.Mean && !slices.ContainsFunc(p.problem.Variables, func(v moea.Variable) bool { return v.Case }) {
			return errors.New(`the settings have no cases; give a field the tag case:"", or remove over=mean`)
		}
		p.objectives = append(p.objectives, f)
		p.problem.Objectives = append(p.problem.Objectives, *goal)
	}
	if limits != nil {
		p.constraints = append(p.constraints, f)
		p.problem.Constraints = append(p.problem.Constraints, *limits)
	}
	return nil
}

// goalAndLimits reads a metric's tag. What that does not ask for is nil.
func (f field) goalAndLimits() (goal *moea.Objective, limits *moea.Constraint, err error) {
	if !numeric(reflect.Zero(f.typ)) {
		return nil, nil, fmt.Errorf("a %v cannot be compared; use a number or a time.Duration", f.typ)
	}
	if f.list != nil {
		size, err := f.size()
		return nil, new(moea.Array(f.name, size)), err
	}
	output := moea.Output(f.name)
	for part := range strings.SplitSeq(f.tag, ",") {
		switch word, limit, _ := strings.Cut(strings.TrimSpace(part), "="); {
		case (word == "min" || word == "max") && limit == "" && goal == nil:
			goal = &moea.Objective{Name: f.name, Maximize: word == "max"}
		case word == "target" && goal == nil:
			var value float64
			value, err = f.parseNumber(limit)
			goal = new(moea.Target(f.name, value))
		case word == "output" && limit == "":
			limits = &output
		case word == "log" && goal != nil && limit == "":
			goal.Log = moea.AlwaysLog
		case word == "linear" && goal != nil && limit == "":
			goal.Log = moea.NeverLog
		case word == "over" && goal != nil && (limit == "mean" || limit == "worst"):
			goal.Mean = limit == "mean"
		case word == "atmost":
			limits = &output
			limits.Max, err = f.parseNumber(limit)
		case word == "atleast":
			limits = &output
			limits.Min, err = f.parseNumber(limit)
		default:
			err = fmt.Errorf("%q cannot be used; give min, max or target= for a goal, then log or linear for its scale and over=mean or over=worst for its cases, atmost= or atleast= for a limit, or output", part)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if limits != nil {
		limits = new(moea.Between(f.name, limits.Min, limits.Max)) // which says that a limit of 0 is meant
	}
	return goal, limits, nil
}

// size returns the length of a metric that is a list, or 0 if only a measurement can tell.
func (f field) size() (int, error) {
	tag := strings.ReplaceAll(f.tag, " ", "")
	text, sized := strings.CutPrefix(tag, "output,size=")
	size, err := strconv.Atoi(text)
	switch {
	case f.list.Kind() == reflect.Array && tag == "output":
		return f.list.Len(), nil
	case tag == "output":
		return 0, nil
	case f.list.Kind() == reflect.Slice && sized && err == nil && size > 0:
		return size, nil
	}
	return 0, errors.New(`several numbers take the tag "output", or in a slice "output,size=N"; for a goal or a limit, add a metric whose formula reduces them to one`)
}

// numbers reads a metric, which has one number unless it is a list.
func (f field) numbers(metrics reflect.Value) []float64 {
	v := metrics.FieldByIndex(f.index)
	if f.list == nil {
		return []float64{numberOf(v)}
	}
	numbers := make([]float64, v.Len())
	for i := range numbers {
		numbers[i] = numberOf(v.Index(i))
	}
	return numbers
}

// setNumbers reverses numbers. It does nothing without values, or for an output that has no field.
func (f field) setNumbers(metrics reflect.Value, values []float64) {
	if f.index == nil || len(values) == 0 {
		return
	}
	v := metrics.FieldByIndex(f.index)
	if f.list == nil {
		setNumber(v, values[0])
		return
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(f.list, len(values), len(values)))
	}
	for i := range min(v.Len(), len(values)) {
		setNumber(v.Index(i), values[i])
	}
}

// addFormulas adds the study's functions to the problem. Each reads every metric that is measured.
func (p *plan[S, M]) addFormulas() error {
	fields := slices.Concat(p.objectives, p.constraints)
	measured := lists.Keep(p.problem.OutputNames(), func(name string) bool { _, derived := p.Formulas[name]; return !derived })
	read := lists.Map(measured, func(name string) field {
		return fields[slices.IndexFunc(fields, func(f field) bool { return f.name == name })]
	})
	// A function gets all values in a row, so one slice may take whatever the others leave.
	sizes, fixed := make([]int, len(read)), 0
	var open []string
	for k, f := range read {
		if sizes[k] = 1; f.list != nil {
			sizes[k] = p.problem.Size(f.name)
		}
		if fixed += sizes[k]; sizes[k] == 0 {
			open = append(open, f.name)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(p.Formulas)) {
		formula := p.Formulas[name]
		switch {
		case formula == nil:
			return fmt.Errorf("the formula for %q is nil", name)
		case slices.ContainsFunc(fields, func(f field) bool { return f.name == name && f.list != nil }):
			return fmt.Errorf("the formula for %q gives one number, but the field holds several", name)
		case len(open) > 1:
			return fmt.Errorf(`with formulas, only one slice may lack a length, but %s do; give the others a tag such as "output,size=40"`, strings.Join(open, " and "))
		}
		p.problem.Formulas = append(p.problem.Formulas, moea.Derive(name, func(x, outputs []float64) float64 {
			var metrics M
			rest := len(outputs) - fixed
			for k, f := range read {
				size := cmp.Or(sizes[k], rest)
				f.setNumbers(reflect.ValueOf(&metrics).Elem(), outputs[:size])
				outputs = outputs[size:]
			}
			return formula(p.settings(x), metrics)
		}, measured...))
	}
	return nil
}

func (p *plan[S, M]) outcome(metrics M) (outcome moea.Outcome) {
	v := reflect.ValueOf(metrics)
	for _, f := range p.objectives {
		outcome.F = append(outcome.F, f.numbers(v)[0])
	}
	outcome.G = make([]float64, len(p.constraints))
	for i, f := range p.constraints {
		if f.list == nil {
			outcome.G[i] = f.numbers(v)[0]
			continue
		}
		if outcome.Arrays == nil {
			outcome.Arrays = map[string][]float64{}
		}
		outcome.Arrays[f.name] = f.numbers(v)
	}
	outcome.Extra = map[string]json.RawMessage{}
	for _, f := range p.others {
		if text, err := json.Marshal(v.FieldByIndex(f.index).Interface()); err == nil {
			outcome.Extra[f.name] = text
		}
	}
	return outcome
}

// metrics reverses outcome. It takes an archive's problem, which knows the outputs that are arrays.
func (p *plan[S, M]) metrics(sized moea.Problem, outcome moea.Outcome) (metrics M) {
	v, values := reflect.ValueOf(&metrics).Elem(), slices.Concat(outcome.F, outcome.G)
	names := slices.Concat(sized.ObjectiveNames(), sized.ConstraintNames())
	// A goal comes last, since a limit on the same metric may count in another case.
	for i, own := range slices.Backward(slices.Concat(p.objectives, p.constraints)) {
		if sized.Size(names[i]) > 1 {
			own.setNumbers(v, outcome.Arrays[names[i]])
		} else if i < len(values) {
			own.setNumbers(v, values[i:i+1])
		}
	}
	for _, own := range p.others {
		_ = json.Unmarshal(outcome.Extra[own.name], v.FieldByIndex(own.index).Addr().Interface()) // what was not kept stays zero
	}
	return metrics
}
