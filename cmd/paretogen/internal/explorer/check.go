package explorer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/paretogen/paretogen/inverse"
)

// A check is the verification of one design. It belongs to the server, so that it outlasts the page that asked for it.
type check struct {
	Number   int    `json:"number"`
	Promised design `json:"promised"`
	Running  bool   `json:"running"`
	Seconds  int    `json:"seconds"`
	// Waiting says why it takes long, if that is known.
	Waiting string `json:"waiting,omitempty"`
	// Actual is what was stored, which may be a failure. Error says why nothing was.
	Actual *design `json:"actual,omitempty"`
	Error  string  `json:"error,omitempty"`
	// Apart says that the simulator is no longer the run's, so that Actual does not count.
	Apart bool `json:"apart,omitempty"`

	began  time.Time
	cancel context.CancelFunc
}

// latestCheck returns a copy, or nil.
func (s *session) latestCheck() *check {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.check == nil {
		return nil
	}
	c := *s.check
	c.Seconds = int(time.Since(c.began).Seconds())
	return &c
}

func (s *session) verify(ctx context.Context, q question) (*check, error) {
	if !s.verifying.TryLock() {
		return nil, refusal{http.StatusConflict, errors.New("another design is being verified; wait for its result")}
	}
	defer s.verifying.Unlock()
	before, err := s.refresh(true)
	if err != nil {
		return nil, refusal{http.StatusConflict, err}
	}
	if before.Verify == nil {
		return nil, refusal{http.StatusConflict, errors.New("there is no simulator to call; start the explorer with --study STUDY")}
	}
	latest, snap, answer, err := s.expect(q.X, inverse.Query{})
	if err != nil {
		return nil, err
	}
	promised, err := present(latest, snap, answer, terms{})
	if err != nil {
		return nil, err
	}
	promised.Detail = nil             // the page asks for a check again and again
	answer.Source = inverse.Predicted // so that it is called even if it has been

	// The evaluation is costly, so closing the page does not abandon it.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	c := &check{Number: cmp.Or(s.latestCheck(), &check{}).Number + 1, Promised: promised, Running: true, began: time.Now(), cancel: cancel}
	update := func(change func()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		change()
	}
	update(func() { s.check = c })
	actual, trouble := before.Verify(ctx, answer, func(message string) { update(func() { c.Waiting = message }) })
	after, err := s.refresh(true)
	update(func() {
		switch c.Running = false; {
		case actual.ID != 0:
			actual.Uncertainty = nil
			c.Actual = new(before.view.evaluated(actual))
			_, c.Apart = cmp.Or(after, before).view.Aside[actual.ID]
		case ctx.Err() != nil:
			c.Error = "it was cancelled"
		default:
			c.Error = cmp.Or(trouble, err, errors.New("the run file holds no result for it")).Error()
		}
	})
	return s.latestCheck(), nil
}

func (s *session) cancelCheck(context.Context, struct{}) (*check, error) {
	c := s.latestCheck()
	if c != nil {
		c.cancel()
	}
	return c, nil
}
