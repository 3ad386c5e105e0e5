// Package link serves one program, such as the Python package, over a connection of JSON lines.
//
// Each request is an object with a "method", and gets one reply with a "result" or an "error". While "optimize" runs, the
// link also sends objects with a "call", which the program answers with the method "return", and objects with a "note" or with "calls".
// The methods "drain" and "quit" get no reply. The first starts no more calls, and the second ends the link.
package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
)

// Version changes whenever an older program would misread the link.
const Version = 2

type request struct {
	Method string `json:"method"`
	Run    string `json:"run"`
	// Study is a path, or else the study itself.
	Study  json.RawMessage `json:"study"`
	Budget int             `json:"budget"`
	N      int             `json:"n"`
	Given  map[string]any  `json:"given"`
	// Choices is the run's, as the study gives them.
	Choices   json.RawMessage `json:"choices"`
	Simulator string          `json:"simulator"`
	Function  function        `json:"function"`
	// Written names those of the function's objects that it has changed.
	Written []string `json:"written"`

	// These give a result. Outputs is JSON within a text, since it may hold NaN.
	ID      int    `json:"id"`
	Outputs string `json:"outputs"`
	Error   string `json:"error"`
	Log     string `json:"log"`
	// Exit is the exit code of a process whose end caused the error.
	Exit    int  `json:"exit"`
	Replace bool `json:"replace"`

	IDs  []int `json:"ids"`
	Undo bool  `json:"undo"`

	Design     map[string]any     `json:"design"`
	Near       map[string]float64 `json:"near"`
	Weights    map[string]float64 `json:"weights"`
	Best       string             `json:"best"`
	AtLeast    map[string]float64 `json:"at_least"`
	AtMost     map[string]float64 `json:"at_most"`
	Confidence float64            `json:"confidence"`
}

// Prepare makes a study ready to search into a run file, as the commands do, and returns the run.
type Prepare func(ctx context.Context, s *study.Study, o fingerprint.Opening) (run runfile.Run, stop func(), err error)

type link struct {
	prepare Prepare
	drain   chan struct{}

	mutex   sync.Mutex
	out     *json.Encoder
	waiting map[int]chan request // the calls that await their return

	// handed holds the pending designs that this program has been given, so that asking again gives others.
	handed map[int]bool
	known  snapshot
	// editors spares each tell the reading of its whole run.
	editors map[string]*runfile.Editor
}

// Serve answers requests until the program quits or ends. That also ends a search, after it has saved every result that has come.
func Serve(ctx context.Context, in io.Reader, out io.Writer, prepare Prepare) error {
	l := &link{
		prepare: prepare,
		drain:   make(chan struct{}),
		out:     json.NewEncoder(out),
		waiting: map[int]chan request{},
		handed:  map[int]bool{},
		editors: map[string]*runfile.Editor{},
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	requests := make(chan request, 1)
	go func() { stop(l.listen(in, requests)) }()
	go func() {
		awaitOrphaning(ctx)
		stop(nil)
	}()
	l.send(map[string]any{"version": Version})
	for {
		select {
		case r := <-requests:
			l.reply(l.handle(ctx, r))
		case <-ctx.Done():
			if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
				return cause
			}
			return nil
		}
	}
}

// listen passes on the requests that need a reply, until there are no more.
func (l *link) listen(in io.Reader, requests chan<- request) error {
	drain := sync.OnceFunc(func() { close(l.drain) })
	decoder := json.NewDecoder(in)
	for {
		var r request
		err := decoder.Decode(&r)
		_, misfit := errors.AsType[*json.UnmarshalTypeError](err)
		switch {
		case misfit:
			l.reply(nil, err)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), r.Method == "quit":
			return nil
		case err != nil:
			return fmt.Errorf("a request is not JSON: %w", err)
		case r.Method == "drain":
			drain()
		case r.Method == "return":
			l.deliver(r)
		default:
			requests <- r
		}
	}
}

// awaitOrphaning returns when the program has died. Its input need not end then, since a forked child may hold that open.
func awaitOrphaning(ctx context.Context) {
	for parent := os.Getppid(); os.Getppid() == parent && ctx.Err() == nil; {
		time.Sleep(200 * time.Millisecond)
	}
}

func (l *link) handle(ctx context.Context, r request) (any, error) {
	switch r.Method {
	case "optimize":
		return l.optimize(ctx, r)
	case "wrote":
		return nil, noteWritten(r)
	case "ask":
		return l.ask(ctx, r)
	case "tell":
		return nil, l.tell(r)
	case "retract":
		return nil, retract(r)
	case "choices", "history", "front", "query", "predict", "densify":
		return l.read(ctx, r)
	}
	return nil, fmt.Errorf("there is no method %q", r.Method)
}

// keywords spells the flags in the commands' messages as a program gives them.
var keywords = strings.NewReplacer("--simulator same", `simulator="same"`, "--simulator changed", `simulator="changed"`, "--budget", "budget")

func (l *link) reply(result any, err error) {
	reply := map[string]any{"result": result}
	if err != nil {
		reply["error"] = keywords.Replace(err.Error())
		reply["unmet"] = errors.Is(err, inverse.ErrUnmet)
	}
	l.send(reply)
}

// send cannot fail but by the program's end, which the input then shows.
func (l *link) send(message map[string]any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_ = l.out.Encode(message)
}

func (l *link) note(format string, args ...any) {
	l.send(map[string]any{"note": table.Printable(keywords.Replace(fmt.Sprintf(format, args...)))})
}

func rowsOf(t table.Table) (json.RawMessage, error) {
	var text bytes.Buffer
	err := t.WriteJSON(&text)
	return text.Bytes(), err
}
