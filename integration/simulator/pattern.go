package simulator

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// An Output says where a solver that prints no JSON leaves a number or an array.
type Output struct {
	// Pattern is a regular expression whose first group is the number. ^ and $ match at each line.
	Pattern string
	// File is in the call's folder, and so needs a Workdir. If it is empty, the pattern reads standard output or, failing that, standard error.
	File string
	// Take says which match counts.
	Take Take
}

// Matching takes time in proportion to these two.
const (
	maxText  = 16 << 20 // bytes that are searched, at the end of a text
	maxSteps = 1000     // in a compiled pattern
)

// Check returns an error, with the fix, unless the output can be read.
func (o Output) Check() error {
	_, err := o.compile()
	return err
}

func (o Output) compile() (*regexp.Regexp, error) {
	tree, err := syntax.Parse(o.Pattern, syntax.Perl)
	if fault, is := errors.AsType[*syntax.Error](err); is {
		return nil, fmt.Errorf("the pattern is no regular expression of RE2, which has no look-around or back-reference: %s at %.60s", fault.Code, fault.Expr)
	}
	switch program, err := syntax.Compile(tree.Simplify()); {
	case err != nil || len(program.Inst) > maxSteps:
		return nil, fmt.Errorf("the pattern has more than %d steps; shorten it, or lower its counts", maxSteps)
	case tree.MaxCap() == 0:
		return nil, errors.New(`the pattern has no group; put parentheses around the number, as in 'gain\s*=\s*(\S+)'`)
	case o.File != "" && !filepath.IsLocal(o.File):
		return nil, fmt.Errorf("the file %s is not inside the call's folder; give a name such as job.dat", o.File)
	case o.Take != "" && !slices.Contains(Takes(), string(o.Take)):
		return nil, fmt.Errorf("take is %q; %s", o.Take, suggest.Fix(string(o.Take), Takes()))
	}
	return regexp.Compile("(?m)" + o.Pattern)
}

// CheckOutputs returns an error, with the fix, unless the configuration has no Outputs, or all that the problem needs.
func (c Config) CheckOutputs(problem moea.Problem) error {
	_, err := c.patterns(problem)
	return err
}

type pattern struct {
	Output
	name     string
	compiled *regexp.Regexp
}

func (c Config) patterns(problem moea.Problem) (all []pattern, err error) {
	names := slices.Sorted(maps.Keys(c.Outputs))
	switch {
	case len(names) == 0:
		return nil, nil
	case c.Persistent:
		return nil, errors.New("patterns read all that one process printed, so the simulator cannot be persistent; remove one of the two")
	case c.Workdir != nil && c.Workdir.Result != "":
		return nil, errors.New("the answer is read by patterns or from the workdir's result, and not both; remove one of the two")
	}
	for _, name := range problem.MeasuredNames() {
		if slices.Contains(names, name) {
			continue
		}
		if nearest, found := suggest.Nearest(name, names); found && !slices.Contains(problem.OutputNames(), nearest) {
			return nil, fmt.Errorf("%q has no pattern, but %q has; spell the two alike", name, nearest)
		}
		return nil, fmt.Errorf("%q has no pattern; give it one, or a formula", name)
	}
	for _, name := range names {
		p := pattern{Output: c.Outputs[name], name: name}
		if p.compiled, err = p.compile(); err == nil && p.File != "" && c.Workdir == nil {
			err = errors.New("a file needs a workdir, so that no call reads another's; add one")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, p)
	}
	return all, c.checkShapes(problem)
}

// checkShapes refuses what is sure to fail, since a pattern gives an array only if it takes all.
func (c Config) checkShapes(problem moea.Problem) error {
	problem.Constraints = slices.Clone(problem.Constraints)
	for _, name := range problem.MeasuredNames() {
		at := slices.IndexFunc(problem.Constraints, func(c moea.Constraint) bool { return c.Name == name && !c.Limited() })
		switch all := c.Outputs[name].Take == TakeAll; {
		case all && (at < 0 || slices.Contains(problem.ObjectiveNames(), name)):
			return fmt.Errorf("%s has `take: all`, but an objective or a constraint is one number; take min or max, or give the array another name and reduce it by a formula", name)
		case !all && problem.Size(name) > 1:
			return fmt.Errorf("%s has the size %d, but its pattern takes one match; add `take: all`", name, problem.Size(name))
		case !all && at >= 0:
			problem.Constraints[at].Size = 1
		}
	}
	if fault, found := errors.AsType[*moea.ProblemError](problem.Validate()); found && fault.List == "formulas" {
		return fmt.Errorf("%s; a pattern gives an array only with `take: all`", fault.Reason)
	}
	return nil
}
