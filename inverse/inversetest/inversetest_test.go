package inversetest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/inversetest"
)

func TestBuiltinModelsConform(t *testing.T) {
	catalog := inverse.Builtin()
	for _, name := range catalog.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inversetest.Run(t, catalog[name], inversetest.Options{Quick: true})
			if slices.Contains([]string{"invgp", "invtgp", "invrbf", "linear", "bayes-linear"}, name) {
				inversetest.Run(t, catalog[name], inversetest.Options{})
			}
		})
	}
}

type pullingModel interface {
	inverse.VarianceModel
	inverse.PullingModel
}

// onRefined marks all data as refined.
type onRefined struct{ pullingModel }

func (m onRefined) Fit(ctx context.Context, data inverse.Dataset) error {
	data.Refined = true
	return m.pullingModel.Fit(ctx, data)
}

func TestFitsToRefinedDesignsConform(t *testing.T) {
	for _, name := range []string{"dae", "walkpull"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inversetest.Run(t, func() inverse.Model { return onRefined{inverse.Builtin()[name]().(pullingModel)} }, inversetest.Options{Quick: true})
		})
	}
}

type table = [][]float64

// faulty is a model with every ability, which is sound but for the named fault.
type faulty struct {
	inverse.GP
	fault           string
	data            inverse.Dataset
	guide           inverse.Guide
	sources, closed *int
}

// spoil replaces each value of the rows if the model has the given fault.
func (m *faulty) spoil(fault string, rows table, with func(float64) float64) {
	for i := 0; m.fault == fault && i < len(rows); i++ {
		for j, v := range rows[i] {
			rows[i][j] = with(v)
		}
	}
}

func zero(float64) float64 { return 0 }

func (m *faulty) Fit(ctx context.Context, data inverse.Dataset) error {
	valid := data.Validate() == nil
	switch {
	case m.fault == "deaf":
		ctx = context.Background()
	case m.fault == "fits once" && m.data.W != nil, m.fault == "lax" && !valid:
		return nil
	case m.fault == "needs rows" && len(data.W) == 1:
		panic("too few rows")
	case m.fault == "misuses the guide" && m.guide != nil:
		m.guide(nil, -1, nil)
	}
	err := m.GP.Fit(ctx, data)
	m.data = data
	m.spoil("edits data", data.X, zero)
	return err
}

func (m *faulty) Predict(ctx context.Context, w table) (table, error) {
	if m.fault == "eager" && m.data.W == nil {
		return nil, nil
	}
	x, err := m.GP.Predict(ctx, w)
	m.spoil("edits query", w, zero)
	m.spoil("unbounded", x, func(v float64) float64 { return v - 0.05 })
	m.spoil("dull", x, func(float64) float64 { return 0.5 })
	m.spoil("random", x, func(v float64) float64 { return v * (1 - 1e-9*rand.Float64()) })
	m.spoil("keeps sources", x, func(v float64) float64 { return v * (1 - 1e-9*float64(*m.sources)) })
	if m.fault == "short" && len(x) > 0 {
		x = x[1:]
	}
	return x, err
}

func (m *faulty) Variance(ctx context.Context, w table) (table, error) {
	v, err := m.GP.Variance(ctx, w)
	m.spoil("certain", v, zero)
	return v, err
}

func (m *faulty) Residuals(ctx context.Context) (table, error) {
	r, err := m.GP.Residuals(ctx)
	m.spoil("in-sample", r, zero)
	m.spoil("backwards", r, func(v float64) float64 { return -v })
	return r, err
}

func (m *faulty) Sample(ctx context.Context, w table, seed uint64) (table, error) {
	x, err := m.GP.Predict(ctx, w)
	for i := 0; m.fault != "seedless" && i < len(x); i++ {
		x[i][0] /= float64(seed + 1)
	}
	return x, err
}

func (m *faulty) Pull(_ context.Context, x table) (table, error) {
	if m.data.X == nil {
		return nil, inverse.ErrNotFitted
	}
	var pulled table
	for _, row := range x {
		if m.fault != "no pull" {
			row = m.data.X[0]
		}
		pulled = append(pulled, slices.Clone(row))
	}
	return pulled, inverse.CheckRows(x, len(x), len(m.data.X[0]))
}

func (m *faulty) SetSources(_ context.Context, sources []inverse.SourceTask) error {
	*m.sources += len(sources)
	return nil
}

func (m *faulty) State(ctx context.Context) ([]byte, error) {
	_, err := m.Residuals(ctx)
	return nil, err
}

func (m *faulty) WarmStart(_ context.Context, state []byte) error {
	if m.fault == "fussy" && len(state) > 0 {
		return fmt.Errorf("cannot read %q", state)
	}
	return nil
}

func (m *faulty) SetGuide(guide inverse.Guide) { m.guide = guide }

func (m *faulty) Close() error {
	*m.closed++
	return nil
}

// recorder keeps what Run reports.
type recorder struct {
	*testing.T
	report string
}

func (r *recorder) Error(args ...any) { r.report += fmt.Sprintln(args...) }

func TestFaultsAreCaught(t *testing.T) {
	for fault, want := range map[string]string{
		"none":              "",
		"eager":             "use before Fit: Predict before Fit",
		"deaf":              "cancellation: with a cancelled context",
		"fits once":         "a fit replaces the last:",
		"lax":               "bad data: data with no rows was accepted",
		"needs rows":        "one row: the model panicked: too few rows",
		"edits data":        "the training data was modified",
		"edits query":       "Predict modified its argument",
		"unbounded":         "outside [0, 1]",
		"dull":              "learns a simple set: the error on a smooth set",
		"random":            "asked twice, Predict gave different designs",
		"short":             "got 14 rows instead of 15",
		"certain":           "variance: the model is certain",
		"in-sample":         "they are not held out",
		"backwards":         "the wrong sign",
		"seedless":          "sampling: two seeds",
		"no pull":           "pulling: designs",
		"keeps sources":     "transfer: sources still have an effect",
		"fussy":             "warm start: starting from bytes that are no state",
		"misuses the guide": "guided training: the guide was given",
	} {
		r, made, closed := &recorder{T: t}, 0, 0
		inversetest.Run(r, func() inverse.Model {
			made++
			return &faulty{fault: fault, sources: new(int), closed: &closed}
		}, inversetest.Options{Quick: true})
		if !strings.Contains(r.report, want) || want == "" && r.report != "" || made != closed {
			t.Errorf("%s: closed %d of %d models and reported %q, want %q", fault, closed, made, r.report, want)
		}
	}
}

func ExampleCheck() {
	results := inversetest.Check(context.Background(), func() inverse.Model { return new(inverse.GP) }, inversetest.Options{})
	for _, result := range results[:3] {
		fmt.Println(result)
	}
	// Output:
	// ok   use before Fit
	// ok   learns a simple set
	// ok   learns from noisy designs
}
