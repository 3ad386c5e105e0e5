package answer

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// MaxDensify is the most designs that one call of Densify makes.
const MaxDensify = 20_000

// Densify returns n distinct predicted designs that fill the front's gaps evenly,
// best in the first objective first. It leaves the breaks of a broken front empty.
//
// Each design meets the constraints with the given confidence; 0 means
// DefaultConfidence. There are fewer than n only where such designs run out.
// A single objective has no gaps, and gets none. With conditions, ask the Advisor that Given returns: its designs span the whole front there.
func (a *Advisor) Densify(ctx context.Context, n int, confidence float64) ([]inverse.Answer, error) {
	if n < 1 || n > MaxDensify {
		return nil, fmt.Errorf("cannot make %d designs; ask for 1 to %d", n, MaxDensify)
	}
	problem := a.archive.Problem()
	q := inverse.Query{Near: map[string]float64{}, Confidence: confidence, Given: a.conditions()}
	for _, o := range problem.Objectives {
		q.Near[o.Name] = 0
	}
	if err := q.Validate(problem); err != nil {
		return nil, err
	}
	g, err := a.goalOf(q)
	if err != nil {
		return nil, err
	}
	f := &densifier{Advisor: a, goal: g, seen: map[moea.DesignKey]bool{}}
	if a.lone() || a.front[0].Violation > 0 || len(problem.Objectives) == 1 {
		return nil, nil
	}
	if a.surrogate == nil {
		return nil, fmt.Errorf("cannot predict designs: %s", a.trouble)
	}
	const mostKnown = 5000
	for _, p := range a.spread(mostKnown) {
		f.known = append(f.known, a.scale.All(p.F))
	}
	f.findSpans(ctx)
	var chosen []*candidate
	if a.given.X != nil || a.archive.Staged() {
		chosen = f.cover(ctx, f.gather(ctx, n), n)
	} else {
		pool := f.gather(ctx, n)
		chosen = lists.Pick(pool, farthestFirst(scaledOf(pool), f.known, n))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(chosen, func(c, d *candidate) int { return slices.Compare(c.z, d.z) })
	answers := make([]inverse.Answer, len(chosen))
	var baseline *inverse.Reference
	for k, c := range chosen {
		answers[k] = a.report(c)
		if k == 0 {
			baseline = a.baseline(answers[k].X)
		}
		answers[k].Baseline = baseline
		answers[k].Note = joinNotes(a.trouble, f.note)
	}
	return answers, nil
}

// A densifier does the work of one call of Densify.
type densifier struct {
	*Advisor
	goal goal
	// known holds scaled points of the front, the best spread first, and neighbours
	// lists for the first few of them the others that the front leads to without a break.
	known      [][]float64
	neighbours [][]int
	seen       map[moea.DesignKey]bool
	note       string
}

// findSpans joins the points that have no other between them (their Gabriel graph),
// except those far apart whose middle the models cannot reach.
func (f *densifier) findSpans(ctx context.Context) {
	z := f.known[:min(len(f.known), inverseRows)]
	f.neighbours = make([][]int, len(z))
	join := func(h, k int) {
		f.neighbours[h], f.neighbours[k] = append(f.neighbours[h], k), append(f.neighbours[k], h)
	}
	var wide [][2]int
	var middles [][]float64
	for h := range z {
		for k := range h {
			width := linalg.Dist(z[h], z[k])
			middle := linalg.Between(z[h], z[k], 0.5)
			switch {
			case width == 0 || math.Sqrt(linalg.LeastSqDist(z, middle)) < 0.499*width:
			case width > wideGap*f.spacing:
				wide, middles = append(wide, [2]int{h, k}), append(middles, middle)
			default:
				join(h, k)
			}
		}
	}
	for at, c := range f.reach(ctx, middles) {
		h, k := wide[at][0], wide[at][1]
		if c != nil && !f.behind(c, f.front) && linalg.Dist(c.z, middles[at]) < 0.3*linalg.Dist(z[h], z[k]) {
			join(h, k)
		}
	}
}

// mostRivals bounds the designs that each new one is compared with, so that the work grows no faster than their number.
const mostRivals = 500

// gather returns distinct designs all over the front: more than n, if there are that many.
func (f *densifier) gather(ctx context.Context, n int) (pool []*candidate) {
	rng := moea.NewRNG(f.options.Seed, seedDensify)
	wanted := n + n/2 + 10
	for round, idle := 0, 0; round < 20 && idle < 2 && len(pool) < n+n/4 && ctx.Err() == nil; round++ {
		wishes := f.wishes(4*wanted, rng)
		before := len(pool)
		for _, c := range f.reach(ctx, lists.Pick(wishes, farthestFirst(wishes, f.known, wanted))) {
			if c != nil && !f.seen[moea.KeyOf(c.u)] {
				pool = append(pool, c)
				f.seen[moea.KeyOf(c.u)] = true
			}
		}
		front := lists.Pick(pool, pareto.NonDominated(scaledOf(pool)))
		front = lists.Pick(front, pareto.Spread(scaledOf(front), mostRivals))
		pool = slices.DeleteFunc(pool, func(c *candidate) bool {
			return !c.own && slices.ContainsFunc(front, func(other *candidate) bool { return f.outclasses(other, c) })
		})
		// Where designs run out, the last few would take many times as long to find as all the others.
		const trickle = 50
		idle++
		if len(pool) > before+wanted/trickle {
			idle = 0
		}
	}
	return pool
}

// cover returns n designs that stand for the whole front. They come from a pool, the front's own predicted designs, and several times their number of refined ones.
func (f *densifier) cover(ctx context.Context, pool []*candidate, n int) []*candidate {
	if s := (&search{Advisor: f.Advisor, goal: f.goal, incumbents: f.sample}); !f.named {
		stages := []stage{{designs: min(10*n, 400), calls: 10, aim: extend}}
		places := lists.Map(slices.Concat(moea.Places(f.front), f.refineFront(ctx, stages)), slices.Clone)
		entered := s.enter(places, nil)
		s.candidates = nil
		for _, c := range entered {
			if c != nil && (c.point == nil || c.point.ID == 0) && !f.seen[moea.KeyOf(c.u)] && s.acceptable(c) {
				pool = append(pool, c)
				f.seen[moea.KeyOf(c.u)] = true
			}
		}
	}
	if front := lists.Pick(pool, pareto.NonDominated(scaledOf(pool))); len(front) >= n {
		return lists.Pick(front, pareto.Cover(scaledOf(front), n))
	}
	return lists.Pick(pool, pareto.Spread(scaledOf(pool), n))
}

// wishes draws points between neighbours, more where these are far apart.
func (f *densifier) wishes(n int, rng *rand.Rand) [][]float64 {
	dimensions := len(f.goal.Wish) - 1
	var spans [][2]int
	var upTo []float64
	total := 0.0
	for h, others := range f.neighbours {
		for _, k := range others {
			total += math.Pow(linalg.Dist(f.known[h], f.known[k]), float64(min(dimensions, 2)))
			spans, upTo = append(spans, [2]int{h, k}), append(upTo, total)
		}
	}
	var wishes [][]float64
	for len(wishes) < n && len(spans) > 0 {
		at, _ := slices.BinarySearch(upTo, total*(float64(len(wishes))+rng.Float64())/float64(n))
		span := spans[min(at, len(spans)-1)]
		wish := linalg.Between(f.known[span[0]], f.known[span[1]], rng.Float64())
		// On a surface, a third corner takes the wish off the line.
		if others := f.neighbours[span[0]]; dimensions > 1 {
			wish = linalg.Between(wish, f.known[others[rng.IntN(len(others))]], 1-math.Sqrt(rng.Float64()))
		}
		wishes = append(wishes, wish)
	}
	return wishes
}

// reach returns the best new design for each wish, or nil where there is none.
func (f *densifier) reach(ctx context.Context, wishes [][]float64) []*candidate {
	found, notes := make([]*candidate, len(wishes)), make([]string, len(wishes))
	_ = parallel.For(len(wishes), func(k int) error {
		if err := ctx.Err(); err != nil {
			return err // Densify reports it
		}
		g := f.goal
		g.Goal = g.Towards(wishes[k])
		s := f.newSearch(g, f.sample, lightEffort)
		s.run(ctx)
		c := s.best(func(c *candidate) bool {
			return c.point == nil && !f.seen[moea.KeyOf(c.u)] && s.acceptable(c) && (c.own || !f.behind(c, f.front))
		})
		notes[k] = joinNotes(s.notes...)
		if c.point == nil {
			found[k] = c
		}
		return nil
	})
	if at := slices.IndexFunc(notes, func(note string) bool { return note != "" }); at >= 0 {
		f.note = notes[at]
	}
	return found
}

func scaledOf(candidates []*candidate) [][]float64 {
	return lists.Map(candidates, func(c *candidate) []float64 { return c.z })
}

// farthestFirst chooses up to n points, each time the one farthest from those known and those chosen.
func farthestFirst(points, known [][]float64, n int) (chosen []int) {
	farthest := lists.NewFarthest(points)
	farthest.Occupy(known...)
	for len(chosen) < min(n, len(points)) {
		chosen = append(chosen, farthest.Next())
	}
	return chosen
}
