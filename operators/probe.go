package operators

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// ProbeOperator names the offspring that are set off from a good design, to measure slopes through the noise.
const ProbeOperator = "probe"

const (
	// probeShare of the model's picks become probes, the hopeful ones first, in all but every boldEvery-th batch.
	probeShare, boldEvery = 0.4, 4
	// probeCost is how much worse than its centre a probe may be expected to be, in deviations of the noise.
	probeCost = 2
	// A probe moves each variable by at most longestProbe of its range. Noise
	// that calls for less than shortestProbe does not hold the search back.
	longestProbe, shortestProbe = 0.14, 0.03
)

// chooseUnderNoise is choose, with some picks turned into probes if the problem is noisy.
//
// Near the front, good designs differ by less than the noise, so evaluating them
// does not show which way is better. A probe moves every variable at once, far enough
// to be measured, as in simultaneous perturbation; the model then places the optimum from the slopes.
func (s *search) chooseUnderNoise(ctx context.Context, population []moea.Member, n int, plainShare float64) ([]*moea.Point, error) {
	if !s.noisy || s.g.Index%boldEvery == 0 {
		return s.choose(ctx, population, n, plainShare)
	}
	modelled := n - int(plainShare*float64(n)+s.g.RNG.Float64())
	chosen, err := s.choose(ctx, population, modelled, 0)
	if err != nil {
		return nil, err
	}
	centres := make([]*moea.Point, int(probeShare*float64(len(chosen))+s.g.RNG.Float64()))
	for i := range centres {
		centres[i] = chosen[s.g.RNG.IntN((len(chosen)+1)/2)]
	}
	probes := s.probe(centres)
	plain, err := s.choose(ctx, population, n-modelled, 1)
	return slices.Concat(chosen[:len(chosen)-len(probes)], probes, plain), err
}

// probe returns a probe for some of the centres, as far out as probeCost allows.
func (s *search) probe(centres []*moea.Point) []*moea.Point {
	for reach := longestProbe; reach >= shortestProbe; reach *= 0.8 {
		var places [][]float64
		var from []*moea.Point
		for _, centre := range centres {
			u := slices.Clone(centre.U)
			for _, j := range s.g.Space.Free() {
				if s.g.Space.Ordered(j) {
					u[j] += reach * float64(2*s.g.RNG.IntN(2)-1)
				}
			}
			if s.g.Space.Snap(u) && !slices.Equal(u, centre.U) && !s.g.Known(u) {
				places, from = append(places, u), append(from, centre)
			}
		}
		var probes []*moea.Point
		excess := 0.0
		for k, f := range s.predict(places) {
			if f.safety < 0.5 {
				continue
			}
			p := &moea.Point{U: places[k], F: at(f.F, 0), G: at(f.G, 0), Operator: ProbeOperator}
			noise := 0.0
			for i, e := range f.F {
				noise = max(noise, e.Noise()/s.judge.span[i])
			}
			excess += s.judge.place(prospect{}, from[k].F).lead - s.judge.place(prospect{}, p.F).lead - probeCost*noise
			probes = append(probes, p)
		}
		if excess < 0 {
			return probes
		}
	}
	return nil
}
