package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// headerDepth is how many rows may hold the header.
const headerDepth = 100

// Tidy returns a name with single spaces between its words, and none that are invisible.
func Tidy(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '\u200b' || r == '\ufeff' {
			return -1
		}
		return r
	}, name)
	return norm.NFC.String(strings.Join(strings.Fields(name), " "))
}

// Fold returns the same text for names that differ only in case, width, spacing, or a space for an underscore.
func Fold(name string) string {
	return strings.ToLower(Tidy(strings.ReplaceAll(width.Fold.String(name), "_", " ")))
}

// columnName also drops the comment sign that NumPy and gnuplot put before a header.
func columnName(cell string, j int) string {
	if j == 0 {
		cell = strings.TrimPrefix(cell, "# ")
	}
	return Tidy(cell)
}

// findHeader returns the row with the most expected names, or failing that the
// first of the widest rows of words. It returns -1 if there is neither.
func findHeader(rows []row, names []string) (at, matches int) {
	expected := map[string]bool{}
	for _, name := range names {
		expected[Fold(name)] = true
	}
	at = -1
	widest := 0
	for i, r := range rows[:min(len(rows), headerDepth)] {
		found := map[string]bool{}
		for j, cell := range r.cells {
			if name := Fold(columnName(cell, j)); name != "" && expected[name] {
				found[name] = true
			}
		}
		n := filled(r.cells)
		if len(found) > matches || len(found) == matches && n > widest && countNumbers(r.cells) == 0 {
			at, matches, widest = i, len(found), n
		}
	}
	return at, matches
}

func anyNumber(rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return countNumbers(r.cells) > 0 })
}

// arrange divides the rows into a title, a header, remarks and data.
func (s *Sheet) arrange(names []string) error {
	if len(s.rows) == 0 {
		return errors.New("it is empty; it needs a header row of names, then rows of values")
	}
	at, _ := findHeader(s.rows, names)
	if at < 0 {
		return fmt.Errorf("row %d holds numbers where names should be; add a header row that names each column", s.rows[0].line)
	}
	header := s.rows[at]
	header.cells = s.lineUp(header.cells, s.rows[at+1:])
	for _, r := range s.rows[:at] {
		if numbers := countNumbers(r.cells); numbers >= 2 && 2*numbers > filled(header.cells) {
			return fmt.Errorf("row %d looks like data, but is above the header in row %d; move the header up, or remove the row", r.line, header.line)
		}
	}
	seen, named := map[string]int{}, 0
	for j, cell := range header.cells {
		name := columnName(cell, j)
		if first, repeated := seen[name]; repeated {
			return fmt.Errorf("row %d: columns %d and %d are both called %.60q; rename or remove one", header.line, first+1, j+1, name)
		}
		if s.Columns = append(s.Columns, name); name != "" {
			seen[name], named = j, j+1
		}
	}
	s.rows = s.rows[at+1:]
	s.noteBlanks()
	if s.dropRemarks(header); s.delimiter == ' ' {
		return s.checkSpaced(header)
	}
	for _, r := range s.rows {
		for j := named; j < len(r.cells); j++ {
			if r.cells[j] == "" {
				continue
			}
			// In a text file, a stray delimiter may have pushed this cell out of its column.
			if s.delimiter != 0 && (j >= len(header.cells) || isNumber(r.cells[j])) {
				return fmt.Errorf("row %d, column %d: %.40q is beyond the %d columns that row %d names; "+
					"name the column, or put quotes around a cell that holds %q", r.line, j+1, r.cells[j], named, header.line, string(s.delimiter))
			}
			for len(s.Columns) <= j {
				s.Columns = append(s.Columns, "")
			}
		}
	}
	return nil
}

var summaryLabel = regexp.MustCompile(`(?i)^(grand total|totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|std|st\.? ?dev|count):?$`)

