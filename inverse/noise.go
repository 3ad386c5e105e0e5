package inverse

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// Denoise returns an archive in which each design of a noisy problem appears
// once, under the ID of its first success, with its estimated means in place of
// what was measured and with their Uncertainty. An archive that is not noisy, or
// holds estimates already, is returned as it is.
//
// The estimates are the forward model's, so a design borrows strength from its
// neighbours. The model's size is bounded, and the rest of the cost is linear in the evaluations.
func Denoise(ctx context.Context, archive *moea.Archive, seed uint64) (*moea.Archive, error) {
	denoised, _, err := denoise(ctx, archive, seed)
	return denoised, err
}

// denoise also returns each design's objectives and constraints as distributions, by ID.
func denoise(ctx context.Context, archive *moea.Archive, seed uint64) (*moea.Archive, map[int][]Estimate, error) {
	problem, points := archive.Problem(), archive.Points()
	if !problem.Noisy || len(points) == 0 {
		return archive, nil, nil
	}
	if first, _ := archive.Solution(points[0].ID); first.Uncertainty != nil {
		return archive, nil, nil
	}
	training := TrainingSet(points, moea.Best(points), forwardRows, moea.NewRNG(seed, seedTraining))
	forward, err := FitForward(ctx, archive, training, ForwardStart{}, 60)
	if err != nil {
		return nil, nil, fmt.Errorf("estimating the designs' means: %w", err)
	}
	groups, means, measured := GroupRepeats(points), map[int][]Estimate{}, map[moea.DesignKey]bool{}
	var solutions []moea.Solution
	for chunk := range slices.Chunk(groups, 1024) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		for k, p := range forward.Means(chunk, training, nil) {
			first := chunk[k][0]
			s, _ := archive.Solution(first.ID)
			s.Uncertainty = &moea.Uncertainty{Repeats: len(chunk[k])}
			s.F, s.Uncertainty.FSD = moments(p.F)
			s.G, s.Uncertainty.GSD = moments(p.G)
			s.F = problem.Signed(s.F)
			solutions, means[s.ID] = append(solutions, s), slices.Concat(p.F, p.G)
			measured[moea.KeyOf(first.U)] = measured[moea.KeyOf(first.U)] || !first.Outside
		}
	}
	for _, s := range archive.Solutions() {
		if s.Status != moea.OK && !measured[moea.KeyOf(archive.Space().Encode(s.X))] {
			solutions = append(solutions, s)
		}
	}
	slices.SortFunc(solutions, func(a, b moea.Solution) int { return a.ID - b.ID })
	denoised, err := moea.NewArchive(problem, solutions...)
	return denoised, means, err
}

func moments(estimates []Estimate) (means, sds []float64) {
	for _, e := range estimates {
		means, sds = append(means, e.At(0)), append(sds, e.SD())
	}
	return means, sds
}

// GroupRepeats gathers the points of each design, in order of first appearance.
func GroupRepeats(points []*moea.Point) (groups [][]*moea.Point) {
	places := make(map[moea.DesignKey]int, len(points))
	for _, p := range points {
		key := moea.KeyOf(p.U)
		if at, seen := places[key]; seen && !p.Outside {
			groups[at] = append(groups[at], p)
			continue
		}
		if !p.Outside {
			places[key] = len(groups)
		}
		groups = append(groups, []*moea.Point{p})
	}
	return groups
}

// Means estimates the mean outputs of evaluated designs, each given as a group
// of its measurements. Those that are not among the model's training points
// count too, for their own design. The radius, if not nil, corrects the model.
func (f *Forward) Means(groups [][]*moea.Point, training []*moea.Point, radius *Radius) []Prediction {
	places, trained := make([][]float64, len(groups)), make(map[int]bool, len(training))
	for k, group := range groups {
		places[k] = group[0].U
	}
	for _, p := range training {
		trained[p.ID] = true
	}
	predictions := f.Predict(places)
	if radius != nil {
		radius.CorrectMeans(places, predictions)
	}
	for k, prediction := range predictions {
		refine := func(estimates []Estimate, values func(*moea.Point) []float64) {
			for i, e := range estimates {
				e = e.noiseless()
				for _, p := range groups[k] {
					if !trained[p.ID] {
						e = e.observe(values(p)[i])
					}
				}
				estimates[i] = e.averaged()
			}
		}
		refine(prediction.F, func(p *moea.Point) []float64 { return p.F })
		refine(prediction.G, func(p *moea.Point) []float64 { return p.G })
	}
	return predictions
}

