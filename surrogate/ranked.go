package surrogate

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// PenaltyError is the Error of an evaluation that Estimates has taken for a penalty.
const PenaltyError = "an output is a code such as 1e30 or a cap that repeats exactly, and so is taken for a penalty"

// Estimates returns the archive that designs are ranked by: with cases or levels, that of moea.Archive.Designs. A penalty is a failure in it. If the problem is noisy, each
// design appears once, under the ID of its first success, with its estimated means and their Uncertainty.
// An archive that needs neither, or holds estimates already, is returned as it is. Only noise calls for a fit.
func Estimates(ctx context.Context, archive *moea.Archive, options Options) (*moea.Archive, error) {
	archive = archive.Designs()
	problem := archive.Problem()
	points := archive.Points()
	if len(points) == 0 {
		return archive, nil
	}
	if first, _ := archive.Solution(points[0].ID); first.Uncertainty != nil {
		return archive, nil
	}
	screened := Screen(archive)
	if !problem.Noisy && len(screened.Penalties) == 0 {
		return archive, nil
	}
	solutions := lists.Map(archive.Solutions(), screened.Judge)
	if !problem.Noisy {
		return archive.Replacing(solutions)
	}
	fitted, err := Fit(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	var estimated []moea.Solution
	measured := map[moea.DesignKey]bool{}
	for _, mean := range fitted.Means(screened.Sound) {
		s, _ := archive.Solution(mean.Point.ID)
		s.F, s.G = problem.Reported(mean.Point.F, mean.Point.G)
		s.Uncertainty = &record.Uncertainty{Repeats: mean.Repeats}
		s.Uncertainty.FSD, s.Uncertainty.GSD = problem.ReportedSD(lists.Map(mean.F, Estimate.SD), lists.Map(mean.G, Estimate.SD))
		if len(archive.Stages().Cases) > 1 {
			s.Uncertainty.Cases = lists.Map(fitted.InCases(mean.Point.U), func(p Prediction) []float64 {
				f, g := problem.Reported(At(p.F, 0), At(p.G, 0))
				return slices.Concat(f, g)
			})
		}
		estimated = append(estimated, s)
		if !mean.Point.Outside {
			measured[moea.KeyOf(mean.Point.U)] = true
		}
	}
	for _, s := range solutions {
		if s.Status != moea.OK && !measured[moea.KeyOf(archive.Space().Encode(s.X))] {
			estimated = append(estimated, s)
		}
	}
	slices.SortFunc(estimated, func(a, b moea.Solution) int { return a.ID - b.ID })
	return archive.Replacing(estimated)
}
