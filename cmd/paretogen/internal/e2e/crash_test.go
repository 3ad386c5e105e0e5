package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

const textbook = "algorithm: {core: nsga2, population: 8, operators: [sbx], screen: false}\n"

func (p *process) kill() {
	p.Helper()
	must(p.cmd.Process.Kill())
	if _ = p.cmd.Wait(); p.cmd.ProcessState.Success() {
		p.Fatalf("paretogen %q ended before it was killed", p.cmd.Args[1:])
	}
}

// committed returns nothing if the run file is not there yet.
func (f folder) committed() []moea.Solution {
	run, _ := runfile.Read(filepath.Join(f.dir, "study.db"))
	return run.Solutions
}

// timesCalled counts the simulator's calls for each design, as fmt prints its values.
func (f folder) timesCalled() map[string]int {
	counts := map[string]int{}
	for _, line := range f.calls() {
		var design map[string]float64
		must(json.Unmarshal([]byte(line), &design))
		x := make([]float64, zdtVariables)
		for i := range x {
			x[i] = design[fmt.Sprint("x", i+1)]
		}
		counts[fmt.Sprint(x)]++
	}
	return counts
}

// killRepeatedly kills a run at random moments, and returns a budget that finishes it.
func (f folder) killRepeatedly(kills, workers int) (budget string) {
	rng := rand.New(rand.NewPCG(5, 6))
	kept, paid := map[int]string{}, map[string]int{}
	for range kills {
		before := f.timesCalled()
		p := f.start("run", "study.yaml")
		// One kill in five lands around the start, while the file is made or recovered.
		if calls := len(f.calls()) + rng.IntN(5); rng.IntN(5) > 0 {
			f.await("calls", func() bool { return len(f.calls()) > calls })
		}
		time.Sleep(time.Duration(rng.Int64N(int64(40 * time.Millisecond))))
		p.kill()

		called, now := f.timesCalled(), map[int]string{}
		for _, s := range f.committed() {
			if now[s.ID] = fmt.Sprint(s); kept[s.ID] == "" {
				paid[fmt.Sprint(s.X)] = called[fmt.Sprint(s.X)]
			}
		}
		for id, result := range kept {
			f.equal("a committed result", now[id], result)
		}
		kept = now
		inFlight := 0
		for design, times := range called {
			if want, done := paid[design]; done {
				f.equal("calls of a committed design", times, want)
			} else if times > before[design] {
				inFlight++
			}
		}
		if inFlight > workers {
			f.Fatalf("a kill lost %d calls of %d workers", inFlight, workers)
		}
	}
	if len(kept) < kills/2 {
		f.Fatalf("only %d results were committed between %d kills", len(kept), kills)
	}
	return fmt.Sprint(len(kept) + 30)
}

func TestFiftyKillsLoseNothing(t *testing.T) {
	t.Parallel()
	study := func() folder {
		return zdtStudy(t, "costly", "persistent: true, workers: 3", "budget: 100000\n"+textbook)
	}
	killed, unbroken := study(), study()
	budget := killed.killRepeatedly(50, 3)
	killed.succeeds("run", "study.yaml", "--budget", budget)
	unbroken.succeeds("run", "study.yaml", "--budget", budget)
	killed.equal("history", killed.history(), unbroken.history())
	killed.equal("designs tried", len(killed.timesCalled()), budget)
}

func TestKillsLoseNothingOfAnAsyncRun(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "costly", "persistent: true, workers: 3, async: true", "budget: 100000\n"+textbook)
	budget := f.killRepeatedly(12, 3)
	f.succeeds("run", "study.yaml", "--budget", budget)
	f.equal("results", len(f.committed()), budget)
	f.equal("designs tried", len(f.timesCalled()), budget)
}

func TestDamagedRunFileIsNamedAndUntouched(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true", "budget: 8\n"+textbook)
	f.succeeds("run", "study.yaml")
	whole := f.read("study.db")
	for content, cause := range map[string]string{whole[:len(whole)/2]: "damaged or cut short", "mass,stiffness\n1,2\n": "not a paretogen run file"} {
		f.write("study.db", content)
		for _, args := range [][]string{{"run", "study.yaml"}, {"export", "study.db"}} {
			f.contains(f.fails(args...), "study.db", cause)
			f.equal("untouched", f.read("study.db") == content, true)
		}
	}
	f.equal("calls", len(f.calls()), 8)
}

func TestChangedStudyContinuesOrIsRefused(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true, workers: 1", "budget: 10\n"+textbook)
	f.succeeds("run", "study.yaml")
	change := func(old, now string) { f.write("study.yaml", strings.Replace(f.read("study.yaml"), old, now, 1)) }
	for i, edit := range [][2]string{
		{"workers: 1", "workers: 3, async: true"}, {"x2, min: 0, max: 1", "x2, min: 0, max: 2"}, {"[sbx]", "[de, mutation]"},
		{"budget:", "priors: [{name: hunch, beliefs: {x3: {mean: 0.1, sd: 0.1}}}]\nbudget:"},
	} {
		before, budget := f.history(), 20+10*i
		change(edit[0], edit[1])
		f.succeeds("run", "study.yaml", "--budget", fmt.Sprint(budget))
		f.equal("history kept, and calls", []any{strings.HasPrefix(f.history(), before), len(f.calls())}, []any{true, budget})
	}
	change("name: f2", "name: drag")
	f.contains(f.fails("run", "study.yaml", "--budget", "60"), `no result has a number for the output "drag"`)
}

func TestLicenceOutageCostsNothing(t *testing.T) {
	t.Parallel()
	const settings = "budget: 12\n" + textbook
	f, unbroken := zdtStudy(t, "no-licence", "workers: 2", settings+"stop: {outage: 100ms}\n"), zdtStudy(t, "plain", "persistent: true", settings)
	f.contains(f.fails("run", "study.yaml"), "is waiting (temporarily unavailable: no licence)", "still refused", "running again goes on")
	f.equal("results", len(f.committed()), 0)

	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "100ms", "1h", 1))
	p := f.start("run", "study.yaml")
	f.await("the message", func() bool { return strings.Contains(f.read(p.stderrFile), "is waiting") })
	f.write(mendedFile, "")
	p.exits(0)
	unbroken.succeeds("run", "study.yaml")
	f.equal("history", f.history(), unbroken.history())
}

func TestEarlyStopsAreExplained(t *testing.T) {
	t.Parallel()
	for stop, phrases := range map[string][]string{"after: 200ms": {"the time limit is reached", "stop.after"}, "stalled: 8": {"the front has stalled", "stop.stalled"}} {
		out := zdtStudy(t, "costly", "persistent: true, workers: 8", "budget: 100000\nstop: {"+stop+"}\n"+textbook).succeeds("run", "study.yaml")
		newFolder(t).contains(out.stdout+out.stderr, phrases...)
	}
}

func TestLogOfOneEvaluation(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "broken", "", "budget: 1\n")
	f.fails("run", "study.yaml")
	out := f.succeeds("log", "study.db", "1")
	f.equal("lines", slices.Sorted(strings.Lines(out.stdout)), []string{"\\x1b[31mno licence for the solver\n", "checking out a licence\n", "solver 1.0\n"})
	f.contains(out.stderr, "Evaluation 1: failed", "exit status 3")
	f.contains(f.fails("log", "study.db", "2"), "study.db has no evaluation 2")
}
