package formula

// What a formula plainly says about an array, for those who draw it.

// A Stretch is the part of a named array from From up to, but without, To.
type Stretch struct {
	Name     string
	From, To int
}

// An Extreme is a formula that picks one value from a stretch of an output.
type Extreme struct {
	Stretch
	// Greatest says that no value there lies above the formula's, and Least that none lies below. Both hold of a single element.
	Greatest, Least bool
	// Absolute says that this is so of the values' sizes.
	Absolute bool
}

// Extreme recognises max(a), min(a[2:5]), max(abs(a)) and a[3]. size gives the length of an output.
func (o *Output) Extreme(size func(name string) int) (e Extreme, plain bool) {
	t := o.root
	switch t.op {
	case "index":
		e.Greatest, e.Least = true, true
	case "greatest":
		if e.Greatest, t = true, t.of[0]; t.op == "abs" {
			e.Absolute, t = true, t.of[0]
		}
	case "least":
		e.Least, t = true, t.of[0]
	default:
		return e, false
	}
	e.Stretch, plain = o.stretch(t, size)
	return e, plain && !t.base().isData()
}

// A Comparison sets a stretch of an output against one of data, element by element.
type Comparison struct{ Output, Data Stretch }

// Comparisons finds those that are written a - seen, log(a) - log(seen), log(a / seen) or a / seen - 1, in either order.
func (o *Output) Comparisons(size func(name string) int) (found []Comparison) {
	pair := func(a, b *term) {
		if len(a.of) == 1 && a.op == b.op && a.op != "slice" && a.op != "index" {
			a, b = a.of[0], b.of[0]
		}
		if a.base().isData() {
			a, b = b, a
		}
		output, plain := o.stretch(a, size)
		data, alsoPlain := o.stretch(b, size)
		if plain && alsoPlain && a.base().output && b.base().isData() && output.To-output.From == data.To-data.From {
			found = append(found, Comparison{output, data})
		}
	}
	isOne := func(t *term) bool { return t.op == "constant" && t.constant == 1 }
	o.root.walk(func(t *term) {
		if t.op == "-" {
			pair(t.of[0], t.of[1])
		}
		for k, part := range t.of {
			if part.op == "/" && (t.op == "log" || t.op == "log10" || t.op == "-" && isOne(t.of[1-k])) {
				pair(part.of[0], part.of[1])
			}
		}
	})
	return found
}

func (t *term) isData() bool { return t.op == "data" }

// base returns what a term is a slice or an element of.
func (t *term) base() *term {
	for t.op == "slice" || t.op == "index" {
		t = t.of[0]
	}
	return t
}

// stretch reports whether a term is an output or data, or a part of one as it stands.
func (o *Output) stretch(t *term, size func(name string) int) (_ Stretch, plain bool) {
	switch {
	case t.isData():
		return Stretch{t.source, 0, len(t.values)}, true
	case t.output:
		return Stretch{o.reads[t.from], 0, size(o.reads[t.from])}, true
	case t.op == "slice" || t.op == "index":
		whole, plain := o.stretch(t.of[0], size)
		from, to := t.ends(whole.To - whole.From)
		if t.op == "index" {
			to = from + 1
		}
		return Stretch{whole.Name, whole.From + from, whole.From + to}, plain
	}
	return Stretch{}, false
}
