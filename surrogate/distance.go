package surrogate

import (
	"context"
	"math"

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
	scale moea.Scale
	*output
}

// distanceSlack is how much larger its held-out error may be than the one that the objectives' models
// make in the distance. An estimate that is about as good still helps, since its errors are its own.
const distanceSlack = 1.2

func (s *Surrogate) fitDistance(ctx context.Context, model Model, data Data) (d *distance, err error) {
	d = &distance{scale: moea.NewScale(s.problem, moea.Best(s.training), s.training)}
	data.Y = lists.Map(s.training, func(p *moea.Point) float64 { return d.of(p.F, make([]float64, len(p.F))) })
	d.output, err = output{model: model, high: math.Inf(1), pad: s.layout.pad(nil)}.fit(ctx, data)
	return d, err
}

// earned reports whether the model predicts held-out distances about as well as the objectives' models do.
func (d *distance) earned(ctx context.Context, objectives []*output) (bool, error) {
	own, err := d.heldOut(ctx)
	held := make([][]Estimate, len(objectives))
	for i := 0; i < len(held) && err == nil; i++ {
		held[i], err = objectives[i].heldOut(ctx)
	}
	if err != nil {
		return false, err
	}
	var direct, implied float64
	for h, want := range d.data.Y {
		f := lists.Map(held, func(estimates []Estimate) float64 { return estimates[h].At(0) })
		direct, implied = direct+math.Abs(own[h].At(0)-want), implied+math.Abs(d.of(f, make([]float64, len(f)))-want)
	}
	return direct < distanceSlack*implied, nil
}

// of returns the distance of some objectives, and fills in its gradient.
func (d *distance) of(f, slope []float64) float64 {
	for i, v := range f {
		slope[i] = max(d.scale.Of(i, v), 0)
	}
	length := math.Sqrt(linalg.Dot(slope, slope))
	for i, v := range f {
		slope[i] *= d.scale.Slope(i, v) / max(length, 1e-12)
	}
	return length
}

// correct makes the objectives agree with an estimate of their distance, by an iterated Kalman update in which the
// least sure moves most. It returns how far each latent mean moves for a unit of disagreement, and the gradient of the distance.
func (d *distance) correct(objectives []Estimate, want Estimate, noisy bool) (gains, slope []float64) {
	m := len(objectives)
	room := make([]float64, 5*m)
	f, sds, shift := room[:m], room[m:2*m], room[2*m:3*m]
	gains, slope = room[3*m:4*m], room[4*m:]
	doubtOf := func(e Estimate) float64 {
		if noisy {
			return e.noiseless().sd
		}
		return e.sd
	}
	doubt, variance := doubtOf(want)*want.output.slope(want.mean), 0.0
	if !(doubt > 0) || !want.valid() {
		return gains, slope
	}
	for range 3 {
		for i, e := range objectives {
			f[i] = e.output.value(e.mean + shift[i])
		}
		miss := want.At(0) - d.of(f, slope)
		variance = doubt * doubt
		for i, e := range objectives {
			sds[i], slope[i] = doubtOf(e), slope[i]*e.output.slope(e.mean+shift[i])
			miss, variance = miss+slope[i]*shift[i], variance+slope[i]*slope[i]*sds[i]*sds[i]
		}
		for i, sd := range sds {
			gains[i] = slope[i] * sd * sd / variance
			shift[i] = min(max(gains[i]*miss, -5*sd), 5*sd)
		}
	}
	for i := range objectives {
		e := &objectives[i]
		e.mean, e.sd = e.mean+shift[i], math.Sqrt(max(e.sd*e.sd-gains[i]*slope[i]*sds[i]*sds[i], 0))
	}
	return gains, slope
}

// correctGradients is correct for estimates with gradients. It takes the gains as constant.
func (d *distance) correctGradients(objectives []Gradient, want Gradient, noisy bool) {
	estimates := lists.Map(objectives, func(g Gradient) Estimate { return g.Estimate })
	gains, slope := d.correct(estimates, want.Estimate, noisy)
	byMiss := make([]float64, len(want.byMean))
	want.Add(byMiss, 0, 1)
	for i, g := range objectives {
		linalg.Axpy(-slope[i], g.byMean, byMiss)
	}
	for i, e := range estimates {
		objectives[i].Estimate = e
		linalg.Axpy(gains[i], byMiss, objectives[i].byMean)
	}
}
