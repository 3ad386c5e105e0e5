package linalg

import "math"

// radialWidth is the number of single-precision values in three vectors.
const radialWidth = 2 * PanelWidth

// Radial evaluates the forms of a Lower in single precision, and so about twice as
// fast as the other kernels would. For a point q near the unit box, k is given by
//
//	k_h = offset + height exp(-Σ_j ((q_j - x_hj) / length_j)² / 2)
//
// for some fixed points x_h.
type Radial struct {
	n int
	// rates scale the inputs so that the exponential is 2 to the minus squared distance.
	rates          []float64
	offset, height float32
	points         []float32 // padded to an even number
	tiles          []float32
}

// NewRadial takes the points as the rows of x.
func NewRadial(x Matrix, lengths []float64, offset, height float64, l Lower) *Radial {
	n, d := x.Rows, x.Cols
	mustMatch(n > 0 && d > 0 && len(lengths) == d && l.n == n)
	r := &Radial{n: n, offset: float32(offset), height: float32(height), points: make([]float32, (n+n%2)*d)}
	r.tiles = make([]float32, len(l.tiles))
	for i, v := range l.tiles {
		r.tiles[i] = float32(v)
	}
	for _, length := range lengths {
		r.rates = append(r.rates, math.Sqrt(math.Log2E/2)/length)
	}
	r.scale(r.points, d, 1, x)
	return r
}

// scale writes the rows of x to dst, with the given distances between rows and between columns.
func (r *Radial) scale(dst []float32, rowStep, colStep int, x Matrix) {
	for j, rate := range r.rates {
		for h := range x.Rows {
			dst[h*rowStep+j*colStep] = float32((x.Data[h*x.Stride+j] - 0.5) * rate)
		}
	}
}

// Forms fills in |L k|² and z' L k for each row of q.
func (r *Radial) Forms(norms, sums []float64, q Matrix) {
	mustMatch(len(sums) == q.Rows && len(norms) == q.Rows && q.Cols == len(r.rates))
	work := borrow(0)
	defer work.release()
	size := roundUp(r.n, 2) * radialWidth
	if len(work.singles) < size+q.Cols*radialWidth {
		work.singles = make([]float32, powerOfTwo(size+q.Cols*radialWidth))
	}
	panel, queries := work.singles[:size], work.singles[size:][:q.Cols*radialWidth]
	clear(queries)
	for from := 0; from < q.Rows; from += radialWidth {
		to := min(from+radialWidth, q.Rows)
		r.scale(queries, 1, radialWidth, q.Slice(from, to, 0, q.Cols))
		var sum, norm [radialWidth]float32
		radialPanel(panel, queries, r)
		roundedLowerForms(&norm, &sum, r.tiles, panel[:r.n*radialWidth])
		for v := range to - from {
			sums[from+v], norms[from+v] = float64(sum[v]), float64(norm[v])
		}
	}
}

// radialLimit caps the squared distance, so that neither a value nor its square is subnormal.
const radialLimit = 40

// radialPanelGo sets each row of panel to k_h for the columns of queries.
func radialPanelGo(panel, queries []float32, r *Radial) {
	d := len(r.rates)
	for h := range len(panel) / radialWidth {
		row := (*[radialWidth]float32)(panel[h*radialWidth:])
		clear(row[:])
		for j, x := range r.points[h*d:][:d] {
			for v, q := range (*[radialWidth]float32)(queries[j*radialWidth:]) {
				row[v] += (q - x) * (q - x)
			}
		}
		for v, r2 := range row {
			row[v] = r.offset + r.height*float32(math.Exp(-math.Ln2*float64(min(r2, radialLimit))))
		}
	}
}
