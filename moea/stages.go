package moea

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea/record"
)

// MaxCases is the most cases that a problem may have. Each prediction of a design is made in all of them.
const MaxCases = 1000

// A Case is one of the loads or corners that a design must stand in.
type Case struct {
	// Name may be empty, and the values then name the case.
	Name string
	// Values holds one for each variable of the cases. That of a choice is its index.
	Values map[string]float64
}

// A Stage is the context of one call: its positions among the cases and among the levels.
type Stage struct{ Case, Level int }

// Stages lists the ways in which a design can be called. A plain problem has one case without values, and one level.
type Stages struct {
	// Cases all have a name, unless the problem has none.
	Cases []Case
	// Costs holds that of each level, as a share of the last one's.
	Costs []float64

	designed int
	// settings holds each case's values, and levels each level's, in the order of the variables.
	settings, levels [][]float64
}

// Staged reports whether the problem has cases or levels. Its variables then end in a call's context, and its evaluations are calls: see [Archive.Designs].
func (p Problem) Staged() bool { return p.Designed() < len(p.Variables) }

// Designed returns the number of variables that a design has.
func (p Problem) Designed() int { return p.Domain().Designed() }

func (p Problem) caseVariables() []Variable {
	return lists.Keep(p.Variables[p.Designed():], func(v Variable) bool { return v.Case })
}

// Stages returns those of a valid problem.
func (p Problem) Stages() Stages {
	s := Stages{Cases: slices.Clone(p.Cases), Costs: []float64{1}, designed: p.Designed(), levels: [][]float64{nil}}
	variables := p.caseVariables()
	if len(s.Cases) == 0 {
		s.Cases = gridOf(variables)
	}
	for k, c := range s.Cases {
		s.settings = append(s.settings, lists.Map(variables, func(v Variable) float64 { return c.Values[v.Name] }))
		words := lists.Map(variables, func(v Variable) string { return fmt.Sprintf("%s=%v", v.Name, v.Value(c.Values[v.Name])) })
		s.Cases[k].Name = cmp.Or(c.Name, strings.Join(words, " "))
	}
	if levels := p.Variables[len(p.Variables)-1].Fidelity; levels != nil {
		s.Costs = lists.Map(levels, func(l Level) float64 { return l.Cost / levels[len(levels)-1].Cost })
		s.levels = lists.Map(levels, func(l Level) []float64 { return []float64{l.Value} })
	}
	return s
}

// gridOf returns a case for each combination of some variables' values.
func gridOf(variables []Variable) []Case {
	cases := []Case{{Values: map[string]float64{}}}
	for _, v := range variables {
		var longer []Case
		for _, c := range cases {
			for k := range int(v.Levels()) {
				values := maps.Clone(c.Values)
				values[v.Name] = v.Level(float64(k))
				longer = append(longer, Case{Values: values})
			}
		}
		cases = longer
	}
	return cases
}

// Last returns the position of the level that is the truth.
func (s Stages) Last() int { return len(s.Costs) - 1 }

// Call returns the values of all variables for one call of a design.
func (s Stages) Call(design []float64, stage Stage) []float64 {
	return slices.Concat(design[:s.designed], s.settings[stage.Case], s.levels[stage.Level])
}

// Of returns the stage of a call. Its case or its level is -1 if the problem does not list that.
func (s Stages) Of(x []float64) Stage {
	setting, level := x[s.designed:][:len(s.settings[0])], x[s.designed+len(s.settings[0]):]
	return Stage{
		Case:  slices.IndexFunc(s.settings, func(own []float64) bool { return slices.Equal(own, setting) }),
		Level: slices.IndexFunc(s.levels, func(own []float64) bool { return slices.Equal(own, level) }),
	}
}

// Cost returns what a call takes from the budget. That is nothing at a level that is no longer listed.
func (s Stages) Cost(x []float64) float64 {
	if level := s.Of(x).Level; level >= 0 {
		return s.Costs[level]
	}
	return 0
}

// Priced returns a trial with its origin, and with its level's cost unless it is free.
func (s Stages) Priced(trial Trial) Trial {
	trial = trial.Classified()
	if n := len(trial.X); n > s.designed && n == s.designed+len(s.settings[0])+len(s.levels[0]) && trial.Origin != record.Imported {
		trial.Cost = s.Cost(trial.X)
	}
	return trial
}

// coarse reports whether a call is made at another level than the last.
func (p Problem) coarse(x []float64) bool {
	if len(x) == 0 || len(x) != len(p.Variables) {
		return false
	}
	levels := p.Variables[len(x)-1].Fidelity
	return levels != nil && x[len(x)-1] != levels[len(levels)-1].Value
}

