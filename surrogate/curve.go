package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Curve is what is expected of an output that is an array.
type Curve struct {
	// SD holds the standard deviation of each of the Values, which is 0 for a measurement.
	Values, SD []float64
}

// curveDraws is enough to know a deviation to within a tenth.
const curveDraws = 128

// CurvesIn returns by name what is expected of each array, for a valid design in one of its cases. A plain problem has only the case 0.
// The surrogate must have been fitted without a Focus.
// An array is left out if its formula has no value there.
func (s *Surrogate) CurvesIn(place []float64, inCase int) map[string]Curve {
	if t := s.staged; t != nil {
		if t.untested != nil {
			return nil // a coarser level's may even have another length
		}
		return t.top.CurvesIn(slices.Concat(place, t.places[inCase]), 0)
	}
	x := s.layout.rowAt(place)
	models := s.fitsAt(x).arrays
	if len(models) == 0 && len(s.problem.ArrayNames()) == 0 {
		return nil
	}
	design := s.space.Decode(place)
	curves := map[string]Curve{}
	for _, name := range s.problem.ArrayNames() {
		c := &chain{leaves: []string{name}}
		if s.problem.Formula(name) != nil {
			c = wholeChain(s.problem, name)
		}
		leaves := lists.Map(c.leaves, func(name string) *arrayModel { return models[name] })
		if curve := s.curveOf(c, leaves, x, design); moea.CheckArray(curve.Values) == nil {
			curves[name] = curve
		}
	}
	return curves
}

// curveOf returns what a chain makes of the expected arrays, and how far from that their draws lead.
func (s *Surrogate) curveOf(c *chain, leaves []*arrayModel, x, design []float64) Curve {
	rng := moea.NewRNG(s.seed, 2)
	values := c.room()
	var estimates []arrayEstimate
	var blends []linalg.Matrix
	for leaf, m := range leaves {
		e := m.predict([][]float64{x})[0]
		values[leaf] = m.draw(nil, arrayEstimate{mean: e.mean}, e.mean)
		e.sd *= flattery(len(x), len(m.rowOf))
		estimates, blends = append(estimates, e), append(blends, m.blends(curveDraws, rng))
	}
	curve := Curve{Values: slices.Clone(c.evaluate(design, values))}
	curve.SD = make([]float64, len(curve.Values))
	counts := make([]float64, len(curve.Values))
	for k := range curveDraws {
		for leaf, m := range leaves {
			values[leaf] = m.draw(values[leaf], estimates[leaf], blends[leaf].Row(k))
		}
		for i, v := range c.evaluate(design, values) {
			if off := v - curve.Values[i]; !notFinite(off * off) {
				curve.SD[i] += off * off
				counts[i]++
			}
		}
	}
	for i, squares := range curve.SD {
		curve.SD[i] = math.Sqrt(squares / max(counts[i], 1))
	}
	return curve
}
