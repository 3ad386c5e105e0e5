package space

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// A part is a piece of the allowed region that deserves designs of its own, whatever its
// volume: a branch of a rule, a value of a discrete variable, or an island.
type part struct {
	goal
	// share is 1 over the number of parts that it is an alternative to, itself included.
	share float64
	// narrow says that an even sample would neglect it.
	narrow bool
	// level says that it is a value of a variable, which mutation reaches unless it is narrow.
	level bool
	// places holds some of its designs.
	places [][]float64
}

// A goal is a condition on designs, beyond the rules.
type goal struct {
	// gap is 0 for a design that meets the goal. It is given both the place and the values.
	gap func(u, x []float64) float64
	// columns lists the variables in which to look for it.
	columns []int
}

// outright returns a goal that is met or not, with no way to it.
func outright(met func(u, x []float64) bool) goal {
	return goal{gap: func(u, x []float64) float64 {
		if met(u, x) {
			return 0
		}
		return 1
	}}
}

const (
	// A part is narrow if an even sample gives it less than this much of its share. Ordinary
	// limits, such as a * n <= 20, make some values rarer than others, so those get more latitude.
	narrowBranch, narrowLevel = 0.5, 0.2
	partPlaces                = 24
	// Of a number with more than fewLevels values, only the first and last are parts.
	fewLevels = 16
	// Each part gets partClimbs of at most partSteps, or shorter ones if there are more than manyParts.
	partClimbs, partSteps, manyParts = 4, 2500, 50
)

// findParts fills in the parts of a region, if any is narrow. Drawn holds allowed designs that were found by chance.
func (s *Space) findParts(r *region, drawn [][]float64, rng *rand.Rand) {
	branches := s.branches()
	levels := s.levelParts()
	steps := max(partSteps*manyParts/max(len(branches)+len(levels), manyParts), partSteps/5)
	examine := func(candidates []part, even [][]float64, narrowness float64) {
		designs := make([][]float64, len(even))
		for i, u := range even {
			designs[i] = s.Decode(u)
		}
		for _, p := range candidates {
			for i, u := range even {
				if p.gap(u, designs[i]) == 0 {
					p.places = append(p.places, u)
				}
			}
			p.narrow = len(p.places) == 0 || float64(len(p.places)) < narrowness*p.share*float64(len(even))
			if p.narrow && !r.complete {
				p.places = s.explore(r, p, steps, rng)
			}
			if len(p.places) > 0 {
				p.places = lists.Some(p.places, partPlaces, rng)
				r.parts = append(r.parts, p)
			}
		}
	}
	examine(branches, drawn, narrowBranch) // walks would stay in the branches where they happened to start
	examine(levels, r.places, narrowLevel)
	r.parts = append(r.parts, s.islands(r, rng)...)
	for _, p := range r.parts {
		if p.narrow {
			r.anchors = append(r.anchors, p.places...)
		}
	}
	if len(r.anchors) == 0 {
		r.parts = nil
	} else if rest := s.rest(r, rng); len(rest.places) > 0 {
		r.parts = append(r.parts, rest)
	}
	if len(r.places) == 0 {
		r.places = r.anchors
	}
	if len(r.anchors) > 0 || len(drawn) == 0 {
		r.anchors = slices.Concat(r.anchors, lists.Some(r.places, surveyPlaces, rng))
	}
}

// rest returns what is in no narrow part, so that a search which has moved to one can come back.
func (s *Space) rest(r *region, rng *rand.Rand) part {
	narrow := slices.DeleteFunc(slices.Clone(r.parts), func(p part) bool { return !p.narrow })
	rest := part{share: 1 / float64(len(narrow)+1), goal: outright(func(u, x []float64) bool {
		return !slices.ContainsFunc(narrow, func(p part) bool { return p.gap(u, x) == 0 })
	})}
	rest.places = slices.DeleteFunc(lists.Some(r.places, partPlaces, rng), func(u []float64) bool { return !s.meets(rest.goal, u) })
	return rest
}

// explore returns designs of a narrow part, or nil if it finds none, as when other rules forbid the part.
func (s *Space) explore(r *region, p part, steps int, rng *rand.Rand) [][]float64 {
	for attempt := 0; attempt < partClimbs && len(p.places) < 2; attempt++ {
		from := s.draw(rng)
		if attempt%2 == 0 && len(r.places) > 0 {
			from = r.places[rng.IntN(len(r.places))]
		}
		if u := s.climb(from, p.goal, steps, 1, rng, r.met); u != nil {
			p.places = append(p.places, u)
		}
	}
	return s.fillOut(p, rng)
}

