package space

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea/internal/hashing"
)

// A region is what has been found out about the designs that rules and mixtures
// allow. It depends on the domain alone, not on a run's seed.
type region struct {
	// places holds allowed designs: every one, if complete is set.
	places   [][]float64
	complete bool
	// rate is the part of random designs that the rules allow.
	rate float64
	// met says of each rule whether any design was seen to meet it.
	met []bool
	// parts is nil unless one is narrow.
	parts []part
	// anchors holds the allowed designs that others are repaired towards, if any are.
	anchors [][]float64
}

// Bounds on the work of a survey.
const (
	surveyDraws, surveyPlaces = 100_000, 200
	climbs, climbSteps        = 8, 15_000
	listSteps, listPlaces     = 1_500_000, 20_000
)

// restricted reports whether some designs of the box are not allowed.
func (s *Space) restricted() bool { return len(s.rules)+len(s.blends)+len(s.conditional) > 0 }

// maxBranches bounds the work of a survey, which searches each branch under all of the rules.
const maxBranches = 1000

// CheckRules returns a *ProblemError if the rules have too many branches, or a bounded search finds no design that meets every rule.
func (s *Space) CheckRules() error {
	branches := 0
	for i, rule := range s.rules {
		if branched, can := rule.(BranchedRule); can {
			branches += len(branched.Branches())
		}
		if branches > maxBranches {
			return &ProblemError{List: "rules", Index: -1, Reason: fmt.Sprintf(
				"the first %d rules offer %d alternatives, and a search can cover at most %d; simplify them, or make some a constraint with a formula", i+1, branches, maxBranches)}
		}
	}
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
	if s.lost {
		return r
	}
	rng := hashing.NewRNG(0, 0)
	if !slices.ContainsFunc(s.levels, func(levels float64) bool { return levels > listSteps }) && s.list(r) {
		s.findParts(r, r.places, rng)
		return r
	}
	draws := 0
	for ; draws < surveyDraws && len(r.places) < surveyPlaces; draws++ {
		if u := s.draw(rng); s.shortfall(s.Decode(u), r.met) == 0 {
			r.places = append(r.places, u)
		}
	}
	drawn := slices.Clone(r.places)
	r.rate = float64(len(drawn)) / float64(draws)
	for attempt := 0; attempt < climbs && len(r.places) < climbs; attempt++ {
		if u := s.climb(s.draw(rng), goal{}, climbSteps, 1, rng, r.met); u != nil {
			r.places = append(r.places, u)
		}
	}
	if len(r.places) > 0 && len(r.places) < surveyPlaces {
		// A climb ends on the region's edge, and it takes some walking to forget that.
		for range 3 {
			r.places = s.wander(r.places, surveyPlaces, rng)
		}
	}
	s.findParts(r, drawn, rng)
	if s.confined(r.anchors) {
		s.list(r)
	}
	return r
}

// confined reports whether there are continuous variables, and all are on their pins in all of the places.
func (s *Space) confined(places [][]float64) (confined bool) {
	for j, levels := range s.levels {
		if math.IsInf(levels, 1) {
			if slices.ContainsFunc(places, func(u []float64) bool { return !s.pins[j].at(u[j]) }) {
				return false
			}
			confined = len(places) > 0
		}
	}
	return confined
}

// shortfall is 0 if x meets every rule. It marks those that hold in met.
func (s *Space) shortfall(x []float64, met []bool) (total float64) {
	for i, rule := range s.rules {
		own := shortfallOf(rule, x)
		total, met[i] = total+own, met[i] || own == 0
	}
	return total
}

// climb changes a design, by steps of every size up to longest, until it meets the goal, if
// that is set, and the rules. It returns nil if it gives up.
func (s *Space) climb(u []float64, g goal, steps int, longest float64, rng *rand.Rand, met []bool) []float64 {
	leastGap, least := math.Inf(1), math.Inf(1)
	for step := 0; step < steps && len(s.ruled) > 0; step++ {
		next := slices.Clone(u)
		size := longest * math.Pow(1e-4, rng.Float64()*rng.Float64())
		for range 1 + rng.IntN(3) {
			columns := s.ruled
			if len(g.columns) > 0 && rng.IntN(2) == 0 {
				columns = g.columns
			}
			j := columns[rng.IntN(len(columns))]
			next[j] += size * rng.NormFloat64()
			if len(s.pins[j]) > 0 && rng.IntN(4) == 0 {
				next[j] = s.pins[j].nearest(next[j]).u
			}
		}
		s.place(next)
		x := s.Decode(next)
		gap := 0.0
		if g.gap != nil {
			gap = g.gap(next, x)
		}
		// The goal comes first, since the way to it may lead through designs that are not allowed.
		if gap > leastGap {
			continue
		}
		if shortfall := s.shortfall(x, met); gap == 0 && shortfall == 0 {
			return next
		} else if gap < leastGap || shortfall <= least {
			u, leastGap, least = next, gap, shortfall
		}
	}
	return nil
}

// list finds every allowed design, if they are few enough. A continuous variable takes only its pins.
func (s *Space) list(r *region) bool {
	var places [][]float64
	x := make([]float64, s.Dim())
	steps := 0
	var fill func(j int) bool
	fill = func(j int) bool {
		if j == len(x) {
			if s.canonical(x) && s.shortfall(x, r.met) == 0 {
				places = append(places, s.Encode(x))
			}
			return len(places) <= listPlaces
		}
		count, value := s.levels[j], s.variables[j].Level
		if math.IsInf(count, 1) {
			count = float64(len(s.pins[j]))
			value = func(k float64) float64 { return s.pins[j][int(k)].x }
		}
		for k := 0.0; k < count; k++ {
			x[j] = value(k)
			steps++
			if steps > listSteps || s.canAddUp(x, j) && !fill(j+1) {
				return false
			}
		}
		return true
	}
	r.complete = fill(0)
	if r.complete {
		r.places = places
	}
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
	seen := map[hashing.Key]bool{}
	visit := func(u []float64) bool {
		if !s.admits(u) || seen[hashing.KeyOf(u)] {
			return true
		}
		seen[hashing.KeyOf(u)] = true
		queue = append(queue, u)
		return yield(u)
	}
	for _, u := range slices.Concat(r.places, r.anchors) {
		if !visit(slices.Clone(u)) {
			return
		}
	}
	for ; len(queue) > 0 && !r.complete; queue = queue[1:] {
		for at, j := range s.free {
			for _, k := range s.free[at:] {
				for _, steps := range [][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
					u := slices.Clone(queue[0])
					u[j], u[k] = s.Shift(j, u[j], steps[0]), s.Shift(k, u[k], steps[1])
					if !visit(u) {
						return
					}
				}
			}
		}
	}
}
