package sheet

import (
	"regexp"
	"strings"
)

// A Kind says what a cell holds.
type Kind int

// The kinds of cell.
const (
	Empty   Kind = iota
	Missing      // a stand-in for a number, such as NaN, n/a, #DIV/0!, failed or pending
	Number
	List    // several numbers, in a column that Reshape has made
	Unclear // a number that can be read in two ways, such as 1,234
	Date
	Word // any other text
)

// A Cell is a typed value. Number is 0 unless that is its Kind.
type Cell struct {
	Kind   Kind
	Number float64
}

const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

var (
	// A row of stars is Fortran's overflow, and 1.#QNAN and nan(ind) are Microsoft C's.
	missingWord = regexp.MustCompile(`(?i)^([+-]?(nan(\(\w+\))?|inf|infinity|∞|1\.#[a-z]+0*)|n/?a|n\.[ad]\.|<na>|null|none|nil|missing|[-–—?.]+|\*{3,}|#[a-z/0]+[!?]?)$`)
	dateText    = regexp.MustCompile(`(?i)^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(:\d\d)?( [ap]m)?|` +
		`([a-z]+,? )?(\d\d?[-. ]+)?` + month + `[-., ]+\d[\d, ]*|\d\d?-[a-z]{3}|\d+ days?,? \d\d?:\d\d:\d\d(\.\d+)?)([ T]\d\d?:\d\d.*)?$`)
)

func isMissing(text string) bool {
	state, _ := StateOf(text)
	return state >= Pending || missingWord.MatchString(text)
}

// Cell returns the cell in row i and column j.
func (s *Sheet) Cell(i, j int) Cell {
	if column := s.made[j]; column != nil {
		return column[i].Cell
	}
	text := s.Text(i, j)
	if text == "" {
		return Cell{}
	}
	if n, ok := scanNumber(text); ok {
		if x, fix := s.styles[j].read(n); fix == "" {
			return Cell{Number, x}
		}
		return Cell{Kind: Unclear}
	}
	switch {
	case isMissing(text):
		return Cell{Kind: Missing}
	case strings.ContainsAny(text, "0123456789") && dateText.MatchString(text):
		return Cell{Kind: Date}
	}
	return Cell{Kind: Word}
}

// Number returns the number in a cell, or a fault that says why there is none.
func (s *Sheet) Number(i, j int) (float64, error) {
	if column := s.made[j]; column != nil && column[i].Kind == Number {
		return column[i].Number, nil
	}
	n, ok := scanNumber(s.Text(i, j))
	if !ok || s.made[j] != nil {
		return 0, s.Fault(i, j, "give a finite number with no unit, such as 2.5 or 1e-4")
	}
	x, fix := s.styles[j].read(n)
	if fix != "" {
		return 0, s.Fault(i, j, "%s", fix)
	}
	return x, nil
}
