package surrogate

import (
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A chain works out one output by its formula, and by those of some outputs that it reads in turn.
type chain struct {
	// leaves names the outputs that it is given.
	leaves []string
	links  []link
}

// A link is a formula of a chain. Its inputs count first the leaves, and then the links.
type link struct {
	formula moea.Formula
	inputs  []int
}

// newChain returns the chain of a formula. It goes through the formulas of the outputs that it is told to.
func newChain(problem moea.Problem, name string, through func(name string) bool) *chain {
	c := &chain{}
	var formulas []string
	var visit func(f moea.Formula)
	visit = func(f moea.Formula) {
		for _, read := range f.Reads() {
			switch own := problem.Formula(read); {
			case slices.Contains(c.leaves, read), slices.Contains(formulas, read):
			case own != nil && through(read):
				visit(own)
			default:
				c.leaves = append(c.leaves, read)
			}
		}
		formulas = append(formulas, f.Name())
		c.links = append(c.links, link{formula: f})
	}
	visit(problem.Formula(name))
	names := slices.Concat(c.leaves, formulas)
	for k, l := range c.links {
		c.links[k].inputs = lists.Map(l.formula.Reads(), func(read string) int { return slices.Index(names, read) })
	}
	return c
}

// wholeChain returns the chain from the measured outputs to a formula's.
func wholeChain(problem moea.Problem, name string) *chain {
	return newChain(problem, name, func(string) bool { return true })
}

// room returns memory for evaluate. The caller puts the leaves first.
func (c *chain) room() [][]float64 { return make([][]float64, len(c.leaves)+len(c.links)) }

// evaluate works out each link in its place among the values, and returns the last.
func (c *chain) evaluate(x []float64, values [][]float64) []float64 {
	for k, l := range c.links {
		at := len(c.leaves) + k
		values[at] = moea.AppendValues(values[at][:0], l.formula, x, lists.Pick(values, l.inputs))
	}
	return values[len(values)-1]
}

// number is evaluate for a chain from numbers to a number.
func (c *chain) number(x, leaves []float64) float64 {
	if len(c.links) == 1 {
		return c.links[0].formula.Value(x, leaves)
	}
	values := c.room()
	for k := range leaves {
		values[k] = leaves[k : k+1]
	}
	return c.evaluate(x, values)[0]
}

// differentiable reports whether every formula knows its slopes.
func (c *chain) differentiable() bool {
	return !slices.ContainsFunc(c.links, func(l link) bool { _, can := l.formula.(moea.ArrayFormula); return !can })
}

// pull sets the slopes of the number that evaluate gave, in the design and in each of the values.
func (c *chain) pull(x []float64, values [][]float64, byX []float64, byValues [][]float64) {
	clear(byX)
	for k := range values {
		byValues[k] = slices.Grow(byValues[k][:0], len(values[k]))[:len(values[k])]
		clear(byValues[k])
	}
	byValues[len(values)-1][0] = 1
	for k, l := range slices.Backward(c.links) {
		l.formula.(moea.ArrayFormula).Pull(x, lists.Pick(values, l.inputs), byValues[len(c.leaves)+k], byX, lists.Pick(byValues, l.inputs))
	}
}

// isArray reports whether an output is known to have several values.
func isArray(problem moea.Problem, name string) bool { return problem.Size(name) > 1 }

// reduces reports whether an output is a number that a formula makes of a measured array, perhaps by way of other arrays.
func reduces(problem moea.Problem, name string) bool {
	if problem.Formula(name) == nil || isArray(problem, name) {
		return false
	}
	array := func(name string) bool { return isArray(problem, name) }
	return slices.ContainsFunc(newChain(problem, name, array).leaves, array)
}

// modelledNames returns the numbers that have a model each: those that are measured, and those that reduce an array.
func modelledNames(problem moea.Problem) []string {
	if len(problem.ArrayNames()) == 0 {
		return problem.MeasuredNames()
	}
	return lists.Keep(problem.OutputNames(), func(name string) bool {
		return problem.Formula(name) == nil && !isArray(problem, name) || reduces(problem, name)
	})
}
