// Package inversetest checks that an inverse model keeps the contract of
// [inverse.Model], and of each optional ability that it has. Built-in models and
// plugins pass the same checks.
package inversetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/paretogen/paretogen/inverse"
)

// Options configures the checks.
type Options struct {
	// Quick sets Dataset.Quick in every fit, for models whose full fits are slow.
	Quick bool
}

// A Result is the outcome of one check.
type Result struct {
	// Name says in a few words what was checked.
	Name string
	// Err says what the model did wrong. It is nil if the model passed.
	Err error
}

// String returns the result as one line for a person to read.
func (r Result) String() string {
	if r.Err != nil {
		return fmt.Sprintf("FAIL %s: %v", r.Name, r.Err)
	}
	return "ok   " + r.Name
}

// Check runs every check that applies to the model, and returns a result for each.
// newModel must return a new, unfitted model each time; one that is an [io.Closer]
// is closed after use. A panic fails its check. If ctx ends, the last result says so.
func Check(ctx context.Context, newModel func() inverse.Model, options Options) []Result {
	var results []Result
	for _, c := range slices.Concat(contractChecks(), abilityChecks()) {
		if err := ctx.Err(); err != nil {
			return append(results, Result{c.name, err})
		}
		s := subject{ctx: ctx, create: newModel, quick: options.Quick}
		if err := s.run(c); !errors.Is(err, errNotAble) {
			results = append(results, Result{c.name, err})
		}
	}
	return results
}

// T is the part of *testing.T that Run needs.
type T interface {
	Context() context.Context
	Error(args ...any)
	Helper()
}

// Run is Check for go test: each failed check is an error of t.
func Run(t T, newModel func() inverse.Model, options Options) {
	t.Helper()
	for _, result := range Check(t.Context(), newModel, options) {
		if result.Err != nil {
			t.Error(result)
		}
	}
}

type check struct {
	name string
	run  func(s *subject, m inverse.Model) error
}

var errNotAble = errors.New("the model lacks this ability")

// ability returns a check that only applies to models of type M.
func ability[M inverse.Model](name string, run func(s *subject, m M) error) check {
	return check{name, func(s *subject, m inverse.Model) error {
		if able, ok := inverse.As[M](m); ok {
			return run(s, able)
		}
		return errNotAble
	}}
}

// A subject makes and calls the models of one check.
type subject struct {
	ctx    context.Context
	create func() inverse.Model
	quick  bool
	open   []io.Closer
}

func (s *subject) run(c check) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the model panicked: %v", cause)
		}
		for _, model := range s.open {
			if closing := model.Close(); closing != nil && err == nil {
				err = fmt.Errorf("closing the model: %w", closing)
			}
		}
	}()
	return c.run(s, s.newModel())
}

func (s *subject) newModel() inverse.Model {
	m := s.create()
	if closer, ok := m.(io.Closer); ok {
		s.open = append(s.open, closer)
	}
	return m
}

// A method is a call of a model that answers each row with a row.
type method struct {
	name    string
	call    func(ctx context.Context, rows [][]float64) ([][]float64, error)
	highest float64 // no value may lie outside [0, highest]
}

func predict(m inverse.Model) method { return method{"Predict", m.Predict, 1} }

func (s *subject) fit(m inverse.Model, data inverse.Dataset) error {
	given := inverse.Dataset{W: clone(data.W), X: clone(data.X), Seed: data.Seed, Quick: s.quick, Noise: data.Noise}
	if err := m.Fit(s.ctx, given); err != nil {
		return fmt.Errorf("fitting %d rows: %w", len(data.W), err)
	}
	if !equal(given.W, data.W) || !equal(given.X, data.X) {
		return errors.New("the training data was modified by Fit")
	}
	return nil
}

// ask calls a method, and checks the shape and range of its answer.
func (s *subject) ask(m method, rows [][]float64, width int) ([][]float64, error) {
	given := clone(rows)
	answer, err := m.call(s.ctx, given)
	if err == nil {
		err = inverse.CheckRows(answer, len(rows), width)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, given %d rows: %w", m.name, len(rows), err)
	}
	if !equal(given, rows) {
		return nil, fmt.Errorf("%s modified its argument", m.name)
	}
	for _, v := range slices.Concat(answer...) {
		if v < 0 || v > m.highest {
			return nil, fmt.Errorf("%s returned %v, which is outside [0, %v]", m.name, v, m.highest)
		}
	}
	// The answer is the caller's to change, which shows up a model that goes on using it.
	kept := clone(answer)
	for _, row := range answer {
		clear(row)
	}
	return kept, nil
}

// answer fits the model and returns its designs for w. Its other abilities must cope with the same data.
func (s *subject) answer(m inverse.Model, data inverse.Dataset, w [][]float64) ([][]float64, error) {
	if err := s.fit(m, data); err != nil {
		return nil, err
	}
	x, err := s.ask(predict(m), w, len(data.X[0]))
	if err != nil {
		return nil, err
	}
	return x, s.exercise(m, data, w, x)
}

// unfitted returns an error unless a call before Fit gave inverse.ErrNotFitted.
func unfitted(name string, err error) error {
	if !errors.Is(err, inverse.ErrNotFitted) {
		return fmt.Errorf("%s before Fit gave the error %q instead of inverse.ErrNotFitted", name, fmt.Sprint(err))
	}
	return nil
}

func clone(rows [][]float64) [][]float64 {
	copied := make([][]float64, len(rows))
	for i, row := range rows {
		copied[i] = slices.Clone(row)
	}
	return copied
}

func equal(a, b [][]float64) bool { return slices.EqualFunc(a, b, slices.Equal) }