// dropRemarks removes the rows that are about the table rather than in it, and notes them.
func (s *Sheet) dropRemarks(header row) {
	reasons := []string{"units or a second header", "the header again", "a remark, not data", "a summary of the other rows"}
	dropped := make([][]int, len(reasons))
	drop := func(r row, reason int) bool {
		dropped[reason] = append(dropped[reason], r.line)
		return true
	}
	sameName := func(a, b string) bool { return Fold(a) == Fold(b) }
	hasData, position := anyNumber(s.rows), 0
	s.rows = slices.DeleteFunc(s.rows, func(r row) bool {
		position++
		switch {
		case s.delimiter == ' ' && r.cells[0] == "#" && !slices.EqualFunc(r.cells, header.cells, sameName):
			return drop(r, 2)
		case !hasData || slices.ContainsFunc(r.cells, isNumber) || slices.ContainsFunc(r.cells, listsNumbers) || onlyMissing(r.cells):
			return false
		case slices.EqualFunc(r.cells, header.cells, sameName):
			return drop(r, 1)
		case strings.HasPrefix(r.cells[0], "# "):
			return drop(r, 2)
		case filled(r.cells) == 1 && filled(header.cells) > 2:
			if position == 1 {
				s.opening = r
			} else {
				s.gaps = append(s.gaps, r.line)
			}
			return drop(r, 2)
		case position == 1 && filled(header.cells) > 1 && !slices.ContainsFunc(r.cells, startsWithDigit) && !slices.ContainsFunc(r.cells, saysOutcome):
			s.subheader = r
			s.opening = r
			return drop(r, 0)
		case s.delimiter == ' ' && len(r.cells) != len(header.cells) && !slices.ContainsFunc(r.cells, isMissing):
			return drop(r, 2)
		}
		return false
	})
	for len(s.rows) > 1 && s.endsInSummary() {
		drop(s.rows[len(s.rows)-1], 3)
		s.rows = s.rows[:len(s.rows)-1]
	}
	for reason, lines := range dropped {
		if slices.Sort(lines); len(lines) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("Passed over %s: %s.", Lines(lines), reasons[reason]))
		}
	}
}

// onlyMissing reports whether a row has nothing but words such as NaN, and so is data that failed.
func onlyMissing(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return cell != "" && (!isMissing(cell) || strings.Trim(cell, "-") == "")
	})
}

// saysOutcome reports whether a cell has a word such as failed or pending, as a row of units does not.
func saysOutcome(text string) bool {
	state, _ := StateOf(text)
	return state >= Pending
}

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// endsInSummary reports whether the last row starts with a word such as Total,
// which no other row has there: "max" may also be a choice.
func (s *Sheet) endsInSummary() bool {
	others, last := s.rows[:len(s.rows)-1], s.rows[len(s.rows)-1]
	j := slices.IndexFunc(last.cells, func(cell string) bool { return cell != "" })
	return summaryLabel.MatchString(last.cells[j]) && !summaryLabel.MatchString(others[0].text(j)) &&
		!slices.ContainsFunc(others, func(r row) bool { return r.text(j) == last.cells[j] }) && !missesExtreme(last, j, others)
}

// missesExtreme reports whether a row that has Min or Max in column j is passed by another row, and so is a design with that choice.
func missesExtreme(last row, j int, others []row) bool {
	sign := map[string]float64{"min": -1, "max": 1}[strings.ToLower(last.cells[j][:3])]
	for _, r := range others {
		if isNumber(r.text(j)) || summaryLabel.MatchString(r.text(j)) {
			continue
		}
		for k, text := range last.cells {
			if sign*(roughValue(r.text(k))-roughValue(text)) > 0 {
				return true
			}
		}
	}
	return false
}

// roughValue reads a number before its column's decimal mark is settled. It is NaN for other text, and where that mark matters.
func roughValue(text string) float64 {
	n, ok := scanNumber(text)
	x, err := strconv.ParseFloat(n.plain, 64)
	if !ok || err != nil || n.doubtful {
		return math.NaN()
	}
	return x
}

// Find returns the column of each name, or -1. A name is matched exactly if
// possible, and otherwise as Fold has it. No column serves two names.
func (s *Sheet) Find(names ...string) ([]int, error) {
	columns := make([]int, len(names))
	exact, taken := map[string]int{}, map[int]bool{}
	for j, name := range s.Columns {
		exact[name] = j + 1
	}
	for k, name := range names {
		if columns[k] = exact[name] - 1; name == "" {
			columns[k] = -1
		}
		taken[columns[k]] = true
	}
	folded := map[string][]int{}
	for j, name := range s.Columns {
		if !taken[j] && name != "" {
			folded[Fold(name)] = append(folded[Fold(name)], j)
		}
	}
	meant := map[int]string{}
	for k, name := range names {
		like := folded[Fold(name)]
		switch {
		case columns[k] >= 0 || len(like) == 0:
		case len(like) > 1:
			return nil, fmt.Errorf("%s: %q could mean %s or %s; rename one", s.Source, name, s.Label(like[0]), s.Label(like[1]))
		case meant[like[0]] != "" && meant[like[0]] != name:
			return nil, fmt.Errorf("%s: %s could mean %q or %q; rename it", s.Source, s.Label(like[0]), meant[like[0]], name)
		default:
			columns[k], meant[like[0]] = like[0], name
		}
	}
	return columns, nil
}
