package space

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Bounds on the search for islands. Its climbs take short steps, so that each ends at the nearest shore.
const (
	mostIslands, islandDraws              = 8, 2000
	islandClimbs, islandSteps, islandStep = 48, 600, 0.03
	// An island holds under islandShare of the region's known places. If those
	// all come from walks, their numbers say little, and all but a main piece counts.
	islandShare, walkedShare = 0.1, 0.6
)

// islands returns the small, separate pieces of the region that are in none of its narrow parts.
// An island is what can be reached from one design in a straight line.
func (s *Space) islands(r *region, rng *rand.Rand) (found []part) {
	if len(r.places) == 0 || !slices.ContainsFunc(s.ruled, func(j int) bool { return math.IsInf(s.levels[j], 1) }) {
		return nil
	}
	share := islandShare
	if r.rate == 0 {
		share = walkedShare
	}
	for try := 0; try < islandDraws && len(found) < mostIslands; try++ {
		seed := s.draw(rng)
		if !s.obeys(seed) {
			if try >= islandClimbs {
				continue
			}
			seed = s.climb(seed, goal{}, islandSteps, islandStep, rng, r.met)
			if seed == nil {
				continue
			}
		}
		claims := func(p part) bool { return p.narrow && s.meets(p.goal, seed) }
		if slices.ContainsFunc(r.parts, claims) || slices.ContainsFunc(found, claims) || !s.secluded(seed, r.places, share) {
			continue
		}
		reach := outright(func(u, _ []float64) bool { return s.joined(seed, u) })
		island := part{goal: reach, narrow: true, places: [][]float64{seed}}
		island.places = s.fillOut(island, rng)
		found = append(found, island)
	}
	for i := range found {
		found[i].share = 1 / float64(len(found)+1)
	}
	return found
}

// secluded reports whether under a share of the places are joined to u. It stops as soon as they look like many more.
func (s *Space) secluded(u []float64, places [][]float64, share float64) bool {
	joined := 0
	for i, other := range places {
		if s.joined(u, other) {
			joined++
			if float64(joined) >= 20*share && float64(joined) >= min(2*share, 1)*float64(i+1) {
				return false
			}
		}
	}
	return float64(joined) < share*float64(len(places))
}

// joined reports whether the line between two designs is allowed, at 15 places along it.
// Discrete and pinned values cannot glide, so at each place they may be those of either end.
func (s *Space) joined(a, b []float64) bool {
	u := make([]float64, len(a))
	allows := func(end []float64, t float64) bool {
		for j := range u {
			u[j] = end[j]
			if math.IsInf(s.levels[j], 1) && !s.pins[j].at(a[j]) && !s.pins[j].at(b[j]) {
				u[j] = a[j] + t*(b[j]-a[j])
			}
		}
		return s.obeys(u)
	}
	for step := 0.5; step > 0.05; step /= 2 {
		for t := step; t < 1; t += 2 * step {
			if !allows(a, t) && !allows(b, t) {
				return false
			}
		}
	}
	return true
}
