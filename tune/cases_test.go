package tune_test

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/tune"
)

// The fidelity comes first, and its truth is its least value.
type strut struct {
	Cell  float64 `tune:"values=0.5|0.1" fidelity:"1|5"`
	Load  int     `tune:"values=1|3" case:""`
	Width float64 `tune:"1..4"`
	Wet   bool    `tune:"" case:""`
	Depth float64 `tune:"1..4"`
}

type strutMetrics struct {
	Cost   float64 `tune:"min,over=mean"`
	Sag    float64 `tune:"min"`
	Stress float64 `tune:"atmost=2"`
	Load   int
}

func bend(s strut) strutMetrics {
	load, bias := float64(s.Load), s.Cell-0.1
	if s.Wet {
		load += 0.5
	}
	return strutMetrics{Cost: s.Width + s.Depth + load, Sag: load/(s.Width*s.Depth) - bias, Stress: load/s.Width - bias, Load: s.Load}
}

// truthOf works out what counts: the mean load is 2.25, and the worst 3.5.
func truthOf(s strut) strutMetrics {
	return strutMetrics{Cost: s.Width + s.Depth + 2.25, Sag: 3.5 / (s.Width * s.Depth), Stress: 3.5 / s.Width}
}

func alike(a, b strutMetrics, within float64) bool {
	return max(math.Abs(a.Cost-b.Cost), math.Abs(a.Sag-b.Sag), math.Abs(a.Stress-b.Stress)) <= within && a.Load == b.Load
}

