package space

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Kind says which values a variable takes.
type Kind int

// The kinds of variable.
const (
	Continuous  Kind = iota // any number from Min to Max
	Integer                 // the whole numbers from Min to Max
	Categorical             // one of Choices, which have no order
)

// DroppedChoice stands in a stored design for a choice that its variable no longer lists.
// The evaluation's Extra has the choice under the variable's name, until it is listed again.
const DroppedChoice = -1

// maxExactInteger is the size up to which a float64 holds every whole number.
const maxExactInteger = 1 << 53

// A Variable is one input of a problem. In a design, a categorical variable's
// value is the index of its choice. Equal bounds fix a variable.
type Variable struct {
	Name     string
	Kind     Kind
	Min, Max float64
	// Log searches the range by ratios rather than differences. Min must be positive.
	Log bool
	// Step, if positive, allows only Min, Min+Step, Min+2*Step and so on.
	Step float64
	// Values, if set, are the only numbers allowed, in rising order from Min to Max. See [Catalogue].
	Values  []float64
	Choices []string
	// When, if set, says in which designs the variable is present. In the others it
	// has no effect, and a design holds its lowest value or first choice.
	When Rule
	// Given makes the variable a condition. See [Condition].
	Given bool
	// Case and Fidelity make the variable a part of a call's context. See [ByCase] and [Fidelity].
	Case     bool    `json:",omitempty"`
	Fidelity []Level `json:",omitempty"`
	// Array, if set, names the array that the variable is an element of. See [Sized].
	Array string `json:",omitempty"`
	// Was, if set, is the value that the variable had in the stored results that lack it.
	Was *float64
}

// Real returns a continuous variable.
func Real(name string, lower, upper float64) Variable {
	return Variable{Name: name, Min: lower, Max: upper}
}

// LogReal returns a continuous variable that is searched on a log scale.
func LogReal(name string, lower, upper float64) Variable {
	return Variable{Name: name, Min: lower, Max: upper, Log: true}
}

// Int returns an integer variable. Both bounds are included.
func Int(name string, lower, upper int) Variable {
	return Variable{Name: name, Kind: Integer, Min: float64(lower), Max: float64(upper)}
}

// Choice returns a categorical variable.
func Choice(name string, choices ...string) Variable {
	return Variable{Name: name, Kind: Categorical, Choices: choices}
}

// Sized returns so many variables like v, named v[0], v[1] and so on. Formulas and simulators see them as one array.
func Sized(v Variable, size int) []Variable {
	elements := make([]Variable, max(size, 0))
	for i := range elements {
		elements[i] = v
		elements[i].Name = fmt.Sprintf("%s[%d]", v.Name, i)
		elements[i].Array = v.Name
	}
	return elements
}

// Ordered reports whether the variable is a number, rather than a choice.
func (v Variable) Ordered() bool { return v.Kind != Categorical }

// Whole reports whether the variable is an integer.
func (v Variable) Whole() bool { return v.Kind == Integer }

// Bounds returns the least and the greatest number that a design may hold for the variable.
func (v Variable) Bounds() (lower, upper float64) {
	if v.Kind == Categorical {
		return 0, float64(len(v.Choices) - 1)
	}
	return v.Min, v.Max
}

// Value returns x as its user would write it: a string for a choice, an int64
// for an integer and otherwise a float64. It is nil for a DroppedChoice.
func (v Variable) Value(x float64) any {
	switch {
	case v.Kind == Categorical && x == DroppedChoice:
		return nil
	case v.Kind == Categorical:
		return v.Choices[int(x)]
	case v.Kind == Integer && x == math.Trunc(x):
		return int64(x)
	default:
		return x
	}
}

// Parse reverses Value, for a value that may be another variable's: a number may be text, and a choice a number.
// A choice that is not listed gives DroppedChoice. It reports false if the variable needs a number, and the value is none.
func (v Variable) Parse(value any) (x float64, ok bool) {
	if x, is := value.(float64); is && v.Ordered() {
		return x, finite(x)
	}
	text := fmt.Sprint(value)
	x, err := strconv.ParseFloat(text, 64)
	if v.Ordered() {
		return x, err == nil && finite(x)
	}
	at := slices.Index(v.Choices, text)
	if _, isText := value.(string); at < 0 && !isText && err == nil {
		at = slices.IndexFunc(v.Choices, func(choice string) bool {
			own, err := strconv.ParseFloat(choice, 64)
			return err == nil && own == x
		})
	}
	return float64(at), true
}

