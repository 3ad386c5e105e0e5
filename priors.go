package paretogen

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators/priors"
)

// A Prior is one person's advice on where the good designs lie. The search tries
// it, and follows it for as long as the best designs resemble it.
type Prior struct {
	// Name tells the advice from others'. Its offspring have the operator "prior:Name".
	Name string
	// Beliefs holds a belief for any of the variables, by name.
	Beliefs map[string]Belief
}

// A Belief is about one variable, in its own units.
type Belief struct {
	// Mean is the best guess for a number, and SD its standard deviation.
	Mean, SD float64
	// Factor takes the place of SD on a log scale: one deviation is from Mean/Factor to Mean*Factor.
	Factor float64
	// Choice is the best guess for a choice, and Confidence the probability that it is right. 0 means 0.8.
	Choice     string
	Confidence float64
}

const defaultConfidence = 0.8

// Validate returns an error, naming the variable, for the first belief that does not fit a valid problem.
func (p Prior) Validate(problem moea.Problem) error {
	_, err := p.beliefs(problem)
	return err
}

// beliefs returns those about free variables, in the unit box.
func (p Prior) beliefs(problem moea.Problem) ([]priors.Belief, error) {
	if len(p.Beliefs) == 0 {
		return nil, errors.New("it has no beliefs; give at least one")
	}
	names := problem.VariableNames()
	var beliefs []priors.Belief
	for _, name := range slices.Sorted(maps.Keys(p.Beliefs)) {
		j := slices.Index(names, name)
		if j < 0 {
			return nil, fmt.Errorf("there is no variable %q; %s", name, suggest.Fix(name, names))
		}
		v, b := problem.Variables[j], p.Beliefs[name]
		if err := b.check(v); err != nil {
			return nil, fmt.Errorf("variable %q: %w", name, err)
		}
		if v.Levels() > 1 {
			beliefs = append(beliefs, b.inUnitBox(v, j))
		}
	}
	return beliefs, nil
}

func (b Belief) check(v moea.Variable) error {
	if !v.Ordered() {
		switch {
		case b.Mean != 0 || b.SD != 0 || b.Factor != 0:
			return errors.New("it has choices, so give choice and confidence instead of mean and sd")
		case !slices.Contains(v.Choices, b.Choice):
			return fmt.Errorf("there is no choice %q; %s", b.Choice, suggest.Fix(b.Choice, v.Choices))
		case !(b.Confidence >= 0 && b.Confidence <= 1):
			return fmt.Errorf("confidence is %v; give a probability above 0 and at most 1, such as 0.8", b.Confidence)
		}
		return nil
	}
	switch {
	case b.Choice != "" || b.Confidence != 0:
		return errors.New("it is a number, so give mean and sd instead of choice and confidence")
	case !(b.Mean >= v.Min && b.Mean <= v.Max):
		return fmt.Errorf("mean %v is outside [%v, %v]; change the belief or the bounds", b.Mean, v.Min, v.Max)
	case b.Factor == 0 && (!(b.SD > 0) || math.IsInf(b.SD, 0)):
		return fmt.Errorf("sd is %v; give a number above 0, in the variable's units", b.SD)
	case b.Factor == 0:
		return nil
	case !v.Log:
		return errors.New("factor needs a log scale; give sd instead")
	case b.SD != 0:
		return errors.New("sd and factor say the same thing; keep one")
	case !(b.Factor > 1) || math.IsInf(b.Factor, 0):
		return fmt.Errorf("factor is %v; give a number above 1, such as 3", b.Factor)
	}
	return nil
}

// inUnitBox converts a valid belief about the free variable v, which is number j.
func (b Belief) inUnitBox(v moea.Variable, j int) priors.Belief {
	if !v.Ordered() {
		return priors.ChoiceBelief(j, slices.Index(v.Choices, b.Choice), len(v.Choices), cmp.Or(b.Confidence, defaultConfidence))
	}
	sd := b.SD / (v.Max - v.Min)
	switch {
	case b.Factor != 0:
		sd = math.Log(b.Factor) / math.Log(v.Max/v.Min)
	case v.Values != nil:
		sd = (v.Place(b.Mean+b.SD) - v.Place(b.Mean-b.SD)) / 2
	case v.Log: // the log-normal distribution with that ratio of deviation to mean
		sd = math.Sqrt(math.Log1p(b.SD/b.Mean*b.SD/b.Mean)) / math.Log(v.Max/v.Min)
	case !math.IsInf(v.Levels(), 1):
		sd = b.SD / (cmp.Or(v.Step, 1) * v.Levels())
	}
	// Draws are clipped to the bounds, so a wider belief would mean "at either bound" and not "anywhere".
	const widest = 0.5
	return priors.Belief{Variable: j, Mean: v.Place(b.Mean), SD: min(sd, widest)}
}

// checkNames refuses priors and past runs that could not be told apart.
func checkNames(all []priors.Prior) error {
	for k, p := range all {
		if strings.TrimSpace(p.Name) == "" {
			return errors.New("a prior or past run has no name; give each one")
		}
		if slices.ContainsFunc(all[:k], func(other priors.Prior) bool { return other.Name == p.Name }) {
			return fmt.Errorf("two priors or past runs have the name %q; rename one", p.Name)
		}
	}
	return nil
}
