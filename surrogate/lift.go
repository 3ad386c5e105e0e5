package surrogate

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A lift is the Posterior of an output as a factor times a source's prediction, plus a difference. It works on the source's latent scale.
//
// It is fitted beside a model that ignores the source, and held-out errors decide. So a source that misleads is soon left alone.
type lift struct {
	source source
	// from is the source's position among its surrogate's, and model the output's among the source's models.
	from, model int
	scale       *scale
	difference  *gp.Difference
	// centre and unit standardise the latent values, and sdFactor calibrates the difference's part of the deviations.
	centre, unit, sdFactor float64
	// agreement is the correlation of the output with the source's prediction.
	agreement float64
}

// fewestAlone is the number of rows from which a model may do without its sources. Fewer cannot show that one misleads.
const fewestAlone = 6

// A source that agrees this well is kept even if held-out rows do not need it. Those lie along the front, and only the source knows the way across.
const closeAgreement = 0.9

// lifted returns the best of an output's model and its lifts from some sources, and the settings of those.
func lifted(ctx context.Context, own *fittedModel, sources []source, warm [][]byte, settled bool) (best *fittedModel, settings [][]byte, _ error) {
	best, settings = own, make([][]byte, len(sources))
	if len(warm) != len(sources) {
		warm = settings
	}
	for k, from := range sources {
		model := slices.IndexFunc(from.models, func(e *fittedModel) bool { return e.name == own.name })
		if model < 0 || from.models[model].scale.slope(0) == 0 {
			continue
		}
		e, err := own.liftedFrom(ctx, &lift{source: from, from: k, model: model}, warm[k], settled)
		if err != nil {
			return nil, nil, fmt.Errorf("the model of %s: %w", own.name, err)
		}
		settings[k], _ = json.Marshal(e.lift.difference.Hyper()) // without them, the next fit starts cold
		if len(e.rows) < fewestAlone || e.lead(best) > 0 || best == own && e.lift.agreement > closeAgreement {
			best = e
		}
	}
	return best, settings, nil
}

// liftedFrom returns a model of the same rows with a lift, which it fits.
func (e *fittedModel) liftedFrom(ctx context.Context, l *lift, warm []byte, settled bool) (_ *fittedModel, err error) {
	guide := l.source.models[l.model]
	l.scale = new(*guide.scale)
	l.scale.low, l.scale.high = min(l.scale.low, e.output.scale.low), max(l.scale.high, e.output.scale.high)
	if !math.IsInf(e.scale.widest, 1) {
		l.scale.widest = max(l.scale.widest, e.scale.widest)
	}
	l.centre, l.unit = stat.PopMeanStdDev(lists.Map(guide.rows, l.latentOf), nil)

	x := lists.Map(e.rows, func(r row) []float64 { return r.x })
	values := lists.Map(e.rows, func(r row) float64 { return (l.latentOf(r) - l.centre) / l.unit })
	guided, guideSD := l.guide(x)
	l.agreement = stat.Correlation(values, guided, nil)
	start, steps := startOf(warm, settled, func(h gp.Hyper) bool { return h.Suits(len(x[0])) })
	// Settings that are tuned on a few rows along a front make the difference seem smooth across it too. Only noise has to be found.
	const mostFlattery, fewestNoisy = 1.5, 4
	if flattery(len(x[0]), len(x)) > mostFlattery && (!e.noisy || len(x) < fewestNoisy) {
		start, steps = gp.Hyper{}, 0
	}
	if l.difference, err = gp.FitDifference(ctx, linalg.FromRows(x), values, guided, start, steps); err != nil {
		return nil, err
	}
	l.scale.noise = l.difference.Noise() * l.unit * l.unit

	mean, variance := l.difference.LeaveOneOut()
	after := &fittedModel{output: new(*e.output), rows: e.rows, posterior: l, lift: l, scale: l.scale, settings: e.settings, rejected: e.rejected, sdFactor: 1}
	after.jump = [2]float64{}
	l.sdFactor = 1
	for h, r := range e.rows {
		held := l.estimate(mean[h], variance[h], guideSD[h])
		after.held = append(after.held, held)
		after.residuals = append(after.residuals, held.residual(r.values))
	}
	apart := lists.Pick(after.residuals, gp.Apart(x))
	l.sdFactor = likeliestSDFactor(apart) * flattery(len(x[0]), len(apart))
	return after, nil
}

func (l *lift) latentOf(r row) float64 { return stat.Mean(lists.Map(r.values, l.scale.latent), nil) }

// standard returns a source's estimate on the standardised scale, and the rate at which that changes with the estimate's own.
func (l *lift) standard(e Estimate) (mean, rate float64) {
	latent := l.scale.latent(e.Unbounded(0))
	return (latent - l.centre) / l.unit, e.scale.slope(e.mean) / l.scale.slope(latent) / l.unit
}

