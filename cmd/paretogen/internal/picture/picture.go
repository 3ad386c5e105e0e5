// Package picture draws a run's front as a still image.
package picture

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A Format is a kind of image file.
type Format int

// The formats.
const (
	PNG Format = iota
	SVG
)

// mostDrawn bounds the designs of each kind, and so the size of an SVG file.
const mostDrawn = 1000

var (
	blue   = color.RGBA{0, 114, 178, 255}
	purple = color.RGBA{122, 61, 184, 255}
	faint  = color.Gray{160}
)

// A series is the designs of one kind. Shapes and dashes tell kinds apart without colour.
type series struct {
	name   string
	glyph  draw.GlyphStyle
	dashes []vg.Length
	width  vg.Length   // of its lines; 0 for the thinnest
	values [][]float64 // places on the axes
}

// Write draws the front, with the other designs near it: for two or three objectives
// as a scatter plot of each pair, and for more as parallel coordinates. One objective is drawn against the evaluations.
// With a baseline, cases or arrays, one design is chosen, and its results and curves follow below.
func Write(ctx context.Context, w io.Writer, result *paretogen.Result, format Format) error {
	archive, err := result.Estimates(ctx)
	switch {
	case err != nil:
		return err
	case len(archive.Points()) == 0 && len(archive.Outside()) > 0:
		return fmt.Errorf("the run has no front to draw yet. %s", table.Outside(archive))
	case len(archive.Points()) == 0:
		return errors.New("no design has a result, so there is no front to draw")
	}
	chosen, err := choose(ctx, result, archive)
	if err != nil {
		return err
	}
	problem, axes := archive.Problem(), axesOf(archive)
	all := seriesOf(archive, axes, chosen)
	m, build, width := len(problem.Objectives), pairPlots, 7*vg.Inch
	switch {
	case m == 1:
		build = func(axes []axis, all []series) ([]*plot.Plot, error) { return historyPlot(archive, axes[0], all), nil }
	case m == 3:
		width = 13 * vg.Inch
	case m > 3:
		build, width = parallelPlot, vg.Length(max(7, 1.3*float64(m)))*vg.Inch
	}
	plots, err := build(axes, all)
	if err != nil {
		return err
	}
	plots[len(plots)/2].Title.Text = titleOf(archive)
	page := page{width: width, front: plots, key: all, parallel: m > 3}
	if chosen != nil {
		page.sheet = sheetOf(archive, *chosen)
		page.curves, page.curveKey = curvePlots(archive, *chosen)
	}
	return page.write(w, format)
}

func titleOf(archive *moea.Archive) string {
	problem, stages := archive.Source().Problem(), archive.Stages()
	var remarks []string
	if len(archive.Front()) == 0 {
		remarks = append(remarks, "no design is feasible")
	}
	if len(stages.Cases) > 1 {
		remarks = append(remarks, fmt.Sprintf("over %d cases", len(stages.Cases)))
	}
	if levels := staged.LevelNames(problem); len(levels) > 0 {
		remarks = append(remarks, fmt.Sprintf("results at %s, after a cost of %.1f", levels[stages.Last()], archive.Source().Spent()))
	}
	return table.Heading(problem.Name, strings.Join(remarks, "; "))
}

