// Package formula makes rules of texts such as "thickness * ribs <= 20".
//
// The syntax is that of github.com/expr-lang/expr, cut down to arithmetic,
// comparisons and logic. A formula has no loops and no access to anything but
// the design, so one that comes from a run file is safe to work out.
package formula

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/paretogen/paretogen/moea"
)

// Limits on the size of a formula, and so on the time that it takes.
const (
	maxBytes = 4000
	maxTerms = 2000
)

// A Rule is a formula that is true or false of a design. Unlike a function, a run file can keep it.
type Rule struct {
	text string
	root *term
}

var _ moea.GradedRule = (*Rule)(nil)

// typography undoes what word processors make of a formula.
var typography = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "×", "*", "−", "-", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// Parse returns the rule that text states, for a problem with exactly these variables.
func Parse(text string, variables []moea.Variable) (*Rule, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxBytes {
		return nil, fmt.Errorf("it is longer than %d bytes; split it into several rules", maxBytes)
	}
	tree, err := parser.Parse(text)
	if err != nil {
		tree, err = parser.Parse(typography.Replace(text))
	}
	if fault, located := errors.AsType[*file.Error](err); located {
		return nil, fmt.Errorf("%s at character %d; %s", fault.Message, fault.From+1, syntaxFix(text))
	} else if err != nil {
		return nil, err
	}
	c := &compiler{variables: variables}
	root := c.want(truth, tree.Node)
	if c.err == nil {
		c.refuseExact(root)
	}
	if c.err != nil {
		return nil, c.err
	}
	return &Rule{text: text, root: root}, nil
}

func syntaxFix(text string) string {
	if strings.Contains(strings.NewReplacer("<=", "", ">=", "", "==", "", "!=", "").Replace(text), "=") {
		return "compare with <=, >=, == or !="
	}
	return `write a formula such as 2 * a + b <= 1.5, with and, or and not in lower case, and a name with spaces as $env["fin height"]`
}

// Holds implements moea.Rule. It is false where the formula has no value, as after a division by zero.
func (r *Rule) Holds(x []float64) bool { return r.root.at(x).value == 1 }

// Shortfall implements moea.GradedRule.
func (r *Rule) Shortfall(x []float64) float64 { return r.root.distance(x, true) }

// String returns the formula.
func (r *Rule) String() string { return r.text }
