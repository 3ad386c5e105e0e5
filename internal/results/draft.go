package results

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// finestStep is the most decimals that a person is taken to have set by hand.
const finestStep = 4

// Resolution returns the last decimal place that a variable's column uses, such
// as 0.1, or 0 if its values do not look set by hand.
func (l *Layout) Resolution(variable int) float64 {
	v, j, decimals := l.Problem.Variables[variable], l.x[variable], 0
	for i := range l.sheet.Len() {
		if cell := l.sheet.Cell(i, j); cell.Kind == sheet.Number {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(cell.Number, 'f', -1, 64), ".")
			decimals = max(decimals, len(fraction))
		}
	}
	if v.Kind == moea.Categorical || v.Min == v.Max || decimals > finestStep || max(-v.Min, v.Max) > maxCount {
		return 0
	}
	return math.Pow10(-decimals)
}

// validateInferred checks the problem. A draft's objectives may be still to name.
func (l *Layout) validateInferred(draft bool) error {
	p := l.Problem
	if draft {
		p.Objectives = append(slices.Clone(p.Objectives), moea.Minimize("\x00a"), moea.Minimize("\x00b"))
	}
	return p.Validate()
}
