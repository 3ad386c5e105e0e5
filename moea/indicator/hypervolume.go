package indicator

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/paretogen/paretogen/moea/pareto"
)

// Hypervolume returns the exact volume that points dominate, up to the reference
// point ref. More is better. A point adds nothing unless it is better than ref in
// every objective; duplicates and dominated points are harmless.
//
// It takes O(n log n) time in up to three objectives. Beyond that the time grows
// exponentially with their number; see [EstimateHypervolume].
func Hypervolume(points [][]float64, ref []float64) float64 {
	corners, m := cornersWithin(points, ref), len(ref)
	if len(corners) == 0 {
		return 0
	}
	if slices.ContainsFunc(corners, func(c []float64) bool { return math.IsInf(boxVolume(c), 0) }) {
		return math.Inf(1)
	}
	if m > 3 { // the sweeps of fewer objectives pass over dominated points at no cost
		front := pareto.NonDominated(corners)
		for k, i := range front {
			corners[k] = corners[i]
		}
		corners = corners[:len(front)]
	}
	sorted := make([]float64, 0, len(corners)*m)
	for _, i := range pareto.Ascending(corners, m-1, compareBackward) {
		sorted = append(sorted, corners[i]...)
	}
	s := slicer{scratch: make([]workspace, m+1)}
	return s.volume(sorted, m)
}

// compareBackward orders points by their last objective, then by the one before, and so on.
func compareBackward(a, b []float64) int {
	j := len(a) - 1
	for j > 0 && a[j] == b[j] {
		j--
	}
	return cmp.Compare(a[j], b[j])
}

// cornersWithin returns the points that are better than ref throughout, moved so
// that ref is the origin. Each is then the far corner of a box, and negative.
func cornersWithin(points [][]float64, ref []float64) [][]float64 {
	m := len(ref)
	corners, free := make([][]float64, 0, len(points)), make([]float64, len(points)*m)
	for _, p := range points {
		mustMatch(p, ref)
		within := m > 0
		for j, v := range p {
			free[j], within = v-ref[j], within && v < ref[j]
		}
		if within {
			corners, free = append(corners, free[:m]), free[m:]
		}
	}
	return corners
}

func boxVolume(corner []float64) float64 {
	volume := 1.0
	for _, v := range corner {
		volume *= -v
	}
	return volume
}

// A slicer measures unions of boxes by the WFG algorithm (While, Bradstreet and
// Barone, 2012). A list of corners is one flat slice, row after row.
type slicer struct {
	stairs  pareto.Staircase
	scratch []workspace // by number of objectives, since the recursion is in one call per number
}

type workspace struct{ section, clipped []float64 }

// volume measures the union of boxes whose corners ascend in the last of m objectives.
// It sweeps along that objective: whatever a box adds to the cross-section stays
// there up to the origin.
func (s *slicer) volume(corners []float64, m int) float64 {
	total := 0.0
	switch {
	case len(corners) == 0:
	case len(corners) == m || m == 1:
		total = boxVolume(corners[:m])
	case len(corners) <= 2*m, m > 3 && len(corners) <= fewBoxes*m:
		total = includeAndExclude(corners, m)
	case m == 2:
		edge := 0.0
		for c := corners; len(c) > 0; c = c[2:] {
			if c[0] < edge {
				total, edge = total+(c[0]-edge)*c[1], c[0]
			}
		}
	case m == 3:
		s.stairs.Reset()
		for c := corners; len(c) > 0; c = c[3:] {
			total -= s.stairs.Add(c[0], c[1]) * c[2]
		}
	default:
		w := &s.scratch[m]
		w.section = w.section[:0]
		// Clipping makes many boxes start level. Their section is measured as a whole, by one more sweep.
		c, start := corners, corners[m-1]
		for ; len(c) > 0 && c[m-1] == start; c = c[m:] {
			w.insert(c[:m-1])
		}
		total = -start * s.volume(w.section, m-1)
		for ; len(c) > 0; c = c[m:] {
			if face := c[:m-1]; w.clip(face) {
				total -= (boxVolume(face) - s.volume(w.clipped, m-1)) * c[m-1]
				if len(c) > m {
					w.insert(face)
				}
			}
		}
	}
	return total
}

// fewBoxes is the most boxes for which going through every subset is faster than slicing.
const fewBoxes = 5

// includeAndExclude measures a union of few boxes from the intersections of its subsets.
func includeAndExclude(corners []float64, m int) (total float64) {
	var edges [1 << fewBoxes]uint64 // by subset, as bits, which for positive floats compare alike
	var volumes [1 << fewBoxes]float64
	subsets := 1 << (len(corners) / m)
	for set := 1; set < subsets; set++ {
		volumes[set] = float64(bits.OnesCount(uint(set))%2*2 - 1)
	}
	edges[0] = math.MaxUint64
	for j := range m {
		for at, member := j, 1; member < subsets; at, member = at+m, 2*member {
			edge := math.Float64bits(-corners[at])
			without, with, volume := edges[:member], edges[member:][:member], volumes[member:][:member]
			for set, other := range without {
				with[set] = min(other, edge)
				volume[set] *= math.Float64frombits(with[set])
			}
		}
	}
	for _, v := range volumes[:subsets] {
		total += v
	}
	return total
}

// clip sets w.clipped to the part of the section that lies within the box of
// face. It reports false if that is the whole box, which then adds nothing.
// Clipping keeps the section's order, so the recursion never sorts.
func (w *workspace) clip(face []float64) bool {
	m := len(face)
	clipped := slices.Grow(w.clipped[:0], len(w.section))
	for rest := w.section; len(rest) > 0; rest = rest[m:] {
		if covers(rest, face) {
			return false
		}
		corner := clipped[len(clipped) : len(clipped)+m]
		for j, v := range face {
			// Among negative floats the greater has the lesser bits, and integers compare faster.
			corner[j] = math.Float64frombits(min(math.Float64bits(v), math.Float64bits(rest[j])))
		}
		if m == 3 { // the sweep drops covered corners faster than a search could
			clipped = clipped[:len(clipped)+m]
		} else {
			clipped = appendUncovered(clipped, corner)
		}
	}
	w.clipped = clipped
	return true
}

// appendUncovered appends corner unless one of list covers it, and removes those
// that it covers. The list ascends in the last objective and corner is not below it.
func appendUncovered(list, corner []float64) []float64 {
	m := len(corner)
	for i := len(list) - m; i >= 0; i -= m {
		if covers(list[i:], corner) {
			return list
		}
	}
	for i := len(list) - m; i >= 0 && list[i+m-1] == corner[m-1]; i -= m {
		if covers(corner, list[i:i+m]) {
			list = append(list[:i], list[i+m:]...)
		}
	}
	return append(list, corner...)
}

// insert adds face to the section in order of its last objective, and removes what it covers.
func (w *workspace) insert(face []float64) {
	m, at := len(face), 0
	for at < len(w.section) && w.section[at+m-1] < face[m-1] {
		at += m
	}
	kept := w.section[:at]
	for rest := w.section[at:]; len(rest) > 0; rest = rest[m:] {
		if !covers(face, rest[:m]) {
			kept = append(kept, rest[:m]...)
		}
	}
	w.section = slices.Insert(kept, at, face...)
}

// covers reports whether a is no worse than b in each of b's objectives.
// Negative floats descend as their bits ascend, so the signs of the differences
// of the bits give the answer without a branch that is hard to predict.
func covers(a, b []float64) bool {
	var signs uint64
	a = a[:len(b)]
	for j, v := range b {
		signs |= math.Float64bits(a[j]) - math.Float64bits(v)
	}
	return signs>>63 == 0
}