// CorrectMeans is Correct for a noisy problem. Each model has a say by how well it
// knows the mean, which the noise that all of them predict would drown.
func (r *Radius) CorrectMeans(places [][]float64, predictions []Prediction) {
	means, sds := r.output.Predict(features(r.space, places))
	for q, prediction := range predictions {
		sds[q] = Estimate{means[q], sds[q], r.output}.noiseless().sd
		for i, e := range prediction.F {
			prediction.F[i] = e.noiseless()
		}
	}
	r.update(predictions, means, sds)
	for _, prediction := range predictions {
		for i, e := range prediction.F {
			prediction.F[i].sd = math.Sqrt(e.sd*e.sd + e.output.Noise())
		}
	}
}

// Noise returns the standard deviation of a measurement around its mean, as the model has learned it.
func (e Estimate) Noise() float64 { return math.Sqrt(e.output.Noise()) * e.output.ValueSlope(e.mean) }

// noiseless turns the estimate of a measurement into that of the function behind it.
func (e Estimate) noiseless() Estimate {
	// The floor guards against rounding, where the model is all but sure.
	e.sd = math.Sqrt(max(e.sd*e.sd-e.output.Noise(), 1e-6*e.sd*e.sd))
	return e
}

// observe updates a noiseless estimate with one more measurement, by Bayes' rule.
func (e Estimate) observe(value float64) Estimate {
	if e.sd > 0 {
		gain := e.sd * e.sd / (e.sd*e.sd + e.output.Noise())
		e.mean += gain * (e.output.Latent(value) - e.mean)
		e.sd *= math.Sqrt(1 - gain)
	}
	return e
}

// averaged moves a noiseless estimate from the measurements' median to their mean,
// which differ where the noise is skewed. It uses three-point Gauss-Hermite quadrature.
func (e Estimate) averaged() Estimate {
	if reach := math.Sqrt(3 * e.output.Noise()); reach > 0 {
		value := e.output.Value
		e.mean = e.output.Latent((value(e.mean-reach) + 4*value(e.mean) + value(e.mean+reach)) / 6)
	}
	return e
}

// ofMean turns the forecast of one measurement into that of their mean, if the problem is noisy.
func (f *forecaster) ofMean(e Estimate) Estimate {
	if !f.problem.Noisy {
		return e
	}
	return e.noiseless().averaged()
}

// measuredTraining chooses the forward model's points from the measurements behind the advisor's estimates.
func (a *Advisor) measuredTraining(measured *moea.Archive) []*moea.Point {
	ids := make([]int, len(a.sample))
	for k, p := range a.sample {
		ids[k] = p.ID
	}
	return TrainingSet(measured.Points(), measured.PointsOf(ids), forwardRows, moea.NewRNG(a.options.Seed, seedTraining))
}

// sureRivals returns the front of the evaluated designs whose estimated means
// meet a goal's constraints and limits with its confidence. It is empty without noise.
func (a *Advisor) sureRivals(g goal) []*moea.Point {
	if a.means == nil {
		return nil
	}
	return moea.Best(slices.DeleteFunc(slices.Clone(a.archive.Points()), func(p *moea.Point) bool {
		return p.Violation > 0 || g.probability(a.means[p.ID]) < g.confidence
	}))
}

// doubt gives an evaluated contender the uncertainty of its means, if they are estimates.
func (s *inquiry) doubt(c *contender) *contender {
	if outputs := s.means[c.point.ID]; outputs != nil {
		for i := range c.sd {
			c.sd[i] = outputs[i].SD() / s.scale.span[i]
		}
		c.probability = s.goal.probability(outputs)
	}
	return c
}
