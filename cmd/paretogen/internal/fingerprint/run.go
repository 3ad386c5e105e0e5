package fingerprint

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A Decision is what the user says of a simulator whose fingerprint has changed.
type Decision string

// The decisions. The zero value is none.
const (
	Same    Decision = "same"
	Changed Decision = "changed"
)

// A ChangedError refuses to add the results of one simulator to those of another.
type ChangedError struct {
	Parts   []string
	Results int
}

func (e *ChangedError) Error() string {
	return fmt.Sprintf("the simulator has changed, in %s", strings.Join(e.Parts[:min(len(e.Parts), 8)], " and "))
}

// Of returns the simulator that a run's results stand for, and its hash. That is empty if the run names none.
func Of(run runfile.Run) (hash string, f Fingerprint) {
	hash = run.Simulator
	for i := len(run.Solutions) - 1; hash == "" && i >= 0; i-- {
		hash = run.Solutions[i].Simulator
	}
	f, known := Parse(run.Simulators[hash])
	if !known {
		return "", f
	}
	return hash, f
}

// Check returns an error if a run has results of a simulator other than the present one.
func Check(run runfile.Run, present Fingerprint) *ChangedError {
	hash, stored := Of(run)
	changed := &ChangedError{Parts: present.ChangesFrom(stored)}
	for _, s := range run.Solutions {
		if !s.Status.Failure() && s.Operator != moea.ImportedOperator {
			changed.Results++
		}
	}
	if hash == "" || len(changed.Parts) == 0 || changed.Results == 0 {
		return nil
	}
	return changed
}

// Prepare amends a run that is about to be opened, and returns it as it then is. One that is yet to be created is empty.
func Prepare(path string, plan func(runfile.Run) (runfile.Amendment, error)) (runfile.Run, error) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return runfile.Run{}, nil //nolint:nilerr // Open creates it, or says why it cannot
	}
	if err := runfile.Amend(path, plan); err != nil {
		return runfile.Run{}, err
	}
	return runfile.Read(path)
}

// Reconcile returns the amendment after which a run's results all stand for the present simulator.
func Reconcile(run runfile.Run, present Fingerprint, decision Decision) (runfile.Amendment, error) {
	hash, stored := Of(run)
	present = present.Knowing(stored)
	if hash != "" && len(present.ChangesFrom(stored)) == 0 {
		if len(present.Patterns) > len(stored.Patterns) {
			return runfile.Amendment{Simulators: map[string]string{hash: stored.Knowing(present).String()}}, nil
		}
		return runfile.Amendment{}, nil
	}
	change := runfile.Amendment{Simulator: present.Hash(), Simulators: map[string]string{present.Hash(): present.String()}}
	refusal := Check(run, present)
	switch {
	case hash == "":
	case refusal != nil && decision == "":
		return runfile.Amendment{}, refusal
	case refusal != nil && decision == Changed:
		for _, s := range run.Solutions {
			if s.Operator != moea.ImportedOperator {
				change.SetAside = append(change.SetAside, moea.Aside{Solution: s, Reason: moea.Superseded})
			}
		}
		restore(&change, run, func(a moea.Aside) bool { return MadeBy(run, a, present) })
	default:
		// The change may well be the mend for the failures that the run ended in.
		for _, s := range slices.Backward(run.Solutions) {
			if !s.Status.Failure() || s.Operator == moea.ImportedOperator {
				break
			}
			change.Reopen = append(change.Reopen, s.Trial)
		}
		restore(&change, run, func(a moea.Aside) bool {
			straddled := decision == Same && a.Simulator == "" && slices.ContainsFunc(run.Pending, func(t moea.Trial) bool { return t.ID == a.ID })
			return straddled || MadeBy(run, a, present)
		})
	}
	return change, nil
}

// MadeBy reports whether a record that is set aside is a result of the given simulator, kept apart only for that.
func MadeBy(run runfile.Run, a moea.Aside, simulator Fingerprint) bool {
	maker, known := Parse(run.Simulators[a.Simulator])
	return apart(a) && known && len(simulator.ChangesFrom(maker)) == 0
}

func apart(a moea.Aside) bool {
	return (a.Reason == moea.Superseded || a.Reason == moea.Foreign) && a.X != nil
}

// restore brings back the results that were kept apart for their simulator, if they are wanted.
func restore(change *runfile.Amendment, run runfile.Run, wanted func(moea.Aside) bool) {
	latest := map[int]moea.Aside{}
	for _, a := range run.Aside {
		latest[a.ID] = a
	}
	for _, s := range run.Solutions {
		delete(latest, s.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		if a := latest[id]; apart(a) && wanted(a) {
			change.Restore, change.Record = append(change.Restore, id), append(change.Record, a.Solution)
		}
	}
}

// Earlier returns a related run for each simulator that a run has had before, and how many calls they took.
func Earlier(run runfile.Run, problem moea.Problem) (past []paretogen.PastRun, calls int) {
	var order []string
	archives := map[string]*moea.Archive{}
	for _, a := range run.Aside {
		if a.Reason != moea.Superseded {
			continue
		}
		if calls++; archives[a.Simulator] == nil {
			archives[a.Simulator], _ = moea.NewArchive(run.Problem) // the file's problem is valid
			order = append(order, a.Simulator)
		}
		_ = archives[a.Simulator].Add(a.Solution) // one that no longer fits the problem guides nothing
	}
	for _, hash := range order {
		earlier := paretogen.PastRun{Name: fmt.Sprintf("simulator-%.6s", hash), Archive: archives[hash]}
		if earlier.Validate(problem) == nil {
			past = append(past, earlier)
		}
	}
	return past, calls
}

// Bind returns a guard whose results go into an open run file. They are marked as the
// run's simulator's if that is the watched one, and otherwise with a hash of their own.
func Bind(store *runfile.File, run runfile.Run, watch *Watch, evaluator moea.Evaluator) (Guard, error) {
	hash, described := Of(run)
	watch.Learn(described)
	known := hash != "" && len(watch.Fingerprint().ChangesFrom(described)) == 0
	if !known {
		described = watch.Fingerprint()
		hash = described.Hash()
	}
	g := Guard{
		Evaluator: evaluator, Watch: watch,
		Mark:      func() string { return hash },
		Learned:   func() error { return store.NoteSimulator(hash, described.Knowing(watch.Fingerprint()).String()) },
		Straddled: func(s moea.Solution) error { return store.RecordAside(moea.Aside{Solution: s, Reason: moea.Foreign}) },
	}
	if known {
		return g, nil
	}
	return g, g.Learned()
}
