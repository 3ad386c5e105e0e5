// Package study reads study files. It refuses a wrong one with the line, field,
// value and fix of every fault that it can find.
package study

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// DefaultSeed is the seed of a study that gives none.
const DefaultSeed = 1

// A Study is the content of a valid study file.
type Study struct {
	Problem moea.Problem
	// Options holds the settings that the file gives. The caller adds a store and an observer.
	Options paretogen.Options

	path            string
	builtIn         moea.Evaluator // nil for a study with a simulator
	builtInIdentity string
	simulator       simulator.Config
	version         string   // stands in for the simulator's fingerprint
	inputData       []string // the data that the inputs read
	commandLine     int
	workdirLine     int
	plugins         []plugin
	past            pastWork
}

// Load reads and checks the study file at path. It runs nothing.
func Load(path string) (*Study, error) { return read(&report{path: path}, true) }

// LoadDefinition is like Load, but the study may lack a command and a budget.
func LoadDefinition(path string) (*Study, error) { return read(&report{path: path}, false) }

// ParseDefinition is LoadDefinition for a study that is in no file. Its paths start from the working folder.
func ParseDefinition(text []byte) (*Study, error) {
	return read(&report{path: "study", text: text}, false)
}

func read(r *report, runnable bool) (*Study, error) {
	path := r.path
	top, err := readTop(r, topLevel)
	if err != nil {
		return nil, err
	}

	s := &Study{path: path}
	evaluate := top.get("evaluate").section("evaluate", "evaluate")
	if !runnable {
		top.excused = append(top.excused, "evaluate", "budget")
		evaluate.excused = append(evaluate.excused, "command")
	}
	if top.get("problem").given() {
		s.readBuiltIn(top, evaluate)
	} else {
		s.readPatterns(evaluate)
		s.Problem = readProblem(top, s.patterned())
		s.Problem.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		s.readSimulator(top, evaluate)
	}
	s.readRules(top)
	s.readBaseline(top)
	s.readInputs(top)
	focus := s.readFocus(top)
	s.checkPatterns(evaluate)
	s.Problem.Noisy = top.get("noisy").flag()
	if name := top.get("name"); name.given() {
		s.Problem.Name = name.text()
	}
	priors := readPriors(top, s.Problem.OfDesigns(), len(r.faults) == 0)
	s.Options = readOptions(top, evaluate, s.readPlugins(top))
	if s.Options.Algorithm.Preference = focus; focus != nil && !s.Options.Algorithm.Screened() {
		top.get("focus").fault("focus steers the surrogate's choice, and this algorithm has none; remove one of the two")
	}
	s.Options.Priors, s.past = priors, readPastWork(top, priors)
	if len(r.faults) == 0 {
		s.checkSearch(top)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	s.roundBaseline()
	return s, nil
}

// CanEvaluate reports whether the study has a simulator or a built-in problem, and is not for a lab alone.
func (s *Study) CanEvaluate() bool { return s.builtIn != nil || s.simulator.Command != nil }

// Evaluator returns the built-in problem or the simulator, and a function that
// ends it. It starts no process, but refuses a program that cannot be found.
// The simulator gives its hint to notify, which may be nil.
func (s *Study) Evaluator(notify func(message string)) (evaluator moea.Evaluator, closeEvaluator func() error, err error) {
	if s.builtIn != nil {
		return s.builtIn, func() error { return nil }, nil
	}
	if s.simulator.Command == nil {
		return nil, nil, fmt.Errorf("%s has no simulator; add `evaluate: {command: %s}`", s.path, commandExample)
	}
	config := s.simulator
	config.Seed, config.Notify = s.Options.Seed, notify
	program, err := simulator.New(s.Problem, config)
	if err != nil {
		r := report{path: s.path}
		if errors.Is(err, simulator.ErrWorkdir) {
			r.add(s.workdirLine, "evaluate: %v", err)
		} else {
			r.add(s.commandLine, "evaluate: command: %v", err)
		}
		return nil, nil, r.err()
	}
	return program, program.Close, nil
}
