package table

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// The columns that paretogen adds to the user's own.
const (
	IDColumn        = "id"
	StatusColumn    = "status"
	FeasibleColumn  = "feasible"
	OperatorColumn  = "operator"
	ErrorColumn     = "error"
	PFeasibleColumn = "p_feasible"
	SourceColumn    = "source"
	pWithinColumn   = "p_within"
	repeatsColumn   = "repeats"
	deviationSuffix = "_sd"
	actualSuffix    = "_actual"
	// extraPrefix sets apart a simulator's extra key whose name is taken.
	extraPrefix = "extra_"
)

// Reserved reports whether paretogen adds a column of this name to the problem's tables.
func Reserved(problem moea.Problem, name string) bool {
	switch name {
	case IDColumn, StatusColumn, FeasibleColumn, OperatorColumn, ErrorColumn, PFeasibleColumn, SourceColumn:
		return true
	}
	output, isDeviation := strings.CutSuffix(name, deviationSuffix)
	return isDeviation && slices.ContainsFunc(outputsOf(problem), func(o problemOutput) bool { return o.name == output })
}

// Evaluations lists solutions of the archive with everything that is known of them.
func Evaluations(archive *moea.Archive, solutions []moea.Solution) Table {
	problem := archive.Problem()
	b := newBuilder(problem, solutions)
	b.own(IDColumn, func(s moea.Solution) any { return int64(s.ID) })
	b.designs = lists.Map(solutions, func(s moea.Solution) []float64 { return s.X })
	for j, v := range problem.Variables {
		b.column(v.Name, func(s moea.Solution) any {
			if kept, has := s.Extra[v.Name]; has && string(kept) != "null" && (v.Absent(s.X) || v.Value(s.X[j]) == nil) {
				return kept // what it had before the study changed
			}
			return cell(v, j, s.X)
		})
	}
	measured(b)
	b.own(StatusColumn, func(s moea.Solution) any { return string(s.Status) })
	b.own(FeasibleColumn, func(s moea.Solution) any { return archive.Feasible(s) })
	b.own(OperatorColumn, func(s moea.Solution) any { return s.Operator })
	b.own(ErrorColumn, func(s moea.Solution) any { return unlessZero(s.Error) })

	keys, names := map[string]bool{}, problem.VariableNames()
	for _, s := range solutions {
		for key, raw := range s.Extra {
			if j := slices.Index(names, key); j < 0 || cell(problem.Variables[j], j, s.X) != nil && string(raw) != "null" {
				keys[key] = true
			}
		}
	}
	keyOf := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		name := key
		for b.taken[name] || name != key && keys[name] {
			name = extraPrefix + name
		}
		keyOf[name], b.taken[name] = key, true
	}
	for _, name := range slices.Sorted(maps.Keys(keyOf)) {
		b.scales[name] = openScale(name)
		b.column(name, func(s moea.Solution) any {
			if raw, found := s.Extra[keyOf[name]]; found {
				return raw
			}
			return nil
		})
	}
	return b.Among(archive)
}

// Overview lists solutions for a quick look: what they achieve, then what they are.
func Overview(problem moea.Problem, solutions []moea.Solution) Table {
	b := newBuilder(problem, solutions)
	b.own(IDColumn, func(s moea.Solution) any { return int64(s.ID) })
	measured(b)
	b.variables(func(s moea.Solution) []float64 { return s.X })
	return b.Table
}

// Answers lists the answers to queries, each output beside its deviation. Toleranced says that they have a PWithin.
func Answers(problem moea.Problem, answers []inverse.Answer, toleranced bool) Table {
	b := newBuilder(problem, answers)
	b.variables(func(a inverse.Answer) []float64 { return a.X })
	for _, o := range outputsOf(problem) {
		b.column(o.name, func(a inverse.Answer) any { return o.pick(a.F, a.G) })
		b.own(o.name+deviationSuffix, func(a inverse.Answer) any { return o.pick(a.FSD, a.GSD) })
	}
	b.own(PFeasibleColumn, func(a inverse.Answer) any { return a.PFeasible })
	if toleranced {
		b.own(pWithinColumn, func(a inverse.Answer) any { return a.PWithin })
	}
	b.own(SourceColumn, func(a inverse.Answer) any { return string(a.Source) })
	b.own(IDColumn, func(a inverse.Answer) any { return unlessZero(int64(a.ID)) })
	return b.Table
}

// A Check is an answer and the evaluation of its design, whose ID is 0 if there is none.
type Check struct {
	inverse.Answer
	Actual moea.Solution
	// Broken describes the limits that Actual breaks.
	Broken []string
}

