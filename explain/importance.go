package explain

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// An Output says how much each variable matters to an objective or a constraint, over the whole of their ranges.
type Output struct {
	Name string
	// Importance holds each variable's total Sobol index: the share of the output's variance that
	// would be left if all others were fixed. Alone holds its first-order index, which leaves out interactions.
	Importance, Alone []float64
	// ByRatios says that these are of the output's logarithm, since it spans many decades.
	ByRatios bool
	// Fit is the share of the variance that the model can account for: in evaluations
	// that it has not seen or, if that is less, by its own error bars over the whole box.
	Fit float64
}

// leastFit is the Fit below which importances are often in the wrong order.
const leastFit = 0.7

// Credible reports whether the model is good enough for the importances to be believed.
func (o Output) Credible() bool { return o.Fit >= leastFit }

// predictions bounds the work. An index then errs by about 0.02 with few variables, and 0.05 with a hundred.
const predictions = 30_000

// importances uses the estimators of Jansen (1999): two samples, and for each variable the first with that one taken from the second.
func importances(ctx context.Context, archive *moea.Archive, options surrogate.Options) ([]Output, error) {
	model, err := surrogate.Fit(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	skill := model.Skill()
	problem, space, rng := archive.Problem(), archive.Space(), moea.NewRNG(options.Seed, 0)
	n := min(max(predictions/(len(space.Free())+2), 500), 4000)
	a, b := space.LatinHypercube(n, rng), space.LatinHypercube(n, rng)
	predict := func(places [][]float64) []surrogate.Prediction {
		return model.Predict(lists.Map(places, func(u []float64) []float64 {
			u = slices.Clone(u)
			space.Snap(u) // a rule that is still broken does not keep the model from predicting
			return u
		}))
	}
	atA, atB := predict(a), predict(b)
	// The evaluations crowd around the front, so it is the predictions that show how many decades the box spans.
	sample := lists.Map(atA, func(p surrogate.Prediction) *moea.Point {
		return &moea.Point{F: surrogate.At(p.F, 0), G: surrogate.At(p.G, 0)}
	})
	var outputs []Output
	var readers []func(z float64, all []surrogate.Prediction) []float64
	for _, name := range problem.OutputNames() {
		if problem.Size(name) > 1 {
			continue
		}
		i, _ := problem.Locate(name)
		log := moea.AutoLog
		if i < len(problem.Objectives) {
			log = problem.Objectives[i].Log
		}
		knee := moea.Knee(sample, i, log)
		read := func(z float64, all []surrogate.Prediction) []float64 {
			return lists.Map(all, func(p surrogate.Prediction) float64 {
				value := p.Outputs()[i].At(z)
				if knee > 0 {
					return math.Asinh(value / knee)
				}
				return value
			})
		}
		o := Output{Name: name, ByRatios: knee > 0, Fit: skill[i], Importance: make([]float64, space.Dim()), Alone: make([]float64, space.Dim())}
		if doubt := linalg.SqDist(read(1, atA), read(-1, atA)) / float64(4*n); doubt > 0 {
			o.Fit = min(o.Fit, 1-doubt/(doubt+stat.Variance(read(0, atA), nil)))
		}
		outputs, readers = append(outputs, o), append(readers, read)
	}
	for _, j := range space.Free() {
		mixed := lists.Map(a, slices.Clone)
		for h := range mixed {
			mixed[h][j] = b[h][j]
		}
		atMixed := predict(mixed)
		for k, read := range readers {
			first, second, between := read(0, atA), read(0, atB), read(0, atMixed)
			if mean, variance := stat.MeanVariance(slices.Concat(first, second), nil); variance > 1e-24*mean*mean {
				total, alone := linalg.SqDist(first, between)/float64(2*n)/variance, 0.0
				for h := range first { // as Saltelli and others (2010) do, which errs less for a small index
					alone += (second[h] - mean) * (between[h] - first[h]) / float64(n) / variance
				}
				outputs[k].Importance[j], outputs[k].Alone[j] = min(total, 1), min(max(alone, 0), total, 1)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}
