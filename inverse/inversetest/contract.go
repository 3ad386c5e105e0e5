package inversetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

// contractChecks apply to every model. Each also checks shapes, bounds and that arguments are left alone.
func contractChecks() []check {
	return []check{
		{"use before Fit", beforeFit},
		{"learns a simple set", learns},
		{"learns from noisy designs", learnsThroughNoise},
		{"same data, same answers", repeats},
		{"a fit replaces the last", refits},
		{"bad data", badData},
		{"bad query", badQuery},
		{"empty query", copesWith(arc(trainingRows), nil)},
		{"cancellation", cancels},
		{"one row", oneRow},
		{"two rows", copesWith(arc(2), unseen().W)},
		{"more objectives than rows", copesWith(scatter(4, 6, 1), scatter(7, 6, 1).W)},
		{"constant columns", constantColumns},
		{"equal preferences", equalPreferences},
		{"negative preferences", negativePreferences},
	}
}

func copesWith(data inverse.Dataset, w [][]float64) func(*subject, inverse.Model) error {
	return func(s *subject, m inverse.Model) error {
		_, err := s.answer(m, data, w)
		return err
	}
}

func beforeFit(s *subject, m inverse.Model) error {
	_, err := m.Predict(s.ctx, unseen().W)
	return unfitted("Predict", err)
}

func learns(s *subject, m inverse.Model) error {
	return s.beatsTheMean(m, arc(trainingRows), unseen())
}

// learnsThroughNoise gives a model what it gets in a search without a surrogate.
func learnsThroughNoise(s *subject, m inverse.Model) error {
	data, rng := arc(trainingRows), moea.NewRNG(1, 0)
	data.Noise = 0.02
	for _, x := range data.X {
		for j := range x {
			x[j] = min(max(x[j]+data.Noise*rng.NormFloat64(), 0), 1)
		}
	}
	return s.beatsTheMean(m, data, unseen())
}

func (s *subject) beatsTheMean(m inverse.Model, data, truth inverse.Dataset) error {
	x, err := s.answer(m, data, truth.W)
	if err != nil {
		return err
	}
	if got, mean := indicator.RMSE(x, truth.X), indicator.RMSE(meanRows(truth.X), truth.X); got > mean/2 {
		return fmt.Errorf("the error on a smooth set is %.3g; it should be under half the %.3g of always answering the mean", got, mean)
	}
	return nil
}

func repeats(s *subject, m inverse.Model) error {
	data, w := scatter(trainingRows, 2, arcWidth), unseen().W
	first, err := s.answer(m, data, w)
	if err != nil {
		return err
	}
	if again, err := s.ask(predict(m), w, arcWidth); err != nil || !equal(first, again) {
		return cmp.Or(err, errors.New("asked twice, Predict gave different designs"))
	}
	if other, err := s.answer(s.newModel(), data, w); err != nil || !equal(first, other) {
		return cmp.Or(err, errors.New("two models with the same data and seed gave different designs"))
	}
	return nil
}

func refits(s *subject, m inverse.Model) error {
	data, w := arc(trainingRows), unseen().W
	fresh, err := s.answer(s.newModel(), data, w)
	if err != nil {
		return err
	}
	for _, earlier := range []inverse.Dataset{scatter(12, 3, 5), scatter(trainingRows, 2, arcWidth)} {
		if _, err := s.answer(m, earlier, earlier.W); err != nil {
			return err
		}
	}
	if refitted, err := s.answer(m, data, w); err != nil || !equal(fresh, refitted) {
		return cmp.Or(err, errors.New("a model that had been fitted to other data gave other designs than a new one"))
	}
	return nil
}

func badData(s *subject, m inverse.Model) error {
	for _, fault := range []struct {
		name  string
		spoil func(*inverse.Dataset)
	}{
		{"no rows", func(d *inverse.Dataset) { d.W, d.X = nil, nil }},
		{"fewer designs than preferences", func(d *inverse.Dataset) { d.X = d.X[1:] }},
		{"a short design", func(d *inverse.Dataset) { d.X[2] = d.X[2][1:] }},
		{"a NaN in a design", func(d *inverse.Dataset) { d.X[2][1] = math.NaN() }},
		{"an infinite preference", func(d *inverse.Dataset) { d.W[2][1] = math.Inf(1) }},
	} {
		data := arc(trainingRows)
		data.Quick = s.quick
		if fault.spoil(&data); m.Fit(s.ctx, data) == nil {
			return fmt.Errorf("data with %s was accepted by Fit", fault.name)
		}
	}
	return learns(s, m)
}

func badQuery(s *subject, m inverse.Model) error {
	if err := s.fit(m, arc(trainingRows)); err != nil {
		return err
	}
	for _, w := range [][]float64{{1}, {0.2, 0.3, 0.5}, {math.NaN(), 0.5}} {
		if _, err := m.Predict(s.ctx, [][]float64{{0.5, 0.5}, w}); err == nil {
			return fmt.Errorf("after a fit to two objectives, Predict accepted the preference %v", w)
		}
	}
	return nil
}

func cancels(s *subject, m inverse.Model) error {
	ended, cancel := context.WithCancel(s.ctx)
	cancel()
	data := arc(trainingRows)
	data.Quick = s.quick
	if err := m.Fit(ended, data); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("with a cancelled context, Fit gave the error %q instead of context.Canceled", fmt.Sprint(err))
	}
	return learns(s, m)
}

// staysNear returns an error unless the given columns are predicted close to the first design's.
func (s *subject) staysNear(m inverse.Model, data inverse.Dataset, w [][]float64, columns ...int) error {
	x, err := s.answer(m, data, w)
	for _, row := range x {
		for _, j := range columns {
			if math.Abs(row[j]-data.X[0][j]) > 0.1 {
				return fmt.Errorf("column %d is %.3g in every training row, but was predicted as %.3g", j, data.X[0][j], row[j])
			}
		}
	}
	return err
}

func oneRow(s *subject, m inverse.Model) error {
	data := arc(1)
	if err := s.staysNear(m, data, data.W, 0, 1, 2); err != nil {
		return err
	}
	_, err := s.ask(predict(m), unseen().W, arcWidth)
	return err
}

func constantColumns(s *subject, m inverse.Model) error {
	data := arc(trainingRows)
	for h := range data.X {
		data.X[h] = append(data.X[h], 0, 0.3, 1)
	}
	if err := s.staysNear(m, data, unseen().W, 3, 4, 5); err != nil {
		return err
	}
	data.X = slices.Repeat([][]float64{{0.3, 0.8}}, trainingRows)
	return s.staysNear(m, data, unseen().W, 0, 1)
}

func equalPreferences(s *subject, m inverse.Model) error {
	data := arc(trainingRows)
	for h := range data.W {
		data.W[h] = data.W[h-h%2]
	}
	if err := s.beatsTheMean(m, data, unseen()); err != nil {
		return fmt.Errorf("with preferences equal in pairs: %w", err)
	}
	data.W = slices.Repeat([][]float64{{0.5, 0.5}}, trainingRows)
	_, err := s.answer(m, data, unseen().W)
	return err
}

func negativePreferences(s *subject, m inverse.Model) error {
	data, truth := arc(trainingRows), unseen()
	for _, rows := range [][][]float64{data.W, truth.W} {
		for h, w := range rows {
			rows[h] = []float64{w[0] - 0.3, w[1] - 0.3, 0.6}
		}
	}
	if err := s.beatsTheMean(m, data, truth); err != nil {
		return err
	}
	_, err := s.ask(predict(m), [][]float64{{-2, 3, 0}, {50, -50, 1}}, arcWidth)
	return err
}
