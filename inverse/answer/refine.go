package answer

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/internal/descent"
	"github.com/paretogen/paretogen/moea"
)

// negligible is a difference that is not worth pursuing, on the front's scale.
const negligible = 0.003

// refineBest improves the most promising candidates on the surrogate.
func (s *search) refineBest(ctx context.Context) {
	first := s.best(s.acceptable)
	starts := []*candidate{first}
	for _, c := range s.leaders {
		if c != first && len(starts) < s.effort.starts {
			starts = append(starts, c)
		}
	}
	s.beyondLimits = s.bestInfeasible()
	if s.beyondLimits != nil {
		starts = append(starts, s.beyondLimits)
	}
	var onFront *candidate
	for k, start := range starts {
		if ctx.Err() != nil {
			return
		}
		if k > 0 && s.effort == briefEffort && s.loss(s.best(s.acceptable)) < s.spacing/4 {
			break // another start has little left to gain
		}
		if end := s.refine(start); k == 0 && end != nil && s.acceptable(end) {
			onFront = end
			s.raiseWish(end)
		}
	}
	s.closeIn(onFront)
	s.stepDiscrete(ctx)
}

// bestInfeasible returns the design of the front that comes closest to the query's limits, among those that break them and would otherwise
// be a better answer. The designs that keep the limits may be of another kind, from which no descent leads to the best.
func (s *search) bestInfeasible() *candidate {
	if !s.goal.limited || s.goal.Wish != nil || s.effort.eager {
		return nil
	}
	sure := s.blank()
	known := s.loss(s.leaders[0])
	better := lists.Keep(s.front, func(p *moea.Point) bool { return s.loss(s.place(sure, p)) < known })
	if len(better) == 0 {
		return nil
	}
	return s.evaluated(leastExcess(s.goal, better)[0])
}

// refine descends from a design in rounds, aiming anew after each, and enters
// what it finds. It returns the last design, or nil if that is not a valid one.
func (s *search) refine(start *candidate) (end *candidate) {
	d := s.descend(start)
	var aimAgain func(pressed bool) (settled bool)
	if s.goal.Wish != nil {
		aimAgain = s.aimAtWish(d, start.z)
	} else {
		aimAgain = s.aimAtLoss(d)
	}
	for round := 1; ; round++ {
		d.Minimize(s.effort.calls)
		pressed := d.Tighten()
		settled := aimAgain(pressed)
		end = s.land(d)
		// The multipliers of bounds need more rounds to settle.
		if round >= s.effort.rounds+min(d.Bounds(), 2) || settled && !pressed {
			break
		}
	}
	if end == nil || !s.acceptable(end) || s.goal.Wish == nil && s.loss(end) > s.loss(s.leaders[0]) {
		// The way may have led into a gap of the front, out of the valid designs, or further than the surrogate has been checked.
		there := d.Place()
		s.enter(lists.Map([]float64{0.95, 0.8, 0.6, 0.4, 0.2, 0.1}, func(share float64) []float64 { return linalg.Between(start.u, there, share) }), nil)
	}
	return end
}

func (s *search) descend(start *candidate) *descent.Descent { return s.problem(start.u).From(start.u) }

// problem returns that of a descent from some place.
func (s *search) problem(from []float64) descent.Problem {
	return descent.Problem{
		Surrogate: s.surrogate, Space: s.archive.Space(), Scale: s.scale, Goal: s.goal.Goal, ExtraMargin: s.extraMargin,
		Precision: s.effort.precision,
		// A failure keeps no limit, so its chance is part of the risk.
		Confidence: min(s.goal.confidence/s.surrogate.Success(from), max(s.goal.confidence, 0.999)),
	}
}

// land enters the valid design nearest to where a descent stands, or one that is inside the limits if that is not. It returns nil if there is none.
func (s *search) land(d *descent.Descent) *candidate {
	c := s.enter([][]float64{d.Place()}, nil)[0]
	if c == nil {
		return nil
	}
	d.Land(c.u)
	if c.probability >= s.goal.confidence {
		return c
	}
	return s.enter([][]float64{d.Retreat()}, nil)[0]
}

// aimAtLoss has the descent minimise the goal's loss. A pull on every objective brings the design to
// the front where the loss is indifferent. It also biases the answer, so it fades from round to round.
func (s *search) aimAtLoss(d *descent.Descent) (aimAgain func(bool) bool) {
	pull := 0.03
	d.Aim = func(z, sd []float64) float64 { return s.lossWith(pull, z, sd) }
	return func(bool) bool {
		pull /= 5
		return false
	}
}

// stepDiscrete climbs from the best candidate by changing one integer, stepped
// variable or choice at a time, which gradients cannot do.
func (s *search) stepDiscrete(ctx context.Context) {
	space := s.archive.Space()
	const mostMoves = 64
	for round := 0; s.discrete && round < s.effort.rounds && ctx.Err() == nil; round++ {
		from := s.best(s.acceptable)
		var places [][]float64
		for _, j := range space.Free() {
			reach := 1.0
			if math.IsInf(space.Levels(j), 1) {
				continue
			} else if !space.Ordered(j) {
				reach = space.Levels(j) - 1
			}
			for steps := -reach; steps <= reach; steps++ {
				u := slices.Clone(from.u)
				u[j] = space.Shift(j, u[j], steps)
				if u[j] != from.u[j] && (len(places) == 0 || !slices.Equal(u, places[len(places)-1])) {
					places = append(places, u)
				}
			}
		}
		if len(places) > mostMoves {
			rng := moea.NewRNG(s.options.Seed+uint64(round), seedAnswer)
			places = lists.Some(places, mostMoves, rng)
		}
		s.enter(places, nil)
		if s.best(s.acceptable) == from {
			return
		}
	}
}
