package answer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// A goal is a query in the terms of the front's scale.
type goal struct {
	preference.Goal
	confidence float64
	// limited says that the query sets limits. forcesWorse says that one of them may rule
	// out a design and admit another that it dominates.
	limited, forcesWorse bool
}

func (a *Advisor) goalOf(q inverse.Query) (g goal, err error) {
	wanted, err := q.Goal(a.archive.Problem(), a.scale)
	if err != nil {
		return goal{}, err
	}
	return a.newGoal(wanted, cmp.Or(q.Confidence, inverse.DefaultConfidence)), nil
}

func (a *Advisor) newGoal(wanted preference.Goal, confidence float64) goal {
	g := goal{Goal: wanted.Under(a.given), confidence: confidence}
	problem := a.archive.Problem()
	g.limited, g.forcesWorse = wanted.Bounds != nil, wanted.Bounds != nil
	for i, own := range preference.Whole(problem).Limits[:len(g.Limits)] {
		g.limited = g.limited || g.Limits[i] != own
		g.forcesWorse = g.forcesWorse || g.Limits[i].Min > own.Min || i >= len(problem.Objectives) && g.Limits[i].Max < own.Max
	}
	return g
}

// within reports whether a place keeps the limits on the variables.
func (g goal) within(u []float64) bool {
	return preference.Goal{Bounds: g.Bounds}.Excess(&moea.Point{U: u}) == 0
}

// partial reports whether the goal is a wish that leaves some objective out.
func (g goal) partial() bool { return slices.ContainsFunc(g.Wish, math.IsNaN) }

// Answer returns the design that best meets a query. If none meets it, the error is inverse.ErrUnmet, and the answer is the one that comes closest.
func (a *Advisor) Answer(ctx context.Context, q inverse.Query) (inverse.Answer, error) {
	if len(q.Given) == 0 {
		q.Given = a.conditions()
	}
	if err := q.Validate(a.archive.Problem()); err != nil {
		return inverse.Answer{}, err
	}
	a, err := a.Given(ctx, q.Given)
	if err != nil {
		return inverse.Answer{}, err
	}
	given := q
	if q, err = a.Resolve(q); err != nil {
		return inverse.Answer{}, err
	}
	asked, err := a.goalOf(q)
	if err != nil {
		return inverse.Answer{}, err
	}
	answer := a.solve(ctx, asked)
	if len(q.Tolerance) > 0 {
		if a.surrogate == nil {
			return inverse.Answer{}, fmt.Errorf("cannot predict what a tolerance does: %s", a.trouble)
		}
		answer = a.tolerate(ctx, q, asked, answer)
	} else if given.NoWorseThan != nil {
		if answer, err = a.orReference(given, answer); err != nil {
			return inverse.Answer{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		return inverse.Answer{}, err
	}
	a.detail(&answer, q)
	if answer.PFeasible < asked.confidence || len(q.Tolerance) > 0 && answer.PWithin < asked.confidence {
		return answer, inverse.ErrUnmet
	}
	return answer, nil
}

// slimChance is a probability too small to give anyone hope.
const slimChance = 0.01

// choose returns the search for a goal, and the candidate that it offers.
func (a *Advisor) choose(ctx context.Context, asked goal) (*search, *candidate) {
	s := a.newSearch(asked, a.incumbents(asked), a.effortFor(asked))
	s.run(ctx)
	best := s.best(func(c *candidate) bool { return c.own == s.named && s.acceptable(c) })
	if s.named && !best.own && s.acceptable(best) && a.options.Model == a.Model() {
		s.notes = append(s.notes, fmt.Sprintf("the model %s has no design that is sure enough to meet the limits and constraints, so this is an evaluated one", a.Model()))
	}
	if !s.acceptable(best) && best.F != nil {
		best = s.likeliest() // no measurement is exact here, so none is sure to fall short
	}
	return s, best
}

// solve returns the answer for a goal, with a note on how it falls short.
func (a *Advisor) solve(ctx context.Context, asked goal) inverse.Answer {
	s, best := a.choose(ctx, asked)
	answer := a.report(best)
	switch {
	case best.probability < slimChance && !s.acceptable(best):
		answer.Note = "no design meets the limits and constraints; this one comes closest"
	case !s.acceptable(best):
		answer.Note = "no design is sure enough to meet the limits and constraints; this one is the likeliest, so verify it"
	case asked.Wish != nil:
		answer.Note = a.shortfall(asked, best)
	default:
		answer.Note = s.potential(best)
	}
	answer.Note = joinNotes(slices.Concat([]string{answer.Note, a.trouble}, s.notes)...)
	return answer
}

// incumbents returns the front of the evaluated designs that meet a goal's limits: under noise, with its confidence if any do.
func (a *Advisor) incumbents(g goal) []*moea.Point {
	if a.front[0].Violation > 0 {
		return nil
	}
	if a.means != nil {
		sure := func(p *moea.Point) bool {
			mean, estimated := a.means[moea.KeyOf(p.U)]
			if !estimated {
				return g.Excess(p) == 0
			}
			return p.Violation == 0 && g.within(p.U) && mean.Meets(g.Limits) >= g.confidence
		}
		if incumbents := moea.Best(lists.Keep(a.points, sure)); len(incumbents) > 0 {
			return incumbents
		}
	}
	within := func(p *moea.Point) bool { return g.Excess(p) == 0 }
	switch {
	case g.forcesWorse:
		return moea.Best(lists.Keep(a.points, within))
	case g.limited:
		return lists.Keep(a.front, within)
	}
	return a.front
}

func (a *Advisor) report(c *candidate) inverse.Answer {
	problem := a.archive.Problem()
	answer := inverse.Answer{PFeasible: c.probability}
	g := surrogate.At(c.G, 0)
	if c.point != nil && c.point.ID > 0 {
		s, _ := a.archive.Solution(c.point.ID)
		answer.X = s.X
		g = slices.Clone(c.point.G)
		answer.Source = inverse.Evaluated
		answer.ID = s.ID
	} else {
		answer.X = a.designAt(c.u)
		answer.Source = inverse.Predicted
	}
	answer.F, answer.FSD, answer.G, answer.GSD = reported(problem, c.Prediction, slices.Clone(c.f), g)
	return answer
}

// reported returns a point's values and their deviations in the user's terms. It uses up the values.
func reported(problem moea.Problem, p surrogate.Prediction, pointF, pointG []float64) (f, fsd, g, gsd []float64) {
	fsd, gsd = make([]float64, len(pointF)), make([]float64, len(pointG))
	describe(p.F, pointF, fsd)
	describe(p.G, pointG, gsd)
	f, g = problem.Reported(pointF, pointG)
	fsd, gsd = problem.ReportedSD(fsd, gsd)
	return f, fsd, g, gsd
}

// describe sets the deviation of each output that has an estimate. One that is unknown gets NaN, as does its value.
func describe(estimates []surrogate.Estimate, values, sd []float64) {
	for i, e := range estimates {
		sd[i] = e.SD()
		if !e.Known() {
			values[i], sd[i] = math.NaN(), math.NaN()
		}
	}
}
