package simulator

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// The names under which a simulator gets a call's ID and seed.
const idName, seedName = "PARETOGEN_ID", "PARETOGEN_SEED"

// placeholderSyntax matches {{name}}, {{name:format}}, and an opening that is never closed.
var placeholderSyntax = regexp.MustCompile(`\{\{([^{}\r\n]*)(\}\}|\}|[\r\n]|$)`)

// A template is a file with placeholders.
type template struct {
	text         []byte
	placeholders []placeholder
}

type placeholder struct {
	from, to int    // its bytes in the template
	source   string // its file, line and text, for messages
	// column is the variable's place in a design, which the ID and the seed follow. It is -1 for {{}}.
	column   int
	variable moea.Variable
	format   format
}

// parseTemplate refuses a template that would leave a placeholder as it is, or that has none.
func parseTemplate(path string, text []byte, problem moea.Problem) (*template, error) {
	names := append(problem.VariableNames(), idName, seedName)
	variables := append(slices.Clip(problem.Variables), moea.Int(idName, 1, 1), moea.Int(seedName, 1, maxSeed))
	t, line, counted := &template{text: text}, 1, 0
	for _, at := range placeholderSyntax.FindAllIndex(text, -1) {
		match := string(text[at[0]:at[1]])
		line, counted = line+bytes.Count(text[counted:at[0]], []byte("\n")), at[0]
		p := placeholder{from: at[0], to: at[1], source: fmt.Sprintf("%s:%d: %.60s", path, line, strings.TrimSpace(match))}
		if err := p.parse(match, names, variables); err != nil {
			return nil, fmt.Errorf("%s %w", p.source, err)
		}
		t.placeholders = append(t.placeholders, p)
	}
	if len(t.placeholders) == 0 {
		return nil, fmt.Errorf("the template %s has no placeholder such as {{%s}}; add one and save it as UTF-8, or take it off the list", path, names[0])
	}
	return t, nil
}

func (p *placeholder) parse(match string, names []string, variables []moea.Variable) (err error) {
	if !strings.HasSuffix(match, "}}") {
		return errors.New("is not closed with }}; for two opening braces that are just text, write {{}}")
	}
	name := strings.Trim(match, "{} \t")
	if p.column = slices.Index(names, name); p.column >= 0 { // a name may itself hold a colon
		if p.variable = variables[p.column]; p.variable.Whole() {
			p.format.verb = 'd'
		}
		return nil
	} else if name == "" {
		return nil
	}
	given := ""
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 {
		name, given = strings.TrimSpace(name[:colon]), strings.TrimSpace(name[colon+1:])
	}
	if p.column = slices.Index(names, name); p.column < 0 {
		return errors.New("names no variable; " + suggest.Fix(name, names))
	}
	if p.variable = variables[p.column]; !p.variable.Ordered() {
		return errors.New("gives a format to a choice, which is written as it is; remove the format")
	}
	if p.format, err = parseFormat(given); err != nil {
		return err
	}
	switch whole := p.variable.Whole(); {
	case p.format.verb == 'd' && !whole:
		return errors.New("writes a real variable as a whole number; make it an integer, or give a format such as .0f or .6e")
	case p.format.verb != 'd' && (name == idName || name == seedName):
		return errors.New("writes a whole number as a real; give a format such as 10d")
	}
	for _, bound := range []float64{p.variable.Min, p.variable.Max} {
		if text := p.format.text(bound); p.format.width > 0 && len(text) > p.format.width {
			return fmt.Errorf("is too narrow for the value %s; give it a width of at least %d", text, len(text))
		}
	}
	return nil
}

// roundingOf returns the rounding that the templates need. A design has one value for
// each variable, so all formats of a real one must keep the same digits.
func roundingOf(problem moea.Problem, templates []*template) (rounding, error) {
	r, first := rounding{problem, map[int]format{}}, map[int]placeholder{}
	for _, t := range templates {
		for _, p := range t.placeholders {
			if p.column < 0 || p.column >= len(problem.Variables) || !p.variable.Ordered() || p.format.verb == 'd' {
				continue
			}
			switch earlier := first[p.column]; {
			case earlier.format.verb == 0:
				first[p.column], r.formats[p.column] = p, p.format
			case p.format.verb != 0 && !p.format.keepsSameDigits(earlier.format):
				return r, fmt.Errorf("%s and %s would give the solver two values of one variable; give both the same digits", earlier.source, p.source)
			}
		}
	}
	for _, column := range slices.Sorted(maps.Keys(first)) {
		if err := r.check(column); err != nil {
			return r, fmt.Errorf("%s %w", first[column].source, err)
		}
	}
	return r, nil
}

// fill replaces the placeholders, and leaves every other byte as it is.
// The values are those of a rounded design, followed by the ID and the seed.
func (t *template) fill(values []float64) []byte {
	var filled []byte
	done := 0
	for _, p := range t.placeholders {
		filled, done = append(filled, t.text[done:p.from]...), p.to
		switch {
		case p.column < 0:
			filled = append(filled, "{{"...)
		case !p.variable.Ordered():
			filled = append(filled, p.variable.Choices[int(values[p.column])]...)
		default:
			filled = append(filled, p.format.text(values[p.column])...)
		}
	}
	return append(filled, t.text[done:]...)
}
