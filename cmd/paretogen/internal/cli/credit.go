package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators/screen"
)

// The peak weights from which advice is said to have helped, and to have helped a little.
const clearWeight, slightWeight = 0.4, 0.15

// summarizeCredit says where the designs came from, and whose advice helped.
func summarizeCredit(w io.Writer, result *paretogen.Result) error {
	contributions := result.Contributions()
	if len(contributions) > 1 {
		t := table.Table{Columns: []string{"operator", "evaluations", "on the front"}}
		for _, c := range contributions {
			t.Rows = append(t.Rows, []any{c.Operator, int64(c.Evaluations), int64(c.Front)})
		}
		say(w, "\nWhere the designs came from:\n")
		if err := t.WriteText(w, 0); err != nil {
			return err
		}
		if slices.ContainsFunc(contributions, func(c paretogen.Contribution) bool { return c.Operator == screen.AnchorOperator }) {
			say(w, "An anchor is a design that was improved on the surrogate, and a probe is evaluated for what it teaches.")
			say(w, "Operators build on each other's designs, so a count does not say what the run would lose without one.")
		}
	}
	for _, c := range contributions {
		if c.Operator == moea.ImportedOperator {
			say(w, "\nThe search used %s, at no call.", counted(c.Evaluations, "imported result"))
		}
	}
	for k, influence := range result.Influences() {
		if k == 0 {
			say(w, "\nAdvice, weighed by the share of the leading designs that it explained:")
		}
		say(w, "  %s", describeInfluence(influence))
	}
	return nil
}

func describeInfluence(i paretogen.Influence) string {
	verdict := "did not help"
	switch {
	case !i.Weighed:
		return fmt.Sprintf("%s gave %s, and has not been weighed yet", i.Name, counted(i.Evaluations, "design"))
	case i.Peak >= clearWeight:
		verdict = "helped"
	case i.Peak >= slightWeight:
		verdict = "helped a little"
	}
	return fmt.Sprintf("%s %s: its weight peaked at %.2f and ended at %.2f", i.Name, verdict, i.Peak, i.Last)
}
