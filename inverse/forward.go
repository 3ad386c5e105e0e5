package inverse

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// Forward predicts a design's objectives and constraint values, with one
// Gaussian process for each. It is safe for concurrent use.
type Forward struct {
	problem moea.Problem
	space   *moea.Space
	outputs []*gp.Regressor // the minimised objectives, then the constraints
	trained int             // the number of training points
}

// ForwardStart carries one fit's hyperparameters to the next. encoding/gob can save it.
type ForwardStart struct {
	Outputs []gp.Hyper
}

// only returns the hyperparameters of a model with one output, if there are any.
func (s ForwardStart) only() gp.Hyper {
	if len(s.Outputs) != 1 {
		return gp.Hyper{}
	}
	return s.Outputs[0]
}

// FitForward fits the forward model to some of an archive's points, at a cost of
// O(n³ + n² d) per output and step. It takes up to steps steps on the
// hyperparameters, from start if that is not the zero value.
func FitForward(ctx context.Context, archive *moea.Archive, points []*moea.Point, start ForwardStart, steps int) (*Forward, error) {
	if len(points) == 0 {
		return nil, errors.New("there is no training data")
	}
	problem := archive.Problem()
	f := &Forward{problem: problem, space: archive.Space(), trained: len(points)}
	f.outputs = make([]*gp.Regressor, len(problem.Objectives)+len(problem.Constraints))
	if len(start.Outputs) != len(f.outputs) {
		start.Outputs = make([]gp.Hyper, len(f.outputs))
	}
	places, y := make([][]float64, len(points)), linalg.New(len(f.outputs), len(points))
	for h, p := range points {
		places[h] = p.U
		for i, v := range slices.Concat(p.F, p.G) {
			y.Set(i, h, v)
		}
	}
	x := features(f.space, places)
	err := parallel.For(len(f.outputs), func(i int) (err error) {
		f.outputs[i], err = gp.Fit(ctx, gp.Data{X: x, Values: y.Row(i), Noisy: problem.Noisy}, start.Outputs[i], steps)
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// features returns one row of features for each place.
func features(space *moea.Space, places [][]float64) linalg.Matrix {
	x := linalg.New(len(places), space.FeatureCount())
	for q, u := range places {
		copy(x.Row(q), space.Features(u))
	}
	return x
}

// Start returns the hyperparameters, for the next fit to start from.
func (f *Forward) Start() ForwardStart {
	var start ForwardStart
	for _, output := range f.outputs {
		start.Outputs = append(start.Outputs, output.Hyper())
	}
	return start
}

// An Estimate is what the forward model expects of one output. It is a normal
// distribution on a learned scale, so it may be skewed.
type Estimate struct {
	mean, sd float64
	output   *gp.Regressor
}

// At returns the value that lies z standard deviations above the median.
func (e Estimate) At(z float64) float64 { return e.output.Value(e.mean + z*e.sd) }

// SD returns the standard deviation: a quarter of the width of the central 95% interval.
func (e Estimate) SD() float64 { return (e.At(2) - e.At(-2)) / 4 }

// Within returns the probability that the output lies from lower to upper.
func (e Estimate) Within(lower, upper float64) float64 {
	a, b := e.output.Latent(lower)-e.mean, e.output.Latent(upper)-e.mean
	if e.sd == 0 {
		if a <= 0 && b >= 0 {
			return 1
		}
		return 0
	}
	if a > 0 {
		a, b = -b, -a // erfc is accurate in the lower tail only
	}
	return (math.Erfc(-b/e.sd/math.Sqrt2) - math.Erfc(-a/e.sd/math.Sqrt2)) / 2
}

// A Prediction is what the forward model expects of one design.
type Prediction struct {
	// F holds the objectives, signed so that all are minimised, and G the constraint values.
	F, G []Estimate
}

// Feasibility returns the probability that a prediction meets all constraints, taken as independent.
func (f *Forward) Feasibility(p Prediction) float64 {
	probability := 1.0
	for i, c := range f.problem.Constraints {
		probability *= p.G[i].Within(c.Min, c.Max)
	}
	return probability
}

// Predict returns a prediction for each snapped place in the unit box.
func (f *Forward) Predict(places [][]float64) []Prediction {
	x := features(f.space, places)
	return f.predictions(len(places), func(output *gp.Regressor) (mean, sd []float64) { return output.Predict(x) })
}

// LeaveOneOut returns a prediction for each training point, in order, as if that point were unknown.
func (f *Forward) LeaveOneOut() []Prediction {
	return f.predictions(f.trained, func(output *gp.Regressor) (mean, sd []float64) { return output.LeaveOneOut(f.trained) })
}

func (f *Forward) predictions(count int, predict func(*gp.Regressor) (mean, sd []float64)) []Prediction {
	width, m := len(f.outputs), len(f.problem.Objectives)
	estimates := make([]Estimate, count*width)
	_ = parallel.For(width, func(i int) error {
		mean, sd := predict(f.outputs[i])
		for q := range count {
			estimates[q*width+i] = Estimate{mean[q], sd[q], f.outputs[i]}
		}
		return nil
	})
	predictions := make([]Prediction, count)
	for q := range predictions {
		own := estimates[q*width : (q+1)*width]
		predictions[q] = Prediction{F: own[:m:m], G: own[m:]}
	}
	return predictions
}

// A Tangent is an Estimate that knows how it changes with the design's features.
type Tangent struct {
	Estimate
	meanSlope, sdSlope []float64
}

// AddGradient adds weight times the gradient of At(z) to grad.
func (t Tangent) AddGradient(grad []float64, z, weight float64) {
	weight *= t.output.ValueSlope(t.mean + z*t.sd)
	linalg.Axpy(weight, t.meanSlope, grad)
	linalg.Axpy(weight*z, t.sdSlope, grad)
}

// Tangent returns the estimate of one output, counting the objectives and then
// the constraints, at features that need not be those of a valid design.
func (f *Forward) Tangent(output int, features []float64) Tangent {
	t := Tangent{Estimate: Estimate{output: f.outputs[output]}}
	t.mean, t.sd, t.meanSlope, t.sdSlope = t.output.Tangent(features)
	return t
}
