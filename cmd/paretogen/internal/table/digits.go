package table

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/moea"
)

const (
	leastDigits = 6
	// allDigits spell any float64 exactly.
	allDigits = 17
	// typedDigits are the most that a person gives a limit. One with more was taken from a result.
	typedDigits = 12
	// Rounding may move a number by these parts of the gap to its neighbour, and of its variable's range.
	gapShare, rangeShare = 0.05, 1e-3
	// dust is the relative gap that arithmetic alone leaves, as between 0.1+0.2 and 0.3.
	dust = 1e-13
)

// A scale says how far numbers may be rounded for reading.
type scale struct {
	// name is that of the variable, output or extra that the numbers measure.
	name string
	// limits are those that a number must still be seen to keep, or to break.
	limits []moea.Constraint
	// output says that a limit may have been taken from one of the numbers.
	output bool
	// slack is the most that a number may move.
	slack float64
	// others holds more numbers to tell it from.
	others []float64
}

func variableScale(v moea.Variable) scale {
	if !math.IsInf(v.Levels(), 0) {
		return scale{name: v.Name} // a rounded step is no step
	}
	return scale{name: v.Name, limits: []moea.Constraint{moea.Between(v.Name, v.Min, v.Max)}, slack: rangeShare * (v.Max - v.Min)}
}

func openScale(name string) scale { return scale{name: name, output: true, slack: math.Inf(1)} }

// among returns the scale for rounding these numbers together.
func (s scale) among(numbers []float64) scale {
	s.others = slices.Concat(s.others, numbers)
	slices.Sort(s.others)
	return s
}

// round returns x with the fewest digits that the scale allows. Its others must be sorted.
func (s scale) round(x float64) float64 {
	slack := s.slack
	if below, _ := slices.BinarySearch(s.others, x-dust*math.Abs(x)); below > 0 {
		slack = min(slack, gapShare*(x-s.others[below-1]))
	}
	if above, _ := slices.BinarySearch(s.others, math.Nextafter(x+dust*math.Abs(x), math.Inf(1))); above < len(s.others) {
		slack = min(slack, gapShare*(s.others[above]-x))
	}
	// The result that a limit was taken from cannot be seen to break it.
	inherited := func(limit float64) bool { return s.output && limit == x && ToDigits(x, typedDigits) != x }
	for digits := leastDigits; digits < allDigits; digits++ {
		short := ToDigits(x, digits)
		crosses := func(c moea.Constraint) bool {
			return (short < c.Min) != (x < c.Min) && !inherited(c.Min) || (short > c.Max) != (x > c.Max) && !inherited(c.Max)
		}
		if math.Abs(short-x) <= slack && !slices.ContainsFunc(s.limits, crosses) {
			return short
		}
	}
	return x
}

// ToDigits rounds x to some significant digits.
func ToDigits(x float64, digits int) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // it reads whatever it writes
	return short
}

// Rounded spells x to six significant digits, or as many more as tell it from the others.
func Rounded(x float64, others ...float64) string {
	return Exact(openScale("").among(others).round(x))
}

// Setting is Rounded for the value of a numeric variable, whose range, bounds and steps it keeps.
func Setting(v moea.Variable, x float64, others ...float64) string {
	return Exact(variableScale(v).among(others).round(x))
}

// Among returns the table with outputs whose text tells them from the archive's
// results too, and shows whether they keep some further limits.
func (t Table) Among(archive *moea.Archive, limits ...moea.Constraint) Table {
	t.results, t.limits = archive, limits
	return t
}

// scaleOf returns the scale of a column. Deviations and probabilities have none.
func (t Table) scaleOf(column string) (s scale, found bool) {
	if s, found = t.scales[column]; !found {
		return s, false
	}
	for _, limit := range slices.Concat(t.problem.Constraints, t.limits) {
		if limit.Name == s.name {
			s.limits = append(slices.Clip(s.limits), limit)
		}
	}
	outputs := outputsOf(t.problem)
	if k := slices.IndexFunc(outputs, func(o problemOutput) bool { return o.name == s.name }); k >= 0 && t.results != nil && outputs[k].size == 0 {
		for _, solution := range t.results.Records() {
			if x, isNumber := outputs[k].measured(solution).(float64); isNumber {
				s.others = append(s.others, x)
			}
		}
	}
	return s, true
}

// rounded returns the table with its numbers as a person is to read them.
func (t Table) rounded() Table {
	rows := make([][]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = slices.Clone(row)
	}
	for j, name := range t.Columns {
		round := func(x float64) float64 { return ToDigits(x, leastDigits) }
		if s, found := t.scaleOf(name); found {
			round = s.among(t.numbersIn(j)).round
		}
		for _, row := range rows {
			if x, isNumber := fractionIn(row[j]); isNumber {
				row[j] = round(x)
			}
		}
	}
	t.keepRules(rows)
	t.Rows = rows
	return t
}

// keepRules gives all their digits back to the designs that rounding has made break a rule.
func (t Table) keepRules(rounded [][]any) {
	if len(t.problem.Rules) == 0 {
		return
	}
	columns := make([]int, len(t.problem.Variables))
	for k, v := range t.problem.Variables {
		if columns[k] = slices.Index(t.Columns, v.Name); columns[k] < 0 {
			return
		}
	}
	for i, x := range t.designs {
		shown := slices.Clone(x)
		for k, j := range columns {
			if short, isNumber := rounded[i][j].(float64); isNumber {
				shown[k] = short
			}
		}
		if shown, _ = t.problem.Domain().Unround(shown); t.problem.Check(shown) != nil && t.problem.Check(x) == nil {
			for _, j := range columns {
				rounded[i][j] = t.Rows[i][j]
			}
		}
	}
}

func (t Table) numbersIn(j int) (numbers []float64) {
	for _, row := range t.Rows {
		if x, isNumber := fractionIn(row[j]); isNumber {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// fractionIn returns the number in a cell that may be rounded. A whole extra may be a job number, and so may not.
func fractionIn(cell any) (x float64, isNumber bool) {
	if raw, isExtra := cell.(json.RawMessage); isExtra && bytes.ContainsRune(raw, '.') {
		x, err := strconv.ParseFloat(string(raw), 64)
		return x, err == nil
	}
	x, isNumber = cell.(float64)
	return x, isNumber
}
