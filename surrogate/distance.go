package surrogate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A distance predicts how far a design's objectives lie from the ideal point.
//
// Separate models of the objectives err separately, and a search favours the designs for which all
// err on the bright side. Where the objectives rise and fall together, their distance is simpler than
// any of them, and corrects that. Elsewhere it adds nothing, so it must earn its place on held-out rows.
type distance struct {
	front moea.Scale
	*fittedModel
}

// distanceSlack is how much larger its held-out error may be than the one that the objectives' models
// make in the distance. An estimate that is about as good still helps, since its errors are its own.
const distanceSlack = 1.2

// retestAfter is the growth in evaluations after which the distance's model is put to the test again.
const retestAfter = 1.4

// A distanceState passes what is known of the distance's model on to the next fit.
type distanceState struct {
	Settings []byte `json:"settings"`
	// Tested is the number of evaluations when it was last put to the test, and Earned says that it was useful then.
	Tested int  `json:"tested"`
	Earned bool `json:"earned"`
}

// fitDistance gives the surrogate a model of the distance, if every objective was learned from the same exact rows and the model is useful.
func (s *Surrogate) fitDistance(ctx context.Context, options Options, evaluations int, settled bool) (err error) {
	state := &s.state.Distance
	m := len(s.problem.Objectives)
	if m < 2 || len(s.derivation.formulas) > 0 || s.cells != nil {
		return nil
	}
	objectives := s.models[:m]
	testing := float64(evaluations) >= retestAfter*float64(state.Tested)
	if !testing && !state.Earned || slices.ContainsFunc(objectives, func(e *fittedModel) bool { return e.noisy || len(e.rows) != len(s.training) }) {
		return nil
	}
	d := &distance{front: moea.NewScale(s.problem, moea.Best(s.training), s.training)}
	o := &output{model: options.Model, seed: options.Seed, scale: unbounded()}
	rows := lists.Map(s.training, func(p *moea.Point) row {
		return row{x: s.layout.row(p), values: []float64{d.of(p.F, make([]float64, m))}}
	})
	if d.fittedModel, err = o.fit(ctx, rows, state.Settings, settled && state.Earned); err != nil {
		return fmt.Errorf("the model of the distance from the ideal point: %w", err)
	}
	state.Settings = d.settings
	if testing {
		state.Tested = evaluations
		state.Earned = d.useful(objectives)
	}
	if state.Earned {
		s.distance = d
	}
	return nil
}

// useful reports whether the model predicts held-out distances about as well as the objectives' models do.
func (d *distance) useful(objectives []*fittedModel) bool {
	var direct, implied float64
	for h, r := range d.rows {
		f := lists.Map(objectives, func(e *fittedModel) float64 { return e.held[h].At(0) })
		direct += math.Abs(d.held[h].At(0) - r.values[0])
		implied += math.Abs(d.of(f, make([]float64, len(f))) - r.values[0])
	}
	return direct < distanceSlack*implied
}

// of returns the distance of some objectives, and fills in its gradient.
func (d *distance) of(f, slope []float64) float64 {
	for i, v := range f {
		slope[i] = max(d.front.Of(i, v), 0)
	}
	length := math.Sqrt(linalg.Dot(slope, slope))
	for i, v := range f {
		slope[i] *= d.front.Slope(i, v) / max(length, 1e-12)
	}
	return length
}

// correct makes the objectives agree with an estimate of their distance, by an iterated Kalman update in which the
// least sure moves most. It returns how far each latent mean moves for a unit of disagreement, and the gradient of the distance.
func (d *distance) correct(objectives []Estimate, want Estimate) (gains, slope []float64) {
	m := len(objectives)
	room := make([]float64, 4*m)
	f, shift := room[:m], room[m:2*m]
	gains, slope = room[2*m:3*m], room[3*m:]
	sd := want.sd * want.scale.slope(want.mean)
	if !(sd > 0) || !want.valid() {
		return gains, slope
	}
	const iterations, farthest = 3, 5
	for range iterations {
		for i, e := range objectives {
			f[i] = e.scale.value(e.mean + shift[i])
		}
		miss := max(want.At(0), 0) - d.of(f, slope)
		variance := sd * sd
		for i, e := range objectives {
			slope[i] *= e.scale.slope(e.mean + shift[i])
			miss += slope[i] * shift[i]
			variance += slope[i] * slope[i] * e.sd * e.sd
		}
		for i, e := range objectives {
			gains[i] = slope[i] * e.sd * e.sd / variance
			shift[i] = min(max(gains[i]*miss, -farthest*e.sd), farthest*e.sd)
		}
	}
	for i := range objectives {
		objectives[i].mean += shift[i]
		objectives[i].sd *= math.Sqrt(max(1-gains[i]*slope[i], 0))
	}
	return gains, slope
}

// correctGradients is correct for estimates with gradients. It takes the gains as constant.
func (d *distance) correctGradients(objectives []Gradient, want Gradient) {
	estimates := lists.Map(objectives, func(g Gradient) Estimate { return g.Estimate })
	gains, slope := d.correct(estimates, want.Estimate)
	byMiss := make([]float64, len(want.byMean))
	want.Add(byMiss, 0, 1)
	for i, g := range objectives {
		linalg.Axpy(-slope[i], g.byMean, byMiss)
	}
	for i, e := range estimates {
		g := &objectives[i]
		if g.sd > 0 {
			floats.Scale(e.sd/g.sd, g.bySD)
		}
		g.Estimate = e
		linalg.Axpy(gains[i], byMiss, g.byMean)
	}
}
