package formula

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A term is a part of a formula. It is plain data, so that problems can be compared.
type term struct {
	op       string
	kind     kind
	of       []*term
	constant float64
	// decimal says that a constant was not written as an integer.
	decimal bool
	column  int
	// when, if set, says where the variable is present.
	when moea.Rule
	// matches holds, for each choice of one variable, the position of the same text among another's.
	matches []int
	// A comparison is solved if roots holds every value of its one continuous variable, in column, at which its sides meet.
	solved bool
	roots  []float64

	// values holds those of data, and source its name. A slice or an index has its ends in from and to, and its text in source, for messages.
	values   []float64
	from, to int
	source   string
	// output says that a variable is one. Its place among those that the formula reads is then in from.
	output bool
	// several says that the term is sure to be an array, and wide that it holds one or an output.
	several, wide bool
	// number is its place among the formula's terms, if it is no element of a list.
	number int
}

func negation(t *term) *term { return &term{op: "not", kind: truth, of: []*term{t}} }

func conjunction(of ...*term) *term { return &term{op: "and", kind: truth, of: of} }

// walk visits t and all of its parts.
func (t *term) walk(visit func(*term)) {
	visit(t)
	for _, part := range t.of {
		part.walk(visit)
	}
}

// mentions returns the column of each variable in t, as often as it occurs.
func (t *term) mentions() (columns []int) {
	t.walk(func(part *term) {
		if part.op == "variable" {
			columns = append(columns, part.column)
		}
	})
	return columns
}

// columns also lists the variables that decide whether those in t are present.
func (t *term) columns() []int {
	columns := t.mentions()
	t.walk(func(part *term) {
		if when, shows := part.when.(interface{ Columns() []int }); shows {
			columns = append(columns, when.Columns()...)
		}
	})
	return slices.Compact(slices.Sorted(slices.Values(columns)))
}

// A quantity is a value with a bound on its rounding error. Values within that
// of each other count as equal, so 0.1 + 0.2 <= 0.3 holds as it does on paper.
// True is 1, false is 0, and NaN stands for no value.
type quantity struct {
	value, dust float64
	// absent says that there is no value because a variable is absent. Like NULL in SQL, that leaves a condition undecided.
	absent bool
}

// rounding is the relative error of one operation: a float64's, with some to spare.
const rounding = 4e-16

func rounded(value, dust float64) quantity {
	if math.IsInf(value, 0) {
		return quantity{value: math.NaN()}
	}
	if !(dust < math.Inf(1)) {
		dust = 0
	}
	return quantity{value: value, dust: dust + rounding*math.Abs(value)}
}

func given(value float64) quantity {
	if value == math.Trunc(value) {
		return quantity{value: value}
	}
	return rounded(value, 0)
}

func verdict(holds bool) quantity {
	if holds {
		return quantity{value: 1}
	}
	return quantity{}
}

func (t *term) at(x []float64) quantity {
	switch t.op {
	case "constant":
		return given(t.constant)
	case "variable":
		if t.when != nil && !t.when.Holds(x) {
			return quantity{value: math.NaN(), absent: true}
		}
		return given(x[t.column])
	case "list", "data", "slice", "diff", "index", "sum", "mean", "least", "greatest":
		return t.reduced(x)
	}
	a := t.of[0].at(x)
	if len(t.of) == 1 && t.op != "or" && t.op != "and" {
		return unary(t.op, a)
	}
	for _, next := range t.of[1:] {
		switch {
		case a.absent && (t.op == "and" || t.op == "or"):
			if b := next.at(x); b.value == verdict(t.op == "or").value {
				return b
			}
			continue
		case math.IsNaN(a.value), t.op == "and" && a.value == 0, t.op == "or" && a.value == 1:
			return a
		case t.op == "if":
			return t.of[2-int(a.value)].at(x)
		case t.op == "match":
			if b := next.at(x); b.absent {
				return b
			}
			return verdict(a.value >= 0 && t.matches[int(a.value)] >= 0 && float64(t.matches[int(a.value)]) == next.at(x).value)
		}
		a = binary(t.op, a, next.at(x))
	}
	return a
}

func unary(op string, a quantity) quantity {
	if a.absent && op != "unless" {
		return a
	}
	switch op {
	case "not":
		return quantity{value: 1 - a.value}
	case "unless": // like not, but true of a condition without a value
		return verdict(a.value != 1)
	case "negate":
		return quantity{value: -a.value, dust: a.dust}
	case "abs":
		return quantity{value: math.Abs(a.value), dust: a.dust}
	case "floor":
		return quantity{value: math.Floor(a.value + a.dust)}
	case "ceil":
		return quantity{value: math.Ceil(a.value - a.dust)}
	case "round":
		return quantity{value: math.Round(a.value + math.Copysign(a.dust, a.value))}
	case "sqrt":
		if a.value < 0 && a.value >= -a.dust {
			a.value = 0
		}
	}
	f, _ := function(op)
	value := f(a.value)
	return rounded(value, math.Abs(f(a.value+a.dust)-value))
}

func binary(op string, a, b quantity) quantity {
	if math.IsNaN(b.value) {
		return b
	}
	dust := a.dust + b.dust
	switch op {
	case "+":
		return rounded(a.value+b.value, dust)
	case "-":
		return rounded(a.value-b.value, dust)
	case "*":
		return rounded(a.value*b.value, math.Abs(a.value)*b.dust+math.Abs(b.value)*a.dust)
	case "/":
		if math.Abs(b.value) <= b.dust {
			return quantity{value: math.NaN()}
		}
		return rounded(a.value/b.value, (a.dust+math.Abs(a.value/b.value)*b.dust)/math.Abs(b.value))
	case "%":
		if dust = a.dust + math.Abs(a.value/b.value)*b.dust; math.Abs(math.Remainder(a.value, b.value)) <= dust {
			return quantity{}
		}
		return rounded(math.Mod(a.value, b.value), dust)
	case "^":
		value := math.Pow(a.value, b.value)
		return rounded(value, math.Abs(math.Pow(a.value+a.dust, b.value)-value)+math.Abs(math.Pow(a.value, b.value+b.dust)-value))
	case "min":
		return quantity{value: min(a.value, b.value), dust: dust}
	case "max":
		return quantity{value: max(a.value, b.value), dust: dust}
	case "<":
		return verdict(a.value < b.value-dust)
	case "<=":
		return verdict(a.value <= b.value+dust)
	case "==":
		return verdict(math.Abs(a.value-b.value) <= dust)
	default: // and, or: the first operand has not settled it
		return b
	}
}

// distance says how far x is from giving a condition the wanted value.
func (t *term) distance(x []float64, wanted bool) float64 {
	const slight, far = 1e-9, 1e100
	switch t.op {
	case "not":
		return t.of[0].distance(x, !wanted)
	case "unless":
		if t.at(x).value == 1 {
			return 0
		}
		return t.of[0].distance(x, false)
	case "and", "or":
		sum, least := 0.0, math.Inf(1)
		for _, part := range t.of {
			d := part.distance(x, wanted)
			sum, least = sum+d, min(least, d)
		}
		if wanted == (t.op == "and") {
			return sum
		}
		return least
	}
	switch q := t.at(x); {
	case q.absent, q.value == verdict(wanted).value:
		return 0
	case math.IsNaN(q.value):
		return far
	case t.op == "if":
		return t.of[2-int(t.of[0].at(x).value)].distance(x, wanted)
	case t.op == "<" || t.op == "<=" || t.op == "==":
		return slight + min(math.Abs(t.of[0].at(x).value-t.of[1].at(x).value), far)
	default:
		return 1
	}
}
