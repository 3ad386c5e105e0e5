package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/paretogen/paretogen/moea"
)

func TestRoundedDesignGoesByName(t *testing.T) {
	t.Parallel()
	objectives := []moea.Objective{moea.Minimize("a")}
	sender := moea.Problem{Objectives: objectives, Variables: []moea.Variable{moea.Real("x", 0, 1), moea.Choice("gauge", "1", "0")}}
	reordered := moea.Problem{Objectives: objectives, Variables: []moea.Variable{moea.Choice("gauge", "0", "1"), moea.Real("x", 0, 1)}}
	for _, failure := range []error{nil, errors.New("no mesh")} {
		for _, test := range []struct{ sent, want []float64 }{{[]float64{1.0 / 3, 0}, []float64{1, 1.0 / 3}}, {nil, nil}, {[]float64{0.5}, nil}} {
			data := encodeResult(sender, []float64{0.5, 0}, moea.Report{Outcome: moea.Outcome{F: []float64{1}, Rounded: test.sent}, Err: failure})
			if got := decodeResult(reordered, data); !slices.Equal(got.Rounded, test.want) || fmt.Sprint(got.Err) != fmt.Sprint(failure) {
				t.Errorf("%v arrived as %v, with %v", test.sent, got.Rounded, got.Err)
			}
		}
	}
}

func TestInterruptedCallIsMadeAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t, server.Options{})
	c := s.coordinator("", time.Hour) // no lease runs out to help
	const interruptions = 20
	var calls atomic.Int64
	s.work(evaluatorFunc(func(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
		if n := calls.Add(1); n <= interruptions {
			return moea.Outcome{}, fmt.Errorf("call %d: %w", n, moea.ErrInterrupted)
		}
		outcome := outcomeOf(trial)
		outcome.Rounded = []float64{0.2, 0.5}
		return outcome, nil
	}), WorkerOptions{Slots: 2})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for n := 1; n <= interruptions; n++ {
		err := c.Call(ctx, trial, 0, nil).Err
		if !errors.Is(err, moea.ErrInterrupted) || errors.Is(err, moea.ErrTransient) || err.Error() != fmt.Sprintf("call %d: %v", n, moea.ErrInterrupted) {
			t.Fatalf("call %d got %v", n, err)
		}
	}
	if report := c.Call(ctx, trial, 0, nil); report.Err != nil || !slices.Equal(report.Rounded, []float64{0.2, 0.5}) {
		t.Errorf("got %+v", report)
	}
}

func TestArraysCrossTheWire(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("a")}, Constraints: []moea.Constraint{moea.Output("flow")}}
	for want, outputs := range map[string]map[string][]float64{
		`[1] map[] map[flow:[0.1 -0]] <nil>`:                                                          {"a": {1}, "flow": {0.1, math.Copysign(0, -1)}},
		`[] map[] map[flow:[1 2]] objective "a" is NaN`:                                               {"flow": {1, 2}},
		`[] map[a:1] map[] output "flow" holds +Inf at position 1, counted from 0`:                    {"a": {1}, "flow": {1, math.Inf(1)}},
		`[] map[a:1] map[] output "flow" has 100001 values, and an array may have 100000; give fewer`: {"a": {1}, "flow": make([]float64, moea.MaxSize+1)},
	} {
		r := decodeResult(problem, encodeResult(problem, []float64{0.5}, moea.Report{Outcome: moea.Outcome{Arrays: outputs}}))
		if got := fmt.Sprint(r.F, r.Partial, r.Arrays, r.Err); got != want {
			t.Errorf("got %.300s, want %s", got, want)
		}
	}
}

func TestLargestArrayArrives(t *testing.T) {
	t.Parallel()
	s, flow := newSite(t, server.Options{}), make([]float64, moea.MaxSize)
	for k := range flow {
		flow[k] = math.Sin(float64(k))
	}
	s.Problem.Constraints = append(slices.Clip(s.Problem.Constraints), moea.Output("flow"))
	c := s.coordinator("", 0)
	s.work(evaluatorFunc(func(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
		outcome := outcomeOf(trial)
		outcome.G, outcome.Arrays = append(outcome.G, 0), map[string][]float64{"flow": flow}
		return outcome, nil
	}), WorkerOptions{})
	if got, err := c.Evaluate(t.Context(), trial); err != nil || !slices.Equal(got.Arrays["flow"], flow) {
		t.Errorf("got %d values, and %v", len(got.Arrays["flow"]), err)
	}
}

func TestOtherDataIsAnotherStudy(t *testing.T) {
	t.Parallel()
	with := func(seen ...float64) fingerprint {
		return fingerprintOf(Config{Problem: moea.Problem{Data: map[string][]float64{"seen": seen}}})
	}
	if got := with(1, 2).differences(with(1, 3).encode()); !slices.Equal(got, []string{"data"}) {
		t.Errorf("they differ in %v", got)
	}
}

func TestAWorkerWithOtherCasesDiffers(t *testing.T) {
	with := func(name string, load float64) fingerprint {
		return fingerprintOf(Config{Problem: moea.Problem{
			Variables: []moea.Variable{moea.Real("x", 0, 1), moea.ByCase(moea.Catalogue("load", 1, 2))},
			Cases:     []moea.Case{{Name: name, Values: map[string]float64{"load": load}}},
		}})
	}
	run := with("light", 1).encode()
	if renamed, other := with("empty", 1).differences(run), with("light", 2).differences(run); len(renamed) > 0 || !slices.Equal(other, []string{"cases"}) {
		t.Errorf("a renamed case differs in %q, and another in %q", renamed, other)
	}
}
