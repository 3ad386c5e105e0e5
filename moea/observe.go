package moea

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/space"
)

// unused stands in Extra under the name of a variable that an evaluation was made without, and has been given a value by Was.
const unused = "null"

// extraPrefix sets apart an extra that has the name of a measured output, and another value.
const extraPrefix = "extra_"

// Observe returns one of the problem's evaluations by name, with its F, G, Arrays, Partial and Extra all as outputs. [Problem.Read] reverses it.
func (p Problem) Observe(s Solution) record.Observation {
	o := p.observeNumbers(s)
	for name, values := range s.Arrays {
		o.Outputs.SetArray(name, values)
	}
	return o
}

// observeNumbers is Observe without the Arrays, which take long to spell.
func (p Problem) observeNumbers(s Solution) record.Observation {
	o := record.Observation{
		ID: s.ID, Design: record.Values{}, Context: record.Values{}, Outputs: record.Outputs{},
		Measured: s.Status == OK || s.Partial != nil, Status: s.Status, Error: s.Error, Log: s.Log,
		Operator: s.Operator, Origin: s.Origin, Retry: s.Retry, Cost: s.Cost, Duration: s.Duration, Simulator: s.Simulator,
	}
	maps.Copy(o.Outputs, record.Outputs(s.Extra).Clone())

	for j, v := range p.Variables {
		var value any
		absent := v.Absent(s.X)
		if !absent {
			value = v.Value(s.X[j])
		}
		// Read keeps in Extra what the design cannot hold: a dropped choice, or the value of a variable that is now absent.
		if value == nil && (!absent || voided(s)) {
			value = takeValue(o.Outputs, v)
		}
		switch {
		case absent && value == nil:
		case v.Given || v.Context():
			o.Context[v.Name] = value
		default:
			o.Design[v.Name] = value
		}
	}

	for name, value := range p.Measurements(s.Outcome) {
		if extra, is := o.Outputs.Number(name); o.Outputs[name] != nil && (!is || extra != value) {
			o.Outputs[extraPrefix+name] = o.Outputs[name]
		}
		o.Outputs.SetNumber(name, value)
	}
	return o
}

// takeValue removes the output that has a variable's name and returns it, if it could be the variable's value.
func takeValue(outputs record.Outputs, v Variable) any {
	var value any
	if json.Unmarshal(outputs[v.Name], &value) != nil || value == nil {
		return nil
	}
	if _, fits := v.Parse(value); !fits {
		return nil
	}
	delete(outputs, v.Name)
	return value
}

// Read returns what the problem makes of an observation, which may be another problem's. Whatever it has no place for goes to Extra, so observing
// the solution loses nothing. A result that lacks an output is Incomplete, and so is one that was made with a variable which is now absent.
// The error says why the design has no place in the problem, with a way forward.
func (p Problem) Read(o record.Observation) (Solution, error) { return p.read(o, nil) }

// read is Read for an observation that also has some arrays, which the solution shares.
func (p Problem) read(o record.Observation, arrays map[string][]float64) (Solution, error) {
	s := Solution{
		Trial:   Trial{ID: o.ID, Operator: o.Operator, Origin: o.Origin, Cost: o.Cost, Retry: o.Retry},
		Outcome: Outcome{Extra: map[string]json.RawMessage{}, Log: o.Log, Simulator: o.Simulator},
		Status:  o.Status, Error: o.Error, Duration: o.Duration,
	}
	maps.Copy(s.Extra, o.Outputs.Clone())
	values := record.Values{}
	maps.Copy(values, o.Design)
	maps.Copy(values, o.Context)

	hidden, err := p.readDesign(&s, values)
	kept := map[string][]float64{}
	for name, array := range arrays {
		if o.Measured && hidden == "" && slices.Contains(p.MeasuredNames(), name) {
			kept[name] = array
			delete(s.Extra, name)
		} else {
			record.Outputs(s.Extra).SetArray(name, array)
		}
	}
	switch {
	case err != nil:
		return Solution{}, err
	case !o.Measured:
	case hidden == "":
		p.readOutputs(&s, kept)
	default:
		// The simulator may give other outputs without the variable, so they stay in Extra, where neither the front nor a model sees them.
		s.Partial = map[string]float64{}
		if !s.Status.Failure() {
			s.Status = Incomplete
			s.Error = fmt.Sprintf("it was made with a value for %s, which the study now leaves out of this design", hidden)
		}
	}
	if len(s.Extra) == 0 {
		s.Extra = nil
	}
	return s, nil
}

