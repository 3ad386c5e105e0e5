package moea_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

var errNoLicence = fmt.Errorf("%w: no licence", moea.ErrTransient)

// outageBetween returns an evaluator that has no licence for a while, and its count of refusals.
func outageBetween(from, to time.Duration) (moea.Func, *atomic.Int64) {
	start, refusals := time.Now(), &atomic.Int64{}
	return func(ctx context.Context, x []float64) (f, g []float64, err error) {
		if at := time.Since(start); at >= from && at < to {
			refusals.Add(1)
			return nil, nil, errNoLicence
		}
		return slow(ctx, x)
	}, refusals
}

func wantUnbrokenHistory(t *testing.T, got *moea.Archive) {
	t.Helper()
	if want, _ := finish(t, textbook(8, 40), moea.Func(bowls), moea.RunOptions{}); !reflect.DeepEqual(history(got), history(want)) {
		t.Errorf("the history differs from an unbroken run's: %d calls, %d results", got.Calls(), len(got.Points()))
	}
}

func TestOutageLeavesNoTrace(t *testing.T) {
	for _, from := range []time.Duration{0, 2 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			var messages []string
			evaluator, refusals := outageBetween(from, from+30*time.Minute)
			archive, _ := finish(t, textbook(8, 40), evaluator, moea.RunOptions{Workers: 4, Notify: func(m string) { messages = append(messages, m) }})
			wantUnbrokenHistory(t, archive)
			// Pauses grow to a minute, for each of 4 workers.
			if n := refusals.Load(); n < 30 || n > 4*45 {
				t.Errorf("%d refusals in 30 minutes", n)
			}
			if n := len(messages); n < 3 || n > 6 || !strings.Contains(messages[0], "no licence") || !strings.Contains(messages[n-1], "again") {
				t.Errorf("the user was told %q", messages)
			}
		})
	}
}

func TestEndlessOutageStopsResumably(t *testing.T) {
	for _, async := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			config := textbook(8, 40)
			config.Store = &memoryStore{}
			evaluator, _ := outageBetween(2*time.Minute, 1000*time.Hour)
			start := time.Now()
			stop, err := newEngine(t, config).Run(t.Context(), evaluator, moea.RunOptions{Workers: 4, Async: async, Stop: moea.Stop{Outage: time.Hour}})
			if waited := time.Since(start); stop != runner.Aborted || !errors.Is(err, errNoLicence) || waited < time.Hour || waited > 65*time.Minute {
				t.Fatalf("%s after %v: %v", stop, waited, err)
			}
			if archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{}); !async {
				wantUnbrokenHistory(t, archive)
			} else if len(archive.Points()) != 40 {
				t.Errorf("%d results", len(archive.Points()))
			}
		})
	}
}

func TestFewerLicencesThanWorkersIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		licences := make(chan struct{}, 2)
		archive, _ := finish(t, textbook(8, 40), moea.Func(func(ctx context.Context, x []float64) (f, g []float64, err error) {
			select {
			case licences <- struct{}{}:
				defer func() { <-licences }()
				return slow(ctx, x)
			default:
				return nil, nil, errNoLicence
			}
		}), moea.RunOptions{Workers: 8, Stop: moea.Stop{Outage: time.Second}})
		wantUnbrokenHistory(t, archive)
	})
}

func TestPauseEndsAtOnceOnDrainOrCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const after = 1000 * time.Second
		for _, drain := range []bool{false, true} {
			evaluator, _ := outageBetween(0, 1000*time.Hour)
			ctx, cancel := context.WithTimeout(t.Context(), after)
			start, options := time.Now(), moea.RunOptions{}
			if drain {
				options.Drain, ctx = ctx.Done(), t.Context()
			}
			stop, err := newEngine(t, textbook(8, 40)).Run(ctx, evaluator, options)
			if cancel(); stop != runner.Interrupted || (err == nil) != drain || time.Since(start) != after {
				t.Errorf("%s after %v: %v", stop, time.Since(start), err)
			}
		}
	})
}
