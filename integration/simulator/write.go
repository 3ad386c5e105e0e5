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
	f, err := newFeeder(problem, c)
	if err != nil {
		return nil, err
	}
	w := f.workspace
	if trial.X, err = w.rounding.apply(trial.X); err != nil {
		return nil, err
	}
	given, err := f.feed(trial)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	if len(given.filled) == 0 && c.Stdin == "" {
		if w.has(lineFile) {
			return nil, fmt.Errorf("the input line would be written to %s, but the folder to copy has such a file; rename it", lineFile)
		}
		if err := os.WriteFile(filepath.Join(dir, lineFile), given.line, 0o600); err != nil {
			return nil, err
		}
	}
	return trial.X, w.furnish(dir, given.filled)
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
