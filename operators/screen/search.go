package screen

import (
	"fmt"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// A search looks for good candidates on the surrogate, in one generation.
type search struct {
	view
	effort
	acquisition acquisition.Acquisition
	state       acquisition.State
	seen        map[moea.DesignKey]bool
	focused     bool // whether only a part of the front is wanted
	repeated    bool // whether a repeat has been proposed, or is not needed
}

func (o Screen) newSearch(v view) (_ *search, err error) {
	s := &search{view: v, effort: o.effort(), acquisition: o.Acquisition, focused: o.Preference != nil, repeated: o.Exact, seen: map[moea.DesignKey]bool{}}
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
	for _, p := range v.surrogate.Predict(lists.Keep(v.Pending(), v.Given.Holds)) {
		s.countOn(acquisition.Candidate{Prediction: p})
	}
	return s, nil
}

// countOn expects a design to do as predicted, so that nothing else is aimed at the same place.
func (s *search) countOn(c acquisition.Candidate) {
	if len(s.state.Front) > 0 && s.state.Chance(c) > 0.5 {
		s.state.Front = append(s.state.Front, s.Scale.All(surrogate.At(c.F, 0)))
	}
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

// choose asks the acquisition. One that panics or answers wrongly gives way to the default, with a note.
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

// leastSuccess is the chance of a result from which a design is safe to evaluate.
const leastSuccess = 0.8

func safe(c acquisition.Candidate) bool { return c.Success >= leastSuccess }

// assess predicts the candidates that are valid and new.
func (s *search) assess(bred []moea.Candidate) (candidates []acquisition.Candidate) {
	var places [][]float64
	for _, c := range bred {
		if len(c.U) == s.Space.Dim() {
			s.state.Goal.Confine(c.U)
		}
		if !s.Space.Snap(c.U) || !s.Given.Holds(c.U) {
			continue
		}
		if key := moea.KeyOf(c.U); !s.seen[key] && !s.Known(c.U) {
			s.seen[key] = true
			candidates, places = append(candidates, acquisition.Candidate{Candidate: c}), append(places, c.U)
		}
	}
	for k, prediction := range s.surrogate.Predict(places) {
		candidates[k].Prediction = prediction
	}
	return candidates
}
