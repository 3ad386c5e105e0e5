package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// DefaultLease is how long a silent worker keeps its job, unless CoordinatorOptions says otherwise.
const DefaultLease = 30 * time.Second

// maxSlots bounds the evaluations that a queue's workers can make at a time.
const maxSlots = 100_000

// The most that a queue's streams hold. Both are emptied as the run goes.
const jobBytes, resultBytes = 16 << 20, 256 << 20

// maxReminderGap bounds the time between two messages that no worker is there.
const maxReminderGap = 10 * time.Minute

// CoordinatorOptions holds what only the coordinator decides.
type CoordinatorOptions struct {
	// Run identifies the run across restarts, as the ID of its run file does. If it
	// is empty, results that finish after this coordinator has gone are never collected.
	Run string
	// Lease is how long a worker may miss its heartbeats before its job goes to
	// another, at least a second. It does not limit an evaluation. 0 means DefaultLease.
	Lease time.Duration
	// Notify, if set, is told now and then while jobs wait and no worker is connected, and of a worker that is dismissed. It is never called concurrently.
	Notify func(message string)
	// Accept, if set, is given each result's Simulator and returns what is to stand there. After an
	// error the result is dropped, its worker is dismissed, and another gets the job. It may be called concurrently.
	Accept func(simulator string) (string, error)
}

// A Coordinator is an evaluator that has workers make its calls. Give the run as
// many Workers as the cluster has slots. It is safe for concurrent use.
type Coordinator struct {
	*link
	jobs, results shelf
	run           string
	lease         time.Duration
	calls         atomic.Int64 // in progress
	background    sync.WaitGroup
	stopWatching  context.CancelFunc
	accept        func(string) (string, error)
	notify        func(string)

	mu         sync.Mutex
	dismissed  map[string]string
	forgetting map[string]chan struct{} // by key; closed when the result is gone
}

var _ runner.Pool = (*Coordinator)(nil)

// NewCoordinator connects, and creates the queue if it is new. A queue serves one coordinator at a time.
func NewCoordinator(ctx context.Context, config Config, options CoordinatorOptions) (*Coordinator, error) {
	c := &Coordinator{run: hash(cmp.Or(options.Run, rand.Text())), lease: cmp.Or(options.Lease, DefaultLease)}
	c.accept, c.dismissed, c.forgetting = options.Accept, map[string]string{}, map[string]chan struct{}{}
	c.notify = func(message string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if options.Notify != nil {
			options.Notify(message)
		}
	}
	if c.lease < time.Second {
		return nil, fmt.Errorf("the lease is %v; give at least 1s", c.lease)
	}
	var err error
	if c.link, err = connect(config); err != nil {
		return nil, err
	}
	if err := c.claim(ctx); err != nil {
		c.conn.Close()
		return nil, fmt.Errorf("NATS queue %q: %w", c.queue, err)
	}
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	if c.stopWatching = stop; options.Notify != nil {
		c.background.Go(func() { c.watchWorkers(watching) })
	}
	return c, nil
}

func (c *Coordinator) claim(ctx context.Context) error {
	err := c.createQueue(ctx)
	if err != nil {
		return err
	}
	if c.results, err = c.shelf(ctx, resultSubject); err != nil {
		return err
	}
	if c.jobs, err = c.shelf(ctx, jobSubject); err != nil {
		return err
	}
	taken, err := c.results.occupied(ctx, coordinatorSubject, c.subject(coordinatorSubject))
	if taken {
		return errors.New("another run is using it; wait for that run, or give this run and its workers a queue of their own")
	}
	if err != nil {
		return err
	}
	if _, err := c.answer(c.subject(coordinatorSubject), c.study.encode()); err != nil {
		return err
	}
	if err := c.createConsumer(ctx); err != nil {
		return err
	}
	// Nobody waits for an earlier run's jobs. Its results stay, in case it is resumed.
	info, err := c.jobs.stream.Info(ctx, jetstream.WithSubjectFilter(c.subject(jobSubject, ">")))
	if err != nil {
		return err
	}
	for subject := range info.State.Subjects {
		if key := strings.TrimPrefix(subject, c.subject(jobSubject, "")); !strings.HasPrefix(key, c.run) {
			err = errors.Join(err, c.jobs.remove(ctx, key))
		}
	}
	return err
}

