package moea

import "context"

// Func makes an Evaluator of a function from a design to its objective values f
// and constraint values g (nil without constraints). It may modify x.
type Func func(ctx context.Context, x []float64) (f, g []float64, err error)

// Evaluate calls the function on a copy of the design.
func (fn Func) Evaluate(ctx context.Context, trial Trial) (Outcome, error) {
	f, g, err := fn(ctx, append([]float64(nil), trial.X...))
	return Outcome{F: f, G: g}, err
}

// A Store keeps a run, so that it can be resumed. The engine never calls it concurrently.
type Store interface {
	// Load returns the recorded solutions in order of ID, and the latest checkpoint.
	Load() ([]Solution, Checkpoint, error)
	// Record keeps one solution. Its trial is then no longer pending.
	Record(Solution) error
	// Checkpoint replaces the previous checkpoint. It must never outlast a crash
	// that loses a solution recorded before it.
	Checkpoint(Checkpoint) error
}

// A Checkpoint is what, besides the solutions, makes a resumed run equal an unbroken one.
type Checkpoint struct {
	// Pending lists the trials that are handed out and have no result.
	Pending []Trial
	// State is a cache of the engine's state. When it is missing or cannot be
	// used, the run goes on from the solutions.
	State []byte
	// Weights is the whole history of the priors' weights. It only ever grows.
	Weights []Weight
	// Aside holds what a person has set aside. The engine only loads it.
	Aside []Aside
	// Definition, if Load sets it, makes an engine with another problem or seed refuse the store.
	Definition *Definition
}

// A Weight says how much the search believed a prior, or a past run, at one time.
type Weight struct {
	// Evaluations is the number that had been made by then.
	Evaluations int
	Prior       string
	Value       float64
}
