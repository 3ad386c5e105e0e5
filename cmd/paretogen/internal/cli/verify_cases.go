package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// allowed returns an error unless the study allows every call of a design.
func (a *advice) allowed(design []float64) error {
	for _, x := range staged.Calls(a.archive.Stages(), design) {
		if _, err := a.bridge.design(x); err != nil {
			return err
		}
	}
	return nil
}

// combine gives a check the result of its design, from those of its calls. It has none while a call is missing.
func (v *verification) combine(check *table.Check, designs *moea.Archive) {
	check.Measurement = check.Calls[check.Leading]
	if !designs.Staged() {
		return
	}
	problem := v.asked.Tightened(designs.Problem())
	calls := lists.Map(check.Calls, func(m table.Measurement) moea.Solution { return m.Actual })
	if c := slices.IndexFunc(calls, func(s moea.Solution) bool { return s.ID > 0 && s.Status != moea.OK }); c >= 0 {
		check.Measurement = table.Measurement{Actual: calls[c]}
		check.Actual.X = check.X
		if len(calls) > 1 {
			check.Actual.Error = fmt.Sprintf("in the case %s: %s", designs.Stages().Cases[c].Name, calls[c].Error)
		}
		return
	}
	if slices.ContainsFunc(calls, func(s moea.Solution) bool { return s.ID == 0 }) {
		check.Measurement = table.Measurement{}
		return
	}
	s := &check.Actual
	s.X = s.X[:len(check.X)]
	if design, found := designs.Find(s.X); found {
		s.ID = design.ID
	}
	values := lists.Map(calls, func(s moea.Solution) []float64 { return slices.Concat(s.F, s.G) })
	check.ActualGoverning = problem.Governing(values)
	m, counting := len(s.F), lists.Across(values, check.ActualGoverning, lists.Plus)
	s.F, s.G = counting[:m], counting[m:]
	if s.Uncertainty == nil {
		return
	}
	s.Uncertainty = &record.Uncertainty{Repeats: slices.Min(lists.Map(calls, func(s moea.Solution) int { return s.Uncertainty.Repeats }))}
	if s.Uncertainty.Repeats > 1 {
		errs := lists.Map(calls, func(s moea.Solution) []float64 { return slices.Concat(s.Uncertainty.FSD, s.Uncertainty.GSD) })
		counting = lists.Across(errs, check.ActualGoverning, math.Hypot)
		s.Uncertainty.FSD, s.Uncertainty.GSD = counting[:m], counting[m:]
	}
}

// noteOtherStages warns if the study has a case or a last level that the run lacks, since a verification says nothing of those.
func (a *advice) noteOtherStages() {
	theirs, ours := a.bridge.study.Problem.Stages(), a.archive.Stages()
	made := map[moea.Stage]bool{}
	for _, x := range staged.Calls(ours, a.archive.Space().Decode(a.archive.Points()[0].U)) {
		if call, _ := a.bridge.design(x); call != nil {
			made[theirs.Of(call)] = true
		}
	}
	for c := range theirs.Cases {
		if !made[moea.Stage{Case: c, Level: theirs.Last()}] && len(made) > 0 {
			a.console.note("Note: %s has a case or a last level that was not called, since %s was last run with other ones (%s, %s). Run it again to bring them in.",
				a.study, a.path, counted(len(ours.Cases), "case"), counted(len(ours.Costs), "level"))
			return
		}
	}
}
