package moea_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// slow takes a time that differs from design to design, and heeds its context.
func slow(ctx context.Context, x []float64) (f, g []float64, err error) {
	select {
	case <-time.After(time.Second + time.Duration(x[0]*float64(time.Minute))):
		return bowls(ctx, x)
	case <-ctx.Done():
		return nil, nil, errors.New("cut short")
	}
}

func TestWorkersOverlapAndDoNotChangeTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mutex sync.Mutex
		running, peak := 0, 0
		count := func(change int) {
			mutex.Lock()
			defer mutex.Unlock()
			running += change
			peak = max(peak, running)
		}
		got, _ := finish(t, textbook(16, 64), moea.Func(func(ctx context.Context, x []float64) (f, g []float64, err error) {
			count(1)
			defer count(-1)
			return slow(ctx, x)
		}), moea.RunOptions{Workers: 8})
		want, _ := finish(t, textbook(16, 64), moea.Func(bowls), moea.RunOptions{})
		if peak != 8 || !reflect.DeepEqual(history(got), history(want)) {
			t.Errorf("peak overlap %d, want 8; same run: %t", peak, reflect.DeepEqual(history(got), history(want)))
		}
	})
}

func TestTimeOutsAndPanicsAreRecorded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		archive, _ := finish(t, textbook(5, 10), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
			switch trial.ID {
			case 3:
				return moea.Func(slow).Evaluate(ctx, trial)
			case 4:
				panic("index out of range")
			}
			return moea.Func(bowls).Evaluate(ctx, trial)
		}), moea.RunOptions{Timeout: time.Second / 2})
		all := archive.Solutions()
		if all[2].Status != moea.TimedOut || all[3].Status != moea.Failed || !strings.Contains(all[3].Error, "index out of range") || len(archive.Points()) != 8 {
			t.Errorf("got %+v and %+v, with %d results", all[2], all[3], len(archive.Points()))
		}
	})
}

func TestCancelledRunLosesNothingAndGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engine := newEngine(t, textbook(8, 40))
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		stop, err := engine.Run(ctx, moea.Func(slow), moea.RunOptions{Workers: 3})
		done := len(engine.Archive().Solutions())
		if stop != runner.Interrupted || !errors.Is(err, context.DeadlineExceeded) || done == 0 || len(engine.Archive().Points()) != done {
			t.Fatalf("stop %q, error %v, %d recorded, %d successful", stop, err, done, len(engine.Archive().Points()))
		}
		if _, err := engine.Run(t.Context(), moea.Func(slow), moea.RunOptions{Workers: 3}); err != nil {
			t.Fatal(err)
		}
		if want, _ := finish(t, textbook(8, 40), moea.Func(bowls), moea.RunOptions{}); !reflect.DeepEqual(history(engine.Archive()), history(want)) {
			t.Error("the interruption changed the run")
		}
	})
}

func TestDrainLetsRunningEvaluationsFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drain := make(chan struct{})
		time.AfterFunc(time.Millisecond, func() { close(drain) })
		archive, stop := finish(t, textbook(8, 40), moea.Func(slow), moea.RunOptions{Workers: 3, Drain: drain})
		if stop != runner.Interrupted || len(archive.Points()) != 3 {
			t.Errorf("stop %q with %d results, want 3", stop, len(archive.Points()))
		}
	})
}

func TestBrokenEvaluatorStopsAfterTenCalls(t *testing.T) {
	broken := moea.Func(func(context.Context, []float64) (f, g []float64, err error) { return nil, nil, errors.New("no mesh") })
	for _, workers := range []int{1, 4} {
		config := textbook(30, 50)
		config.Store = &memoryStore{}
		for _, want := range []int{10, 20} {
			engine := newEngine(t, config)
			_, err := engine.Run(t.Context(), broken, moea.RunOptions{Workers: workers})
			var failed *moea.AllFailedError
			if !errors.As(err, &failed) || !strings.Contains(err.Error(), "no mesh") || engine.Archive().Calls() != want {
				t.Fatalf("%d workers: %v after %d calls, want a stop after %d", workers, err, engine.Archive().Calls(), want)
			}
		}
		if archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{Workers: workers}); len(archive.Points()) != 50 {
			t.Errorf("%d workers: the mended run has %d results, want 50", workers, len(archive.Points()))
		}
	}
}

func TestAbortIsNotCharged(t *testing.T) {
	engine := newEngine(t, textbook(8, 40))
	stop, err := engine.Run(t.Context(), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
		if trial.ID == 5 {
			return moea.Outcome{}, fmt.Errorf("%w: the program is gone", moea.ErrAbort)
		}
		return moea.Func(bowls).Evaluate(ctx, trial)
	}), moea.RunOptions{})
	if stop != runner.Aborted || !errors.Is(err, moea.ErrAbort) || engine.Archive().Calls() != 4 {
		t.Errorf("stop %q, error %v, %d calls recorded", stop, err, engine.Archive().Calls())
	}
}

func TestObserverSeesEachEvaluationOnce(t *testing.T) {
	config, seen := textbook(8, 30), map[int]int{}
	config.Observer = func(e moea.Event) {
		if seen[e.Solution.ID]++; len(e.Archive.Solutions()) != len(seen) {
			t.Errorf("event %d shows %d evaluations", len(seen), len(e.Archive.Solutions()))
		}
	}
	finish(t, config, flaky, moea.RunOptions{Workers: 4})
	if len(seen) != 30 {
		t.Errorf("saw %d evaluations, want 30", len(seen))
	}
}
