package moea

import (
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea/internal/hashing"
	"github.com/paretogen/paretogen/moea/space"
)

// Designs are defined by package [space].
type (
	// A Variable is one input of a problem.
	Variable = space.Variable
	// Kind says which values a variable takes.
	Kind = space.Kind
	// A Mixture names variables that are shares of a whole.
	Mixture = space.Mixture
	// A Rule is a condition on the variables that is known without an evaluation.
	Rule = space.Rule
	// A GradedRule also says how far a design is from meeting it.
	GradedRule = space.GradedRule
	// A BranchedRule also shows the ways in which it can hold.
	BranchedRule = space.BranchedRule
	// A Space maps designs to and from the unit box, where operators work.
	Space = space.Space
	// A Given holds values of some conditions.
	Given = space.Given
	// A Level is one value of a fidelity, and what a call at it costs.
	Level = space.Level
	// A ProblemError locates a fault in a problem's definition.
	ProblemError = space.ProblemError
	// A DesignKey identifies a design, and can be a map's key.
	DesignKey = hashing.Key
)

// The kinds of variable.
const (
	Continuous  = space.Continuous
	Integer     = space.Integer
	Categorical = space.Categorical
)

// Real returns a continuous variable.
func Real(name string, lower, upper float64) Variable { return space.Real(name, lower, upper) }

// LogReal returns a continuous variable that is searched on a log scale.
func LogReal(name string, lower, upper float64) Variable { return space.LogReal(name, lower, upper) }

// Int returns an integer variable. Both bounds are included.
func Int(name string, lower, upper int) Variable { return space.Int(name, lower, upper) }

// Choice returns a categorical variable.
func Choice(name string, choices ...string) Variable { return space.Choice(name, choices...) }

// Catalogue returns a variable that takes only some numbers, such as the sizes in which pipe is sold.
func Catalogue(name string, values ...float64) Variable { return space.Catalogue(name, values...) }

// Sized returns so many variables like v, named v[0], v[1] and so on. Formulas and simulators see them as one array.
func Sized(v Variable, size int) []Variable { return space.Sized(v, size) }

// Condition returns a variable that is given and not chosen, such as a load or a price.
func Condition(v Variable) Variable { return space.Condition(v) }

// ByCase returns a variable that takes each of its values or choices in turn, such as a temperature. One design must stand in all these cases.
// It follows the design's variables and the conditions.
func ByCase(v Variable) Variable { return space.ByCase(v) }

// Fidelity returns a variable that says how finely a call is made. The levels' costs rise, and the last is the truth. It is a problem's last variable.
func Fidelity(name string, levels ...Level) Variable { return space.Fidelity(name, levels...) }

// Among returns the rule that the variable with a name has one of the choices, for another's When.
// If that variable has a When of its own, it must have been given it already.
func Among(variables []Variable, name string, choices ...string) (*space.Chosen, error) {
	return space.Among(variables, name, choices...)
}

// Require makes a Rule of a function, which is called often and should be quick.
//
// The function must be safe for concurrent use. It says only yes or no, so it must allow about 1 design in 20,000, and
// the search cannot see its alternatives as it does those of a [BranchedRule].
func Require(name string, holds func(x []float64) bool) Rule { return space.Require(name, holds) }

// NewSpace returns the space of a valid problem.
func NewSpace(problem Problem) *Space { return space.New(problem.Domain()) }

// KeyOf returns the key of a snapped place in the unit box.
func KeyOf(u []float64) DesignKey { return hashing.KeyOf(u) }

// ExactKey identifies a design by its values, which unlike its place in the unit box may lie anywhere.
func ExactKey(x []float64) DesignKey { return hashing.ExactKey(x) }

// NewRNG returns the generator for one numbered use of a seed. Generators that differ in either number are unrelated.
func NewRNG(seed, use uint64) *rand.Rand { return hashing.NewRNG(seed, use) }

// Domain returns the part of the problem that defines its designs.
func (p Problem) Domain() space.Domain {
	return space.Domain{Variables: p.Variables, Rules: p.Rules, Mixtures: p.Mixtures}
}

// Check returns an error, naming the variable, mixture or rule, unless x is a design of the problem.
func (p Problem) Check(x []float64) error {
	if err := p.Domain().Check(x); err != nil {
		return err
	}
	return p.checkCase(x)
}

// Align is [space.Domain.Align].
func (p Problem) Align(x []float64) []float64 { return p.Domain().Align(x) }

// Values is [space.Domain.Values].
func (p Problem) Values(x []float64) []any { return p.Domain().Values(x) }

// Lost is [space.Domain.Lost].
func (p Problem) Lost() Rule { return p.Domain().Lost() }

// Conditions is [space.Domain.Conditions].
func (p Problem) Conditions() []int { return p.Domain().Conditions() }

// Given is [space.Domain.Given].
func (p Problem) Given(values map[string]float64) (Given, error) { return p.Domain().Given(values) }

// AllGiven is [space.Domain.AllGiven].
func (p Problem) AllGiven(values map[string]float64) (Given, error) {
	return p.Domain().AllGiven(values)
}

func indexOf(variables []Variable, name string) int {
	return slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })
}
