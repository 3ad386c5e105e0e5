// Package link serves one program, such as the Python package, over a connection of JSON lines.
//
// Each request is an object with a "method", and gets one reply with a "result" or an "error". While "optimize" runs, the
// link also sends objects with a "call", which the program answers with the method "return", and objects with a "note" or with "calls".
// One with "calls" and a "row" is answered too, with the ID 0, and the search waits for that.
// The methods "drain" and "quit" get no reply. The first starts no more calls, and the second ends the link.
package link

import (
	"cmp"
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
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sampler"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Version changes whenever an older program would misread the link.
const Version = 4

type request struct {
	Method string `json:"method"`
	Run    string `json:"run"`
	// Study is a path, or else the study itself.
	Study  json.RawMessage `json:"study"`
	Budget *int            `json:"budget"`
	N      int             `json:"n"`
	Given  map[string]any  `json:"given"`
	// Choices is the run's, as the study gives them.
	Choices   json.RawMessage `json:"choices"`
	Simulator string          `json:"simulator"`
	Function  function        `json:"function"`
	// Written names those of the function's objects that it has changed.
	Written []string `json:"written"`
	// Workers and Timeout, in seconds, overrule the study's. Capacity is the number of workers if neither gives one.
	Capacity int     `json:"capacity"`
	Workers  int     `json:"workers"`
	Timeout  float64 `json:"timeout"`
	// Rows says that the program wants to hear of each evaluation.
	Rows bool `json:"rows"`

	// These give a result. Outputs is JSON within a text, since it may hold NaN.
	ID      int    `json:"id"`
	Outputs string `json:"outputs"`
	Error   string `json:"error"`
	Log     string `json:"log"`
	// Exit is the exit code of a process whose end caused the error.
	Exit     int  `json:"exit"`
	TimedOut bool `json:"timed_out"`
	// Unmade says that the error is the program's, which could not make the call.
	Unmade  bool `json:"unmade"`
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
	// A query's answer must be no worse than its Design, if it has one, or with Baseline than the problem's.
	Baseline bool `json:"baseline"`

	// Out is a file to write, and Format that of a picture.
	Out    string `json:"out"`
	Format string `json:"format"`

	// These are for a program that states no problem. Outline begins a search, and Number is the trial that needs values.
	Outline *sampler.Study  `json:"outline"`
	Trials  []sampler.Trial `json:"trials"`
	Number  int             `json:"number"`
}

// Commands holds the work that the link shares with the subcommands.
type Commands struct {
	// Prepare makes a study ready to search into a run file, and returns the run.
	Prepare func(ctx context.Context, s *study.Study, o fingerprint.Opening) (run runfile.Run, stop func(), err error)
	// Explain puts a report into words.
	Explain func(w io.Writer, archive *moea.Archive, report *explain.Report) error
}

type link struct {
	commands Commands
	drain    chan struct{}

	mutex   sync.Mutex
	out     io.Writer
	waiting map[int]chan request // the calls that await their return

	desks   map[string]*desk
	known   snapshot
	saved   savedModel
	sampler *sampler.Search
}

// Serve answers requests until the program quits or ends. That also ends a search, after it has saved every result that has come.
func Serve(ctx context.Context, in io.Reader, out io.Writer, commands Commands) error {
	l := &link{
		commands: commands,
		drain:    make(chan struct{}),
		out:      out,
		waiting:  map[int]chan request{},
		desks:    map[string]*desk{},
	}
	defer func() {
		for _, d := range l.desks {
			d.endSession()
		}
	}()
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

// kinds names JSON's types as a program knows them.
var kinds = map[string]string{"array": "a list", "object": "a dict", "string": "a text", "bool": "a boolean", "number": "a number"}

// listen passes on the requests that need a reply, until there are no more.
func (l *link) listen(in io.Reader, requests chan<- request) error {
	drain := sync.OnceFunc(func() { close(l.drain) })
	decoder := json.NewDecoder(in)
	for {
		var r request
		err := decoder.Decode(&r)
		wrong, misfit := errors.AsType[*json.UnmarshalTypeError](err)
		switch {
		case misfit:
			l.reply(nil, fmt.Errorf("%s has the wrong type: it cannot be %s", wrong.Field, cmp.Or(kinds[wrong.Value], "the "+wrong.Value)))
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
		return l.tell(r)
	case "add":
		return l.add(ctx, r)
	case "retract":
		return nil, retract(r)
	case "choices", "history", "front", "query", "predict", "by_case", "densify", "explain", "plot", "fit", "save":
		return l.read(ctx, r)
	case "model choices", "model query", "model predict", "model by_case", "model densify", "model design":
		r.Method = strings.TrimPrefix(r.Method, "model ")
		return l.consult(ctx, r)
	case "sample":
		return l.sample(ctx, r)
	case "convert":
		return nil, l.convert(r)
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

// send passes over a failure to write, since the input shows the program's end too.
func (l *link) send(message map[string]any) {
	line, err := json.Marshal(message)
	if err != nil { // the program must not be left waiting
		line, _ = json.Marshal(map[string]any{"error": err.Error()})
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, _ = l.out.Write(append(line, '\n'))
}

func (l *link) note(format string, args ...any) {
	l.send(map[string]any{"note": table.Printable(keywords.Replace(fmt.Sprintf(format, args...)))})
}
