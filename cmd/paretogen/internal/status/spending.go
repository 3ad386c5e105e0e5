package status

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Spending says where the cost of a run with cases or levels went.
type Spending struct {
	// Designs counts those that were called at all, and Complete those that succeeded in every case at the last level.
	Designs  int `json:"designs"`
	Complete int `json:"complete"`
	// Completing is the cost of the calls that the search made only to complete designs.
	Completing float64 `json:"completing"`
	// Dropped counts the calls in a case or at a level that is no longer listed.
	Dropped int     `json:"dropped"`
	Levels  []Share `json:"levels,omitempty"`
	Cases   []Share `json:"cases,omitempty"`
}

// A Share is what went to one level or case.
type Share struct {
	Name string `json:"name"`
	Tally
	// Governs counts, for each objective and limit, the designs of the front in which a case is the worst.
	Governs map[string]int `json:"governs,omitempty"`
}

// SpendingOf returns nil for a run without cases or levels.
func SpendingOf(calls *moea.Archive, front []moea.Solution) *Spending {
	problem, stages := calls.Problem(), calls.Stages()
	if !problem.Staged() {
		return nil
	}
	s := &Spending{Designs: calls.Sketches().Len()}
	s.Complete = len(lists.Keep(calls.Designs().Records(), func(design moea.Solution) bool { return design.Status == moea.OK }))
	s.Cases = lists.Map(stages.Cases, func(c moea.Case) Share { return Share{Name: c.Name} })
	s.Levels = lists.Map(staged.LevelNames(problem), func(name string) Share { return Share{Name: name} })
	var completing Tally
	for _, call := range calls.Records() {
		stage := stages.Of(call.X)
		if stage.Case >= 0 {
			s.Cases[stage.Case].Add(call)
		}
		if stage.Level >= 0 && len(s.Levels) > 0 {
			s.Levels[stage.Level].Add(call)
		}
		if min(stage.Case, stage.Level) < 0 {
			s.Dropped++
		}
		if call.Operator == moea.CompleteOperator {
			completing.Add(call)
		}
	}
	s.Completing = completing.Cost
	for _, design := range front {
		s.addGoverning(calls, design)
	}
	if s.Cases[0].Name == "" {
		s.Cases = nil
	}
	return s
}

// addGoverning credits each of the cases that tie for the worst. An output that is the same in all has no say.
func (s *Spending) addGoverning(calls *moea.Archive, design moea.Solution) {
	problem, values := calls.Problem(), staged.Values(calls, design.X)
	if values == nil {
		return
	}
	names := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames())
	for i, worst := range problem.Governing(values) {
		if k := i - len(problem.Objectives); worst < 0 || k >= 0 && !problem.Constraints[k].Limited() {
			continue
		}
		const rounding = 1e-13
		ties := func(own []float64) bool { return scalar.EqualWithinRel(own[i], values[worst][i], rounding) }
		if len(lists.Keep(values, ties)) == len(values) {
			continue
		}
		name := names[i]
		if slices.Index(names, name) < i {
			name = "the limit on " + name
		}
		for c := range values {
			if !ties(values[c]) {
				continue
			}
			if s.Cases[c].Governs == nil {
				s.Cases[c].Governs = map[string]int{}
			}
			s.Cases[c].Governs[name]++
		}
	}
}

// Foremost returns up to n of the cases: those that govern most, and then the dearest.
func (s *Spending) Foremost(n int) []Share {
	if len(s.Cases) <= n {
		return s.Cases
	}
	governed := func(c Share) (total int) {
		for _, count := range c.Governs {
			total += count
		}
		return total
	}
	return slices.SortedStableFunc(slices.Values(s.Cases), func(a, b Share) int {
		return cmp.Or(governed(b)-governed(a), cmp.Compare(b.Cost, a.Cost))
	})[:n]
}
