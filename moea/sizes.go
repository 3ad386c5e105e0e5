package moea

import (
	"cmp"
	"fmt"
	"slices"
)

// An output has the same size in all of a run's results at one level. Unless the problem gives it, the first success does.

// sizes is what an archive has learned of its outputs' sizes.
type sizes struct {
	// first holds the first success at each level, by the level's value.
	first map[float64]*Solution
	// successes counts those at each level, and misfits the results that were refused for the size of an output.
	successes map[float64]int
	misfits   map[misfit]int
}

// LevelOf returns the value of a call's level, or 0 if the problem has none.
func (p Problem) LevelOf(x []float64) float64 {
	if last := len(p.Variables) - 1; last >= 0 && len(x) > last && p.Variables[last].Fidelity != nil {
		return x[last]
	}
	return 0
}

// SizedFor returns the problem with the sizes that bind a call. Its own are those of the last level, since a coarser mesh has fewer values.
func (p Problem) SizedFor(x []float64) Problem {
	if p.coarse(x) {
		return p.withoutSizes()
	}
	return p
}

func (p Problem) withoutSizes() Problem {
	p.Constraints = slices.Clone(p.Constraints)
	for i := range p.Constraints {
		p.Constraints[i].Size = 0
	}
	return p
}

func sizeIn(s *Solution, name string) int { return max(len(s.Arrays[name]), 1) }

type misfit struct {
	name  string
	size  int
	first *Solution
}

// misfitOf returns an output of a success that has another size than in the first one.
func (a *Archive) misfitOf(s *Solution) (misfit, bool) {
	first := a.sizes.first[a.problem.LevelOf(s.X)]
	if first == nil || s.Status != OK && s.Partial == nil {
		return misfit{}, false
	}
	for _, c := range a.problem.Constraints {
		size := sizeIn(s, c.Name)
		if size == sizeIn(first, c.Name) {
			continue
		}
		if _, number := s.Partial[c.Name]; s.Status == OK || number || size > 1 {
			return misfit{c.Name, size, first}, true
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
	s.Error = fmt.Sprintf("output %q has %s, but had %s in evaluation %d", m.name, countOf(m.size), countOf(sizeIn(m.first, m.name)), m.first.ID)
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
	if s.Status != OK {
		return
	}
	if a.sizes.first == nil {
		a.sizes.first = map[float64]*Solution{}
		a.sizes.successes = map[float64]int{}
	}
	level := a.problem.LevelOf(s.X)
	if a.sizes.successes[level]++; a.sizes.first[level] != nil {
		return
	}
	a.sizes.first[level] = &Solution{Trial: Trial{ID: s.ID, X: s.X}, Outcome: Outcome{Arrays: s.Arrays}}
	// The problem has the sizes of the last level, or of the first that is known.
	if len(a.sizes.first) > 1 && a.problem.coarse(s.X) {
		return
	}
	arrays := a.problem.Arrays(*s)
	a.problem.Constraints = slices.Clone(a.problem.Constraints)
	for i, c := range a.problem.Constraints {
		if a.declared[i].Size == 0 {
			a.problem.Constraints[i].Size = len(arrays[c.Name])
		}
	}
}

// checkFirstSize stops a search whose first success at a level was the odd one, since every other call there would fail.
func (a *Archive) checkFirstSize(declared Problem) error {
	const clearLead = 3
	var leading []misfit
	for m, count := range a.sizes.misfits {
		learned := declared.Size(m.name) == 0 || declared.coarse(m.first.X)
		if learned && count >= a.sizes.successes[declared.LevelOf(m.first.X)]+clearLead {
			leading = append(leading, m)
		}
	}
	if len(leading) == 0 {
		return nil
	}
	most := slices.MaxFunc(leading, func(m, n misfit) int {
		return cmp.Or(a.sizes.misfits[m]-a.sizes.misfits[n], m.size-n.size, m.first.ID-n.first.ID, cmp.Compare(m.name, n.name))
	})
	remedy := fmt.Sprintf("give it the size %d and resume, and those results will count", most.size)
	if declared.coarse(most.first.X) {
		remedy = "a coarse level keeps the size of its first result, so drop that level or start a new run"
	}
	return fmt.Errorf("output %q had %s in evaluation %d, but %s in most since; %s",
		most.name, countOf(sizeIn(most.first, most.name)), most.first.ID, countOf(most.size), remedy)
}
