package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A reduction is the Posterior of a number that a formula makes of arrays. It passes their draws through the formula.
//
// A worst value has kinks where each value of its curve is smooth, and then this predicts far better than a model of the number
// itself. A mean of rough curves is the other way round. So both are fitted, on one latent scale, and held-out errors decide.
type reduction struct {
	chain  *chain
	models []*arrayModel // one for each leaf
	space  *moea.Space
	// direct is the model of the number itself, and sign the factor that it has learned it with.
	direct *fittedModel
	sign   float64
}

// affineLead is the lead that the way through the arrays needs if the formula is affine. One kernel serves a whole array, so that way is
// then just a process of the number, with a kernel that was tuned for something else. A small lead is chance, and it must halve the errors.
const affineLead = math.Ln2

// answerAllowance is the lag that it may have for answers. Those show their curves, which a number should not contradict over a difference that may be chance.
const answerAllowance = 0.3

// throughArrays returns the model of a number through its arrays, if that predicts the later half of the held-out rows better than the direct one.
func (s *Surrogate) throughArrays(direct *fittedModel, arrays arrayModels) *fittedModel {
	if arrays == nil || !reduces(s.problem, direct.name) || direct.scale.slope(0) == 0 {
		return direct
	}
	_, sign := s.problem.Locate(direct.name)
	r := &reduction{chain: wholeChain(s.problem, direct.name), space: s.space, direct: direct, sign: sign}
	e := *direct
	e.use(r, arrays)
	e.held = e.reduction.estimate(lists.Map(e.rows, func(r row) []float64 { return r.x }), func(m *arrayModel, from, to int) []arrayEstimate {
		return m.heldOut(lists.Map(e.rows[from:to], func(r row) *design { return r.design }))
	})
	lead := e.lead(direct)
	if !(lead > -s.curveAllowance) || lead < affineLead && e.reduction.affine(s.problem) {
		return direct
	}
	e.checkDeviations()
	return &e
}

// affine reports whether the number changes in straight lines with what the arrays' models learn, between the known designs, as a sum does.
func (r *reduction) affine(problem moea.Problem) bool {
	if slices.ContainsFunc(r.models, func(m *arrayModel) bool { return m.scale.rate != 0 }) {
		return false
	}
	values := r.chain.room()
	between := func(a, b row, share float64) float64 {
		for leaf, name := range r.chain.leaves {
			values[leaf] = linalg.Between(a.design.array(problem, name), b.design.array(problem, name), share)
		}
		return r.chain.evaluate(linalg.Between(r.design(a.x), r.design(b.x), share), values)[0]
	}
	const rounding = 1e-9
	rows := lists.Keep(r.direct.rows, func(own row) bool { return own.design.complete() })
	for h := 1; h < len(rows); h++ {
		from, to := between(rows[h-1], rows[h], 0), between(rows[h-1], rows[h], 1)
		if bend := 2*between(rows[h-1], rows[h], 0.5) - from - to; !(math.Abs(bend) <= rounding*(math.Abs(from)+math.Abs(to))) {
			return false
		}
	}
	return true
}

// use makes a reduction, with some models of its arrays, the posterior.
func (e *fittedModel) use(r *reduction, arrays arrayModels) {
	e.reduction = new(*r)
	e.reduction.models = lists.Map(r.chain.leaves, func(name string) *arrayModel { return arrays[name] })
	e.posterior = e.reduction
	if r.chain.differentiable() {
		e.posterior = differentiableReduction{e.reduction}
	}
}

// Predict implements Posterior.
func (r *reduction) Predict(x [][]float64) (mean, sd []float64) {
	for _, e := range r.estimate(x, func(m *arrayModel, from, to int) []arrayEstimate { return m.predict(x[from:to]) }) {
		mean, sd = append(mean, e.mean), append(sd, e.sd)
	}
	return mean, sd
}

// estimate returns the number at each row of x, given a way to have the arrays at some of them.
func (r *reduction) estimate(x [][]float64, arraysAt func(m *arrayModel, from, to int) []arrayEstimate) []Estimate {
	const together = 2 * linalg.PanelWidth // long arrays would otherwise take much memory
	estimates := make([]Estimate, len(x))
	values, latents := r.chain.room(), make([]float64, r.models[0].draws.Rows)
	for from := 0; from < len(x); from += together {
		to := min(from+together, len(x))
		arrays := lists.Map(r.models, func(m *arrayModel) []arrayEstimate { return arraysAt(m, from, to) })
		for q := from; q < to; q++ {
			own := lists.Map(arrays, func(estimates []arrayEstimate) arrayEstimate { return estimates[q-from] })
			design := r.design(x[q])
			for k := range latents {
				latents[k] = r.draw(values, design, own, k)
			}
			estimates[q] = r.summary(latents, own)
		}
	}
	return estimates
}

// design returns the variables' values at a model's row.
func (r *reduction) design(x []float64) []float64 { return r.space.Relax(x[:r.space.FeatureCount()]) }

// draw returns the latent value of the k-th draw, and leaves in values all that the chain worked out.
func (r *reduction) draw(values [][]float64, design []float64, arrays []arrayEstimate, k int) float64 {
	for leaf, m := range r.models {
		values[leaf] = m.draw(values[leaf], arrays[leaf], m.draws.Row(k))
	}
	return r.direct.scale.latent(r.direct.clip(r.sign * r.chain.evaluate(design, values)[0]))
}

// summary returns the estimate of a measurement that some draws stand for. Those in which the formula has no value do not count.
func (r *reduction) summary(latents []float64, arrays []arrayEstimate) Estimate {
	mean, sd := stat.PopMeanStdDev(slices.DeleteFunc(slices.Clone(latents), notFinite), nil)
	if r.direct.noisy {
		// The draws' own noise gives way to that of the number, which is known better.
		doubt := 0.0
		for leaf, m := range r.models {
			if m.process != nil {
				doubt = max(doubt, 1-m.process.Noise()/(arrays[leaf].sd*arrays[leaf].sd))
			}
		}
		sd = math.Sqrt(doubt*sd*sd + r.direct.scale.noise)
	}
	return Estimate{mean: mean, sd: sd, scale: r.direct.scale}
}
