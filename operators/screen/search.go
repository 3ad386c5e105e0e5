package screen

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// A search looks for good candidates on the surrogate, in one generation.
type search struct {
	view
	effort
	screen      Screen
	acquisition acquisition.Acquisition
	state       acquisition.State
	seen        map[moea.DesignKey]bool
	awaited     []acquisition.Candidate // being evaluated, or taken
	repeated    bool                    // whether a repeat has been proposed, or is not wanted
}

func (o Screen) newSearch(v view) (_ *search, err error) {
	s := &search{view: v, effort: o.effort(), screen: o, acquisition: o.Acquisition, repeated: o.NoRepeat, seen: map[moea.DesignKey]bool{}}
	if s.acquisition == nil {
		s.acquisition = acquisition.Improvement{}
	}
	s.state = acquisition.State{Scale: v.Scale, Goal: preference.Whole(v.Archive.Problem()), RNG: v.RNG}
	if o.Preference != nil {
		if s.state.Goal, err = o.Preference.Goal(v.Archive.Problem(), v.Scale); err != nil {
			return nil, err
		}
	}
	s.state.Goal = s.state.Goal.Under(v.Given)
	for _, p := range v.front {
		if s.state.Goal.Excess(p) == 0 {
			s.state.Front = append(s.state.Front, v.Scale.All(p.F))
		}
	}
	// The designs that are still being evaluated are counted on too.
	pending := lists.Keep(v.Pending(), v.Given.Holds)
	for k, p := range v.surrogate.Predict(pending) {
		s.countOn(acquisition.Candidate{Candidate: moea.Candidate{U: pending[k]}, Prediction: p})
	}
	return s, nil
}

// countOn expects a design to do as predicted, so that nothing else is aimed at the same place.
func (s *search) countOn(c acquisition.Candidate) {
	s.awaited = append(s.awaited, c)
	if len(s.state.Front) > 0 && c.Meets(s.state.Goal.Limits) > 0.5 && s.safe(c) {
		z := s.Scale.All(surrogate.At(c.F, 0))
		floats.AddConst(-acquisition.LeastLead, z)
		s.state.Front = append(s.state.Front, z)
	}
}

// twinDistance is the distance in the unit box within which one call tells what another would, unless the objectives are expected to differ.
const twinDistance = 0.01

// unlikeAwaited drops the twins of the awaited designs. Once a search has converged, they would score best for the model's last doubts.
func (s *search) unlikeAwaited(candidates []acquisition.Candidate) []acquisition.Candidate {
	expected := func(c acquisition.Candidate) []float64 { return s.Scale.All(surrogate.At(c.F, 0)) }
	return lists.Keep(candidates, func(c acquisition.Candidate) bool {
		return !slices.ContainsFunc(s.awaited, func(other acquisition.Candidate) bool {
			return linalg.Dist(c.U, other.U) < twinDistance && slices.Max(linalg.Sub(expected(other), expected(c))) < acquisition.LeastLead
		})
	})
}

// take chooses up to n candidates for evaluation.
func (s *search) take(candidates []acquisition.Candidate, n int) []acquisition.Candidate {
	if n == 0 {
		return nil
	}
	chosen := s.choose(candidates, n, false)
	for _, c := range chosen {
		s.countOn(c)
	}
	return chosen
}

// choose asks the acquisition. One that panics, or names a candidate that is not there, gives way to the default, with a note.
func (s *search) choose(candidates []acquisition.Candidate, n int, breeding bool) (chosen []acquisition.Candidate) {
	state := s.state
	state.Breeding = breeding
	if _, own := s.acquisition.(acquisition.Improvement); !own {
		defer func() {
			if cause := recover(); cause != nil {
				s.Note(fmt.Sprintf("the acquisition failed, so the default one chose: %v", cause))
				s.acquisition = acquisition.Improvement{}
				chosen = s.choose(candidates, n, breeding)
			}
		}()
	}
	positions := s.acquisition.Choose(state, candidates, n)
	return lists.Pick(candidates, positions[:min(n, len(positions))])
}

// part rounds a share at random, which keeps it right for small batches too.
func (s *search) part(share float64, of int) int { return int(share*float64(of) + s.RNG.Float64()) }

func (s *search) safe(c acquisition.Candidate) bool { return s.surrogate.Safe(c.Success) }

// assess predicts the candidates that are valid and new.
func (s *search) assess(bred []moea.Candidate) (candidates []acquisition.Candidate) {
	for _, c := range bred {
		if len(c.U) == s.Space.Dim() {
			s.state.Goal.Confine(c.U)
		}
		if !s.Space.Snap(c.U) || !s.Given.Holds(c.U) {
			continue
		}
		if key := moea.KeyOf(c.U); !s.seen[key] && !s.Known(c.U) {
			s.seen[key] = true
			candidates = append(candidates, acquisition.Candidate{Candidate: c})
		}
	}
	s.predict(candidates)
	return s.unlikeAwaited(candidates)
}

func (s *search) predict(candidates []acquisition.Candidate) {
	for k, prediction := range s.surrogate.Predict(placesOf(candidates)) {
		candidates[k].Prediction = prediction
	}
}
