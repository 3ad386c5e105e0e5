package answer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/internal/descent"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/surrogate"
)

// A candidate is a design that may become the answer.
type candidate struct {
	u []float64
	// point is set for an evaluated design. Its Prediction is empty unless the problem is noisy.
	point *moea.Point
	surrogate.Prediction
	// f holds the minimised objectives, z the same on the front's scale, and sd the deviations of z.
	f, z, sd []float64
	// probability is that of meeting the constraints and limits.
	probability float64
	// own marks a named model's design, and w is the preference that a design was proposed for.
	own bool
	w   []float64
}

// A search looks for one answer.
type search struct {
	*Advisor
	goal   goal
	effort searchEffort
	// extraMargin is that of its descents, and badCase the number of deviations at which it takes the loss.
	extraMargin, badCase float64
	// widened is room for the deviations of the bad case.
	widened []float64
	// incumbents are the evaluated designs that no prediction may be dominated by.
	incumbents []*moea.Point
	// leaders are the most promising evaluated designs, best first. They are candidates too.
	leaders, candidates []*candidate
	// beyondLimits is what bestInfeasible found, once refinement has begun.
	beyondLimits *candidate
	// named is the Advisor's until the model fails, which modelFailed records.
	named, modelFailed bool
	notes              []string
}

// A searchEffort bounds the work on one answer.
type searchEffort struct {
	// sweeps is the number of batches of preferences, and width the size of each.
	sweeps, width int
	// starts is the number of refinements, rounds the times each is aimed, and calls the steps towards each aim.
	starts, rounds, calls int
	// precision is that of its descents.
	precision float64
	// eager spends no round on finding out whether the wish can be beaten.
	eager bool
}

// roughPrecision is the share of what doubt costs a design below which a step's gain is not worth another, if time is short.
const roughPrecision = 0.02

// One answer must keep up with a slider, and Densify makes thousands.
var (
	thoroughEffort = searchEffort{sweeps: 7, width: 12, starts: 2, rounds: 3, calls: 60}
	briefEffort    = searchEffort{starts: 2, rounds: 3, calls: 10, precision: roughPrecision}
	lightEffort    = searchEffort{sweeps: 2, width: 1, starts: 1, rounds: 2, calls: 8, precision: roughPrecision, eager: true}
)

// effortFor returns the effort for one answer. Each step asks the model of every objective, so with many of them a slider
// would lag. A wish without limits then relies on its start among the refined designs.
func (a *Advisor) effortFor(g goal) searchEffort {
	const manyObjectives = 5
	if a.guided && !a.named && !g.limited && len(g.Wish) >= manyObjectives {
		return briefEffort
	}
	return thoroughEffort
}

func (a *Advisor) newSearch(g goal, incumbents []*moea.Point, effort searchEffort) *search {
	s := &search{Advisor: a, goal: g, effort: effort, incumbents: incumbents, named: a.named && a.surrogate != nil}
	s.extraMargin = optimism
	s.badCase = 1 // the distance from a wish has its own allowance for doubt
	if g.Wish == nil {
		s.badCase = max(leastBadCase, optimism*math.Sqrt(float64(len(a.archive.Space().Free()))))
	}

	pool, count := incumbents, effort.starts+1
	if len(pool) == 0 {
		pool = leastExcess(g, a.points)
		count = 1
	}
	sure := a.blank()
	for _, h := range lists.Lowest(len(pool), count, func(h int) float64 { return s.loss(a.place(sure, pool[h])) }) {
		s.leaders = append(s.leaders, s.evaluated(pool[h]))
	}
	s.candidates = slices.Clone(s.leaders)
	return s
}

// blank returns a candidate without doubt, for place to fill in.
func (a *Advisor) blank() *candidate {
	return &candidate{z: make([]float64, len(a.scale.Ideal)), sd: make([]float64, len(a.scale.Ideal))}
}

// place gives a candidate a point's scaled objectives, without allocating, since a front may have very many.
func (a *Advisor) place(c *candidate, p *moea.Point) *candidate {
	for i, f := range p.F {
		c.z[i] = a.scale.Of(i, f)
	}
	return c
}

// leastExcess returns the front of the designs that come closest to meeting
// the limits, among those that come closest to meeting the constraints.
func leastExcess(g goal, points []*moea.Point) (least []*moea.Point) {
	var record []float64
	for _, p := range points {
		standing := []float64{p.Violation, g.Excess(p)}
		if order := slices.Compare(standing, record); record == nil || order < 0 {
			record = standing
			least = append(least[:0], p)
		} else if order == 0 {
			least = append(least, p)
		}
	}
	return moea.Best(least)
}

func (s *search) evaluated(p *moea.Point) *candidate {
	if mean, estimated := s.means[moea.KeyOf(p.U)]; estimated {
		c := s.predicted(p.U, mean.Prediction)
		c.point = p
		if !s.goal.within(p.U) {
			c.probability = 0
		}
		return c
	}
	c := &candidate{u: p.U, point: p, f: p.F, z: s.scale.All(p.F), sd: make([]float64, len(p.F))}
	if s.goal.Excess(p) == 0 {
		c.probability = 1
	}
	return c
}

func (s *search) predicted(u []float64, p surrogate.Prediction) *candidate {
	c := &candidate{u: u, Prediction: p, f: surrogate.At(p.F, 0), probability: p.Success * p.Meets(s.goal.Limits)}
	c.z = s.scale.All(c.f)
	for i, e := range p.F {
		c.sd = append(c.sd, descent.ScaledSD(s.scale, i, e))
	}
	return c
}

