package formula

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// A kind is what a term stands for, worded for messages.
type kind string

const (
	number kind = "a number"
	truth  kind = "a condition, such as a <= 2,"
	choice kind = "a choice"
)

// A compiler turns a syntax tree into terms. Whatever it does not know, it refuses.
type compiler struct {
	// variables holds those of the design, of which there are designed, and then a stand-in for each output.
	variables []moea.Variable
	designed  int
	data      map[string][]float64
	lists     map[string]*term // the sized variables that have been met
	code      []rune           // the formula, with the insides of its quotes blanked
	strict    bool             // whether to refuse what could mean something else
	signless  []ast.Node       // what is only compared with 0 for equality, so that its sign does not matter
	terms     int
	err       error // the first fault
}

func (c *compiler) fail(format string, args ...any) *term {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return &term{op: "constant", kind: number}
}

// refuse is fail for what the language lacks. It names the habit behind that, if it is a known one.
func (c *compiler) refuse(format string, args ...any) *term {
	if habit := foreign(string(c.code)); habit != nil {
		return c.fail("%v", habit)
	}
	return c.fail(format, args...)
}

func (c *compiler) want(k kind, node ast.Node) *term {
	t := c.compile(node)
	switch {
	case t.kind == k || c.err != nil:
		return t
	case t.kind == truth && k == number:
		return c.fail("a condition is not a number; to count it, write (%.60s ? 1 : 0)", node)
	case t.kind == choice:
		v := c.variables[t.column]
		return c.fail("%s has choices, which are text; compare it with one in quotes, as in %s == %q", v.Name, v.Name, v.Choices[0])
	}
	return c.fail("%s is needed in place of %.60s", k, node)
}

func (c *compiler) apply(op string, result, operands kind, nodes ...ast.Node) *term {
	t := &term{op: op, kind: result}
	for _, node := range nodes {
		t.of = append(t.of, c.want(operands, node))
	}
	return t
}

func (c *compiler) compile(node ast.Node) *term {
	// Terms are counted rather than bytes, because a < b < c holds b twice.
	if c.terms++; c.terms > maxTerms || c.err != nil {
		return c.fail("it has more than %d terms; split it into several rules", maxTerms)
	}
	if c.strict {
		c.checkGrouping(node)
	}
	t := c.translate(node)
	t.mark()
	if c.strict && c.err == nil {
		c.checkMeaning(node, t)
	}
	return t
}

func (c *compiler) translate(node ast.Node) *term {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return &term{op: "constant", kind: number, constant: float64(n.Value)}
	case *ast.FloatNode:
		return &term{op: "constant", kind: number, constant: n.Value, decimal: true}
	case *ast.IdentifierNode:
		return c.variable(n.Value)
	case *ast.MemberNode:
		if name, quoted := n.Property.(*ast.StringNode); quoted && n.Node.String() == "$env" {
			return c.variable(name.Value)
		} else if c.column(n.String()) >= 0 { // a name with a dot, or one like x[1]
			return c.variable(n.String())
		} else if _, named := n.Property.(*ast.StringNode); !named {
			return c.index(n)
		}
	case *ast.SliceNode:
		return c.slice(n)
	case *ast.UnaryNode:
		switch n.Operator {
		case "+":
			return c.want(number, n.Node)
		case "-":
			return c.apply("negate", number, number, n.Node)
		}
		operand := c.compile(n.Node)
		if operand.kind != truth {
			return c.fail("%s applies to %.60s alone; put a whole condition in parentheses, as in not (a == b)", n.Operator, n.Node)
		}
		return negation(operand)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		condition, then := c.want(truth, n.Cond), c.compile(n.Exp1)
		if then.kind != choice {
			return &term{op: "if", kind: then.kind, of: []*term{condition, then, c.want(then.kind, n.Exp2)}}
		}
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments)
	case *ast.BoolNode:
		return &term{op: "constant", kind: truth, constant: verdict(n.Value).value}
	case *ast.StringNode:
		return c.fail("the text %.60s can only be compared with a variable that has choices", n)
	}
	return c.refuse("%.60s is not allowed; a formula has only arithmetic, comparisons and logic", node)
}

func (c *compiler) column(name string) int {
	return slices.IndexFunc(c.variables, func(v moea.Variable) bool { return v.Name == name })
}