// Checks is like Answers, with what was measured beside each prediction.
func Checks(archive *moea.Archive, checks []Check, toleranced bool) Table {
	b := newBuilder(archive.Problem(), checks)
	b.variables(func(c Check) []float64 { return c.X })
	for _, o := range outputsOf(b.problem) {
		b.column(o.name, func(c Check) any { return o.pick(c.F, c.G) })
		b.own(o.name+deviationSuffix, func(c Check) any { return o.pick(c.FSD, c.GSD) })
		b.own(o.name+actualSuffix, func(c Check) any { return o.measured(c.Actual) })
		b.scales[b.Columns[len(b.Columns)-1]] = b.scales[o.name]
		if b.problem.Noisy {
			b.own(o.name+actualSuffix+deviationSuffix, func(c Check) any { return o.deviation(c.Actual) })
		}
	}
	if b.problem.Noisy {
		b.own(repeatsColumn, func(c Check) any { return repeats(c.Actual) })
	}
	b.own(PFeasibleColumn, func(c Check) any { return c.PFeasible })
	if toleranced {
		b.own(pWithinColumn, func(c Check) any { return c.PWithin })
	}
	b.own(SourceColumn, func(c Check) any { return string(c.Source) })
	b.own(IDColumn, func(c Check) any { return unlessZero(int64(c.Actual.ID)) })
	b.own(StatusColumn, func(c Check) any { return unlessZero(string(c.Actual.Status)) })
	b.own(FeasibleColumn, func(c Check) any {
		if c.Actual.ID == 0 {
			return nil
		}
		return archive.Feasible(c.Actual) && len(c.Broken) == 0
	})
	b.own(ErrorColumn, func(c Check) any { return unlessZero(c.Actual.Error) })
	return b.Table
}

// measured adds the outputs, with their deviations if they are estimated means.
func measured(b *builder[moea.Solution]) {
	estimated := slices.ContainsFunc(b.items, func(s moea.Solution) bool { return s.Uncertainty != nil })
	for _, o := range outputsOf(b.problem) {
		b.column(o.name, o.measured)
		if estimated {
			b.own(o.name+deviationSuffix, o.deviation)
		}
	}
	if estimated {
		b.own(repeatsColumn, repeats)
	}
}

func (o problemOutput) measured(s moea.Solution) any {
	if value, has := s.Partial[o.name]; has {
		return value
	}
	return o.pick(s.F, s.G)
}

// deviation returns the cell for the deviation of the output's estimated mean.
func (o problemOutput) deviation(s moea.Solution) any {
	if s.Uncertainty == nil {
		return nil
	}
	return o.pick(s.Uncertainty.FSD, s.Uncertainty.GSD)
}

func repeats(s moea.Solution) any {
	if s.Uncertainty == nil {
		return nil
	}
	return int64(s.Uncertainty.Repeats)
}

func unlessZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// A problemOutput is an objective, or a constraint that is not also an objective.
type problemOutput struct {
	name       string
	index      int
	constraint bool
}

func outputsOf(problem moea.Problem) []problemOutput {
	var outputs []problemOutput
	for i, o := range problem.Objectives {
		outputs = append(outputs, problemOutput{name: o.Name, index: i})
	}
	for i, c := range problem.Constraints {
		if !slices.ContainsFunc(problem.Objectives, func(o moea.Objective) bool { return o.Name == c.Name }) {
			outputs = append(outputs, problemOutput{name: c.Name, index: i, constraint: true})
		}
	}
	return outputs
}

// pick returns the output's cell, which is empty for a failed evaluation or a formula without a value.
func (o problemOutput) pick(f, g []float64) any {
	values := f
	if o.constraint {
		values = g
	}
	if o.index >= len(values) || math.IsNaN(values[o.index]) {
		return nil
	}
	return values[o.index]
}

// A builder fills a table column by column, with a row per item.
type builder[T any] struct {
	Table
	items []T
	taken map[string]bool
}

func newBuilder[T any](problem moea.Problem, items []T) *builder[T] {
	t := Table{Rows: make([][]any, len(items)), problem: problem, scales: map[string]scale{}}
	b := &builder[T]{Table: t, items: items, taken: map[string]bool{}}
	for _, v := range problem.Variables {
		b.taken[v.Name] = true
		b.scales[v.Name] = variableScale(v)
	}
	for _, o := range outputsOf(problem) {
		b.taken[o.name] = true
		b.scales[o.name] = openScale(o.name)
	}
	return b
}

func (b *builder[T]) column(name string, cell func(T) any) {
	b.taken[name] = true
	b.Columns = append(b.Columns, name)
	for i, item := range b.items {
		b.Rows[i] = append(b.Rows[i], cell(item))
	}
}

// own adds one of paretogen's columns. A study file cannot use their names, but a run made from Go can.
func (b *builder[T]) own(name string, cell func(T) any) {
	for b.taken[name] {
		name += "_"
	}
	b.column(name, cell)
}

func (b *builder[T]) variables(design func(T) []float64) {
	b.designs = lists.Map(b.items, design)
	for j, v := range b.problem.Variables {
		b.column(v.Name, func(item T) any { return cell(v, j, design(item)) })
	}
}

// cell is empty for a variable that is absent.
func cell(v moea.Variable, j int, x []float64) any {
	if v.Absent(x) {
		return nil
	}
	return v.Value(x[j])
}
