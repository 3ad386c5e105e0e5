package simulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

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
		if nearest, found := suggest.Nearest(name, names); !slices.Contains(names, name) && found && !slices.Contains(problem.OutputNames(), nearest) {
			return nil, fmt.Errorf("%q has no pattern, but %q has; spell the two alike", name, nearest)
		} else if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q has no pattern; give it one, or a formula", name)
		}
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

// endsOfFiles returns the end of each file that the patterns read, where a solver may have left its error.
func (e *Evaluator) endsOfFiles(dir string) (ends []string) {
	read := map[string]bool{"": true}
	for _, p := range e.patterns {
		if !read[p.File] {
			text, _ := readEnd(filepath.Join(dir, p.File), maxLog) // one that is missing says nothing
			ends, read[p.File] = append(ends, strings.ToValidUTF8(string(text), "?")), true
		}
	}
	return ends
}

// match returns the answer in what a call has printed, and in the files of its folder.
func (e *Evaluator) match(printed *[2]tail, dir string) *answer {
	texts := map[string][]searched{"": {searchable(printed[0].data), searchable(printed[1].data)}}
	object, wanted := fields{}, e.problem.MeasuredNames()
	var faults []string
	for _, p := range e.patterns {
		var value any
		var err error
		if texts[p.File] == nil {
			var text []byte
			if text, err = readEnd(filepath.Join(dir, p.File), maxText); err == nil {
				texts[p.File] = []searched{searchable(text)}
			} else if errors.Is(err, os.ErrNotExist) {
				err = fmt.Errorf("the solver wrote no file %s", p.File)
			}
		}
		if err == nil {
			value, err = e.read(p, texts[p.File])
		}
		if err == nil {
			object[p.name], _ = json.Marshal(value) // it is finite
		} else if slices.Contains(wanted, p.name) {
			faults = append(faults, fmt.Sprintf("output %q: %v", p.name, err))
		}
	}
	a := answerOf(e.problem, object, "")
	if len(faults) > 0 {
		a.err = errors.New(clip(strings.Join(faults, "; "), maxMessage))
	}
	return a
}

// read returns the number that counts among a pattern's matches, or the array of them all.
func (e *Evaluator) read(p pattern, texts []searched) (any, error) {
	matches, err := p.find(texts)
	if err != nil {
		return 0, err
	}
	if p.Take == TakeAll {
		values, err := numbersOf(matches)
		if err != nil {
			return nil, fmt.Errorf("the pattern '%s' %w", p.Pattern, err)
		}
		return values, nil
	}
	value, err := p.Take.choose(matches)
	if err != nil {
		return 0, fmt.Errorf("the pattern '%s' %w", p.Pattern, err)
	}
	e.noteDiffering(p, matches, value)
	return value, nil
}

// find returns the group of each match, in the first text that has any.
func (p pattern) find(texts []searched) (matches []string, _ error) {
	for _, text := range texts {
		if text.cut && p.Take.needsWholeText() {
			return nil, fmt.Errorf("take: %s needs every match, but only the last %d MiB of a text are searched; have the solver write less", p.Take, maxText>>20)
		}
		for _, match := range p.compiled.FindAllSubmatch(text.lines, -1) {
			groups := match[1:]
			matched := max(slices.IndexFunc(groups, func(group []byte) bool { return group != nil }), 0)
			matches = append(matches, string(bytes.TrimSpace(groups[matched])))
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	if p.File != "" {
		return nil, fmt.Errorf("the pattern '%s' matches nothing in %s", p.Pattern, p.File)
	}
	return nil, fmt.Errorf("the pattern '%s' matches nothing that the solver printed", p.Pattern)
}

// A searched text is the whole lines within the last maxText bytes, with plain line ends.
type searched struct {
	lines []byte
	cut   bool // whether earlier ones are left out
}

func searchable(text []byte) searched {
	cut := len(text) >= maxText
	if cut {
		_, text, _ = bytes.Cut(text[len(text)-maxText:], []byte("\n"))
	}
	return searched{bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), cut}
}

func readEnd(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", filepath.Base(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, max(info.Size()-limit, 0), limit))
}
