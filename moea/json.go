package moea

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea/space"
)

type constraintJSON struct {
	Name     string
	Min, Max *float64 `json:",omitempty"`
	Size     int      `json:",omitempty"`
}

// MarshalJSON leaves out a limit that is open, since JSON has no infinity.
func (c Constraint) MarshalJSON() ([]byte, error) {
	out := constraintJSON{Name: c.Name, Size: c.Size}
	if !math.IsInf(c.Min, -1) {
		out.Min = &c.Min
	}
	if !math.IsInf(c.Max, 1) {
		out.Max = &c.Max
	}
	return json.Marshal(out)
}

// UnmarshalJSON takes a limit that is left out, or null, for an open one.
func (c *Constraint) UnmarshalJSON(data []byte) error {
	lower, upper := math.Inf(-1), math.Inf(1)
	in := constraintJSON{Min: &lower, Max: &upper}
	err := json.Unmarshal(data, &in)
	*c = Between(in.Name, lower, upper)
	c.Size = in.Size
	return err
}

// These have the fields of their namesakes, without the methods.
type (
	plainProblem  Problem
	plainVariable Variable
)

type problemJSON struct {
	plainProblem
	Variables []variableJSON
	// Rules also holds the formulas, which hides that field.
	Rules    []space.LostRule `json:",omitempty"`
	Formulas *struct{}        `json:",omitempty"`
}

type variableJSON struct {
	plainVariable
	When *whenJSON `json:",omitempty"`
}

// A whenJSON is a Chosen, or else any other rule.
type whenJSON struct {
	Variable string          `json:",omitempty"`
	Among    []string        `json:",omitempty"`
	Rule     *space.LostRule `json:",omitempty"`
}

// storedRule returns what JSON keeps of a rule: its name, and its verdicts on some designs.
func storedRule(rule Rule, designs [][]float64) space.LostRule {
	if lost, is := rule.(space.LostRule); is {
		return lost
	}
	_, text := rule.(space.Textual)
	return space.LostRule{Name: rule.String(), Text: text, BrokenBy: slices.DeleteFunc(slices.Clone(designs), rule.Holds)}
}

func (p Problem) forJSON(designs [][]float64) problemJSON {
	out := problemJSON{plainProblem: plainProblem(p)}
	for _, v := range p.Variables {
		own := variableJSON{plainVariable: plainVariable(v)}
		if chosen, is := v.When.(*space.Chosen); is {
			name, choices := chosen.Terms()
			own.When = &whenJSON{Variable: name, Among: choices}
		} else if v.When != nil {
			own.When = &whenJSON{Rule: new(storedRule(v.When, designs))}
		}
		out.Variables = append(out.Variables, own)
	}
	for _, rule := range p.Rules {
		out.Rules = append(out.Rules, storedRule(rule, designs))
	}
	for _, f := range p.Formulas {
		_, text := f.(space.Textual)
		out.Rules = append(out.Rules, space.LostRule{Name: f.String(), Text: text, Output: f.Name()})
	}
	return out
}

// MarshalJSON implements json.Marshaler.
func (p Problem) MarshalJSON() ([]byte, error) { return json.Marshal(p.forJSON(nil)) }

// Equal reports whether two valid problems are the same in every setting. Rules and formulas count by their text.
func (p Problem) Equal(other Problem) bool {
	own, _ := p.MarshalJSON() // a valid problem has only finite numbers
	others, _ := other.MarshalJSON()
	return bytes.Equal(own, others)
}

// UnmarshalJSON makes a [space.LostRule] of each rule and formula, since JSON holds no code. No search takes the problem until
// they are put back: by formula.Revive if they were text, and otherwise by the caller.
func (p *Problem) UnmarshalJSON(data []byte) error {
	var in problemJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*p = Problem(in.plainProblem)
	for _, lost := range in.Rules {
		p.Rules = append(p.Rules, lost)
	}
	for _, v := range in.Variables {
		if v.When != nil && v.When.Rule != nil {
			v.plainVariable.When = *v.When.Rule
		}
		p.Variables = append(p.Variables, Variable(v.plainVariable))
	}
	// A Chosen copies the variable that decides, so that must have its own first.
	order, cycle := lists.Order(len(in.Variables), func(j int) []int {
		if when := in.Variables[j].When; when != nil && indexOf(p.Variables, when.Variable) >= 0 {
			return []int{indexOf(p.Variables, when.Variable)}
		}
		return nil
	})
	if cycle != nil {
		return &ProblemError{List: "variables", Index: cycle[0], Name: p.Variables[cycle[0]].Name, Field: "when", Reason: "its presence depends on itself"}
	}
	for _, j := range order {
		if when := in.Variables[j].When; when != nil && when.Rule == nil {
			chosen, err := Among(p.Variables, when.Variable, when.Among...)
			if err != nil {
				return err
			}
			p.Variables[j].When = chosen
		}
	}
	return nil
}

// MarshalJSON writes the problem and every evaluation.
func (a *Archive) MarshalJSON() ([]byte, error) {
	designs := lists.Map(a.solutions, func(s Solution) []float64 { return s.X })
	return json.Marshal(map[string]any{"Problem": a.problem.forJSON(designs), "Solutions": a.solutions})
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Archive) UnmarshalJSON(data []byte) error {
	var in struct {
		Problem   Problem
		Solutions []Solution
	}
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	read, err := NewArchive(in.Problem, in.Solutions...)
	if err == nil {
		*a = *read
	}
	return err
}
