// Package plugins runs an inverse model in another process, so that it can be
// written in any language and added without rebuilding paretogen.
//
// A plugin in Go calls [Serve]. A host calls [Start], and puts [Plugin.NewModel]
// in an [inverse.Catalog]. They speak gRPC, by way of hashicorp/go-plugin.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/plugins/protocol"
)

// Config says how to run a plugin. Only Command is needed.
type Config struct {
	// Name is what messages call the plugin. Empty means the program's name.
	Name string
	// Command is the program and its arguments. A bare name is looked up in
	// PATH, and a relative path is relative to Dir.
	Command []string
	// Dir is the program's working folder. Empty means the current one.
	Dir string
	// SHA256, if given, must at every start be the checksum, in hexadecimal, of the
	// program or of a file that an argument names, such as an interpreter's script.
	SHA256 string
	// Timeout limits each call. 0 means DefaultTimeout. A fit that is not
	// quick gets ten times as long, and a start at least DefaultTimeout.
	Timeout time.Duration
	// Log, if set, is given each line that the plugin prints, never concurrently.
	Log func(line string)
}

// DefaultTimeout is the limit on a call when Config gives none.
const DefaultTimeout = time.Minute

const (
	maxRestarts = 3
	// slotCount is how many fitted models a plugin holds. One that lost its slot is refitted on demand.
	slotCount = 8
)

// ErrGivenUp is the error of every call to a plugin that has failed too often.
var ErrGivenUp = errors.New("given up")

// A Plugin is a program that serves models. It is safe for concurrent use, and
// passes on one call at a time.
//
// If the program crashes, hangs or answers nonsense, it is restarted, the model is
// refitted and the call is made once more. After three restarts, a fault gives it up.
type Plugin struct {
	config    Config
	abilities []protocol.Ability
	// strict suits Check: no call is repeated, and only a hang gives the plugin up.
	strict bool

	turn     chan struct{} // holds a token while the fields below are in use
	process  *process      // nil if the next call must start one
	slots    []slot        // least recently used first
	restarts int
	fault    error // what ended the last process, until the next starts
	ended    error // why no call can be made any more
	notes    []moea.Note
}

// A slot is a place for a model in the process, and the fit that it holds.
type slot struct {
	number uint32
	holds  *protocol.Training
}

// Start starts a plugin, which the caller must Close. It refuses a program that is
// missing, has the wrong checksum or does not speak this version of the protocol.
func Start(ctx context.Context, config Config) (*Plugin, error) {
	if len(config.Command) == 0 || config.Command[0] == "" {
		return nil, errors.New("the plugin's command is empty; give a program and its arguments, such as [python3, model.py]")
	}
	if config.Timeout < 0 {
		return nil, fmt.Errorf("the plugin's timeout of %v is negative", config.Timeout)
	}
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	config.Dir, config.Command = dir, slices.Clone(config.Command)
	config.Name, config.Timeout = cmp.Or(config.Name, filepath.Base(config.Command[0])), cmp.Or(config.Timeout, DefaultTimeout)
	p := &Plugin{config: config, turn: make(chan struct{}, 1)}
	if p.process, err = launch(ctx, config); err != nil {
		return nil, fmt.Errorf("plugin %s: %w", config.Name, err)
	}
	p.abilities = p.process.abilities
	return p, nil
}

// NewModel returns an unfitted model, which needs no closing. [inverse.As] finds its abilities.
func (p *Plugin) NewModel() inverse.Model { return &model{plugin: p} }

// Notes says why the plugin has been restarted or given up, if it has.
func (p *Plugin) Notes() []moea.Note {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	return slices.Clone(p.notes)
}

// Close waits for a call in progress, then ends the program and its descendants.
func (p *Plugin) Close() {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	p.stop(exitGrace)
	p.ended = fmt.Errorf("plugin %s has been closed", p.config.Name)
}

func (p *Plugin) stop(grace time.Duration) {
	if p.process != nil {
		p.process.stop(grace)
	}
	p.process, p.slots = nil, nil
}

// A request is one call about the model in a slot.
type request struct {
	method string
	send   func(ctx context.Context, client protocol.ModelClient, slot uint32) error
}

// A refusal is an error that the model itself reported, so the process is sound.
type refusal struct{ error }

// A badAnswer is a reply that breaks the contract.
type badAnswer struct{ error }

var errHung = errors.New("hung")

