package paretogen

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/operators"
	"github.com/paretogen/paretogen/operators/priors"
)

// A PastRun is a run of a related problem. The surrogate builds on it as on a coarser level. Its front serves as a prior, and as a
// source for the models that can transfer, such as invtgp.
//
// Objectives, variables and choices are matched by name. It must have each of
// the problem's objectives, and at least one of its variables.
type PastRun struct {
	// Name tells it from other runs and priors. Its offspring have the operator "prior:Name".
	Name    string
	Archive *moea.Archive
}

// searchSourceRows bounds a past run's designs in the search, which refits its models for every batch.
const searchSourceRows = 60

// Validate returns an error unless the problem can learn from the run.
func (r PastRun) Validate(problem moea.Problem) error {
	_, err := r.task(problem)
	return err
}

func (r PastRun) task(problem moea.Problem) (inverse.SourceTask, error) {
	if r.Archive == nil {
		return inverse.SourceTask{}, fmt.Errorf("cannot transfer from %s: its Archive is nil", r.Name)
	}
	task, err := inverse.NewSourceTask(r.Name, problem, r.Archive)
	if err != nil {
		return task, err
	}
	if !slices.ContainsFunc(task.Columns, func(column int) bool { return column >= 0 }) {
		return task, fmt.Errorf("cannot transfer from %s: it shares no free variable with this problem; variables are matched by name", r.Name)
	}
	kept := pareto.Spread(task.W, searchSourceRows)
	task.W, task.X = lists.Pick(task.W, kept), lists.Pick(task.X, kept)
	return task, nil
}

// knowledge is the priors and past runs, as the operators take them.
type knowledge struct {
	priors  []priors.Prior // the people's, then one for each past run
	sources []inverse.SourceTask
	// past holds the past runs in the problem's terms, for its surrogate.
	past []*moea.Archive
	// shorten lets good advice cut the first sample short, unless the user has set its size.
	shorten bool
}

func (o Options) knowledge(problem moea.Problem) (k knowledge, err error) {
	k.shorten = o.Initial == 0
	for _, prior := range o.Priors {
		beliefs, err := prior.beliefs(problem.OfDesigns())
		if err != nil {
			return k, fmt.Errorf("prior %q: %w", prior.Name, err)
		}
		k.priors = append(k.priors, priors.Prior{Name: prior.Name, Modes: [][]priors.Belief{beliefs}})
	}
	for _, run := range o.TransferFrom {
		task, err := run.task(problem)
		if err != nil {
			return k, err
		}
		k.sources, k.priors = append(k.sources, task), append(k.priors, priors.Of(task, moea.NewSpace(problem.OfDesigns())))
		if past := inverse.Borrow(problem, run.Archive); past != nil {
			k.past = append(k.past, past)
		}
	}
	return k, checkNames(k.priors)
}

// initial returns the size of the first sample for d variables. It only has to get the surrogate started, unless priors are to be tried against it.
func (k knowledge) initial(d int) int {
	if len(k.priors) > len(k.past) {
		return min(2*d+10, 100)
	}
	return min(max(12+d/2, d*d/50), 100)
}

// operatorNames adds invtgp to the default operators if it has something to transfer from.
func (k knowledge) operatorNames(a Algorithm) []string {
	names := a.operatorNames()
	if len(k.sources) > 0 && len(a.Operators) == 0 && !slices.Contains(names, "invtgp") {
		names = append(names, "invtgp")
	}
	return names
}

// inform gives the past runs to an operator that is a model.
func (k knowledge) inform(operator moea.Operator) moea.Operator {
	if model, isModel := operator.(operators.Inverse); isModel {
		model.Sources = k.sources
		return model
	}
	return operator
}

// offer adds the priors to the sources of offspring.
func (k knowledge) offer(mix operators.Mix) operators.Mix {
	if len(k.priors) == 0 {
		return mix
	}
	return append(mix, operators.Source{Name: priors.Operator, Operator: priors.Source(k.priors)})
}

// advise lets the priors into a complete configuration: as a trial in the first sample
// of a search that has them as a source, and otherwise into every second generation.
func (k knowledge) advise(config moea.Config, offered bool) moea.Config {
	if len(k.priors) == 0 {
		return config
	}
	if offered {
		config.Operator = priors.Trial{Priors: k.priors, Batch: config.Batch, Shorten: k.shorten, Borrowed: len(k.past) == len(k.priors), Then: config.Operator}
	} else {
		config.Operator = priors.Transfer{Priors: k.priors, Between: config.Operator}
	}
	config.Settings += fmt.Sprintf(" priors %x", sha256.Sum256(fmt.Append(nil, k.priors, k.sources, k.shorten)))
	return config
}
