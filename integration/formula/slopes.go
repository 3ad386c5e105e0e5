package formula

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// slopes differentiates an evaluation in reverse, so that the slopes in all elements cost about as much as the value.
type slopes struct {
	*evaluation
	byX       []float64
	byOutputs [][]float64
}

// pull adds the slopes of a term's values, each times its weight.
func (s slopes) pull(t *term, weights []float64) {
	switch {
	case t.output:
		floats.Add(s.byOutputs[t.from], weights)
	case t.op == "variable":
		s.byX[t.column] += weights[0]
	case t.op == "list":
		for i, element := range t.of {
			s.byX[element.column] += weights[i]
		}
	case t.kind == number:
		for k, part := range t.of {
			if part.kind == number && part.op != "constant" && part.op != "data" {
				s.pull(part, s.weightsOf(t, k, weights))
			}
		}
	}
}

// weightsOf returns those of a term's k-th part.
func (s slopes) weightsOf(t *term, k int, weights []float64) []float64 {
	own := s.take(len(s.values[t.of[k].number]))
	clear(own)
	from, _ := t.ends(len(own))
	switch t.op {
	case "index", "slice":
		copy(own[from:], weights)
	case "diff":
		copy(own[1:], weights)
		floats.Sub(own[:len(weights)], weights)
	case "sum":
		floats.AddConst(weights[0], own)
	case "mean":
		floats.AddConst(weights[0]/float64(len(own)), own)
	case "least", "greatest":
		if at := slices.Index(s.values[t.of[0].number], s.values[t.number][0]); at >= 0 {
			own[at] = weights[0]
		}
	default:
		slope := s.slopeOf(t, k)
		for i, weight := range weights {
			if weight != 0 {
				own[min(i, len(own)-1)] += weight * slope(i)
			}
		}
	}
	return own
}

// slopeOf returns, for an operation by element, the slope of each value in the k-th part's.
func (s slopes) slopeOf(t *term, k int) func(i int) float64 {
	y, a := s.values[t.number], s.values[t.of[0].number]
	if len(t.of) == 1 {
		_, slope := function(t.op)
		return func(i int) float64 { return slope(a[i], y[i]) }
	}
	b := s.values[t.of[1].number]
	either := func(first, second func(i int) float64) func(i int) float64 {
		if k == 0 {
			return first
		}
		return second
	}
	one := func(int) float64 { return 1 }
	switch t.op {
	case "+":
		return one
	case "-":
		return either(one, func(int) float64 { return -1 })
	case "*":
		return either(func(i int) float64 { return element(b, i) }, func(i int) float64 { return element(a, i) })
	case "/":
		return either(func(i int) float64 { return 1 / element(b, i) }, func(i int) float64 { return -y[i] / element(b, i) })
	case "%":
		return either(one, func(i int) float64 { return -math.Trunc(element(a, i) / element(b, i)) })
	case "^":
		return either(
			func(i int) float64 { return element(b, i) * math.Pow(element(a, i), element(b, i)-1) },
			func(i int) float64 { return y[i] * math.Log(element(a, i)) })
	case "if":
		return func(i int) float64 { return verdict(element(a, i) == float64(2-k)).value }
	}
	// In min and max, the first part that has the value gets the slope.
	return func(i int) float64 {
		for earlier, part := range t.of[:k+1] {
			if element(s.values[part.number], i) == y[i] {
				return verdict(earlier == k).value
			}
		}
		return 0
	}
}
