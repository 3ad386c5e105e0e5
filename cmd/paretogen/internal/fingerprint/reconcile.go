package fingerprint

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// A Decision is what the user says of the simulator.
type Decision string

// The decisions. The zero value is none.
const (
	Same    Decision = "same"
	Changed Decision = "changed"
)

// Decisions returns the decisions as the user types them.
func Decisions() []string { return []string{string(Same), string(Changed)} }

// ParseDecision reads a decision as the user types it.
func ParseDecision(text string) (Decision, error) {
	if !slices.Contains(Decisions(), text) {
		return "", errors.New(suggest.Fix(text, Decisions()))
	}
	return Decision(text), nil
}

// An Opening is the occasion on which a run file meets a simulator.
type Opening struct {
	Path  string
	Watch *Watch
	Said  Statement
	// Elsewhere says that the simulator's files are on other machines only.
	Elsewhere bool
	Note      func(format string, args ...any)
}

// A Statement is what the user says of the simulator in one command.
type Statement struct {
	Decision Decision
	// Budget, if set, is that of a run. With it, the same command again resumes, and declares no second change.
	Budget int
}

// Repeats reports whether the statement is the one by which a run got its simulator.
func (s Statement) Repeats(stored Simulator) bool {
	return s.Decision == Changed && s.Budget > 0 && s.Budget == stored.Declared
}

// A ChangedError refuses to add the results of one simulator to those of another.
type ChangedError struct {
	Parts   []string
	Results int
}

func (e *ChangedError) Error() string {
	return fmt.Sprintf("the simulator has changed, in %s", strings.Join(e.Parts[:min(len(e.Parts), 8)], " and "))
}

// results counts those that stand for the run's simulator, or would if their retraction were undone.
// proven says that some simulator has given the run a result, as opposed to its being imported.
func results(run runfile.Run) (count int, proven bool) {
	note := func(s moea.Solution) {
		if !s.Status.Failure() {
			count++
			proven = proven || s.Origin != record.Imported
		}
	}
	for _, s := range run.Solutions {
		note(s)
	}
	for _, a := range run.Aside {
		proven = proven || a.Reason == moea.Superseded
		if a.Reason == moea.Retracted && run.OfItsSimulator(a.Solution) {
			note(a.Solution)
		}
	}
	return count, proven
}

// Check returns an error if a run has results of a simulator other than the present one.
// One that has never given a result may still be mended.
func Check(run runfile.Run, present Fingerprint) *ChangedError {
	_, stored := Of(run)
	count, proven := results(run)
	if stored.unknown() || present.unknown() || stored.was(present) || count == 0 || !proven {
		return nil
	}
	return &ChangedError{Parts: present.ChangesFrom(stored.Fingerprint), Results: count}
}

// Prepare amends a run that is about to be opened, and returns it as it then is.
// One that does not exist is created, if there is a simulator to note.
func Prepare(path string, fresh moea.Definition, plan func(runfile.Run) (runfile.Amendment, error)) (run runfile.Run, err error) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		if change, err := plan(run); err != nil || change.Simulator == "" {
			return run, err
		}
		file, err := runfile.Open(path, fresh.Problem, fresh.Seed)
		if err == nil {
			err = file.Close()
		}
		if err != nil {
			return run, err
		}
	}
	if err := runfile.Amend(path, plan); err != nil {
		return run, err
	}
	return runfile.Read(path)
}

// Reconcile returns the amendment after which a run's results all stand for the present simulator.
// That may be unknown, as when a person evaluates, and is then taken for the run's.
func Reconcile(run runfile.Run, present Fingerprint, said Statement) (runfile.Amendment, error) {
	hash, stored := Of(run)
	if present.unknown() {
		present = stored.Fingerprint
	}
	differs := hash != "" && !stored.unknown() && !stored.was(present)
	count, _ := results(run)
	refusal := Check(run, present)

	var change runfile.Amendment
	var next Simulator
	switch {
	case said.Decision == Changed && count > 0 && (differs || !said.Repeats(stored)):
		change, next = supersede(run, present, differs)
	case refusal != nil && said.Decision == "":
		return change, refusal
	case hash == "" && present.unknown():
		return change, nil
	case hash == "":
		change.Simulator, next = identify(run, present)
	default:
		next = stored.as(present, refusal != nil || !differs)
		if differs {
			change = mend(run, present, said.Decision)
		}
	}
	switch {
	case said.Budget > 0 && said.Decision == Changed:
		next.Declared = said.Budget
	case said.Budget > 0:
		next.Declared = 0
	}
	if own := cmp.Or(change.Simulator, hash); next.String() != run.Simulators[own] {
		change.Simulators = map[string]string{own: next.String()}
	}
	return change, nil
}

// supersede sets every result aside, whatever way it came, and brings back those of the present simulator.
// If no fingerprint shows the change, then none shows which earlier results still hold.
func supersede(run runfile.Run, present Fingerprint, shown bool) (change runfile.Amendment, next Simulator) {
	for _, s := range run.Solutions {
		change.SetAside = append(change.SetAside, moea.Aside{Solution: s, Reason: moea.Superseded})
	}
	if !shown {
		_, stored := Of(run)
		next = Simulator{Fingerprint: present, Edition: stored.Edition + 1}
		change.Simulator = freshHash(run, next)
		return change, next
	}
	restore(&change, MadeBy(run, present))
	change.Simulator, next = identify(run, present)
	return change, next.as(present, true)
}

// mend goes on with an edited simulator as if it were the same.
func mend(run runfile.Run, present Fingerprint, decision Decision) (change runfile.Amendment) {
	// The edit may well be the mend for the failures that the run ended in.
	for _, s := range slices.Backward(run.Solutions) {
		if !s.Status.Failure() || s.Origin == record.Imported {
			break
		}
		change.Reopen = append(change.Reopen, s.Trial)
	}
	restore(&change, MadeBy(run, present))
	if decision == Same {
		restore(&change, slices.DeleteFunc(apart(run), func(a moea.Aside) bool {
			return a.Simulator != "" || !slices.ContainsFunc(run.Pending, func(t moea.Trial) bool { return t.ID == a.ID })
		}))
	}
	return change
}

func restore(change *runfile.Amendment, results []moea.Aside) {
	for _, a := range results {
		change.Restore = append(change.Restore, a.ID)
		change.Record = append(change.Record, a.Solution)
	}
}

// Earlier returns a related run for each simulator that a run has had before.
func Earlier(run runfile.Run, problem moea.Problem) (past []paretogen.PastRun) {
	var order []string
	archives := map[string]*moea.Archive{}
	for _, a := range run.Aside {
		if a.Reason != moea.Superseded {
			continue
		}
		if archives[a.Simulator] == nil {
			archives[a.Simulator], _ = moea.NewArchive(run.Problem) // the file's problem is valid
			order = append(order, a.Simulator)
		}
		_ = archives[a.Simulator].Add(a.Solution) // one that no longer fits the problem guides nothing
	}
	for _, hash := range order {
		earlier := paretogen.PastRun{Name: fmt.Sprintf("simulator-%.6s", cmp.Or(hash, "first")), Archive: archives[hash]}
		if earlier.Validate(problem) == nil {
			past = append(past, earlier)
		}
	}
	return past
}

// Spent returns what the calls of earlier simulators, among records that are set aside, take from a budget. Their cost is rounded up.
func Spent(aside []moea.Aside) int {
	var calls status.Tally
	for _, a := range aside {
		if a.Reason == moea.Superseded {
			calls.Add(a.Solution)
		}
	}
	return int(math.Ceil(calls.Cost))
}
