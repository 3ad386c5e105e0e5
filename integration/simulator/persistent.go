package simulator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/paretogen/paretogen/moea"
)

// garbledGrace is how long a proper answer may lag a garbled one, which may
// have been a debugging print.
const garbledGrace = 2 * time.Second

// longSilence is how long the first answer may take before the user is told what may be holding it.
const longSilence = 30 * time.Second

const persistentAdvice = "a persistent simulator must answer each line as it arrives, without waiting for end of input, and flush its output"

// errRetired says that a process left after its previous answer, as a script
// written for one design does, and so never evaluated this one.
var errRetired = errors.New("the simulator has exited")

// evaluatePersistent gives the design to an idle process, or else to a new one.
func (e *Evaluator) evaluatePersistent(ctx context.Context, id int, line []byte) (moea.Outcome, error) {
	if p := e.takeIdle(); p != nil {
		outcome, err := e.reuse(ctx, p, id, line)
		if !errors.Is(err, errRetired) {
			return outcome, err
		}
	}
	p, err := e.start(ctx, id, e.config.Dir)
	if err != nil {
		return moea.Outcome{}, err
	}
	return e.ask(ctx, p, id, line)
}

func (e *Evaluator) takeIdle() *process {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.idle) == 0 {
		return nil
	}
	p := e.idle[0]
	e.idle = e.idle[1:]
	return p
}

// reuse asks a process that has answered before. Answers carry no ID, so the
// design's first byte is sent alone: once that has been read, the simulator has
// finished with the previous design and cannot yet have started on this one.
// All that it has printed by then belongs to the previous design.
func (e *Evaluator) reuse(ctx context.Context, p *process, id int, line []byte) (moea.Outcome, error) {
	p.send(line[:1])
	reading := p.awaitRead(ctx)
	if !reading {
		p.stop()
	}
	p.drain()
	if p.output.listen() {
		p.stop()
		return p.output.take().failure(fmt.Errorf(
			"%w: the simulator printed two different answers for evaluation %d, and the first was taken; a persistent simulator must print exactly one per design",
			moea.ErrAbort, p.lastID))
	}
	switch {
	case reading:
		return e.ask(ctx, p, id, line[1:])
	case ctx.Err() != nil:
		return p.output.take().interrupted(ctx.Err(), "it did not read its next design")
	default:
		return moea.Outcome{}, errRetired
	}
}

// ask sends input and waits for the answer. It then pools the process or ends it.
func (e *Evaluator) ask(ctx context.Context, p *process, id int, input []byte) (moea.Outcome, error) {
	go p.send(input)
	var patience, silence <-chan time.Time
	if e.config.Notify != nil && !e.noHint.Load() {
		silence = time.After(e.silence)
	}
	for {
		select {
		case <-silence:
			if !e.noHint.Swap(true) {
				e.config.Notify(fmt.Sprintf("The simulator has given no answer in %v, and the wait goes on. Unless it is just slow, note that %s.", e.silence, persistentAdvice))
			}
			continue
		case <-p.output.garbled:
			if patience == nil {
				patience = time.After(garbledGrace)
			}
			continue
		case <-p.output.answered:
			e.noHint.Store(true)
			p.drain() // standard error may lag
			r := p.output.take()
			p.served, p.lastID = p.served+1, id
			e.mu.Lock()
			e.idle = append(e.idle, p)
			e.mu.Unlock()
			return r.result()
		case <-ctx.Done():
			// An answer prompted by the signal to stop may be unfinished, and is not used.
			p.stop()
			return p.output.take().interrupted(ctx.Err(), persistentAdvice)
		case <-patience:
			p.stop()
			r := p.output.take()
			return r.failure(errors.New(r.hint))
		case <-p.output.overflowed:
			p.stop()
		case <-p.done:
		}
		r := p.output.take()
		switch {
		case r.answer != nil:
			e.noHint.Store(true)
			return r.result()
		case p.served == 1 && p.exit == nil && !r.overflow && r.hint == "":
			// A script for one design, whose runtime reads input ahead of it.
			return moea.Outcome{}, errRetired
		default:
			return r.ended(p.exit)
		}
	}
}
