package surrogate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// Options configures a fit. Its zero value suits an archive of any size.
type Options struct {
	// Model learns each output. nil means GP.
	Model Model
	Seed  uint64
	// Rows bounds the evaluations that are learned from. 0 means 400.
	Rows int
	// Focus holds the points near which predictions matter most. nil means the front.
	Focus []*moea.Point
	// Warm is the State of an earlier fit to the same run.
	Warm State
	// Sharpen corrects the objectives by a model of their distance from the ideal point, if that is the more accurate.
	Sharpen bool

	relevance []float64 // of each feature to failure, in a fit that is being restored
}

// defaultRows keeps a cold fit, whose cost is its cube, within a second.
const defaultRows = 400

// A State passes a fit's settings on to the next. encoding/gob can save it.
type State struct {
	Outputs [][]byte
	// Ratios says which outputs went by ratios, since the settings of one scale do not suit the other.
	Ratios []bool
	// Tuned is the number of evaluations when the settings last moved.
	Tuned int
	// Distance holds the settings of the distance's model. It was last put to the test after Tested evaluations, and Earned says that it passed.
	Distance []byte
	Tested   int
	Earned   bool
}

// retuneAfter is the growth of the training set, or the share of it that is new, that makes the settings worth moving again.
const retuneAfter = 0.15

// retestAfter is the growth in evaluations after which the distance's model is put to the test again.
const retestAfter = 1.4

// A Surrogate predicts the outputs of a problem's designs. It is safe for concurrent use.
type Surrogate struct {
	problem  moea.Problem
	space    *moea.Space
	screened shield
	training []*moea.Point
	layout   layout
	outputs  []*output // those of a point; nil where one is derived
	derived  []derivation
	success  *region
	distance *distance // nil unless it sharpens the objectives
	state    State
	checked  *calibration // nil unless calibrated
}

// Fit learns from an archive that has a successful evaluation. Its cost is linear in the archive's size.
func Fit(ctx context.Context, archive *moea.Archive, options Options) (*Surrogate, error) {
	s := &Surrogate{problem: archive.Problem(), space: archive.Space(), screened: newShield(archive), derived: derivationsOf(archive.Problem())}
	points, rows := s.screened.Sound, cmp.Or(options.Rows, defaultRows)
	if len(points) == 0 {
		return nil, errors.New("there is no successful evaluation to learn from")
	}
	focus := lists.Keep(options.Focus, func(p *moea.Point) bool { return !s.screened.Penalized(p.ID) })
	if len(focus) == 0 && len(points) > rows {
		focus = spreadFront(s.problem, points, rows/2)
	}
	s.training = trainingSet(points, focus, rows, moea.NewRNG(options.Seed, 0))
	if options.Model == nil {
		options.Model = GP{}
	}
	names := slices.Concat(s.problem.ObjectiveNames(), moea.Problem{Constraints: s.problem.Limits()}.ConstraintNames())
	width, warm := len(names), options.Warm
	s.outputs, s.state = make([]*output, width), State{Outputs: make([][]byte, width), Ratios: make([]bool, width), Tuned: archive.Len()}
	settled := float64(archive.Len()-warm.Tuned) < retuneAfter*float64(min(warm.Tuned, 4*rows))
	if settled {
		s.state.Tuned = warm.Tuned
	}
	s.layout = newLayout(s.space, slices.Concat(s.training, archive.Partial()))
	x := lists.Map(s.training, s.layout.row)
	testing := options.Sharpen && len(s.problem.Objectives) > 1 && len(s.derived) == 0 && float64(archive.Len()) >= retestAfter*float64(warm.Tested)
	s.state.Distance, s.state.Tested, s.state.Earned = warm.Distance, warm.Tested, warm.Earned
	err := parallel.For(width+2, func(i int) (err error) {
		switch {
		case i == width+1:
			s.success, err = fitSuccess(ctx, archive, s.training, s.screened.Penalties, options.relevance)
			return err
		case i == width && (testing || options.Sharpen && warm.Earned):
			data := Data{X: x, Noisy: s.problem.Noisy, Seed: options.Seed, Warm: warm.Distance, Settled: settled && warm.Earned}
			if s.distance, err = s.fitDistance(ctx, options.Model, data); err != nil {
				return fmt.Errorf("the model of the distance from the ideal point: %w", err)
			}
			s.state.Distance = s.distance.state()
			return nil
		case i == width || slices.ContainsFunc(s.derived, func(d derivation) bool { return d.output == i }):
			return nil
		}
		lenders := s.lenders(archive.Partial(), i, max(rows-len(x), rows/4))
		o := newOutput(options.Model, s.problem, i, append(slices.Clip(points), lenders...))
		o.pad, o.lent = s.layout.pad(nil), len(lenders)
		data := Data{X: append(lists.Map(lenders, s.layout.row), x...), Noisy: s.problem.Noisy, Seed: options.Seed}
		data.Y = lists.Map(slices.Concat(lenders, s.training), func(p *moea.Point) float64 { return o.modelled(s.screened.clip(i, p.Output(i))) })
		if s.state.Ratios[i] = o.knee > 0; len(warm.Outputs) == width && len(warm.Ratios) == width && warm.Ratios[i] == s.state.Ratios[i] {
			data.Warm, data.Settled = warm.Outputs[i], settled
		}
		if s.outputs[i], err = o.fit(ctx, data); err != nil {
			return fmt.Errorf("the model of %s: %w", names[i], err)
		}
		s.state.Outputs[i] = s.outputs[i].state()
		return nil
	})
	if err == nil && testing {
		s.state.Tested = archive.Len()
		s.state.Earned, err = s.distance.earned(ctx, s.outputs[:len(s.problem.Objectives)])
	}
	if err != nil {
		return nil, err
	}
	if !s.state.Earned {
		s.distance = nil
	}
	return s, nil
}

