package cli

import (
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// An apartStore keeps, within a run's file, the results of a simulator other than the run's. They are never on its front.
type apartStore struct {
	file      *runfile.File
	run       runfile.Run
	simulator fingerprint.Fingerprint
}

// Load returns what this simulator has been paid for already, and keeps the run's IDs from being used again.
func (s apartStore) Load() (own []moea.Solution, checkpoint moea.Checkpoint, _ error) {
	for _, a := range fingerprint.MadeBy(s.run, s.simulator) {
		if s.run.Problem.Check(a.X) == nil {
			own = append(own, a.Solution)
		}
	}
	last := 0
	for _, a := range s.run.Aside {
		last = max(last, a.ID)
	}
	for _, solution := range s.run.Solutions {
		last = max(last, solution.ID)
	}
	for _, trial := range s.run.Pending {
		last = max(last, trial.ID)
	}
	checkpoint.Aside = []moea.Aside{{Solution: moea.Solution{Trial: moea.Trial{ID: last}}}}
	return own, checkpoint, nil
}

func (s apartStore) Record(solution moea.Solution) error {
	return s.file.RecordAside(moea.Aside{Solution: solution, Reason: moea.Foreign})
}

func (apartStore) Checkpoint(moea.Checkpoint) error { return nil }
