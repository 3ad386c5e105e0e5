package lab_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A bench is one study at a lab.
type bench struct {
	*testing.T
	path    string
	problem moea.Problem
	options paretogen.Options
}

func newBench(t *testing.T) *bench {
	return &bench{t, filepath.Join(t.TempDir(), "run.db"), moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1), {Name: "y", Max: 10, Step: 0.5}},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Maximize("gain")},
	}, paretogen.Options{Seed: 1, Algorithm: paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true, Population: 4}}}
}

func (b *bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) equal(got any, want string) {
	b.Helper()
	if fmt.Sprint(got) != want {
		b.Errorf("got %v, want %s", got, want)
	}
}

func (b *bench) suggest(n int) []moea.Trial {
	b.Helper()
	round, err := lab.Suggest(b.Context(), b.path, b.problem, b.options, n)
	b.check(err)
	return round.Trials
}

// tell returns each result's ID and effect.
func (b *bench) tell(replace bool, results ...lab.Result) (summary []string) {
	b.Helper()
	receipts, err := lab.Tell(b.path, results, replace)
	b.check(err)
	for _, r := range receipts {
		summary = append(summary, fmt.Sprint(r.ID, []string{"recorded", "replaced", "known", "aside"}[r.Effect]))
	}
	return summary
}

// refuses checks that the last of the results is blamed, and that not a byte changes.
func (b *bench) refuses(cause string, results ...lab.Result) {
	b.Helper()
	before, err := os.ReadFile(b.path)
	b.check(err)
	_, err = lab.Tell(b.path, results, false)
	if fault, ok := errors.AsType[*lab.ResultError](err); !ok || fault.Index != len(results)-1 || !strings.Contains(err.Error(), cause) {
		b.Errorf("got %v, want an error with %q", err, cause)
	}
	if after, _ := os.ReadFile(b.path); !bytes.Equal(before, after) {
		b.Error("the file changed")
	}
}

func (b *bench) run() runfile.Run {
	b.Helper()
	run, err := runfile.Read(b.path)
	b.check(err)
	return run
}

func (b *bench) retract(ids ...int) {
	b.Helper()
	_, err := lab.Retract(b.path, ids...)
	b.check(err)
}

func result(id int, x []float64, f ...float64) lab.Result {
	return lab.Result{ID: id, X: x, Outcome: moea.Outcome{F: f}}
}

func ids(trials []moea.Trial) (list []int) {
	for _, t := range trials {
		list = append(list, t.ID)
	}
	return list
}

func TestPendingDesignsAreNeitherLostNorDoubled(t *testing.T) {
	b := newBench(t)
	first := b.suggest(3)
	b.equal(b.suggest(3), fmt.Sprint(first))
	b.equal(b.suggest(1), fmt.Sprint(first[:1]))
	b.tell(false, result(2, nil, 1, 1))
	next := b.suggest(4)
	b.equal(ids(next), "[1 3 4 5]")
	b.equal(next[1], fmt.Sprint(first[2]))

	b.retract(5)
	again := b.suggest(4)
	if b.equal(ids(again), "[1 3 4 6]"); slices.Equal(again[3].X, next[3].X) {
		t.Error("the withdrawn design is back")
	}
	b.check(lab.Restore(b.path, 5))
	b.equal(ids(b.run().Pending), "[1 3 4 5 6]")
}

func TestAChangedStudyCannotDropPendingDesigns(t *testing.T) {
	b := newBench(t)
	b.suggest(3)
	b.problem.Variables[0].Name = "z"
	if _, err := lab.Suggest(t.Context(), b.path, b.problem, b.options, 3); err == nil || len(b.run().Pending) != 3 {
		t.Errorf("got %v, with %d pending", err, len(b.run().Pending))
	}
}

func TestANewMixtureWithdrawsPendingDesigns(t *testing.T) {
	b := newBench(t)
	first := b.suggest(3)
	b.problem.Mixtures = []moea.Mixture{{Of: []string{"x", "y"}, Total: 5.25}}
	round, err := lab.Suggest(t.Context(), b.path, b.problem, b.options, 2)
	b.check(err)
	if b.equal(ids(round.Trials), "[4 5]"); len(round.Notes) < 3 || !strings.Contains(round.Notes[2].Message, "withdrew the pending design 3") {
		t.Errorf("got the notes %v", round.Notes)
	}
	b.equal(b.tell(false, result(2, nil, 1, 1)), "[2recorded]")
	b.equal(b.run().Solutions[0].X, fmt.Sprint(first[1].X))
}

func TestAForbiddenPendingDesignKeepsItsID(t *testing.T) {
	b := newBench(t)
	b.suggest(3)
	b.problem.Mixtures = []moea.Mixture{{Of: []string{"x", "y"}, Total: 5.25}}
	file, err := runfile.Open(b.path, b.problem, 1)
	b.check(err)
	defer file.Close()
	b.options.Store = file
	engine, err := paretogen.NewEngine(b.problem, b.options)
	b.check(err)
	trials, err := engine.Ask(t.Context(), 1)
	b.check(err)
	b.equal(ids(trials), "[4]")
}