// voided reports whether all of a result's outputs are in Extra, since they are not those of its design.
func voided(s Solution) bool { return s.Partial != nil && len(s.Partial)+len(s.Arrays) == 0 }

// readDesign sets s.X from the values, which it uses up. It names the first variable that the call was made with, and that is now absent.
func (p Problem) readDesign(s *Solution, values record.Values) (hidden string, _ error) {
	observed := maps.Clone(values)
	s.X = make([]float64, len(p.Variables))
	for j, v := range p.Variables {
		if values[v.Name] == nil {
			values[v.Name] = takeValue(s.Extra, v)
		}
		_, present := observed[v.Name]
		if v.Was != nil && v.Context() && string(s.Extra[v.Name]) == unused {
			values[v.Name], present = nil, false // it came from a Was, which may have been put right since
		}
		switch {
		case values[v.Name] != nil:
			x, fits := v.Parse(values[v.Name])
			if !fits {
				return "", fmt.Errorf("variable %q is now a number, but had choices that are none; keep them as choices", v.Name)
			}
			s.X[j] = x
		case present && !v.Ordered():
			s.X[j] = space.DroppedChoice
		case v.Was != nil:
			s.X[j] = *v.Was
		default:
			s.X[j] = v.Min
		}
	}

	for j, v := range p.Variables {
		switch {
		case v.Absent(s.X):
			s.X[j] = v.Min
			if observed[v.Name] != nil && string(s.Extra[v.Name]) != unused {
				hidden = cmp.Or(hidden, v.Name)
			}
		case v.Value(s.X[j]) == nil: // a dropped choice, which is kept even if a Was gave it
			if string(s.Extra[v.Name]) == unused {
				delete(s.Extra, v.Name)
			}
		case values[v.Name] != nil:
			delete(values, v.Name)
		case v.Was != nil:
			if s.Extra[v.Name] == nil && s.Status != "" { // which a pending design lacks
				s.Extra[v.Name] = json.RawMessage(unused)
			}
		case v.Fidelity != nil:
			return "", fmt.Errorf("earlier results were made without a level; say which value of %s they had, with `was` under fidelity", v.Name)
		case v.Case:
			return "", fmt.Errorf("earlier results were made without %[1]s; say which value it had, with `was: {%[1]s: VALUE}` under cases", v.Name)
		case v.Levels() > 1:
			return "", fmt.Errorf("variable %q has no value in earlier results; say which it had there, with `was`", v.Name)
		}
	}

	// Whatever the design cannot hold is kept beside it.
	for name, value := range values {
		if value != nil && string(s.Extra[name]) != unused {
			s.Extra[name], _ = json.Marshal(value) // text and finite numbers always encode
		}
	}
	return hidden, nil
}

// readOutputs takes from s.Extra the outputs that the problem measures, beside some arrays, and works out the goals from them.
func (p Problem) readOutputs(s *Solution, arrays map[string][]float64) {
	values := map[string]float64{}
	for _, name := range p.MeasuredNames() {
		if value, is := record.Outputs(s.Extra).Number(name); is {
			values[name] = value
			delete(s.Extra, name)
		} else if array, is := record.Outputs(s.Extra).Array(name); is && CheckArray(array) == nil {
			arrays[name] = array
			delete(s.Extra, name)
		}
	}
	if len(arrays) > 0 {
		s.Arrays = arrays
	}
	s.F, s.G = p.Arrange(values)

	var err error
	s.Outcome, err = p.Complete(s.X, s.Outcome)
	switch {
	case err == nil:
		s.Status, s.Error = OK, ""
	case !s.Status.Failure():
		s.Status = Incomplete
		s.Error = p.Lacking(s.Outcome, err)
	}
}
