// Package link serves one program, such as the Python package, over a connection of JSON lines.
//
// Each request is an object with a "method", and gets one reply with a "result" or an "error". While "optimize" runs, the
// link also sends objects with a "call", which the program answers with the method "return", and objects with a "note" or with "calls".
package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
)

// Version changes whenever an older program would misread the link.
const Version = 1

type request struct {
	Method string `json:"method"`
	Run    string `json:"run"`
	// Study is a path, or else the study itself.
	Study  json.RawMessage `json:"study"`
	Budget int             `json:"budget"`
	N      int             `json:"n"`
	Given  map[string]any  `json:"given"`

	// These give a result. Outputs is JSON within a text, since it may hold NaN.
	ID      int    `json:"id"`
	Outputs string `json:"outputs"`
	Error   string `json:"error"`
	Log     string `json:"log"`

	Design     map[string]any     `json:"design"`
	Near       map[string]float64 `json:"near"`
	Weights    map[string]float64 `json:"weights"`
	Best       string             `json:"best"`
	AtLeast    map[string]float64 `json:"at_least"`
	AtMost     map[string]float64 `json:"at_most"`
	Confidence float64            `json:"confidence"`
}

// Prepare makes a study ready to search into a run file: it reads its past work and starts its plugins.
type Prepare func(ctx context.Context, s *study.Study, runPath string, note func(format string, args ...any)) (stop func(), err error)

type link struct {
	prepare Prepare

	mutex   sync.Mutex
	out     *json.Encoder
	waiting map[int]chan request // the calls that await their return

	// handed holds the pending designs that this program has been given, so that asking again gives others.
	handed map[int]bool
	known  snapshot
}

// Serve answers requests until the input ends. That also ends a search, after it has saved every result that has come.
func Serve(ctx context.Context, in io.Reader, out io.Writer, prepare Prepare) error {
	l := &link{prepare: prepare, out: json.NewEncoder(out), waiting: map[int]chan request{}, handed: map[int]bool{}}
	search, stop := context.WithCancel(ctx)
	defer stop()
	requests, ended := make(chan request, 1), make(chan error, 1)
	go func() {
		defer close(requests)
		defer stop()
		for decoder := json.NewDecoder(in); ; {
			var r request
			err := decoder.Decode(&r)
			_, misfit := errors.AsType[*json.UnmarshalTypeError](err)
			switch {
			case misfit:
				l.send(map[string]any{"error": err.Error()})
			case err != nil:
				ended <- err
				return
			case r.Method == "return":
				l.deliver(r)
			default:
				requests <- r
			}
		}
	}()
	l.send(map[string]any{"version": Version})
	for r := range requests {
		result, err := l.handle(search, r)
		reply := map[string]any{"result": result}
		if err != nil {
			reply["error"], reply["unmet"] = err.Error(), errors.Is(err, inverse.ErrUnmet)
		}
		l.send(reply)
	}
	if err := <-ended; !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("a request is not JSON: %w", err)
	}
	return nil
}

func (l *link) handle(ctx context.Context, r request) (any, error) {
	switch r.Method {
	case "optimize":
		return l.optimize(ctx, r)
	case "ask":
		return l.ask(ctx, r)
	case "tell":
		return nil, l.tell(r)
	case "history", "front", "query", "predict", "densify":
		return l.read(ctx, r)
	}
	return nil, fmt.Errorf("there is no method %q", r.Method)
}

// send cannot fail but by the program's end, which the input then shows.
func (l *link) send(message map[string]any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_ = l.out.Encode(message)
}

func (l *link) note(format string, args ...any) {
	l.send(map[string]any{"note": table.Printable(fmt.Sprintf(format, args...))})
}

func rowsOf(t table.Table) (json.RawMessage, error) {
	var text bytes.Buffer
	err := t.WriteJSON(&text)
	return text.Bytes(), err
}
