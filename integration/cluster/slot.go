package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

const (
	// fetchWait is how long one request for a job lasts, and so how long an idle worker takes to leave.
	fetchWait = time.Second
	// maxDeliveries bounds the workers that one design can take down with it, as by exhausting memory.
	maxDeliveries = 5
)

// A slot makes one evaluation at a time.
type slot struct {
	*worker
	jobs, results shelf
	consumer      jetstream.Consumer
}

// next asks for one job only, since the lease of one that was fetched ahead would run out.
func (s *slot) next(ctx context.Context) (err error) {
	if s.consumer == nil {
		if s.results, err = s.shelf(ctx, resultSubject); err != nil {
			return err
		}
		if s.jobs, err = s.shelf(ctx, jobSubject); err != nil {
			return err
		}
		if s.consumer, err = s.jobs.stream.Consumer(ctx, consumerName); err != nil {
			return err
		}
	}
	message, err := s.consumer.Next(jetstream.FetchMaxWait(fetchWait))
	if errors.Is(err, nats.ErrTimeout) {
		return nil
	}
	if err != nil {
		return err
	}
	s.count(1)
	defer s.count(-1)
	return s.handle(ctx, message)
}

// readJob reports false unless the job is for a design of this worker's study.
func (s *slot) readJob(data []byte) (j job, trial moea.Trial, suits bool) {
	if json.Unmarshal(data, &j) != nil || len(s.study.differences(j.Study)) > 0 {
		return j, trial, false
	}
	pending, err := s.problem.Read(j.Call)
	return j, pending.Trial, err == nil && s.problem.Check(pending.X) == nil
}

func (s *slot) handle(ctx context.Context, message jetstream.Msg) error {
	key := strings.TrimPrefix(message.Subject(), s.subject(jobSubject, ""))
	j, trial, suits := s.readJob(message.Data())
	if !suits {
		// Either this worker is wrong, or the job is from before the study was changed.
		defer s.release(message, key)
		return s.checkStudy(ctx)
	}
	if why, dismissed := j.Dismissed[s.name]; dismissed {
		s.release(message, key)
		return fmt.Errorf("%w: the run has dismissed this worker, since %s", moea.ErrAbort, why)
	}
	defer heartbeat(message, j.Lease)()
	delivery, err := message.Metadata()
	if err != nil {
		return err
	}
	if owned, err := s.ownedElsewhere(ctx, key, delivery.NumDelivered > 1, j.Lease); owned || err != nil {
		return err
	}
	owner, err := s.answer(s.subject(ownerSubject, key), nil)
	if err != nil {
		return err
	}
	disown := sync.OnceFunc(func() {
		_ = owner.Unsubscribe()
		s.results.vacate(key)
	})
	settled, err := s.settled(ctx, key)
	if err != nil {
		disown()
		return err
	}
	defer s.release(message, key)
	defer disown()
	if settled || s.draining() {
		return nil
	}

	report := moea.Report{Err: fmt.Errorf("%d workers in turn were lost while evaluating this design", maxDeliveries)}
	if delivery.NumDelivered <= maxDeliveries {
		report = runner.Call(ctx, s.evaluator, trial, j.Timeout)
	}
	report.Worker = s.name
	_, doubts := errors.AsType[*runner.DoubtError](report.Err)
	switch {
	case doubts: // the run must hear of it
	case errors.Is(report.Err, moea.ErrAbort):
		return report.Err
	case report.Err != nil && ctx.Err() != nil, runner.Stopped(report.Err, s.draining()):
		s.say("Evaluation %d is left to another worker", trial.ID)
		return nil
	}
	if err := s.deliver(ctx, key, trial.ID, delivery.Sequence.Stream, encodeResult(s.problem, trial.X, report)); err != nil {
		return err
	}
	disown()        // first, since the coordinator may queue the same job again at once
	s.announce(key) // ahead of the release, since the next job waits on it
	if doubts {
		return report.Err
	}
	if report.Err != nil {
		s.say("Evaluation %d gave no result: %v", trial.ID, report.Err)
	} else {
		s.say("Evaluation %d took %v", trial.ID, report.Duration.Round(time.Millisecond))
	}
	return nil
}

// ownedElsewhere reports whether another worker is evaluating the job. A server
// that was down for longer than the lease hands out every job again, so after a
// redelivery the owner is given time to reconnect.
func (s *slot) ownedElsewhere(ctx context.Context, key string, redelivered bool, lease time.Duration) (bool, error) {
	deadline := time.Now().Add(max(lease/3, 4*retryPause))
	owned, err := s.results.occupied(ctx, key, s.subject(ownerSubject, key))
	for !owned && err == nil && redelivered && time.Now().Before(deadline) {
		pause(ctx)
		_, owned, err = s.ask(ctx, s.subject(ownerSubject, key), nil)
	}
	return owned, err
}

// settled reports whether the job has a result, or has been withdrawn.
func (s *slot) settled(ctx context.Context, key string) (bool, error) {
	if stored, err := s.results.get(ctx, key); stored != nil || err != nil {
		return true, err
	}
	queued, err := s.jobs.get(ctx, key)
	return queued == nil, err
}

// release takes the job off the queue. If it has no result, the coordinator queues it
// afresh, so it does not count as a lost worker. Should either message be lost, the
// lease and the coordinator's polling make up for it.
func (s *slot) release(message jetstream.Msg, key string) {
	ctx, cancel := context.WithTimeout(context.Background(), answerWait)
	defer cancel()
	_ = message.DoubleAck(ctx)
	// The server removes an acknowledged job a moment later, and the coordinator must not see it.
	if delivery, err := message.Metadata(); err == nil {
		_ = s.jobs.stream.DeleteMsg(ctx, delivery.Sequence.Stream)
	}
	s.announce(key)
}

func (s *slot) announce(key string) { _ = s.conn.Publish(s.subject(changeSubject, key), nil) }

// heartbeat renews a job's lease until stop is called.
func heartbeat(message jetstream.Msg, lease time.Duration) (stop func()) {
	done := make(chan struct{})
	go func() {
		for beats := time.Tick(max(lease, time.Second) / 4); ; {
			select {
			case <-beats:
				_ = message.InProgress() // the next beat tries again
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}
