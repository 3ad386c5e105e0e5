package answer

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/internal/descent"
)

// The distance from a wish is least at any design that matches it, on the front or not. So
// a descent aims at a target beyond the front, and counts only where it falls short of that.

const (
	// reach is how far beyond the front a target lies, on the front's scale.
	reach = 0.03
	// varianceWeight is below that of the goal's loss, so that a descent explores a little more than is accepted.
	varianceWeight = 0.5
	// sideWeight is the pull on an objective that the target leaves free.
	sideWeight = 0.005
	// selectionBias is the number of deviations by which a descent expects a prediction to flatter.
	selectionBias = 0.2
)

// A target is a point for a descent to come near.
type target struct {
	at []float64 // NaN for an objective that does not count
	// free marks the objectives that the target does not pull. They get a weak pull of their own.
	free []bool
	// exact makes beating the target count as a miss.
	exact bool
}

func newTarget(wish []float64, exact bool) *target {
	return &target{at: slices.Clone(wish), free: lists.Map(wish, math.IsNaN), exact: exact}
}

func (t *target) cost(z, sd []float64) (cost float64) {
	for i, at := range t.at {
		expected := z[i] + selectionBias*sd[i]
		if t.free[i] {
			cost += sideWeight * expected
		}
		if math.IsNaN(at) {
			continue
		}
		cost += varianceWeight * sd[i] * sd[i]
		if expected > at || t.exact {
			cost += (expected - at) * (expected - at)
		}
	}
	return cost / (4 * reach) // which gives it the slope of a loss at its usual distance
}

// beyond moves the target past the front, which passes through z with the given
// normal, such that the attainable point closest to it is the one closest to the wish.
func (t *target) beyond(wish, z, normal []float64, always bool) {
	linalg.Blend(normal, 0, 1/math.Sqrt(linalg.Dot(normal, normal)), normal, nil, nil)
	copy(t.at, wish)
	if depth := linalg.Dot(normal, linalg.Sub(wish, z)); depth > -reach/30 || always {
		linalg.Axpy(-3*max(depth, 0)/2-reach, normal, t.at)
	}
}

// aimAtWish sets the first target for a descent from the objectives z. It returns
// the function that moves the target after a round, and reports whether it was right already.
func (s *search) aimAtWish(d *descent.Descent, z []float64) (aimAgain func(pressed bool) (settled bool)) {
	wish := s.goal.Wish
	even := func() []float64 { return slices.Repeat([]float64{1}, len(z)) }
	t := newTarget(wish, s.goal.partial())
	d.Aim = t.cost
	if !t.exact && (s.effort.eager || slices.Max(linalg.Sub(z, wish)) < 0) {
		t.beyond(wish, z, even(), s.effort.eager)
	}
	return func(pressed bool) bool {
		z, sd := d.Objectives()
		linalg.Axpy(selectionBias, sd, z)
		if t.exact {
			// The other objectives pull the named ones off the wish; the target leans against that.
			for i := range wish {
				t.at[i] = wish[i] + min(max(t.at[i]-z[i], -5*reach), 5*reach)
			}
			return false
		}
		// At the closest attainable point, what is still missing is at right angles to the front.
		before := slices.Clone(t.at)
		normal := make([]float64, len(z))
		settled := true
		spare := 3 * reach
		if s.goal.limited && pressed {
			spare = -negligible // a limit holds the design back, so what has met its target may improve for free
		}
		for i := range z {
			normal[i] = max(z[i]-t.at[i], 0)
			if z[i] < t.at[i]-spare && !t.free[i] {
				t.free[i], settled = true, false
			}
		}
		if slices.Max(normal) < reach/100 {
			normal = even()
			if !slices.Equal(t.at, wish) {
				// Even a target meant to be out of reach was reached, so the front is further on.
				linalg.Axpy(-2*reach, normal, z)
			}
		}
		t.beyond(wish, z, normal, s.effort.eager)
		return settled && slices.Equal(before, t.at)
	}
}

// raiseWish moves a wish that is clearly beaten in every objective to c, the nearest point of the
// front. Otherwise any design that lags behind the front would count as nearer.
// Under limits, a wish may be easy in some objectives and out of reach in the others.
func (s *search) raiseWish(c *candidate) {
	if s.goal.Wish == nil || s.goal.partial() {
		return
	}
	raised := slices.Clone(s.goal.Wish)
	for i, v := range raised {
		if c.z[i]+2*c.sd[i]+negligible > v && !s.goal.limited && !s.effort.eager {
			return
		}
		raised[i] = min(v, c.z[i])
	}
	s.goal.Goal = s.goal.Towards(raised)
}

// closingPrice is the most that closing in may lose in one objective for each unit that it gains in another.
const closingPrice = 300

// closeIn moves the best candidate along the front, if it or a refined one beats the wish in some
// objective. Refinement is content with that, and where the front is steep it then stops far from the wish.
func (s *search) closeIn(refined *candidate) {
	wish := s.goal.Wish
	if wish == nil || s.goal.partial() || s.effort.eager {
		return
	}
	front := []*candidate{s.best(s.acceptable)}
	if refined != nil {
		front = append(front, refined)
	}
	if !slices.ContainsFunc(front, func(c *candidate) bool { return slices.Min(linalg.Sub(c.z, wish)) < -negligible }) {
		return
	}
	d := s.descend(front[0])
	d.Aim = newTarget(wish, true).cost
	d.Minimize(2 * s.effort.calls)
	known := len(s.candidates)
	s.land(d)
	// A design that came closer by only getting worse has left the front.
	kept := slices.DeleteFunc(s.candidates[known:], func(c *candidate) bool {
		return slices.ContainsFunc(front, func(other *candidate) bool {
			change := linalg.Sub(c.z, other.z)
			return slices.Max(change) > -closingPrice*slices.Min(change)
		})
	})
	s.candidates = s.candidates[:known+len(kept)]
}
