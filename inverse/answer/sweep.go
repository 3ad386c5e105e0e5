package answer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// sweep searches along the learned set: it asks for the designs of a batch of
// preferences, and draws the next batch closer around the best.
func (s *search) sweep(ctx context.Context) {
	rng := moea.NewRNG(s.options.Seed, seedAnswer)
	leader := s.leaders[0]
	centre := s.projection.Preference(leader.f)
	if s.interpolate(ctx) {
		return
	}
	radius := 2 * s.set.patches[lists.Nearest(s.set.data.W, centre, 1)[0]].step
	if s.guided {
		radius = max(radius, 2*s.spacing) // the leader is an evaluated design, and those lie further apart
	}
	radius = min(max(radius, 0.01), 0.5)
	sweeps := s.effort.sweeps
	if !s.named && !s.frontOnly {
		sweeps = min(sweeps, 2) // refinement does the rest
	}
	for range sweeps {
		w := [][]float64{s.corrected(centre, leader.z)}
		for len(w) < s.effort.width {
			step := make([]float64, len(centre))
			mean := 0.0
			for i := range step {
				step[i] = rng.NormFloat64()
				mean += step[i] / float64(len(step))
			}
			for i := range step {
				step[i] -= mean
			}
			size := radius * rng.Float64() / math.Sqrt(linalg.Dot(step, step)+1e-300)
			ahead, behind := slices.Clone(centre), slices.Clone(centre)
			linalg.Axpy(size, step, ahead)
			linalg.Axpy(-size, step, behind)
			w = append(w, ahead, behind)
		}
		moved := 0.0
		for k, c := range s.propose(ctx, w) {
			if c != nil && s.leads(c, leader) {
				leader = c
				moved = linalg.Dist(w[k], centre)
			}
		}
		if leader.w != nil {
			centre = leader.w
		}
		if moved < radius/2 {
			radius /= 2.5
		}
	}
}

// interpolate reports whether a wish on the front gets the model's own design, which nothing corrects. That is what a named
// model is for. On a bare front it is also right for a reliable one, since the surrogate knows no better.
func (s *search) interpolate(ctx context.Context) bool {
	wish, named := s.goal.Wish, s.named
	if wish == nil || s.goal.partial() {
		return false
	}
	away := linalg.Dist(wish, s.leaders[0].z)
	// An evaluated design that is nearer than the model can be expected to come is the better answer.
	trusted := s.frontOnly && !s.goal.limited && !s.modelFailed && s.set.reliable && away > s.set.relativeError*s.spacing/10
	if away > max(2*s.spacing, 0.02) || !named && !trusted {
		return false
	}
	s.named = true
	if c := s.propose(ctx, [][]float64{s.preference(wish)})[0]; c != nil && s.acceptable(c) && s.named {
		if named || linalg.Dist(c.z, wish) < away && s.set.follows(s.archive.Space().Features(c.u), c.w) {
			return true
		}
	}
	if !named {
		s.named = false
		s.candidates = slices.Clone(s.leaders)
	}
	return false
}

// leads reports whether c is a better centre for the search than the leader.
func (s *search) leads(c, leader *candidate) bool {
	switch sure := s.goal.confidence; {
	case s.named && !leader.own:
		return true
	case c.probability < sure || leader.probability < sure:
		return c.probability > leader.probability
	}
	return s.loss(c) < s.loss(leader) && s.acceptable(c)
}

func (a *Advisor) preference(z []float64) []float64 {
	return a.projection.Preference(a.scale.Values(z))
}

// corrected returns the preference that should meet the wish, given that w gave z.
func (s *search) corrected(w, z []float64) []float64 {
	aim := slices.Clone(z)
	for i, v := range s.goal.Wish {
		if !math.IsNaN(v) {
			aim[i] += min(max(v-z[i], -0.5), 0.5)
		}
	}
	next := slices.Clone(w)
	linalg.Axpy(1, linalg.Sub(s.preference(aim), s.preference(z)), next)
	return next
}

// propose enters the set's design for each preference. If the model fails, the patches take over.
func (s *search) propose(ctx context.Context, w [][]float64) []*candidate {
	var proposals []proposal
	var err error
	if s.named {
		proposals, err = s.set.own(ctx, w)
	} else {
		proposals, err = s.set.anchored(ctx, w, !s.modelFailed)
	}
	if err != nil {
		s.named = false
		s.modelFailed = true
		s.candidates = slices.Clone(s.leaders)
		s.notes = append(s.notes, fmt.Sprintf("the model %s failed (%v), so the answer is made without it", s.Model(), err))
		return s.propose(ctx, w)
	}
	var places [][]float64
	var strays []float64
	for _, p := range proposals {
		places = append(places, s.archive.Space().FromFeatures(p.features))
		if s.frontOnly {
			strays = append(strays, p.stray)
		}
	}
	entered := s.enter(places, strays)
	for k, c := range entered {
		if c != nil {
			c.own, c.w = s.named, w[k]
		}
	}
	return entered
}
