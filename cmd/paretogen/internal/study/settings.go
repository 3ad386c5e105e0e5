package study

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
)

const commandExample = "[python3, sim.py]"

func (s *Study) readSimulator(top, evaluate *section) {
	if !top.need("evaluate", "say how to run the simulator: `evaluate: {command: "+commandExample+"}`").given() {
		return
	}
	command := evaluate.need("command", "give the simulator's program and arguments, such as "+commandExample)
	s.commandLine = command.line
	s.simulator.Dir = filepath.Dir(s.path)
	s.simulator.Persistent = evaluate.get("persistent").flag()
	s.simulator.SendIDs = evaluate.get("send_ids").flag()
	s.version = evaluate.get("version").text()
	s.readWorkdir(evaluate)
	if command.given() && strings.Contains(command.node.Value, " <") {
		command.refuse("no shell reads it, so list the program and each argument, and name the file after < as `stdin` under evaluate")
		return
	}
	s.simulator.Command = command.command(commandExample)
}

// command returns a program and its arguments.
func (v value) command(example string) []string {
	if !v.given() || v.node.Kind != yaml.ScalarNode {
		return v.texts(example)
	}
	// Splitting a string would be a guess about quotes and about paths with spaces.
	switch words := strings.Fields(v.node.Value); {
	case len(words) == 1:
		return words
	case len(words) == 0 || strings.ContainsAny(v.node.Value, "\"'\\,[]{}|<>&;$#"):
		v.refuse("no shell reads it, so list the program and each argument, such as %s", example)
	default:
		v.refuse("no shell reads it, so list the program and each argument: [%s]", strings.Join(words, ", "))
	}
	return nil
}

func readOptions(top, evaluate *section, plugins inverse.Catalog) paretogen.Options {
	algorithm := top.get("algorithm").section("algorithm", "algorithm")
	options := paretogen.Options{
		Budget:  top.need("budget", "give the number of simulator calls to spend, such as `budget: 300`").count(1),
		Seed:    DefaultSeed,
		Workers: evaluate.get("workers").count(1),
		Timeout: evaluate.get("timeout").duration(),
		Retries: evaluate.get("retries").count(0),
		Async:   evaluate.get("async").flag(),
		Stop:    readStop(top),
		Initial: algorithm.get("initial").count(1),
		Algorithm: paretogen.Algorithm{
			Population:    algorithm.get("population").count(2),
			Batch:         algorithm.get("batch").count(1),
			DVLIterations: algorithm.get("dvl_iterations").count(1),
			RawObjectives: algorithm.get("raw_objectives").flag(),
		},
	}
	if seed := top.get("seed"); seed.given() {
		options.Seed = seed.seed()
	}
	if core := algorithm.get("core"); core.given() {
		options.Algorithm.Core = core.text()
	}
	if effort := algorithm.get("effort"); effort.given() {
		options.Algorithm.Effort = effort.text()
	}
	if screen := algorithm.get("screen"); screen.given() {
		options.Algorithm.NoScreen = !screen.flag()
		if a := options.Algorithm; !a.NoScreen && !a.Screened() {
			screen.fault("screen: the core %s evaluates offspring as they are bred; remove it, or choose an NSGA core", a.Core)
		}
	}
	if learner := algorithm.get("learner"); learner.given() {
		options.Algorithm.Learner = learner.text()
	}
	options.Algorithm.Operators = algorithm.get("operators").texts("[sbx, invgp]")
	checked := options
	checked.Algorithm.Models = plugins
	validateOptions(checked, top, evaluate, algorithm)
	return options
}

// validateOptions reports the faults that the optimiser's own checks find. They
// stop at the first, so each faulty setting is dropped in turn.
func validateOptions(o paretogen.Options, top, evaluate, algorithm *section) {
	o.Budget = max(o.Budget, 1) // 0 stands for a fault already reported
	o.Algorithm.Operators = slices.Clone(o.Algorithm.Operators)
	drop := map[string]func(){
		"budget":         func() { o.Budget = 1 },
		"workers":        func() { o.Workers = 0 },
		"timeout":        func() { o.Timeout = 0 },
		"retries":        func() { o.Retries = 0 },
		"core":           func() { o.Algorithm.Core, o.Algorithm.DVLIterations = "", 1 }, // DVL may have been meant
		"population":     func() { o.Algorithm.Population = 0 },
		"batch":          func() { o.Algorithm.Batch = 0 },
		"operators":      func() { o.Algorithm.Operators = nil },
		"effort":         func() { o.Algorithm.Effort = "" },
		"initial":        func() { o.Initial = 0 },
		"learner":        func() { o.Algorithm.Learner = "" },
		"dvl_iterations": func() { o.Algorithm.DVLIterations = 0 },
		"raw_objectives": func() { o.Algorithm.RawObjectives = false },
	}
	dropped := 0 // operators, which are checked in order
	for range maxFaults {
		err := o.Validate()
		fault, located := errors.AsType[*paretogen.SettingError](err)
		if !located || drop[fault.Field] == nil {
			if err != nil {
				top.fault(0, "%v", err)
			}
			return
		}
		setting := top.get(fault.Field)
		for _, s := range []*section{evaluate, algorithm} {
			if v := s.get(fault.Field); v.given() {
				setting = v
			}
		}
		if fault.Index < 0 {
			setting.fault("%v", fault)
			drop[fault.Field]()
			continue
		}
		setting.items("")[fault.Index+dropped].fault("%v", fault)
		o.Algorithm.Operators = slices.Delete(o.Algorithm.Operators, fault.Index, fault.Index+1)
		dropped++
	}
}
