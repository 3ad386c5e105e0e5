package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
)

// limitFlags are those that query and predict share.
type limitFlags struct{ atLeast, atMost, tolerance []string }

func (f *limitFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.atLeast, "at-least", nil, "lower limits on outputs or variables, as `NAME=VALUE,...`")
	flags.StringArrayVar(&f.atMost, "at-most", nil, "upper limits on outputs or variables, as `NAME=VALUE,...`")
	flags.StringArrayVar(&f.tolerance, "tolerance", nil, "how far made parts stray either way, as `NAME=SIZE,...`, such as a=2%,b=0.1")
}

// apply gives the limits to an advice, whose archive then has any further stored outputs that they name.
func (f *limitFlags) apply(a *advice) (err error) {
	q := inverse.Query{Confidence: a.confidence}
	if q.AtLeast, err = parseElements(f.atLeast, a.archive.Problem(), parseNumber); err != nil {
		return fmt.Errorf("--at-least: %w", err)
	}
	if q.AtMost, err = parseElements(f.atMost, a.archive.Problem(), parseNumber); err != nil {
		return fmt.Errorf("--at-most: %w", err)
	}
	if q.Tolerance, err = parseElements(f.tolerance, a.archive.Problem(), parseTolerance); err != nil {
		return fmt.Errorf("--tolerance: %w", err)
	}
	if a.archive, err = a.archive.Including(q.Limited()...); err != nil {
		return err
	}
	problem := a.problem()
	if err := q.ValidateLimits(problem); err != nil {
		// The stored outputs that are not modelled yet are among the names to suggest.
		for _, name := range a.archive.ExtraNames() {
			if !slices.Contains(problem.VariableNames(), name) && !slices.Contains(problem.OutputNames(), name) {
				problem.Constraints = append(slices.Clip(problem.Constraints), moea.Output(name))
			}
		}
		return cmp.Or(preference.Check(q.Limits(), problem), err)
	}
	a.holdTo(q)
	return nil
}

// holdTo takes a query's limits for those that the answers are to keep.
func (a *advice) holdTo(q inverse.Query) {
	a.asked, a.limits = q, slices.Clone(a.problem().Constraints)
	for _, name := range q.Limited() {
		a.limits = append(a.limits, q.Limits().On(name))
	}
}

func parseTolerance(_, text string) (t inverse.Tolerance, err error) {
	text, t.Relative = strings.CutSuffix(strings.TrimPrefix(strings.TrimSpace(text), "±"), "%")
	if t.Size, err = table.ParseNumber(text); t.Relative {
		t.Size /= 100
	}
	return t, err
}