// checkCase refuses a call whose values are each allowed, but make no case together.
func (p Problem) checkCase(x []float64) error {
	if len(p.Cases) == 0 {
		return nil
	}
	variables, setting := p.caseVariables(), x[p.Designed():]
	for _, c := range p.Cases {
		if slices.EqualFunc(variables, setting[:len(variables)], func(v Variable, value float64) bool { return c.Values[v.Name] == value }) {
			return nil
		}
	}
	return errors.New("no case has these values of " + strings.Join(namesOf(variables, func(v Variable) string { return v.Name }), " and "))
}

func (p Problem) validateCases() error {
	variables := p.caseVariables()
	count := float64(len(p.Cases))
	if count == 0 {
		count = 1
		for _, v := range variables {
			count *= v.Levels()
		}
	}
	if count > MaxCases {
		return &ProblemError{List: "cases", Index: -1, Reason: fmt.Sprintf("there are %.0f cases, and a problem may have %d; list those that can govern", count, MaxCases)}
	}
	for i, c := range p.Cases {
		if why := c.fault(variables, p.Cases[:i]); why != "" {
			return &ProblemError{List: "cases", Index: i, Name: c.Name, Reason: why}
		}
	}
	return nil
}

func (c Case) fault(variables []Variable, earlier []Case) string {
	for _, name := range slices.Sorted(maps.Keys(c.Values)) {
		if indexOf(variables, name) < 0 {
			return fmt.Sprintf("%q is no variable of the cases", name)
		}
	}
	for _, v := range variables {
		value, given := c.Values[v.Name]
		if !given {
			return fmt.Sprintf("it has no value for %s; give every case the same keys", v.Name)
		} else if err := v.Check(value); err != nil {
			return err.Error()
		}
	}
	for k, other := range earlier {
		if c.Name != "" && c.Name == other.Name {
			return fmt.Sprintf("case %d has the same name; rename one of them", k+1)
		} else if maps.Equal(c.Values, other.Values) {
			return fmt.Sprintf("case %d has the same values; remove one of them", k+1)
		}
	}
	if len(variables) == 0 {
		return "it has no values; give the simulator something to tell the cases by"
	}
	return ""
}

// OfDesigns returns the problem without the context of its calls. It has no formulas, since those are worked out in each call.
func (p Problem) OfDesigns() Problem {
	if p.Staged() {
		p.Variables = slices.Clip(p.Variables[:p.Designed()])
		p.Cases, p.Formulas = nil, nil
	}
	return p
}

// Governing returns, for each objective and then each constraint, the position of the case that counts, given their values in each case.
// That is the worst, or the one with the least room to a limit. For an output without limits it is the greatest, and for a mean it is -1.
func (p Problem) Governing(cases [][]float64) []int {
	governing := make([]int, len(p.Objectives)+len(p.Constraints))
	for i := range governing {
		badness, mean := p.badness(i)
		governing[i] = -1
		if !mean || len(cases) == 1 {
			governing[i] = lists.Lowest(len(cases), 1, func(c int) float64 { return -badness(cases[c][i]) })[0]
		}
	}
	return governing
}

// badness returns what makes a case the worst in the i-th of the objectives and constraints, and whether the mean counts instead.
func (p Problem) badness(i int) (_ func(float64) float64, mean bool) {
	if i < len(p.Objectives) {
		return p.Objectives[i].Minimized, p.Objectives[i].Mean
	}
	c := p.Constraints[i-len(p.Objectives)]
	return c.Badness, false
}

// Badness rises as a value nears the constraint's nearer limit, and passes it. Without limits it is the value.
func (c Constraint) Badness(value float64) float64 {
	if !c.Limited() {
		return value
	}
	return math.Max(value-c.Max, c.Min-value)
}

// Leading returns the case that governs the most objectives and limits, given what Governing returned.
// An output that is the same in all cases has no say, and limits decide a tie.
func (p Problem) Leading(cases [][]float64, governing []int) int {
	votes := make([]float64, len(cases))
	for i, c := range governing {
		if c < 0 || !slices.ContainsFunc(cases, func(values []float64) bool { return values[i] != cases[0][i] }) {
			continue
		}
		if k := i - len(p.Objectives); k < 0 {
			votes[c]++
		} else if p.Constraints[k].Limited() {
			votes[c] += 1.5
		}
	}
	return slices.Index(votes, slices.Max(votes))
}
