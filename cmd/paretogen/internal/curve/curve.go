// Package curve says what a picture of an array shows, for the explorer and still images alike.
package curve

import (
	"slices"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A Guide holds what an array is read against.
type Guide struct {
	Name   string
	Size   int
	Bounds []Bound
	Data   []Data

	// readers names the numbers that formulas make of it.
	readers []string
}

// A Bound is an output that picks a value of the array, so that a limit on the one is a limit on the other.
type Bound struct {
	Output string
	formula.Extreme
}

// Data is what a formula sets against the array, from a position on.
type Data struct {
	Name   string
	From   int
	Values []float64
}

// Guides returns one for each array of an archive's problem. Those with bounds or data come first.
func Guides(problem moea.Problem) []Guide {
	var marked, bare []Guide
	for _, name := range problem.ArrayNames() {
		g := Guide{Name: name, Size: problem.Size(name)}
		for _, f := range problem.Formulas {
			g.read(problem, f)
		}
		if len(g.Bounds)+len(g.Data) > 0 {
			marked = append(marked, g)
		} else {
			bare = append(bare, g)
		}
	}
	return append(marked, bare...)
}

func (g *Guide) read(problem moea.Problem, f moea.Formula) {
	if slices.Contains(f.Reads(), g.Name) && problem.Size(f.Name()) <= 1 {
		g.readers = append(g.readers, f.Name())
	}
	written, is := f.(*formula.Output)
	if !is {
		return
	}
	if e, plain := written.Extreme(problem.Size); plain && e.Name == g.Name {
		g.Bounds = append(g.Bounds, Bound{f.Name(), e})
	}
	for _, c := range written.Comparisons(problem.Size) {
		values := problem.Data[c.Data.Name][c.Data.From:c.Data.To]
		same := func(d Data) bool {
			return d.Name == c.Data.Name && d.From == c.Output.From && len(d.Values) == len(values)
		}
		if c.Output.Name == g.Name && !slices.ContainsFunc(g.Data, same) {
			g.Data = append(g.Data, Data{c.Data.Name, c.Output.From, values})
		}
	}
}

// Case returns the one of an answer's cases in which to show the array: that which governs a limit on it, or else an objective.
func (g Guide) Case(problem moea.Problem, a inverse.Answer) int {
	if a.Cases == nil {
		return 0
	}
	for i, c := range problem.Constraints {
		if c.Limited() && slices.Contains(g.readers, c.Name) {
			return a.Governing[len(problem.Objectives)+i]
		}
	}
	for i, o := range problem.Objectives {
		if a.Governing[i] >= 0 && slices.Contains(g.readers, o.Name) {
			return a.Governing[i]
		}
	}
	return a.Leading
}

// Outline returns at most n positions, in order, that keep both ends of some values and the peak and the dip of each stretch. n is at least 4.
func Outline(values []float64, n int) []int {
	var positions []int
	if len(values) <= n {
		for k := range values {
			positions = append(positions, k)
		}
		return positions
	}
	positions = []int{0, len(values) - 1}
	for s, stretches := 0, n/2-1; s < stretches; s++ {
		from, to := s*len(values)/stretches, (s+1)*len(values)/stretches
		least, greatest := from, from
		for k := from; k < to; k++ {
			if values[k] < values[least] {
				least = k
			} else if values[k] > values[greatest] {
				greatest = k
			}
		}
		positions = append(positions, least, greatest)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// Cases returns the positions of up to n among some count of cases, beginning with the preferred ones. It passes over the -1 of a mean.
func Cases(count, n int, preferred ...int) (positions []int) {
	add := func(c int) {
		if c >= 0 && len(positions) < n && !slices.Contains(positions, c) {
			positions = append(positions, c)
		}
	}
	for _, c := range preferred {
		add(c)
	}
	for c := range count {
		add(c)
	}
	return positions
}
