package inverse

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// DefaultConfidence is the Confidence of a query that sets none.
const DefaultConfidence = 0.9

// A Query asks for one Pareto design. Set one of Near, Weights, Best and Preference, and
// any limits. With a single objective, none of the four is needed. Values are in the user's units and signs, by name.
type Query struct {
	// Near asks for the design closest to these objective values, each scaled by
	// the front's range. An objective that is left out does not count.
	Near map[string]float64
	// Weights gives the objectives' importances. The answer has the least
	// weighted shortfall from the best value, in the objective where that is
	// largest. An objective that is left out has weight 0.
	Weights map[string]float64
	// Best names the objective to make as good as the limits allow.
	Best string
	// Preference is any other way to rank designs, such as a preference.Func.
	Preference preference.Preference
	// AtLeast and AtMost limit outputs or numeric variables.
	AtLeast, AtMost map[string]float64
	// NoWorseThan is a design, such as Problem.BaselineDesign or the X of a result. Every objective but Best must be as good as it is there,
	// under the Given conditions. Where that was not measured, the prediction serves. If none is found to beat it, it is the answer itself.
	NoWorseThan []float64
	// Given holds a value for each of the problem's conditions. That of a choice is its index.
	Given map[string]float64
	// Confidence is the least probability, below 1, with which a predicted
	// design must meet the limits and the constraints. 0 means DefaultConfidence.
	Confidence float64
	// Tolerance says by variable how far a part that is made may stray from its design.
	// The answer's PWithin must then reach the Confidence too.
	Tolerance map[string]Tolerance
}

// A Tolerance spreads parts evenly within plus or minus Size, which is a share of the variable's value if it is Relative.
type Tolerance struct {
	Size     float64
	Relative bool
}

// Around returns how far a part may stray from the value x.
func (t Tolerance) Around(x float64) float64 {
	if t.Relative {
		return t.Size * math.Abs(x)
	}
	return t.Size
}

// Limits returns the query's limits alone.
func (q Query) Limits() preference.Limited {
	return preference.Limited{AtLeast: q.AtLeast, AtMost: q.AtMost}
}

// Tightened returns the problem with the query's limits added to its constraints, so that Problem.Governing allows for them.
func (q Query) Tightened(problem moea.Problem) moea.Problem {
	problem.Constraints = slices.Clone(problem.Constraints)
	for k := range problem.Constraints {
		c := &problem.Constraints[k]
		own := q.Limits().On(c.Name)
		c.Min, c.Max = max(c.Min, own.Min), min(c.Max, own.Max)
	}
	return problem
}

// Limited returns, in order, the names that the query has a limit on.
func (q Query) Limited() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(q.AtLeast)), maps.Keys(q.AtMost))
	slices.Sort(names)
	return slices.Compact(names)
}

// A Source says whether an answer's values were measured.
type Source string

// The sources of an answer.
const (
	Predicted Source = "predicted"
	Evaluated Source = "evaluated"
)

// ErrUnmet says that no design meets a query's limits and the problem's constraints with the wanted confidence. It comes with the design that is closest.
var ErrUnmet = errors.New("no design meets the limits and constraints")

// A CaseAnswer is what to expect of a design in one case, at the last level. Its fields are as in an Answer, and the ID is that of a call.
type CaseAnswer struct {
	Name           string
	F, FSD, G, GSD []float64
	Curves         map[string]surrogate.Curve `json:",omitempty"`
	Source         Source
	ID             int
}

// A Reference holds the objectives of a design that an answer is compared with.
type Reference struct {
	F      []float64
	Source Source
}

// An Answer is a design and what to expect of it, in the user's units and signs. Densify leaves out its Curves and Cases.
// With cases or levels, it is Evaluated only if every case has been called at the last level.
type Answer struct {
	X []float64
	// F and G are the objective and constraint values; FSD and GSD their
	// standard deviations, which are 0 for an evaluated design. For a noisy
	// problem they are estimated means and their deviations, evaluated or not.
	// Both are NaN for a formula that has no value at a design of your own.
	F, FSD, G, GSD []float64
	// Curves holds by name the outputs that are arrays. Their places in G hold 0.
	Curves map[string]surrogate.Curve `json:",omitempty"`
	// Cases holds the design's values in each case, if the problem has several, and F and G are then those that count. Governing says which case gives each of F and then G, or -1 for a mean.
	// Leading is the case that governs the most, whose Curves the answer has.
	Cases     []CaseAnswer `json:",omitempty"`
	Governing []int        `json:",omitempty"`
	Leading   int          `json:",omitempty"`
	// Baseline is the problem's, under the answer's conditions. It is nil if there is none, or if that gives no result.
	Baseline *Reference `json:",omitempty"`
	// PFeasible is the probability that the design meets the constraints and the query's limits.
	PFeasible float64
	// PWithin is the share of the parts, made within the query's Tolerance, that are expected to meet them. Without one, it is 0.
	PWithin float64
	Source  Source
	// ID is the evaluation's, if the design is evaluated.
	ID int
	// Note, if not empty, says how the answer falls short of the query.
	Note string
}

