//go:build unix

package e2e

import "testing"

// failsBeyond fails each design that is new after the 24th call. One that has succeeded does so again.
const failsBeyond = `read -r line
if [ $PARETOGEN_ID -le 24 ]; then echo "$line" >> sound.txt; fi
grep -qF "$line" sound.txt || { echo "no mesh" >&2; exit 1; }
exec <<END
$line
END`

func TestARunThatEndsInAFailingRegionFinishes(t *testing.T) {
	t.Parallel()
	for _, evaluate := range []string{"workers: 8", "workers: 8, async: true", "workers: 1", "workers: 8, retries: 1"} {
		f := bowlStudy(t, failsBeyond, "command: [sh, sim.sh], "+evaluate)
		f.contains(f.succeeds("run", "study.yaml", "--budget", "32").stdout, "the budget is spent", "no mesh")
		calls, history := len(f.calls()), f.history()
		if calls > 34 || calls != len(records(history)) {
			t.Errorf("%s: %d calls, of which %d are recorded", evaluate, calls, len(records(history)))
		}
		f.succeeds("run", "study.yaml", "--budget", "32")
		f.equal(evaluate+": calls and history after a rerun", []any{len(f.calls()), f.history()}, []any{calls, history})
	}
}

func TestALicenceThatRunsOutInTheLastBatchIsStillFound(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, licenceRunsOut, "command: [sh, sim.sh], workers: 8")
	f.contains(f.fails("run", "study.yaml", "--budget", "38"), "The budget is spent, but", "had succeeded before")
	f.write(mendedFile, "")
	f.succeeds("run", "study.yaml", "--budget", "38")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 38})
}
