package gp

import "gonum.org/v1/gonum/stat"

// Repeats are merged into their mean and their sum of squares, which lose nothing. So they cost next to no time.
type repeats struct {
	counts []int // nil if each row has one measurement
	// extra is the number of measurements beyond one for each row, and squares their sum of squares around the rows' means.
	extra   int
	squares float64
}

func newRepeats(counts []int) (r repeats) {
	for _, count := range counts {
		r.extra += count - 1
	}
	if r.extra > 0 {
		r.counts = counts
	}
	return r
}

// share returns the part of Scatter that is left in a row's mean.
func (r *repeats) share(row int) float64 {
	if r.counts == nil {
		return 1
	}
	return 1 / float64(r.counts[row])
}

// merge returns the mean of each row's measurements, and sets their sum of squares.
func (r *repeats) merge(values []float64) (means []float64) {
	if r.counts == nil {
		return values
	}
	r.squares = 0
	for _, count := range r.counts {
		mean := stat.Mean(values[:count], nil)
		for _, v := range values[:count] {
			r.squares += (v - mean) * (v - mean)
		}
		means = append(means, mean)
		values = values[count:]
	}
	return means
}

// pulls returns how fast the log likelihood falls with each measurement.
func (p *process) pulls(values []float64) []float64 {
	pulls := make([]float64, 0, len(values))
	for h, alpha := range p.alpha {
		if p.repeats.counts == nil {
			pulls = append(pulls, alpha/p.scale)
			continue
		}
		for range p.repeats.counts[h] {
			off := values[len(pulls)] - p.y[h]
			pulls = append(pulls, (alpha*p.repeats.share(h)+off/p.kernel.Scatter)/p.scale)
		}
	}
	return pulls
}
