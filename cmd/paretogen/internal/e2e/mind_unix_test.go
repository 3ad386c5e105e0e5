//go:build unix

package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// A restless user keeps changing a study and its simulator, and always tells the truth about the latter.
// The simulator adds 10 times its version to f2, so every result shows which one made it.
type restless struct {
	folder
	rng *rand.Rand
	// The version is the sum of a part in a helper script, and one in a data file that no fingerprint has.
	seen, unseen int
	comments     [3]int // in each version of the helper
	lowest       float64
	goal         string
	known        string // the rows of start_from
	budget       int
	// made lists the version of each result that has counted, by ID.
	made map[string]int
}

func (u *restless) version() int { return u.seen + 3*u.unseen }

func (u *restless) save() {
	u.write("helper.sh", fmt.Sprintf("offset=$((10 * (%d + 3 * $(cat unseen.txt))))\n%s", u.seen, strings.Repeat("#\n", u.comments[u.seen])))
	u.write("unseen.txt", strconv.Itoa(u.unseen))
	u.write("known.csv", "a,b,f1,f2\n"+u.known)
	u.write("study.yaml", fmt.Sprintf(`variables: [{name: a, min: %v, max: 1}, {name: b, min: 0, max: 1}]
objectives: [{name: f1, goal: %s}, {name: f2, goal: min}]
evaluate: {command: [sh, sim.sh]}
start_from: known.csv
budget: %d
`, u.lowest, u.goal, u.budget)+plainSearch)
}

func (u *restless) run(flags ...string) {
	u.budget += 4 // more than undoing and telling can add to the calls
	u.save()
	u.succeeds(append([]string{"run", "study.yaml"}, flags...)...)
}

func (u *restless) row() string {
	a := 0.5 + u.rng.Float64()/2
	return fmt.Sprintf("%v,0.3,%v,%v\n", a, a, 1-math.Sqrt(a)+10*float64(u.version()))
}

// tries runs a command that may be refused.
func (u *restless) tries(args ...string) {
	_ = u.start(args...).cmd.Wait()
}

func (u *restless) act() string {
	rows := records(u.history())
	some := rows[u.rng.IntN(len(rows))]["id"]
	switch u.rng.IntN(9) {
	case 0:
		u.seen = (u.seen + 1 + u.rng.IntN(2)) % 3
		u.save()
		u.tries("run", "study.yaml", "--budget", strconv.Itoa(u.budget+2))
		u.tries("query", "study.db", "--best", "f2", "--study", "study.yaml", "--verify")
		u.run("--simulator", "changed")
		return "edit the helper"
	case 1:
		u.unseen++
		u.run("--simulator", "changed")
		return "edit the data"
	case 2:
		u.comments[u.seen]++
		u.run("--simulator", "same")
		return "add a comment"
	case 3:
		u.succeeds("retract", "study.db", some)
		return "retract " + some
	case 4:
		for _, r := range rows {
			if r["status"] == "retracted" || r["id"] == some {
				u.tries("retract", "--undo", "study.db", r["id"])
			}
		}
		return "undo"
	case 5:
		u.budget++
		u.save()
		told := "id,a,b,f1,f2\n," + u.row()
		for _, r := range records(u.succeeds("suggest", "study.yaml", "-n", "1", "--format", "csv").stdout) {
			told += r["id"] + "," + u.row()
		}
		u.write("told.csv", told)
		u.succeeds("tell", "study.db", "told.csv")
		return "tell"
	case 6:
		u.known += u.row()
		u.run()
		return "import"
	default:
		u.lowest = float64(u.rng.IntN(3)) / 5
		u.goal = []string{"min", "max"}[u.rng.IntN(2)]
		u.run()
		return "change the problem"
	}
}

// check holds that exactly the present simulator's results count, apart from the retracted ones, and that none is lost.
func (u *restless) check(steps []string) {
	listed := map[string]bool{}
	for _, r := range records(u.history()) {
		version := int(r.number("f2") / 10)
		earlier, known := u.made[r["id"]]
		if known && earlier != version || listed[r["id"]] {
			u.Fatalf("after %q, the id of %v is used twice", steps, r)
		}
		u.made[r["id"]] = version
		listed[r["id"]] = true
		if r["status"] != "retracted" && (r["status"] == "ok") != (version == u.version()) {
			u.Fatalf("after %q, the simulator is %d, and the run has %v", steps, u.version(), r)
		}
	}
	u.equal("results listed", len(listed), len(u.made))
	for _, r := range records(u.succeeds("export", "study.db", "--front", "--format", "csv").stdout) {
		u.equal("the simulator on the front", int(r.number("f2")/10), u.version())
	}
}

func TestNoChangeOfMindPutsTwoSimulatorsOnOneFront(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		u := &restless{folder: newFolder(t), rng: rand.New(rand.NewPCG(seed, 0)), goal: "min", made: map[string]int{}}
		u.write("sim.sh", strings.Replace(bowlScript(". ./helper.sh", 77), "77", `'$offset'`, 1))
		u.known = u.row()
		u.run()
		var steps []string
		for range 14 {
			steps = append(steps, u.act())
			u.check(steps)
		}
	}
}