// seriesOf returns the kinds of design that there are, the most important last. It leaves out
// those further from the front than half its range, which would squeeze it into a corner.
func seriesOf(archive *moea.Archive, axes []axis, chosen *inverse.Answer) []series {
	places := func(s moea.Solution) []float64 {
		for i, a := range axes {
			s.F[i] = a.place(s.F[i])
		}
		if len(axes) == 1 {
			return append(s.F, float64(s.ID))
		}
		return s.F
	}
	front := series{name: "on the front", glyph: draw.GlyphStyle{Color: blue, Radius: 3, Shape: draw.CircleGlyph{}}}
	dominated := series{name: "dominated", glyph: draw.GlyphStyle{Color: faint, Radius: 2, Shape: draw.RingGlyph{}}, dashes: []vg.Length{5, 3}}
	infeasible := series{name: "infeasible", glyph: draw.GlyphStyle{Color: color.RGBA{204, 121, 167, 255}, Radius: 3, Shape: draw.TriangleGlyph{}}, dashes: []vg.Length{1, 2}}
	onFront := map[int]bool{}
	for _, s := range archive.Front() {
		front.values, onFront[s.ID] = append(front.values, places(s)), true
	}
	low, high := bounds(front.values)
	near := func(f []float64) bool {
		for i := range low {
			if margin := (high[i] - low[i]) / 2; margin > 0 && (f[i] < low[i]-margin || f[i] > high[i]+margin) {
				return false
			}
		}
		return true
	}
	for _, s := range archive.Solutions() {
		if s.Status != moea.OK || onFront[s.ID] {
			continue
		}
		switch at := places(s); {
		case len(axes) > 1 && !near(at):
		case archive.Feasible(s):
			dominated.values = append(dominated.values, at)
		default:
			infeasible.values = append(infeasible.values, at)
		}
	}
	if len(axes) == 1 {
		front.name, dominated.name = "best", "feasible"
	}
	baseline := series{name: "baseline", glyph: draw.GlyphStyle{Color: purple, Radius: 4.5, Shape: draw.BoxGlyph{}}, width: 1.8, dashes: baselineLine.dashes}
	if s, found := archive.Baseline(); found && s.Status == moea.OK {
		baseline.values = append(baseline.values, places(s))
	}
	marked := series{name: "chosen", glyph: draw.GlyphStyle{Color: color.Black, Radius: 7, Shape: draw.RingGlyph{}}, width: 1.8}
	if chosen != nil {
		s, _ := archive.Solution(chosen.ID)
		marked.values = append(marked.values, places(s))
	}
	all := slices.DeleteFunc([]series{dominated, infeasible, front, baseline, marked}, func(s series) bool { return len(s.values) == 0 })
	for k, s := range all {
		if len(s.values) > mostDrawn {
			all[k].values = lists.Pick(s.values, pareto.Spread(s.values, mostDrawn))
		}
	}
	return all
}

// bounds returns the least and greatest value of each column.
func bounds(rows [][]float64) (low, high []float64) {
	if len(rows) > 0 {
		low, high = slices.Clone(rows[0]), slices.Clone(rows[0])
	}
	for _, row := range rows {
		for i, v := range row {
			low[i], high[i] = min(low[i], v), max(high[i], v)
		}
	}
	return low, high
}

func gridded() *plot.Plot {
	p, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	return p
}

func pairPlots(objectives []axis, all []series) (plots []*plot.Plot, err error) {
	for j := range objectives {
		for i := range j {
			p := gridded()
			p.X.Label.Text, p.Y.Label.Text = objectives[i].label(), objectives[j].label()
			p.X.Tick.Marker, p.Y.Tick.Marker = objectives[i], objectives[j]
			for _, s := range all {
				points := make(plotter.XYs, len(s.values))
				for h, f := range s.values {
					points[h] = plotter.XY{X: f[i], Y: f[j]}
				}
				p.Add(&plotter.Scatter{XYs: points, GlyphStyle: s.glyph})
			}
			plots = append(plots, p)
		}
	}
	return plots, nil
}

func parallelPlot(objectives []axis, all []series) ([]*plot.Plot, error) {
	var rows [][]float64
	for _, s := range all {
		rows = append(rows, s.values...)
	}
	worst, best := bounds(rows)
	var names []string
	var ends plotter.XYLabels
	for i, o := range objectives {
		if !o.Maximize {
			worst[i], best[i] = best[i], worst[i]
		}
		names = append(names, table.Heading(o.Name, o.unit))
		if o.Targeted {
			names[i] = o.label()
		}
		ends.XYs = append(ends.XYs, plotter.XY{X: float64(i), Y: -0.06}, plotter.XY{X: float64(i), Y: 1.02})
		bottom, top := o.value(worst[i]), o.value(best[i])
		ends.Labels = append(ends.Labels, table.Rounded(bottom, top), table.Rounded(top, bottom))
	}
	p := plot.New()
	for _, s := range all {
		for _, f := range s.values {
			line := &plotter.Line{LineStyle: s.line()}
			for i, v := range f {
				height := 0.5
				if best[i] != worst[i] {
					height = (v - worst[i]) / (best[i] - worst[i])
				}
				line.XYs = append(line.XYs, plotter.XY{X: float64(i), Y: height})
			}
			p.Add(line)
		}
	}
	for i := range objectives {
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: float64(i)}, {X: float64(i), Y: 1}}, LineStyle: plotter.DefaultLineStyle})
	}
	labels, err := plotter.NewLabels(ends)
	if err != nil {
		return nil, err
	}
	for k := range labels.TextStyle {
		labels.TextStyle[k].XAlign = draw.XCenter
	}
	p.Add(labels)
	p.NominalX(names...)
	p.HideY()
	p.Y.Label.Text = "higher up is better"
	return []*plot.Plot{p}, nil
}

func (s series) line() draw.LineStyle {
	return draw.LineStyle{Color: s.glyph.Color, Width: max(s.width, 0.5), Dashes: s.dashes}
}
