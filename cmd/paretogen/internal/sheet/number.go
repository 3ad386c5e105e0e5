package sheet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A numeral is the text of a number, split at its marks.
type numeral struct {
	plain string // as strconv reads it, with mark taken for the decimal mark
	// mark is the decimal mark that the text shows or implies, or 0.
	mark byte
	// grouped says that it has marks between thousands; doubtful, that its one mark could be such.
	grouped, doubtful, percent bool
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func otherMark(mark byte) byte { return '.' + ',' - mark }

var (
	typeset = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	// fortran captures the parts of 1.5D+03, and of 1.5-103, whose long exponent takes the letter's place. 2D3 is a label.
	fortran = regexp.MustCompile(`^([+-]?\d*[.,]\d*)(?:[dD]([+-]?\d+)|([+-][1-3]\d\d))$|^([+-]?\d+)[dD]([+-]\d+)$`)
	// thousands captures the whole part and the fraction of a number in groups of three.
	thousands = regexp.MustCompile(`^([+-]?[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?: \d{3})+|(?:'\d{3})+))([.,]\d+)?$`)
)

// scanNumber reports whether the text is a finite number under some convention.
func scanNumber(text string) (n numeral, ok bool) {
	if text == "" || text[0] > '9' && text[0] < 0x80 {
		return n, false
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }) {
		text = typeset.Replace(text)
	}
	if text, n.percent = strings.CutSuffix(text, "%"); n.percent {
		text = strings.TrimSpace(text)
	}
	if n := len(text); strings.ContainsAny(text, "dD") || n > 8 && isDigit(text[n-5]) && (text[n-4] == '+' || text[n-4] == '-') {
		text = fortran.ReplaceAllString(text, "${1}${4}e${2}${3}${5}")
	}
	marks, at := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.' || c == ',':
			marks, at = marks+1, i
		case c == ' ' || c == '\'':
			marks += 2
		case !isDigit(c) && c != '-' && c != '+' && c != 'e' && c != 'E':
			return n, false
		}
	}
	switch n.plain = text; marks {
	case 0:
	case 1:
		n.mark, n.doubtful = text[at], len(text)-at == 4 && at <= 4 && thousands.MatchString(text)
		n.plain = strings.Replace(text, ",", ".", 1)
	default:
		parts := thousands.FindStringSubmatch(text)
		if parts == nil {
			return n, false
		}
		whole, fraction := parts[1], parts[2]
		separator := whole[len(whole)-4]
		n.grouped, n.plain = true, strings.ReplaceAll(whole, string(separator), "")
		if fraction != "" {
			n.mark, n.plain = fraction[0], n.plain+"."+fraction[1:]
		} else if separator == '.' || separator == ',' {
			n.mark = otherMark(separator)
		}
		if n.mark == separator {
			return n, false
		}
	}
	// Only an exponent or a misplaced sign can still be wrong, and parsing is slow.
	if len(n.plain) < 3 || len(n.plain) > 300 || strings.ContainsAny(n.plain[1:], "+-eE") || n.plain[0] > '9' {
		x, err := strconv.ParseFloat(n.plain, 64)
		return n, err == nil && !math.IsInf(x, 0)
	}
	return n, true
}

func isNumber(text string) bool {
	_, ok := scanNumber(text)
	return ok
}

func countNumbers(cells []string) int {
	n := 0
	for _, cell := range cells {
		if isNumber(strings.TrimSpace(cell)) {
			n++
		}
	}
	return n
}

// marks is a set of decimal marks.
type marks uint8

func markSet(mark byte) marks {
	switch mark {
	case '.':
		return 1
	case ',':
		return 2
	}
	return 0
}

// A numberStyle is how one column writes its numbers.
type numberStyle struct {
	numbers, percents int
	// seen holds the decimal marks of the numbers that leave no doubt; grouped, of those with thousands.
	seen, grouped marks
	// decimal and thousands hold the marks that have that meaning in a doubtful number.
	decimal, thousands marks
	imposed            byte
	// inPercent says that the unit is %, so that the sign changes no value.
	inPercent bool
}

// settleNumbers decides what 1,234 and 1.234 mean in each column, from the numbers that leave no doubt.
func (s *Sheet) settleNumbers(imposed byte) {
	s.styles = make([]numberStyle, len(s.Columns))
	var anywhere marks
	for _, r := range s.rows {
		for j, text := range r.cells[:min(len(r.cells), len(s.styles))] {
			if n, ok := scanNumber(text); ok {
				s.styles[j].see(n)
				anywhere |= s.styles[j].seen
			}
		}
	}
	for j := range s.styles {
		style := &s.styles[j]
		if s.delimiter != 0 {
			style.imposed = imposed
		}
		for _, mark := range []byte{'.', ','} {
			own, other := markSet(mark), markSet(otherMark(mark))
			switch {
			case s.delimiter == 0 && mark == '.' && style.seen&other == 0:
				style.decimal |= own // a workbook stores numbers with a point, whatever it shows
			case imposed == mark:
				style.decimal |= own
			case imposed != 0:
				style.thousands |= own
			case style.seen == own, style.seen == 0 && anywhere == own && s.delimiter != 0:
				style.decimal |= own
			case style.seen == other && style.grouped == other:
				style.thousands |= own
			case s.delimiter == 0: // its stored numbers say nothing of how its text was typed
			case style.seen == 0 && anywhere == other && (mark == ',') == (s.delimiter == ','):
				style.thousands |= own
			case style.seen == 0 && mark == '.' && (anywhere == 0 && s.delimiter != ';' || anywhere&own != 0 && s.delimiter == ','):
				style.decimal |= own
			}
		}
	}
}

func (style *numberStyle) see(n numeral) {
	if style.numbers++; n.percent {
		style.percents++
	}
	if !n.doubtful {
		style.seen |= markSet(n.mark)
	}
	if n.grouped {
		style.grouped |= markSet(n.mark)
	}
}

// read returns the value of a numeral in this column, or why it has none.
func (style *numberStyle) read(n numeral) (x float64, fix string) {
	plain, whole := n.plain, ""
	if n.doubtful {
		whole = strings.Replace(plain, ".", "", 1)
	}
	switch mark := markSet(n.mark); {
	case n.percent && !style.inPercent && style.percents < style.numbers:
		return 0, "other numbers in the column have no % sign; write them all in one way"
	case n.doubtful && style.thousands&mark != 0:
		plain = whole
	case n.doubtful && style.decimal&mark == 0:
		return 0, fmt.Sprintf("it could be %s or %s; give --decimal point or --decimal comma, or retype it", plain, whole)
	case style.imposed != 0 && n.mark == otherMark(style.imposed):
		return 0, "its decimal mark is not the one that --decimal gives"
	}
	x, _ = strconv.ParseFloat(plain, 64) // scanNumber has checked it
	if n.percent && !style.inPercent {
		x = movePoint(x, -2)
	}
	return x, ""
}

// movePoint multiplies by a power of ten. Unlike arithmetic, it keeps the digits that were typed.
func movePoint(x float64, places int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', -1, 64)+"e"+strconv.Itoa(places), 64) // it reads whatever it writes
	return x
}

// InPercent says that the unit of column j is %. Then 57% is 57, and so is a workbook's cell that shows 57%.
func (s *Sheet) InPercent(j int) {
	if s.styles[j].inPercent {
		return
	}
	s.styles[j].inPercent = true
	for _, r := range s.rows {
		if x, err := strconv.ParseFloat(r.text(j), 64); err == nil && slices.Contains(r.percents, j) {
			r.cells[j] = strconv.FormatFloat(movePoint(x, 2), 'f', -1, 64)
		}
	}
}