// call has the process hold the given fit, and then makes the request, if there is one.
func (p *Plugin) call(ctx context.Context, training *protocol.Training, r *request) error {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for repeated := p.strict; ; repeated = true {
		if err := cmp.Or(ctx.Err(), p.ended); err != nil {
			return err
		}
		err := p.attempt(ctx, training, r)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			p.stop(0) // the model may never notice that its caller has left
			return ctx.Err()
		}
		if _, sound := errors.AsType[refusal](err); !sound {
			if p.fail(err); !repeated {
				continue
			}
		}
		return cmp.Or(p.ended, fmt.Errorf("plugin %s %w", p.config.Name, err))
	}
}

// fail ends the process after a fault, and decides whether there will be another.
func (p *Plugin) fail(fault error) {
	p.stop(0)
	p.fault = fault
	switch {
	case p.strict && errors.Is(fault, errHung):
		p.ended = fmt.Errorf("plugin %s was %w: it %w", p.config.Name, ErrGivenUp, fault)
	case !p.strict && p.restarts == maxRestarts:
		p.ended = fmt.Errorf("plugin %s was %w after %d restarts", p.config.Name, ErrGivenUp, maxRestarts)
		p.note(fmt.Sprintf("%v, when it %v", p.ended, fault))
	}
}

func (p *Plugin) note(message string) {
	at := slices.IndexFunc(p.notes, func(n moea.Note) bool { return n.Message == message })
	if at < 0 {
		at, p.notes = len(p.notes), append(p.notes, moea.Note{Message: message})
	}
	p.notes[at].Count++
}

func (p *Plugin) attempt(ctx context.Context, training *protocol.Training, r *request) (err error) {
	if p.process == nil {
		if p.fault != nil {
			p.note(fmt.Sprintf("plugin %s was restarted after it %v", p.config.Name, p.fault))
			p.restarts, p.fault = p.restarts+1, nil
		}
		if p.process, err = launch(ctx, p.config); err != nil {
			return fmt.Errorf("could not start again: %w", err)
		}
	}
	s := p.slotFor(training)
	if s.holds != training {
		limit := p.config.Timeout
		if !training.Quick {
			limit = max(limit, 10*limit) // which may overflow
		}
		s.holds, training.Slot = nil, s.number
		if err := p.send(ctx, limit, s.number, &request{"Fit", func(ctx context.Context, client protocol.ModelClient, _ uint32) error {
			_, err := client.Fit(ctx, training)
			return err
		}}); err != nil {
			return err
		}
		s.holds = training
	}
	if r == nil {
		return nil
	}
	return p.send(ctx, p.config.Timeout, s.number, r)
}

// slotFor returns the slot that holds a fit, or else the one to put it in.
func (p *Plugin) slotFor(training *protocol.Training) *slot {
	at := slices.IndexFunc(p.slots, func(s slot) bool { return s.holds == training })
	chosen := slot{number: uint32(len(p.slots))}
	if at >= 0 || len(p.slots) == slotCount {
		at = max(at, 0)
		chosen = p.slots[at]
		p.slots = slices.Delete(p.slots, at, at+1)
	}
	p.slots = append(p.slots, chosen)
	return &p.slots[len(p.slots)-1]
}

// send makes a request. Its error completes a sentence about the plugin.
func (p *Plugin) send(ctx context.Context, limit time.Duration, slot uint32, r *request) error {
	// A deadline would reach the model, whose own report of it could arrive first and pass for a refusal.
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(limit, cancel).Stop()
	err := r.send(timed, p.process.client, slot)
	_, bad := errors.AsType[badAnswer](err)
	switch code := status.Code(err); {
	case err == nil:
		return nil
	case bad:
		return fmt.Errorf("gave a wrong answer to %s: %w", r.method, err)
	case timed.Err() != nil:
		return fmt.Errorf("%w in %s for %v, which is the limit that its timeout sets", errHung, r.method, limit)
	case code == codes.Unknown:
		return refusal{fmt.Errorf("failed in %s: %s", r.method, clip(status.Convert(err).Message()))}
	case code == codes.Unavailable && p.process.endsWithin(exitGrace):
		return fmt.Errorf("crashed in %s (%s)", r.method, p.process.lastWords())
	default:
		return fmt.Errorf("broke the protocol in %s: %s", r.method, clip(err.Error()))
	}
}
