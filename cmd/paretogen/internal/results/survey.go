package results

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

const (
	maxChoices = 1000
	// Whole numbers beyond maxCount are magnitudes, such as 2e11 Pa, rather than counts.
	maxCount = 1e9
	// A run of fewer consecutive numbers is likely enough by chance, and one of
	// surelyCounter from 0 or 1 is hardly anything but a row number.
	likelyCounter, surelyCounter = 5, 20
)

// A survey sums up the values in one column.
type survey struct {
	*Layout
	j int
	// count and first give, for each kind of cell, how many there are and the row of the first.
	count, first map[sheet.Kind]int
	numbers      []float64
	// fraction is the row of the first number that is not whole, or -1.
	fraction int
	// texts counts the spellings in the column. It stops growing once they are too many for choices.
	texts map[string]int
}

func (l *Layout) survey(j int) *survey {
	s := &survey{Layout: l, j: j, count: map[sheet.Kind]int{}, first: map[sheet.Kind]int{}, fraction: -1, texts: map[string]int{}}
	for i := range l.sheet.Len() {
		cell := l.sheet.Cell(i, j)
		if s.count[cell.Kind]++; s.count[cell.Kind] == 1 {
			s.first[cell.Kind] = i
		}
		if cell.Kind == sheet.Number {
			if s.numbers = append(s.numbers, cell.Number); s.fraction < 0 && cell.Number != math.Trunc(cell.Number) {
				s.fraction = i
			}
		}
		if cell.Kind != sheet.Empty && len(s.texts) <= maxChoices {
			s.texts[sheet.Tidy(l.sheet.Text(i, j))]++
		}
	}
	return s
}

var counterName = regexp.MustCompile(`^(#|no\.?|nr\.?|number|idx|index|level 0|row|row\.?names?|name|label|unnamed: [\d.]+|\.\.\.\d+|rank|gen|generation|iter|iteration|` +
	`(run|trial|eval|evaluation|experiment|sample|design|case|solution|point|job|individual|test|row) ?(id|#|no\.?|nr\.?|number|index)?|.* id)$`)

// infer decides whether the column is a variable, and of which kind.
func (s *survey) infer() (v moea.Variable, role Role, remark string, err error) {
	numbers, words := s.count[sheet.Number]+s.count[sheet.Unclear], s.count[sheet.Word]+s.count[sheet.Date]
	numbering := !s.exported && s.fraction < 0 && counterName.MatchString(sheet.Fold(s.sheet.Columns[s.j]))
	switch {
	case numbers+words == 0:
		return v, Extra, "holds no values", nil
	case s.sheet.Columns[s.j] == "" && s.fraction < 0:
		return v, Extra, "has no name", nil
	case numbering && numbers > 0:
		return v, Extra, "numbers the rows, by its name", nil
	case s.sheet.Columns[s.j] == "":
		return v, role, "", s.sheet.Fault(s.fraction, s.j, "the column has no name; give it one, or leave it out with --ignore %q", s.sheet.Label(s.j))
	case s.count[sheet.Date] > numbers+s.count[sheet.Word] && !s.exported:
		return v, Extra, "dates or times", nil
	case words == 0:
		return s.inferNumeric()
	case numbers > 0 && !s.exportedChoices():
		return v, role, "", s.mixed(numbers, words)
	}
	if i := s.quantities(); i >= 0 && !s.exported {
		return v, role, "", s.sheet.Fault(i, s.j, "it looks like a number with a unit; move the unit to the header, or name the column in --choices or --ignore")
	}
	cells := s.sheet.Len() - s.count[sheet.Empty]
	switch distinct := len(s.texts); {
	case distinct > maxChoices, !s.exported && (distinct == cells && cells >= 4 || distinct > max(20, cells/2)):
		return v, Extra, "labels or notes: its text seldom repeats", nil
	case 2*cells < s.sheet.Len():
		return v, Extra, "notes: it is mostly empty", nil
	}
	v, err = s.as(moea.Categorical)
	if merged := len(s.texts) - len(v.Choices); merged > 0 {
		remark = "spellings that differ only in case or a full stop are one choice"
	} else if numbers > 0 {
		remark = "its numbers are choices too"
	}
	return v, Variable, remark, err
}

