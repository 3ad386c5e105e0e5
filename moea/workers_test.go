package moea_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestWorkersOutliveEvaluatorsThatEndTheirGoroutines(t *testing.T) {
	quitter := evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
		if trial.ID%3 == 0 {
			runtime.Goexit()
		}
		return moea.Func(bowls).Evaluate(ctx, trial)
	})
	for _, workers := range []int{1, 3} {
		archive, _ := finish(t, textbook(20, 60), quitter, moea.RunOptions{Workers: workers})
		if calls, successes := archive.Calls(), len(archive.Points()); calls != 60 || successes != 40 {
			t.Errorf("%d workers: %d successes in %d calls, want 40 in 60", workers, successes, calls)
		}
	}
}

func TestAnObserversPanicOrExitReachesTheCaller(t *testing.T) {
	for want, leave := range map[any]func(){"boom": func() { panic("boom") }, nil: runtime.Goexit} {
		config := textbook(10, 20)
		config.Observer = func(moea.Event) { leave() }
		engine, ended := newEngine(t, config), make(chan any)
		go func() {
			defer func() { ended <- recover() }()
			_, err := engine.Run(t.Context(), moea.Func(bowls), moea.RunOptions{})
			t.Errorf("the run returned, with the error %v", err)
		}()
		if got := <-ended; got != want {
			t.Errorf("the caller recovered %v, want %v", got, want)
		}
	}
}
