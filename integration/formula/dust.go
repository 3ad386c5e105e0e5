package formula

import "math"

// Rounding errors matter only where a result jumps. So arrays are worked out without them, and only such an operation asks for those of its parts.

// rounds reports whether a term makes a whole number.
func (t *term) rounds() bool { return t.op == "floor" || t.op == "ceil" || t.op == "round" }

// jumps reports whether the least error in a term's parts can change its value by much.
func (t *term) jumps() bool {
	return t.rounds() || t.op == "%" || t.op == "<" || t.op == "<=" || t.op == "=="
}

// quantities are the values of a term, each with a bound on its rounding error.
type quantities struct{ values, dust []float64 }

func (q quantities) at(i int) quantity {
	return quantity{value: element(q.values, i), dust: element(q.dust, i)}
}

// careful does an operation on each element as on a single number. Its parts must have been worked out.
func (e *evaluation) careful(t *term) quantities {
	parts := make([]quantities, 0, 3)
	n := 1
	for _, part := range t.of {
		own := e.quantities(part)
		parts = append(parts, own)
		n = max(n, len(own.values))
	}
	result := quantities{e.take(n), e.take(n)}
	for i := range n {
		q := parts[0].at(i)
		switch {
		case math.IsNaN(q.value):
		case t.op == "if":
			q = parts[2-int(q.value)].at(i)
		case len(parts) == 1:
			q = unary(t.op, q)
		default:
			for _, next := range parts[1:] {
				q = binary(t.op, q, next.at(i))
			}
		}
		result.values[i] = q.value
		result.dust[i] = q.dust
	}
	return result
}

// quantities returns those of a term that has been worked out.
func (e *evaluation) quantities(t *term) quantities {
	values := e.values[t.number]
	dust := e.take(len(values))
	switch {
	case t.kind == truth, t.rounds():
		clear(dust)
	case len(t.of) == 0, t.op == "list":
		for i, v := range values {
			dust[i] = given(v).dust
		}
	case t.op == "index", t.op == "slice":
		whole := e.quantities(t.of[0])
		from, _ := t.ends(len(whole.values))
		copy(dust, whole.dust[from:])
	case t.op == "diff":
		whole := e.quantities(t.of[0])
		for i := range dust {
			dust[i] = binary("-", whole.at(i+1), whole.at(i)).dust
		}
	case t.reduces():
		dust[0] = rounded(values[0], sum(e.quantities(t.of[0]).dust)).dust
	default:
		dust = e.careful(t).dust
	}
	return quantities{values, dust}
}
