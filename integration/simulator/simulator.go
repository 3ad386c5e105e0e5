// Package simulator evaluates designs by running a program.
//
// The program reads one JSON object per line on standard input, from variable
// name to value, and answers each with one line on standard output, from
// output names to numbers or arrays, or with {"error": "why"}. Whatever
// else it prints is its log. No shell is involved.
//
// An "error" that is empty, null or false is none, and one that is a number is an ordinary output. The message of a
// crash quotes the solver's own error, without its backtrace. That is sought in standard error, in standard output, and
// at the end of the files that patterns read.
//
// A persistent program that waits for the end of its input looks like a slow one, and gets a hint after 30 s. A garbled
// answer becomes a failure if no proper one follows within 2 s.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paretogen/paretogen/internal/subprocess"
	"github.com/paretogen/paretogen/moea"
)

// Config says how to run a simulator.
type Config struct {
	// Command is the program and its arguments. A bare name is looked up in
	// PATH, and a relative path is relative to Dir.
	Command []string
	// Dir is the program's working folder. Empty means the current one.
	Dir string
	// Persistent lets one process serve many designs. Otherwise each gets its own.
	Persistent bool
	// Seed and a trial's ID determine the PARETOGEN_SEED of its call.
	Seed uint64
	// SendIDs adds PARETOGEN_ID, PARETOGEN_SEED and PARETOGEN_ATTEMPT to each input line. A persistent
	// simulator needs that to see them change, since its environment has those of its first design.
	SendIDs bool
	// Inputs follow the variables on the input line, and templates may name them.
	Inputs []Input
	// Stdin, if set, names a file of the call's folder that the program reads in place of the input line. It needs a Workdir.
	Stdin string
	// Workdir, if set, runs each call in a fresh folder instead of Dir.
	Workdir *Workdir
	// Outputs, if set, reads each output by name from the solver's own text, in place of a JSON answer. Any that the problem lacks is kept in Extra.
	Outputs map[string]Output
	// Notify, if set, is given one hint if a persistent simulator has never answered, 30 s into a call.
	// It is also told, once, if the last of several differing answers or matches is taken, or if a copied file has a placeholder. The call goes on.
	Notify func(message string)
}

// An Evaluator runs a simulator. It is safe for concurrent use, and runs one
// process for each concurrent call.
type Evaluator struct {
	problem  moea.Problem
	config   Config
	program  string
	patterns []pattern
	*feeder
	// ownCopy says that each call's folder holds the program.
	ownCopy bool

	closed   context.Context
	setClose context.CancelFunc
	calls    sync.WaitGroup

	// A call that lasts for silence prompts the hint, unless that is given or disproved already.
	silence time.Duration
	noHint  atomic.Bool

	scan   sync.Once // of the copied files, for placeholders
	saying sync.Mutex
	said   map[string]bool // the topics that Notify has heard of

	mu   sync.Mutex
	idle []*process

	doubts doubtLog
}

var _ moea.Evaluator = (*Evaluator)(nil)

var errClosed = fmt.Errorf("%w: the simulator has been closed", moea.ErrAbort)

// New returns an evaluator, or an error if the program is missing or is not
// executable. It starts nothing.
func New(problem moea.Problem, config Config) (*Evaluator, error) {
	if err := problem.Validate(); err != nil {
		return nil, err
	}
	if len(config.Command) == 0 || config.Command[0] == "" {
		return nil, errors.New("the simulator command is empty; give a program and its arguments, such as [python3, sim.py]")
	}
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("the simulator's folder cannot be used: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("the simulator's folder %s is a file", dir)
	}
	config.Dir, config.Command = dir, slices.Clone(config.Command)
	name := config.Command[0]
	e := &Evaluator{problem: problem, config: config, silence: longSilence, said: map[string]bool{}}
	if len(problem.MeasuredNames()) == 0 {
		return nil, errors.New("every output is a formula, so the simulator has nothing to measure; name one that it gives")
	}
	if e.patterns, err = config.patterns(problem); err != nil {
		return nil, fmt.Errorf("outputs: %w", err)
	}
	if e.feeder, err = newFeeder(problem, config); err != nil {
		return nil, err
	}
	if config.Workdir != nil {
		copy(config.Command[1:], e.workspace.anchorScript(config.Command[1:], dir))
		if e.ownCopy = filepath.Base(name) != name && e.workspace.has(name); e.ownCopy {
			dir = e.workspace.source
		}
	}
	if e.program, err = subprocess.Find("simulator", name, dir); err != nil {
		return nil, err
	}
	e.closed, e.setClose = context.WithCancel(context.Background())
	return e, nil
}

