package results

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Start is what a sheet gives a run to start from. Its lists of numbers are lines of the sheet.
type Start struct {
	Designs []moea.KnownDesign
	// Waiting lists the designs that lack results, and Outside those that have them but that the problem does not allow.
	Waiting, Outside []int
	// Differing lists the designs that an earlier row has with other results.
	Differing []int
	// Failed lists the rows that record a failure, and so are not among the designs.
	Failed []int
	// SetAside lists the rows that are marked as retracted, replaced or withdrawn. Nor are they.
	SetAside []int
	// Scaled lists the designs whose rounded shares were scaled to add up.
	Scaled []int
	// Unused names the columns that are neither a variable nor an output.
	Unused []string
}

// ReadStart reads a sheet of a problem's designs, which has a column for all of its outputs or for none.
func ReadStart(s *sheet.Sheet, problem moea.Problem) (Start, error) {
	matched := problem
	if !namesOutputs(s, problem) {
		matched.Objectives, matched.Constraints = nil, nil
	}
	l, err := Match(s, matched, nil)
	if err != nil {
		return Start{}, err
	}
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
		known, failed, err := r.known(i)
		if err != nil {
			return Start{}, err
		}
		line := s.Line(i)
		if failed {
			start.Failed = append(start.Failed, line)
			continue
		}
		if x, scaled := problem.Unround(known.X); scaled {
			known.X, start.Scaled = x, append(start.Scaled, line)
		}
		if err := known.Check(problem); err != nil {
			return Start{}, fmt.Errorf("%s, row %d: %w; change the study, or remove the row", s.Source, line, err)
		}
		start.Designs = append(start.Designs, known)
		if known.F == nil {
			start.Waiting = append(start.Waiting, line)
			continue
		}
		if problem.Check(known.X) != nil {
			start.Outside = append(start.Outside, line)
		}
		key := fmt.Sprint(known.X)
		if earlier, seen := first[key]; !seen {
			first[key] = known
		} else if !slices.Equal(earlier.F, known.F) || !slices.Equal(earlier.G, known.G) {
			start.Differing = append(start.Differing, line)
		}
	}
	return start, nil
}

// namesOutputs reports whether a column is an output's, or looks like a slip for
// one. Results must not be paid for again because of a spelling.
func namesOutputs(s *sheet.Sheet, problem moea.Problem) bool {
	names, d := Names(problem), len(problem.Variables)
	columns, err := s.Find(names...)
	if err != nil || slices.Max(columns[d:]) >= 0 {
		return true
	}
	return resembles(s, columns, names[d:])
}

// known returns row i, with its results if it has them all. Its design may break the bounds.
func (r *rowReader) known(i int) (known moea.KnownDesign, failed bool, err error) {
	if !r.awaited(i) {
		var s moea.Solution
		if err := r.outcome(i, &s); err != nil {
			return known, false, err
		}
		noValue := func(j int) bool { return r.sheet.Cell(i, j).Kind == sheet.Missing }
		if s.Status != moea.OK && (r.markedStatus(i) != moea.OK || slices.ContainsFunc(slices.Concat(r.f, r.g), noValue)) {
			return known, true, nil
		}
		if s.Status == moea.OK && len(r.f) > 0 {
			if err := r.sheet.CheckAligned(i); err != nil {
				return known, false, err
			}
			known.F, known.G = s.F, s.G
		}
	}
	known.X, err = r.made(i)
	return known, false, err
}

// awaited reports whether a row says that it is still to be evaluated. A query's prediction is no result.
func (r *rowReader) awaited(i int) bool {
	return r.source >= 0 && r.sheet.Text(i, r.source) == string(inverse.Predicted) ||
		r.status >= 0 && slices.Contains([]string{"pending", "waiting", "running"}, sheet.Fold(r.sheet.Text(i, r.status)))
}
