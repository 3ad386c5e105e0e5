package lab

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// agrees reports whether two solutions have one design, and the same value wherever both have one. With whole, held must have all of told's.
func agrees(problem moea.Problem, held, told moea.Solution, whole bool) bool {
	values := measured(problem, held.Outcome)
	for name, value := range measured(problem, told.Outcome) {
		if own, has := values[name]; has && !sameValues(own, value) || !has && whole {
			return false
		}
	}
	return sameValues(held.X, told.X)
}

// coarse is a key that a design shares with its copies from a spreadsheet.
func coarse(x []float64) string {
	var key []byte
	for _, v := range x {
		key = strconv.AppendFloat(key, rounded(v+0, keptDigits), 'e', 1, 64)
	}
	return string(key)
}

// A spreadsheet that saves CSV cuts numbers of longDigits or more down to as few as keptDigits.
const longDigits, keptDigits = 10, 6

// sameValue reports whether two numbers are equal, but for a spreadsheet's cutting of a long one.
func sameValue(a, b float64) bool {
	if a == b {
		return true
	}
	if digits(a) < digits(b) {
		a, b = b, a
	}
	return digits(a) >= longDigits && a != math.Trunc(a) && rounded(a, max(digits(b), keptDigits)) == b
}

func sameValues(a, b []float64) bool { return slices.EqualFunc(a, b, sameValue) }

// digits counts the significant digits in the shortest spelling of x.
func digits(x float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	return max(len(mantissa)-1, 1)
}

func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // it reads whatever it writes
	return x
}

// difference names the first thing in which a told solution differs from a held one, or returns "".
// A value that only one has comes last, since it may be no conflict.
func difference(problem moea.Problem, held, told moea.Solution) string {
	if held.X == nil {
		return "it no longer fits the problem"
	}
	for j, v := range problem.Variables {
		if !sameValue(held.X[j], told.X[j]) {
			return fmt.Sprintf(differs, v.Name, v.Value(told.X[j]), v.Value(held.X[j]))
		}
	}
	if held.Status.Failure() != told.Status.Failure() {
		return fmt.Sprintf(differs, "the status", told.Status, held.Status)
	}
	here, there := measured(problem, told.Outcome), measured(problem, held.Outcome)
	lacking := ""
	for _, name := range problem.MeasuredNames() {
		ours, weHave := here[name]
		theirs, theyHave := there[name]
		if weHave && theyHave && !sameValues(ours, theirs) {
			return describeDifference(name, ours, theirs)
		} else if weHave != theyHave && !told.Status.Failure() && lacking == "" {
			lacking = fmt.Sprintf("only one of the two has %s", name)
		}
	}
	return lacking
}

const differs = "%s is %v here and %v there"

// describeDifference names the first value in which two results for an output differ.
func describeDifference(name string, here, there []float64) string {
	if len(here) != len(there) {
		return fmt.Sprintf(differs, "the length of "+name, len(here), len(there))
	}
	k := 0
	for sameValue(here[k], there[k]) {
		k++
	}
	if len(here) > 1 {
		name = fmt.Sprintf("%s[%d]", name, k)
	}
	return fmt.Sprintf(differs, name, here[k], there[k])
}

// measured returns an outcome's numbers and arrays alike.
func measured(problem moea.Problem, outcome moea.Outcome) map[string][]float64 {
	values := map[string][]float64{}
	for name, value := range problem.Measurements(outcome) {
		values[name] = []float64{value}
	}
	maps.Copy(values, outcome.Arrays)
	return values
}