// Levels returns how many values the variable takes: +Inf for a continuous range.
func (v Variable) Levels() float64 {
	switch {
	case v.Kind == Categorical:
		return float64(len(v.Choices))
	case v.Values != nil:
		return float64(len(v.Values))
	case v.Min == v.Max:
		return 1
	case v.stride() == 0:
		return math.Inf(1)
	default:
		// The slack keeps Max itself when (Max-Min)/Step rounds to just under a whole number.
		return math.Floor((v.Max-v.Min)/v.stride()+1e-9) + 1
	}
}

// stride is the distance between neighbouring values, or 0 for a continuous range.
func (v Variable) stride() float64 {
	if v.Step == 0 && v.Kind == Integer {
		return 1
	}
	return v.Step
}

// Level returns the k-th value, counting from 0, of a variable with finitely many.
func (v Variable) Level(k float64) float64 {
	if v.Kind == Categorical {
		return k
	}
	if v.Values != nil {
		return v.Values[int(k)]
	}
	x := v.Min + k*v.stride()
	if v.Kind == Integer || k == 0 {
		return x
	}
	// Drop rounding dust, so that a simulator reads 0.3 and not 0.30000000000000004.
	decimals := 14 - int(math.Floor(math.Log10(max(math.Abs(v.Min), math.Abs(v.Max)))))
	text := strconv.AppendFloat(make([]byte, 0, 32), x, 'f', max(decimals, 0), 64)
	if clean, err := strconv.ParseFloat(string(text), 64); err == nil {
		x = clean
	}
	return min(x, v.Max) + 0 // adding zero turns -0 into 0
}

// rank reverses Level. It is a fraction for a number between two values, and goes on past the ends.
func (v Variable) rank(x float64) float64 {
	switch {
	case v.Kind == Categorical:
		return x
	case v.Values != nil:
		return catalogueRank(v.Values, x)
	}
	return (x - v.Min) / v.stride()
}

// Nearest returns the allowed value that is nearest to a number.
func (v Variable) Nearest(x float64) float64 {
	switch levels := v.Levels(); {
	case levels == 1:
		return v.Min
	case finite(levels):
		return v.Level(min(max(math.Round(v.rank(x)), 0), levels-1))
	}
	return min(max(x, v.Min), v.Max)
}

// Place returns where x lies in the unit box, which a value past the bounds leaves. Each of
// finitely many values gets a cell of equal width and sits at its centre, so that uniform draws favour none.
func (v Variable) Place(x float64) float64 {
	levels := v.Levels()
	switch {
	case levels == 1:
		return 0.5
	case v.Log:
		return math.Log(x/v.Min) / math.Log(v.Max/v.Min)
	case math.IsInf(levels, 1):
		return (x - v.Min) / (v.Max - v.Min)
	default:
		return (v.rank(x) + 0.5) / levels
	}
}

// fromUnit returns the allowed value nearest to the place u.
func (v Variable) fromUnit(u float64) float64 {
	u = min(max(u, 0), 1)
	levels := v.Levels()
	if !math.IsInf(levels, 1) && !v.Log {
		return v.Level(min(math.Floor(u*levels), levels-1))
	}
	x := v.Min + u*(v.Max-v.Min)
	if v.Log {
		x = v.Min * math.Pow(v.Max/v.Min, u)
	}
	if u == 1 {
		x = v.Max
	}
	return v.Nearest(x)
}

// relax is fromUnit for a number, as if it could lie between its values.
func (v Variable) relax(u float64) float64 {
	switch levels := v.Levels(); {
	case v.Log:
		return v.Min * math.Pow(v.Max/v.Min, u)
	case v.Values != nil:
		return catalogueValue(v.Values, u*levels-0.5)
	case finite(levels):
		return v.Min + (u*levels-0.5)*v.stride()
	}
	return v.Min + u*(v.Max-v.Min)
}

