package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// summarizeBaseline says how much each objective gains on the baseline. It takes an archive of designs.
func summarizeBaseline(w io.Writer, designs *moea.Archive, runPath string) {
	problem := designs.Problem()
	baseline, found := designs.Baseline()
	switch {
	case problem.Baseline == nil:
		return
	case !found:
		say(w, "\nThe baseline has no complete result yet. It comes first when the run goes on with budget to spare.")
		return
	case baseline.Status != moea.OK:
		say(w, "\nThe baseline, number %d, gave no result, so nothing is compared with it. It %s", baseline.ID, describeFailure(baseline))
		return
	}
	say(w, "\nThe baseline is number %d, with %s.", baseline.ID, describeObjectives(problem, baseline))
	var broken []string
	for i, c := range problem.Constraints {
		if g := baseline.G[i]; c.Violation(g) > 0 {
			broken = append(broken, fmt.Sprintf("%s is %s, and must be %s", c.Name, quantity(problem, c.Name, g, c.Min, c.Max), describeLimits(c)))
		}
	}
	if len(broken) > 0 {
		say(w, "It is not feasible, so it may seem better than designs that are: %s.", strings.Join(broken, "; "))
	}
	if front := designs.Front(); len(front) > 0 {
		summarizeGains(w, problem, baseline, front, runPath)
	}
}

// summarizeGains compares the baseline with those of its rivals that were under the same conditions.
func summarizeGains(w io.Writer, problem moea.Problem, baseline moea.Solution, rivals []moea.Solution, runPath string) {
	var conditions []string
	for _, j := range problem.Conditions() {
		v := problem.Variables[j]
		rivals = lists.Keep(rivals, func(s moea.Solution) bool { return s.X[j] == baseline.X[j] })
		conditions = append(conditions, fmt.Sprintf("%s=%v", v.Name, v.Value(baseline.X[j])))
	}
	given := strings.Join(conditions, ",")
	if given != "" && !slices.ContainsFunc(rivals, func(s moea.Solution) bool { return s.ID != baseline.ID }) {
		say(w, "The front's other designs were under other conditions than its %s, so they cannot be compared with it. Ask for one that can:\n  %s",
			given, commandLine("query", runPath, "--given", given, "--best", problem.Objectives[0].Name, "--no-worse-than", "baseline"))
		return
	} else if given != "" {
		say(w, "It is compared with the designs that were also under %s.", given)
	}
	for i, o := range problem.Objectives {
		say(w, "  %s: %s", o.Name, describeGain(problem, i, baseline, rivals))
	}
}

// describeGain names the best of some designs in one objective, and the best of those that are no worse than the baseline in any.
func describeGain(problem moea.Problem, i int, baseline moea.Solution, rivals []moea.Solution) string {
	o, from := problem.Objectives[i], problem.Minimized(baseline.F)
	better := lists.Keep(rivals, func(s moea.Solution) bool { return o.Minimized(s.F[i]) < from[i] })
	if len(better) == 0 {
		return "no feasible design is better"
	}
	slices.SortStableFunc(better, func(s, t moea.Solution) int { return cmp.Compare(o.Minimized(s.F[i]), o.Minimized(t.F[i])) })
	describe := func(s moea.Solution) string {
		return fmt.Sprintf("%s in number %d", table.Gain(problem, i, s.F[i], baseline.F[i]), s.ID)
	}
	noWorse := func(s moea.Solution) bool {
		return slices.EqualFunc(problem.Minimized(s.F), from, func(own, base float64) bool { return own <= base })
	}
	switch at := slices.IndexFunc(better, noWorse); {
	case len(from) == 1:
		return describe(better[0])
	case at < 0:
		return describe(better[0]) + ", but only where another objective is worse"
	case at == 0:
		return describe(better[0]) + ", with no other objective worse"
	default:
		return describe(better[at]) + ", with no other objective worse; otherwise up to " + describe(better[0])
	}
}

// noteBaseline gives the baseline's results, if it is not among some designs.
func noteBaseline(c *console, archive *moea.Archive, designs []moea.Solution) {
	baseline, found := archive.Baseline()
	if !found || baseline.Status != moea.OK || slices.ContainsFunc(designs, func(s moea.Solution) bool { return s.ID == baseline.ID }) {
		return
	}
	why := "is not among these"
	if !archive.Feasible(baseline) {
		why = "breaks a constraint"
	}
	c.note("The baseline (id %d) %s. It has %s.", baseline.ID, why, describeObjectives(archive.Problem(), baseline))
}

func describeObjectives(problem moea.Problem, s moea.Solution) string {
	values := make([]string, len(s.F))
	for i, o := range problem.Objectives {
		values[i] = o.Name + " " + quantity(problem, o.Name, s.F[i])
	}
	return listed(values)
}
