package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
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

func (s *session) verify(ctx context.Context, d design) (*check, error) {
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
	if err := before.Archive.Problem().Check(d.X); err != nil {
		return nil, refusal{http.StatusBadRequest, err}
	}
	if n := len(before.view.Outputs); len(d.Y) != n || len(d.SD) != n {
		return nil, refusal{http.StatusBadRequest, fmt.Errorf("y and sd each need %d values, one for each output", n)}
	}
	answer := inverse.Answer{X: d.X, PFeasible: d.P, Source: inverse.Predicted}
	answer.F, answer.G = before.view.split(d.Y)
	answer.FSD, answer.GSD = before.view.split(d.SD)

	// The evaluation is costly, so closing the page does not abandon it.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	c := &check{Number: cmp.Or(s.latestCheck(), &check{}).Number + 1, Promised: d, Running: true, began: time.Now(), cancel: cancel}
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
			c.Actual = new(cmp.Or(after, before).view.measured(actual))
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

// measured returns a single evaluation, even in a noisy run, where that does not decide its kind.
func (v *view) measured(s moea.Solution) design {
	s.Uncertainty = nil
	d := v.evaluated(s)
	if estimate, found := v.archive.Find(s.X); found && s.Status == moea.OK {
		d.Kind, d.Once = v.kindOf(estimate), v.Noisy
	}
	return d
}
