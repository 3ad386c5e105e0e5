// Package staged finds and names the calls of a run with cases or levels. A plain run has one call for each design.
package staged

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Levelled reports whether a problem's calls differ in cost, so that its budget is no number of calls.
func Levelled(problem moea.Problem) bool { return problem.Stages().Last() > 0 }

// Calls returns those that give a design its result: one in each case, at the last level.
func Calls(stages moea.Stages, design []float64) [][]float64 {
	calls := make([][]float64, len(stages.Cases))
	for c := range calls {
		calls[c] = stages.Call(design, moea.Stage{Case: c, Level: stages.Last()})
	}
	return calls
}

// Results returns the latest evaluation of each of a design's Calls. One that has not been made has the ID 0.
func Results(archive *moea.Archive, design []float64) []moea.Solution {
	stages := archive.Stages()
	results := make([]moea.Solution, len(stages.Cases))
	for c := range results {
		results[c], _ = archive.Call(design, moea.Stage{Case: c, Level: stages.Last()})
	}
	return results
}

// Values returns the objectives and constraints of a design's Results, or nil unless they all succeeded.
func Values(archive *moea.Archive, design []float64) (values [][]float64) {
	for _, s := range Results(archive, design) {
		if s.Status != moea.OK {
			return nil
		}
		values = append(values, slices.Concat(s.F, s.G))
	}
	return values
}

// LastID returns the greatest among a design's Results, which is that of the call that completed it.
func LastID(archive *moea.Archive, design []float64) int {
	return slices.Max(lists.Map(Results(archive, design), func(s moea.Solution) int { return s.ID }))
}

// LevelNames returns one for each level, such as "mesh=11". A problem without a fidelity has none.
func LevelNames(problem moea.Problem) []string {
	v := problem.Variables[len(problem.Variables)-1]
	return lists.Map(v.Fidelity, func(l moea.Level) string { return fmt.Sprintf("%s=%v", v.Name, v.Value(l.Value)) })
}

// Name returns the case and the level of a call, as in "hot, mesh=11". It is empty for a problem without any.
func Name(problem moea.Problem, call []float64) string {
	var words []string
	stages, levels := problem.Stages(), LevelNames(problem)
	stage := stages.Of(call)
	if stage.Case >= 0 && stages.Cases[stage.Case].Name != "" {
		words = append(words, stages.Cases[stage.Case].Name)
	}
	if stage.Level < 0 {
		words = append(words, "a level that is no longer listed")
	} else if len(levels) > 0 {
		words = append(words, levels[stage.Level])
	}
	return strings.Join(words, ", ")
}