func TestCasesAndLevels(t *testing.T) {
	made := map[strut]bool{}
	study := tune.Study[strut, strutMetrics]{
		Current: strut{Cell: 0.5, Load: 2, Width: 3, Depth: 2},
		Measure: func(_ context.Context, s strut) (strutMetrics, error) {
			made[s] = true
			return bend(s), nil
		},
		Require: map[string]func(strut) bool{"slim": func(s strut) bool { return s.Load == 2 && s.Depth <= s.Width+1 }},
	}
	path := filepath.Join(t.TempDir(), "strut.db")
	store := runfile.At(path)
	defer store.Close()
	result, err := study.Run(t.Context(), paretogen.Options{Budget: 40, Seed: 1, Store: store})
	if err != nil {
		t.Fatal(err)
	}
	if spent := result.Untyped.Archive.Spent(); spent > 40 || len(made) <= 40 {
		t.Errorf("%d calls cost %v", len(made), spent)
	}
	reopened, err := study.Reopen(store)
	if err != nil {
		t.Fatal(err)
	}
	current, measured := reopened.Current()
	front := reopened.Front()
	if !measured || len(front) < 2 {
		t.Fatalf("got %+v, and the front %+v", current, front)
	}
	for _, d := range append(front, current) {
		s := d.Settings
		complete := made[strut{0.1, 1, s.Width, false, s.Depth}] && made[strut{0.1, 3, s.Width, true, s.Depth}]
		if !complete || s.Cell != 0.1 || s.Load != 2 || !alike(d.Metrics, truthOf(s), 1e-12) {
			t.Errorf("got %+v, want %+v", d, truthOf(s))
		}
	}

	known, err := result.Predict(t.Context(), study.Current)
	if err != nil || known.Predicted || !alike(known.Metrics, current.Metrics, 1e-12) {
		t.Errorf("got %+v, %v", known, err)
	}
	cases, err := result.Cases(t.Context(), study.Current)
	if err != nil || len(cases) != 4 {
		t.Fatalf("got %+v, %v", cases, err)
	}
	for _, c := range cases {
		worst := c.Settings.Load == 3 && c.Settings.Wet
		if c.Predicted || c.Metrics != bend(c.Settings) || worst != slices.Equal(c.Governs, []string{"Sag", "Stress"}) {
			t.Errorf("got %+v", c)
		}
	}
	q := paretogen.Query{Best: "Cost", AtMost: map[string]float64{"Sag": 0.5}}
	answer, err := result.Query(t.Context(), q)
	if err != nil || !alike(answer.Metrics, truthOf(answer.Settings), 0.05) {
		t.Errorf("got %+v, %v", answer, err)
	}

	type shape struct{ Width, Depth float64 }
	advisor, err := result.Untyped.Advisor(t.Context(), inverse.AdvisorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := tune.Study[shape, strutMetrics]{}.Load(advisor)
	if err != nil {
		t.Fatal(err)
	}
	same, err := model.Predict(shape{answer.Settings.Width, answer.Settings.Depth})
	if err != nil || !alike(same.Metrics, answer.Metrics, 1e-6) {
		t.Errorf("got %+v, %v; want %+v", same, err, answer)
	}
	if saved, err := model.Cases(shape{3, 2}); err != nil || len(saved) != 4 || saved[3].Metrics.Sag != cases[3].Metrics.Sag {
		t.Errorf("got %+v, %v; want %+v", saved, err, cases)
	}
}

func refusal[S any]() error {
	_, err := tune.Study[S, strutMetrics]{}.Problem()
	return err
}

func TestWrongCasesAndLevels(t *testing.T) {
	for want, err := range map[string]error{
		"the settings have no cases": refusal[struct {
			X float64 `tune:"0..1"`
		}](),
		"no values for its cases": refusal[struct {
			C int `case:""`
		}](),
		"a range has no cases": refusal[struct {
			X float64 `tune:"0..1"`
			C float64 `tune:"0..1" case:""`
		}](),
		"each of the 2 levels": refusal[struct {
			L string `tune:"coarse|fine" fidelity:""`
		}](),
		"list its levels": refusal[struct {
			L int `tune:"1..2" fidelity:"1|2"`
		}](),
		"both a fidelity": refusal[struct {
			L, M bool `tune:"" fidelity:"1|2"`
		}](),
		"costs that rise": refusal[struct {
			X float64 `tune:"0..1"`
			C bool    `tune:"" case:""`
			L string  `tune:"fine|coarse" fidelity:"10|1"`
		}](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type loaded struct {
	Width float64 `tune:"0..1"`
	Load  float64 `tune:"values=1|3" case:"" was:"1"`
}

type limitedGoals struct {
	Cost float64 `tune:"min,over=mean,atmost=100"`
	Gain float64 `tune:"max,atmost=100"`
}

func TestAGoalWithALimitKeepsTheValueThatCountsForTheGoal(t *testing.T) {
	study := tune.Study[loaded, limitedGoals]{
		Current: loaded{Width: 0.5, Load: 1},
		Measure: func(_ context.Context, s loaded) (limitedGoals, error) {
			return limitedGoals{(1 + s.Width) * s.Load, (1 + s.Width) * s.Load}, nil
		},
	}
	result, err := study.Run(t.Context(), paretogen.Options{Budget: 4, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if current, _ := result.Current(); current.Metrics != (limitedGoals{Cost: 3, Gain: 1.5}) {
		t.Errorf("today's settings have %+v", current.Metrics)
	}
}

func TestASavedRunGainsACaseByItsWasTag(t *testing.T) {
	type unloaded struct {
		Width float64 `tune:"0..1"`
	}
	type sag struct {
		Sag float64 `tune:"min"`
	}
	path := filepath.Join(t.TempDir(), "run.db")
	store := runfile.At(path)
	before := tune.Study[unloaded, sag]{
		Current: unloaded{0.5},
		Measure: func(_ context.Context, s unloaded) (sag, error) { return sag{s.Width}, nil },
	}
	if _, err := before.Run(t.Context(), paretogen.Options{Budget: 4, Seed: 1, Store: store}); err != nil || store.Close() != nil {
		t.Fatal(err)
	}
	store = runfile.At(path)
	defer store.Close()
	after := tune.Study[loaded, sag]{
		Current: loaded{Width: 0.5, Load: 1},
		Measure: func(_ context.Context, s loaded) (sag, error) { return sag{s.Width * s.Load}, nil },
	}
	result, err := after.Run(t.Context(), paretogen.Options{Budget: 8, Seed: 1, Store: store})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range result.Untyped.Archive.Records()[:4] {
		if s.X[1] != 1 {
			t.Errorf("result %d has the load %v", s.ID, s.X[1])
		}
	}
}
