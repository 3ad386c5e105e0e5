package results

import (
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// leastEvidence is how many rows must lack a variable, and how many have it, before that is taken for a rule and not a slip.
const leastEvidence = 3

func (l *Layout) gap(i, j int) bool {
	kind := l.sheet.Cell(i, j).Kind
	return l.sheet.Text(i, j) == "" || kind == sheet.Missing && !slices.ContainsFunc(l.Problem.Variables, func(v moea.Variable) bool {
		return v.Name == l.Columns[j].Name && slices.Contains(v.Choices, sheet.Tidy(l.sheet.Text(i, j)))
	})
}

// inferWhens makes a variable conditional if its cell is empty for just some choices of another.
func (l *Layout) inferWhens() {
	variables := l.Problem.Variables
	gaps := make([]int, len(variables))
	var order []int
	for k, j := range l.x {
		for i := range l.sheet.Len() {
			if l.gap(i, j) {
				gaps[k]++
			}
		}
		order = append(order, k)
	}
	// One that decides has fewer gaps, and so gets its own condition first.
	slices.SortStableFunc(order, func(a, b int) int { return gaps[a] - gaps[b] })
	for at, k := range order {
		if min(gaps[k], l.sheet.Len()-gaps[k]) < leastEvidence || variables[k].Given {
			continue
		}
		for _, c := range order[:at] {
			if when, err := moea.Among(variables, variables[c].Name, l.choicesWith(k, c)...); err == nil {
				variables[k].When, l.Columns[l.x[k]].Remark = when, "present only when "+when.String()
				break
			}
		}
	}
}

// choicesWith returns the choices of variable c that go with a value of variable k, or none unless those decide every row.
func (l *Layout) choicesWith(k, c int) (choices []string) {
	v, present := l.Problem.Variables[c], map[int]bool{-1: false}
	if v.Ordered() {
		return nil
	}
	for i := range l.sheet.Len() {
		choice := matchChoice(v.Choices, l.sheet.Text(i, l.x[c]), l.sheet.Cell(i, l.x[c]))
		if before, seen := present[choice]; seen && before == l.gap(i, l.x[k]) {
			return nil
		}
		present[choice] = !l.gap(i, l.x[k])
	}
	for at, choice := range v.Choices {
		if present[at] {
			choices = append(choices, choice)
		}
	}
	if len(choices) == len(v.Choices) {
		return nil
	}
	return choices
}
