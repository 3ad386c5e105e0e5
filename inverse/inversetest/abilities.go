package inversetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea/indicator"
)

func abilityChecks() []check {
	return []check{
		ability("variance", variances),
		ability("held-out residuals", heldOut),
		ability("sampling", samples),
		ability("pulling", pulls),
		ability("transfer", transfers),
		ability("warm start", warms),
		ability("guided training", guided),
	}
}

func variance(m inverse.VarianceModel) method { return method{"Variance", m.Variance, math.Inf(1)} }

func pull(m inverse.PullingModel) method { return method{"Pull", m.Pull, 1} }

func sample(m inverse.SamplingModel, seed uint64) method {
	return method{"Sample", func(ctx context.Context, w [][]float64) ([][]float64, error) { return m.Sample(ctx, w, seed) }, 1}
}

// exercise checks the form of what each ability returns, after a fit to data that predicts x at w.
func (s *subject) exercise(m inverse.Model, data inverse.Dataset, w, x [][]float64) error {
	var errs [4]error
	width := len(data.X[0])
	if able, ok := inverse.As[inverse.VarianceModel](m); ok {
		_, errs[0] = s.ask(variance(able), w, width)
	}
	if able, ok := inverse.As[inverse.SamplingModel](m); ok {
		_, errs[1] = s.ask(sample(able, 1), w, width)
	}
	if able, ok := inverse.As[inverse.PullingModel](m); ok {
		_, errs[2] = s.ask(pull(able), x, width)
	}
	if able, ok := inverse.As[inverse.HeldOutModel](m); ok {
		_, errs[3] = s.residuals(able, data)
	}
	return cmp.Or(errs[:]...)
}

func (s *subject) residuals(m inverse.HeldOutModel, data inverse.Dataset) ([][]float64, error) {
	residuals, err := m.Residuals(s.ctx)
	if err == nil {
		err = inverse.CheckRows(residuals, len(data.X), len(data.X[0]))
	}
	if err != nil {
		return nil, fmt.Errorf("calling Residuals after a fit to %d rows: %w", len(data.X), err)
	}
	return residuals, nil
}

// steady calls a method before a fit to data and twice after it, and returns its answer.
func (s *subject) steady(m inverse.Model, call method, data inverse.Dataset, rows [][]float64) ([][]float64, error) {
	_, err := call.call(s.ctx, clone(rows))
	if err := cmp.Or(unfitted(call.name, err), s.fit(m, data)); err != nil {
		return nil, err
	}
	first, err := s.ask(call, rows, arcWidth)
	if err != nil {
		return nil, err
	}
	if again, err := s.ask(call, rows, arcWidth); err != nil || !equal(first, again) {
		return nil, cmp.Or(err, fmt.Errorf("asked twice, %s gave different answers", call.name))
	}
	if _, err := call.call(s.ctx, [][]float64{{0.5}}); err == nil {
		return nil, fmt.Errorf("%s accepted a row that is too short", call.name)
	}
	return first, nil
}

func variances(s *subject, m inverse.VarianceModel) error {
	v, err := s.steady(m, variance(m), scatter(trainingRows, 2, arcWidth), unseen().W)
	if err == nil && slices.Max(slices.Concat(v...)) < 1e-9 {
		return errors.New("the model is certain of its predictions after a fit to pure noise")
	}
	return err
}

func heldOut(s *subject, m inverse.HeldOutModel) error {
	data := scatter(trainingRows, 2, arcWidth)
	_, err := m.Residuals(s.ctx)
	if err := cmp.Or(unfitted("Residuals", err), s.fit(m, data)); err != nil {
		return err
	}
	residuals, err := s.residuals(m, data)
	if err != nil {
		return err
	}
	r, deviations := slices.Concat(residuals...), slices.Concat(data.X...)
	floats.Sub(deviations, slices.Concat(meanRows(data.X)...))
	if share := floats.Norm(r, 2) / floats.Norm(deviations, 2); share < 0.7 {
		return fmt.Errorf("on pure noise the residuals are only %.2g of its size, so they are not held out", share)
	}
	if floats.Dot(r, deviations) <= 0 {
		return errors.New("the residuals have the wrong sign; they are the design minus its prediction")
	}
	return nil
}

