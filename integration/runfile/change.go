package runfile

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// planUpdate returns the write that gives a file a new problem and seed, nil if
// it has them, or an error if its results would be unusable.
func planUpdate(stored *contents, problem moea.Problem, seed uint64) (func(*sql.Tx) error, error) {
	renamed := stored.Problem
	renamed.Name = problem.Name
	sameSearch := seed == stored.Seed && encodeProblem(withVerdicts(renamed, nil)) == encodeProblem(withVerdicts(problem, nil))
	if sameSearch && problem.Name == stored.Problem.Name {
		return nil, nil
	}
	found := conflicts(stored.Run, problem)
	if len(found) > 0 && stored.hasSuccess() {
		return nil, fmt.Errorf("its results do not fit the changed problem: %s. Undo that to resume, or start a new run in another file", strings.Join(found, "; "))
	}
	return func(tx *sql.Tx) error {
		if len(found) > 0 && len(stored.Solutions)+len(stored.Pending) > 0 {
			if err := setAside(tx); err != nil {
				return err
			}
		}
		if !sameSearch {
			if _, err := tx.Exec(`UPDATE checkpoint SET state = NULL`); err != nil {
				return err
			}
		}
		return writeDefinition(tx, Run{Problem: problem, Seed: seed})
	}, nil
}

// conflicts lists the differences that keep a run's designs and results from serving problem.
func conflicts(run Run, problem moea.Problem) []string {
	found := slices.Concat(
		compareNames("variable", run.Problem.VariableNames(), problem.VariableNames()),
		compareNames("objective", run.Problem.ObjectiveNames(), problem.ObjectiveNames()),
		compareNames("constraint", run.Problem.ConstraintNames(), problem.ConstraintNames()),
	)
	trials := make([]moea.Trial, 0, len(run.Solutions)+len(run.Pending))
	for _, s := range run.Solutions {
		trials = append(trials, s.Trial)
	}
	trials = append(trials, run.Pending...)
	names := problem.VariableNames()
	for i, old := range run.Problem.Variables {
		if j := slices.Index(names, old.Name); j >= 0 {
			if why := compareVariable(old, problem.Variables[j], trials, i); why != "" {
				found = append(found, why)
			}
		}
	}
	return found
}

func compareNames(kind string, old, now []string) []string {
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	removed, added := without(old, now), without(now, old)
	if len(removed) == 1 && len(added) == 1 {
		return []string{fmt.Sprintf("%s %q was renamed or replaced by %q", kind, removed[0], added[0])}
	}
	var found []string
	for _, name := range removed {
		found = append(found, fmt.Sprintf("%s %q was removed", kind, name))
	}
	for _, name := range added {
		found = append(found, fmt.Sprintf("%s %q was added", kind, name))
	}
	return found
}

// compareVariable says why the values in one column of the trials do not fit now, or returns "".
func compareVariable(old, now moea.Variable, trials []moea.Trial, column int) string {
	if old.Kind != now.Kind {
		return fmt.Sprintf("variable %q changed type from %s to %s", old.Name, typeName(old.Kind), typeName(now.Kind))
	}
	for _, t := range trials {
		x := t.X[column]
		if old.Kind == moea.Categorical {
			if choice := old.Choices[int(x)]; !slices.Contains(now.Choices, choice) {
				return fmt.Sprintf("variable %q lost the choice %q, which evaluation %d uses", old.Name, choice, t.ID)
			}
		} else if err := now.Check(x); err != nil && old.Check(x) == nil { // a value that was already outside is no new conflict
			return fmt.Sprintf("evaluation %d is now excluded (%v; it had %s)", t.ID, err, describeRange(old))
		}
	}
	return ""
}

func describeRange(v moea.Variable) string {
	if v.Step > 0 {
		return fmt.Sprintf("min %v, max %v and step %v", v.Min, v.Max, v.Step)
	}
	return fmt.Sprintf("min %v and max %v", v.Min, v.Max)
}
