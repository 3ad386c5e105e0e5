package sampler

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// A range that is replaced within so many trials was computed by the program, and not edited by a person.
const briefRange = 3

// A dimension is what the trials show of one parameter.
type dimension struct {
	name string
	// Range is the latest one. If that is computed in each trial, it holds them all.
	Range
	computed bool
	// when is nil unless some trials lack the parameter. If no rule says which, it is irregular.
	when      *presence
	irregular bool
	// imposed is the value that the latest trial to end has imposed, or nil. If the one before did so too, the parameter is held at it.
	imposed any
	held    bool
}

// noteImposed takes the parameter of a trial that has ended.
func (d *dimension) noteImposed(p *Parameter) {
	d.held = p.Imposed && d.imposed == p.Value
	d.imposed = nil
	if p.Imposed {
		d.imposed = p.Value
	}
}

// searched returns the range that proposals come from.
func (d *dimension) searched() Range {
	if d.held {
		return d.only(d.imposed)
	}
	return d.Range
}

// A shape is the problem that some trials show.
type shape struct {
	moea.Problem
	dimensions []*dimension
}

// shapeOf takes trials in order of number.
func shapeOf(study Study, trials []*Trial) (*shape, error) {
	s := &shape{Problem: moea.Problem{Name: study.Name, Noisy: study.Noisy}}
	taken := map[string]bool{}
	constraints := 0
	for _, t := range trials {
		constraints = cmp.Or(len(t.Constraints), constraints)
		for _, p := range t.Parameters {
			if !taken[p.Name] {
				taken[p.Name] = true
				s.dimensions = append(s.dimensions, dimensionOf(p.Name, trials))
			}
		}
	}

	when := map[string]string{}
	for _, d := range s.dimensions {
		s.findPresence(d, trials)
		v := d.searched().variable(d.name)
		if d.when != nil {
			when[d.name] = d.when.String()
		} else if d.irregular {
			v.Was = new(middle(v))
		}
		s.Variables = append(s.Variables, v)
	}

	free := func(name string) string {
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		return name
	}
	for _, o := range study.Objectives {
		s.Objectives = append(s.Objectives, moea.Objective{Name: free(o.Name), Maximize: o.Maximize})
	}
	for i := range constraints {
		s.Constraints = append(s.Constraints, moea.AtMost(free(fmt.Sprint("constraints_", i)), 0))
	}
	if err := s.Validate(); err != nil {
		return nil, err
	}
	return s, formula.SetWhen(s.Variables, when)
}

func dimensionOf(name string, trials []*Trial) *dimension {
	d := &dimension{name: name}
	var all Range
	changes, lasted := 0, 0
	for _, t := range trials {
		p := t.parameter(name)
		switch {
		case p == nil:
			continue
		case lasted == 0:
			all = p.Range
		case !d.equal(p.Range):
			d.computed = d.computed || changes > 0 && lasted <= briefRange
			all = all.with(p.Range)
			changes++
			lasted = 0
		}
		d.Range = p.Range
		lasted++
		if t.State != Running {
			d.noteImposed(p)
		}
	}
	if d.computed {
		d.Range = all
	}
	return d
}

func (s *shape) findPresence(d *dimension, trials []*Trial) {
	var with, without []*Trial
	for _, t := range trials {
		if t.parameter(d.name) != nil {
			with = append(with, t)
		} else if t.State == Complete {
			without = append(without, t)
		}
	}
	if len(without) == 0 {
		return
	}
	for _, parent := range s.dimensions {
		if d.when = presenceBy(parent, with, without); d.when != nil {
			return
		}
	}
	d.irregular = true
}

func middle(v moea.Variable) float64 {
	switch {
	case !v.Ordered():
		return 0
	case v.Log:
		return v.Nearest(math.Sqrt(v.Min) * math.Sqrt(v.Max))
	}
	return v.Nearest(v.Min/2 + v.Max/2)
}

// takes notes a further trial, and reports whether it leaves the problem as it is. If not, the shape is of no more use.
func (s *shape) takes(t *Trial) bool {
	if len(t.Constraints) > 0 && len(t.Constraints) != len(s.Constraints) {
		return false
	}
	known := 0
	for _, d := range s.dimensions {
		p := t.parameter(d.name)
		expected := d.when == nil || d.when.holds(t)
		if p == nil {
			if expected && !d.irregular && t.State == Complete {
				return false
			}
			continue
		}
		asked := p.Range
		if d.computed {
			asked = d.with(asked)
		}
		held := d.held
		if t.State != Running {
			d.noteImposed(p)
		}
		if !expected || !d.equal(asked) || d.held != held {
			return false
		}
		known++
	}
	return known == len(t.Parameters)
}

// read returns a trial as an evaluation of the problem. It reports false for one that stopped before it had a whole design.
//
// Where a trial had no use for a value of the proposal, or moved it into its range, the proposal's value stands: that is what gave the result.
func (s *shape) read(t *Trial, proposal record.Values) (moea.Solution, bool) {
	o := record.Observation{Design: record.Values{}, Outputs: record.Outputs{}, Error: t.Error, Duration: time.Duration(t.Seconds * float64(time.Second))}
	for _, d := range s.dimensions {
		p := t.parameter(d.name)
		proposed, has := proposal[d.name]
		switch {
		case has && p == nil && (d.irregular || t.State != Complete), has && p != nil && d.computed && p.clips(proposed):
			o.Design[d.name] = proposed
		case p != nil:
			o.Design[d.name] = p.Value
		}
	}
	if len(o.Design) == 0 && t.State != Complete {
		return moea.Solution{}, false
	}

	maps.Copy(o.Outputs, t.Extra)
	for _, name := range slices.Concat(s.VariableNames(), s.OutputNames()) {
		delete(o.Outputs, name)
	}
	o.Status = moea.Failed
	if t.State == Complete {
		o.Status, o.Measured = moea.OK, true
		setOutputs(&o, s.ObjectiveNames(), t.Values)
		setOutputs(&o, s.ConstraintNames(), t.Constraints)
	}
	solution, err := s.Read(o)
	if err != nil {
		return solution, false
	}
	solution.X = s.Align(solution.X)
	return solution, true
}

func setOutputs(o *record.Observation, names []string, values []*float64) {
	if len(names) != len(values) { // the result is then incomplete
		return
	}
	for i, name := range names {
		if values[i] != nil {
			o.Outputs.SetNumber(name, *values[i])
		} else {
			o.Status, o.Error = moea.Failed, fmt.Sprintf("output %q has no finite value", name)
		}
	}
}

// clips reports whether the parameter has the end of its range that a proposed value lies beyond.
func (p *Parameter) clips(proposed any) bool {
	number, is := proposed.(float64)
	return is && (number < p.Min && p.Value == p.Min || number > p.Max && p.Value == p.Max)
}