func (s *survey) inferNumeric() (v moea.Variable, role Role, remark string, err error) {
	if v, err = s.as(moea.Continuous); err != nil || s.fraction >= 0 || max(-v.Min, v.Max) > maxCount {
		return v, Variable, "", err
	}
	v.Kind = moea.Integer
	n := len(s.numbers)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(s.numbers))))
	consecutive := distinct == n && v.Max-v.Min == float64(n-1)
	switch {
	case s.exported || n < likelyCounter || distinct < n:
	case consecutive && n >= surelyCounter && v.Min <= 1 && v.Min >= 0:
		return v, Extra, fmt.Sprintf("numbers the rows from %v to %v", v.Min, v.Max), nil
	case consecutive:
		return v, role, "", fmt.Errorf("%s: %s holds each number from %v to %v once, as a row number would; name it in --ignore if it is one, or in --integer if it is a variable",
			s.sheet.Source, s.sheet.Label(s.j), v.Min, v.Max)
	case s.j == 0 && n >= surelyCounter && slices.IsSorted(s.numbers):
		return v, role, "", fmt.Errorf("%s: %s rises from row to row in whole numbers, as an id would; name it in --ignore if it is one, or in --integer or --real if it is a variable",
			s.sheet.Source, s.sheet.Label(s.j))
	default:
		return v, Variable, "no value repeats: if it is an id, use --ignore", nil
	}
	return v, Variable, "", nil
}

// conditionKind returns the kind of a condition that has been given none. A load that happens to be whole in every row may still be asked for in between.
func (s *survey) conditionKind() moea.Kind {
	if s.count[sheet.Word] > s.count[sheet.Number]+s.count[sheet.Unclear] {
		return moea.Categorical
	}
	return moea.Continuous
}

// exportedChoices reports whether the words among an export's numbers are too many to be slips.
func (s *survey) exportedChoices() bool {
	words := s.count[sheet.Word]
	return s.exported && words >= 3 && 5*words >= s.sheet.Len() && 2*len(s.texts) <= s.sheet.Len()
}

// mixed points at the first cell of the rarer kind.
func (s *survey) mixed(numbers, words int) error {
	const fix = "correct the cell, or name the column in --choices or --ignore"
	if words <= numbers {
		return s.sheet.Fault(s.firstOf(sheet.Word, sheet.Date), s.j, "most of the column is numbers; "+fix)
	}
	return s.sheet.Fault(s.firstOf(sheet.Number, sheet.Unclear), s.j, "most of the column is text; "+fix)
}

// firstOf returns the first row with one of these kinds of cell, or -1.
func (s *survey) firstOf(kinds ...sheet.Kind) int {
	first := -1
	for _, kind := range kinds {
		if i, found := s.first[kind]; found && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}

// quantity matches a number with a currency before it or a unit after it, or in an accountant's brackets.
var quantity = regexp.MustCompile(`^([-+−]?\p{Sc} ?|[A-Z]{3} |\(|')?[-+−]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?( ?[^\d\s]\D{0,9}\d?)?$`)

// quantities returns the row of the first word if the words are all numbers
// dressed in the same way, and otherwise -1.
func (s *survey) quantities() int {
	dress, dressed := map[string]bool{}, 0
	for text := range s.texts {
		if parts := quantity.FindStringSubmatch(text); parts != nil {
			dress[strings.TrimLeft(parts[1], "-+−")+parts[2]] = true
			dressed++
		}
	}
	// Fewer dresses than values tells "2 mm, 3 mm, 1 cm" from "2B, 4H".
	if 2*dressed > len(s.texts) && len(dress) < dressed {
		return s.firstOf(sheet.Word)
	}
	return -1
}

// as returns the variable of a given kind that just covers the column's values.
func (s *survey) as(kind moea.Kind) (moea.Variable, error) {
	label := s.sheet.Source + ": " + s.sheet.Label(s.j)
	if kind == moea.Categorical {
		if len(s.texts) > maxChoices {
			return moea.Variable{}, fmt.Errorf("%s has more than %d different values, which is the limit for choices", label, maxChoices)
		}
		return moea.Choice("", s.choices()...), nil
	}
	if i := s.firstOf(sheet.Unclear, sheet.Word, sheet.Date); i >= 0 {
		_, err := s.sheet.Number(i, s.j)
		return moea.Variable{}, err
	}
	switch {
	case len(s.numbers) == 0:
		return moea.Variable{}, fmt.Errorf("%s holds no numbers; fill it in, or name it in --ignore", label)
	case kind == moea.Integer && s.fraction >= 0:
		return moea.Variable{}, s.sheet.Fault(s.fraction, s.j, "--integer needs whole numbers")
	}
	return moea.Variable{Kind: kind, Min: slices.Min(s.numbers), Max: slices.Max(s.numbers)}, nil
}

// choiceKey is the same for the ways in which a person may type one choice.
func choiceKey(text string) string { return strings.TrimSuffix(sheet.Fold(text), ".") }

// choices lists the texts in alphabetical order. Of those that a person may
// have typed for the same thing, the commonest stands for all.
func (s *survey) choices() []string {
	texts := slices.SortedFunc(maps.Keys(s.texts), func(a, b string) int { return cmp.Or(s.texts[b]-s.texts[a], cmp.Compare(a, b)) })
	seen := map[string]bool{}
	texts = slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[choiceKey(text)]
		seen[choiceKey(text)] = true
		return repeated && !s.exported
	})
	slices.Sort(texts)
	return texts
}
