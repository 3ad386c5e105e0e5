// Package problemjson is the form in which run files and model files keep a problem.
package problemjson

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// These types fix the stored form of a problem, whatever becomes of moea's.
type (
	storedProblem struct {
		Name        string             `json:"name"`
		Variables   []storedVariable   `json:"variables"`
		Objectives  []storedObjective  `json:"objectives"`
		Constraints []storedConstraint `json:"constraints,omitempty"`
		Noisy       bool               `json:"noisy,omitempty"`
		Rules       []storedRule       `json:"rules,omitempty"`
		Mixtures    []storedMixture    `json:"mixtures,omitempty"`
		// Formulas holds the text of each by its output. What a Go function gave is stored as if it were measured.
		Formulas map[string]string    `json:"formulas,omitempty"`
		Data     map[string][]float64 `json:"data,omitempty"`
		Cases    []storedCase         `json:"cases,omitempty"`
		Baseline map[string]float64   `json:"baseline,omitempty"`
		Units    map[string]string    `json:"units,omitempty"`
	}
	storedVariable struct {
		Name     string        `json:"name"`
		Type     string        `json:"type"`
		Min      *float64      `json:"min,omitempty"`
		Max      *float64      `json:"max,omitempty"`
		Step     float64       `json:"step,omitempty"`
		Log      bool          `json:"log,omitempty"`
		Choices  []string      `json:"choices,omitempty"`
		Values   []float64     `json:"values,omitempty"`
		When     string        `json:"when,omitempty"`
		Given    bool          `json:"given,omitempty"`
		Array    string        `json:"array,omitempty"`
		Case     bool          `json:"case,omitempty"`
		Fidelity []storedLevel `json:"fidelity,omitempty"`
	}
	storedCase struct {
		Name   string             `json:"name,omitempty"`
		Values map[string]float64 `json:"values"`
	}
	storedLevel struct {
		Value float64 `json:"value"`
		Cost  float64 `json:"cost"`
	}
	storedObjective struct {
		Name  string  `json:"name"`
		Goal  string  `json:"goal"`
		Log   *bool   `json:"log,omitempty"`
		Value float64 `json:"value,omitempty"`
		Mean  bool    `json:"mean,omitempty"`
	}
	storedConstraint struct {
		Name string   `json:"name"`
		Min  *float64 `json:"min,omitempty"`
		Max  *float64 `json:"max,omitempty"`
		Size int      `json:"size,omitempty"`
	}
)

// Check refuses a problem that could not be read back.
func Check(p moea.Problem) error {
	texts := slices.Concat(p.VariableNames(), p.ObjectiveNames(), p.ConstraintNames())
	for _, v := range p.Variables {
		if texts = append(texts, v.Choices...); v.When != nil && !formula.Storable(v.When) {
			return fmt.Errorf("variable %q: a file cannot keep a When that is a function; use moea.Among or formula.SetWhen", v.Name)
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("the name %q is not valid UTF-8; rename it", text)
		}
	}
	return p.Validate()
}

// Encode needs a problem that Check allows.
func Encode(p moea.Problem) string {
	stored := storedProblem{Name: p.Name, Noisy: p.Noisy, Data: p.Data, Baseline: p.Baseline, Units: p.Units}
	stored.Variables = lists.Map(p.Variables, encodeVariable)
	for _, o := range p.Objectives {
		goal := "min"
		if o.Maximize {
			goal = "max"
		}
		s := storedObjective{Name: o.Name, Goal: goal, Mean: o.Mean}
		if o.Targeted {
			s.Goal, s.Value = "target", o.Target
		}
		if o.Log != moea.AutoLog {
			s.Log = new(o.Log == moea.AlwaysLog)
		}
		stored.Objectives = append(stored.Objectives, s)
	}
	for _, c := range p.Constraints {
		stored.Constraints = append(stored.Constraints, storedConstraint{c.Name, ifFinite(c.Min), ifFinite(c.Max), c.Size})
	}
	for _, c := range p.Cases {
		stored.Cases = append(stored.Cases, storedCase(c))
	}
	stored.encodeRules(p)
	text, _ := json.Marshal(stored) // every number in it is finite
	return string(text)
}

// Decode reverses Encode.
func Decode(text string) (moea.Problem, error) {
	var stored storedProblem
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return moea.Problem{}, err
	}
	p := moea.Problem{Name: stored.Name, Noisy: stored.Noisy, Data: stored.Data, Units: stored.Units}
	for _, s := range stored.Variables {
		v, err := s.decode()
		if err != nil {
			return p, err
		}
		p.Variables = append(p.Variables, v)
	}
	for _, o := range stored.Objectives {
		if o.Goal != "min" && o.Goal != "max" && o.Goal != "target" {
			return p, fmt.Errorf("objective %q has the unknown goal %q", o.Name, o.Goal)
		}
		objective := moea.Objective{Name: o.Name, Maximize: o.Goal == "max", Targeted: o.Goal == "target", Target: o.Value, Mean: o.Mean}
		if o.Log != nil {
			objective.Log = map[bool]moea.Log{true: moea.AlwaysLog, false: moea.NeverLog}[*o.Log]
		}
		p.Objectives = append(p.Objectives, objective)
	}
	for _, c := range stored.Constraints {
		constraint := moea.Between(c.Name, valueOr(c.Min, math.Inf(-1)), valueOr(c.Max, math.Inf(1)))
		constraint.Size = c.Size
		p.Constraints = append(p.Constraints, constraint)
	}
	for _, c := range stored.Cases {
		p.Cases = append(p.Cases, moea.Case(c))
	}
	p, err := stored.withRules(p)
	if err != nil {
		return p, err
	}
	p.Baseline = stored.Baseline // which may lack the variables that a When leaves out
	return p, p.Validate()
}

// typeNames holds the stored name of each moea.Kind.
var typeNames = []string{moea.Continuous: "real", moea.Integer: "int", moea.Categorical: "choice"}

func encodeVariable(v moea.Variable) storedVariable {
	s := storedVariable{
		Name: v.Name, Type: typeNames[v.Kind], Step: v.Step, Log: v.Log,
		Choices: v.Choices, Values: v.Values, Given: v.Given, Array: v.Array, Case: v.Case,
	}
	for _, level := range v.Fidelity {
		s.Fidelity = append(s.Fidelity, storedLevel(level))
	}
	if v.When != nil {
		s.When = v.When.String()
	}
	if v.Ordered() {
		s.Min, s.Max = &v.Min, &v.Max
	}
	return s
}

// decode leaves the condition to withRules, since it reads other variables.
func (s storedVariable) decode() (moea.Variable, error) {
	kind := slices.Index(typeNames, s.Type)
	if kind < 0 {
		return moea.Variable{}, fmt.Errorf("variable %q has the unknown type %q", s.Name, s.Type)
	}
	v := moea.Variable{
		Name: s.Name, Kind: moea.Kind(kind), Min: valueOr(s.Min, 0), Max: valueOr(s.Max, 0), Step: s.Step, Log: s.Log,
		Choices: s.Choices, Values: s.Values, Given: s.Given, Array: s.Array, Case: s.Case,
	}
	for _, level := range s.Fidelity {
		v.Fidelity = append(v.Fidelity, moea.Level(level))
	}
	return v, nil
}

func ifFinite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func valueOr(x *float64, absent float64) float64 {
	if x == nil {
		return absent
	}
	return *x
}
