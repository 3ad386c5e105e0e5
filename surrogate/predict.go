package surrogate

import (
	"context"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// Predict returns a prediction for each valid design, given by its place in the unit box.
func (s *Surrogate) Predict(places [][]float64) []Prediction {
	if s.staged != nil {
		return s.staged.predict(places, s.staged.active)
	}
	predictions := s.blank(len(places))
	parallel.Chunks(len(places), func(from, to int) {
		x := lists.Map(places[from:to], s.layout.rowAt)
		if s.cells == nil {
			s.predictMeasured(predictions[from:to], x, s.modelsAt(nil))
		}
		for q := range x {
			p := &predictions[from+q]
			if s.cells != nil {
				s.predictMeasured(predictions[from+q:][:1], x[q:][:1], s.modelsAt(x[q]))
			}
			p.Success *= s.success.chance(x[q])
			s.complete(p, places[from+q])
		}
	})
	return predictions
}

// predictMeasured fills in the measured outputs. A design of which a model can say nothing has no chance of success.
func (s *Surrogate) predictMeasured(predictions []Prediction, x [][]float64, models []*fittedModel) {
	for _, e := range models {
		for q, estimate := range e.predict(x) {
			if !estimate.usable() {
				estimate = Estimate{mean: e.rows[0].values[0], unknown: true}
				predictions[q].Success = 0
			}
			*predictions[q].output(e.position) = estimate
		}
	}
	if s.distance != nil {
		for q, want := range s.distance.predict(x) {
			s.distance.correct(predictions[q].F, want)
		}
	}
}

func (s *Surrogate) complete(p *Prediction, place []float64) {
	var x []float64
	if len(s.problem.Formulas) > 0 {
		x = s.space.Relax(s.space.Features(place))
	}
	s.derivation.complete(p, x, s.draws)
}

// blank returns predictions that are sure to succeed, and whose outputs are still to be filled in.
func (s *Surrogate) blank(n int) []Prediction {
	width, m := len(s.derivation.origin), len(s.problem.Objectives)
	predictions, estimates := make([]Prediction, n), make([]Estimate, n*width)
	for q := range predictions {
		own := estimates[q*width:][:width:width]
		predictions[q] = Prediction{F: own[:m:m], G: own[m:], Success: 1}
	}
	return predictions
}

// Pending returns the surrogate of a search as it will be once the designs at some places are
// evaluated, if they turn out as predicted. So it has little doubt around them.
func (s *Surrogate) Pending(ctx context.Context, places [][]float64) (*Surrogate, error) {
	if len(places) == 0 {
		return s, nil
	}
	places = lists.Evenly(places, defaultRows/2) // which bounds the cost
	if s.staged == nil {
		return s.expecting(ctx, lists.Map(places, s.layout.rowAt))
	}
	after := *s
	var err error
	after.staged, err = s.staged.pending(ctx, places)
	return &after, err
}

// expecting is Pending for the rows of x. The coarser levels learn them too.
func (s *Surrogate) expecting(ctx context.Context, x [][]float64) (_ *Surrogate, err error) {
	if s.cells != nil {
		return nil, errors.New("a surrogate of a long table takes pending designs only if it has a focus")
	}
	after := *s
	after.sources = slices.Clone(s.sources)
	for k, from := range s.sources {
		if from.level == pastRun {
			continue
		}
		if after.sources[k].Surrogate, err = from.expecting(ctx, lists.Map(x, from.row)); err != nil {
			return nil, err
		}
	}
	before := s.fitsAt(nil)
	arrays, err := before.arrays.expecting(x)
	if err != nil {
		return nil, err
	}
	models := make([]*fittedModel, len(s.models))
	after.withPending = fits{models, arrays}
	return &after, parallel.For(len(models), func(i int) (err error) {
		models[i], err = before.models[i].expecting(ctx, x, arrays, after.sources)
		return err
	})
}

// expecting returns the model as it will be once it has learned the rows of x, given the arrays' models and the sources that have.
func (e *fittedModel) expecting(ctx context.Context, x [][]float64, arrays arrayModels, sources []source) (_ *fittedModel, err error) {
	if e.lift != nil {
		after := *e
		after.lift, err = e.lift.expecting(x, sources)
		after.posterior = after.lift
		return &after, err
	}
	if e.reduction != nil {
		after := *e
		after.use(e.reduction, arrays)
		return &after, nil
	}
	rows := slices.Clip(e.rows)
	for q, expected := range e.measurements(x) {
		if expected.usable() {
			rows = append(rows, row{x: x[q], values: []float64{expected.Unbounded(0)}})
		}
	}
	after, err := e.refit(ctx, rows)
	if err == nil {
		after.sdFactor = e.sdFactor
	}
	return after, err
}

// Beside is Predict for places close to a centre, such as the parts made of one design. Whatever a model
// misses at the centre, it misses at them too. So each is the centre, as it was measured if
// that is not nil, plus the model's change from there, with only the doubt that the step adds.
func (s *Surrogate) Beside(centre []float64, measured *moea.Point, places [][]float64) []Prediction {
	if s.staged != nil {
		return s.staged.beside(centre, places)
	}
	origin := s.layout.rowAt(centre)
	x := lists.Map(places, s.layout.rowAt)
	predictions := s.blank(len(places))
	expected := s.Predict([][]float64{centre})[0]
	for _, e := range s.modelsAt(origin) {
		from := e.predict([][]float64{origin})[0]
		base := *expected.output(e.position)
		if measured != nil && !e.noisy {
			base = from
			base.mean = e.scale.latent(e.clip(measured.Output(e.position)))
			base.sd = 0
		}
		for q, to := range e.predict(x) {
			estimate := base.stepped(from, to)
			if !estimate.usable() {
				estimate = *expected.output(e.position)
				predictions[q].Success = 0
			}
			*predictions[q].output(e.position) = estimate
		}
	}
	few := *s
	few.draws = s.fewDraws
	for q := range predictions {
		predictions[q].Success *= s.success.chance(x[q])
		few.complete(&predictions[q], places[q])
	}
	return predictions
}
