package table

// With cases or levels, a row is either a call, which has a context, or a design, whose outputs each have a governing case.

import (
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// The columns that paretogen adds for cases and levels.
const (
	CaseColumn    = "case"
	CostColumn    = "call_cost"
	DesignColumn  = "design"
	GovernsColumn = "governs"
	answerColumn  = "answer"
	CaseSuffix    = "_case"
)

// caseName adds the column that names each call's case, if the problem has cases.
func (b *builder[T]) caseName(call func(T) []float64) {
	if !b.problem.Staged() {
		return
	}
	stages := b.problem.Stages()
	if stages.Cases[0].Name == "" {
		return
	}
	b.own(CaseColumn, func(item T) any {
		if c := stages.Of(call(item)).Case; c >= 0 {
			return stages.Cases[c].Name
		}
		return nil
	})
}

// place returns the position of the output among the objectives and then the constraints.
func (o problemOutput) place(problem moea.Problem) int {
	if o.constraint {
		return len(problem.Objectives) + o.index
	}
	return o.index
}

// governor returns the case that gives an answer's output, or -1 if that is a mean or the same in all. Arrays are those of the leading case.
func (o problemOutput) governor(problem moea.Problem, a inverse.Answer) int {
	if len(a.Cases) == 0 {
		return -1
	}
	if o.size > 0 || a.Curves[o.name].Values != nil {
		return a.Leading
	}
	return a.Governor(o.place(problem))
}

// governed adds the column that names the governing case of an output, if the items have cases.
func (b *builder[T]) governed(column string, o problemOutput, answer func(T) inverse.Answer) {
	if !slices.ContainsFunc(b.items, func(item T) bool { return answer(item).Cases != nil }) {
		return
	}
	b.own(column+CaseSuffix, func(item T) any {
		a := answer(item)
		if c := o.governor(b.problem, a); c >= 0 {
			return a.Cases[c].Name
		}
		return nil
	})
}

// governs lists the numbers of an answer that one of its cases gives.
func governs(problem moea.Problem, a inverse.Answer, c int) any {
	outputs := lists.Keep(outputsOf(problem), func(o problemOutput) bool {
		return o.size == 0 && a.Curves[o.name].Values == nil && o.governor(problem, a) == c
	})
	return unlessZero(strings.Join(lists.Map(outputs, func(o problemOutput) string { return o.name }), ", "))
}

// withCases returns the values in each case, objectives first, as those of an answer.
func withCases(problem moea.Problem, cases []moea.Case, values [][]float64) (a inverse.Answer) {
	m := len(problem.Objectives)
	for c, own := range values {
		a.Cases = append(a.Cases, inverse.CaseAnswer{Name: cases[c].Name, F: own[:m], G: own[m:]})
	}
	a.Governing = problem.Governing(values)
	a.Leading = problem.Leading(values, a.Governing)
	return a
}

// casesOf returns by ID the values in each case, for those of the solutions that are designs with a result in several.
func casesOf(archive *moea.Archive, solutions []moea.Solution) map[int]inverse.Answer {
	stages, answers := archive.Stages(), map[int]inverse.Answer{}
	if archive.Problem().Staged() || len(stages.Cases) == 1 {
		return nil
	}
	for _, s := range solutions {
		var values [][]float64
		if s.Uncertainty != nil {
			values = s.Uncertainty.Cases
		} else {
			values = staged.Values(archive, s.X)
		}
		if s.Status != moea.OK || len(values) != len(stages.Cases) {
			continue
		}
		a := withCases(archive.Problem(), stages.Cases, values)
		if call, found := archive.Source().Solution(s.ID); found && s.Uncertainty != nil {
			a.Leading = stages.Of(call.X).Case // the arrays are this call's, whichever case the estimates favour
			for c := range a.Cases {
				a.Cases[c].FSD, a.Cases[c].GSD = s.Uncertainty.FSD, s.Uncertainty.GSD
			}
		}
		answers[s.ID] = a
	}
	return answers
}

// CallsOf is Evaluations for the calls that give some designs of a view their results, with the ID of each design and the outputs that each case governs.
func CallsOf(view *moea.Archive, designs []moea.Solution) Table {
	archive, stages, answers := view.Source(), view.Stages(), casesOf(view, designs)
	keyOf := func(x []float64) moea.DesignKey { return moea.KeyOf(archive.Space().Encode(x)) }
	made := map[moea.DesignKey][]moea.Solution{}
	for _, s := range archive.Records() {
		if s.Status == moea.OK && archive.Problem().Check(s.X) == nil {
			made[keyOf(s.X)] = append(made[keyOf(s.X)], s)
		}
	}
	var calls []moea.Solution
	design, governing := map[int]any{}, map[int]any{}
	for _, s := range designs {
		for c, x := range staged.Calls(stages, s.X) {
			for _, call := range made[keyOf(x)] {
				calls = append(calls, call)
				design[call.ID], governing[call.ID] = int64(s.ID), governs(view.Problem(), answers[s.ID], c)
			}
		}
	}
	return evaluations(archive, calls, func(b *builder[moea.Solution]) {
		b.own(DesignColumn, func(s moea.Solution) any { return design[s.ID] })
		b.own(GovernsColumn, func(s moea.Solution) any { return governing[s.ID] })
	})
}

// A caseRow is one case of an answer, as an answer of its own.
type caseRow struct {
	Check
	number  int64
	name    string
	governs any
}

// ByCase lists each case of some answers, beside what was measured if they are verified. Brief leaves out the design and its arrays.
func ByCase(archive *moea.Archive, checks []Check, brief bool) Table {
	problem, stages := archive.Problem(), archive.Stages()
	var rows []caseRow
	for i, check := range checks {
		calls := staged.Calls(stages, check.X)
		for c, own := range check.Cases {
			row := caseRow{number: int64(i + 1), name: own.Name, governs: governs(problem, check.Answer, c)}
			if check.Calls != nil {
				row.Measurement = check.Calls[c]
			}
			row.Answer = inverse.Answer{X: calls[c], F: own.F, FSD: own.FSD, G: own.G, GSD: own.GSD, Curves: own.Curves, Source: own.Source, ID: own.ID}
			rows = append(rows, row)
		}
	}
	verified := len(checks) > 0 && checks[0].Calls != nil
	b := newBuilder(problem, rows)
	if !brief {
		b.own(answerColumn, func(r caseRow) any { return r.number })
		b.variables(func(r caseRow) []float64 { return r.X })
	} else {
		b.own(CaseColumn, func(r caseRow) any { return r.name })
	}
	for _, o := range outputsOf(problem) {
		if brief && o.size > 0 {
			continue
		}
		b.predicted(o, func(r caseRow) inverse.Answer { return r.Answer })
		if verified {
			b.actual(o, func(r caseRow) Measurement { return r.Measurement })
		}
	}
	b.own(GovernsColumn, func(r caseRow) any { return r.governs })
	b.own(SourceColumn, func(r caseRow) any { return string(r.Source) })
	b.own(IDColumn, func(r caseRow) any { return unlessZero(int64(max(r.ID, r.Actual.ID))) })
	if verified {
		b.own(StatusColumn, func(r caseRow) any { return unlessZero(string(r.Actual.Status)) })
		b.own(ErrorColumn, func(r caseRow) any { return unlessZero(r.Actual.Error) })
	}
	return b.Table
}
