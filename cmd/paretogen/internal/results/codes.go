package results

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

const (
	// huge is the size from which a number may be a solver's "infinity".
	huge = 1e20
	// leastPenalty is the least positive code. Below it lie the caps of real results, such as 1 and 100.
	leastPenalty = 999
	// fewValues is how many other values show what a column's results look like.
	fewValues = 4
)

// codes holds the numbers that a table has in place of results, where an evaluation failed.
type codes struct {
	// columns lists the outputs, and single the codes of each.
	columns []int
	single  []map[float64]bool
	// joint holds the numbers that are codes only where every output has them.
	joint map[float64]bool
	// elements holds the codes within arrays.
	elements map[element]bool
	// doubtfulZeros says that 0 in every output would beat the other results.
	doubtfulZeros bool
}

// A spread sums up the ordinary results in one output.
type spread struct {
	least, most float64
	// values holds the first few distinct ones.
	values    []float64
	fractions bool
}

func (s *spread) add(x float64) {
	if len(s.values) == 0 {
		s.least, s.most = x, x
	}
	s.least, s.most, s.fractions = min(s.least, x), max(s.most, x), s.fractions || x != math.Trunc(x)
	if len(s.values) < fewValues && !slices.Contains(s.values, x) {
		s.values = append(s.values, x)
	}
}

// excludes reports whether x is negative where no result is, or several times the size of any.
func (s *spread) excludes(x float64) bool {
	return len(s.values) > 0 && (x < 0 && s.least >= 0 && (s.fractions || x < -1 || s.least > 1) || math.Abs(x) > 3*max(-s.least, s.most))
}

var nines = regexp.MustCompile(`^-?9{3,}(\.9+)?$|^-99(\.9+)?$`)

// customary reports whether people write x for "no result", as they do -1, -999, 9999 and 1e30.
func customary(x float64) bool {
	size := math.Abs(x)
	return x == -1 || size >= huge || size >= 99 && math.Mod(math.Floor(size), 100) == 99 && nines.MatchString(strconv.FormatFloat(x, 'f', -1, 64))
}

// uniform reports whether a row has the same number for each of several outputs, and one that could be a code.
func uniform(values []float64) bool {
	return len(values) > 1 && (values[0] <= 0 || values[0] >= leastPenalty) && !slices.ContainsFunc(values, func(x float64) bool { return x != values[0] })
}

// A census is the evidence on a table's codes.
type census struct {
	spreads []spread
	// single counts each output's customary numbers, and joint the uniform rows by their number.
	single []map[float64]int
	joint  map[float64]int
}

// add counts a row, in which NaN stands for a cell without a number.
func (c *census) add(values []float64, suspect bool) {
	if uniform(values) {
		if suspect {
			c.joint[values[0]]++
		}
		return
	}
	for k, x := range values {
		switch {
		case math.IsNaN(x):
		case !customary(x):
			c.spreads[k].add(x)
		case suspect:
			c.single[k][x]++
		}
	}
}

// findCodes decides which numbers are codes, by the table's other results and those that are held already.
func (l *Layout) findCodes(held []moea.Solution) {
	var columns, places []int
	for k, j := range slices.Concat(l.f, l.g) {
		if j != l.feasible && !l.sheet.Joined(j) && !slices.Contains(columns, j) {
			columns, places = append(columns, j), append(places, k)
		}
	}
	c := census{spreads: make([]spread, len(columns)), joint: map[float64]int{}}
	l.codes = codes{columns: columns, joint: map[float64]bool{}}
	for range columns {
		c.single, l.codes.single = append(c.single, map[float64]int{}), append(l.codes.single, map[float64]bool{})
	}
	for _, s := range held {
		if s.Status == moea.OK {
			c.add(lists.Pick(slices.Concat(l.measured.Arrange(l.Problem.Measurements(s.Outcome))), places), false)
		}
	}
	var rows []int
	for i := range l.sheet.Len() {
		if state, _ := l.markedState(i); state < sheet.Pending && !l.setAside(i) {
			c.add(l.numbers(i, columns), true)
			rows = append(rows, i)
		}
	}
	l.findArrayCodes(rows, held)
	for k, counts := range c.single {
		for x, n := range counts {
			if c.spreads[k].isCode(x, n) {
				l.codes.single[k][x] = true
			}
		}
	}
	for x, n := range c.joint {
		if x == 0 {
			l.codes.doubtfulZeros = c.zerosLead(n, l.measured.Objectives)
		} else if c.isJointCode(x, n) {
			l.codes.joint[x] = true
		}
	}
}

// isCode judges a customary number that one output has in n rows.
func (s *spread) isCode(x float64, n int) bool {
	switch {
	case math.Abs(x) >= huge: // unless the results themselves are astronomical
		return len(s.values) > 0 && math.Abs(x) > 1e6*max(-s.least, s.most)
	case x < -1: // among levels in decibels, -99 is one more
		return s.excludes(x) && (x <= -leastPenalty || s.least >= 0)
	}
	return n > 1 && len(s.values) == fewValues && s.excludes(x) // once, 999 may be a price
}

