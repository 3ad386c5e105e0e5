package formula

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/paretogen/paretogen/moea"
)

// depth returns how many brackets are open at a node's operator. The syntax tree has lost its parentheses.
func (c *compiler) depth(node ast.Node) (open int) {
	for _, r := range c.code[:min(node.Location().From, len(c.code))] {
		switch r {
		case '(', '[':
			open++
		case ')', ']':
			open--
		}
	}
	return open
}

// bare returns the operand if it is an operation with one of the operators, and not in parentheses of its own.
func (c *compiler) bare(operand, parent ast.Node, operators ...string) *ast.BinaryNode {
	if n, binary := operand.(*ast.BinaryNode); binary && slices.Contains(operators, n.Operator) && c.depth(n) == c.depth(parent) {
		return n
	}
	return nil
}

var (
	comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in"}
	// lastRemark matches a % that is followed only by a name, as a MATLAB comment may be.
	lastRemark = regexp.MustCompile(`^%\s*[\pL_][\pL\d_]*$`)
)

// checkGrouping refuses operators that languages group in different ways.
func (c *compiler) checkGrouping(node ast.Node) {
	switch n := node.(type) {
	case *ast.UnaryNode:
		if power := c.bare(n.Node, n, "^"); power != nil && n.Operator == "-" {
			c.fail("-%.60s is negated before the power in a spreadsheet, and after it elsewhere; write -(%.60[1]s), or put the base and its sign in parentheses", power)
		}
	case *ast.BinaryNode:
		for _, pair := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
			if zero, whole := pair[1].(*ast.IntegerNode); whole && zero.Value == 0 && (n.Operator == "==" || n.Operator == "!=") {
				c.signless = append(c.signless, pair[0])
			}
		}
		switch {
		case n.Operator == "^" && c.bare(n.Right, n, "^", "**") != nil, n.Operator == "**" && c.bare(n.Right, n, "^") != nil:
			c.fail("languages differ on the order of a ^ b ^ c; write (a ^ b) ^ c or a ^ (b ^ c)")
		case slices.Contains(comparisons, n.Operator) && c.bare(n.Left, n, append(comparisons, "&&")...) != nil:
			c.fail("only <, <=, > and >= can be chained; write a == b and b == c, or put a condition that is compared in parentheses")
		case n.Operator == "%" && lastRemark.MatchString(string(c.code[n.Location().From:])):
			c.fail("%% gives a remainder, and starts no comment; put a comment behind #, or the remainder in parentheses")
		}
	}
}

// checkMeaning refuses a node, which has become t, if its writer may well have meant something else.
func (c *compiler) checkMeaning(node ast.Node, t *term) {
	switch n := node.(type) {
	case *ast.BuiltinNode:
		if len(n.Arguments) > 2 {
			c.checkCommas(n, true)
		}
	case *ast.BinaryNode:
		c.checkOperation(n, t)
	}
}

func (c *compiler) checkOperation(n *ast.BinaryNode, t *term) {
	switch n.Operator {
	case "in":
		c.checkCommas(n.Right, false)
		if name := c.smooth(t.of[0].of[:1]); name != "" && len(t.of) == 2 {
			ends := n.Right.(*ast.ArrayNode).Nodes
			c.fail("in [%.20[2]s, %.20[3]s] could be a range or two values; write %.20[2]s <= %.60[1]s <= %.20[3]s, or %.60[1]s == %.20[2]s or %.60[1]s == %.20[3]s", n.Left, ends[0], ends[1])
		}
	case "^":
		if c.isSwitch(t.of[0]) && c.isSwitch(t.of[1]) {
			c.fail("^ is a power; for an exclusive or, write %.60s != %.60s", n.Left, n.Right)
		}
	case "*":
		for _, pair := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
			if quotient, is := pair[0].(*ast.BinaryNode); is && quotient.Operator == "/" && quotient.Right.String() == pair[1].String() {
				c.fail("/ does not round, even for whole numbers; write floor(%.60s)", quotient)
			}
		}
	case "%":
		if !slices.Contains(c.signless, ast.Node(n)) && (c.canBeNegative(t.of[0]) || c.canBeNegative(t.of[1])) {
			c.fail("languages differ on the sign of %.60s when a side is negative; write a - b * floor(a / b), or abs(a) %% abs(b)", n)
		}
	}
}

// isSwitch reports whether t is a variable that is 0 or 1.
func (c *compiler) isSwitch(t *term) bool {
	return t.op == "variable" && c.variables[t.column].Min == 0 && c.variables[t.column].Max == 1 && c.variables[t.column].Levels() == 2
}

// checkCommas refuses a list, which starts at the node, if a comma in it looks like a decimal one. A list of
// values may well be typed without spaces, so unless always is set, only one that has some is doubted.
func (c *compiler) checkCommas(list ast.Node, always bool) {
	var own []rune // without what is in inner brackets
	open := 0
	for _, r := range c.code[list.Location().From:] {
		if r == ')' || r == ']' {
			if open--; open == 0 {
				break
			}
		}
		if open == 1 {
			own = append(own, r)
		}
		if r == '(' || r == '[' {
			open++
		}
	}
	if match := tightComma.FindStringSubmatch(string(own)); match != nil && (always || strings.Contains(string(own), ", ")) {
		c.fail("%.60s could be one number or two; write a decimal point, or put a space after the comma", match[1])
	}
}

var tightComma = regexp.MustCompile(numberStart + `(\d+,\d+)(?:$|[^\d.])`)

// canBeNegative tries t at corners of the box, and at places within it.
func (c *compiler) canBeNegative(t *term) bool {
	rng, columns, x := moea.NewRNG(0, 0), t.columns(), make([]float64, len(c.variables))
	for range 200 {
		for _, j := range columns {
			v, at := c.variables[j], min(max(3*rng.Float64()-1, 0), 1)
			if x[j] = v.Min + at*(v.Max-v.Min); !v.Ordered() {
				x[j] = math.Round(at * (v.Levels() - 1))
			}
		}
		if q := t.at(x); q.value < -q.dust {
			return true
		}
	}
	return false
}

// checkChoice refuses a choice without quotes that could stand for two things.
func (c *compiler) checkChoice(v moea.Variable, node ast.Node) {
	text := node.String()
	if c.column(text) >= 0 && slices.Contains(v.Choices, text) {
		c.fail("%[1]s is both a variable and a choice of %[2]s; write %[1]q for the choice, or $env[%[1]q] for the variable", text, v.Name)
	}
	value, err := strconv.ParseFloat(text, 64)
	for _, choice := range v.Choices {
		if own, notNumber := strconv.ParseFloat(choice, 64); err == nil && notNumber == nil && own == value && choice != text {
			c.fail("the choices of %s are text, so %s is not %q; put the choice in quotes", v.Name, text, choice)
		}
	}
}
