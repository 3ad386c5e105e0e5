package picture

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/curve"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// The most arrays that are drawn, and the most values of each.
const (
	mostCurves = 6
	mostValues = 400
)

// curvePlots draws the chosen design's arrays, and returns the key to them.
func curvePlots(problem moea.Problem, compared comparison) (plots []*plot.Plot, key []series) {
	chosen := compared.chosen
	note := func(s series) series {
		if !slices.ContainsFunc(key, func(known series) bool { return known.name == s.name }) {
			key = slices.Insert(key, 0, s)
		}
		return s
	}
	guides := curve.Guides(problem)
	for _, g := range guides[:min(len(guides), mostCurves)] {
		p, inCase := gridded(), g.Case(problem, chosen)
		own := curveOf(chosen, g.Name, inCase)
		p.X.Label.Text, p.Y.Label.Text = "position in the array", table.Heading(g.Name, problem.Unit(g.Name))
		p.X.Tick.Marker = wholeTicks{}
		if chosen.Cases != nil {
			p.Title.Text = "in " + table.OneLine(chosen.Cases[inCase].Name)
		}
		if slices.ContainsFunc(own.SD, func(sd float64) bool { return sd > 0 }) {
			upper, lower := outline(own, 0, 2), outline(own, 0, -2)
			slices.Reverse(lower)
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{append(upper, lower...)}, Color: note(band).glyph.Color})
		}
		if base := compared.baseline; base != nil {
			p.Add(&plotter.Line{XYs: outline(curveOf(*base, g.Name, inCase), 0, 0), LineStyle: note(baselineLine).line()})
		}
		for _, level := range limitsOf(problem, g) {
			p.Add(&plotter.Line{XYs: level, LineStyle: note(limitLine).line()})
		}
		p.Add(&plotter.Line{XYs: outline(own, 0, 0), LineStyle: note(chosenLine).line()})
		for _, d := range g.Data {
			dots := note(series{name: table.OneLine(d.Name), glyph: draw.GlyphStyle{Color: color.Black, Radius: 1.5, Shape: draw.CircleGlyph{}}})
			p.Add(&plotter.Scatter{XYs: outline(surrogate.Curve{Values: d.Values}, d.From, 0), GlyphStyle: dots.glyph})
		}
		plots = append(plots, p)
	}
	return plots, key
}

func curveOf(design inverse.Answer, name string, inCase int) surrogate.Curve {
	if design.Cases == nil {
		return design.Curves[name]
	}
	return design.Cases[inCase].Curves[name]
}

var (
	band         = series{name: "likely range", glyph: draw.GlyphStyle{Color: color.RGBA{190, 219, 235, 255}}, width: 6}
	chosenLine   = series{name: "chosen", glyph: draw.GlyphStyle{Color: blue}, width: 1.5}
	baselineLine = series{name: "baseline", glyph: draw.GlyphStyle{Color: purple}, width: 1.2, dashes: []vg.Length{4, 2}}
	limitLine    = series{name: "limit", glyph: draw.GlyphStyle{Color: color.Black}, width: 1}
)

// outline returns the points of a curve that starts at a position, plus some deviations. It passes over values that are not finite.
func outline(c surrogate.Curve, from int, sds float64) (points plotter.XYs) {
	for _, k := range curve.Outline(c.Values, mostValues) {
		y := c.Values[k]
		if sds != 0 {
			y += sds * c.SD[k]
		}
		if plotter.CheckFloats(y) == nil {
			points = append(points, plotter.XY{X: float64(from + k), Y: y})
		}
	}
	return points
}

// limitsOf returns a level line for each constraint that plainly holds of an array's values.
func limitsOf(problem moea.Problem, g curve.Guide) (levels []plotter.XYs) {
	reach := 0.02 * float64(g.Size-1)
	for _, b := range g.Bounds {
		add := func(holds bool, y float64) {
			if holds && !math.IsInf(y, 0) {
				levels = append(levels, plotter.XYs{{X: float64(b.From) - reach, Y: y}, {X: float64(b.To-1) + reach, Y: y}})
			}
		}
		for _, c := range problem.Constraints {
			if c.Name == b.Output {
				add(b.Greatest, c.Max)
				add(b.Least, c.Min)
				add(b.Absolute, -c.Max)
			}
		}
	}
	return levels
}

// wholeTicks are for positions.
type wholeTicks struct{}

// Ticks implements plot.Ticker.
func (wholeTicks) Ticks(from, to float64) (ticks []plot.Tick) {
	step := 1.0
	for k := 0; (to-from)/step > 8; k++ {
		step *= []float64{2, 2.5, 2}[k%3]
	}
	for x := 0.0; x <= to; x += step {
		ticks = append(ticks, plot.Tick{Value: x, Label: table.Exact(x)})
	}
	return ticks
}
