package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// A bridge lets a study's simulator evaluate the designs of a run, whose problem
// may have another order, other bounds and other types, as when it was learnt from a table.
type bridge struct {
	run   moea.Problem
	study *study.Study
	// variables holds the run's variable for each of the study's.
	variables []int
	// outputs names the study's outputs, and sources holds the one for each of the run's.
	outputs []string
	sources []int
}

func newBridge(run moea.Problem, s *study.Study) (*bridge, error) {
	own, other := results.Names(run), results.Names(s.Problem)
	d, e := len(run.Variables), len(s.Problem.Variables)
	b := &bridge{run: run, study: s, outputs: other[e:]}
	var err error
	if _, err = locate(own[:d], other[:e], "it has no variable"); err != nil {
		return nil, err
	}
	if b.variables, err = locate(other[:e], own[:d], "the run has no variable"); err != nil {
		return nil, err
	}
	b.sources, err = locate(own[d:], b.outputs, "it has no objective or constraint")
	return b, err
}

// locate returns the place of each name among others, in the same spelling if possible.
func locate(names, others []string, complaint string) ([]int, error) {
	places := make([]int, len(names))
	for k, name := range names {
		if places[k] = slices.Index(others, name); places[k] < 0 {
			places[k] = slices.IndexFunc(others, func(other string) bool {
				return sheet.Fold(other) == sheet.Fold(name) && !slices.Contains(names, other)
			})
		}
		if places[k] < 0 {
			if nearest, found := suggest.Nearest(name, others); found && !slices.Contains(names, nearest) {
				return nil, fmt.Errorf("%s %q, but has %q", complaint, name, nearest)
			}
			return nil, fmt.Errorf("%s %q", complaint, name)
		}
	}
	return places, nil
}

// design returns a design of the run as the study has it, if the study allows it.
func (b *bridge) design(x []float64) ([]float64, error) {
	design := make([]float64, len(b.variables))
	for k, v := range b.study.Problem.Variables {
		own := b.run.Variables[b.variables[k]]
		if design[k] = x[b.variables[k]]; v.Ordered() && own.Ordered() {
			continue
		}
		text := fmt.Sprint(own.Value(design[k]))
		if v.Ordered() {
			var err error
			if design[k], err = strconv.ParseFloat(text, 64); err != nil {
				return nil, fmt.Errorf("variable %q: %q is not a number", v.Name, text)
			}
			continue
		}
		at, err := locate([]string{text}, v.Choices, fmt.Sprintf("variable %q has no choice", v.Name))
		if err != nil {
			return nil, err
		}
		design[k] = float64(at[0])
	}
	return design, b.study.Problem.Check(design)
}

// runDesign returns the run's design x with the numbers of the study's form of it, or nil if there is none.
func (b *bridge) runDesign(x, design []float64) []float64 {
	if design == nil {
		return nil
	}
	x = slices.Clone(x)
	for k, v := range b.study.Problem.Variables {
		if j := b.variables[k]; v.Ordered() && b.run.Variables[j].Ordered() {
			x[j] = design[k]
		}
	}
	return x
}

// rounding returns the function that moves a design of the run to the one that the study's templates can hold.
func (b *bridge) rounding() func(x []float64) []float64 {
	round, stages := b.study.Rounding(), b.run.Stages()
	return func(x []float64) []float64 {
		call := staged.Calls(stages, x)[0]
		design, err := b.design(call)
		if err != nil {
			return x // which is refused when it is to be written
		}
		return b.runDesign(call, round(design))[:len(x)]
	}
}

// A bridged evaluator takes and returns the run's vectors.
type bridged struct {
	*bridge
	simulator moea.Evaluator
}

func (b bridged) Evaluate(ctx context.Context, trial moea.Trial) (outcome moea.Outcome, err error) {
	x := trial.X
	if trial.X, err = b.design(x); err == nil {
		outcome, err = b.simulator.Evaluate(ctx, trial)
	}
	outcome.Rounded = b.runDesign(x, outcome.Rounded)
	if err == nil {
		err = b.study.Problem.CheckOutcome(outcome)
	}
	if err != nil {
		return outcome, err
	}
	return b.runOutcome(trial.X, outcome), nil
}

// runOutcome returns the study's outcome of its design x as the run has it.
func (b *bridge) runOutcome(x []float64, outcome moea.Outcome) moea.Outcome {
	values, arrays := slices.Concat(outcome.F, outcome.G), b.study.Problem.Arrays(moea.Solution{Trial: moea.Trial{X: x}, Outcome: outcome})
	own, m := lists.Pick(values, b.sources), len(b.run.Objectives)
	outcome.F, outcome.G, outcome.Arrays = own[:m], own[m:], nil
	used := lists.Pick(b.outputs, b.sources)
	for k, name := range slices.Concat(b.run.ObjectiveNames(), b.run.ConstraintNames()) {
		if array := arrays[used[k]]; array != nil && b.run.Formula(name) == nil {
			if outcome.Arrays == nil {
				outcome.Arrays = map[string][]float64{}
			}
			outcome.Arrays[name] = array
		}
	}
	// Outputs that only the study knows are paid for too.
	for k, name := range b.outputs {
		if slices.Contains(used, name) {
			continue
		}
		if outcome.Extra == nil {
			outcome.Extra = map[string]json.RawMessage{}
		}
		if array := arrays[name]; array != nil {
			record.Outputs(outcome.Extra).SetArray(name, array)
		} else {
			record.Outputs(outcome.Extra).SetNumber(name, values[k])
		}
	}
	return outcome
}