func (s *Space) branches() (parts []part) {
	for i, rule := range s.rules {
		branched, can := rule.(BranchedRule)
		if !can {
			continue
		}
		branches := branched.Branches()
		for _, branch := range branches {
			gap := func(_, x []float64) float64 { return shortfallOf(branch, x) }
			parts = append(parts, part{goal: goal{gap, s.columns[i]}, share: 1 / float64(len(branches))})
		}
	}
	return parts
}

// levelParts finds the branches that no "or" announces, such as on = 0 in depth <= 2 * on.
func (s *Space) levelParts() (parts []part) {
	for _, j := range s.ruled {
		levels, stride := s.levels[j], 1.0
		if math.IsInf(levels, 1) {
			continue
		}
		if levels > fewLevels && s.Ordered(j) {
			stride = levels - 1
		}
		for k := 0.0; k < levels; k += stride {
			value := s.variables[j].Level(k)
			share := 1 / levels
			if s.variables[j].Log { // its values are not equally likely
				share = s.cellWidth(j, k)
			}
			gap := func(_, x []float64) float64 { return math.Abs(x[j] - value) }
			parts = append(parts, part{goal: goal{gap, []int{j}}, share: share, level: true})
		}
	}
	return parts
}

// cellWidth returns the part of the unit range that belongs to the k-th value of variable j.
func (s *Space) cellWidth(j int, k float64) float64 {
	v := &s.variables[j]
	x := v.Level(k)
	half := v.stride() / 2
	return v.Place(min(x+half, v.Max)) - v.Place(max(x-half, v.Min))
}

func (s *Space) meets(g goal, u []float64) bool { return g.gap(u, s.Decode(u)) == 0 }

// fillOut returns partPlaces designs of a part, if it has any to start from.
func (s *Space) fillOut(p part, rng *rand.Rand) [][]float64 {
	for len(p.places) > 0 && len(p.places) < partPlaces {
		p.places = append(p.places, s.enter(p, s.draw(rng), rng))
	}
	return p.places
}

// enter returns an allowed design of a part that keeps what it can of u.
func (s *Space) enter(p part, u []float64, rng *rand.Rand) []float64 {
	anchor := p.places[rng.IntN(len(p.places))]
	if entered := s.graft(u, anchor, s.ruled, func(w []float64) bool { return s.meets(p.goal, w) && s.obeys(w) }); entered != nil {
		return entered
	}
	return slices.Clone(anchor)
}

// cover moves designs of a sample into the parts, until each has half of its share. The
// parts take turns, and none takes a design that another would miss more.
func (s *Space) cover(sample [][]float64, rng *rand.Rand) {
	parts := s.region().parts
	counts := make([]int, len(parts))
	tally := func(u []float64, change int) {
		x := s.Decode(u)
		for i, p := range parts {
			if p.gap(u, x) == 0 {
				counts[i] += change
			}
		}
	}
	quota := func(i int) int { return int(math.Ceil(parts[i].share * float64(len(sample)) / 2)) }
	for _, u := range sample {
		tally(u, 1)
	}
	const tries = 20
	for turn := 1; turn <= len(sample); turn++ {
		for _, i := range rng.Perm(len(parts)) {
			if turn > quota(i) || counts[i] >= turn {
				continue
			}
			for _, at := range rng.Perm(len(sample))[:min(len(sample), tries)] {
				if s.meets(parts[i].goal, sample[at]) {
					continue
				}
				moved := s.enter(parts[i], sample[at], rng)
				before := slices.Clone(counts)
				tally(sample[at], -1)
				tally(moved, 1)
				robs := false
				for k, count := range counts {
					robs = robs || count < min(before[k], turn, quota(k))
				}
				if !robs {
					sample[at] = moved
					break
				}
				counts = before
			}
		}
	}
}

// Branched reports whether the rules allow parts that small steps do not lead to.
func (s *Space) Branched() bool { return len(s.rules) > 0 && s.region().parts != nil }

// Visit moves some of the best places into the parts that hold none of them. The parts take turns, and
// it returns one place for each turn from first to before last, or none if no part is neglected.
func (s *Space) Visit(best [][]float64, first, last int, rng *rand.Rand) (visits [][]float64) {
	neglected := lists.Keep(s.region().parts, func(p part) bool {
		return (p.narrow || !p.level) && !slices.ContainsFunc(best, func(u []float64) bool { return s.meets(p.goal, u) })
	})
	if len(best) == 0 || len(neglected) == 0 {
		return nil
	}
	for turn := first; turn < last; turn++ {
		visits = append(visits, s.enter(neglected[turn%len(neglected)], best[rng.IntN(len(best))], rng))
	}
	return visits
}