// Evaluate runs the simulator on one design. When ctx ends, so do the simulator
// and its descendants, and the error wraps ctx.Err(). The error wraps
// [moea.ErrAbort] if the program cannot be started, and [moea.ErrInterrupted] if
// a signal from outside ends it. It is a [*runner.DoubtError] if a persistent one
// has contradicted an earlier answer. The log is returned even with an error.
func (e *Evaluator) Evaluate(ctx context.Context, trial moea.Trial) (outcome moea.Outcome, err error) {
	if err := e.problem.Check(trial.X); err != nil {
		return moea.Outcome{}, fmt.Errorf("%w: %w", moea.ErrAbort, err)
	}
	e.mu.Lock()
	if e.closed.Err() != nil {
		e.mu.Unlock()
		return moea.Outcome{}, errClosed
	}
	e.calls.Add(1)
	e.mu.Unlock()
	defer e.calls.Done()

	call, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.closed, cancel)()
	if e.config.Workdir != nil {
		e.scan.Do(e.noteUnlisted)
		outcome, err = e.evaluateInFolder(call, trial)
	} else {
		outcome, err = e.evaluateInPlace(call, trial)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = errClosed
	}
	if err != nil {
		return outcome, err
	}
	if outcome.Rounded != nil {
		trial.X = outcome.Rounded
	}
	return e.problem.Complete(trial.X, outcome)
}

// Close ends every simulator process. An idle one gets end of input and two
// seconds to exit; calls in progress return [moea.ErrAbort]. The error joins a
// [*runner.DoubtError] for each answer in doubt that no call has reported.
func (e *Evaluator) Close() error {
	e.mu.Lock()
	e.setClose()
	e.mu.Unlock()
	e.calls.Wait()

	e.mu.Lock()
	defer e.mu.Unlock()
	var group sync.WaitGroup
	for _, p := range e.idle {
		group.Go(func() {
			how := movedOn
			if !p.dismiss() {
				how = cutOff
			} else if p.exit != nil {
				how = crashed
			}
			e.doubts.review(p, how)
		})
	}
	group.Wait()
	e.idle = nil
	return e.doubts.reportRest()
}

// evaluateInPlace gives the design to a process in the simulator's own folder.
func (e *Evaluator) evaluateInPlace(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	given, err := e.feed(trial)
	if err != nil {
		return moea.Outcome{}, err
	}
	if e.config.Persistent {
		return e.evaluatePersistent(ctx, given.ids, given.line)
	}
	return e.evaluateOnce(ctx, given.ids, given.line, e.config.Dir)
}

// evaluateOnce gives the design a process of its own, in the folder dir.
func (e *Evaluator) evaluateOnce(ctx context.Context, call ids, input []byte, dir string) (moea.Outcome, error) {
	p, err := e.start(ctx, call, dir)
	if err != nil {
		return moea.Outcome{}, err
	}
	go func() {
		p.send(input)
		p.stdin.Close()
	}()
	select {
	case <-p.exited:
		<-p.done
	case <-p.output.overflowed:
		p.stop()
	case <-ctx.Done():
		p.stop()
		r := p.output.take()
		if r.answer != nil {
			return r.failure(fmt.Errorf("the simulator answered but did not exit (%w); it must exit at the end of its input", ctx.Err()))
		}
		return r.interrupted(ctx.Err(), "")
	}
	r := e.workspace.withResult(p.output.take(), e.problem, dir)
	if e.patterns != nil {
		r = e.withMatches(r, p, dir)
	}
	if r.answer != nil && p.exit == nil {
		e.noteDisplaced(r.answer)
		return r.result()
	}
	return r.ended(p.exit)
}

// noteDisplaced tells the user, once, that a call gave a whole result and then another.
func (e *Evaluator) noteDisplaced(a *answer) {
	if a.displaced != nil && a.err == nil {
		const width = 200
		e.sayOnce("answers", fmt.Sprintf("Warning: the simulator printed answers that differ for one design, such as %s and then %s. The last one counts. "+
			"Print one answer, and send progress to standard error.", clip(string(a.displaced), width), clip(string(a.line), width)))
	}
}

func (e *Evaluator) start(ctx context.Context, call ids, dir string) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	program := e.program
	if e.ownCopy {
		program = filepath.Join(dir, e.config.Command[0])
	}
	cmd := exec.Command(program, e.config.Command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "PYTHONUNBUFFERED=1",
		idName+"="+strconv.Itoa(call.id), seedName+"="+strconv.Itoa(call.seed), attemptName+"="+strconv.Itoa(call.attempt))
	out := newOutput(e.problem, e.config.Persistent)
	if out.current = call.id; e.config.Persistent && e.config.SendIDs {
		out.given = map[int]verdict{}
	}
	if e.patterns != nil {
		out.texts = &[2]tail{{limit: maxText}, {limit: maxText}}
	}
	p, err := startProcess(cmd, out)
	if err != nil {
		return nil, fmt.Errorf("%w: the simulator %q did not start: %w; if it is a script, check that its first line is #! and an installed interpreter, with Unix line endings",
			moea.ErrAbort, e.config.Command[0], err)
	}
	return p, nil
}