func (s *search) run(ctx context.Context) {
	if s.surrogate == nil || len(s.archive.Space().Free()) == 0 {
		s.named = false
		return
	}
	sweepsFirst := s.named || !s.guided
	if sweepsFirst {
		s.sweep(ctx)
	}
	if !s.named && !s.frontOnly {
		s.enterRefined(ctx)
		s.refineBest(ctx)
	}
	if !sweepsFirst && s.goal.Wish != nil && s.effort == thoroughEffort {
		s.sweep(ctx) // a descent aims past the wish, so the set may have a design that is closer
	}
}

// enterRefined enters the best of the refined designs within the limits, and the set's design for a wish.
func (s *search) enterRefined(ctx context.Context) {
	within := s.refined
	if s.goal.limited {
		within = lists.Keep(within, func(p *moea.Point) bool { return s.goal.Excess(p) == 0 })
	}
	sure := s.blank()
	best := lists.Pick(within, lists.Lowest(len(within), s.effort.starts, func(h int) float64 { return s.loss(s.place(sure, within[h])) }))
	s.enter(lists.Map(moea.Places(best), slices.Clone), nil)
	if len(best) > 0 && s.goal.Wish != nil {
		s.propose(ctx, [][]float64{s.corrected(s.projection.Preference(best[0].F), s.scale.All(best[0].F))})
	}
}

// enter snaps each place and makes it a candidate. The result has nil where there is no
// such design, or it is likely to fail. strays, if not nil, adds to each one's deviations.
func (s *search) enter(places [][]float64, strays []float64) []*candidate {
	entered := make([]*candidate, len(places))
	var fresh []int
	for k, u := range places {
		s.goal.Confine(u)
		if !s.snap(u) || !s.goal.within(u) {
			continue
		}
		if p, evaluated := s.known(u); !evaluated {
			fresh = append(fresh, k)
		} else if p != nil {
			entered[k] = s.evaluated(p)
		}
	}
	for n, p := range s.surrogate.Predict(lists.Pick(places, fresh)) {
		k := fresh[n]
		if strays != nil {
			p = s.strayed(p, strays[k])
		}
		if s.surrogate.Safe(p.Success) {
			entered[k] = s.predicted(places[k], p)
		}
	}
	for _, c := range entered {
		// An evaluated design that falls short must not displace the one that comes closest.
		if c != nil && (c.point == nil || s.named && c.probability >= s.goal.confidence) {
			s.candidates = append(s.candidates, c)
		}
	}
	return entered
}

// snap moves a place to that of a design that may be an answer, and reports whether there is one.
func (a *Advisor) snap(u []float64) bool {
	space := a.archive.Space()
	if a.options.Round != nil && space.Snap(u) {
		copy(u, space.Encode(a.designAt(u)))
	}
	return space.Snap(u)
}

// designAt returns the design at a snapped place, with the very digits that the simulator is given.
func (a *Advisor) designAt(u []float64) []float64 {
	x := a.archive.Space().Decode(u)
	if a.options.Round != nil {
		x = a.options.Round(x)
	}
	return a.given.Design(x)
}

// strayed returns a prediction with a further deviation, which is on the front's scale.
func (a *Advisor) strayed(p surrogate.Prediction, stray float64) surrogate.Prediction {
	var sd []float64
	for i, e := range p.F {
		sd = append(sd, stray/a.scale.Slope(i, e.At(0)))
	}
	for i := range p.G {
		sd = append(sd, stray*a.span(len(p.F)+i))
	}
	return p.Widened(sd)
}

// span returns the range of an output's values.
func (a *Advisor) span(output int) float64 { return a.seen.Nadir[output] - a.seen.Ideal[output] }

// acceptable reports whether a candidate may be offered as meeting the query. A named model's design need not be on the front.
func (s *search) acceptable(c *candidate) bool {
	return c.probability >= s.goal.confidence && (c.own || c.point != nil || !dominated(c, s.incumbents))
}

func dominated(c *candidate, points []*moea.Point) bool {
	return slices.ContainsFunc(points, func(p *moea.Point) bool { return pareto.Dominates(p.F, c.f) })
}

// A descent finds the direction in which the surrogate errs most on the good side, and the worst of d directions is about √d times a typical one.
// So it keeps optimism √d further deviations from each limit, and takes the loss at as many deviations, or leastBadCase if that is more.
const optimism, leastBadCase = 0.5, 1.5

// tieBreak is the weight of the objectives' sum beside what the query asks for.
// It makes the better of two otherwise equal designs win.
const tieBreak = 1e-4

// loss is what an answer minimises. An evaluated design wins unless a prediction is better even in its bad case.
func (s *search) loss(c *candidate) float64 { return s.lossWith(tieBreak, c.z, c.sd) }

// lossWith returns the goal's loss in the bad case, plus the objectives' sum with some weight.
func (s *search) lossWith(weight float64, z, sd []float64) float64 {
	s.widened = append(s.widened[:0], sd...)
	floats.Scale(s.badCase, s.widened)
	return s.goal.Loss(z, s.widened) + weight*(floats.Sum(z)+floats.Sum(sd))
}

// best returns the candidate of least loss that passes a test, or else the first leader.
func (s *search) best(passes func(*candidate) bool) *candidate {
	losses := lists.Map(s.candidates, s.loss)
	for _, k := range lists.Lowest(len(losses), len(losses), func(k int) float64 { return losses[k] }) {
		if passes(s.candidates[k]) {
			return s.candidates[k]
		}
	}
	return s.leaders[0]
}

// likeliest returns the candidate that is most likely to keep the limits, or the first leader if none has much of a chance.
func (s *search) likeliest() *candidate {
	best := s.leaders[0]
	for _, c := range s.candidates {
		if c.probability > max(best.probability, slimChance) {
			best = c
		}
	}
	return best
}
