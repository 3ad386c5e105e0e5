package results

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// checkStagesApart refuses an export of calls if the problem cannot tell its cases or its levels
// apart. A coarse result, or one of a light load, would otherwise pass for the design's.
func (l *Layout) checkStagesApart() error {
	cost := slices.Index(l.sheet.Columns, table.CostColumn)
	if cost < 0 || !isExport(l.sheet) || len(l.x) == 0 || len(l.f)+len(l.g) == 0 {
		return nil
	}
	var paid []int // an imported row has no cost to show its level by
	for i := range l.sheet.Len() {
		if l.sheet.Cell(i, cost).Number > 0 {
			paid = append(paid, i)
		}
	}
	cases := slices.ContainsFunc(l.Problem.Variables, func(v moea.Variable) bool { return v.Case })
	levels := slices.ContainsFunc(l.Problem.Variables, func(v moea.Variable) bool { return v.Fidelity != nil })
	if j := slices.Index(l.sheet.Columns, table.CaseColumn); j >= 0 && !cases && !l.tellsApart(paid, j) {
		return fmt.Errorf("%s lists calls in several cases, which the study does not have; give it those `cases`, or keep only the rows of one", l.sheet.Source)
	}
	if !levels && !l.tellsApart(paid, cost) {
		return fmt.Errorf("%s lists calls at several levels, which the study does not have; give it that `fidelity`, or keep only the rows of one", l.sheet.Source)
	}
	return nil
}

// tellsApart reports whether the groups that column j makes of some rows differ in variables that are constant within each.
func (l *Layout) tellsApart(rows []int, j int) bool {
	first := map[string]int{}
	constant := slices.DeleteFunc(slices.Clone(l.x), func(k int) bool { return k < 0 })
	for _, i := range rows {
		leader, known := first[l.sheet.Text(i, j)]
		if !known {
			first[l.sheet.Text(i, j)] = i
			continue
		}
		constant = slices.DeleteFunc(constant, func(k int) bool { return l.sheet.Text(i, k) != l.sheet.Text(leader, k) })
	}
	distinct := map[string]bool{}
	for _, i := range first {
		key := ""
		for _, k := range constant {
			key += l.sheet.Text(i, k) + "\x00"
		}
		distinct[key] = true
	}
	return len(distinct) == len(first)
}
