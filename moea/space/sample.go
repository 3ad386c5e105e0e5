package space

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// leastRate is the part of the box below which walking finds allowed designs sooner than drawing does.
const leastRate = 0.002

// sampleAllowed returns n allowed designs, spread evenly. It repeats some if there are too few.
func (s *Space) sampleAllowed(n int, rng *rand.Rand) [][]float64 {
	if n == 0 {
		return nil
	}
	r := s.region()
	wanted := n + min(15*n, 2000)
	var pool [][]float64
	switch {
	case r.complete:
		pool = lists.Some(r.places, wanted, rng)
	case r.rate >= leastRate:
		for len(pool) < wanted {
			if u := s.draw(rng); s.obeys(u) {
				pool = append(pool, u)
			}
		}
	default:
		pool = s.wander(r.places, min(wanted, 4*n), rng)
	}
	chosen := s.chooseLatin(pool, s.cells(pool, min(n, len(pool))), rng)
	places := make([][]float64, n)
	for i, at := range rng.Perm(n) {
		places[i] = slices.Clone(chosen[at%len(chosen)])
	}
	if r.parts != nil {
		s.cover(places, rng)
	}
	return places
}

// draw returns a random design that meets the mixtures, each about as likely as any other.
func (s *Space) draw(rng *rand.Rand) []float64 {
	u := make([]float64, s.Dim())
	for j := range u {
		u[j] = rng.Float64()
	}
	for _, b := range s.blends {
		b.draw(u, rng)
	}
	s.place(u)
	return u
}

// draw sets the shares by Gibbs sampling: again and again, two of them split their
// sum anew. Unlike scaling random numbers to the total, that is uniform, whatever the bounds.
func (b *blend) draw(u []float64, rng *rand.Rand) {
	x := make([]float64, len(b.shares))
	for i := range x {
		x[i] = b.fallback[b.shares[i].column]
	}
	for range 8 + len(x) {
		for i := range x {
			k := (i + 1 + rng.IntN(len(x)-1)) % len(x)
			s, t, sum := &b.shares[i], &b.shares[k], x[i]+x[k]
			lower := max(s.Min, sum-t.top)
			upper := min(s.top, sum-t.Min)
			x[i] = lower + rng.Float64()*(upper-lower)
			if s.Log && !t.Log {
				x[i] = lower * math.Pow(upper/lower, rng.Float64())
			} else if t.Log && !s.Log {
				lower = max(t.Min, sum-s.top)
				upper = min(t.top, sum-s.Min)
				x[i] = sum - lower*math.Pow(upper/lower, rng.Float64())
			}
			x[k] = sum - x[i]
		}
	}
	for i := range b.shares {
		s := &b.shares[i]
		u[s.column] = s.Place(min(max(x[i], s.Min), s.top))
	}
}

// wander returns n designs that random walks within the allowed region reach from the known ones.
// A step is along one variable or, to follow a thin and slanting region, along the line between two known designs.
func (s *Space) wander(known [][]float64, n int, rng *rand.Rand) [][]float64 {
	places := make([][]float64, n)
	for i := range places {
		u := known[rng.IntN(len(known))]
		for range 4*len(s.free) + min(len(s.free), 8) {
			way := make([]float64, len(u))
			if a, b := known[rng.IntN(len(known))], known[rng.IntN(len(known))]; rng.IntN(2) == 0 && !slices.Equal(a, b) {
				for j := range way {
					way[j] = a[j] - b[j]
				}
			} else {
				way[s.free[rng.IntN(len(s.free))]] = 1
			}
			u = s.slide(u, way, rng)
		}
		places[i] = u
	}
	return places
}

// slide returns a random allowed design on a line through u, by the shrinking of Neal's slice sampling (2003).
func (s *Space) slide(u, way []float64, rng *rand.Rand) []float64 {
	back, forth := math.Inf(-1), math.Inf(1)
	tries := 30
	for j, w := range way {
		if w != 0 {
			if s.pins[j].at(u[j]) {
				tries = 6 // the rules may well allow no step from a pin, however short
			}
			back = max(back, min(-u[j]/w, (1-u[j])/w))
			forth = min(forth, max(-u[j]/w, (1-u[j])/w))
		}
	}
	next := make([]float64, len(u))
	for range tries {
		t := back + rng.Float64()*(forth-back)
		for j := range next {
			next[j] = u[j] + t*way[j]
		}
		switch {
		case s.admits(next):
			return next
		case t < 0:
			back = t
		default:
			forth = t
		}
	}
	return u
}

// chooseLatin takes a design from each cell of the pool: the one whose slices of the variables are least used so far.
func (s *Space) chooseLatin(pool [][]float64, cells [][][]float64, rng *rand.Rand) (chosen [][]float64) {
	sorted, used := make([][]float64, s.Dim()), make([][]int, s.Dim())
	for _, j := range s.free {
		for _, u := range pool {
			sorted[j] = append(sorted[j], u[j])
		}
		slices.Sort(sorted[j])
		used[j] = make([]int, len(cells))
	}
	uses := func(u []float64, j int) *int {
		rank, _ := slices.BinarySearch(sorted[j], u[j])
		return &used[j][int64(rank)*int64(len(cells))/int64(len(pool))]
	}
	for _, cell := range lists.Pick(cells, rng.Perm(len(cells))) {
		var best []float64
		least := math.MaxInt
		for _, u := range lists.Pick(cell, rng.Perm(len(cell))) {
			crowding := 0
			for _, j := range s.free {
				if math.IsInf(s.levels[j], 1) { // the ties of a discrete one would favour its rare values
					crowding += *uses(u, j)
				}
			}
			if crowding < least {
				best, least = u, crowding
			}
		}
		for _, j := range s.free {
			*uses(best, j)++
		}
		chosen = append(chosen, best)
	}
	return chosen
}

// cells cuts the pool into n parts that hold equally many, each time across the widest variable.
func (s *Space) cells(pool [][]float64, n int) [][][]float64 {
	if n == 1 {
		return [][][]float64{pool}
	}
	widest, width := 0, 0.0
	for _, j := range s.free {
		sum, squares := 0.0, 0.0
		for _, u := range pool {
			sum, squares = sum+u[j], squares+u[j]*u[j]
		}
		if own := squares - sum*sum/float64(len(pool)); own > width {
			widest, width = j, own
		}
	}
	slices.SortStableFunc(pool, func(a, b []float64) int { return cmp.Compare(a[widest], b[widest]) })
	cut := int(int64(len(pool)) * int64(n/2) / int64(n))
	return append(s.cells(pool[:cut], n/2), s.cells(pool[cut:], n-n/2)...)
}
