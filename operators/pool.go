package operators

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A pool holds what the inverse models of one generation learn from: along the whole front, the designs that lie least far behind it.
//
// The front alone is too few designs, each with its own errors. A stiff fit to many averages those away.
type pool struct {
	projection inverse.Projection
	// front holds the places of the first front, and best the locally best points, with their data.
	front [][]float64
	best  []*moea.Point
	data  inverse.Dataset
	// rivals holds the IDs of all the points that competed, in ascending order.
	rivals []int
}

const (
	// Designs compete in groups of about groupSize neighbours, and bestShare of each group are learned from.
	groupSize, bestShare = 13, 0.3
	// mostRivals bounds the cost of a generation, however large the population is.
	mostRivals = 400
	// overhang is how far past the front's ends a place may lie. Designs that are far behind have no place worth the name.
	overhang = 0.3
)

// A rival is a point with its place on the front, and how far it lies behind.
type rival struct {
	*moea.Point
	place []float64
	lag   float64
}

func newPool(g *moea.Generation) *pool {
	population := moea.PointsIn(g.Population)
	front := moea.Objectives(lists.Evenly(firstFront(g), mostRivals))
	p := &pool{projection: inverse.Projection{Scale: g.Scale.Over(moea.Objectives(population))}}
	p.front = lists.Map(front, p.projection.Preference)
	scaled := lists.Map(front, p.projection.All)

	// The population comes first, so that its estimated means stand under noise.
	all := g.Archive.Points()
	points := slices.Concat(population, all[max(len(all)-max(len(population), len(g.Fresh)), 0):])
	slices.SortStableFunc(points, func(a, b *moea.Point) int { return a.ID - b.ID })
	points = lists.Evenly(slices.CompactFunc(points, func(a, b *moea.Point) bool { return a.ID == b.ID }), mostRivals)
	rivals := lists.Map(points, func(point *moea.Point) rival {
		p.rivals = append(p.rivals, point.ID)
		place := p.projection.Preference(point.F)
		for i, w := range place {
			place[i] = min(max(w, -overhang), 1+overhang)
		}
		return rival{point, place, pareto.Lag(p.projection.All(point.F), scaled)}
	})

	groups := max(len(rivals)/groupSize, 1)
	if len(front[0]) == 1 {
		groups = 1 // a single objective has no places to be best at
	}
	for _, group := range neighbours(rivals, groups) {
		slices.SortFunc(group, func(a, b rival) int { return cmp.Or(cmp.Compare(a.Violation, b.Violation), cmp.Compare(a.lag, b.lag)) })
		for _, r := range group[:int(math.Ceil(bestShare*float64(len(group))))] {
			p.best = append(p.best, r.Point)
			p.data.W = append(p.data.W, r.place)
			p.data.X = append(p.data.X, g.Space.Features(r.U))
		}
	}
	return p
}

// neighbours splits the rivals into some groups of equal size, each time across the direction in which their places differ most.
func neighbours(rivals []rival, groups int) [][]rival {
	if groups == 1 {
		return [][]rival{rivals}
	}
	widths := make([]float64, len(rivals[0].place))
	for i := range widths {
		values := lists.Map(rivals, func(r rival) float64 { return r.place[i] })
		widths[i] = slices.Max(values) - slices.Min(values)
	}
	widest := floats.MaxIdx(widths)
	slices.SortFunc(rivals, func(a, b rival) int { return cmp.Compare(a.place[widest], b.place[widest]) })
	half := groups / 2
	cut := len(rivals) * half / groups
	return append(neighbours(rivals[:cut], half), neighbours(rivals[cut:], groups-half)...)
}

// scatter returns the deviation of the best designs' features, judged from how far each lies from its nearest fellow.
func (p *pool) scatter() float64 {
	x := p.data.X
	if len(x) < 2 {
		return math.Sqrt(1.0 / 12) // that of random designs
	}
	squares := lists.Map(x, func(row []float64) float64 { return linalg.SqDist(row, x[lists.Nearest(x, row, 2)[1]]) })
	return math.Sqrt(stat.Mean(squares, nil) / float64(2*len(x[0])))
}

// score returns how many of some points competed, and how many of those are among the best.
func (p *pool) score(points []*moea.Point) (competed, won float64) {
	for _, point := range points {
		if _, found := slices.BinarySearch(p.rivals, point.ID); found {
			competed++
		}
		if slices.ContainsFunc(p.best, func(best *moea.Point) bool { return best.ID == point.ID }) {
			won++
		}
	}
	return competed, won
}
