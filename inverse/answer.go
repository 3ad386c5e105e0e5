package inverse

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// Answer returns the design that best meets a query.
func (a *Advisor) Answer(ctx context.Context, q Query) (Answer, error) {
	if err := q.Validate(a.archive.Problem()); err != nil {
		return Answer{}, err
	}
	asked := newGoal(q, a.archive.Problem(), a.scale)
	s := a.newInquiry(asked, a.rivals(asked), thoroughEffort)
	s.run(ctx)
	if err := ctx.Err(); err != nil {
		return Answer{}, err
	}
	best := s.best(func(c *contender) bool { return c.own == s.named && s.acceptable(c) })
	if s.named && !best.own && s.acceptable(best) {
		s.notes = append(s.notes, fmt.Sprintf("the model %s has no design that is sure enough to meet the limits and constraints, so this is an evaluated one", a.Model()))
	}
	answer := a.report(best)
	if !s.acceptable(best) {
		answer.Note = "no design meets the limits and constraints; this one comes closest"
	} else if asked.wish != nil {
		answer.Note = a.shortfall(asked, best)
	}
	answer.Note = joinNotes(slices.Concat([]string{answer.Note, a.trouble}, s.notes)...)
	return answer, nil
}

// rivals returns the front of the evaluated designs that meet a goal's limits.
func (a *Advisor) rivals(g goal) []*moea.Point {
	if a.front[0].Violation > 0 {
		return nil
	}
	if sure := a.sureRivals(g); len(sure) > 0 {
		return sure
	}
	if !g.limited {
		return a.front
	}
	breaks := func(p *moea.Point) bool { return g.excess(p) > 0 }
	if g.forcesWorse {
		return moea.Best(slices.DeleteFunc(slices.Clone(a.archive.Points()), breaks))
	}
	return slices.DeleteFunc(slices.Clone(a.front), breaks)
}

func (a *Advisor) report(c *contender) Answer {
	problem := a.archive.Problem()
	if c.point != nil {
		s, _ := a.archive.Solution(c.point.ID)
		answer := Answer{
			X: slices.Clone(s.X), F: slices.Clone(s.F), G: slices.Clone(s.G),
			FSD: make([]float64, len(s.F)), GSD: make([]float64, len(s.G)), PFeasible: c.probability, Source: Evaluated, ID: s.ID,
		}
		if s.Uncertainty != nil {
			copy(answer.FSD, s.Uncertainty.FSD)
			copy(answer.GSD, s.Uncertainty.GSD)
		}
		return answer
	}
	answer := Answer{X: a.archive.Space().Decode(c.u), F: problem.Signed(c.f), PFeasible: c.probability, Source: Predicted}
	for i, e := range c.outputs {
		if i < len(c.f) {
			answer.FSD = append(answer.FSD, e.SD())
		} else {
			answer.G, answer.GSD = append(answer.G, e.At(0)), append(answer.GSD, e.SD())
		}
	}
	return answer
}

// A contender is a design that may become the answer.
type contender struct {
	u []float64
	// point is set for an evaluated design, and outputs for any other.
	point   *moea.Point
	outputs []Estimate
	// f holds the minimised objectives, z the same on the front's scale, and sd the deviations of z.
	f, z, sd []float64
	// probability is that of meeting the constraints and limits.
	probability float64
	// own marks a named model's design, and w is the preference that a design was proposed for.
	own bool
	w   []float64
}

// An inquiry is the search for one answer.
type inquiry struct {
	*Advisor
	goal   goal
	effort searchEffort
	// rivals are the evaluated designs that no prediction may be dominated by.
	rivals []*moea.Point
	// anchors are the most promising evaluated designs, best first. They are contenders too.
	anchors, contenders []*contender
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
	// eager spends no round on finding out whether the wish can be beaten.
	eager bool
}

var (
	thoroughEffort = searchEffort{sweeps: 7, width: 12, starts: 2, rounds: 3, calls: 35}
	lightEffort    = searchEffort{sweeps: 2, width: 1, starts: 1, rounds: 2, calls: 8, eager: true}
)

func (a *Advisor) newInquiry(g goal, rivals []*moea.Point, effort searchEffort) *inquiry {
	s := &inquiry{Advisor: a, goal: g, effort: effort, rivals: rivals, named: a.named && a.forecaster != nil}
	z := make([]float64, len(g.weight))
	pool, count := rivals, 3
	if len(pool) == 0 {
		pool, count = leastExcess(g, a.archive.Points()), 1
	}
	for _, h := range lowestCosts(len(pool), count, func(h int) float64 { return g.loss(a.scale.into(z, pool[h].F), nil) }) {
		s.anchors = append(s.anchors, s.evaluated(pool[h]))
	}
	s.contenders = slices.Clone(s.anchors)
	return s
}

// leastExcess returns the front of the designs that come closest to meeting
// the limits, among those that come closest to meeting the constraints.
func leastExcess(g goal, points []*moea.Point) (least []*moea.Point) {
	var record []float64
	for _, p := range points {
		standing := []float64{p.Violation, g.excess(p)}
		if order := slices.Compare(standing, record); record == nil || order < 0 {
			record, least = standing, append(least[:0], p)
		} else if order == 0 {
			least = append(least, p)
		}
	}
	return moea.Best(least)
}