// Governor returns the case that gives the i-th of F and then G, or -1 if no one case does. That is so for a mean,
// and where the cases agree: but for rounding if they were measured, and otherwise within a deviation and a thousandth.
func (a Answer) Governor(i int) int {
	const alikeShare, rounding = 1e-3, 1e-13
	least, most, doubt := math.Inf(1), math.Inf(-1), 0.0
	for _, c := range a.Cases {
		value := slices.Concat(c.F, c.G)[i]
		if least, most = min(least, value), max(most, value); c.FSD != nil {
			doubt = max(doubt, slices.Concat(c.FSD, c.GSD)[i])
		}
	}
	if len(a.Cases) == 0 || most-least <= min(doubt, alikeShare*math.Abs(most))+rounding*math.Abs(most) {
		return -1
	}
	return a.Governing[i]
}

// Goal implements preference.Preference, so a query can also steer a search.
func (q Query) Goal(problem moea.Problem, scale moea.Scale) (preference.Goal, error) {
	if q.NoWorseThan != nil {
		return preference.Goal{}, errors.New("NoWorseThan needs a run's results, so it cannot steer a search; give AtLeast and AtMost")
	}
	var kinds []preference.Preference
	if len(q.Near) > 0 {
		kinds = append(kinds, preference.Near(q.Near))
	}
	if len(q.Weights) > 0 {
		kinds = append(kinds, preference.Weights(q.Weights))
	}
	if q.Best != "" {
		kinds = append(kinds, preference.Best(q.Best))
	}
	if q.Preference != nil {
		kinds = append(kinds, q.Preference)
	}
	if len(kinds) == 0 && len(problem.Objectives) == 1 {
		kinds = append(kinds, preference.Best(problem.Objectives[0].Name))
	}
	if len(kinds) != 1 {
		return preference.Goal{}, errors.New("a query needs exactly one of near, weights and best")
	}
	goal, err := preference.Limited{Preference: kinds[0], AtLeast: q.AtLeast, AtMost: q.AtMost}.Goal(problem, scale)
	if err == nil && goal.Loss == nil {
		err = errors.New("a query's preference must rank the designs, and this one has only limits")
	}
	return goal, err
}

// Validate returns an error, with the fix, unless the query suits the problem.
func (q Query) Validate(problem moea.Problem) error {
	problem = problem.OfDesigns()
	if q.Preference != nil {
		if err := preference.Check(q.Preference, problem); err != nil {
			return err
		}
	}
	if q.NoWorseThan != nil {
		if err := problem.Check(problem.Align(q.NoWorseThan)); err != nil {
			return fmt.Errorf("the design to be no worse than: %w", err)
		}
		q.NoWorseThan = nil
	}
	_, err := problem.AllGiven(q.Given)
	return cmp.Or(q.ValidateLimits(problem), preference.Check(q, problem), err)
}

// ValidateLimits is Validate for what a prediction reads: the limits, the confidence and the tolerances.
func (q Query) ValidateLimits(problem moea.Problem) error {
	problem = problem.OfDesigns()
	if !(q.Confidence >= 0 && q.Confidence < 1) {
		return fmt.Errorf("confidence is %v; give a probability above 0 and below 1", q.Confidence)
	}
	names := problem.VariableNames()
	for _, j := range problem.Conditions() {
		if slices.Contains(q.Limited(), names[j]) {
			return fmt.Errorf("%s is a condition, so it is given and not limited", names[j])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(q.Tolerance)) {
		switch j, t := slices.Index(names, name), q.Tolerance[name]; {
		case j < 0:
			return fmt.Errorf("tolerance: %q is not a variable; %s", name, suggest.Fix(name, names))
		case !problem.Variables[j].Ordered():
			return fmt.Errorf("tolerance: %s has choices, which cannot stray; remove it", name)
		case problem.Variables[j].Levels() == 1:
			return fmt.Errorf("tolerance: %s is fixed, so the run does not show what it does; give it a range in the study", name)
		case !(t.Size >= 0 && t.Size < math.Inf(1)) || t.Relative && t.Size >= 1:
			return fmt.Errorf("tolerance: give %s a size from 0 up, or a share below 100%%", name)
		}
	}
	return preference.Check(q.Limits(), problem)
}

// Auto is the model name that leaves the choice to the advisor.
const Auto = "auto"

// AdvisorOptions configures the models that answer queries.
type AdvisorOptions struct {
	// Seed, with the evaluations, decides the answers.
	Seed uint64
	// Model names the inverse model whose designs are the answers. Auto, or "",
	// chooses one by its held-out error and improves on its designs.
	Model string
	// Models holds the caller's own models, which join the built-in ones. Auto tries each.
	Models Catalog
	// Sources are the fronts of related problems. They need Auto or a TransferModel.
	Sources []SourceTask
	// Surrogate learns each output. nil means surrogate.GP.
	Surrogate surrogate.Model
	// Round, if set, moves a design to a valid one nearby that the simulator can be given, as when its input has few digits.
	// Predicted answers are then such designs. It must be safe for concurrent use.
	Round func(x []float64) []float64
}