// zerosLead judges n rows that have 0 for every output. No yield at all is a plain result, but no cost or mass, where every other design has some, is not.
func (c *census) zerosLead(n int, objectives []moea.Objective) bool {
	leads := 0
	for k, o := range objectives {
		s := c.spreads[k]
		if nearest := min(o.Sign()*s.least, o.Sign()*s.most); len(s.values) == fewValues && nearest > 0 && (s.fractions || nearest > 1) {
			leads++
		}
	}
	return leads > 0 && (n > 1 || leads == len(objectives))
}

// isJointCode judges a number that n rows have for every output.
func (c *census) isJointCode(x float64, n int) bool {
	excluded, measured, capped := false, true, true
	for k, s := range c.spreads {
		excluded = excluded || s.excludes(x)
		measured = measured && s.fractions && c.single[k][x] == 0
		capped = capped && s.least >= x && s.most <= 0 // as negated accuracies are at -1
	}
	switch {
	case customary(x) && x != -1 && len(c.spreads[0].values) == 0:
		return true
	case excluded:
		return n > 1 || customary(x) && (x != -1 || len(c.spreads[0].values) == fewValues) || math.Abs(x) >= 1e6
	}
	// Measurements do not agree on one round number, design after design.
	return customary(x) && n > 1 && measured && !capped
}

// numbers returns row i in some columns, with NaN for a cell that has no number.
func (l *Layout) numbers(i int, columns []int) []float64 {
	values := make([]float64, len(columns))
	for k, j := range columns {
		if cell := l.sheet.Cell(i, j); cell.Kind == sheet.Number {
			values[k] = cell.Number
		} else {
			values[k] = math.NaN()
		}
	}
	return values
}

// codeIn returns the first column in which a row has a failure code, or -1.
func (l *Layout) codeIn(i int) int {
	c := &l.codes
	if len(c.joint)+len(c.elements) == 0 && !slices.ContainsFunc(c.single, func(set map[float64]bool) bool { return len(set) > 0 }) || l.vouched(i) {
		return -1
	}
	values := l.numbers(i, c.columns)
	for k, x := range values {
		if c.single[k][x] || c.joint[x] && uniform(values) {
			return c.columns[k]
		}
	}
	for _, j := range l.g {
		if l.codedElement(i, j) >= 0 {
			return j
		}
	}
	return -1
}

// vouched reports whether a row has the status ok, which makes a result of any number.
func (l *Layout) vouched(i int) bool {
	return l.status >= 0 && sheet.Fold(l.sheet.Text(i, l.status)) == string(moea.OK)
}

// checkZeros refuses a row of zeros that may as well be the best design, or a control, as a failure.
func (l *Layout) checkZeros(i int) error {
	c := &l.codes
	if !c.doubtfulZeros || l.vouched(i) || slices.ContainsFunc(l.numbers(i, c.columns), func(x float64) bool { return x != 0 }) {
		return nil
	}
	return l.sheet.Fault(i, c.columns[0], "every output is 0, which beats the other results and may stand for a failure; "+
		"write failed in its place, or if it is real, give the row ok in a column called status")
}

func (l *Layout) describeCode(i, j int) string {
	name, text := l.Columns[j].Name, l.sheet.Text(i, j)
	if k := l.codedElement(i, j); k >= 0 {
		name, text = table.Element(name, k), table.Exact(l.code(i, j))
	}
	return fmt.Sprintf("%s is %s, which is taken for a failure code", name, text)
}

// code returns the one in a cell that has one.
func (l *Layout) code(i, j int) float64 {
	if k := l.codedElement(i, j); k >= 0 {
		return l.sheet.Values(i, j)[k]
	}
	return l.sheet.Cell(i, j).Number
}

// Coded lists the rows that are failures because of a number, and those numbers.
type Coded struct {
	Lines   []int
	Numbers []float64
}

func (c *Coded) add(l *Layout, i int) {
	state, _ := l.markedState(i)
	if j := l.codeIn(i); j >= 0 && state < sheet.Pending {
		c.Lines = append(c.Lines, l.sheet.Line(i))
		if x := l.code(i, j); len(c.Numbers) < fewValues && !slices.Contains(c.Numbers, x) {
			c.Numbers = append(c.Numbers, x)
		}
	}
}

// Note tells the table's owner of these rows, and how to overrule that. It is "" if there are none.
func (c Coded) Note() string {
	if len(c.Lines) == 0 {
		return ""
	}
	return fmt.Sprintf("Took %s for a failure code, in %d of the rows (%s). If such a row is a real result, give it ok in a column called status.",
		strings.ReplaceAll(strings.Trim(fmt.Sprint(c.Numbers), "[]"), " ", " or "), len(c.Lines), sheet.Lines(c.Lines))
}
