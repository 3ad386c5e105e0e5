package picture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/curve"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/explorer"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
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

// predictedDrawn is how many designs stand for the front under some conditions.
const predictedDrawn = 25

// A comparison is the chosen design and what it is set against, all under the same conditions.
type comparison struct {
	chosen inverse.Answer
	// baseline is nil if there is none, or if it gives no result.
	baseline *inverse.Answer
	// The rest are for a problem with conditions: their values, those in words, and the front that is predicted under them.
	given      moea.Given
	conditions string
	front      []inverse.Answer
}

// choose takes the design that the explorer starts with. It returns nil if there is no more to say of that than its place on the front.
func choose(ctx context.Context, result *paretogen.Result, estimates *moea.Archive) (*comparison, error) {
	calls, problem := result.Archive.Problem(), estimates.Problem()
	start, found := explorer.Start(estimates)
	if !found || calls.Baseline == nil && len(calls.ArrayNames()) == 0 && len(calls.Stages().Cases) == 1 {
		return nil, nil
	}
	advisor, err := result.Advisor(ctx, inverse.AdvisorOptions{})
	if err != nil {
		return nil, err
	}
	c := &comparison{}
	if len(problem.Conditions()) == 0 {
		if c.chosen, err = advisor.Predict(start.X, inverse.Query{}); err != nil {
			return nil, err
		}
	} else if c.foresee(ctx, advisor, problem) != nil {
		return nil, ctx.Err() // a run that is too short for models still has evaluations to draw
	}
	if c.chosen.Baseline != nil {
		baseline, err := advisor.Predict(c.given.Design(problem.BaselineDesign()), inverse.Query{})
		if err != nil {
			return nil, err
		}
		c.baseline = &baseline
	}
	return c, nil
}

// foresee chooses the conditions, and the design under them.
func (c *comparison) foresee(ctx context.Context, advisor *answer.Advisor, problem moea.Problem) error {
	chosen, conditions, err := explorer.StartUnderConditions(ctx, advisor, problem)
	if err != nil {
		return err
	}
	if c.given, err = problem.AllGiven(conditions); err != nil {
		return err
	}
	c.chosen = chosen
	c.conditions = strings.Join(lists.Map(problem.Conditions(), func(j int) string {
		v := problem.Variables[j]
		return table.OneLine(v.Name + "=" + table.Quantity(problem, v.Name, fmt.Sprint(v.Value(c.given.X[j]))))
	}), ", ")
	if advisor, err = advisor.Given(ctx, conditions); err != nil {
		return err
	}
	c.front, err = advisor.Densify(ctx, predictedDrawn, inverse.DefaultConfidence)
	return err
}

// labelOf says of a design that it is only predicted.
func labelOf(name string, design inverse.Answer) string {
	if design.Source == inverse.Predicted {
		return name + ", as predicted"
	}
	return name
}

// sheetOf gives the chosen design's results, those of each case, and its gain on the baseline.
func sheetOf(problem moea.Problem, compared comparison) sheet {
	var s sheet
	chosen, name := compared.chosen, labelOf("chosen", compared.chosen)
	if chosen.Source == inverse.Evaluated {
		name += fmt.Sprintf(": evaluation %d", chosen.ID)
	}
	cases := slices.Sorted(slices.Values(curve.Cases(len(chosen.Cases), mostCases, chosen.Governing...)))
	labels := slices.Concat([]string{compared.conditions, name},
		lists.Map(cases, func(c int) string { return "   in " + table.OneLine(chosen.Cases[c].Name) }))
	if base := compared.baseline; base != nil {
		labels = append(labels, labelOf("baseline", *base), "gain on the baseline")
	}
	s.rows = lists.Map(labels, func(label string) []string { return []string{label} })
	all := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames())
	names := lists.Keep(problem.OutputNames(), func(name string) bool { return problem.Size(name) <= 1 })
	for _, name := range names[:min(len(names), mostOutputs)] {
		for r, cell := range columnOf(problem, compared, cases, name, slices.Index(all, name)) {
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
func columnOf(problem moea.Problem, compared comparison, cases []int, name string, i int) []string {
	chosen := compared.chosen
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
	if base := compared.baseline; base != nil && i < len(base.F) {
		cells = append(cells, short(base.F[i]), table.Gain(problem, i, chosen.F[i], base.F[i]))
	} else if base != nil {
		cells = append(cells, short(base.G[i-len(base.F)]))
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