func TestEachRoundIsBredFromAllResults(t *testing.T) {
	b := newBench(t)
	var seen []int
	b.options.Algorithm.Operators = []string{"spy"}
	b.options.Algorithm.Custom = map[string]moea.Operator{"spy": moea.OperatorFunc(func(g *moea.Generation, _ []moea.Member, n int) (all []moea.Candidate, _ error) {
		seen = append(seen, len(g.Archive.Points()))
		for _, u := range g.Space.LatinHypercube(n, g.RNG) {
			all = append(all, moea.Candidate{U: u})
		}
		return all, nil
	})}
	for range 5 {
		for _, trial := range b.suggest(2) {
			b.tell(false, result(trial.ID, nil, trial.X...))
		}
	}
	b.equal(seen, "[4 6 8]")
}

func TestTell(t *testing.T) {
	b := newBench(t)
	trials := b.suggest(4)
	var cut float64
	_, err := fmt.Sscan(fmt.Sprintf("%.8g", trials[0].X[0]), &cut)
	b.check(err)
	week := []lab.Result{
		result(0, []float64{0.5, 5}, 9, 9),              // not suggested
		result(0, trials[3].X, 4, 4),                    // its id is lost
		result(2, []float64{0.25, 1.2}, 0, 99),          // altered, and off the steps
		result(1, []float64{cut, trials[0].X[1]}, 1, 1), // cut by a spreadsheet
		{ID: 3, X: []float64{0.5, 11}, Failure: "spilt"},
	}
	b.equal(b.tell(false, week...), "[5recorded 4recorded 2recorded 1recorded 3recorded]")
	slices.Reverse(week)
	b.equal(b.tell(false, week...), "[3known 1known 2known 4known 5known]")
	run := b.run()
	archive, err := moea.NewArchive(run.Problem, run.Solutions...)
	b.check(err)
	b.equal([]any{len(run.Pending), run.Solutions[1].X, run.Solutions[2].Status, len(archive.Front())}, "[0 [0.25 1.2] failed 3]")
	b.equal(run.Solutions[0].Trial, fmt.Sprint(trials[0]))

	fresh := result(0, []float64{0.1, 1}, 2, 2)
	b.refuses("gain is 2 here and 1 there", fresh, result(1, nil, 1, 2))
	b.refuses("another result for the id 5", fresh, result(0, []float64{0.5, 5}, 9, 8))
	b.refuses("no design with the id 77", fresh, result(77, nil, 1, 2))
	b.refuses("comes twice", result(1, nil, 1, 1), result(1, nil, 1, 2))
	b.refuses("too far", fresh, result(0, []float64{500, 1}, 1, 2))

	b.equal(b.tell(true, result(1, nil, 1, 2)), "[1replaced]")
	run = b.run()
	b.equal([]any{run.Solutions[0].F, run.Aside[0].F, run.Aside[0].Reason}, "[[1 2] [1 1] replaced]")
	// Told beside the first result, a second is a repeat.
	b.equal(b.tell(false, result(0, []float64{0.5, 5}, 9, 8), week[4]), "[6recorded 5known]")
}

func TestNoisyRepeatsAreNoConflict(t *testing.T) {
	b := newBench(t)
	b.problem.Noisy = true
	b.suggest(1)
	x := []float64{0.5, 5}
	b.equal(b.tell(false, result(0, x, 1, 1), result(0, x, 1, 1)), "[2recorded 3recorded]")
	b.equal(b.tell(false, result(0, x, 1, 2), result(0, x, 1, 1)), "[4recorded 2known]")
}

func TestRetractedResultsStayAside(t *testing.T) {
	b := newBench(t)
	b.options.Start = []moea.KnownDesign{{X: []float64{0.5, 5}, F: []float64{0, 99}}}
	b.suggest(1)
	b.tell(false, result(2, nil, 3, 3))
	b.retract(1, 2)
	b.equal(b.tell(false, result(2, nil, 3, 3)), "[2aside]")
	b.equal(ids(b.suggest(1)), "[3]")
	b.equal(b.run().Solutions, "[]")
	if _, err := lab.Retract(b.path, 3, 9); err == nil || len(b.run().Pending) != 1 {
		t.Errorf("got %v for an unknown id", err)
	}
	b.check(lab.Restore(b.path, 1))
	run := b.run()
	b.equal([]any{run.Solutions[0].F, len(run.Aside)}, "[[0 99] 1]")
}

func TestAResultAddedToThePastOnesSettlesItsDesign(t *testing.T) {
	b := newBench(t)
	trials := b.suggest(2)
	b.options.Start = []moea.KnownDesign{{X: trials[0].X, F: []float64{1, 2}}}
	b.equal(ids(b.suggest(2)), "[2 3]")
	b.equal(b.tell(false, result(1, nil, 1, 2)), "[1known]")
	b.equal(len(b.run().Solutions), "1")
}
