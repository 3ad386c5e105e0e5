package simulator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paretogen/paretogen/moea"
)

// lineFile holds the input line of a written call that has no template.
const lineFile = "input.json"

// WriteInputs makes the folder dir, with what the simulator would find in a trial's own. Without templates or Stdin, the input line is in input.json.
// It runs nothing, so the program need not be installed, and it refuses a folder that holds anything.
// It returns the values as they were written, since a template may round them.
func (c Config) WriteInputs(problem moea.Problem, trial moea.Trial, dir string) (written []float64, err error) {
	if err := problem.Check(trial.X); err != nil {
		return nil, err
	}
	if err := CheckEmpty(dir); err != nil {
		return nil, err
	}
	l, w, err := c.prepare(problem)
	if err != nil {
		return nil, err
	}
	if trial.X, err = w.rounding.apply(trial.X); err != nil {
		return nil, err
	}
	values, err := l.values(trial.X, c.idsOf(trial))
	if err != nil {
		return nil, err
	}
	filled, err := w.fill(l, values)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	if len(filled) == 0 && c.Stdin == "" {
		if w.has(lineFile) {
			return nil, fmt.Errorf("the input line would be written to %s, but the folder to copy has such a file; rename it", lineFile)
		}
		if err := os.WriteFile(filepath.Join(dir, lineFile), l.line(values, c.SendIDs), 0o600); err != nil {
			return nil, err
		}
	}
	return trial.X, w.furnish(dir, filled)
}

// Rounding returns the function that moves a call's values to those that the templates can hold, as Evaluate does.
func (c Config) Rounding(problem moea.Problem) (func(x []float64) ([]float64, error), error) {
	_, w, err := c.prepare(problem)
	if err != nil {
		return nil, err
	}
	return w.rounding.apply, nil
}

// prepare returns a workspace without files if there is no Workdir.
func (c Config) prepare(problem moea.Problem) (*layout, *workspace, error) {
	l, err := newLayout(problem, c.Inputs)
	if err != nil || c.Workdir == nil {
		return l, &workspace{rounding: rounding{problem: problem}}, err
	}
	w, err := newWorkspace(problem, l, c)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrWorkdir, err)
	}
	return l, w, nil
}

// CheckEmpty returns an error unless there is nothing at dir, or an empty folder.
func CheckEmpty(dir string) error {
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty, and nothing is overwritten; name a new folder", dir)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}
