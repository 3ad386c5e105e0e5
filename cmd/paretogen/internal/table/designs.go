package table

import (
	"cmp"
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
	RepeatsColumn   = "repeats"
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
	return evaluations(archive, solutions, func(*builder[moea.Solution]) {})
}

// evaluations lets more add columns after the outputs.
func evaluations(archive *moea.Archive, solutions []moea.Solution, more func(*builder[moea.Solution])) Table {
	problem := archive.Problem()
	b := newBuilder(problem, solutions)
	b.own(IDColumn, func(s moea.Solution) any { return int64(s.ID) })
	b.designs = lists.Map(solutions, func(s moea.Solution) []float64 { return s.X })
	designed := problem.Designed()
	for j, v := range problem.Variables {
		if j == designed {
			b.caseName(func(s moea.Solution) []float64 { return s.X })
		}
		b.column(v.Name, func(s moea.Solution) any {
			if kept, has := s.Extra[v.Name]; has && string(kept) != "null" && (v.Absent(s.X) || v.Value(s.X[j]) == nil) {
				return kept // what it had before the study changed
			}
			return cell(v, j, s.X)
		})
	}
	measured(b, outputsOf(problem), casesOf(archive, solutions))
	more(b)
	if problem.Staged() {
		b.own(CostColumn, func(s moea.Solution) any { return s.Cost })
	}
	markBaseline(b)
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
		for b.taken[name] || b.isElement(name) || name != key && keys[name] {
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

// Overview lists solutions for a quick look: what they achieve, then, unless it is brief, what they are. It leaves out the outputs that are arrays.
func Overview(problem moea.Problem, solutions []moea.Solution, brief bool) Table {
	b := newBuilder(problem, solutions)
	b.own(IDColumn, func(s moea.Solution) any { return int64(s.ID) })
	measured(b, lists.Keep(outputsOf(problem), func(o problemOutput) bool { return o.size == 0 }), nil)
	markBaseline(b)
	if !brief {
		b.variables(func(s moea.Solution) []float64 { return s.X })
	}
	return b.Table
}

// Answers lists the answers to queries, each output beside its deviation. Toleranced says that they have a PWithin.
func Answers(problem moea.Problem, answers []inverse.Answer, toleranced bool) Table {
	problem = problem.OfDesigns()
	b := newBuilder(problem, answers)
	b.variables(func(a inverse.Answer) []float64 { return a.X })
	for _, o := range outputsOf(problem) {
		b.predicted(o, func(a inverse.Answer) inverse.Answer { return a })
		b.gained(o.name, o, func(a inverse.Answer) ([]float64, *inverse.Reference) { return a.F, a.Baseline })
	}
	b.own(PFeasibleColumn, func(a inverse.Answer) any { return a.PFeasible })
	if toleranced {
		b.own(pWithinColumn, func(a inverse.Answer) any { return a.PWithin })
	}
	b.own(SourceColumn, func(a inverse.Answer) any { return string(a.Source) })
	b.own(IDColumn, func(a inverse.Answer) any { return unlessZero(int64(a.ID)) })
	return b.Table
}

// measured adds the outputs, with their deviations if they are estimated means, and their governing cases if those are given by ID.
func measured(b *builder[moea.Solution], outputs []problemOutput, cases map[int]inverse.Answer) {
	estimated := slices.ContainsFunc(b.items, func(s moea.Solution) bool { return s.Uncertainty != nil })
	for _, o := range outputs {
		b.column(o.name, o.measured)
		b.describe(o, false)
		if estimated && o.size == 0 {
			b.own(o.name+deviationSuffix, o.deviation)
			b.describe(o, true)
		}
		b.governed(o.name, o, func(s moea.Solution) inverse.Answer { return cases[s.ID] })
	}
	if estimated {
		b.own(RepeatsColumn, repeats)
	}
}

func (o problemOutput) measured(s moea.Solution) any {
	if value, has := s.Partial[o.name]; has {
		return value
	}
	if values := s.Arrays[o.name]; values != nil {
		return Array(values)
	}
	cell := o.pick(s.F, s.G)
	if o.arraysOf != nil && cell == 0.0 {
		return o.either(o.arraysOf(s)[o.name], cell)
	}
	return cell
}

// either returns the cell for an array if there is one, and otherwise the number, unless that only keeps an array's place.
func (o problemOutput) either(array []float64, number any) any {
	if array != nil || o.size > 0 {
		return arrayCell(array)
	}
	return number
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
	// size is 0 unless it is known to be an array.
	size int
	// arraysOf is set if a formula gives it, which may then be an array.
	arraysOf func(moea.Solution) map[string][]float64
}

func outputsOf(problem moea.Problem) []problemOutput {
	var outputs []problemOutput
	for i, o := range problem.Objectives {
		outputs = append(outputs, problemOutput{name: o.Name, index: i})
	}
	for i, c := range problem.Constraints {
		if !slices.ContainsFunc(problem.Objectives, func(o moea.Objective) bool { return o.Name == c.Name }) {
			o := problemOutput{name: c.Name, index: i, constraint: true}
			if c.IsArray() {
				o.size = c.Size
			}
			if !c.Limited() && problem.Formula(c.Name) != nil {
				o.arraysOf = problem.Arrays
			}
			outputs = append(outputs, o)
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
	t := Table{Rows: make([][]any, len(items)), problem: problem, scales: map[string]scale{}, arrays: map[string]arrayColumn{}}
	b := &builder[T]{Table: t, items: items, taken: map[string]bool{}}
	for _, v := range problem.Variables {
		b.taken[v.Name] = true
		b.taken[cmp.Or(v.Array, v.Name)] = true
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

// describe notes that the latest column is about an output.
func (b *builder[T]) describe(o problemOutput, deviations bool) {
	b.arrays[b.Columns[len(b.Columns)-1]] = arrayColumn{o.name, o.size, deviations}
}

// isElement reports whether CSV may give a name to one value of an array.
func (b *builder[T]) isElement(name string) bool {
	at := strings.LastIndexByte(name, '[')
	return at > 0 && b.arrays[name[:at]].size > 0
}

// predicted adds an output of some answers, its deviation and its governing case. It passes over an array that they all lack.
func (b *builder[T]) predicted(o problemOutput, answer func(T) inverse.Answer) {
	if o.size > 0 && len(b.items) > 0 && !slices.ContainsFunc(b.items, func(item T) bool { return answer(item).Curves[o.name].Values != nil }) {
		return
	}
	b.column(o.name, func(item T) any {
		a := answer(item)
		return o.either(a.Curves[o.name].Values, o.pick(a.F, a.G))
	})
	b.describe(o, false)
	b.own(o.name+deviationSuffix, func(item T) any {
		a := answer(item)
		return o.either(a.Curves[o.name].SD, o.pick(a.FSD, a.GSD))
	})
	b.describe(o, true)
	b.governed(o.name, o, answer)
}

func (b *builder[T]) variables(design func(T) []float64) {
	b.designs = lists.Map(b.items, design)
	designed := b.problem.Designed()
	for j, v := range b.problem.Variables {
		if j == designed {
			b.caseName(design)
		}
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
