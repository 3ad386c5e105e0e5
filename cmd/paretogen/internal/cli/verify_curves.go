package cli

import (
	"fmt"
	"math"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// measuredCurves returns the arrays of some evaluations of one design: their means, with standard errors if there are several.
func measuredCurves(problem moea.Problem, evaluations ...moea.Solution) map[string]surrogate.Curve {
	if evaluations[0].X == nil {
		return nil
	}
	arrays, curves := lists.Map(evaluations, problem.Arrays), map[string]surrogate.Curve{}
	for name := range arrays[0] {
		var c surrogate.Curve
		c.Values, c.SD = average(arrays, func(all map[string][]float64) []float64 { return all[name] })
		curves[name] = c
	}
	return curves
}

// noteBands says how each measured array lay in its predicted band.
func noteBands(c *console, problem moea.Problem, checks []table.Check) {
	for _, name := range problem.ArrayNames() {
		within, values, furthest, where := 0, 0, 0.0, ""
		for i, check := range checks {
			predicted, actual := check.Curves[name], check.Measured[name]
			// One measurement of a noisy design says nothing of its noise.
			if len(predicted.Values) != len(actual.Values) || problem.Noisy && actual.SD == nil || !problem.Noisy && check.Source != inverse.Predicted {
				continue
			}
			for k, value := range actual.Values {
				miss, sd := math.Abs(value-predicted.Values[k]), predicted.SD[k]
				if actual.SD != nil {
					sd = math.Hypot(sd, actual.SD[k])
				}
				values++
				if miss <= 2*sd+roundingShare*math.Abs(value) {
					within++
				} else if miss/sd > furthest {
					furthest = miss / sd
					off := table.Quantity(problem, name, fmt.Sprintf("%.3g", miss))
					where = fmt.Sprintf("%s, off by %s where the deviation was %.3g", table.Element(name, k), off, sd)
					if len(checks) > 1 {
						where += fmt.Sprintf(", in answer %d", i+1)
					}
				}
			}
		}
		if where != "" {
			where = " The furthest out was " + where + "."
		}
		if values > 0 {
			c.note("%d of %d values of %s were within two standard deviations.%s", within, values, name, where)
		}
	}
}

// roundingShare is the part of a value by which an exact prediction may miss it.
const roundingShare = 1e-9