func (c *Coordinator) createQueue(ctx context.Context) error {
	if err := c.createShelf(ctx, resultSubject, jetstream.LimitsPolicy, resultBytes); err != nil {
		return err
	}
	return c.createShelf(ctx, jobSubject, jetstream.WorkQueuePolicy, jobBytes)
}

func (c *Coordinator) createConsumer(ctx context.Context) error {
	_, err := c.js.CreateOrUpdateConsumer(ctx, c.streamName(jobSubject), jetstream.ConsumerConfig{
		Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: c.lease, MaxAckPending: -1, MaxWaiting: maxSlots,
	})
	return err
}

// watchWorkers tells of jobs that have no worker, at gaps that double up to maxReminderGap.
func (c *Coordinator) watchWorkers(ctx context.Context) {
	look := min(c.lease, DefaultLease) / 3
	var waited, due time.Duration
	for ticks := time.Tick(look); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		if _, answered, err := c.ask(ctx, c.subject(workerSubject), nil); answered || err != nil || c.calls.Load() == 0 {
			waited, due = 0, 0
		} else if waited += look; waited >= due {
			due = waited + min(waited, maxReminderGap)
			c.notify(fmt.Sprintf("Jobs are waiting, but no worker is connected to the queue %q. Start one with the same server and queue, or see why it left.", c.queue))
		}
	}
}

// Close disconnects. Evaluations in progress go on, and their results wait for the run to resume.
func (c *Coordinator) Close() error {
	c.stopWatching()
	c.background.Wait()
	c.results.vacate(coordinatorSubject)
	c.conn.Close()
	return nil
}

// Evaluate has a worker evaluate one design, for a caller other than an engine.
func (c *Coordinator) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	report := c.Call(ctx, trial, 0, nil)
	if ctx.Err() == nil && !repeatable(report.Err) && !errors.Is(report.Err, moea.ErrAbort) {
		_ = c.forget(ctx, c.key(trial)) // a result that is left behind only takes up room
	}
	return report.Outcome, report.Err
}

// Call implements runner.Remote. While the server cannot be reached it reports
// moea.ErrTransient; calling again takes up the same job.
func (c *Coordinator) Call(ctx context.Context, trial moea.Trial, timeout time.Duration, withdraw <-chan struct{}) moea.Report {
	if err := c.problem.Check(trial.X); err != nil {
		return moea.Report{Err: fmt.Errorf("%w: %w", moea.ErrAbort, err)}
	}
	c.calls.Add(1)
	defer c.calls.Add(-1)
	report, err := c.awaitAccepted(ctx, trial, timeout, withdraw)
	switch {
	case err == nil:
		return report
	case ctx.Err() != nil:
		err = ctx.Err()
	case c.conn.IsClosed() || errors.Is(err, nats.ErrMaxPayload):
		err = fmt.Errorf("%w: NATS: %w", moea.ErrAbort, cmp.Or(c.conn.LastError(), err))
	case !c.conn.IsConnected():
		err = fmt.Errorf("%w: the NATS server cannot be reached", moea.ErrTransient)
	default:
		// A server may have come back without its data; the next call tells.
		if c.createQueue(ctx) == nil {
			_ = c.createConsumer(ctx)
			_, _ = c.results.put(ctx, coordinatorSubject+markSuffix, nil)
		}
		err = fmt.Errorf("%w: NATS: %w", moea.ErrTransient, err)
	}
	return moea.Report{Err: err}
}

func (c *Coordinator) key(trial moea.Trial) string { return c.run + "-" + keyOf(c.problem, trial) }

