package screen

import (
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// widestGap is the share of a range, at one end, that a first sample never leaves empty.
const widestGap = 0.2

// untried returns up to n good designs, each with a choice or a part of a range that no call has had, as after
// the study has been widened. The surrogate can only guess at those, and is easily too sure of its guess.
func (s *search) untried(n int) (probes []acquisition.Candidate) {
	tried := slices.Concat(moea.Places(s.Archive.Points()), s.Archive.Failures(s.Archive.Len()), s.Pending())
	if len(tried) > s.rows {
		tried = slices.Concat(lists.Evenly(tried, s.rows), tried[len(tried)-s.rows:])
	}
	for _, j := range s.Space.Free() {
		for _, value := range s.gaps(j, tried) {
			u := slices.Clone(s.front[s.RNG.IntN(len(s.front))].U)
			u[j] = value
			for _, c := range s.assess([]moea.Candidate{{U: u, Operator: probeOperator}}) {
				// A rule, a condition or the focus may have taken the value back.
				if len(probes) < n && len(s.gaps(j, append(slices.Clip(tried), c.U))) < len(s.gaps(j, tried)) {
					probes = append(probes, c)
				}
			}
		}
	}
	return probes
}

// gaps returns a place for each choice of a variable that none of some designs has, and for each end of its range that they stay far from.
func (s *search) gaps(j int, tried [][]float64) (places []float64) {
	values := lists.Map(tried, func(u []float64) float64 { return u[j] })
	levels := s.Space.Levels(j)
	if !s.Space.Ordered(j) {
		for k := range int(min(levels, float64(len(tried)))) {
			if place := s.Archive.Problem().Variables[j].Place(float64(k)); !slices.Contains(values, place) {
				places = append(places, place)
			}
		}
		return places
	}
	gap := max(widestGap, 1/levels)
	if least := slices.Min(values); least > gap {
		places = append(places, gap/4)
	}
	if greatest := slices.Max(values); greatest < 1-gap {
		places = append(places, 1-gap/4)
	}
	return places
}
