package moea

import (
	"fmt"
	"slices"
)

// An output has the same size in all of a run's results. Unless the problem gives it, the first success does.

// sizes is what an archive has learned of its outputs' sizes.
type sizes struct {
	// from is the ID of the first success, or 0.
	from int
	// misfits counts the results that were refused for the size of an output.
	misfits map[misfit]int
}

type misfit struct {
	name string
	size int
}

// misfitOf returns an output of a success that has another size than in the first one.
func (a *Archive) misfitOf(s *Solution) (misfit, bool) {
	if a.sizes.from == 0 || s.Status != OK && s.Partial == nil {
		return misfit{}, false
	}
	for _, c := range a.problem.Constraints {
		size := max(len(s.Arrays[c.Name]), 1)
		if size == max(c.Size, 1) || a.problem.Formula(c.Name) != nil {
			continue
		}
		if _, number := s.Partial[c.Name]; s.Status == OK || number || size > 1 {
			return misfit{c.Name, size}, true
		}
	}
	return misfit{}, false
}

// conform makes a failure of a result in which an output has changed its size. Its values are kept.
func (a *Archive) conform(s *Solution) {
	m, found := a.misfitOf(s)
	if !found || s.Status != OK {
		return
	}
	s.Status = Failed
	s.Error = fmt.Sprintf("output %q has %s, but had %s in evaluation %d", m.name, countOf(m.size), countOf(max(a.problem.Size(m.name), 1)), a.sizes.from)
	s.Partial = a.problem.Measurements(s.Outcome)
	s.F, s.G = nil, nil
}

// learnSizes takes note of a result that conforms.
func (a *Archive) learnSizes(s *Solution) {
	if m, found := a.misfitOf(s); found {
		if a.sizes.misfits == nil {
			a.sizes.misfits = map[misfit]int{}
		}
		a.sizes.misfits[m]++
	}
	if a.sizes.from > 0 || s.Status != OK {
		return
	}
	a.sizes.from = s.ID
	arrays := a.problem.Arrays(*s)
	a.problem.Constraints = slices.Clone(a.problem.Constraints)
	for i, c := range a.problem.Constraints {
		if values := arrays[c.Name]; values != nil {
			a.problem.Constraints[i].Size = len(values)
		}
	}
}

// checkFirstSize stops a search whose first success was the odd one, since every other call would fail.
func (a *Archive) checkFirstSize(declared Problem) error {
	const clearLead = 3
	var most misfit
	for m, count := range a.sizes.misfits {
		if declared.Size(m.name) == 0 && count >= len(a.points)+clearLead && count > a.sizes.misfits[most] {
			most = m
		}
	}
	if most.size == 0 {
		return nil
	}
	return fmt.Errorf("output %q had %s in evaluation %d, but %s in most since; give it the size %d and resume, and those results will count",
		most.name, countOf(max(a.problem.Size(most.name), 1)), a.sizes.from, countOf(most.size), most.size)
}
