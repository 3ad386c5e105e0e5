package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A design holds the evaluations of one design. Some may lack an output.
type design struct{ points []*moea.Point }

func (d *design) first() *moea.Point { return d.points[0] }

// values returns the measurements of the output at a position of a point.
func (d *design) values(position int) (values []float64) {
	for _, p := range d.points {
		if v := p.Output(position); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	return values
}

// complete reports whether the design's first evaluation has every output.
func (d *design) complete() bool {
	p := d.first()
	return !slices.ContainsFunc(p.F, math.IsNaN) && !slices.ContainsFunc(p.G, math.IsNaN)
}

// array returns the values of a measured output of a complete design, as the mean of its repeats. Read them only.
func (d *design) array(problem moea.Problem, name string) []float64 {
	if !isArray(problem, name) {
		position, sign := problem.Locate(name)
		return []float64{sign * stat.Mean(d.values(position), nil)}
	}
	points := lists.Keep(d.points, func(p *moea.Point) bool { return p.Arrays != nil })
	if len(points) == 1 {
		return points[0].Arrays[name]
	}
	mean := make([]float64, problem.Size(name))
	for _, p := range points {
		linalg.Axpy(1/float64(len(points)), p.Arrays[name], mean)
	}
	return mean
}

// keyOf tells designs apart, even by a variable that has since been fixed.
func keyOf(p *moea.Point) moea.DesignKey {
	if !p.Outside {
		return moea.KeyOf(p.U)
	}
	return moea.ExactKey(slices.Concat(p.U, p.Off))
}

// mergeRepeats gathers the points of each design, in order of first appearance.
func mergeRepeats(points []*moea.Point) (designs []*design, byKey map[moea.DesignKey]*design) {
	byKey = make(map[moea.DesignKey]*design, len(points))
	room := make([]design, len(points))
	for h, p := range points {
		key := keyOf(p)
		if d := byKey[key]; d != nil {
			d.points = append(d.points, p)
			continue
		}
		room[h].points = points[h : h+1 : h+1]
		byKey[key] = &room[h]
		designs = append(designs, &room[h])
	}
	return designs, byKey
}

// A layout turns points into a model's rows. A variable that was fixed after some were evaluated still gets a column, since they differ in it.
type layout struct {
	space *moea.Space
	fixed []int
	// The offsets of each such variable span from low, over width.
	low, width []float64
}

func newLayout(space *moea.Space, points []*moea.Point) layout {
	l := layout{space: space}
	points = lists.Keep(points, func(p *moea.Point) bool { return p.Off != nil })
	for j := range space.Dim() {
		var low, high float64
		for _, p := range points {
			low = min(low, p.Off[j])
			high = max(high, p.Off[j])
		}
		if high > low {
			l.fixed = append(l.fixed, j)
			l.low = append(l.low, low)
			l.width = append(l.width, high-low)
		}
	}
	return l
}

// padded appends to some features the columns of the fixed variables, for offsets that are nil in a valid design.
func (l layout) padded(features, off []float64) []float64 {
	row := slices.Clip(features)
	for k, j := range l.fixed {
		offset := 0.0
		if off != nil {
			offset = off[j]
		}
		row = append(row, (offset-l.low[k])/l.width[k])
	}
	return row
}

func (l layout) row(p *moea.Point) []float64 { return l.padded(l.space.Features(p.U), p.Off) }

// rowAt returns the row of a valid design.
func (l layout) rowAt(place []float64) []float64 { return l.padded(l.space.Features(place), nil) }
