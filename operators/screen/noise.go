package screen

import (
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/surrogate"
)

const (
	// noiseShare of the chosen designs become probes, the last ones first, in all but every exploreEvery-th batch.
	noiseShare, exploreEvery = 0.4, 4
	// probeCost is how much worse than its centre a probe may be expected to be, in deviations of the noise.
	probeCost = 2
	// A probe moves each variable by at most longestProbe of its range. Noise
	// that calls for less than shortestProbe does not hold the search back.
	longestProbe, shortestProbe = 0.14, 0.03
)

// throughNoise turns some of the chosen designs into probes, if the problem is noisy.
//
// Near the front, good designs differ by less than the noise, so evaluating them
// does not show which way is better. A probe moves every variable at once, far enough
// to be measured, as in simultaneous perturbation; the model then places the optimum from the slopes.
func (s *search) throughNoise(chosen []acquisition.Candidate) []acquisition.Candidate {
	if len(chosen) == 0 || !s.Archive.Problem().Noisy || s.Index%exploreEvery == 0 {
		return chosen
	}
	centres := make([]acquisition.Candidate, s.part(noiseShare, len(chosen)))
	for i := range centres {
		centres[i] = chosen[s.RNG.IntN((len(chosen)+1)/2)]
	}
	for reach := longestProbe; reach >= shortestProbe; reach *= 0.8 {
		var probes []acquisition.Candidate
		excess := 0.0
		for _, centre := range centres {
			for _, probe := range lists.Keep(s.assess([]moea.Candidate{s.probe(centre.U, reach)}), s.safe) {
				noise := 0.0
				for i, e := range probe.F {
					noise = max(noise, e.Noise()*s.Scale.Slope(i, e.At(0)))
				}
				excess += s.lag(probe) - s.lag(centre) - probeCost*noise
				probes = append(probes, probe)
			}
		}
		if excess < 0 {
			return append(chosen[:len(chosen)-len(probes)], probes...)
		}
	}
	return chosen
}

func (s *search) probe(centre []float64, reach float64) moea.Candidate {
	u := slices.Clone(centre)
	for _, j := range s.Space.Free() {
		if s.Space.Ordered(j) {
			u[j] += reach * float64(2*s.RNG.IntN(2)-1)
		}
	}
	return moea.Candidate{U: u, Operator: probeOperator}
}

// lag returns how much a candidate's objectives must all improve before no design of the front dominates it.
func (s *search) lag(c acquisition.Candidate) float64 {
	return max(pareto.Lag(s.Scale.All(surrogate.At(c.F, 0)), s.state.Front), -1)
}
