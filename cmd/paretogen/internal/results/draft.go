package results

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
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
			_, fraction, _ := strings.Cut(strconv.FormatFloat(Typed(cell.Number), 'f', -1, 64), ".")
			decimals = max(decimals, len(fraction))
		}
	}
	if !v.Ordered() || v.Min == v.Max || decimals > finestStep || max(-v.Min, v.Max) > maxCount {
		return 0
	}
	return math.Pow10(-decimals)
}

// Typed returns the short number that x misses only by rounding error, such as 0.3 for 0.30000000000000004, or else x.
func Typed(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', finestStep, 64), 64) // it reads whatever it writes
	if math.Abs(short-x) <= 1e-15*math.Abs(x) || float64(float32(short)) == x {
		return short
	}
	return x
}

// validateInferred checks the problem. A draft's objectives may be still to name.
func (l *Layout) validateInferred(draft bool) error {
	p := l.Problem
	if draft {
		p.Objectives = append(slices.Clone(p.Objectives), moea.Minimize("\x00"))
	}
	return p.Validate()
}
