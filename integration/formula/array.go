package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// open stands for the end of a slice that is left out.
const open = math.MaxInt

// list returns the term of a sized variable. All its mentions share one.
func (c *compiler) list(name string) *term {
	t := c.lists[name]
	if t == nil {
		t = &term{op: "list", kind: number}
		for j, v := range c.variables {
			if v.Array != name {
				continue
			}
			if !v.Ordered() {
				return c.fail("%s has choices, which are text; compare one element, as in %s == %q", name, v.Name, v.Choices[0])
			}
			t.of = append(t.of, &term{op: "variable", kind: number, column: j, when: v.When})
		}
		c.lists[name] = t
	}
	const elementsPerTerm = 100
	c.terms += len(t.of) / elementsPerTerm
	return t
}

// array compiles a node that must be able to hold several values.
func (c *compiler) array(node ast.Node, fault string, args ...any) *term {
	t := c.want(number, node)
	if !t.wide && c.err == nil {
		return c.fail(fault, args...)
	}
	return t
}

func (c *compiler) index(n *ast.MemberNode) *term {
	of := c.array(n.Node, "%.60s is no array, so it has no elements", n.Node)
	return &term{op: "index", kind: number, of: []*term{of}, from: c.position(n.Property, 0), source: n.String()}
}

func (c *compiler) slice(n *ast.SliceNode) *term {
	of := c.array(n.Node, "%.60s is no array, so it has no slices", n.Node)
	return &term{op: "slice", kind: number, of: []*term{of}, from: c.position(n.From, 0), to: c.position(n.To, open), source: n.String()}
}

// position returns the whole number that a node spells.
func (c *compiler) position(node ast.Node, absent int) int {
	switch n := node.(type) {
	case nil:
		return absent
	case *ast.IntegerNode:
		return n.Value
	case *ast.UnaryNode:
		if whole, is := n.Node.(*ast.IntegerNode); is && n.Operator == "-" {
			return -whole.Value
		}
	}
	c.fail("%.60s is no position; write a whole number, as in a[0], a[-1] or a[2:5]", node)
	return 0
}

// reduction compiles a function of one array.
func (c *compiler) reduction(name string, arguments []ast.Node) *term {
	op, takes := name, "one array"
	switch name {
	case "min":
		op, takes = "least", "two or more numbers, or one array"
	case "max":
		op, takes = "greatest", "two or more numbers, or one array"
	}
	if len(arguments) != 1 {
		return c.fail("%s takes %s", name, takes)
	}
	return &term{op: op, kind: number, of: []*term{c.array(arguments[0], "%s takes %s", name, takes)}}
}

func (t *term) reduces() bool {
	return t.op == "index" || t.op == "sum" || t.op == "mean" || t.op == "least" || t.op == "greatest"
}

// mark says of a term, and of the parts that the compiler made for it, whether they have to do with arrays.
func (t *term) mark() {
	if t.wide {
		return
	}
	t.several = t.op == "list" || t.op == "data"
	t.wide = t.several || t.output
	for _, part := range t.of {
		if part.kind == truth && !part.wide && (t.op == "not" || t.op == "or") {
			part.mark()
		}
		t.wide = t.wide || part.wide
		t.several = t.several || part.several && !t.reduces()
	}
}

// enumerate numbers the terms from next on, and returns the number after them.
func (t *term) enumerate(next int) int {
	t.number = next
	next++
	if t.op != "list" {
		for _, part := range t.of {
			next = part.enumerate(next)
		}
	}
	return next
}

// size returns how many values a term has, or 0 if that depends on an output whose size is not known.
func (t *term) size(ofOutput func(k int) int) (int, error) {
	switch {
	case t.op == "list":
		return len(t.of), nil
	case t.op == "data":
		return len(t.values), nil
	case t.output:
		return ofOutput(t.from), nil
	}
	size := 1
	for _, part := range t.of {
		own, err := part.size(ofOutput)
		switch {
		case err != nil:
			return 0, err
		case own > 1 && size > 1 && own != size:
			return 0, fmt.Errorf("an array of %d values meets one of %d; give them the same length, or take a slice such as a[0:%d]", size, own, min(size, own))
		case own > 1, own == 0 && size == 1:
			size = own
		}
	}
	return t.sizeFrom(size)
}

// sizeFrom returns a term's size, given that of its parts.
func (t *term) sizeFrom(size int) (int, error) {
	from, to := t.ends(size)
	switch {
	case size > 0 && t.op == "index" && (from < 0 || from >= size), size > 0 && t.op == "slice" && (from < 0 || to > size || from >= size):
		return 0, fmt.Errorf("%.60s is out of range, since the array's length is %d and positions count from 0", t.source, size)
	case t.reduces():
		return 1, nil
	case t.op == "slice" && size == 0 && (t.to == open || (t.from < 0) != (t.to < 0)):
		return 0, nil
	case t.op == "slice" && from >= to:
		return 0, fmt.Errorf("%.60s is empty, since a slice leaves out its end", t.source)
	case t.op == "slice":
		return to - from, nil
	case t.op == "diff" && size == 1:
		return 0, fmt.Errorf("diff needs an array of two or more values, and has %d", size)
	case t.op == "diff":
		return max(size-1, 0), nil
	}
	return size, nil
}

// ends returns those of a slice, or the position of an index, in an array of some size. A negative one counts from the array's end.
func (t *term) ends(size int) (from, to int) {
	from, to = t.from, t.to
	if from < 0 {
		from += size
	}
	if to == open {
		to = size
	} else if to < 0 {
		to += size
	}
	return from, to
}

// reduced is at for a term that makes a number of an array, or is an array of one value. Any outputs that it reads are numbers, and follow the design in x.
func (t *term) reduced(x []float64) quantity {
	if size, err := t.size(func(int) int { return 1 }); err != nil || size != 1 {
		return quantity{value: math.NaN()}
	}
	e := newEvaluation(x, nil)
	defer e.release()
	value := e.of(t)[0]
	if math.IsNaN(value) {
		return quantity{value: value, absent: t.readsAbsent(x)}
	}
	if !t.reduces() {
		return e.quantities(t).at(0)
	}
	dust := 0.0
	for _, v := range e.values[t.of[0].number] {
		if !math.IsInf(v, 0) {
			dust += rounding * math.Abs(v)
		}
	}
	return rounded(value, dust)
}

// readsAbsent reports whether a term has no value because a variable is absent.
func (t *term) readsAbsent(x []float64) bool {
	switch {
	case t.chooses():
		condition := t.of[0].at(x)
		return condition.absent || !math.IsNaN(condition.value) && t.of[2-int(condition.value)].readsAbsent(x)
	case t.wide && (t.kind == number || t.several):
		return slices.ContainsFunc(t.of, func(part *term) bool { return part.readsAbsent(x) })
	}
	return t.at(x).absent
}

// chooses reports whether a term takes one of two branches as a whole, and the design alone says which.
func (t *term) chooses() bool {
	if t.op != "if" || t.of[0].several {
		return false
	}
	known := true
	t.of[0].walk(func(part *term) { known = known && !part.output })
	return known
}

// absentee returns the variable that a term lacks, given that it readsAbsent.
func (t *term) absentee(x []float64) *term {
	parts := t.of
	if t.chooses() {
		if condition := t.of[0].at(x).value; !math.IsNaN(condition) {
			parts = t.of[2-int(condition):]
		}
	}
	for _, part := range parts {
		if part.readsAbsent(x) {
			return part.absentee(x)
		}
	}
	return t
}