func samples(s *subject, m inverse.SamplingModel) error {
	w := unseen().W
	first, err := s.steady(m, sample(m, 1), scatter(trainingRows, 2, arcWidth), w)
	if err != nil {
		return err
	}
	if other, err := s.ask(sample(m, 2), w, arcWidth); err != nil || equal(first, other) {
		return cmp.Or(err, errors.New("two seeds gave the same samples, after a fit to pure noise"))
	}
	return nil
}

func pulls(s *subject, m inverse.PullingModel) error {
	off, set := unseen().X, arc(200).X
	for _, x := range off {
		x[1], x[2] = min(x[1]+0.2, 1), min(x[2]+0.2, 1)
	}
	pulled, err := s.steady(m, pull(m), arc(trainingRows), off)
	if err != nil {
		return err
	}
	if before, after := indicator.GD(off, set), indicator.GD(pulled, set); after >= before {
		return fmt.Errorf("designs %.3g from the set are %.3g from it after Pull", before, after)
	}
	return nil
}

// relatedTasks returns a source that shares two variables with the arc, and one that shares none.
func relatedTasks() []inverse.SourceTask {
	near, far := arc(40), scatter(20, 2, 5)
	for h, x := range near.X {
		near.X[h] = []float64{x[2], 0.5, 1.2*x[0] - 0.1}
	}
	return []inverse.SourceTask{
		{Name: "near", W: near.W, X: near.X, Columns: []int{2, -1, 0}},
		{Name: "far", W: far.W, X: far.X, Columns: slices.Repeat([]int{-1}, 5)},
	}
}

func transfers(s *subject, m inverse.TransferModel) error {
	data, w, sources := arc(trainingRows), unseen().W, relatedTasks()
	if err := m.SetSources(s.ctx, sources); err != nil {
		return fmt.Errorf("calling SetSources: %w", err)
	}
	if err := learns(s, m); err != nil {
		return fmt.Errorf("with two sources: %w", err)
	}
	if !slices.EqualFunc(sources, relatedTasks(), func(a, b inverse.SourceTask) bool {
		return equal(a.W, b.W) && equal(a.X, b.X) && slices.Equal(a.Columns, b.Columns)
	}) {
		return errors.New("the sources were modified")
	}
	alone, err := s.answer(s.newModel(), data, w)
	if err := cmp.Or(err, m.SetSources(s.ctx, nil)); err != nil {
		return err
	}
	if x, err := s.answer(m, data, w); err != nil || !equal(x, alone) {
		return cmp.Or(err, errors.New("sources still have an effect after SetSources gave none"))
	}
	return nil
}

func warms(s *subject, m inverse.WarmModel) error {
	_, err := m.State(s.ctx)
	if err := unfitted("State", err); err != nil {
		return err
	}
	states := [][]byte{[]byte("not a state")}
	for _, data := range []inverse.Dataset{scatter(12, 3, 5), arc(trainingRows - 1)} {
		if err := s.fit(m, data); err != nil {
			return err
		}
		state, err := m.State(s.ctx)
		if err != nil {
			return fmt.Errorf("calling State: %w", err)
		}
		states = append(states, slices.Clone(state))
	}
	for i, origin := range []string{"bytes that are no state", "the state of another problem", "the state of similar data"} {
		next := s.newModel().(inverse.WarmModel)
		if err := cmp.Or(next.WarmStart(s.ctx, states[i]), learns(s, next)); err != nil {
			return fmt.Errorf("starting from %s: %w", origin, err)
		}
	}
	return nil
}

func guided(s *subject, m inverse.GuidedModel) error {
	truth := arc(trainingRows).X
	var misused atomic.Bool
	m.SetGuide(func(x []float64, row int, grad []float64) float64 {
		if row < 0 || row >= len(truth) || len(x) != arcWidth || len(grad) != arcWidth {
			misused.Store(true)
			return 0
		}
		floats.SubTo(grad, x, truth[row])
		loss := floats.Dot(grad, grad)
		floats.Scale(2, grad)
		return loss
	})
	err := learns(s, m)
	if misused.Load() {
		return errors.New("the guide was given a row that the data lacks, or a slice of the wrong length")
	}
	return err
}
