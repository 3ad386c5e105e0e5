package screen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// With cases or levels, a design is chosen on what is predicted for all its cases at the last level. It then gets one call:
// in the case whose doubt matters most to that prediction, at the level that removes the most of that doubt for its cost.

// stage gives each design the stage of its call. It drops those that have none left.
func (s *search) stage(chosen []acquisition.Candidate) (staged []acquisition.Candidate) {
	stages := s.Archive.Stages()
	for _, c := range chosen {
		stakes := s.stakes(s.surrogate.InCases(c.U))
		weights := make([]float64, len(stakes))
		for k := range stakes {
			if s.Open(c.U, moea.Stage{Case: k, Level: stages.Last()}) {
				weights[k] = floats.Sum(stakes[k])*floats.Sum(stakes[k]) + math.SmallestNonzeroFloat64
			}
		}
		if floats.Sum(weights) == 0 {
			continue
		}
		k := drawn(weights, s.RNG.Float64())
		c.Stage = &moea.Stage{Case: k, Level: s.level(c.U, k, stakes[k])}
		staged = append(staged, c)
	}
	return staged
}

// drawn returns the position at which a share of the weights' total is passed.
func drawn(weights []float64, share float64) int {
	totals := floats.CumSum(make([]float64, len(weights)), weights)
	return slices.IndexFunc(totals, func(total float64) bool { return total > 0 && total >= share*totals[len(totals)-1] })
}

// stakes returns, for each case of a design and each output, how much the doubt there matters.
// For an objective that is its scaled deviation, if the case may be the worst. A limit that may be broken puts all the objectives' doubt at stake.
func (s *search) stakes(cases []surrogate.Prediction) [][]float64 {
	problem := s.Archive.Problem()
	stakes := lists.Map(cases, func(surrogate.Prediction) []float64 { return make([]float64, len(s.state.Goal.Limits)) })
	doubt := 0.0
	for i, o := range problem.Objectives {
		medians := lists.Map(cases, func(p surrogate.Prediction) float64 { return s.Scale.Of(i, p.F[i].At(0)) })
		worst, greatest := slices.Max(medians), 0.0
		for c, p := range cases {
			sd := s.Scale.Of(i, p.F[i].At(1)) - medians[c]
			if stakes[c][i] = sd; sd > 0 && !o.Mean {
				behind := (worst - medians[c]) / sd
				stakes[c][i] *= math.Exp(-behind * behind / 2)
			}
			greatest = max(greatest, stakes[c][i])
		}
		doubt += greatest
	}
	doubt = max(doubt, acquisition.LeastLead)
	for c, p := range cases {
		for i, e := range p.Outputs() {
			if limit := s.state.Goal.Limits[i]; limit.Limited() && e.SD() > 0 {
				risk := 1 - e.Within(limit.Min, limit.Max)
				stakes[c][i] += doubt * math.Sqrt(2*min(risk, 0.5))
			}
		}
		stakes[c][0] += doubt * (1 - p.Success)
	}
	return stakes
}

// level returns the one at which a design's call in a case removes the most of the doubt at stake, for its cost.
func (s *search) level(u []float64, inCase int, stakes []float64) int {
	stages := s.Archive.Stages()
	if stages.Last() == 0 {
		return 0
	}
	shares := s.surrogate.Shares(u, inCase)
	return lists.Lowest(len(stages.Costs), 1, func(level int) float64 {
		if !s.Open(u, moea.Stage{Case: inCase, Level: level}) || stages.Costs[level] > s.Left() {
			return math.Inf(1)
		}
		removed := math.SmallestNonzeroFloat32
		for i, stake := range stakes {
			removed += stake * stake * shares[i][level]
		}
		return -removed / stages.Costs[level]
	})[0]
}
