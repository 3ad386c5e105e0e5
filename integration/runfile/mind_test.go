package runfile_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A mind is a study that its owner keeps changing.
type mind struct {
	variables   []moea.Variable
	roles       map[string]int // by output: none, minimised, maximised, a target, or limited
	conditional bool
	formula     bool
}

var mindOutputs = []string{"f", "g", "h", "k"}

func (m *mind) change(rng *rand.Rand) {
	low := float64(rng.IntN(6)) / 8
	switch rng.IntN(8) {
	case 0:
		m.variables[0] = moea.Real("a", low, low+float64(rng.IntN(3))/4) // narrowed, widened or fixed
	case 1:
		m.variables[1] = moea.Catalogue("b", lists.Some([]float64{1, 2, 4, 7}, 1+rng.IntN(4), rng)...)
	case 2:
		m.variables[2] = moea.Choice("c", append(lists.Some([]string{"p", "r"}, rng.IntN(3), rng), "q")...)
	case 3:
		m.conditional = !m.conditional
	case 4:
		m.formula = !m.formula
	case 5:
		m.variables = append(m.variables[:5], moea.Variable{Name: "added", Min: low, Max: 1, Was: new(0.5)})
	default:
		m.roles[mindOutputs[1+rng.IntN(3)]] = rng.IntN(5)
	}
}

func (m *mind) problem(t *testing.T) moea.Problem {
	p := moea.Problem{Variables: slices.Clone(m.variables)}
	for _, name := range mindOutputs {
		if role := m.roles[name]; role == 4 {
			p.Constraints = append(p.Constraints, moea.AtMost(name, 3))
		} else if role > 0 {
			p.Objectives = append(p.Objectives, []moea.Objective{moea.Minimize(name), moea.Maximize(name), moea.Target(name, 1)}[role-1])
		}
	}
	if m.conditional {
		if err := formula.SetWhen(p.Variables, map[string]string{"d": `c == "q"`}); err != nil {
			t.Fatal(err)
		}
	}
	if m.formula {
		cost, err := formula.ScopeOf(p).Output("cost", "2 * f + b")
		if err != nil {
			t.Fatal(err)
		}
		p.Objectives, p.Formulas = append(p.Objectives, moea.Minimize("cost")), []moea.Formula{cost}
	}
	return p
}

// A bench is a simulator that keeps its own record of what it was given and what it measured.
type bench struct {
	problem moea.Problem
	calls   []map[string]any
	ids     []int
}

func (b *bench) Evaluate(_ context.Context, trial moea.Trial) (outcome moea.Outcome, err error) {
	call := map[string]any{}
	for j, value := range b.problem.Values(trial.X) {
		if value != nil {
			call[b.problem.Variables[j].Name] = fmt.Sprint(value)
		}
	}
	b.calls, b.ids = append(b.calls, call), append(b.ids, trial.ID)
	if trial.ID%11 == 0 {
		return outcome, errors.New("no mesh")
	}
	x := trial.X
	values := map[string]float64{"f": x[0] + x[4], "g": x[1] - x[0], "h": x[1] * x[4], "k": 4 * x[0] * x[4]}
	if trial.ID%5 == 0 {
		delete(values, "h")
	}
	outcome.Extra = map[string]json.RawMessage{}
	for name, value := range values {
		if call[name] = fmt.Sprint(value); !slices.Contains(b.problem.OutputNames(), name) {
			outcome.Extra[name], _ = json.Marshal(value)
		}
	}
	outcome.F, outcome.G = b.problem.Arrange(values)
	return outcome, nil
}

// stored returns all that a run holds of an evaluation, wherever it keeps it.
func stored(p moea.Problem, s moea.Solution) map[string]any {
	all := map[string]any{}
	for name, text := range s.Extra {
		var value any
		if json.Unmarshal(text, &value) == nil && value != nil {
			all[name] = fmt.Sprint(value)
		}
	}
	for j, value := range p.Values(s.X) {
		if value != nil {
			all[p.Variables[j].Name] = fmt.Sprint(value)
		}
	}
	for name, value := range p.Measurements(s.Outcome) {
		all[name] = fmt.Sprint(value)
	}
	return all
}

func TestNoChangeOfMindLosesRepeatsOrRenumbersAnEvaluation(t *testing.T) {
	for seed := range uint64(12) {
		rng, path, b := moea.NewRNG(seed, 0), filepath.Join(t.TempDir(), "run.db"), &bench{}
		m := &mind{roles: map[string]int{"f": 1, "g": 1}, variables: []moea.Variable{
			moea.Real("a", 0, 1), moea.Catalogue("b", 1, 2, 4, 7), moea.Choice("c", "p", "q", "r"), {Name: "d", Max: 2, Was: new(0.25)}, moea.Real("e", 0, 1),
		}}
		for budget := 9; budget < 36; budget += 3 {
			b.problem = m.problem(t)
			file, err := runfile.Open(path, b.problem, seed)
			if err != nil {
				t.Fatalf("seed %d, %v: %v", seed, b.problem.Clauses(), err)
			}
			result, err := paretogen.Optimize(t.Context(), b.problem, b, paretogen.Options{Budget: budget, Seed: seed, Store: file})
			run, unread := runfile.Read(path)
			if err := errors.Join(err, file.Close(), unread); err != nil || len(result.Notes) > 0 {
				t.Fatalf("seed %d, %v: %v, %v", seed, b.problem.Clauses(), err, result.Notes)
			}
			if run, _ = runfile.Read(path); len(run.Solutions) != budget || len(b.calls) != budget {
				t.Fatalf("seed %d: %d evaluations and %d calls for a budget of %d", seed, len(run.Solutions), len(b.calls), budget)
			}
			designs := map[string]bool{}
			for h, s := range run.Solutions {
				got, want := stored(run.Problem, s), b.calls[h]
				maps.DeleteFunc(got, func(name string, value any) bool {
					return want[name] == nil && (name == "added" && value == "0.5" || name == "d" && value == "0.25")
				})
				design := fmt.Sprint(want["a"], want["b"], want["c"], want["d"], want["e"], want["added"])
				if s.ID != b.ids[h] || s.ID != h+1 || !reflect.DeepEqual(got, want) || designs[design] {
					t.Fatalf("seed %d: call %d was\n%v, and is stored as %d,\n%v (repeated: %t)", seed, b.ids[h], want, s.ID, got, designs[design])
				}
				complete := want["f"] != nil && (want["h"] != nil || m.roles["h"] == 0)
				complete = complete && (want["d"] == nil || !m.conditional || want["c"] == "q")
				if designs[design] = true; complete != (s.Status == moea.OK) {
					t.Fatalf("seed %d: evaluation %d has the status %s: %v", seed, s.ID, s.Status, want)
				}
			}
			for _, s := range result.Front() {
				if err := b.problem.Check(s.X); err != nil || m.formula && math.Abs(s.F[len(s.F)-1]-2*s.F[0]-s.X[1]) > 1e-12 {
					t.Fatalf("seed %d: the front holds %v: %v", seed, s, err)
				}
			}
			m.change(rng)
			m.change(rng)
		}
	}
}
