package cluster

import (
	"context"
	"errors"
	"fmt"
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
