package screen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// With cases or levels, a design is chosen on what is predicted for all its cases at the last level. It then gets one call:
// in the case whose doubt matters most to that prediction, at the level that removes the most of that doubt for its cost.

// staged returns up to n calls: those that are due to complete designs, and then those of the designs that choose gives.
// The latter leave the closing part of the budget alone, unless no design is worth completing.
func (s *search) staged(n int, choose func(n int) ([]acquisition.Candidate, error)) ([]moea.Candidate, error) {
	calls := s.complete(n)
	left, spendable := s.Left()
	if !s.closing() {
		left = spendable
	}
	chosen, err := choose(n - len(calls))
	return append(calls, designsOf(s.stage(chosen, left-float64(len(calls))))...), err
}

// stage gives each design the stage of its call, for a cost of at most left. It drops those that have none.
func (s *search) stage(chosen []acquisition.Candidate, left float64) (staged []acquisition.Candidate) {
	stages := s.Archive.Stages()
	for _, c := range chosen {
		stakes := s.stakes(s.surrogate.InCases(c.U))
		weights := make([]float64, len(stakes))
		for k := range stakes {
			if s.Open(c.U, moea.Stage{Case: k, Level: stages.Last()}) {
				stake := floats.Sum(stakes[k])
				weights[k] = stake*stake + math.SmallestNonzeroFloat64
			}
		}
		if floats.Sum(weights) == 0 {
			continue
		}
		k := drawn(weights, s.RNG.Float64())
		for _, level := range s.levels(c.U, k, stakes[k], left) {
			left -= stages.Costs[level]
			c.Stage = &moea.Stage{Case: k, Level: level}
			staged = append(staged, c)
		}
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

// thrift is the power of its cost that a call is charged. It is above 1 because many cheap calls are also many steps of the search.
const thrift = 1.5

// levels returns those at which to call a design in a case. The last removes the most of the doubt at stake, for its cost.
// Before it come the coarser ones that it builds on, since only a design that is known at both shows how two levels differ.
func (s *search) levels(u []float64, inCase int, stakes []float64, left float64) (levels []int) {
	stages := s.Archive.Stages()
	shares := s.surrogate.Shares(u, inCase)
	removed := make([]float64, len(stages.Costs))
	for i, stake := range stakes {
		linalg.Axpy(stake*stake+math.SmallestNonzeroFloat32, shares[i], removed)
	}
	const rounding = 1e-9
	open := func(level int) bool {
		return s.Open(u, moea.Stage{Case: inCase, Level: level}) && stages.Costs[level] <= left+rounding
	}
	best := lists.Lowest(len(removed), 1, func(level int) float64 {
		if !open(level) {
			return math.Inf(1)
		}
		return -removed[level] / math.Pow(stages.Costs[level], thrift)
	})[0]
	if !open(best) {
		return nil
	}
	left -= stages.Costs[best]
	for level := range best {
		if open(level) && removed[level] > 0 {
			levels = append(levels, level)
		}
	}
	return append(levels, best)
}
