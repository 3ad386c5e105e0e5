package picture

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/curve"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/explorer"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// The most cases and outputs in the table of the chosen design.
const (
	mostCases   = 12
	mostOutputs = 10
)

const rowHeight = 15

// A sheet is a table of text, whose first row is its header, with a note below.
type sheet struct {
	rows [][]string
	note string
}

// choose returns the design that the explorer starts with, or nil if there is no more to say of it than its place on the front.
func choose(ctx context.Context, result *paretogen.Result, estimates *moea.Archive) (*inverse.Answer, error) {
	problem := result.Archive.Problem()
	start, found := explorer.Start(estimates)
	if !found || problem.Baseline == nil && len(problem.ArrayNames()) == 0 && len(problem.Stages().Cases) == 1 {
		return nil, nil
	}
	advisor, err := result.Advisor(ctx, inverse.AdvisorOptions{})
	if err != nil {
		return nil, err
	}
	chosen, err := advisor.Predict(start.X, inverse.Query{})
	return &chosen, err
}

// sheetOf gives the chosen design's results, those of each case, and its gain on the baseline.
func sheetOf(archive *moea.Archive, chosen inverse.Answer) sheet {
	var s sheet
	problem := archive.Problem()
	today, _ := archive.Baseline()
	cases := slices.Sorted(slices.Values(curve.Cases(len(chosen.Cases), mostCases, chosen.Governing...)))
	labels := slices.Concat([]string{"", fmt.Sprintf("chosen: evaluation %d", chosen.ID)},
		lists.Map(cases, func(c int) string { return "   in " + table.OneLine(chosen.Cases[c].Name) }))
	if base := chosen.Baseline; base != nil {
		label := "baseline"
		if base.Source == inverse.Predicted {
			label += ", as predicted"
		}
		labels = append(labels, label, "gain on the baseline")
	}
	s.rows = lists.Map(labels, func(label string) []string { return []string{label} })
	all := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames())
	names := lists.Keep(problem.OutputNames(), func(name string) bool { return problem.Size(name) <= 1 })
	for _, name := range names[:min(len(names), mostOutputs)] {
		for r, cell := range columnOf(problem, chosen, cases, name, slices.Index(all, name), today) {
			s.rows[r] = append(s.rows[r], cell)
		}
	}
	if len(cases) > 0 {
		s.note = "* marks the case that governs."
	}
	if len(cases) < len(chosen.Cases) {
		s.note += fmt.Sprintf(" These are %d of the %d cases.", len(cases), len(chosen.Cases))
	}
	return s
}

// columnOf is for the i-th of the objectives and constraints.
func columnOf(problem moea.Problem, chosen inverse.Answer, cases []int, name string, i int, today moea.Solution) []string {
	value := short(slices.Concat(chosen.F, chosen.G)[i])
	if sd := slices.Concat(chosen.FSD, chosen.GSD)[i]; sd > 0 {
		value += fmt.Sprintf(" ± %.2g", 2*sd)
	}
	if chosen.Cases != nil && chosen.Governing[i] < 0 {
		value += " (mean)"
	}
	cells := []string{table.Heading(name, problem.Unit(name)), value}
	governor := chosen.Governor(i)
	for _, c := range cases {
		cell := short(slices.Concat(chosen.Cases[c].F, chosen.Cases[c].G)[i])
		if c == governor {
			cell += " *"
		}
		cells = append(cells, cell)
	}
	if base := chosen.Baseline; base != nil && i < len(base.F) {
		cells = append(cells, short(base.F[i]), table.Gain(problem, i, chosen.F[i], base.F[i]))
	} else if base != nil && base.Source == inverse.Evaluated && today.Status == moea.OK {
		cells = append(cells, short(today.G[i-len(base.F)]))
	}
	return cells
}

func short(value float64) string { return fmt.Sprintf("%.5g", value) }

func textStyle() draw.TextStyle {
	style := plot.NewLegend().TextStyle
	style.YAlign = draw.YCenter
	return style
}

// widths returns that of each column, with its gap.
func (s sheet) widths() (widths []vg.Length, total vg.Length) {
	for _, row := range s.rows {
		for j, cell := range row {
			if j == len(widths) {
				widths = append(widths, 0)
			}
			widths[j] = max(widths[j], textStyle().Width(cell)+18)
		}
	}
	for _, width := range widths {
		total += width
	}
	return widths, total
}

func (s sheet) height() vg.Length {
	if s.rows == nil {
		return 0
	}
	return rowHeight * vg.Length(len(s.rows)+2)
}

func (s sheet) draw(c draw.Canvas) {
	widths, total := s.widths()
	left, y := c.Center().X-total/2, c.Max.Y-rowHeight
	for r, row := range append(slices.Clip(s.rows), []string{s.note}) {
		x := left
		for j, cell := range row {
			c.FillText(textStyle(), vg.Point{X: x, Y: y}, cell)
			x += widths[j]
		}
		if r == 0 {
			c.StrokeLine2(draw.LineStyle{Color: faint, Width: 0.5}, left, y-rowHeight/2, left+total, y-rowHeight/2)
		}
		y -= rowHeight
	}
}
