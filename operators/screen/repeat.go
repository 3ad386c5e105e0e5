package screen

import (
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// suspectNoise is the share of an output's range from which what the surrogate cannot explain is worth a call to tell noise from detail.
const suspectNoise = 0.01

// suspectFrom is the number of calls before which a surrogate leaves much unexplained anyway.
const suspectFrom = 36

// repeat returns a second call of a good design, once in a run. It shows which outputs
// are noisy, if the problem says that some are, or the surrogate suspects noise that nobody has declared.
func (s *search) repeat() []moea.Candidate {
	called := lists.Keep(moea.PointsIn(s.Population), func(p *moea.Point) bool { return p.Origin != record.Imported })
	if s.repeated || s.Given.X != nil || len(called) == 0 || s.surrogate.Repeated() || s.closing() {
		return nil
	}
	// The last member is seldom on the front, which would otherwise hold it twice.
	p := called[len(called)-1]
	if problem := s.Archive.Problem(); problem.Noisy {
		s.repeated = len(problem.MeasuredNames()) > 1
	} else {
		s.repeated = s.Archive.Calls() >= suspectFrom && s.suspectsNoise(p.U)
	}
	if !s.repeated {
		return nil
	}
	again := moea.Candidate{U: slices.Clone(p.U), Operator: moea.RepeatOperator}
	if first, _ := s.Archive.Source().Solution(p.ID); s.Archive.Staged() {
		again.Stage = new(s.Archive.Stages().Of(first.X))
	}
	return []moea.Candidate{again}
}

func (s *search) suspectsNoise(place []float64) bool {
	for i, e := range s.surrogate.Predict([][]float64{place})[0].InCases()[0].Outputs() {
		values := lists.Map(s.Population, func(m moea.Member) float64 { return m.Output(i) })
		if span := slices.Max(values) - slices.Min(values); span > 0 && e.Noise() > suspectNoise*span {
			return true
		}
	}
	return false
}
