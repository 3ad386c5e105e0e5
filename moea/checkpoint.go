package moea

import (
	"fmt"
	"slices"
)

// stateVersion changes whenever a saved state would mislead a newer engine.
const stateVersion = 3

// state is what the engine knows besides its archive and pending trials. The
// generators are not part of it: each batch derives its own from the seed.
type state struct {
	Settings string
	Batches  int
	NextID   int
	// Population holds the IDs of the survivors.
	Population []int
	// Imposed says that the population was set by hand, so Fresh does not join it.
	Imposed bool
	// Fresh holds the IDs that have not yet competed for survival, in order.
	Fresh []int
	// Queue holds the engine's queue, in a saved state only.
	Queue []Trial
	// Rounded holds the starting designs that were evaluated with other digits, and so are not in the archive.
	Rounded [][]float64
	Memory  Memory
	Notes   []Note
}

// settings describes everything that a saved state depends on. The budget is
// not part of it, so that a larger one continues the same run.
func (e *Engine) settings() string {
	c := e.config
	return fmt.Sprint(stateVersion, c.Settings, c.Seed, c.Population, c.Initial, c.Batch, c.MostBatch, c.Problem.Clauses())
}

func (e *Engine) checkpoint() error {
	if e.config.Store == nil {
		return nil
	}
	saved := e.state
	saved.Queue = trialsOf(e.queue)
	if err := e.config.Store.Checkpoint(Checkpoint{Pending: trialsOf(e.pending.plans), State: encode(saved), Weights: e.weights}); err != nil {
		return fmt.Errorf("saving the run's state: %w", err)
	}
	return nil
}

func (e *Engine) resume() error {
	solutions, checkpoint, err := e.config.Store.Load()
	if err != nil {
		return err
	}
	if err := checkpoint.Definition.Check(Definition{e.config.Problem, e.config.Seed}); err != nil {
		return err
	}
	e.weights = checkpoint.Weights
	var saved state
	if (Memory{"state": checkpoint.State}).Load("state", &saved) && saved.Settings == e.state.Settings {
		e.state = saved
		if saved.Memory == nil {
			e.state.Memory = Memory{}
		}
	} else {
		// Start from a batch number that no earlier run can have used, or its random draws would recur.
		e.state.Batches = len(solutions)
	}

	// Whatever the state has not heard of is fresh: everything, if it was lost.
	unheard := e.state.NextID
	hear := func(id int) {
		if id >= unheard {
			e.state.Fresh = append(e.state.Fresh, id)
			e.state.NextID = max(e.state.NextID, id+1)
		}
	}
	for _, s := range solutions {
		if err := e.archive.Add(s); err != nil {
			return fmt.Errorf("the stored run does not fit the problem: %w", err)
		}
		hear(s.ID)
	}
	for _, trial := range checkpoint.Pending {
		if _, told := e.archive.Solution(trial.ID); !told && e.config.Problem.Check(trial.X) == nil {
			e.await(new(e.planOf(trial)))
		}
		// The result of a design that is no longer allowed may still arrive, and must not pass for another's.
		e.state.NextID = max(e.state.NextID, trial.ID+1)
	}
	e.release(checkpoint.Pending)
	e.loadAside(checkpoint.Aside)
	e.state.Queue = slices.DeleteFunc(e.state.Queue, func(t Trial) bool {
		return e.config.Problem.Check(t.X) != nil || t.Retry == 0 && e.spent(e.keyOf(t.X), t.Operator)
	})
	for _, trial := range e.state.Queue {
		p := e.planOf(trial)
		e.queue = append(e.queue, p)
		e.planned.Add(p.key)
	}
	e.state.Queue = nil
	return nil
}
