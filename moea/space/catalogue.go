package space

import (
	"fmt"
	"math"
	"slices"
)

// Catalogue returns a variable that takes only some numbers, such as the sizes in which pipe is sold.
// Unlike choices they have an order, so the search learns from one size about the next. It is an integer if all are whole.
func Catalogue(name string, values ...float64) Variable {
	v := Variable{Name: name, Kind: Integer, Values: append([]float64{}, values...)}
	slices.Sort(v.Values)
	if len(values) > 0 {
		v.Min = v.Values[0]
		v.Max = v.Values[len(values)-1]
	}
	if slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) > maxExactInteger }) {
		v.Kind = Continuous
	}
	return v
}

func (v Variable) catalogueFault() string {
	switch {
	case len(v.Values) == 0:
		return "there are no values; list at least one"
	case v.Kind == Categorical || v.Log || v.Step != 0:
		return "a variable with values takes no choices, step or log; remove them"
	}
	for k, x := range v.Values {
		switch {
		case !finite(x) || v.Kind == Integer && x != math.Trunc(x):
			return fmt.Sprintf("the values hold %v; give finite numbers, and whole ones to an integer variable", x)
		case k > 0 && x == v.Values[k-1]:
			return fmt.Sprintf("the value %v is listed twice; remove one", x)
		}
	}
	if !slices.IsSorted(v.Values) || v.Min != v.Values[0] || v.Max != v.Values[len(v.Values)-1] {
		return "the values must rise from Min to Max; make the variable with Catalogue"
	}
	return ""
}

// catalogueRank returns the position of x among at least two rising values, by linear interpolation.
func catalogueRank(values []float64, x float64) float64 {
	above, _ := slices.BinarySearch(values, x)
	k := min(max(above, 1), len(values)-1)
	return float64(k) - (values[k]-x)/(values[k]-values[k-1])
}

// catalogueValue reverses catalogueRank.
func catalogueValue(values []float64, rank float64) float64 {
	k := min(max(int(math.Ceil(rank)), 1), len(values)-1)
	return values[k] - (float64(k)-rank)*(values[k]-values[k-1])
}
