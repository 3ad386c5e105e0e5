package simulator

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// fieldWidth is the most characters that solvers such as CalculiX read of a number.
const fieldWidth = 20

// realText writes x with all its digits, so that every reader takes it for a real. Without a point,
// Fortran's F20.6 reads 2 as 0.000002, and YAML 1.1 reads 1e-07 as text.
func realText(x float64) string {
	notation := byte('f')
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
		notation = 'e'
	}
	text := strconv.FormatFloat(x, notation, -1, 64)
	switch {
	case strings.Contains(text, "."):
		return text
	case notation == 'e':
		return strings.Replace(text, "e", ".0e", 1)
	default:
		return text + ".0"
	}
}

// A format says how a placeholder writes a number, in the manner of printf.
// The zero value writes as many digits as fit in fieldWidth.
type format struct {
	verb      byte // 'd', 'e', 'E', 'f' or 'g'
	precision int
	flags     string // a sign, zeros and the width, as typed
	width     int
}

var formatSyntax = regexp.MustCompile(`^(\+?0?(\d{0,2}))(?:\.(\d{1,2}))?([deEfg])$`)

func parseFormat(text string) (format, error) {
	parts := formatSyntax.FindStringSubmatch(text)
	if parts == nil {
		return format{}, errors.New("has an unknown format; write one such as .6e, .3f, 12.4e, .8g or 5d")
	}
	f := format{verb: parts[4][0], precision: 6, flags: parts[1]}
	f.width, _ = strconv.Atoi(parts[2]) // 0 if there is none
	if parts[3] != "" {
		f.precision, _ = strconv.Atoi(parts[3])
	}
	switch {
	case f.verb == 'd' && parts[3] != "":
		return f, errors.New("gives decimals to a whole number; remove them, or write f for d")
	case f.verb == 'g' && (f.flags != "" || f.precision == 0):
		return f, errors.New("may only give g a number of digits, as in .8g; for a fixed width, use e or f")
	}
	return f, nil
}

// keepsSameDigits reports whether two formats round alike.
func (f format) keepsSameDigits(other format) bool {
	return strings.EqualFold(string(f.verb), string(other.verb)) && f.precision == other.precision
}

// text writes a number that round has returned.
func (f format) text(x float64) string {
	switch f.verb {
	case 0, 'g':
		return realText(x)
	case 'd':
		return fmt.Sprintf("%"+f.flags+".0f", x+0) // adding zero turns -0 into 0
	default:
		return fmt.Sprintf("%"+f.flags+".*"+string(f.verb), f.precision, x)
	}
}

// fits returns an error, worded to follow a placeholder, if a value is wider than the format.
func (f format) fits(values ...float64) error {
	if f.width == 0 {
		return nil
	}
	for _, x := range values {
		if text := f.text(f.round(x)); len(text) > f.width {
			return fmt.Errorf("is too narrow for the value %s; give it a width of at least %d", text, len(text))
		}
	}
	return nil
}

// round returns the number nearest to x that the format writes in full.
func (f format) round(x float64) float64 {
	to := func(notation byte, precision int) float64 {
		y, _ := strconv.ParseFloat(strconv.FormatFloat(x, notation, precision, 64), 64) // infinite past the range, and so out of bounds
		return y + 0                                                                    // adding zero turns -0 into 0
	}
	switch f.verb {
	case 0:
		y := x
		for digits := 16; len(realText(y)) > fieldWidth; digits-- {
			y = to('g', digits)
		}
		return y
	case 'd':
		return math.Round(x)
	default:
		return to(f.verb, f.precision)
	}
}

// next returns the neighbour, in the direction 1 or -1, of a number that round has returned.
func (f format) next(x, direction float64) float64 {
	for distance := max(math.Abs(x)*0x1p-53, 0x1p-1000); ; distance *= 2 {
		if y := f.round(x + direction*distance); y != x {
			return y
		}
	}
}
