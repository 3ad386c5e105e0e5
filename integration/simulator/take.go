package simulator

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Take says which of a pattern's matches counts.
type Take string

// The settings of Take. Without one the last match counts, and Config.Notify is told once if the matches differ.
const (
	TakeFirst Take = "first"
	TakeLast  Take = "last"
	TakeMin   Take = "min"
	TakeMax   Take = "max"
	// TakeAll makes an array of the matches. Each may hold several numbers, with spaces between them.
	TakeAll Take = "all"
)

// Takes returns the name of each setting of Take.
func Takes() []string {
	return []string{string(TakeFirst), string(TakeLast), string(TakeMin), string(TakeMax), string(TakeAll)}
}

// needsWholeText reports whether the end of a text is not enough to find the match that counts.
func (t Take) needsWholeText() bool { return t != "" && t != TakeLast }

// choose returns the number that counts among some matches. The least or greatest needs every one
// to be a number, since a case that did not solve may be the worst.
func (t Take) choose(matches []string) (float64, error) {
	switch t {
	case TakeMin, TakeMax:
	case TakeFirst:
		matches = matches[:1]
	default:
		matches = matches[len(matches)-1:]
	}
	values := make([]float64, len(matches))
	for k, match := range matches {
		var finite bool
		if values[k], finite = parseNumber(match); !finite {
			return 0, fmt.Errorf("found %.40q, which is not a finite number", match)
		}
	}
	if t == TakeMax {
		return slices.Max(values), nil
	}
	return slices.Min(values), nil
}

// numbersOf returns all the numbers in some matches.
func numbersOf(matches []string) (values []float64, _ error) {
	for _, match := range matches {
		texts := strings.Fields(match)
		if len(texts) == 0 {
			texts = []string{""}
		}
		for _, text := range texts {
			value, finite := parseNumber(strings.TrimSuffix(text, ","))
			if !finite {
				return nil, fmt.Errorf("found %.40q at position %d, counted from 0, which is not a finite number", text, len(values))
			}
			if values = append(values, value); len(values) > moea.MaxSize {
				return nil, fmt.Errorf("found more than the %d values that an array may have; have the solver write fewer", moea.MaxSize)
			}
		}
	}
	return values, nil
}

// fortranExponent matches a number such as 1.0D+03 or 1.0-100.
var fortranExponent = regexp.MustCompile(`^([-+]?\d*\.\d*)(?:[dD]([-+]?\d+)|([-+]\d{3}))$`)

func parseNumber(text string) (value float64, finite bool) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		value, err = strconv.ParseFloat(fortranExponent.ReplaceAllString(text, "${1}e${2}${3}"), 64)
	}
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// noteDiffering tells the user, once for each output, that the last of several values counts though nobody chose it.
func (e *Evaluator) noteDiffering(p pattern, matches []string, taken float64) {
	if p.Take != "" || e.hasSaid(p.name) {
		return
	}
	differs := func(match string) bool {
		value, finite := parseNumber(match)
		return !finite || value != taken
	}
	if slices.ContainsFunc(matches, differs) {
		e.sayOnce(p.name, fmt.Sprintf("Warning: the pattern for %s matches %d times in one call, with values that differ: %s. The last one counts. "+
			"Choose with `take: first`, `last`, `min` or `max`, as in %[1]s: {pattern: '%[4]s', take: min}. For a curve, `take: all` keeps them as an array.",
			p.name, len(matches), abridged(matches), strings.ReplaceAll(p.Pattern, "'", "''")))
	}
}

// abridged lists the first and the last few matches.
func abridged(matches []string) string {
	const ends, width = 4, 40
	if len(matches) > 2*ends {
		matches = slices.Concat(matches[:ends], []string{"..."}, matches[len(matches)-ends:])
	}
	shown := lists.Map(matches, func(match string) string { return clip(match, width) })
	return strings.Join(shown, ", ")
}
