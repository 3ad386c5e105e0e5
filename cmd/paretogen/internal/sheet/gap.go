package sheet

import (
	"fmt"
	"regexp"
	"strings"
)

// adjacentLines matches unless every second line is empty, as it is after doubled line endings.
var adjacentLines = regexp.MustCompile(`[^\n]\n[^\n]`)

// noteBlanks adds the first of each run of blank rows to the gaps.
func (s *Sheet) noteBlanks() {
	for _, r := range s.rows {
		if r.blanks > s.spacing {
			s.gaps = append(s.gaps, r.line-r.blanks+s.spacing)
		}
	}
}

// CheckUnbroken refuses column j if a row that was passed over above row i may stand for a value.
// That matters where a value's position has a meaning, since the later ones would move up.
func (s *Sheet) CheckUnbroken(i, j int) error {
	first := s.Line(i)
	for _, line := range s.gaps {
		first = min(first, line)
	}
	if s.opening.line > 0 && !s.givesUnits(s.opening) {
		first = min(first, s.opening.line)
	}
	if first == s.Line(i) {
		return nil
	}
	return fmt.Errorf("%s: row %d, %s: there is no number, and the column may have no gap; give the value, or remove the row", s.Source, first, s.Label(j))
}

// givesUnits reports whether a row is all dashes, or has a word above some column of numbers.
func (s *Sheet) givesUnits(r row) bool {
	for j, style := range s.styles {
		if style.numbers > 0 && r.text(j) != "" && !isMissing(r.text(j)) {
			return true
		}
	}
	return strings.Trim(strings.Join(r.cells, ""), "-") == ""
}
