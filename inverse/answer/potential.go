package answer

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// worthTelling is the share of an objective's value, and of its range on the front, by which a better design must be expected before a note says so.
const worthTelling = 0.05

// potential returns a note if the surrogate expects a much better design within the query's limits than the answer, but is not sure enough to offer it.
func (s *search) potential(answer *candidate) string {
	if s.beyondLimits == nil {
		return "" // the limits rule out no better design
	}
	// With no doubt in the aim or in the limits, the descent finds what is expected.
	optimistic := *s
	optimistic.goal.confidence = 0.5
	optimistic.extraMargin = 0
	optimistic.badCase = 0
	optimistic.candidates = nil
	expected := optimistic.refine(s.beyondLimits)
	if expected == nil || expected.probability < slimChance || optimistic.loss(expected) >= optimistic.loss(answer) {
		return ""
	}
	i := floats.MaxIdx(linalg.Sub(answer.z, expected.z))
	column := lists.Map(s.front, func(p *moea.Point) float64 { return p.F[i] })
	span := floats.Max(column) - floats.Min(column)
	if answer.f[i]-expected.f[i] < worthTelling*max(math.Abs(expected.f[i]), span) {
		return ""
	}
	name := s.archive.Problem().Objectives[i].Name
	value := strings.TrimSpace(fmt.Sprintf("%.3g %s", s.report(expected).F[i], s.archive.Problem().Unit(name)))
	return fmt.Sprintf("the run knows too little near these limits: %s might reach about %s, so go on with them as constraints", name, value)
}
