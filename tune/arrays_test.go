package tune_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/tune"
)

type (
	routing struct {
		Shares []float64 `tune:"0..1"`
		Warm   [2]bool   `tune:""`
	}
	loads struct {
		Peak  float64          `tune:"min"`
		Waits [2]time.Duration `tune:"output"`
		Load  []float64        `tune:"output"`
		One   []int            `tune:"output,size=1"`
		Wait  time.Duration    `tune:"atmost=3s"`
	}
)

// route loads three servers, whose capacities are 1, 2 and 5. So the peak is least, at 1/8, with shares in that ratio.
func route(_ context.Context, r routing) (l loads, _ error) {
	l = loads{Load: []float64{r.Shares[0], r.Shares[1] / 2, r.Shares[2] / 5}, Waits: [2]time.Duration{time.Second, time.Second}, One: []int{7}}
	if !r.Warm[1] {
		l.Waits[1] = 4 * time.Second
	}
	r.Shares[0] = -1 // which must reach no other design
	return l, nil
}

func TestArraysAndSlicesGoInAndComeOut(t *testing.T) {
	study := tune.Study[routing, loads]{
		Current:  routing{Shares: []float64{0.5, 0.25, 0.25}},
		Measure:  route,
		Mixtures: []moea.Mixture{{Of: []string{"Shares"}, Total: 1}},
		Formulas: map[string]func(routing, loads) float64{
			"Peak": func(_ routing, l loads) float64 { return slices.Max(l.Load) },
			"Wait": func(_ routing, l loads) float64 { return (l.Waits[0] + l.Waits[1]).Seconds() * float64(l.One[0]) / 7 },
		},
	}
	result, err := study.Run(t.Context(), paretogen.Options{Budget: 40, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	today, _ := result.Current()
	if m := today.Metrics; study.Current.Shares[0] != 0.5 || m.Peak != 0.5 || m.Wait != 5*time.Second || !slices.Equal(m.Load, []float64{0.5, 0.125, 0.05}) || m.One[0] != 7 {
		t.Errorf("today is %+v", today)
	}
	if best := result.Front()[0]; best.Metrics.Peak > 0.13 || !best.Settings.Warm[1] || best.Metrics.Waits[1] != time.Second {
		t.Errorf("the best is %+v", best)
	}

	guess, err := result.Predict(t.Context(), routing{Shares: []float64{0.2, 0.3, 0.5}, Warm: [2]bool{true, true}})
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	if err != nil || !slices.EqualFunc(guess.Metrics.Load, []float64{0.2, 0.15, 0.1}, near) || !slices.EqualFunc(guess.SD.Load, make([]float64, 3), near) {
		t.Errorf("got %+v, %v", guess, err)
	}
	if _, err := result.Predict(t.Context(), routing{Shares: []float64{1}}); err == nil || !strings.Contains(err.Error(), "Shares has the length 1, and needs 3") {
		t.Errorf("got %v for a short slice", err)
	}
}

func problemError[S, M any](study tune.Study[S, M]) error {
	_, err := study.Problem()
	return err
}

func TestListsThatHaveNoMeaningAreRefused(t *testing.T) {
	type goal struct {
		Load []float64 `tune:"min"`
	}
	type two struct {
		Peak float64   `tune:"min"`
		A    []float64 `tune:"output"`
		B    []float64 `tune:"output"`
	}
	current := routing{Shares: []float64{1}}
	formula := func(name string) map[string]func(routing, two) float64 {
		return map[string]func(routing, two) float64{name: func(routing, two) float64 { return 0 }}
	}
	for want, err := range map[string]error{
		"empty in the current settings": problemError(tune.Study[routing, loads]{}),
		"whose formula reduces them":    problemError(tune.Study[routing, goal]{Current: current}),
		"but A and B do":                problemError(tune.Study[routing, two]{Current: current, Formulas: formula("Peak")}),
		"the field holds several":       problemError(tune.Study[routing, two]{Current: current, Formulas: formula("A")}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
