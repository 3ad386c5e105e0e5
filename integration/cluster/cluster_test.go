package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for ", what)
		}
	}
}

// A site is a real server on loopback, and the configuration that reaches it.
type site struct {
	testing.TB
	Config
	options server.Options
	server  *server.Server
}

func newSite(t testing.TB, options server.Options) *site {
	options.Host, options.Port, options.JetStream, options.StoreDir, options.NoSigs = "127.0.0.1", -1, true, t.TempDir(), true
	s := &site{TB: t, options: options}
	s.Problem = moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)},
		Objectives: []moea.Objective{moea.Minimize("a"), moea.Maximize("b")}, Constraints: []moea.Constraint{moea.AtMost("c", 1)},
	}
	s.start()
	t.Cleanup(s.stop)
	return s
}

func (s *site) start() {
	var err error
	s.server, err = server.NewServer(s.options.Clone())
	must(s, err)
	if s.server.Start(); !s.server.ReadyForConnections(time.Minute) {
		s.Fatal("the server did not start")
	}
	if address, ok := s.server.Addr().(*net.TCPAddr); ok && s.URL == "" {
		s.URL, s.options.Port = "nats://"+address.String(), address.Port
	}
}

func (s *site) stop() {
	s.server.Shutdown()
	s.server.WaitForShutdown()
}

func (s *site) coordinator(run string, lease time.Duration) *Coordinator {
	c, err := NewCoordinator(s.Context(), s.Config, CoordinatorOptions{Run: run, Lease: lease})
	must(s, err)
	s.Cleanup(func() { must(s, c.Close()) })
	return c
}

// work starts a worker, and returns a function that waits for its error.
func (s *site) work(evaluator moea.Evaluator, options WorkerOptions) (wait func() error) {
	ended, config := make(chan error, 1), s.Config
	go func() { ended <- Work(s.Context(), config, evaluator, options) }()
	wait = sync.OnceValue(func() error { return <-ended })
	s.Cleanup(func() { _ = wait() })
	return wait
}

func (s *site) stored(shelf shelf) uint64 {
	stream, err := shelf.js.Stream(s.Context(), shelf.streamName(shelf.kind))
	must(s, err)
	return stream.CachedInfo().State.Msgs
}

type evaluatorFunc func(ctx context.Context, trial moea.Trial) (moea.Outcome, error)

func (f evaluatorFunc) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	return f(ctx, trial)
}

func outcomeOf(trial moea.Trial) moea.Outcome {
	x, y := trial.X[0], trial.X[1]
	return moea.Outcome{F: []float64{x + y, math.Sqrt(x)}, G: []float64{y / 3}, Extra: map[string]json.RawMessage{"mesh": []byte(`{"n": "<1>"}`)}, Log: "done\n"}
}

// A gate is an evaluator whose calls wait until it is opened.
type gate struct {
	calls atomic.Int64
	open  chan struct{}
}

func newGate() *gate { return &gate{open: make(chan struct{})} }

func (g *gate) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	g.calls.Add(1)
	select {
	case <-g.open:
		return outcomeOf(trial), nil
	case <-ctx.Done():
		return moea.Outcome{}, ctx.Err()
	}
}

var (
	trial    = moea.Trial{ID: 1, X: []float64{0.25, 0.5}}
	textbook = paretogen.Algorithm{Population: 8, Operators: []string{"sbx"}, NoScreen: true}
)

func TestRunEqualsOneInProcessAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := newSite(t, server.Options{})
	var refused atomic.Bool
	moody := evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
		switch {
		case trial.ID == 2:
			return moea.Outcome{Log: "meshing"}, errors.New("no mesh")
		case trial.ID == 3:
			<-ctx.Done()
			return moea.Outcome{}, ctx.Err()
		case trial.ID == 4:
			return moea.Outcome{F: []float64{math.NaN(), 0}, G: []float64{0}}, nil
		case trial.ID == 5 && !refused.Swap(true):
			return moea.Outcome{}, moea.ErrTransient
		}
		return outcomeOf(trial), nil
	})
	history := func(evaluator moea.Evaluator) []moea.Solution {
		result, err := paretogen.Optimize(t.Context(), s.Problem, evaluator, paretogen.Options{Budget: 40, Workers: 8, Timeout: 100 * time.Millisecond, Algorithm: textbook})
		must(t, err)
		solutions := slices.Clone(result.Archive.Solutions())
		for i := range solutions {
			solutions[i].Duration = 0
		}
		return solutions
	}
	s.work(moody, WorkerOptions{Slots: 2}) // before there is a queue
	c := s.coordinator("", 0)
	if got, want := history(c), history(moody); !reflect.DeepEqual(got, want) || want[2].Status != moea.TimedOut {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	eventually(t, "nothing but the coordinator's mark", func() bool { return s.stored(c.jobs)+s.stored(c.results) == 1 })
}

func TestResultWaitsForItsOwnRunToResume(t *testing.T) {
	t.Parallel()
	s, g := newSite(t, server.Options{}), newGate()
	s.work(g, WorkerOptions{})
	first := s.coordinator("run", 0)
	ctx, cancel := context.WithCancel(t.Context())
	go first.Call(ctx, trial, 0, nil)
	eventually(t, "the call", func() bool { return g.calls.Load() == 1 })
	if _, err := NewCoordinator(t.Context(), s.Config, CoordinatorOptions{}); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("a second coordinator got %v", err)
	}
	cancel()
	must(t, first.Close())
	time.Sleep(50 * time.Millisecond)
	close(g.open)

	other := s.coordinator("another run", 0)
	if _, err := other.Evaluate(t.Context(), trial); err != nil || g.calls.Load() != 2 {
		t.Errorf("another run of the same design made %d calls in all: %v", g.calls.Load(), err)
	}
	must(t, other.Close())
	s.Problem.Objectives = []moea.Objective{s.Problem.Objectives[1], s.Problem.Objectives[0]}
	report := s.coordinator("run", 0).Call(t.Context(), trial, 0, nil)
	if report.Err != nil || fmt.Sprint(report.F) != "[0.5 0.75]" || g.calls.Load() != 2 || report.Duration < 50*time.Millisecond {
		t.Errorf("got %+v after %d calls", report, g.calls.Load())
	}
}

