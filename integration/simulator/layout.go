package simulator

import (
	"errors"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// The names under which a simulator learns which call it serves.
const (
	idName      = "PARETOGEN_ID"
	seedName    = "PARETOGEN_SEED"
	attemptName = "PARETOGEN_ATTEMPT"
)

// Reserved reports whether a simulator gets one of a call's own numbers under the name.
func Reserved(name string) bool { return name == idName || name == seedName || name == attemptName }

// sampleSize is the number of designs on which inputs and their formats are tried before any call.
const sampleSize = 100

// A layout says what a simulator is given. A call's values are its design, then its ID, seed and attempt, and then the inputs.
type layout struct {
	// variables are those of the problem, which are the first designed, and one for each of the call's three numbers.
	variables []moea.Variable
	designed  int
	// members lists the variables and then the inputs, and ids the call's numbers.
	members, ids []member
	// inputs are in the order of their values.
	inputs []*computed
	// samples holds the values of some calls, if there are inputs.
	samples [][]float64
}

// A member is what a simulator knows by one name: a single value, or all the elements of an array.
type member struct {
	name    string
	columns []int
	array   bool
	input   *computed // nil for a variable
}

func newLayout(problem moea.Problem, inputs []Input) (*layout, error) {
	l := &layout{variables: slices.Clip(problem.Variables), designed: len(problem.Variables), members: membersOf(problem.Variables)}
	for _, v := range []moea.Variable{moea.Int(idName, 1, math.MaxInt32), moea.Int(seedName, 1, maxSeed), moea.Int(attemptName, 1, math.MaxInt32)} {
		l.ids = append(l.ids, member{name: v.Name, columns: []int{len(l.variables)}})
		l.variables = append(l.variables, v)
	}
	if len(inputs) == 0 {
		return l, nil
	}
	if err := l.addInputs(inputs, problem.Data); err != nil {
		return nil, err
	}
	if lacking, is := errors.AsType[valueError](l.sample(problem)); is {
		at := slices.IndexFunc(inputs, func(in Input) bool { return in.Name == lacking.name })
		return nil, inputFault(inputs, at, "it has no value for any design that was tried: it %v; mend the formula, or allow only designs that have one", lacking.cause)
	}
	return l, nil
}

func membersOf(variables []moea.Variable) (members []member) {
	places := map[string]int{}
	for j, v := range variables {
		switch at, known := places[v.Array]; {
		case v.Array == "":
			members = append(members, member{name: v.Name, columns: []int{j}})
		case known:
			members[at].columns = append(members[at].columns, j)
		default:
			places[v.Array] = len(members)
			members = append(members, member{name: v.Array, columns: []int{j}, array: true})
		}
	}
	return members
}

// sample fills in the samples, and returns an error if no design has all its values.
func (l *layout) sample(problem moea.Problem) (fault error) {
	space, held := moea.NewSpace(problem), 0
	for _, u := range space.LatinHypercube(sampleSize, moea.NewRNG(0, 0)) {
		values, err := l.values(space.Decode(u), ids{1, 1, 1})
		if err != nil {
			fault = err
			continue
		}
		l.samples = append(l.samples, values)
		if held += len(values); held > maxInputValues {
			break
		}
	}
	if len(l.samples) > 0 {
		return nil
	}
	return fault
}

// The ids of a call tell it from the others.
type ids struct{ id, seed, attempt int }

// values returns those of a call. An error is the design's failure.
func (l *layout) values(x []float64, call ids) (values []float64, err error) {
	values = append(slices.Clip(x), float64(call.id), float64(call.seed), float64(call.attempt))
	for _, in := range l.inputs {
		if values, err = in.appendTo(values, len(l.variables)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// whole reports whether a member's value in a column is written as an integer.
func (l *layout) whole(m member, column int) bool {
	if m.input != nil {
		return m.input.form.Whole
	}
	return l.variables[column].Whole()
}
