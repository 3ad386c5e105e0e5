package formula

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
)

// An evaluation works a formula out by element. A number is an array of one value, which stands for as many as are needed.
// A search does this some thousand times for each design that it chooses, so the memory is used again.
type evaluation struct {
	x []float64
	// outputs is nil if they are numbers that follow the design in x.
	outputs [][]float64
	// values holds those of each term, by its number.
	values [][]float64
	room   []float64
}

var evaluations = sync.Pool{New: func() any { return new(evaluation) }}

func newEvaluation(x []float64, outputs [][]float64) *evaluation {
	e := evaluations.Get().(*evaluation)
	e.x, e.outputs = x, outputs
	e.room = e.room[:0]
	return e
}

func (e *evaluation) release() {
	clear(e.values)
	e.x, e.outputs = nil, nil
	evaluations.Put(e)
}

// take returns room for n values, which is not cleared.
func (e *evaluation) take(n int) []float64 {
	used := len(e.room)
	if used+n > cap(e.room) {
		e.room = make([]float64, 0, 2*(cap(e.room)+n))
		used = 0
	}
	e.room = e.room[:used+n]
	return e.room[used : used+n : used+n]
}

func (e *evaluation) one(value float64) []float64 {
	values := e.take(1)
	values[0] = value
	return values
}

// spread returns n values, which repeat a number.
func (e *evaluation) spread(values []float64, n int) []float64 {
	if len(values) == n {
		return values
	}
	repeated := e.take(n)
	for filled := copy(repeated, values); filled < n; filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

// of returns the values of a term whose sizes have been checked. Read them only.
func (e *evaluation) of(t *term) []float64 {
	values := e.work(t)
	if t.number >= len(e.values) {
		e.values = append(e.values, make([][]float64, t.number+1-len(e.values))...)
	}
	e.values[t.number] = values
	return values
}

func (e *evaluation) work(t *term) []float64 {
	switch {
	case t.output && e.outputs != nil:
		return e.outputs[t.from]
	case t.op == "constant", t.op == "variable", t.kind == truth && !t.wide:
		return e.one(t.at(e.x).value)
	case t.op == "data":
		return t.values
	case t.op == "list":
		values := e.take(len(t.of))
		for i, element := range t.of {
			values[i] = element.at(e.x).value
		}
		return values
	case t.op == "if":
		return e.choose(t)
	case t.jumps():
		for _, part := range t.of {
			e.of(part)
		}
		return e.careful(t).values
	}
	a := e.of(t.of[0])
	if t.op == "sqrt" && linalg.Min(a) < 0 { // perhaps only by rounding
		return e.careful(t).values
	}
	if len(t.of) == 1 && t.op != "or" && t.op != "and" {
		return e.unary(t, a)
	}
	for _, next := range t.of[1:] {
		a = e.binary(t.op, a, e.of(next))
	}
	return a
}

func (e *evaluation) choose(t *term) []float64 {
	condition, then, otherwise := e.of(t.of[0]), e.of(t.of[1]), e.of(t.of[2])
	values := e.take(max(len(condition), len(then), len(otherwise)))
	for i := range values {
		switch element(condition, i) {
		case 1:
			values[i] = element(then, i)
		case 0:
			values[i] = element(otherwise, i)
		default:
			values[i] = math.NaN()
		}
	}
	return values
}

// element returns the i-th value of an array, or a number.
func element(values []float64, i int) float64 { return values[min(i, len(values)-1)] }

func (e *evaluation) unary(t *term, a []float64) []float64 {
	from, to := t.ends(len(a))
	switch t.op {
	case "index":
		return a[from : from+1]
	case "slice":
		return a[from:to]
	case "diff":
		return floats.SubTo(e.take(len(a)-1), a[1:], a[:len(a)-1])
	case "sum":
		return e.one(sum(a))
	case "mean":
		return e.one(sum(a) / float64(len(a)))
	case "least":
		return e.one(linalg.Min(a))
	case "greatest":
		return e.one(linalg.Max(a))
	}
	values := e.take(len(a))
	if t.op == "abs" {
		linalg.Abs(values, a)
		return values
	}
	f, _ := function(t.op)
	for i, v := range a {
		values[i] = f(v)
	}
	return values
}

// sum adds in an order that is the same on every machine, and for every place in memory.
func sum(values []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a += values[0]
		b += values[1]
		c += values[2]
		d += values[3]
	}
	for _, v := range values {
		a += v
	}
	return a + b + c + d
}

func (e *evaluation) binary(op string, a, b []float64) []float64 {
	n := max(len(a), len(b))
	values := e.take(n)
	if op == "^" && slices.Equal(b, []float64{2}) {
		return floats.MulTo(values, a, a)
	}
	a, b = e.spread(a, n), e.spread(b, n)
	switch op {
	case "+":
		return floats.AddTo(values, a, b)
	case "-":
		return floats.SubTo(values, a, b)
	case "*":
		return floats.MulTo(values, a, b)
	case "/":
		return floats.DivTo(values, a, b)
	}
	for i := range values {
		values[i] = operate(op, a[i], b[i])
	}
	return values
}

// operate returns one element of an operation that has no loop of its own.
func operate(op string, a, b float64) float64 {
	switch {
	case op == "^":
		return math.Pow(a, b)
	case math.IsNaN(a), op == "and" && a == 0, op == "or" && a == 1:
		return a
	}
	return binary(op, quantity{value: a}, quantity{value: b}).value
}

// function returns one of one number, and its slope, given both that number and the result.
func function(op string) (value func(float64) float64, slope func(a, y float64) float64) {
	flat := func(_, _ float64) float64 { return 0 }
	switch op {
	case "not":
		return func(a float64) float64 { return 1 - a }, flat
	case "negate":
		return func(a float64) float64 { return -a }, func(_, _ float64) float64 { return -1 }
	case "abs":
		return math.Abs, func(a, _ float64) float64 { return math.Copysign(1, a) }
	case "floor", "ceil", "round":
		return nil, flat // the value depends on the rounding error too
	case "sqrt":
		return math.Sqrt, func(_, y float64) float64 { return 0.5 / y }
	case "exp":
		return math.Exp, func(_, y float64) float64 { return y }
	case "log":
		return math.Log, func(a, _ float64) float64 { return 1 / a }
	case "log10":
		return math.Log10, func(a, _ float64) float64 { return 1 / (a * math.Ln10) }
	case "sin":
		return math.Sin, func(a, _ float64) float64 { return math.Cos(a) }
	case "cos":
		return math.Cos, func(a, _ float64) float64 { return -math.Sin(a) }
	}
	return math.Tan, func(_, y float64) float64 { return 1 + y*y }
}
