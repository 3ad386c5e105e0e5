package linalg

import "math"

// Shapes is an additive Matérn 3/2 kernel of points near the unit box:
//
//	Σ_j Weight_j (1 + s_j) exp(-s_j),  with s_j = Rate_j |q_j - x_j|.
//
// exp(-|a - b|) is the lesser of exp(a) exp(-b) and exp(-a) exp(b), so the
// exponentials are taken once per point and not once per pair. One point of a
// pair is prepared as a probe, and the other as part of a table of PanelWidth
// points. Both hold the scaled values a, then exp(a), then exp(-a).
//
// Functions of probes and tables take one probe with many tables, or many probes
// with one table. Their values, or the weights of those, are a panel with a row for each.
type Shapes struct {
	Rate, Weight []float64
}

const (
	// shapeLanes is the number of partial sums that are kept for each input.
	shapeLanes = 4
	// shapeLimit bounds a scaled value, so that no product overflows.
	shapeLimit = 300
)

// Probes gives dst a probe for each row of x.
func (s Shapes) Probes(dst *Matrix, x Matrix) {
	s.prepare(dst, x, 1)
	d := x.Cols
	for h := range dst.Rows {
		probe := dst.Row(h)
		for j, w := range s.Weight {
			probe[d+j] *= w
			probe[2*d+j] *= w
		}
	}
}

// Tables gives dst a table for each PanelWidth rows of x. The last one is padded.
func (s Shapes) Tables(dst *Matrix, x Matrix) { s.prepare(dst, x, PanelWidth) }

func (s Shapes) prepare(dst *Matrix, x Matrix, width int) {
	mustMatch(len(s.Rate) == x.Cols && len(s.Weight) == x.Cols && x.Cols > 0)
	size := width * x.Cols
	dst.Resize((x.Rows+width-1)/width, 3*size)
	for i := range dst.Rows {
		row := dst.Row(i)
		values := row[:size]
		clear(values)
		for v := range min(width, x.Rows-i*width) {
			for j, at := range x.grid().row(i*width+v, x.Cols) {
				a := s.Rate[j] * (at - 0.5)
				if math.Abs(a) > shapeLimit {
					a = math.Copysign(shapeLimit, a)
				}
				values[j*width+v] = a
			}
		}
		copy(row[size:], values)
		for j, a := range values {
			row[2*size+j] = -a
		}
		exp(row[size:], row[size:])
	}
}

// A shapeWalk pairs probes with tables. A stride of zero repeats the only one.
type shapeWalk struct {
	probes, tables grid
	inputs         int
}

func (s Shapes) walk(panel []float64, probes, tables Matrix) shapeWalk {
	d := len(s.Rate)
	mustMatch(probes.Cols == 3*d && tables.Cols == 3*d*PanelWidth && len(panel) == probes.Rows*tables.Rows*PanelWidth)
	w := shapeWalk{probes.grid(), tables.grid(), d}
	if probes.Rows == 1 {
		w.probes.stride = 0
	} else {
		mustMatch(tables.Rows == 1)
		w.tables.stride = 0
	}
	return w
}

// Sum sets dst to the kernel's values.
func (s Shapes) Sum(dst []float64, probes, tables Matrix) {
	sumShapes(dst, s.walk(dst, probes, tables))
}

// AddGradient adds to grad the gradient, in the probe's point, of the kernel's values, each taken w times.
func (s Shapes) AddGradient(grad, w []float64, probe, tables Matrix) {
	sums := make([]float64, shapeLanes*len(s.Rate))
	addShapeGradient(sums, w, s.walk(w, probe, tables))
	for i, sum := range sums {
		grad[i/shapeLanes] -= s.Rate[i/shapeLanes] * sum
	}
}

// Slopes adds up how weighted sums of the kernel change with its parameters.
type Slopes struct {
	shapes Shapes
	sums   []float64
}

// Slopes returns an empty total.
func (s Shapes) Slopes() Slopes { return Slopes{s, make([]float64, 2*shapeLanes*len(s.Rate))} }

// Add counts the kernel's values, each w times.
func (t Slopes) Add(w []float64, probes, tables Matrix) {
	addShapeSlopes(t.sums, w, t.shapes.walk(w, probes, tables))
}

// Of returns the total's derivatives by log(Weight_j) and by -log(Rate_j).
func (t Slopes) Of(j int) (byWeight, byLength float64) {
	sums := t.sums[2*shapeLanes*j:]
	for lane := range shapeLanes {
		byWeight += sums[lane]
		byLength += sums[shapeLanes+lane]
	}
	return byWeight, byLength
}

// each calls use with s_j, signed as the probe less the point, and Weight_j exp(-|s_j|),
// for each of a panel's elements h and each input j.
func (w shapeWalk) each(elements int, use func(h, j int, s, e float64)) {
	d := w.inputs
	for i := range elements / PanelWidth {
		probe, table := w.probes.row(i, 3*d), panelAt(w.tables.row(i, 3*d*PanelWidth), 0)
		for j := range d {
			rising, falling := table.row(d+j, PanelWidth), table.row(2*d+j, PanelWidth)
			for v, a := range table.row(j, PanelWidth) {
				e := probe[d+j] * falling[v]
				if other := probe[2*d+j] * rising[v]; other < e {
					e = other
				}
				use(i*PanelWidth+v, j, probe[j]-a, e)
			}
		}
	}
}

func sumShapesGo(dst []float64, walk shapeWalk) {
	clear(dst)
	walk.each(len(dst), func(h, _ int, s, e float64) { dst[h] += e + math.Abs(s)*e })
}

func addShapeSlopesGo(sums, w []float64, walk shapeWalk) {
	walk.each(len(w), func(h, j int, s, e float64) {
		e *= w[h]
		sums[2*shapeLanes*j] += e + math.Abs(s)*e
		sums[2*shapeLanes*j+shapeLanes] += s * s * e
	})
}

func addShapeGradientGo(sums, w []float64, walk shapeWalk) {
	walk.each(len(w), func(h, j int, s, e float64) { sums[shapeLanes*j] += w[h] * s * e })
}
