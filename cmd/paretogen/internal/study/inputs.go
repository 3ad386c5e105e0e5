package study

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

const inputsExample = `{half: "length / 2"}`

// readInputs checks the formulas only against a sound problem, with its rules.
func (s *Study) readInputs(top *section) {
	given := optionalValues(top.get("inputs"), inputsExample)
	for _, v := range given {
		name := v.field
		v.field = fmt.Sprintf("input %.60q", name)
		if !v.given() {
			v.refuse("give a formula, in quotes if it holds a comma, as in %s", inputsExample)
		} else if v.node.Kind == yaml.SequenceNode {
			v.refuse("put constant values under `data`, and give their name here")
			continue
		}
		s.simulator.Inputs = append(s.simulator.Inputs, simulator.Input{Name: name, Formula: v.formulaText("length / 2")})
	}
	if len(top.report.faults) > 0 {
		return
	}
	var err error
	s.inputData, err = s.simulator.CheckInputs(s.Problem)
	if fault, found := errors.AsType[*moea.ProblemError](err); found {
		given[fault.Index].fault("%v", fault)
	}
}

// InputLines returns the function that writes a trial's input line, or nil if the study has no inputs.
func (s *Study) InputLines() (func(moea.Trial) ([]byte, error), error) {
	if len(s.simulator.Inputs) == 0 {
		return nil, nil
	}
	return simulator.Config{Inputs: s.simulator.Inputs, Seed: s.Options.Seed}.Lines(s.Problem)
}

// addInputs adds the inputs, and the data that they read, to a simulator's settings.
func (s *Study) addInputs(settings map[string]string) {
	for _, in := range s.simulator.Inputs {
		settings["the input "+in.Name] = in.Formula
	}
	for _, name := range s.inputData {
		settings["the data "+name] = fmt.Sprint(s.Problem.Data[name])
	}
}
