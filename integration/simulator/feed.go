package simulator

import (
	"fmt"
	"math/rand/v2"

	"github.com/paretogen/paretogen/moea"
)

// A feed is what a simulator is given for one call.
type feed struct {
	ids  ids
	line []byte
	// filled holds the content of each template, by its name.
	filled map[string][]byte
}

// A feeder makes the feeds of a problem, whether the simulator is then run or not.
type feeder struct {
	layout *layout
	// workspace has no files if there is no Workdir.
	workspace *workspace
	seed      uint64
	sendIDs   bool
}

func newFeeder(problem moea.Problem, config Config) (*feeder, error) {
	l, err := newLayout(problem, config.Inputs)
	if err != nil {
		return nil, err
	}
	w, err := newWorkspace(problem, l, config)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrWorkdir, err)
	}
	return &feeder{l, w, config.Seed, config.SendIDs}, nil
}

// feed takes a design that is rounded, so that its inputs are those of the design that is stored. An error is the design's failure.
func (f *feeder) feed(trial moea.Trial) (feed, error) {
	call := f.idsOf(trial)
	values, err := f.layout.values(trial.X, call)
	if err != nil {
		return feed{}, err
	}
	filled, err := f.workspace.fill(f.layout, values)
	return feed{call, f.layout.line(values, f.sendIDs), filled}, err
}

// maxSeed fits the 32-bit integers that many solvers take.
const maxSeed = 1<<31 - 2

// idsOf returns those of a trial's call, which are all positive.
func (f *feeder) idsOf(trial moea.Trial) ids {
	seed := 1 + rand.NewPCG(f.seed, uint64(trial.ID)).Uint64()%maxSeed
	return ids{id: trial.ID, seed: int(seed), attempt: trial.Retry + 1}
}

// Lines returns the function that writes a trial's input line, for a caller who delivers it. That function's error is the design's failure.
func (c Config) Lines(problem moea.Problem) (func(moea.Trial) ([]byte, error), error) {
	f, err := newFeeder(problem, Config{Seed: c.Seed, SendIDs: c.SendIDs, Inputs: c.Inputs})
	if err != nil {
		return nil, err
	}
	return func(trial moea.Trial) ([]byte, error) {
		given, err := f.feed(trial)
		return given.line, err
	}, nil
}

// Rounding returns the function that moves a call's values to those that the templates can hold, as Evaluate does.
func (c Config) Rounding(problem moea.Problem) (func(x []float64) ([]float64, error), error) {
	f, err := newFeeder(problem, c)
	if err != nil {
		return nil, err
	}
	return f.workspace.rounding.apply, nil
}