func (s *inquiry) evaluated(p *moea.Point) *contender {
	c := &contender{u: p.U, point: p, f: p.F, z: s.scale.all(p.F), sd: make([]float64, len(p.F))}
	if s.goal.excess(p) == 0 {
		c.probability = 1
	}
	return s.doubt(c)
}

func (s *inquiry) run(ctx context.Context) {
	if s.forecaster == nil || len(s.archive.Space().Free()) == 0 {
		s.named = false
		return
	}
	s.sweep(ctx)
	if !s.named && !s.frontOnly {
		s.refineBest(ctx)
	}
}

// enter snaps each place and makes it a contender. The result has nil where there is no
// such design, or it is likely to fail. strays, if not nil, adds to each one's deviations.
func (s *inquiry) enter(places [][]float64, strays []float64) []*contender {
	space, m := s.archive.Space(), len(s.goal.weight)
	entered := make([]*contender, len(places))
	var fresh []int
	for k, u := range places {
		if !space.Snap(u) {
			continue
		}
		if known, found := s.archive.Find(space.Decode(u)); !found && !s.likelyFails(u) {
			fresh = append(fresh, k)
		} else if found && known.Status == moea.OK {
			entered[k] = s.evaluated(s.archive.PointsOf([]int{known.ID})[0])
		}
	}
	for n, outputs := range s.forecaster.estimates(moea.Pick(places, fresh)) {
		k := fresh[n]
		c := &contender{u: places[k], outputs: outputs}
		for i, e := range outputs {
			if strays != nil && i < m {
				outputs[i] = e.widened(strays[k] * s.scale.span[i])
			} else if strays != nil {
				outputs[i] = e.widened(strays[k] * s.forecaster.span[i])
			}
			if i < m {
				c.f, c.sd = append(c.f, e.At(0)), append(c.sd, outputs[i].SD()/s.scale.span[i])
			}
		}
		c.z, c.probability = s.scale.all(c.f), s.goal.probability(outputs)
		entered[k] = c
	}
	for _, c := range entered {
		// An evaluated design that falls short must not displace the one that comes closest.
		if c != nil && (c.point == nil || s.named && c.probability >= s.goal.confidence) {
			s.contenders = append(s.contenders, c)
		}
	}
	return entered
}

// acceptable reports whether a contender may be offered as meeting the query.
// A named model's design need not be on the front.
func (s *inquiry) acceptable(c *contender) bool {
	if c.probability < s.goal.confidence || c.own || c.point != nil {
		return c.probability >= s.goal.confidence
	}
	return !s.behind(c, s.rivals) && !slices.ContainsFunc(s.contenders, func(other *contender) bool {
		return other.probability >= s.goal.confidence && s.outclasses(other, c)
	})
}

// behind reports whether one of the points dominates or outclasses c.
func (a *Advisor) behind(c *contender, points []*moea.Point) bool {
	rival := contender{z: make([]float64, len(c.z)), sd: make([]float64, len(c.z))}
	return slices.ContainsFunc(points, func(p *moea.Point) bool {
		a.scale.into(rival.z, p.F)
		return pareto.Dominates(p.F, c.f) || a.outclasses(&rival, c)
	})
}

// outclasses reports whether c dominates another beyond doubt.
// Discrete designs often tie in an objective, and equal values are never predicted
// as equal, so among them a trifle that the errors explain does not count as worse.
func (a *Advisor) outclasses(c, other *contender) bool {
	gain, cost := 0.0, 0.0
	for i, z := range c.z {
		doubt := 2 * (c.sd[i] + other.sd[i])
		if z > other.z[i]+doubt || z > other.z[i]-doubt && !a.discrete {
			return false
		}
		gain, cost = max(gain, other.z[i]-z-doubt), max(cost, z-other.z[i])
	}
	return gain > max(negligible, 20*cost)
}

// loss is the goal's, with a prediction's deviations widened by the surprises
// that the forward model has had. So refining must gain more than it has been seen to risk.
// A surprise in a region of great doubt says little of one where there is next to none.
func (s *inquiry) loss(c *contender) float64 {
	if c.point != nil || s.frontOnly {
		return s.goal.loss(c.z, c.sd)
	}
	doubt := make([]float64, len(c.sd))
	for i, sd := range c.sd {
		doubt[i] = math.Hypot(sd, min(math.Sqrt(s.forecaster.surprise[i])/s.scale.span[i], 3*sd))
	}
	return s.goal.loss(c.z, doubt)
}

// ranked returns the contenders in order of loss.
func (s *inquiry) ranked(contenders []*contender) []*contender {
	losses := make([]float64, len(contenders))
	for k, c := range contenders {
		losses[k] = s.loss(c)
	}
	return moea.Pick(contenders, lowestCosts(len(losses), len(losses), func(k int) float64 { return losses[k] }))
}

// best returns the contender of least loss that passes a test, or else the first anchor.
func (s *inquiry) best(passes func(*contender) bool) *contender {
	for _, c := range s.ranked(s.contenders) {
		if passes(c) {
			return c
		}
	}
	return s.anchors[0]
}
