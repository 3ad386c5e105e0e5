package screen

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/paretoset"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// With conditions, each design is sought in a problem of its own: the one under the conditions that are
// least well known. The surrogate says how the evaluated designs would do there, and the search goes on from those.

const (
	// mostSettings bounds the different conditions in one batch, since each costs a search.
	mostSettings = 24
	// Each is the best of so many draws, judged by the doubt about a few good designs there.
	settingDraws, nearDesigns = 12, 6
	// The doubt counts by the distance from the conditions that are being evaluated, plus leastApart, so that it still decides among equal ones.
	leastApart = 0.1
)

// batchAcross returns up to n designs, under conditions that it chooses unless they are given.
func (s *search) batchAcross(ctx context.Context, m *memory, n int) (chosen []acquisition.Candidate, _ error) {
	settings := min(n, mostSettings)
	if !slices.ContainsFunc(s.Space.Conditions(), func(j int) bool { return !s.Given.Has(j) }) {
		settings = min(n, 1)
	}
	for k := range settings {
		v, found := s.under(s.leastKnown(slices.Concat(s.Pending(), placesOf(chosen))))
		if !found {
			continue // the engine fills the batch at random
		}
		local, err := s.screen.newSearch(v)
		if err != nil {
			return nil, err
		}
		m.Set, m.Elite = paretoset.Set{}, nil // those of other conditions are no better a start than the evaluations
		more, err := local.batch(ctx, m, (n-len(chosen))/(settings-k))
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, more...)
	}
	return chosen, nil
}

// leastKnown returns the conditions under which the good designs are predicted worst, away from those of the busy places.
func (s *search) leastKnown(busy [][]float64) moea.Given {
	settings, occupied := lists.Map(moea.Places(s.front), s.Space.Setting), lists.Map(busy, s.Space.Setting)
	best, most := s.Space.GivenAt(s.Given.Place(s.front[0].U)), -1.0
	for _, u := range s.Space.LatinHypercube(settingDraws, s.RNG) {
		s.state.Goal.Confine(u)
		u = s.Given.Place(u)
		if !s.Space.Snap(u) || !s.Given.Holds(u) {
			continue
		}
		given, setting, doubt := s.Space.GivenAt(u), s.Space.Setting(u), 0.0
		near := s.surrogate.Under(given, moea.Places(lists.Pick(s.front, lists.Nearest(settings, setting, nearDesigns))))
		for _, mean := range near {
			for i, e := range mean.F {
				doubt += mean.Success * e.SD() * s.Scale.Slope(i, e.At(0)) / float64(len(near))
			}
		}
		if len(occupied) > 0 {
			doubt *= math.Sqrt(linalg.LeastSqDist(occupied, setting)) + leastApart
		}
		if doubt > most {
			best, most = given, doubt
		}
	}
	return best
}

// under returns the view of the problem under some conditions. It reports false if the rules allow hardly any evaluated design there.
func (v view) under(given moea.Given) (view, bool) {
	means := v.surrogate.Under(given, moea.Places(v.surrogate.Training()))
	if safe := lists.Keep(means, func(m surrogate.Mean) bool { return v.surrogate.Safe(m.Success) }); len(safe) >= 2 {
		means = safe
	}
	if len(means) < 2 {
		return v, false
	}
	points := lists.Map(means, func(m surrogate.Mean) *moea.Point { return m.Point })
	own := *v.Generation
	v.Generation, v.front = &own, moea.Best(points)
	own.Given, own.Scale = given, moea.NewScale(v.Archive.Problem(), v.front, v.surrogate.Screened().Sound)
	own.Population = survivors(&own, points)
	widen(&own)
	return v, true
}
