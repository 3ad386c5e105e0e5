package simulator

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/moea/runner"
)

// Why a persistent simulator's answer is in doubt.
const (
	oneAnswer      = "; a persistent simulator must print exactly one answer per design, and its progress on standard error"
	twoAnswers     = "the simulator printed two different answers for it, and the first was taken" + oneAnswer
	shiftedAnswers = "the simulator printed more answers than it had designs, so this one may be another design's" + oneAnswer
	cutShort       = "the simulator has printed two answers for one design, and was stopped before it could do so for this one" + oneAnswer
	stillBusy      = "the simulator answered but never came back for its next design, so it may have been at work on this one still" + oneAnswer
)

// A doubtLog holds what is known against the answers of all persistent processes.
type doubtLog struct {
	mu sync.Mutex
	// reasons holds the evaluations in doubt, and reported those of them that the caller knows of.
	reasons  map[int]string
	reported []int
	// Once one process has contradicted itself, the unconfirmed answers are in doubt too.
	contradicted bool
	unconfirmed  []int
	// If it also read ahead of its work, then so are the answers that carried no ID.
	shifted   bool
	anonymous []int
}

// doubt puts an evaluation in doubt, unless it is already. The caller holds mu.
func (l *doubtLog) doubt(id int, reason string) {
	if l.reasons == nil {
		l.reasons = map[int]string{}
	}
	if _, known := l.reasons[id]; !known {
		l.reasons[id] = reason
	}
}

// An ending is how a persistent process left its last answer.
type ending int

const (
	movedOn   ending = iota // it read on, or exited in good order
	crashed                 // it failed before it read on
	cutOff                  // it had to be stopped at the end of its input
	neverRead               // it had to be stopped while its next design was waiting
	readAhead               // it was still at work after it had read on
)

// review takes in a process that has ended. It returns the latest evaluation that this puts in doubt, or 0.
func (l *doubtLog) review(p *process, how ending) (latest int) {
	if len(p.served) == 0 {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	last, surplus := p.served[len(p.served)-1], p.output.surplusSoFar()
	// Answers to a call that was abandoned were never taken.
	contradicted := slices.DeleteFunc(slices.Clone(surplus.contradicted), func(id int) bool { return !slices.Contains(p.served, id) })
	for _, id := range contradicted {
		l.doubt(id, twoAnswers)
		l.contradicted, latest = true, id
	}
	if !surplus.identified && !p.inStep {
		l.anonymous = append(l.anonymous, p.served...)
		l.shifted = l.shifted || how == readAhead
		// With a simulator that reads ahead, each extra answer has moved the later ones along by a design.
		extra := len(contradicted)
		switch {
		case extra > 0 && how == cutOff:
			extra = len(p.served) // there is no telling how many were still to come
		case extra > 0:
			extra = max(extra, surplus.results) // one that looks like a repeat may be another design's
		}
		for _, id := range p.served[max(len(p.served)-extra, 0):] {
			l.doubt(id, shiftedAnswers)
		}
	}
	switch how {
	case neverRead:
		l.doubt(last, stillBusy)
		latest = last
	case crashed, cutOff:
		l.unconfirmed = append(l.unconfirmed, last)
	}
	return latest
}

// report returns the error for one evaluation in doubt.
func (l *doubtLog) report(id int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reported = append(l.reported, id)
	return &runner.DoubtError{ID: id, Reason: l.reasons[id]}
}

// reportRest returns the errors for all that have not been reported.
func (l *doubtLog) reportRest() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range l.unconfirmed {
		if l.contradicted {
			l.doubt(id, cutShort)
		}
	}
	for _, id := range l.anonymous {
		if l.shifted {
			l.doubt(id, shiftedAnswers)
		}
	}
	var all []error
	for _, id := range slices.Sorted(maps.Keys(l.reasons)) {
		if !slices.Contains(l.reported, id) {
			all = append(all, &runner.DoubtError{ID: id, Reason: l.reasons[id]})
		}
	}
	l.reported = slices.Collect(maps.Keys(l.reasons))
	return errors.Join(all...)
}
