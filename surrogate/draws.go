package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/paretogen/paretogen/internal/linalg"
)

// Draws holds the normal scores of some possible outcomes. All designs share them, so chance plays no part in their order.
type Draws struct {
	scores [][]float64
	// levels holds the scores that each column has, in rising order.
	levels []float64
}

// NewDraws returns n draws of some independent outputs. Each output has evenly spread quantiles, in an order of its own.
func NewDraws(n, outputs int, rng *rand.Rand) *Draws {
	d := &Draws{scores: linalg.New(n, outputs).ToRows(), levels: make([]float64, n)}
	for k := range d.levels {
		d.levels[k] = math.Sqrt2 * math.Erfinv((2*float64(k)+1)/float64(n)-1)
	}
	for i := range outputs {
		for k, level := range rng.Perm(n) {
			d.scores[k][i] = d.levels[level]
		}
	}
	return d
}

// Len returns the number of draws.
func (d *Draws) Len() int { return len(d.levels) }

// fill writes each draw of an estimate into a row, in the column of its output.
func (d *Draws) fill(rows [][]float64, output int, e Estimate) {
	for k, row := range rows {
		row[output] = e.At(d.scores[k][output])
	}
}

// quantiles is the Warped of an output that is known by its draws. It leads from a normal score to the
// value of that rank, between the draws in straight lines, and beyond them as over the outer half.
type quantiles struct{ levels, values []float64 }

// estimateOf returns the estimate that some draws of an output stand for. It sorts them.
func (d *Draws) estimateOf(values []float64) Estimate {
	slices.Sort(values)
	if values[0] == values[len(values)-1] {
		return Normal(values[0], 0)
	}
	s := unbounded()
	s.warp = quantiles{d.levels, values}
	return Estimate{sd: 1, scale: &s}
}

// span returns the two draws whose line serves at a position among them.
func (q quantiles) span(at int) (from, to int) {
	switch n := len(q.values); {
	case at <= 0:
		return 0, n / 2
	case at >= n:
		return (n - 1) / 2, n - 1
	}
	return at - 1, at
}

func (q quantiles) line(latent float64) (from int, slope float64) {
	from, to := q.span(sort.SearchFloat64s(q.levels, latent))
	slope = (q.values[to] - q.values[from]) / (q.levels[to] - q.levels[from])
	if latent > q.levels[to] {
		return to, slope
	}
	return from, slope
}

func (q quantiles) Value(latent float64) float64 {
	from, slope := q.line(latent)
	return q.values[from] + slope*(latent-q.levels[from])
}

func (q quantiles) Slope(latent float64) float64 {
	_, slope := q.line(latent)
	return slope
}

func (q quantiles) Latent(value float64) float64 {
	from, to := q.span(sort.SearchFloat64s(q.values, value))
	rate := (q.levels[to] - q.levels[from]) / (q.values[to] - q.values[from])
	if value > q.values[to] {
		from = to
	}
	if value == q.values[from] {
		return q.levels[from]
	}
	return q.levels[from] + rate*(value-q.values[from])
}
