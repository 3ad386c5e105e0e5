package formula

import "github.com/paretogen/paretogen/moea"

// A Form says how values are written for a program.
type Form struct {
	// Whole says that they can only be integers, and Array that they are a list even if there is one.
	Whole, Array bool
}

// Form returns that of the formula's values, from the variables of its scope and the forms of the outputs that it reads.
func (o *Output) Form(variables []moea.Variable, outputs []Form) Form {
	return o.root.form(variables, outputs)
}

func (t *term) form(variables []moea.Variable, outputs []Form) Form {
	switch {
	case t.output:
		return outputs[t.from]
	case t.op == "variable":
		return Form{Whole: variables[t.column].Whole()}
	case t.op == "constant":
		return Form{Whole: !t.decimal}
	case t.op == "data":
		return Form{Array: len(t.values) > 1}
	}
	form := Form{Whole: true, Array: t.op == "list"}
	for _, part := range t.of {
		own := part.form(variables, outputs)
		form.Whole = form.Whole && own.Whole
		form.Array = form.Array || own.Array && !t.reduces()
	}
	switch t.op {
	case "floor", "ceil", "round":
		form.Whole = true
	case "+", "-", "*", "%", "negate", "abs", "min", "max", "least", "greatest", "sum", "diff", "index", "slice", "list", "if":
	case "^":
		form.Whole = form.Whole && t.of[1].op == "constant" // which is never negative
	default:
		form.Whole = t.kind == truth
	}
	return form
}
