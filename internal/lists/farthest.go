package lists

import (
	"cmp"
	"math"
	"slices"
)

// A Farthest takes points one by one, each the farthest from those taken or occupied before. Ties go to the lowest position.
// It keeps them in a k-d tree, so in a few dimensions n points are taken in about n log n steps.
type Farthest struct {
	// Weights, if set, multiplies each point's squared distance. It must not change once a place is occupied.
	Weights []float64
	points  [][]float64
	gaps    []float64 // squared; -1 once taken
	root    *box
}

// A box holds some of the points, which its halves share if it has any.
type box struct {
	members      []int
	lower, upper []float64
	halves       []*box
	// widest is the largest gap of a member. next is the member to take, and lead its weighted gap.
	widest, lead float64
	next         int
}

// boxSize is the most points that are left in one box.
const boxSize = 128

// NewFarthest starts with no place occupied.
func NewFarthest(points [][]float64) *Farthest {
	f := &Farthest{points: points, gaps: slices.Repeat([]float64{math.MaxFloat32}, len(points))}
	all := make([]int, len(points))
	for i := range all {
		all[i] = i
	}
	f.root = f.newBox(all)
	return f
}

func (f *Farthest) newBox(members []int) *box {
	b := &box{members: members, widest: math.Inf(1)}
	if len(members) == 0 {
		return b
	}
	b.lower = slices.Clone(f.points[members[0]])
	b.upper = slices.Clone(b.lower)
	for _, i := range members {
		for j, v := range f.points[i] {
			b.lower[j] = min(b.lower[j], v)
			b.upper[j] = max(b.upper[j], v)
		}
	}
	if len(members) > boxSize && len(b.lower) > 0 {
		j := Lowest(len(b.lower), 1, func(j int) float64 { return b.lower[j] - b.upper[j] })[0]
		slices.SortFunc(members, func(h, k int) int { return cmp.Compare(f.points[h][j], f.points[k][j]) })
		b.halves = []*box{f.newBox(members[:len(members)/2]), f.newBox(members[len(members)/2:])}
	}
	return b
}

// Occupy keeps later points away from some places.
func (f *Farthest) Occupy(places ...[]float64) {
	for _, place := range places {
		f.narrow(f.root, place)
	}
}

// narrow lowers the gaps in a box to the distances from a place.
func (f *Farthest) narrow(b *box, place []float64) {
	away := 0.0
	for j, lower := range b.lower {
		off := max(lower-place[j], place[j]-b.upper[j], 0)
		away += off * off
	}
	if away > max(b.widest, 0) {
		return
	}
	b.widest = math.Inf(-1)
	b.lead = math.Inf(-1)
	for _, half := range b.halves {
		f.narrow(half, place)
		b.note(half.next, half.widest, half.lead)
	}
	if b.halves != nil {
		return
	}
	for _, i := range b.members {
		gap := min(f.gaps[i], squaredDistance(f.points[i], place))
		f.gaps[i] = gap
		weighted := gap
		if f.Weights != nil && gap > 0 {
			weighted *= f.Weights[i]
		}
		b.note(i, gap, weighted)
	}
}

func (b *box) note(i int, gap, weighted float64) {
	if gap > b.widest {
		b.widest = gap
	}
	if weighted > b.lead || weighted == b.lead && i < b.next {
		b.next, b.lead = i, weighted
	}
}

// Vacant reports whether a point differs from every place that is occupied.
func (f *Farthest) Vacant(i int) bool { return f.gaps[i] > 0 }

// Take occupies a point's place, and returns its position.
func (f *Farthest) Take(i int) int {
	f.gaps[i] = -1
	f.Occupy(f.points[i])
	return i
}

// Next takes the farthest point. There must be one left.
func (f *Farthest) Next() int { return f.Take(f.root.next) }