// guide returns the source's standardised means and deviations at some rows.
func (l *lift) guide(x [][]float64) (mean, sd []float64) {
	rows := lists.Map(x, l.source.row)
	var estimates []Estimate
	if l.source.cells == nil {
		estimates = l.source.modelsAt(nil)[l.model].predict(rows)
	} else {
		estimates = lists.Map(rows, func(row []float64) Estimate { return l.source.modelsAt(row)[l.model].predict([][]float64{row})[0] })
	}
	for _, e := range estimates {
		own, rate := l.standard(e)
		mean, sd = append(mean, own), append(sd, rate*e.sd)
	}
	return mean, sd
}

// parts returns the variances that the source's doubt and the difference's add.
func (l *lift) parts(variance, guideSD float64) (source, difference float64) {
	carried := l.difference.Factor * guideSD
	return carried * carried, l.sdFactor * l.sdFactor * variance
}

func (l *lift) estimate(mean, variance, guideSD float64) Estimate {
	source, difference := l.parts(variance, guideSD)
	return Estimate{mean: l.centre + l.unit*mean, sd: l.unit * math.Sqrt(source+difference), scale: l.scale}
}

// Predict implements Posterior.
func (l *lift) Predict(x [][]float64) (mean, sd []float64) {
	guided, guideSD := l.guide(x)
	mean, sd = l.difference.Predict(linalg.FromRows(x), guided)
	for q := range mean {
		e := l.estimate(mean[q], sd[q], guideSD[q])
		mean[q], sd[q] = e.mean, e.sd
	}
	return mean, sd
}

// Gradient implements Differentiable.
func (l *lift) Gradient(x []float64) (mean, sd float64, meanGradient, sdGradient []float64) {
	row, columns := l.source.row(x), l.source.space.FeatureCount()
	g := l.source.modelsAt(row)[l.model].calibratedGradient(row, columns)
	guided, rate := l.standard(g.Estimate)
	byGuide, byGuideSD := make([]float64, len(x)), make([]float64, len(x))
	linalg.Axpy(rate, g.byMean, byGuide[:columns])
	linalg.Axpy(rate, g.bySD, byGuideSD[:columns])
	for column := range l.source.pinned {
		byGuide[column], byGuideSD[column] = 0, 0
	}
	mean, variance, meanGradient, sdGradient := l.difference.Gradient(x, guided, byGuide)
	e := l.estimate(mean, variance, rate*g.sd)
	linalg.Blend(meanGradient, 0, l.unit, meanGradient, nil, nil)
	by := l.unit * l.unit / e.sd
	linalg.Blend(sdGradient, 0, by*l.sdFactor*l.sdFactor/2, sdGradient, nil, nil)
	linalg.Axpy(by*l.difference.Factor*l.difference.Factor*rate*g.sd, byGuideSD, sdGradient)
	return e.mean, e.sd, meanGradient, sdGradient
}

// expecting returns the lift as it will be once the rows of x are called at its level, given the sources as they will be.
func (l *lift) expecting(x [][]float64, sources []source) (_ *lift, err error) {
	after := *l
	after.source = sources[l.from]
	after.difference, err = l.difference.Expecting(linalg.FromRows(x))
	return &after, err
}

// addShares adds to each level below the model's the share of its variance at a row that a call there would remove, times a weight.
func (e *fittedModel) addShares(shares []float64, x []float64, weight float64) {
	l := e.lift
	if l == nil || l.source.level == pastRun {
		return
	}
	guided, guideSD := l.guide([][]float64{x})
	_, variance := l.difference.Predict(linalg.FromRows([][]float64{x}), guided)
	source, difference := l.parts(variance[0], guideSD[0])
	weight *= source / (source + difference)
	shares[l.source.level] += weight
	row := l.source.row(x)
	l.source.modelsAt(row)[l.model].addShares(shares, row, weight)
}

// Shares returns, for each output of a design in a case, the share of its variance that a call at each level is expected to remove.
// A level that has had few calls is given the benefit of the doubt.
func (s *Surrogate) Shares(place []float64, inCase int) [][]float64 {
	t := s.staged
	shares := linalg.New(len(t.unlike), len(t.levels)).ToRows()
	call := slices.Concat(place, t.places[inCase])
	x := t.top.layout.rowAt(call)
	for _, e := range t.top.modelsAt(x) {
		e.addShares(shares[e.position], x, 1)
	}
	for _, f := range t.top.derivation.formulas {
		for _, input := range f.inputs {
			linalg.Axpy(1/float64(len(f.inputs)), shares[input], shares[f.output])
		}
	}
	shares = lists.Pick(shares, t.top.derivation.origin)
	for level, known := range t.failures {
		chance := t.chance(level, call)
		for _, own := range shares {
			if level >= t.topLevel || known.calls < fewestAlone {
				own[level] = 1
			}
			own[level] *= chance
		}
	}
	return shares
}
