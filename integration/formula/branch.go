package formula

import "slices"

// mostBranches bounds the branches of a formula, which conditions within conditions could multiply.
const mostBranches = maxTerms

// branches returns a condition for each alternative by which t can have the wanted value, or none if it
// offers no choice. Independent alternatives are listed side by side, and not in every combination.
func (t *term) branches(wanted bool) (all []*term) {
	switch {
	case t.op == "not":
		return t.of[0].branches(!wanted)
	case t.op == "and" && wanted, t.op == "or" && !wanted:
		for _, part := range t.of {
			all = append(all, part.branches(wanted)...)
		}
	case t.op == "and", t.op == "or":
		all = alternatives(t.operands(wanted))
	case t.op == "if":
		condition := t.of[0]
		all = alternatives([]*term{conjunction(condition, t.of[1].being(wanted)), conjunction(negation(condition), t.of[2].being(wanted))})
	case t.op == "==" && t.of[0].kind == truth:
		a, b := t.of[0], t.of[1]
		all = alternatives([]*term{conjunction(a, b.being(wanted)), conjunction(negation(a), b.being(!wanted))})
	case t.op == "==" && wanted && len(t.roots) > 1:
		for _, root := range t.roots {
			sides := []*term{{op: "variable", kind: number, column: t.column}, {op: "constant", kind: number, constant: root}}
			all = append(all, conjunction(t, &term{op: "==", kind: truth, of: sides}))
		}
	default: // a comparison, whose sides may hold conditions
		t.walk(func(part *term) {
			if part.op == "if" && part.kind == number && !part.of[0].several {
				all = append(all, conjunction(t.being(wanted), part.of[0]), conjunction(t.being(wanted), negation(part.of[0])))
			}
		})
	}
	return all[:min(len(all), mostBranches)]
}

// being returns the condition that t has the wanted value.
func (t *term) being(wanted bool) *term {
	if wanted {
		return t
	}
	return negation(t)
}

// operands returns the conditions of which any one gives t the wanted value.
func (t *term) operands(wanted bool) (all []*term) {
	if t.op == "not" {
		return t.of[0].operands(!wanted)
	}
	if t.op == "or" && wanted || t.op == "and" && !wanted {
		for _, part := range t.of {
			all = append(all, part.operands(wanted)...)
		}
		return all
	}
	return []*term{t.being(wanted)}
}

// alternatives returns the branches of "one of these holds". That of an equation leaves out what
// the others allow: in coat == "paint" or depth == 0, the designs to look for are the unpainted ones.
func alternatives(options []*term) (all []*term) {
	equations := make([][]int, len(options))
	for i, option := range options {
		equations[i] = option.pinned()
	}
	for i, option := range options {
		given := []*term{option}
		for k, other := range options {
			if equations[i] != nil && !slices.Equal(equations[i], equations[k]) {
				given = append(given, &term{op: "unless", kind: truth, of: []*term{other}})
			}
		}
		inner := option.branches(true)
		if len(inner) == 0 {
			all = append(all, conjunction(given...))
		}
		for _, branch := range inner {
			all = append(all, conjunction(append(slices.Clip(given), branch)...))
		}
	}
	return all
}

// pinned returns the continuous variables that t has equations for.
func (t *term) pinned() (columns []int) {
	t.walk(func(part *term) {
		if part.op == "==" && len(part.roots) > 0 {
			columns = append(columns, part.column)
		}
	})
	slices.Sort(columns)
	return slices.Compact(columns)
}
