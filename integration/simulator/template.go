package simulator

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// placeholderSyntax matches {{name}}, {{name:format}}, and an opening that is never closed.
var placeholderSyntax = regexp.MustCompile(`\{\{([^{}\r\n]*)(\}\}|\}|[\r\n]|$)`)

// A template is a file with placeholders.
type template struct {
	text         []byte
	placeholders []placeholder
}

// parseTemplate refuses a template that would leave a placeholder as it is, or that has none.
func parseTemplate(path string, text []byte, l *layout) (*template, error) {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	t, line, counted := &template{text: text}, 1, 0
	for _, at := range placeholderSyntax.FindAllIndex(text, -1) {
		match := string(text[at[0]:at[1]])
		line, counted = line+bytes.Count(text[counted:at[0]], []byte("\n")), at[0]
		p := placeholder{from: at[0], to: at[1], source: fmt.Sprintf("%s:%d: %.60s", path, line, strings.TrimSpace(match))}
		if err := p.parse(match, newline, l); err != nil {
			return nil, fmt.Errorf("%s %w", p.source, err)
		}
		t.placeholders = append(t.placeholders, p)
	}
	if len(t.placeholders) == 0 {
		return nil, fmt.Errorf("the template %s has no placeholder such as {{%s}}; add one and save it as UTF-8, or take it off the list", path, l.members[0].name)
	}
	return t, nil
}

// roundingOf returns the rounding that the templates need. A design has one value for
// each variable, so all formats of a real one must keep the same digits.
func roundingOf(problem moea.Problem, templates []*template) (rounding, error) {
	r, first := rounding{problem, map[int]format{}}, map[int]placeholder{}
	for _, t := range templates {
		for _, p := range t.placeholders {
			for _, j := range p.columns {
				if j >= len(problem.Variables) || !problem.Variables[j].Ordered() || p.format.verb == 'd' {
					continue
				}
				switch earlier := first[j]; {
				case earlier.format.verb == 0:
					first[j], r.formats[j] = p, p.format
				case p.format.verb != 0 && !p.format.keepsSameDigits(earlier.format):
					return r, fmt.Errorf("%s and %s would give the solver two values of one variable; give both the same digits", earlier.source, p.source)
				}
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

// fill replaces the placeholders by the values of a call whose design is rounded, and leaves every other byte as it is.
func (t *template) fill(l *layout, values []float64) (filled []byte, err error) {
	done := 0
	for _, p := range t.placeholders {
		if filled, err = p.appendTo(append(filled, t.text[done:p.from]...), l, values); err != nil {
			return nil, err
		}
		done = p.to
	}
	return append(filled, t.text[done:]...), nil
}
