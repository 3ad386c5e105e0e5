// Package formula makes rules, conditions and outputs of texts such as "thickness * ribs <= 20".
//
// The syntax is that of github.com/expr-lang/expr, cut down to arithmetic,
// comparisons and logic. A formula has no loops and no access to anything but
// the design, so one that comes from a run file is safe to work out.
package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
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

var _ moea.BranchedRule = (*Rule)(nil)

// typography undoes what word processors make of a formula.
var typography = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "×", "*", "−", "-", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// A Scope holds the names that a formula may read. It is for a problem with exactly these variables.
type Scope struct {
	Variables []moea.Variable
	// Outputs may be read by the formula of an output, but not by a rule.
	Outputs []string
	// Data is the problem's.
	Data map[string][]float64
}

// ScopeOf returns all that a problem names.
func ScopeOf(p moea.Problem) Scope { return Scope{p.Variables, p.OutputNames(), p.Data} }

// Parse is [Scope.Rule] for a problem without data.
func Parse(text string, variables []moea.Variable) (*Rule, error) {
	return Scope{Variables: variables}.Rule(text)
}

// Rule returns the rule that text states. It refuses text that other languages read in another way, and equations that a search cannot meet.
func (s Scope) Rule(text string) (*Rule, error) { return s.rule(text, true) }

// rule, unless it is strict, does not ask what the writer meant. That suits a stored rule, since its run's designs were judged by this reading.
func (s Scope) rule(text string, strict bool) (*Rule, error) {
	text = strings.TrimSpace(text)
	s.Outputs = nil
	root, _, err := s.read(text, truth, strict)
	if err != nil {
		return nil, err
	}
	return &Rule{text: text, root: root}, nil
}

// read compiles a formula of some kind, and counts its terms.
func (s Scope) read(text string, k kind, strict bool) (_ *term, terms int, _ error) {
	variables := slices.Grow(slices.Clip(s.Variables), len(s.Outputs))
	for _, output := range s.Outputs {
		variables = append(variables, moea.Real(output, -math.MaxFloat32, math.MaxFloat32))
	}
	if len(text) > maxBytes {
		return nil, 0, fmt.Errorf("it is longer than %d bytes; split it into several rules", maxBytes)
	}
	plain := text
	tree, err := parser.Parse(plain)
	if err != nil {
		plain = typography.Replace(text)
		tree, err = parser.Parse(plain)
	}
	code := withoutTexts(plain)
	if fault := misread(code, variables); strict && fault != nil {
		return nil, 0, fault
	}
	if fault, located := errors.AsType[*file.Error](err); located {
		return nil, 0, cmp.Or(foreign(code), fmt.Errorf(`%s at character %d; write a formula such as 2 * a + b <= 1.5, with and, or and not in lower case, and a name with spaces as $env["fin height"]`, fault.Message, fault.From+1))
	} else if err != nil {
		return nil, 0, err
	}
	c := &compiler{variables: variables, designed: len(s.Variables), data: s.Data, lists: map[string]*term{}, code: []rune(code), strict: strict}
	root := c.want(k, tree.Node)
	if c.err != nil {
		return nil, 0, c.err
	}
	root.enumerate(0)
	if size, err := root.size(func(int) int { return 0 }); err != nil {
		return nil, 0, err
	} else if size > 1 && k == truth {
		return nil, 0, fmt.Errorf("it is %d conditions, and a rule is one; compare the least or the greatest element, as in max(diff(a)) <= 0", size)
	}
	c.solve(root)
	if strict {
		c.checkEquations(root, root, true)
	}
	if c.err != nil {
		return nil, 0, c.err
	}
	return root, c.terms, nil
}

// Holds implements moea.Rule. It is false where the formula has no value, as after a division
// by zero, and true where only a variable that is absent could decide.
func (r *Rule) Holds(x []float64) bool {
	q := r.root.at(x)
	return q.value == 1 || q.absent
}

// Shortfall implements moea.GradedRule.
func (r *Rule) Shortfall(x []float64) float64 { return r.root.distance(x, true) }

// Columns implements moea.BranchedRule.
func (r *Rule) Columns() []int { return r.root.columns() }

// Branches implements moea.BranchedRule.
func (r *Rule) Branches() (branches []moea.GradedRule) {
	for _, branch := range r.root.branches(true) {
		branches = append(branches, &Rule{text: r.text, root: branch})
	}
	return branches
}

// Pins implements moea.BranchedRule.
func (r *Rule) Pins(column int) (pins []float64) {
	r.root.walk(func(t *term) {
		if t.column == column {
			pins = append(pins, t.roots...)
		}
	})
	return pins
}

// String returns the formula.
func (r *Rule) String() string { return r.text }
