package answer

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// worthTelling is the share of an objective's value, and of its range on the front, by which a better design must be expected before a note says so.
const worthTelling = 0.05

// ignorance returns a note if the surrogate expects a much better design within the query's limits than the answer, but is not sure enough to offer it.
func (s *inquiry) ignorance(answer *contender) string {
	if s.surrogate == nil || s.named || s.frontOnly || !s.goal.limited {
		return ""
	}
	hopeful := *s
	hopeful.goal.confidence = 0.5
	hopeful.flattery = 0
	hopeful.contenders = nil
	// With no doubt in the aim or in the limits, the descent finds what is expected.
	hopeful.goal.Loss = func(z, _ []float64) float64 { return s.goal.Loss(z, make([]float64, len(z))) }
	start := s.bestInfeasible()
	if start == nil {
		start = answer
	}
	hope := hopeful.refine(start)
	if hope == nil || hope.probability < slimChance || hopeful.loss(hope) >= hopeful.loss(answer) {
		return ""
	}
	i := floats.MaxIdx(linalg.Sub(answer.z, hope.z))
	column := lists.Map(s.front, func(p *moea.Point) float64 { return p.F[i] })
	span := floats.Max(column) - floats.Min(column)
	if answer.f[i]-hope.f[i] < worthTelling*max(math.Abs(hope.f[i]), span) {
		return ""
	}
	name := s.archive.Problem().Objectives[i].Name
	return fmt.Sprintf("the run knows too little near these limits: %s might reach about %.3g, so go on with them as constraints", name, s.report(hope).F[i])
}
