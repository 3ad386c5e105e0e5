package screen

import (
	"cmp"
	"math"
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Probes are evaluated for what they teach. A search that takes only the most
// promising designs never shows the surrogate the slopes off the set, or what lies past its ends.

// probeOperator names the designs that are evaluated whatever their score.
const probeOperator = "probe"

const (
	// A model's probes lie off the set by probeReach times the anchors' latest move, so that they measure the slopes that the next move needs.
	probeReach = 0.5
	// Their share rises to mostProbes with the number of variables, and is half of that at manyVariables. With fewer, any design shows the slopes.
	mostProbes, manyVariables = 0.7, 25
)

// endShare of the probes look past the front's ends.
const endShare = 0.15

// No probe is made before settling evaluations, when every call teaches anyway. By three times as many, they have their full share.
const settling = 30

// probeShare returns the share of the calls that go to probes.
func (s *search) probeShare() float64 {
	readiness := min(max((float64(s.Archive.Len())-settling)/(2*settling), 0), 1)
	square := math.Pow(float64(len(s.Space.Free())), 2)
	return readiness * mostProbes * square / (square + manyVariables*manyVariables)
}

// scatter adds normal noise to every number of a place.
func (s *search) scatter(u []float64, sd float64) {
	for _, j := range s.Space.Free() {
		if s.Space.Ordered(j) {
			u[j] += sd * s.RNG.NormFloat64()
		}
	}
}

// pastTheEnds returns up to n designs. Half lie around an end of the front, and half go on in the direction
// that its designs take on the way there. The surrogate has no say: it knows nothing out there, and expects the average.
func (s *search) pastTheEnds(n int) []acquisition.Candidate {
	if s.screen.Preference != nil {
		return nil
	}
	centre := func(points []*moea.Point) []float64 {
		sum := make([]float64, s.Space.Dim())
		for _, p := range points {
			linalg.Axpy(1/float64(len(points)), p.U, sum)
		}
		return sum
	}
	var bred []moea.Candidate
	for range n {
		i := s.RNG.IntN(len(s.Scale.Ideal))
		front := slices.SortedFunc(slices.Values(s.front), func(p, q *moea.Point) int { return cmp.Compare(p.F[i], q.F[i]) })
		u, near := slices.Clone(front[0].U), int(float64(len(front))*(0.1+0.4*s.RNG.Float64()))
		if near == 0 || s.RNG.IntN(2) == 0 {
			// No length suits every problem, so the steps span a decade, up to most of the box's side.
			s.scatter(u, 0.7*math.Pow(10, -s.RNG.Float64())/math.Sqrt(float64(len(s.Space.Free()))))
		} else {
			from, end := centre(front[near:2*near+s.RNG.IntN(len(front)-2*near+1)]), centre(front[:near])
			base, length := u, s.RNG.Float64()
			if s.RNG.IntN(2) == 0 {
				base, length = end, length+0.5 // the mean is free of any one design's quirks
			}
			for _, j := range s.Space.Free() {
				if s.Space.Ordered(j) {
					u[j] = base[j] + length*(end[j]-from[j])
				}
			}
		}
		bred = append(bred, moea.Candidate{U: u, Operator: probeOperator})
	}
	return lists.Keep(s.assess(bred), s.safe)
}
