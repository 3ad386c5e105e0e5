// Package sampler searches for a program that states no problem, as an Optuna script does. Such a program
// asks for each parameter while a trial runs, so the problem is found from its trials, and changes with them.
package sampler

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A Study is what is known before any trial.
type Study struct {
	Name       string      `json:"name"`
	Objectives []Objective `json:"objectives"`
	Seed       uint64      `json:"seed"`
	// Initial is the number of trials before the models are used. 0 suits it to the problem.
	Initial int  `json:"initial"`
	Noisy   bool `json:"noisy"`
}

// An Objective is one of a study's directions.
type Objective struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize"`
}

// A State says how far a trial is.
type State string

// The states of a trial. One that was pruned has failed.
const (
	Running  State = "running"
	Complete State = "complete"
	Failed   State = "failed"
)

// A Trial is what the program has asked for in one call, and what came of it. Unless it is complete, it may have stopped asking early.
type Trial struct {
	Number     int         `json:"number"`
	State      State       `json:"state"`
	Parameters []Parameter `json:"parameters"`
	// Values has an entry for each objective, and a constraint holds if it is at most 0. nil stands for a number that is not finite.
	Values      []*float64 `json:"values"`
	Constraints []*float64 `json:"constraints"`
	Error       string     `json:"error"`
	// Extra holds the other things that the program has noted.
	Extra   map[string]json.RawMessage `json:"extra"`
	Seconds float64                    `json:"seconds"`
}

func (t *Trial) parameter(name string) *Parameter {
	for i := range t.Parameters {
		if t.Parameters[i].Name == name {
			return &t.Parameters[i]
		}
	}
	return nil
}

// A Parameter is a value, which is a number or the text of a choice, and the range that it was asked from.
type Parameter struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	Range
	// Imposed says that the program took the rest of a proposal, but set this value itself. Only a trial that has ended says so.
	Imposed bool `json:"imposed"`
}

// A Range is either some choices or some numbers.
type Range struct {
	Choices []string `json:"choices"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Step    float64  `json:"step"`
	Log     bool     `json:"log"`
	Whole   bool     `json:"whole"`
}

func (r Range) equal(other Range) bool {
	return slices.Equal(r.Choices, other.Choices) &&
		r.Min == other.Min && r.Max == other.Max && r.Step == other.Step && r.Log == other.Log && r.Whole == other.Whole
}

// with returns the least range that holds both. Choices are not joined: the other's count.
func (r Range) with(other Range) Range {
	if r.Choices != nil || other.Choices != nil {
		return other
	}
	both := Range{Min: min(r.Min, other.Min), Max: max(r.Max, other.Max), Log: r.Log && other.Log, Whole: r.Whole && other.Whole}
	if r.Step > 0 && r.Step == other.Step && math.Abs(math.Remainder(r.Min-other.Min, r.Step)) < 1e-9*r.Step {
		both.Step = r.Step
	}
	return both
}

// only returns the range that has just one value.
func (r Range) only(value any) Range {
	if number, is := value.(float64); is {
		return Range{Min: number, Max: number, Whole: r.Whole}
	}
	return Range{Choices: []string{fmt.Sprint(value)}}
}

func (r Range) variable(name string) moea.Variable {
	const maxExactInteger = 1 << 53
	if r.Choices != nil {
		return moea.Choice(name, r.Choices...)
	}
	v := moea.Variable{Name: name, Min: r.Min, Max: r.Max, Step: r.Step, Log: r.Log}
	switch {
	case !r.Whole:
	case max(-r.Min, r.Max) > maxExactInteger:
		v.Step = 0 // the program rounds
	case r.Step == 1:
		v.Kind, v.Step = moea.Integer, 0
	default:
		v.Kind = moea.Integer
	}
	return v
}
