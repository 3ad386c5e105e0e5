// Package picture draws a run's front as a still image.
package picture

import (
	"errors"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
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

// A series is the designs of one kind. Shapes and dashes tell kinds apart without colour.
type series struct {
	name   string
	glyph  draw.GlyphStyle
	dashes []vg.Length
	values [][]float64 // places on the axes
}

// Write draws the front, with the other designs near it: for two or three objectives
// as a scatter plot of each pair, and for more as parallel coordinates. One objective is drawn against the evaluations.
func Write(w io.Writer, archive *moea.Archive, format Format) error {
	if len(archive.Points()) == 0 {
		return errors.New("no evaluation has succeeded, so there is no front to draw")
	}
	problem, axes := archive.Problem(), axesOf(archive)
	all := seriesOf(archive, axes)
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
	const height = 4.8 * vg.Inch
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(150))}
	}
	title := problem.Name
	if len(archive.Front()) == 0 {
		title += " (no design is feasible)"
	}
	plots[len(plots)/2].Title.Text = table.OneLine(title)
	const pad = 4 * vg.Millimeter
	tiles := draw.Tiles{Rows: 1, Cols: len(plots), PadX: pad, PadTop: pad, PadBottom: 2.5 * pad, PadLeft: pad, PadRight: pad}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	for j, tile := range plot.Align([][]*plot.Plot{plots}, tiles, whole)[0] {
		plots[j].Draw(tile)
	}
	drawLegend(whole, all, m > 3)
	_, err = canvas.WriteTo(w)
	return err
}

// seriesOf returns the kinds of design that there are, the most important last. It leaves out
// those further from the front than half its range, which would squeeze it into a corner.
func seriesOf(archive *moea.Archive, axes []axis) []series {
	places := func(s moea.Solution) []float64 {
		for i, a := range axes {
			s.F[i] = a.place(s.F[i])
		}
		if len(axes) == 1 {
			return append(s.F, float64(s.ID))
		}
		return s.F
	}
	front := series{name: "on the front", glyph: draw.GlyphStyle{Color: color.RGBA{0, 114, 178, 255}, Radius: 3, Shape: draw.CircleGlyph{}}}
	dominated := series{name: "dominated", glyph: draw.GlyphStyle{Color: color.Gray{160}, Radius: 2, Shape: draw.RingGlyph{}}, dashes: []vg.Length{5, 3}}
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
	all := slices.DeleteFunc([]series{dominated, infeasible, front}, func(s series) bool { return len(s.values) == 0 })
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

func pairPlots(objectives []axis, all []series) (plots []*plot.Plot, err error) {
	for j := range objectives {
		for i := range j {
			p, grid := plot.New(), plotter.NewGrid()
			p.X.Label.Text, p.Y.Label.Text = objectives[i].label(), objectives[j].label()
			p.X.Tick.Marker, p.Y.Tick.Marker = objectives[i], objectives[j]
			grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
			p.Add(grid)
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
		if names = append(names, table.OneLine(o.Name)); o.Targeted {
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
	return draw.LineStyle{Color: s.glyph.Color, Width: 0.5, Dashes: s.dashes}
}

// drawLegend puts a row below the plots, where it hides no design.
func drawLegend(c draw.Canvas, all []series, lines bool) {
	const width = 1.3 * vg.Inch
	text := plot.NewLegend().TextStyle
	text.YAlign = draw.YCenter
	at := vg.Point{X: c.Center().X - width*vg.Length(len(all))/2 + 20, Y: 5 * vg.Millimeter}
	for _, s := range slices.Backward(all) {
		if lines {
			c.StrokeLine2(s.line(), at.X-12, at.Y, at.X+4, at.Y)
		} else {
			c.DrawGlyph(s.glyph, at)
		}
		c.FillText(text, at.Add(vg.Point{X: 8}), s.name)
		at.X += width
	}
}
