package inverse

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// lead is how far beyond the front a refinement aims, on the front's scale.
const lead = 0.03

// negligible is a difference that is not worth pursuing, on the front's scale.
const negligible = 0.003

// manyObjectives is the count above which one refinement is all that a prompt answer has time for.
const manyObjectives = 5

// refineBest improves the most promising contenders on the forward model.
func (s *inquiry) refineBest(ctx context.Context) {
	first := s.best(s.acceptable)
	starts := []*contender{first}
	for _, c := range s.anchors {
		if c != first && len(starts) < s.effort.starts && len(c.z) <= manyObjectives {
			starts = append(starts, c)
		}
	}
	var refined []*contender
	for k, start := range starts {
		if ctx.Err() != nil {
			return
		}
		if end := s.refine(start); k == 0 && end != nil && s.acceptable(end) {
			s.raiseWish(end)
			refined = append(refined, end)
		}
	}
	s.closeIn(refined)
	s.stepDiscrete(ctx)
}

// closingPrice is the most that closing in may lose in one objective for each unit that it gains in another.
const closingPrice = 100

// closingWork is the number of gradients, one for each objective and step, that a prompt answer can spare for closing in.
const closingWork = 210

// closeIn moves the best contender along the front, if it or a refined one beats the wish in some
// objective. Refinement is content with that, and where the front is steep it then stops far from the wish.
func (s *inquiry) closeIn(refined []*contender) {
	wish := s.goal.wish
	if wish == nil || s.goal.partial() || s.effort.eager {
		return
	}
	from := s.best(s.acceptable)
	front := append(slices.Clone(refined), from)
	if !slices.ContainsFunc(front, func(c *contender) bool { return slices.Min(difference(c.z, wish)) < -negligible }) {
		return
	}
	d := s.newDescent(from)
	d.exact = true
	copy(d.target, wish)
	d.minimize(closingWork / max(len(wish), 3))
	known := len(s.contenders)
	d.land()
	// A design that came closer by only getting worse has left the front.
	kept := slices.DeleteFunc(s.contenders[known:], func(c *contender) bool {
		return slices.ContainsFunc(front, func(other *contender) bool {
			change := difference(c.z, other.z)
			return slices.Max(change) > -closingPrice*slices.Min(change)
		})
	})
	s.contenders = s.contenders[:known+len(kept)]
}

// raiseWish moves a wish that is easily beaten to c, the nearest point of the
// front. Otherwise any design that lags behind the front would count as nearer.
// Under limits, a wish may be easy in some objectives and out of reach in the others.
func (s *inquiry) raiseWish(c *contender) {
	if s.goal.wish == nil || s.goal.partial() {
		return
	}
	raised, margin := slices.Clone(s.goal.wish), 0.0
	for i, v := range raised {
		if c.z[i]+2*c.sd[i] > v && !s.goal.limited && !s.effort.eager {
			return
		}
		margin += max(v-c.z[i]-2*c.sd[i], 0)
		raised[i] = min(v, c.z[i])
	}
	if margin > negligible {
		s.goal.wish = raised
	}
}

// refine descends from a design in rounds, aiming anew after each, and enters
// what it finds. It returns the last design, or nil if that is not a valid one.
func (s *inquiry) refine(start *contender) (end *contender) {
	d := s.newDescent(start)
	s.aimFirst(d, start.z)
	for round := 1; ; round++ {
		d.minimize(s.effort.calls)
		d.updateMultipliers()
		settled := s.aimAgain(d)
		end = d.land()
		if round >= s.effort.rounds+d.extraRounds() || settled && !d.pressed() {
			break
		}
	}
	if end == nil || !s.acceptable(end) {
		// The way may have led into a gap of the front, or out of the valid designs.
		way := difference(s.archive.Space().FromFeatures(d.x), start.u)
		var places [][]float64
		for _, share := range []float64{0.95, 0.8, 0.6, 0.4, 0.2, 0.1} {
			u := slices.Clone(start.u)
			linalg.Axpy(share, way, u)
			places = append(places, u)
		}
		s.enter(places, nil)
	}
	return end
}

// aimFirst sets the first target for a descent from the objectives z.
func (s *inquiry) aimFirst(d *descent, z []float64) {
	if s.goal.wish != nil {
		copy(d.target, s.goal.wish)
	}
	if s.goal.wish == nil || s.effort.eager || !s.goal.partial() && slices.Max(difference(z, s.goal.wish)) < 0 {
		s.aimAlong(d, z, slices.Clone(s.goal.weight))
	}
}

// aimAgain moves the target after a round. It reports whether it was right already.
func (s *inquiry) aimAgain(d *descent) (settled bool) {
	z, before := d.objectives(), slices.Clone(d.target)
	if wish := s.goal.wish; wish != nil && s.goal.partial() {
		// The other objectives pull the named ones off the wish; the target leans against that.
		for i, w := range s.goal.weight {
			d.target[i] = wish[i] + w*min(max(d.target[i]-z[i], -5*lead), 5*lead)
		}
		return false
	}
	// At the closest attainable point, what is still missing is at right angles to the front.
	normal, settled, spare := make([]float64, len(z)), true, 3*lead
	if s.goal.limited && d.pressed() {
		spare = -negligible // a limit holds the design back, so what has met its target may improve for free
	}
	for i, w := range s.goal.weight {
		if w > 0 {
			normal[i] = max(w*z[i]-d.target[i], 0)
			if w*z[i] < d.target[i]-spare && !d.slack[i] {
				d.slack[i], settled = true, false
			}
		}
	}
	if slices.Max(normal) < lead/100 {
		copy(normal, s.goal.weight)
		if !slices.Equal(d.target, s.goal.wish) {
			// Even a target meant to be out of reach was reached, so the front is further on.
			linalg.Axpy(-2*lead, normal, z)
		}
	}
	s.aimAlong(d, z, normal)
	return settled && slices.Equal(before, d.target)
}

// aimAlong sets a target just beyond the front, which passes through z with the
// given normal, such that the attainable point closest to it is the goal's best.
func (s *inquiry) aimAlong(d *descent, z, normal []float64) {
	length, total := math.Sqrt(linalg.Dot(normal, normal)), 0.0
	for i := range normal {
		normal[i] /= length
		total += normal[i]
	}
	if wish := s.goal.wish; wish != nil {
		copy(d.target, wish)
		if depth := linalg.Dot(normal, difference(wish, z)); depth > -lead/30 || s.effort.eager {
			linalg.Axpy(-3*max(depth, 0)/2-lead, normal, d.target)
		}
		return
	}
	// The method of multipliers for the least maximum: all weighted objectives that matter reach one level.
	level := 0.0
	for i, w := range s.goal.weight {
		level += normal[i] / total * w * z[i]
	}
	for i := range d.target {
		d.target[i] = level - 3*lead*normal[i]
	}
}

// stepDiscrete climbs from the best contender by changing one integer, stepped
// variable or choice at a time, which gradients cannot do.
func (s *inquiry) stepDiscrete(ctx context.Context) {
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
				if u[j] = space.Shift(j, u[j], steps); u[j] != from.u[j] && (len(places) == 0 || !slices.Equal(u, places[len(places)-1])) {
					places = append(places, u)
				}
			}
		}
		if len(places) > mostMoves {
			rng := moea.NewRNG(s.options.Seed+uint64(round), seedAnswer)
			places = moea.Pick(places, rng.Perm(len(places))[:mostMoves])
		}
		if s.enter(places, nil); s.best(s.acceptable) == from {
			return
		}
	}
}