func TestLongJobIsPaidForOnceThoughTheServerIsDownPastItsLease(t *testing.T) {
	t.Parallel()
	s, g := newSite(t, server.Options{}), newGate()
	c := s.coordinator("", time.Second)
	s.work(g, WorkerOptions{})
	s.work(g, WorkerOptions{})
	ended := make(chan error)
	go func() {
		_, err := paretogen.Optimize(t.Context(), s.Problem, c, paretogen.Options{Budget: 1, Algorithm: textbook})
		ended <- err
	}()
	eventually(t, "the call", func() bool { return g.calls.Load() == 1 })
	time.Sleep(1500 * time.Millisecond)
	s.stop()
	time.Sleep(1500 * time.Millisecond)
	s.start()
	time.Sleep(4 * time.Second)
	s.stop()
	close(g.open) // the result must wait for the server
	time.Sleep(300 * time.Millisecond)
	s.start()
	if err := <-ended; err != nil || g.calls.Load() != 1 {
		t.Errorf("%d calls: %v", g.calls.Load(), err)
	}
}

func TestDrainAwaitsStartedJobsAndWithdrawsTheRest(t *testing.T) {
	t.Parallel()
	s, g := newSite(t, server.Options{}), newGate()
	c, drain := s.coordinator("", 0), make(chan struct{})
	s.work(g, WorkerOptions{})
	ended := make(chan *paretogen.Result)
	go func() {
		result, _ := paretogen.Optimize(t.Context(), s.Problem, c, paretogen.Options{Budget: 8, Workers: 4, Algorithm: textbook, Drain: drain})
		ended <- result
	}()
	eventually(t, "four jobs", func() bool { return g.calls.Load() == 1 && s.stored(c.jobs) == 4 })
	close(drain)
	eventually(t, "one job", func() bool { return s.stored(c.jobs) == 1 })
	close(g.open)
	if result := <-ended; result.Stop != runner.Interrupted || len(result.Archive.Points()) != 1 || result.Archive.Calls() != 1 || g.calls.Load() != 1 {
		t.Errorf("%s with %d recorded of %d calls", result.Stop, result.Archive.Calls(), g.calls.Load())
	}
}

func TestWrongOrBrokenWorkerLeavesTheJobToAnother(t *testing.T) {
	t.Parallel()
	s, g := newSite(t, server.Options{}), newGate()
	close(g.open)
	right, started := s.Config, make(chan string, 9)
	s.Problem.Variables, s.Seed = []moea.Variable{moea.Real("x", 0, 2), moea.Real("y", 0, 1)}, 5
	early, wrong := s.work(g, WorkerOptions{Notify: func(m string) { started <- m }}), s.Config
	<-started
	s.Config = right
	c, reports := s.coordinator("", time.Hour), make(chan moea.Report)
	go func() { reports <- c.Call(t.Context(), trial, 0, nil) }()
	for _, err := range []error{early(), Work(t.Context(), wrong, g, WorkerOptions{})} {
		if !errors.Is(err, ErrStudyDiffers) || !strings.Contains(err.Error(), "in its seed and variables;") || g.calls.Load() > 0 {
			t.Errorf("got %v after %d calls", err, g.calls.Load())
		}
	}
	broken := evaluatorFunc(func(context.Context, moea.Trial) (moea.Outcome, error) { return moea.Outcome{}, moea.ErrAbort })
	if err := s.work(broken, WorkerOptions{})(); !errors.Is(err, moea.ErrAbort) {
		t.Errorf("the broken worker got %v", err)
	}
	must(t, s.work(g, WorkerOptions{Idle: time.Second})())
	if report := <-reports; report.Err != nil || g.calls.Load() != 1 {
		t.Errorf("got %+v after %d calls", report, g.calls.Load())
	}
}

func TestDesignThatKillsItsWorkersBecomesAFailure(t *testing.T) {
	t.Parallel()
	s, g := newSite(t, server.Options{}), newGate()
	c, reports := s.coordinator("", time.Second), make(chan moea.Report)
	go func() { reports <- c.Call(t.Context(), trial, 0, nil) }()
	consumer, err := c.js.Consumer(t.Context(), c.streamName(jobSubject), consumerName)
	must(t, err)
	for range maxDeliveries { // each takes the job and falls silent
		_, err := consumer.Next()
		must(t, err)
	}
	s.work(g, WorkerOptions{})
	if report := <-reports; report.Err == nil || !strings.Contains(report.Err.Error(), "5 workers in turn were lost") || g.calls.Load() > 0 {
		t.Errorf("got %+v after %d calls", report, g.calls.Load())
	}
}

func TestCredentialsAreUsedAndNeverShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, server.Options{Username: "ada", Password: "right"})
	wrong := s.Config
	wrong.URL = strings.Replace(s.URL, "://", "://ada:mistyped@", 1)
	if _, err := NewCoordinator(t.Context(), wrong, CoordinatorOptions{}); err == nil || !strings.Contains(err.Error(), s.URL+": nats: Authorization") || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("got %v", err)
	}
	s.Options = []nats.Option{nats.UserInfo("ada", "right")}
	s.coordinator("", 0)
}