func (c *compiler) variable(name string) *term {
	switch j := c.column(name); {
	case j >= 0:
		t := &term{op: "variable", kind: number, column: j, when: c.variables[j].When, output: j >= c.designed}
		if !c.variables[j].Ordered() {
			t.kind = choice
		}
		if when, counted := t.when.(*condition); counted {
			c.terms += when.terms // it is worked out at each mention
		}
		return t
	case c.data[name] != nil:
		return &term{op: "data", kind: number, values: c.data[name], source: name}
	case slices.ContainsFunc(c.variables, func(v moea.Variable) bool { return v.Array == name && name != "" }):
		return c.list(name)
	case name == "pi":
		return &term{op: "constant", kind: number, constant: math.Pi, decimal: true}
	}
	names := slices.Sorted(maps.Keys(c.data))
	for _, v := range c.variables {
		if names = append(names, cmp.Or(v.Array, v.Name)); strings.HasPrefix(v.Name, name+"-") {
			return c.fail("there is no variable %q; write $env[%q] for a name with a hyphen", name, v.Name)
		}
	}
	return c.fail("there is no variable %q; %s", name, suggest.Fix(name, slices.Compact(names)))
}

func (c *compiler) binary(n *ast.BinaryNode) *term {
	switch n.Operator {
	case "+", "-", "*", "/", "%", "^":
		return c.apply(n.Operator, number, number, n.Left, n.Right)
	case "**":
		return c.apply("^", number, number, n.Left, n.Right)
	case "<", "<=":
		return c.apply(n.Operator, truth, number, n.Left, n.Right)
	case ">", ">=":
		return c.apply("<"+n.Operator[1:], truth, number, n.Right, n.Left)
	case "and", "&&":
		return c.apply("and", truth, truth, n.Left, n.Right)
	case "or", "||":
		return c.apply("or", truth, truth, n.Left, n.Right)
	case "==":
		return c.equal(n.Left, n.Right)
	case "!=":
		return negation(c.equal(n.Left, n.Right))
	case "in":
		list, listed := n.Right.(*ast.ArrayNode)
		if !listed || len(list.Nodes) == 0 {
			return c.fail("in needs a list, such as [1, 2, 4]; for a range, write 1 <= a <= 4")
		}
		t := &term{op: "or", kind: truth}
		for _, item := range list.Nodes {
			t.of = append(t.of, c.equal(n.Left, item))
		}
		return t
	}
	return c.refuse("the operator %s is not allowed; a formula has only arithmetic, comparisons and logic", n.Operator)
}

func (c *compiler) equal(left, right ast.Node) *term {
	if _, quoted := left.(*ast.StringNode); quoted {
		left, right = right, left
	}
	first := c.compile(left)
	if first.kind != choice {
		return &term{op: "==", kind: truth, of: []*term{first, c.want(first.kind, right)}}
	}
	v := c.variables[first.column]
	is := func(t *term, k int) *term {
		return &term{op: "==", kind: truth, of: []*term{t, {op: "constant", kind: number, constant: float64(k)}}}
	}
	text := right.String() // choices such as 2, true or steel may go without quotes
	if c.strict {
		c.checkChoice(v, right)
	}
	if literal, quoted := right.(*ast.StringNode); quoted {
		text = literal.Value
	} else if c.column(text) >= 0 || strings.HasPrefix(text, "$env") {
		other := c.want(choice, right)
		t := &term{op: "match", kind: truth, of: []*term{first, other}}
		for _, own := range v.Choices {
			t.matches = append(t.matches, slices.Index(c.variables[other.column].Choices, own))
		}
		return t
	}
	if k := slices.Index(v.Choices, text); k >= 0 {
		return is(first, k)
	}
	return c.fail("%s has no choice %.60q; %s", v.Name, text, suggest.Fix(text, v.Choices))
}

func (c *compiler) call(name string, arguments []ast.Node) *term {
	known := []string{"abs", "min", "max", "floor", "ceil", "round", "sqrt", "exp", "log", "log10", "sin", "cos", "tan", "sum", "mean", "diff"}
	switch several := name == "min" || name == "max"; {
	case slices.Contains([]string{"LOG", "Log", "ln", "LN"}, name):
		return c.fail("there is no function %q; write log for the natural logarithm, and log10 for that to base 10", name)
	case strings.EqualFold(name, "mod"):
		return c.fail("there is no function %q; write a %% b for a remainder", name)
	case strings.EqualFold(name, "pow") || strings.EqualFold(name, "power"):
		return c.fail("there is no function %q; write a ** b for a power", name)
	case !slices.Contains(known, name):
		return c.refuse("there is no function %.60q; %s", name, suggest.Fix(name, known))
	case several && len(arguments) < 2, name == "sum", name == "mean", name == "diff":
		return c.reduction(name, arguments)
	case !several && len(arguments) != 1:
		return c.fail("%s takes one number", name)
	}
	return c.apply(name, number, number, arguments...)
}
