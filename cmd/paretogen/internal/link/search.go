package link

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A function is what a program says of the one that evaluates.
type function struct {
	// Code is the hash of its own code, and Objects holds those of the helpers and values that it uses.
	Code    string            `json:"code"`
	Objects map[string]string `json:"objects"`
	// Folder is where its source lies. Drivers lists the files there that Objects stands for, since they also start the run.
	Folder  string   `json:"folder"`
	Drivers []string `json:"drivers"`
}

func (f function) source() fingerprint.Source {
	return fingerprint.Source{Settings: map[string]string{"the function": f.Code}, Objects: f.Objects, Folder: f.Folder, Others: f.Drivers}
}

func (r request) studyPath() (path string, is bool) {
	err := json.Unmarshal(r.Study, &path)
	return path, err == nil
}

// These reword the faults of a study that is in no file.
var (
	lineNumbers = regexp.MustCompile(`(?m)^study:\d+: `)
	otherLine   = regexp.MustCompile(`which line \d+ gives`)
	tooLarge    = strings.NewReplacer("for a study file; check that this is the study and not its data or run file", "for a study as text; give its long data as {file: TABLE, column: NAME}")
)

// open reads a request's study, and what it says of the run.
func (l *link) open(r request) (s *study.Study, o fingerprint.Opening, err error) {
	o = fingerprint.Opening{Path: r.Run, Note: l.note}
	if r.Simulator != "" {
		if o.Said.Decision, err = fingerprint.ParseDecision(r.Simulator); err != nil {
			return nil, o, fmt.Errorf("simulator is %q; %w", r.Simulator, err)
		}
	}
	if path, is := r.studyPath(); is {
		s, err = study.LoadDefinition(path)
	} else {
		var text bytes.Buffer
		_ = json.Indent(&text, r.Study, "", " ") // it has been read as JSON
		if s, err = study.ParseDefinition(text.Bytes()); err != nil {
			faults := otherLine.ReplaceAllString(tooLarge.Replace(err.Error()), "which another has")
			err = errors.New(lineNumbers.ReplaceAllString(faults, "study: "))
		}
	}
	if err == nil && r.Budget != nil {
		s.Options.Budget = *r.Budget
	}
	return s, o, err
}

// keepChoices lets a program that opens the run without its study get its own values for the choices.
func keepChoices(r request, run runfile.Run) error {
	if choices := string(r.Choices); choices != run.Choices && (choices != "{}" || run.Choices != "") {
		return runfile.Amend(r.Run, func(runfile.Run) (runfile.Amendment, error) { return runfile.Amendment{Choices: choices}, nil })
	}
	return nil
}

func (l *link) optimize(ctx context.Context, r request) (_ any, err error) {
	s, opening, err := l.open(r)
	if err != nil {
		return nil, err
	}
	s.Options.Workers = cmp.Or(r.Workers, s.Options.Workers, r.Capacity, 1)
	if err := cmp.Or(s.Options.Validate(), s.CheckBudget(s.Options.Budget)); err != nil {
		return nil, err
	}
	line, err := s.InputLines()
	if err != nil {
		return nil, err
	}
	if opening.Watch, err = s.Watch(r.Function.source()); err != nil {
		return nil, err
	}
	opening.Said.Budget = s.Options.Budget
	run, stop, err := l.commands.Prepare(ctx, s, opening)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := keepChoices(r, run); err != nil {
		return nil, err
	}
	store, err := runfile.Open(r.Run, s.Problem, s.Options.Seed)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	options := s.Options
	options.Store = store
	options.Drain = l.drain
	options.Notify = func(message string) { l.note("%s", message) }
	options.Observer = func(e moea.Event) { l.observe(ctx, e, options.Budget, r.Rows) }
	// Only the program can stop its function, and only it knows when a call really starts.
	evaluator := caller{l, s.Problem, line, options.Workers, cmp.Or(r.Timeout, options.Timeout.Seconds())}
	options.Timeout = 0
	store.Notify(options.Notify)
	guard, err := fingerprint.Bind(store, run, opening.Watch, evaluator, options.Notify)
	if err != nil {
		return nil, err
	}
	result, err := paretogen.Optimize(ctx, s.Problem, guard, options)
	if failed, is := errors.AsType[*moea.AllFailedError](err); is {
		return nil, fmt.Errorf("%w\n%s", err, failed.Last.Log)
	} else if err != nil {
		return nil, err
	}
	for _, note := range result.Notes {
		l.note("%s", note.Message)
	}
	return result.Stop, nil
}

// noteWritten leaves out of the function's fingerprint what it changes itself, such as a list of its calls.
func noteWritten(r request) error {
	return runfile.Amend(r.Run, func(run runfile.Run) (runfile.Amendment, error) { return fingerprint.Wrote(run, r.Written), nil })
}