// State returns the settings, for the next fit to start from.
func (s *Surrogate) State() State { return s.state }

// Screened returns the archive's points as the models take them. Its penalties include outliers
// that may be real, so it is only for steering a search. [Screen] says what a user is shown.
func (s *Surrogate) Screened() Screened { return s.screened.Screened }

// Training returns the points that were learned from, in order of ID.
func (s *Surrogate) Training() []*moea.Point { return s.training }

// predictChunk is the number of designs that one thread predicts at a time.
const predictChunk = 48

// Predict returns a prediction for each valid design, given by its place in the unit box.
func (s *Surrogate) Predict(places [][]float64) []Prediction {
	predictions := s.predict(places, s.distance)
	for q := range predictions {
		if s.checked != nil {
			s.checked.apply(&predictions[q], places[q], s.space.Features(places[q]), s.problem.Noisy)
		}
		s.derive(&predictions[q], places[q])
	}
	return predictions
}

// predict leaves the derived outputs empty.
func (s *Surrogate) predict(places [][]float64, sharpener *distance) []Prediction {
	width, m := len(s.outputs), len(s.problem.Objectives)
	predictions, estimates := make([]Prediction, len(places)), make([]Estimate, len(places)*width)
	_ = parallel.For((len(places)+predictChunk-1)/predictChunk, func(chunk int) error {
		from := chunk * predictChunk
		x := lists.Map(places[from:min(from+predictChunk, len(places))], s.space.Features)
		for q := range x {
			own := estimates[(from+q)*width:][:width:width]
			predictions[from+q] = Prediction{F: own[:m:m], G: own[m:], Success: s.success.relative(x[q])}
		}
		for i, o := range s.outputs {
			if o == nil {
				continue
			}
			for q, e := range o.predict(x) {
				if !e.valid() { // a design of which the model can say nothing is never chosen
					e, predictions[from+q].Success = Normal(s.training[0].Output(i), 0), 0
				}
				estimates[(from+q)*width+i] = e
			}
		}
		if sharpener != nil {
			for q, want := range sharpener.predict(x) {
				sharpener.correct(predictions[from+q].F, want, s.problem.Noisy)
			}
		}
		return nil
	})
	return predictions
}

// Success returns a valid design's Prediction.Success.
func (s *Surrogate) Success(place []float64) float64 {
	return s.success.relative(s.space.Features(place))
}

// Around returns a function that gives the Gradient of every output near some features. It keeps
// the deviations that they have there, which spares the default model most of the work.
func (s *Surrogate) Around(centre []float64) func(features []float64) []Gradient {
	outputs, m := s.outputs, len(s.problem.Objectives)
	if s.distance != nil {
		outputs = append(slices.Clip(outputs), s.distance.output)
	}
	sds, flat := make([]float64, len(outputs)), make([]float64, len(centre))
	for i, o := range outputs {
		if o != nil {
			sds[i] = o.predict([][]float64{centre})[0].sd
		}
	}
	return func(features []float64) []Gradient {
		gradients := make([]Gradient, len(outputs))
		for i, o := range outputs {
			if o == nil {
				continue
			}
			g := &gradients[i]
			if own, is := o.posterior.(process); is {
				g.mean, g.byMean = own.MeanGradient(o.padded(features))
			} else {
				*g = o.gradient(features)
			}
			g.output, g.sd, g.byMean, g.bySD = o, sds[i], g.byMean[:len(features)], flat
		}
		for _, d := range s.derived {
			gradients[d.output] = d.gradient(s.space, features, lists.Pick(gradients, d.inputs))
		}
		if s.distance != nil {
			s.distance.correctGradients(gradients[:m], gradients[len(s.outputs)], s.problem.Noisy)
		}
		return gradients[:len(s.outputs)]
	}
}

// Gradient returns the estimate of one output, counting the objectives and then
// the constraints, at features that need not be those of a valid design.
func (s *Surrogate) Gradient(output int, features []float64) Gradient {
	for _, d := range s.derived {
		if d.output == output {
			return d.gradient(s.space, features, lists.Map(d.inputs, func(input int) Gradient { return s.Gradient(input, features) }))
		}
	}
	g := s.outputs[output].gradient(features)
	if s.checked != nil {
		s.checked.applyTo(&g, output, s.problem.Noisy)
	}
	return g
}

// Skill returns, for each output, the share of its variance that the model explains in evaluations
// which it has not seen, on the scale that it is modelled on. A derived output has the least of its inputs'.
func (s *Surrogate) Skill(ctx context.Context) ([]float64, error) {
	skill := slices.Repeat([]float64{1}, len(s.outputs))
	for i, o := range s.outputs {
		if o == nil {
			continue
		}
		held, err := o.heldOutRows(ctx)
		if err != nil {
			return nil, err
		}
		values := o.data.Y
		if o.warp != nil {
			values = lists.Map(values, o.warp.Latent)
		}
		if slices.Min(values) < slices.Max(values) {
			skill[i] = max(stat.RSquaredFrom(lists.Map(held, func(e Estimate) float64 { return e.mean }), values, nil), 0)
		}
	}
	for _, d := range s.derived {
		skill[d.output] = slices.Min(append(lists.Pick(skill, d.inputs), 1))
	}
	return skill, nil
}
