// Package picture draws a run's front as a still image.
package picture

import (
	"cmp"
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
	compared, err := choose(ctx, result, archive)
	if err != nil {
		return err
	}
	problem, axes := archive.Problem(), axesOf(archive)
	marked := compared
	if len(axes) == 1 && len(problem.Conditions()) > 0 {
		marked = nil // a history spans all conditions, and has no place for a prediction
	}
	all := seriesOf(archive, axes, marked)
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
	plots[len(plots)/2].Title.Text = titleOf(archive, marked)
	page := page{width: width, front: plots, key: all, parallel: m > 3}
	if compared != nil {
		page.sheet = sheetOf(problem, *compared)
		page.curves, page.curveKey = curvePlots(archive.Source().Problem(), *compared)
	}
	return page.write(w, format)
}

func titleOf(archive *moea.Archive, compared *comparison) string {
	problem, stages := archive.Source().Problem(), archive.Stages()
	var remarks []string
	if compared != nil && compared.conditions != "" {
		remarks = append(remarks, compared.conditions)
	} else if len(problem.Conditions()) > 0 {
		remarks = append(remarks, "under all conditions")
	}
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
// those further from the front than half its range, which would squeeze it into a corner, and those under other conditions than a comparison's.
func seriesOf(archive *moea.Archive, axes []axis, compared *comparison) []series {
	c := *cmp.Or(compared, &comparison{})
	held := func(s moea.Solution) bool { return s.Status == moea.OK && c.given.Holds(archive.Space().Encode(s.X)) }
	front := series{name: "on the front", glyph: draw.GlyphStyle{Color: blue, Radius: 3, Shape: draw.CircleGlyph{}}}
	dominated := series{name: "dominated", glyph: draw.GlyphStyle{Color: faint, Radius: 2, Shape: draw.RingGlyph{}}, dashes: []vg.Length{5, 3}}
	infeasible := series{name: "infeasible", glyph: draw.GlyphStyle{Color: color.RGBA{204, 121, 167, 255}, Radius: 3, Shape: draw.TriangleGlyph{}}, dashes: []vg.Length{1, 2}}
	onFront := map[int]bool{}
	for _, s := range lists.Keep(archive.Front(), held) {
		front.values, onFront[s.ID] = append(front.values, placesOf(axes, s.F, s.ID)), true
	}
	predicted := series{name: "predicted front", glyph: draw.GlyphStyle{Color: blue, Radius: 2.5, Shape: draw.PlusGlyph{}}, dashes: []vg.Length{2, 2}}
	predicted.add(axes, c.front...)
	low, high := bounds(slices.Concat(front.values, predicted.values))
	near := func(f []float64) bool {
		for i := range low {
			if margin := (high[i] - low[i]) / 2; margin > 0 && (f[i] < low[i]-margin || f[i] > high[i]+margin) {
				return false
			}
		}
		return true
	}
	for _, s := range archive.Solutions() {
		if !held(s) || onFront[s.ID] {
			continue
		}
		switch at := placesOf(axes, s.F, s.ID); {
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
	if c.baseline != nil {
		baseline.name = labelOf(baseline.name, *c.baseline)
		baseline.add(axes, *c.baseline)
	}
	marked := series{name: "chosen", glyph: draw.GlyphStyle{Color: color.Black, Radius: 7, Shape: draw.RingGlyph{}}, width: 1.8}
	if compared != nil {
		marked.add(axes, c.chosen)
	}
	all := slices.DeleteFunc([]series{dominated, infeasible, predicted, front, baseline, marked}, func(s series) bool { return len(s.values) == 0 })
	for k, s := range all {
		if len(s.values) > mostDrawn {
			all[k].values = lists.Pick(s.values, pareto.Spread(s.values, mostDrawn))
		}
	}
	return all
}

// placesOf returns where a design's objectives lie on the axes. A single one is followed by the design's ID.
func placesOf(axes []axis, f []float64, id int) (places []float64) {
	for i, a := range axes {
		places = append(places, a.place(f[i]))
	}
	if len(axes) == 1 {
		return append(places, float64(id))
	}
	return places
}

// add passes over predictions that have no place: in a history, or beyond the sign of an axis of ratios.
func (s *series) add(axes []axis, designs ...inverse.Answer) {
	for _, d := range designs {
		if at := placesOf(axes, d.F, d.ID); plotter.CheckFloats(at...) == nil && (len(axes) > 1 || d.ID > 0) {
			s.values = append(s.values, at)
		}
	}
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