// awaitAccepted queues a trial's job again until it has a result that is accepted.
func (c *Coordinator) awaitAccepted(ctx context.Context, trial moea.Trial, timeout time.Duration, withdraw <-chan struct{}) (moea.Report, error) {
	key := c.key(trial)
	c.mu.Lock()
	forgotten := c.forgetting[key]
	c.mu.Unlock()
	if forgotten != nil {
		<-forgotten // or the result that was just taken back would be found again
	}
	job := func() []byte {
		c.mu.Lock()
		defer c.mu.Unlock()
		data, _ := json.Marshal(job{c.study.encode(), c.problem.Observe(moea.Solution{Trial: trial}), timeout, c.lease, c.dismissed}) // the design is finite
		return data
	}
	for {
		report, err := c.await(ctx, key, job, withdraw)
		if err != nil || c.accept == nil || repeatable(report.Err) {
			return report, err
		}
		if report.Simulator, err = c.accept(report.Simulator); err == nil {
			return report, nil
		}
		c.Dismiss(report.Worker, err.Error())
		if err := c.forget(ctx, key); err != nil {
			return moea.Report{}, err
		}
	}
}

// Dismiss implements runner.Pool. The worker leaves when it is next offered a job.
func (c *Coordinator) Dismiss(worker, why string) {
	c.mu.Lock()
	_, told := c.dismissed[worker]
	c.dismissed[worker] = fmt.Sprintf("%.300s", why)
	c.mu.Unlock()
	if !told {
		c.notify(fmt.Sprintf("The worker %s gets no more jobs, since %s", worker, why))
	}
}

// await keeps a job in the queue until it has a result.
func (c *Coordinator) await(ctx context.Context, key string, job func() []byte, withdraw <-chan struct{}) (moea.Report, error) {
	changed := make(chan *nats.Msg, 1)
	watch, err := c.conn.ChanSubscribe(c.subject(changeSubject, key), changed)
	if err != nil {
		return moea.Report{}, err
	}
	defer func() { _ = watch.Unsubscribe() }()
	// Word of a change is lost if the connection breaks, so the job is also looked at now and then.
	poll := time.NewTicker(c.lease / 3)
	defer poll.Stop()
	var offer []byte
	for leaving := false; ; {
		owned := true
		if leaving {
			if owned, err = c.results.occupied(ctx, key, c.subject(ownerSubject, key)); err != nil {
				return moea.Report{}, err
			}
			if !owned {
				defer c.results.vacate(key)
			}
		}
		// A worker stores its result before it gives up the job, so in this order one of the two is seen.
		queued, err := c.jobs.get(ctx, key)
		if err != nil {
			return moea.Report{}, err
		}
		stored, err := c.collect(ctx, key, offer)
		switch {
		case stored != nil:
			report := decodeResult(c.problem, stored)
			if repeatable(report.Err) {
				err = c.forget(ctx, key) // or the next try would find it again
			}
			return report, err
		case err == nil && !owned:
			return moea.Report{Err: fmt.Errorf("%w: no worker had started", moea.ErrTransient)}, c.jobs.remove(ctx, key)
		case err == nil && queued == nil && !leaving:
			_, err = c.jobs.put(ctx, key, job())
		}
		if err != nil {
			return moea.Report{}, err
		}
		offer = nil
		select {
		case change := <-changed:
			offer = change.Data
		case <-poll.C:
		case <-withdraw:
			leaving, withdraw = true, nil
		case <-ctx.Done():
			return moea.Report{}, ctx.Err()
		}
	}
}

// Forget implements runner.Remote.
func (c *Coordinator) Forget(trial moea.Trial) {
	key, forgotten := c.key(trial), make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forgetting[key] = forgotten
	c.background.Go(func() {
		_ = c.forget(context.Background(), key) // a result that is left behind only takes up room
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.forgetting, key)
		close(forgotten)
	})
}

// forget removes the job first: without its result, it would be evaluated again.
func (c *Coordinator) forget(ctx context.Context, key string) error {
	if err := c.jobs.remove(ctx, key); err != nil {
		return err
	}
	return c.results.discard(ctx, key)
}
