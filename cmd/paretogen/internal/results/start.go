package results

import (
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

// Start is what a sheet gives a run to start from. Its lists of numbers are lines of the sheet.
type Start struct {
	Designs []moea.KnownDesign
	// Waiting lists the designs that lack results, and Outside those that have them but that the problem does not allow.
	Waiting, Outside []int
	// Differing lists the designs that an earlier row has with other results.
	Differing []int
	// Failed lists the rows that record a failure, and so are not among the designs.
	// Coded is those that do so with a number, and Failures holds the designs that could be read.
	Failed   []int
	Coded    Coded
	Failures [][]float64
	// Lessons holds the failures that still give some outputs.
	Lessons []moea.KnownDesign
	// Unplanned lists the rows without results that name no design to evaluate. Nor are they.
	Unplanned []int
	// SetAside lists the rows that are marked as set aside, as retracted ones are. Nor are they.
	SetAside []int
	// Scaled lists the designs whose rounded shares were scaled to add up.
	Scaled []int
	// Unused names the columns that are neither a variable nor an output.
	Unused []string
}

// ReadStart reads a sheet of a problem's designs, which has a column for all of its outputs or for none.
func ReadStart(s *sheet.Sheet, problem moea.Problem) (Start, error) {
	if err := Reshape(s, problem); err != nil {
		return Start{}, err
	}
	matched := problem
	// The values of a front, or of answers, are no call's. So their designs are called anew.
	designs := lacksContext(s, problem) && (!namesOutputs(s, problem) || isExport(s) || slices.Contains(s.Columns, table.PFeasibleColumn))
	if designs {
		matched = problem.OfDesigns()
	}
	if designs || !namesOutputs(s, problem) {
		matched.Objectives, matched.Constraints, matched.Formulas = nil, nil, nil
	}
	l, err := Match(s, matched, nil)
	if err != nil {
		return Start{}, err
	}
	for j, c := range l.Columns {
		if designs && c.Role == Extra && (isExport(s) || slices.Contains(problem.OutputNames(), c.Name) || l.source >= 0) {
			l.assign(j, Ignored, "")
		}
	}
	if designs {
		problem = problem.OfDesigns()
	}
	return l.readStart(problem)
}

// CheckStart returns the error that would keep a study drafted from the layout from starting from its rows.
func (l *Layout) CheckStart() error {
	if len(l.f) == 0 {
		return nil // its outputs are still among its variables
	}
	_, err := l.readStart(l.Problem)
	if gap, ok := errors.AsType[gapError](err); ok {
		return fmt.Errorf("%w, or leave the column out with --ignore", gap)
	}
	return err
}

func (l *Layout) readStart(problem moea.Problem) (Start, error) {
	s := l.sheet
	var start Start
	for _, c := range l.Columns {
		if c.Role == Extra {
			start.Unused = append(start.Unused, c.Name)
		}
	}
	r, first := newRowReader(l), map[string]moea.KnownDesign{}
	for i := range s.Len() {
		if r.setAside(i) {
			start.SetAside = append(start.SetAside, s.Line(i))
			continue
		}
		if r.unplanned(i) {
			start.Unplanned = append(start.Unplanned, s.Line(i))
			continue
		}
		known, failed, err := r.known(i)
		if err != nil {
			return Start{}, err
		}
		line := s.Line(i)
		if failed {
			start.Failed = append(start.Failed, line)
			start.Coded.add(l, i)
			if x, err := r.made(i); err == nil {
				x, _ = problem.Domain().Unround(x)
				start.Failures = append(start.Failures, x)
				known.X = x
				if known.F != nil && known.Check(problem) == nil {
					start.Lessons = append(start.Lessons, known)
				}
			}
			continue
		}
		if x, scaled := domainOf(problem, known.X).Unround(known.X); scaled {
			known.X, start.Scaled = x, append(start.Scaled, line)
		}
		if err := known.Check(problem); err != nil {
			return Start{}, fmt.Errorf("%s, row %d: %w; change the study, or remove the row", s.Source, line, err)
		}
		if known.F == nil {
			start.Designs, start.Waiting = append(start.Designs, known), append(start.Waiting, line)
			continue
		}
		if outcome, err := problem.Complete(known.X, outcomeOf(known)); err == nil {
			known.F, known.G = outcome.F, outcome.G
		}
		start.Designs = append(start.Designs, known)
		if problem.Check(known.X) != nil {
			start.Outside = append(start.Outside, line)
		}
		key := fmt.Sprint(known.X)
		if earlier, seen := first[key]; !seen {
			first[key] = known
		} else if !sameResults(outcomeOf(earlier), outcomeOf(known)) {
			start.Differing = append(start.Differing, line)
		}
	}
	return start, nil
}

// domainOf returns that of a call, or of a design without a context.
func domainOf(problem moea.Problem, x []float64) space.Domain {
	if len(x) < len(problem.Variables) {
		problem = problem.OfDesigns()
	}
	return problem.Domain()
}

func outcomeOf(known moea.KnownDesign) moea.Outcome {
	return moea.Outcome{F: known.F, G: known.G, Arrays: known.Arrays}
}

// namesOutputs reports whether a column is an output's, or looks like a slip for
// one. Results must not be paid for again because of a spelling.
func namesOutputs(s *sheet.Sheet, problem moea.Problem) bool {
	names, d := Names(withoutFormulas(problem)), len(problem.Variables)
	columns, err := s.Find(names...)
	if err != nil || slices.Max(append(columns[d:], -1)) >= 0 {
		return true
	}
	return resembles(s, columns, names[d:])
}

// known returns row i, with its results if it has them all. Its design may break the bounds.
func (r *rowReader) known(i int) (known moea.KnownDesign, failed bool, err error) {
	known.Extra = r.extrasOf(i)
	if r.predicted(i) || r.waiting(i) {
		if err := r.checkOutputs(i); err != nil {
			return known, false, err
		}
	} else {
		var s moea.Solution
		if err := r.outcome(i, &s); err != nil {
			return known, false, err
		}
		known.Arrays = s.Arrays
		if s.Partial != nil {
			known.F, known.G = r.Problem.Arrange(s.Partial)
		}
		if s.Status != moea.OK {
			return known, true, nil
		}
		if len(r.f)+len(r.g) > 0 {
			if err := r.sheet.CheckAligned(i); err != nil {
				return known, false, err
			}
			known.F, known.G = s.F, s.G
		}
	}
	if designed := r.Problem.Designed(); known.F == nil && designed < len(r.x) && !slices.ContainsFunc(r.x[designed:], func(j int) bool { return r.sheet.Text(i, j) != "" }) {
		known.X, err = r.ofDesigns().made(i)
		return known, false, err
	}
	known.X, err = r.made(i)
	return known, false, err
}

// ofDesigns returns a reader that leaves out the context of a call.
func (r *rowReader) ofDesigns() *rowReader {
	l := *r.Layout
	l.Problem, l.x, l.cases = l.Problem.OfDesigns(), l.x[:l.Problem.Designed()], nil
	return &rowReader{Layout: &l, choices: r.choices}
}

// unplanned reports whether a row that awaits results is nothing to evaluate: a
// trial that has no values yet, or one of the candidates that EDBO has not chosen.
func (r *rowReader) unplanned(i int) bool {
	if !r.saysPending(i) {
		return false
	}
	if j := r.priority; j >= 0 && r.sheet.Cell(i, j) == (sheet.Cell{Kind: sheet.Number}) {
		return r.waiting(i)
	}
	return r.waiting(i) && !slices.ContainsFunc(r.x, func(j int) bool { return r.sheet.Text(i, j) != "" })
}
