package formula

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/moea"
)

// mostRoots bounds the combinations of discrete values for which a comparison is solved.
const mostRoots = 200

func continuous(v moea.Variable) bool { return math.IsInf(v.Levels(), 1) }

// solve finds the roots of each comparison that is linear in its one continuous variable.
func (c *compiler) solve(root *term) {
	root.walk(func(t *term) {
		if !slices.Contains([]string{"==", "<", "<="}, t.op) || t.of[0].kind != number || t.several {
			return
		}
		var reals, discrete []int
		combinations := 1.0
		for _, j := range t.columns() {
			if v := c.variables[j]; continuous(v) {
				reals = append(reals, j)
			} else {
				discrete, combinations = append(discrete, j), combinations*v.Levels()
			}
		}
		if len(reals) != 1 || combinations > mostRoots {
			return
		}
		var roots []float64
		x, difference := make([]float64, len(c.variables)), &term{op: "-", of: t.of}
		for combination := range int(combinations) {
			for _, j := range discrete {
				v := c.variables[j]
				x[j], combination = v.Level(float64(combination%int(v.Levels()))), combination/int(v.Levels())
			}
			slope, offset, linear := difference.line(x, reals[0])
			if !linear {
				return
			}
			if root := -offset/slope + 0; math.Abs(root) < math.Inf(1) {
				roots = append(roots, t.tidy(x, reals[0], root))
			}
		}
		slices.Sort(roots)
		t.solved, t.column, t.roots = true, reals[0], slices.Compact(roots)
	})
}

// line returns t as slope * x[j] + offset, if it has that form for the other values of x.
func (t *term) line(x []float64, j int) (slope, offset float64, linear bool) {
	switch {
	case t.op == "variable" && t.column == j:
		return 1, 0, true
	case t.op == "negate":
		slope, offset, linear = t.of[0].line(x, j)
		return -slope, -offset, linear
	case t.op == "if" && !slices.Contains(t.of[0].mentions(), j):
		if t.of[0].at(x).value == 1 {
			return t.of[1].line(x, j)
		}
		return t.of[2].line(x, j)
	case !slices.Contains([]string{"+", "-", "*", "/"}, t.op):
		return 0, t.at(x).value, !slices.Contains(t.mentions(), j)
	}
	a, b, first := t.of[0].line(x, j)
	p, q, second := t.of[1].line(x, j)
	switch linear = first && second; t.op {
	case "+":
		return a + p, b + q, linear
	case "-":
		return a - p, b - q, linear
	case "*":
		return a*q + b*p, b * q, linear && (a == 0 || p == 0)
	default:
		return a / q, b / q, linear && p == 0
	}
}

// tidy drops a root's rounding dust, if the sides of the comparison still meet without it.
func (t *term) tidy(x []float64, j int, root float64) float64 {
	x[j], _ = strconv.ParseFloat(strconv.FormatFloat(root, 'g', 15, 64), 64) // a finite number reads back
	if binary("==", t.of[0].at(x), t.of[1].at(x)).value == 1 {
		return x[j]
	}
	return root
}

// checkEquations refuses the equations in t that the rule could need, and that no search would meet.
func (c *compiler) checkEquations(rule, t *term, wanted bool) {
	if t.op == "==" && t.of[0].kind == number {
		c.checkEquation(rule, t, wanted)
	}
	for i, part := range t.of {
		switch {
		case t.op == "not":
			c.checkEquations(rule, part, !wanted)
		case t.op == "and", t.op == "or", t.op == "if" && t.kind == truth && i > 0:
			c.checkEquations(rule, part, wanted)
		default: // either value of a condition in here may be needed
			part.walk(func(inner *term) {
				if inner.op == "==" && inner.of[0].kind == number {
					c.checkEquation(rule, inner, true)
				}
			})
		}
	}
}

func (c *compiler) checkEquation(rule, t *term, wanted bool) {
	if name := c.smooth(t.of); wanted && name != "" && !t.solved {
		c.fail("%[1]s is continuous, so the two sides of == would almost never be equal; use a mixture for a fixed sum, "+
			"compare %[1]s alone with a number, give it a step, or allow a range, as in abs(left - right) <= 0.01", name)
	}
	variable, other := t.of[0], t.of[1]
	if other.op == "variable" {
		variable, other = other, variable
	}
	if variable.op != "variable" || len(other.mentions()) > 0 || other.several {
		return
	}
	v, value := c.variables[variable.column], other.at(nil)
	if value.value+value.dust < v.Min || value.value-value.dust > v.Max {
		// Where the variable occurs again, the equation may guard a division, or be one of a list.
		if others := slices.DeleteFunc(rule.mentions(), func(j int) bool { return j != variable.column }); wanted && len(others) == 1 {
			c.fail("%s is never %v, since it runs from %v to %v; move that bound, or remove the comparison", v.Name, value.value, v.Min, v.Max)
		}
	} else if nearest := v.Nearest(value.value); v.Values != nil && math.Abs(nearest-value.value) > value.dust {
		c.fail("%s is never %v; compare it with one of its values, such as %v", v.Name, value.value, nearest)
	} else if !continuous(v) && v.Values == nil {
		step := cmp.Or(v.Step, 1)
		if off := math.Remainder(value.value-v.Min, step); math.Abs(off) > 1e-14*max(-v.Min, v.Max) {
			c.fail("%s is never %v, since it goes from %v in steps of %v; compare it with one of its values, such as %.12g", v.Name, value.value, v.Min, step, min(value.value-off, v.Min+(v.Levels()-1)*step))
		}
	}
}

// smooth names a continuous variable with which one of the terms changes smoothly, or returns "".
func (c *compiler) smooth(terms []*term) string {
	for _, t := range terms {
		if t.op == "variable" && continuous(c.variables[t.column]) {
			return c.variables[t.column].Name
		}
		if t.kind == number && !slices.Contains([]string{"floor", "ceil", "round"}, t.op) {
			if name := c.smooth(t.of); name != "" {
				return name
			}
		}
	}
	return ""
}
