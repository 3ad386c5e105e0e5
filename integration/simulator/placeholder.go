package simulator

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// A placeholder is {{name}}, {{name:format}} or, for an array, either of them with |separator.
type placeholder struct {
	from, to int    // its bytes in the template
	source   string // its file, line and text, for messages
	// member has no columns for {{}}.
	member
	format    format
	separator string
}

var elementSyntax = regexp.MustCompile(`^(.+)\[\s*(-?\d+)\s*\]$`)

// find returns the member with a name, or one of its elements. It has no columns if there is none.
func (l *layout) find(name string) (member, error) {
	for _, members := range [][]member{l.members, l.ids} {
		if at := slices.IndexFunc(members, func(m member) bool { return m.name == name }); at >= 0 {
			return members[at], nil
		}
	}
	parts := elementSyntax.FindStringSubmatch(name)
	if parts == nil {
		return member{}, nil
	}
	m, err := l.find(parts[1])
	if m.columns == nil {
		return m, err
	}
	i, _ := strconv.Atoi(parts[2]) // one that is too large comes back as the largest
	if i < 0 {
		i += len(m.columns)
	}
	switch {
	case !m.array:
		return member{}, fmt.Errorf("names an element, but %s is no array; remove the brackets", m.name)
	case i < 0 || i >= len(m.columns):
		return member{}, fmt.Errorf("is out of range, since %s has %d values and positions count from 0", m.name, len(m.columns))
	}
	m.columns, m.array = m.columns[i:i+1], false
	return m, nil
}

// parse is given the placeholder with its braces, and the template's line ending.
func (p *placeholder) parse(match, newline string, l *layout) (err error) {
	if !strings.HasSuffix(match, "}}") {
		return errors.New("is not closed with }}; for two opening braces that are just text, write {{}}")
	}
	text := strings.Trim(match, "{}")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	name, separator, separated := l.cut(text, "|")
	name, given, formatted := l.cut(name, ":")
	if p.member, err = l.find(name); err != nil {
		return err
	}
	switch p.separator = " "; {
	case p.columns == nil:
		return l.unknown(name)
	case separated && !p.array:
		return errors.New("gives a separator to a single value; remove it")
	case separated:
		p.separator = strings.NewReplacer(`\n`, newline, `\t`, "\t").Replace(separator)
	}
	if formatted {
		if p.format, err = parseFormat(strings.TrimSpace(given)); err != nil {
			return err
		}
	} else if !slices.ContainsFunc(p.columns, func(j int) bool { return !l.whole(p.member, j) }) {
		p.format.verb = 'd'
	}
	if p.input != nil {
		return p.checkInput(l)
	}
	for _, j := range p.columns {
		if err := p.checkVariable(l, j, formatted); err != nil {
			return err
		}
	}
	return nil
}

// cut splits a text at the first mark that is no part of the name which starts it.
func (l *layout) cut(text, mark string) (name, after string, found bool) {
	text, within := strings.TrimLeft(text, " \t"), 0
	for _, m := range l.members {
		if strings.HasPrefix(text, m.name) {
			within = max(within, len(m.name))
		}
	}
	rest, after, found := strings.Cut(text[within:], mark)
	return strings.TrimSpace(text[:within] + rest), after, found
}

func (l *layout) unknown(name string) error {
	if strings.Contains(name, "[") && !strings.Contains(name, "]") {
		return errors.New("is a slice; make an input of it, and name that here")
	}
	if parts := elementSyntax.FindStringSubmatch(name); parts != nil {
		name = parts[1]
	}
	names := lists.Map(slices.Concat(l.members, l.ids), func(m member) string { return m.name })
	if _, near := suggest.Nearest(name, names); !near && strings.ContainsAny(name, "+-*/(") {
		return errors.New("names no variable; a placeholder holds no formula, so make an input of it, and name that here")
	}
	return errors.New("names no variable; " + suggest.Fix(name, names))
}

func (p *placeholder) checkVariable(l *layout, j int, formatted bool) error {
	v := l.variables[j]
	switch {
	case !formatted:
		return nil
	case !v.Ordered():
		return errors.New("gives a format to a choice, which is written as it is; remove the format")
	case p.format.verb == 'd' && !v.Whole():
		return errors.New("writes a real variable as a whole number; make it an integer, or give a format such as .0f or .6e")
	case p.format.verb != 'd' && j >= l.designed:
		return errors.New("writes a whole number as a real; give a format such as 10d")
	case j >= l.designed && v.Name != seedName:
		return nil // a count, which has no real bound
	}
	return p.format.fits(v.Min, v.Max)
}

// checkInput tries the format on the sample calls, since an input has no bounds.
func (p *placeholder) checkInput(l *layout) error {
	if p.format.verb == 'd' && !p.input.form.Whole {
		return errors.New("writes a real input as a whole number; put its formula in round(), floor() or ceil(), or give a format such as .6e")
	}
	const digitsWithoutDust = 12
	full := format{verb: 'e', precision: digitsWithoutDust - 1}
	exact, written := map[string]bool{}, map[string]bool{}
	for _, values := range l.samples {
		own := lists.Pick(values, p.columns)
		if err := p.format.fits(own...); err != nil {
			return err
		}
		if p.format.verb != 0 && len(written) < fewestIntervals {
			exact[fmt.Sprint(lists.Map(own, full.round))] = true
			written[fmt.Sprint(lists.Map(own, p.format.round))] = true
		}
	}
	if len(written) < min(len(exact), fewestIntervals) {
		return fmt.Errorf("has too few digits, since it writes %d different values as %d; give a format with more, such as .9e", len(exact), len(written))
	}
	return nil
}

// appendTo writes the placeholder's part of a call's values. An error is the design's failure.
func (p *placeholder) appendTo(text []byte, l *layout, values []float64) ([]byte, error) {
	if p.columns == nil {
		return append(text, "{{"...), nil
	}
	for i, j := range p.columns {
		if i > 0 {
			text = append(text, p.separator...)
		}
		switch {
		case p.input != nil:
			if err := p.format.fits(values[j]); err != nil {
				return nil, fmt.Errorf("%s %w", p.source, err)
			}
			text = append(text, p.format.text(p.format.round(values[j]))...)
		case l.variables[j].Ordered():
			text = append(text, p.format.text(values[j])...)
		default:
			text = append(text, l.variables[j].Choices[int(values[j])]...)
		}
	}
	return text, nil
}