// Check returns an error, naming the variable, unless x is one of its values.
func (v Variable) Check(x float64) error {
	lower, upper := v.Bounds()
	switch {
	case v.Kind == Categorical && x == DroppedChoice:
		return fmt.Errorf("%s %q: the choice is no longer listed", v.Role(), v.Name)
	case v.Values != nil && !slices.Contains(v.Values, x):
		return fmt.Errorf("%s %q: %v is not among its values", v.Role(), v.Name, x)
	case !(x >= lower && x <= upper):
		return fmt.Errorf("%s %q: %v is outside [%v, %v]", v.Role(), v.Name, x, lower, upper)
	case v.Kind != Continuous && x != math.Trunc(x):
		return fmt.Errorf("%s %q: %v is not a whole number", v.Role(), v.Name, x)
	case v.Step > 0 && math.Abs(math.Remainder(x-v.Min, v.Step)) > 1e-6*v.Step+2e-14*max(-v.Min, v.Max):
		return fmt.Errorf("%s %q: %v is not %v plus a multiple of the step %v", v.Role(), v.Name, x, v.Min, v.Step)
	}
	return nil
}

// Role returns "condition" or "variable".
func (v Variable) Role() string {
	if v.Given {
		return "condition"
	}
	return "variable"
}

// Fault returns the field that makes the definition unusable and why, or "", "".
func (v Variable) Fault() (field, why string) {
	if v.Was != nil && (!finite(*v.Was) || v.Kind == Categorical && v.Check(*v.Was) != nil) {
		return "was", fmt.Sprintf("was is %v; give the value that the variable had in the results so far", *v.Was)
	}
	if v.Values != nil {
		if why := v.catalogueFault(); why != "" {
			return "values", why
		}
	}
	switch v.Kind {
	case Categorical:
		return v.choiceFault()
	case Continuous, Integer:
		return v.rangeFault()
	default:
		return "type", fmt.Sprintf("kind %d is unknown", v.Kind)
	}
}

func (v Variable) choiceFault() (field, why string) {
	if len(v.Choices) == 0 {
		return "choices", "there are no choices; list at least one"
	}
	if v.Log || v.Step != 0 || v.Min != 0 || v.Max != 0 {
		return "choices", "a variable with choices takes no min, max, step or log; remove them"
	}
	for i, choice := range v.Choices {
		if slices.Contains(v.Choices[:i], choice) {
			return "choices", fmt.Sprintf("choice %q is listed twice; remove one", choice)
		}
	}
	return "", ""
}

func (v Variable) rangeFault() (field, why string) {
	for _, number := range []struct {
		field string
		value float64
	}{{"min", v.Min}, {"max", v.Max}, {"step", v.Step}} {
		if !finite(number.value) {
			return number.field, fmt.Sprintf("%s is %v; give a finite number", number.field, number.value)
		}
		if v.Kind == Integer && (number.value != math.Trunc(number.value) || math.Abs(number.value) > maxExactInteger) {
			return number.field, fmt.Sprintf("%s is %v; an integer variable needs a whole number of at most 2^53", number.field, number.value)
		}
	}
	switch {
	case len(v.Choices) > 0:
		return "choices", "a numeric variable takes no choices; keep either min and max, or choices"
	case v.Min > v.Max:
		return "min", fmt.Sprintf("min %v is above max %v; swap them", v.Min, v.Max)
	case v.Log && v.Min <= 0:
		return "min", fmt.Sprintf("min is %v; a log scale needs a min above 0", v.Min)
	case !finite(v.Max-v.Min) || v.Log && !finite(v.Max/v.Min):
		return "max", fmt.Sprintf("the range from %v to %v is too wide to compute with; narrow it", v.Min, v.Max)
	case v.Step < 0:
		return "step", fmt.Sprintf("step is %v; give a positive number", v.Step)
	case v.Min < v.Max && v.Levels() == 1:
		return "step", fmt.Sprintf("step %v is wider than the range from %v to %v; give a smaller one", v.Step, v.Min, v.Max)
	}
	return "", ""
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
