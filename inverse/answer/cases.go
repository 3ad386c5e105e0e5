package answer

import (
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// detail adds to an answer its baseline, its curves, and its values in each case.
func (a *Advisor) detail(answer *inverse.Answer, q inverse.Query) {
	answer.Baseline = a.baseline(answer.X)
	calls, stages := a.archive.Source().Problem(), a.archive.Stages()
	if len(stages.Cases) == 1 && len(calls.ArrayNames()) == 0 {
		return
	}
	var expected []surrogate.Prediction
	u := a.archive.Space().Encode(answer.X)
	if a.surrogate != nil {
		expected = a.surrogate.InCases(u)
	}
	cases := make([]inverse.CaseAnswer, len(stages.Cases))
	for c := range cases {
		own := &cases[c]
		own.Name, own.Source = stages.Cases[c].Name, inverse.Predicted
		call, made := a.archive.Call(answer.X, moea.Stage{Case: c, Level: stages.Last()})
		if made = made && call.Status == moea.OK; made {
			own.Source, own.ID = inverse.Evaluated, call.ID
		}
		if expected != nil && (!made || calls.Noisy) {
			own.F, own.FSD, own.G, own.GSD = reported(calls, expected[c], surrogate.At(expected[c].F, 0), surrogate.At(expected[c].G, 0))
			own.Curves = a.surrogate.CurvesIn(u, c)
			continue
		}
		own.F, own.FSD = call.F, make([]float64, len(call.F))
		own.G, own.GSD = call.G, make([]float64, len(call.G))
		own.Curves = measuredCurves(calls.Arrays(call))
	}
	if len(cases) > 1 {
		values := lists.Map(cases, func(c inverse.CaseAnswer) []float64 { return slices.Concat(c.F, c.G) })
		limited := q.Tightened(calls)
		answer.Cases, answer.Governing = cases, limited.Governing(values)
		governors := make([]int, len(answer.Governing))
		for i := range governors {
			governors[i] = answer.Governor(i)
		}
		answer.Leading = limited.Leading(values, governors)
		// The query's own limit may make another case count, as a lower one does for an output that had none.
		for k, c := range answer.Governing[len(answer.F):] {
			if limited.Constraints[k] != calls.Constraints[k] {
				answer.G[k], answer.GSD[k] = cases[c].G[k], cases[c].GSD[k]
			}
		}
	}
	answer.Curves = cases[answer.Leading].Curves
}

func measuredCurves(arrays map[string][]float64) (curves map[string]surrogate.Curve) {
	for name, values := range arrays {
		if curves == nil {
			curves = map[string]surrogate.Curve{}
		}
		curves[name] = surrogate.Curve{Values: slices.Clone(values), SD: make([]float64, len(values))}
	}
	return curves
}
