package picture

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/paretogen/paretogen/moea"
)

// historyPlot draws a single objective against the IDs, which follow it in the series' values, with a line for the best so far.
func historyPlot(archive *moea.Archive, objective axis, all []series) []*plot.Plot {
	p := gridded()
	p.X.Label.Text, p.Y.Label.Text, p.Y.Tick.Marker = "evaluation", objective.label(), objective
	if archive.Staged() {
		p.X.Label.Text = "call"
	}
	line := &plotter.Line{LineStyle: draw.LineStyle{Color: blue, Width: 1.2}, StepStyle: plotter.PostStep}
	var best *moea.Point
	for _, point := range archive.Points() {
		if point.Violation == 0 && (best == nil || point.F[0] < best.F[0]) {
			best = point
		}
		if best != nil {
			s, _ := archive.Solution(best.ID)
			line.XYs = append(line.XYs, plotter.XY{X: float64(point.ID), Y: objective.place(s.F[0])})
		}
	}
	if best != nil {
		p.Add(line)
	}
	for _, s := range all {
		points := make(plotter.XYs, len(s.values))
		for h, at := range s.values {
			points[h] = plotter.XY{X: at[1], Y: at[0]}
		}
		p.Add(&plotter.Scatter{XYs: points, GlyphStyle: s.glyph})
	}
	return []*plot.Plot{p}
}
