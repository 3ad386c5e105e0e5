package simulator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// folderKey is the key of a call's folder in its outcome's Extra.
const folderKey = "workdir"

// evaluateInFolder gives the design, as its templates can hold it, a process and a folder of its own.
func (e *Evaluator) evaluateInFolder(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	x, err := e.workspace.rounding.apply(trial.X)
	if err != nil {
		return moea.Outcome{}, fmt.Errorf("%w: %w", moea.ErrAbort, err)
	}
	rounded := !slices.Equal(x, trial.X)
	trial.X = x
	outcome, err := e.evaluateWritten(ctx, trial)
	if rounded {
		outcome.Rounded = x
	}
	return outcome, err
}

// evaluateWritten takes a design that is rounded.
func (e *Evaluator) evaluateWritten(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	given, err := e.feed(trial)
	if err != nil {
		return moea.Outcome{}, err
	}
	w, input := e.workspace, given.line
	dir, err := w.prepare(trial.ID, given.filled)
	if err == nil && w.stdin != "" {
		input, err = os.ReadFile(filepath.Join(dir, w.stdin))
	}
	if err != nil {
		return moea.Outcome{}, fmt.Errorf("%w: the call's folder could not be made: %w", moea.ErrAbort, err)
	}
	outcome, err := e.evaluateOnce(ctx, given.ids, input, dir)
	if errors.Is(err, moea.ErrTransient) {
		// No evaluation took place, and a long outage would fill the disk with such folders.
		_ = os.RemoveAll(dir) // if it stays, the next try takes another name
		return outcome, err
	}
	if outcome.Extra == nil {
		outcome.Extra = map[string]json.RawMessage{}
	}
	if own, taken := outcome.Extra[folderKey]; taken {
		outcome.Extra["solver_"+folderKey] = own
	}
	outcome.Extra[folderKey], _ = json.Marshal(dir) // a string always encodes
	return outcome, err
}

// withResult returns the report with the answer in the result file. Of what was printed, only an error still counts.
func (w *workspace) withResult(r report, problem moea.Problem, dir string) report {
	if w.result == "" || r.answer != nil && r.answer.reported {
		return r
	}
	if r.answer != nil {
		printed, _ := r.failure(nil)
		r.log = printed.Log
	}
	var err error
	if r.answer, err = readResult(problem, filepath.Join(dir, w.result)); errors.Is(err, fs.ErrNotExist) {
		r.hint = "the simulator exited without writing " + w.result
	} else if err != nil {
		r.hint = fmt.Sprintf("the result %s: %v", w.result, err)
	}
	return r
}

func readResult(problem moea.Problem, path string) (*answer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxLine+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxLine {
		return nil, fmt.Errorf("it is larger than %d MiB; write bulky data to another file", maxLine>>20)
	}
	text = bytes.ToValidUTF8(trim(text), []byte("\ufffd"))
	object, err := parseObject(text)
	if err != nil {
		return nil, fmt.Errorf("it is not one JSON object in UTF-8: %w", err)
	}
	a := readAnswer(problem, object)
	if a == nil {
		return nil, fmt.Errorf("it names no objective, such as %q; it gave %s", marks(problem)[0], object.names())
	}
	a.line = text
	return a, nil
}
