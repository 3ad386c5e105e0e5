package linalg

import "math"

// Shapes evaluates an additive Matérn 3/2 kernel against fixed points:
//
//	Σ_j weight_j (1 + s_j) exp(-s_j),  with s_j = rate_j |q_j - x_j|.
//
// exp(-|a - b|) is the lesser of exp(a) exp(-b) and exp(-a) exp(b), so the
// exponentials are taken once per point and not once per pair.
type Shapes struct {
	rate, weight []float64
	// table holds, for each block of points and each input, the points' scaled
	// values a, then exp(a), then exp(-a). The last block is padded.
	table []float64
}

const (
	shapeBlock = 16
	// shapeLanes is the number of partial sums that are kept for each input.
	shapeLanes = 4
	// shapeLimit bounds a scaled value, so that no product overflows.
	shapeLimit = 300
)

// Set makes the rows of x the points. They should lie near the unit box.
func (s *Shapes) Set(x Matrix, rate, weight []float64) {
	mustMatch(len(rate) == len(weight) && len(rate) <= x.Cols)
	s.rate, s.weight = rate, weight
	d := len(rate)
	s.table = append(s.table[:0], make([]float64, (x.Rows+shapeBlock-1)/shapeBlock*d*3*shapeBlock)...)
	for from := 0; from < x.Rows; from += shapeBlock {
		count := min(shapeBlock, x.Rows-from)
		for j := range d {
			part := s.table[(from*d+j*shapeBlock)*3:][:3*shapeBlock]
			for h := range count {
				a := s.scaled(j, x.At(from+h, j))
				part[h], part[shapeBlock+h], part[2*shapeBlock+h] = a, a, -a
			}
			exp(part[shapeBlock:], part[shapeBlock:])
		}
	}
}

func (s *Shapes) scaled(j int, x float64) float64 {
	return max(min(s.rate[j]*(x-0.5), shapeLimit), -shapeLimit)
}

// Probes prepares each row of q for Sum and Slopes.Add, in the storage of probes if that has room.
func (s *Shapes) Probes(probes, q Matrix) Matrix {
	d := len(s.rate)
	probes.Resize(q.Rows, 3*d)
	for h := range q.Rows {
		probe := probes.Row(h)
		for j, x := range q.Row(h)[:d] {
			a := s.scaled(j, x)
			probe[j], probe[d+j], probe[2*d+j] = a, a, -a
		}
		exp(probe[d:], probe[d:])
		for j, w := range s.weight {
			probe[d+j] *= w
			probe[2*d+j] *= w
		}
	}
	return probes
}

// Sum sets dst to the kernel between a probe and the first len(dst) points.
func (s *Shapes) Sum(dst, probe []float64) {
	whole := len(dst) / shapeBlock * shapeBlock
	sumShapes(dst[:whole], s.table[:whole*len(probe)], probe)
	if whole < len(dst) {
		var last [shapeBlock]float64
		sumShapes(last[:], s.table[whole*len(probe):][:shapeBlock*len(probe)], probe)
		copy(dst[whole:], last[:])
	}
}

// Slopes adds up how weighted sums of the kernel change with its parameters.
type Slopes struct {
	shapes *Shapes
	sums   []float64
}

// Slopes returns an empty total.
func (s *Shapes) Slopes() Slopes { return Slopes{s, make([]float64, 2*shapeLanes*len(s.rate))} }

// Add counts the kernel between a probe and each of the first len(w) points, w times.
func (t Slopes) Add(w, probe []float64) { t.shapes.weigh(addShapeSlopes, t.sums, w, probe) }

// weigh applies a kernel, which takes whole blocks only, to the first len(w) points.
func (s *Shapes) weigh(kernel func(sums, w, table, probe []float64), sums, w, probe []float64) {
	whole := len(w) / shapeBlock * shapeBlock
	kernel(sums, w[:whole], s.table[:whole*len(probe)], probe)
	if whole < len(w) {
		last := make([]float64, shapeBlock)
		copy(last, w[whole:])
		kernel(sums, last, s.table[whole*len(probe):][:shapeBlock*len(probe)], probe)
	}
}

// AddGradient adds to grad the gradient, in the probe's point, of the kernel
// with each of the first len(w) points, w times.
func (s *Shapes) AddGradient(grad, w, probe []float64) {
	sums := make([]float64, shapeLanes*len(s.rate))
	s.weigh(addShapeGradient, sums, w, probe)
	for i, sum := range sums {
		grad[i/shapeLanes] -= s.rate[i/shapeLanes] * sum
	}
}

// Of returns the total's derivatives by log(weight_j) and by -log(rate_j).
func (t Slopes) Of(j int) (byWeight, byLength float64) {
	sums := t.sums[2*shapeLanes*j:]
	for lane := range shapeLanes {
		byWeight += sums[lane]
		byLength += sums[shapeLanes+lane]
	}
	return byWeight, byLength
}

// eachShape calls use with s_j, signed as the probe less the point, and weight_j exp(-|s_j|),
// for each point h in a table and each input j.
func eachShape(points int, table, probe []float64, use func(h, j int, s, e float64)) {
	d := len(probe) / 3
	for from := 0; from < points; from += shapeBlock {
		for j := range d {
			part := (*[3 * shapeBlock]float64)(table[(from*d+j*shapeBlock)*3:])
			for h := range shapeBlock {
				e := probe[d+j] * part[2*shapeBlock+h]
				if other := probe[2*d+j] * part[shapeBlock+h]; other < e {
					e = other
				}
				use(from+h, j, probe[j]-part[h], e)
			}
		}
	}
}

func sumShapesGo(dst, table, probe []float64) {
	clear(dst)
	eachShape(len(dst), table, probe, func(h, _ int, s, e float64) { dst[h] += e + math.Abs(s)*e })
}

func addShapeSlopesGo(sums, w, table, probe []float64) {
	eachShape(len(w), table, probe, func(h, j int, s, e float64) {
		e *= w[h]
		sums[2*shapeLanes*j] += e + math.Abs(s)*e
		sums[2*shapeLanes*j+shapeLanes] += s * s * e
	})
}

func addShapeGradientGo(sums, w, table, probe []float64) {
	eachShape(len(w), table, probe, func(h, j int, s, e float64) { sums[shapeLanes*j] += w[h] * s * e })
}
