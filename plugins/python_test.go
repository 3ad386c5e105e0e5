package plugins_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/inversetest"
	"github.com/paretogen/paretogen/plugins"
)

func TestPythonRegressorsConform(t *testing.T) {
	for name, args := range map[string][]string{
		"example":    {"../examples/plugin-python/model.py"},
		"one output": {"testdata/regressor.py", "one output"},
		"random":     {"testdata/regressor.py", "random"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t, plugins.Config{Command: python(t, args...), Dir: "."})
			inversetest.Run(t, p.NewModel, inversetest.Options{})
			if got := abilities(p.NewModel()); slices.Contains(got[:], true) || len(p.Notes()) > 0 {
				t.Errorf("it has the abilities %v and the notes %v", got, p.Notes())
			}
		})
	}
}

func TestPythonCarriesEveryAbility(t *testing.T) {
	t.Parallel()
	ctx, p := t.Context(), start(t, plugins.Config{Command: python(t, "testdata/mirror.py"), Dir: "."})
	m, data := withSource(t, p.NewModel()), random(3, 2)
	if got := abilities(m); slices.Contains(got[:], false) {
		t.Fatalf("it has the abilities %v", got)
	}
	must(m.(inverse.WarmModel).WarmStart(ctx, []byte("warm")))
	state, err := fit(t, m, data).(inverse.WarmModel).State(ctx)
	must(err)
	wantText(t, string(state), "[('last?year', (30, 2), (30, 3), [0, 1, -1]), b'warm', 18446744073709551615, True, 0.25, True]")

	expect := func(want table) func(table, error) {
		return func(got table, err error) {
			if t.Helper(); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %.80v, %v, want %.80v", got[:min(len(got), 3)], err, want[:min(len(want), 3)])
			}
		}
	}
	row, x := table{{0.2, 0.8}}, data.X
	expect(row)(m.(inverse.VarianceModel).Variance(ctx, row))
	expect(table{{0.25, 0.25}})(m.(inverse.SamplingModel).Sample(ctx, row, 4))
	expect(table{{0.1, 0.4}})(m.(inverse.PullingModel).Pull(ctx, row))
	expect(table{{-x[0][0], -x[0][1]}, {-x[1][0], -x[1][1]}, {-x[2][0], -x[2][1]}})(m.(inverse.HeldOutModel).Residuals(ctx))

	large := random(6000, 100) // over gRPC's default limit
	expect(large.X)(fit(t, m, large).Predict(ctx, large.W))

	wantText(t, m.Fit(ctx, random(1, 2)), "plugin mine failed in Fit: ValueError: too few rows")
	if len(p.Notes()) > 0 {
		t.Errorf("noted %v", p.Notes())
	}
	wantText(t, m.Fit(ctx, random(2, 2)), "crashed in Fit", "giving up")
}
