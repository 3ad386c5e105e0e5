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
func (e *Evaluator) evaluatePersistent(ctx context.Context, call ids, line []byte) (moea.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return moea.Outcome{}, err
	}
	if p := e.takeIdle(); p != nil {
		outcome, err := e.reuse(ctx, p, call.id, line)
		if !errors.Is(err, errRetired) {
			return outcome, err
		}
	}
	p, err := e.start(ctx, call, e.config.Dir)
	if err != nil {
		return moea.Outcome{}, err
	}
	return e.ask(ctx, p, call.id, line)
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

// reuse asks a process that has answered before. Answers need carry no ID, so the
// design's first byte is sent alone: once that has been read, the simulator has
// finished with the previous design and cannot yet have started on this one.
// All that it has printed by then belongs to the previous design.
func (e *Evaluator) reuse(ctx context.Context, p *process, id int, line []byte) (moea.Outcome, error) {
	p.send(line[:1])
	reading, how := p.awaitRead(ctx), movedOn
	if !reading && ctx.Err() != nil {
		// The call may have ended too soon for even a waiting simulator to read.
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), pipeGrace)
		defer cancel()
		if reading = p.awaitRead(grace); !reading && grace.Err() != nil {
			how = neverRead
		}
	}
	p.drain()
	switch {
	case !reading:
		if p.stop(); how == movedOn && p.exit != nil {
			how = crashed
		}
	case !p.output.listen(id):
		// A simulator that works in step with its input has nothing left to do.
		if before := p.output.surplusSoFar().results; !p.dismiss() || p.output.surplusSoFar().results > before {
			how = readAhead
		}
	case ctx.Err() == nil:
		return e.ask(ctx, p, id, line[1:])
	default:
		p.stop()
	}
	r, doubt := e.retire(ctx, p, how)
	switch {
	case doubt != nil:
		return r.failure(doubt)
	case ctx.Err() != nil:
		return r.interrupted(ctx.Err(), "")
	default:
		return moea.Outcome{}, errRetired
	}
}

// retire reviews a process that has ended, and returns its last words with any doubt that they raise.
// The result of a cancelled call may go unread, so its doubt is left for Close.
func (e *Evaluator) retire(ctx context.Context, p *process, how ending) (report, error) {
	if id := e.doubts.review(p, how); id != 0 && !errors.Is(ctx.Err(), context.Canceled) {
		return p.output.take(), e.doubts.report(id)
	}
	return p.output.take(), nil
}

// pool returns the process's answer, and keeps the process for the next design or for Close.
// They also find a contradiction from one that has ended.
func (e *Evaluator) pool(p *process, id int) (moea.Outcome, error) {
	e.noHint.Store(true)
	p.drain() // standard error may lag
	r := p.output.take()
	if r.answer.recorded() {
		p.served = append(p.served, id)
	}
	p.answers++
	e.mu.Lock()
	e.idle = append(e.idle, p)
	e.mu.Unlock()
	return r.result()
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
			return e.pool(p, id)
		case <-ctx.Done():
			// An answer prompted by the signal to stop may be unfinished, and is not used.
			return e.abandon(ctx, p, func(r report) (moea.Outcome, error) { return r.interrupted(ctx.Err(), persistentAdvice) })
		case <-p.output.strayed:
			return e.abandon(ctx, p, func(r report) (moea.Outcome, error) { return r.interrupted(ctx.Err(), "") })
		case <-patience:
			return e.abandon(ctx, p, func(r report) (moea.Outcome, error) { return r.failure(errors.New(r.hint)) })
		case <-p.output.overflowed:
			p.stop()
		case <-p.done:
		}
		if len(p.output.answered) > 0 {
			<-p.output.answered
			return e.pool(p, id)
		}
		return e.abandon(ctx, p, func(r report) (moea.Outcome, error) {
			if p.answers == 1 && p.exit == nil && !r.overflow && r.hint == "" {
				// A script for one design, whose runtime reads input ahead of it.
				return moea.Outcome{}, errRetired
			}
			return r.ended(p.exit)
		})
	}
}

// abandon ends a process in the middle of a call. Unless that raises a doubt, explain says what came of the call.
func (e *Evaluator) abandon(ctx context.Context, p *process, explain func(report) (moea.Outcome, error)) (moea.Outcome, error) {
	p.stop()
	r, doubt := e.retire(ctx, p, movedOn)
	if doubt != nil {
		return r.failure(doubt)
	}
	return explain(r)
}
