package moea

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A region is what has been found out about the designs that rules and mixtures
// allow. It depends on the problem alone, not on a run's seed.
type region struct {
	// places holds allowed designs: every one, if complete is set.
	places   [][]float64
	complete bool
	// rate is the part of random designs that the rules allow.
	rate float64
	// met says of each rule whether any design was seen to meet it.
	met []bool
}

// Bounds on the work of a survey.
const (
	surveyDraws, surveyPlaces = 100_000, 200
	climbs, climbSteps        = 8, 15_000
	listSteps, listPlaces     = 1_500_000, 20_000
)

// restricted reports whether some designs of the box are not allowed.
func (s *Space) restricted() bool { return len(s.rules)+len(s.blends) > 0 }

// CheckRules returns a *ProblemError if a bounded search finds no design that meets every rule.
func (s *Space) CheckRules() error {
	if len(s.rules) == 0 || s.lost || len(s.region().places) > 0 {
		return nil
	}
	r := s.region()
	verdict := "no design was found that meets"
	if r.complete {
		verdict = "no design meets"
	}
	if i := slices.Index(r.met, false); i >= 0 {
		return &ProblemError{List: "rules", Index: i, Name: s.rules[i].String(), Reason: verdict + " it; loosen it, or move the bounds to where it holds"}
	}
	return &ProblemError{List: "rules", Index: -1, Reason: fmt.Sprintf("%s all of the rules %.300q at once; loosen one, or move the bounds", verdict, s.rules)}
}

func (s *Space) survey() *region {
	r := &region{met: make([]bool, len(s.rules))}
	if s.lost || s.list(r) {
		return r
	}
	r.places = nil
	rng, draws := NewRNG(0, 0), 0
	for ; draws < surveyDraws && len(r.places) < surveyPlaces; draws++ {
		if u := s.draw(rng); s.shortfall(s.Decode(u), r.met) == 0 {
			r.places = append(r.places, u)
		}
	}
	r.rate = float64(len(r.places)) / float64(draws)
	for attempt := 0; attempt < climbs && len(r.places) < climbs; attempt++ {
		if u := s.climb(rng, r.met); u != nil {
			r.places = append(r.places, u)
		}
	}
	if len(r.places) > 0 && len(r.places) < surveyPlaces {
		// A climb ends on the region's edge, and it takes some walking to forget that.
		for range 3 {
			r.places = s.wander(r.places, surveyPlaces, rng)
		}
	}
	return r
}

// shortfall is 0 if x meets every rule. It marks those that hold in met.
func (s *Space) shortfall(x []float64, met []bool) (total float64) {
	for i, rule := range s.rules {
		if rule.Holds(x) {
			met[i] = true
		} else if graded, can := rule.(GradedRule); can {
			total += 1e-9 + math.Log1p(graded.Shortfall(x))
		} else {
			total++
		}
	}
	return total
}

// climb changes a random design, by steps of every size, until it meets the rules. It returns nil if it gives up.
func (s *Space) climb(rng *rand.Rand, met []bool) []float64 {
	u, least := s.draw(rng), math.Inf(1)
	for step := 0; step < climbSteps && len(s.free) > 0; step++ {
		next, size := slices.Clone(u), math.Pow(1e-4, rng.Float64()*rng.Float64())
		for range 1 + rng.IntN(3) {
			next[s.free[rng.IntN(len(s.free))]] += size * rng.NormFloat64()
		}
		s.place(next)
		if shortfall := s.shortfall(s.Decode(next), met); shortfall == 0 {
			return next
		} else if shortfall <= least {
			u, least = next, shortfall
		}
	}
	return nil
}

// list finds every allowed design, if the space is finite and small enough.
func (s *Space) list(r *region) bool {
	if slices.ContainsFunc(s.levels, func(levels float64) bool { return levels > listSteps }) {
		return false
	}
	x, steps := make([]float64, s.Dim()), 0
	var fill func(j int) bool
	fill = func(j int) bool {
		if j == len(x) {
			if s.shortfall(x, r.met) == 0 {
				r.places = append(r.places, s.Encode(x))
			}
			return len(r.places) <= listPlaces
		}
		for k := range int(s.levels[j]) {
			x[j] = s.variables[j].level(float64(k))
			if steps++; steps > listSteps || s.canAddUp(x, j) && !fill(j+1) {
				return false
			}
		}
		return true
	}
	r.complete = fill(0)
	return r.complete
}

// canAddUp reports whether the variables after the j-th could complete every mixture of x.
func (s *Space) canAddUp(x []float64, j int) bool {
	for _, b := range s.blends {
		least, most := 0.0, 0.0
		for i := range b.shares {
			if share := &b.shares[i]; share.column <= j {
				least, most = least+x[share.column], most+x[share.column]
			} else {
				least, most = least+share.Min, most+share.top
			}
		}
		if b.total < least-b.slack || b.total > most+b.slack {
			return false
		}
	}
	return true
}

// allowed yields the designs of a finite, restricted space. If they are too many
// to list, it yields those that steps in one or two variables lead to from the known ones.
func (s *Space) allowed(yield func(u []float64) bool) {
	r := s.region()
	var queue [][]float64
	seen := map[DesignKey]bool{}
	visit := func(u []float64) bool {
		if !s.Snap(u) || seen[KeyOf(u)] {
			return true
		}
		seen[KeyOf(u)], queue = true, append(queue, u)
		return yield(u)
	}
	for _, u := range r.places {
		if !visit(slices.Clone(u)) {
			return
		}
	}
	for ; len(queue) > 0 && !r.complete; queue = queue[1:] {
		for at, j := range s.free {
			for _, k := range s.free[at:] {
				for _, steps := range [][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
					u := slices.Clone(queue[0])
					if u[j], u[k] = s.Shift(j, u[j], steps[0]), s.Shift(k, u[k], steps[1]); !visit(u) {
						return
					}
				}
			}
		}
	}
}
