package paretogen

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/operators/priors"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// Options configures a run. Only Budget is needed.
type Options struct {
	// Budget is the exact number of evaluator calls, failures and retries
	// included. If it ends in failures of a new kind, two more calls test the set-up.
	// With levels, it is their cost in calls of the last level. For NewEngine, 0 sets no limit.
	Budget int
	// Seed decides every random draw: equal options and results give an equal run.
	Seed uint64
	// Workers is the number of evaluations at a time. 0 means 1.
	Workers int
	// Timeout, if positive, ends each evaluation's context after that long.
	Timeout time.Duration
	// Retries is how many more calls a failed design gets.
	Retries int
	// Async keeps every worker busy when run times vary, by breeding while evaluations
	// are in progress. The designs then depend on the order in which results arrive.
	Async bool
	// Stop holds optional limits on wall time, on a stalled front and on an outage.
	Stop moea.Stop
	// Algorithm chooses the search. Its zero value is the default, which learns.
	Algorithm Algorithm
	// Initial is the number of designs before breeding starts. 0 suits it to the problem.
	Initial int
	// Start lists designs to start from, with or without results.
	Start []moea.KnownDesign
	// Priors holds people's advice on where the good designs lie.
	Priors []Prior
	// TransferFrom holds runs of related problems to learn from.
	TransferFrom []PastRun
	// Store, if set, keeps each result as it arrives, and resumes the run that it holds.
	Store moea.Store
	// Observer, if set, is called after each evaluation, never concurrently.
	Observer func(moea.Event)
	// Notify, if set, is told when the evaluator reports an outage with moea.ErrTransient, and when that ends.
	Notify func(message string)
	// Drain, once closed, ends the run as soon as the running evaluations finish.
	Drain <-chan struct{}
}

// Algorithm chooses the search. With only genetic operators and NoScreen, it
// is the textbook algorithm, whose batch is as large as its population.
type Algorithm struct {
	// Core is "nsga2" or "nsga3". If empty, it is NSGA-II for two objectives and NSGA-III for more.
	// It may also be "immoea", "rfiea" or "dvl": complete algorithms, which have their
	// papers' sizes, are never screened, and take neither Operators nor Custom ones.
	Core string
	// Population is the number of survivors. 0 means 50, or 100 with NoScreen.
	Population int
	// Batch is the number of designs bred at a time; with Async, the least number.
	// 0 starts with one for each worker, and lets the batch grow to 24 as the run does.
	// With NoScreen it grows from 10 to the size of the population.
	Batch int
	// Operators names the sources of offspring: "sbx", "de", "mutation", "jump", an
	// inverse model such as "invgp", or a key of Custom or Models. If empty, it
	// is the default set and all of those.
	Operators []string
	// NoScreen evaluates offspring as they are bred, without the surrogate.
	NoScreen bool
	// NoRepeat spares the one call that tests a suspicion of noise, for a function that is known to have none.
	NoRepeat bool
	// Effort is LowEffort or FullEffort. If it is empty it is full, except in package eamodel, which times the first evaluations.
	Effort string
	// Surrogate learns each output, for the search and for the Result's answers. nil means surrogate.GP.
	Surrogate surrogate.Model
	// Acquisition chooses each batch from the surrogate's predictions. nil means acquisition.Improvement.
	Acquisition acquisition.Acquisition
	// Preference, if set, has the search spend its calls on one part of the front. It makes nothing infeasible.
	Preference preference.Preference
	// Custom holds the caller's own operators by name.
	Custom map[string]moea.Operator
	// Models holds the caller's own inverse models by name. Each is an operator too.
	Models inverse.Catalog
	// DVLIterations is the most iterations of DVL before NSGA takes over. 0 means
	// 14 for the core "dvl", and none for an NSGA core.
	DVLIterations int
	// Learner names DVL's inverse model, built in or a key of Models. If empty, it is "mlp".
	Learner string
	// RawObjectives has DVL aim at the unit simplex in the objectives' own units, as its paper does.
	RawObjectives bool
}

// LowEffort is the Effort for a function that is cheap. It takes far less processor time for each evaluation, and learns less from it.
const LowEffort = "low"

// FullEffort is the Effort that learns as much as the evaluations allow.
const FullEffort = "full"

// Limits on the sizes that decide a run's memory.
const (
	maxBatch   = 1_000_000
	maxWorkers = 100_000
	// The time to screen a batch grows with the square of its size.
	maxScreenedBatch = 10_000
	// A batch is made whole, since proposals do not depend on the budget. So one of over smallBatch may be only so many budgets.
	smallBatch, budgetsPerBatch = 10_000, 10
)

// A SettingError locates a fault in Options.
type SettingError struct {
	// Field is the setting's name in lower case, such as "budget" or "operators".
	Field string
	// Index is the position in a list, or -1.
	Index int
	// Reason gives the value and the fix.
	Reason string
}

func (e *SettingError) Error() string { return e.Field + ": " + e.Reason }

// Validate returns a *SettingError for the first setting that Optimize would refuse.
func (o Options) Validate() error {
	if o.Budget == 0 {
		return &SettingError{"budget", -1, "0 allows no evaluation; give the number of calls to spend"}
	}
	return o.validate()
}

func (o Options) validate() error {
	const unlimited = int(^uint(0) >> 1)
	for _, count := range []struct {
		field              string
		value, least, most int
	}{
		{"budget", o.Budget, 1, unlimited},
		{"workers", o.Workers, 1, maxWorkers},
		{"retries", o.Retries, 0, unlimited},
		{"stalled", o.Stop.Stalled, 1, unlimited},
		{"initial", o.Initial, 1, maxBatch},
		{"population", o.Algorithm.Population, 2, maxBatch},
		{"batch", o.Algorithm.Batch, 1, maxBatch},
		{"dvl_iterations", o.Algorithm.DVLIterations, 1, unlimited},
	} {
		if count.value != 0 && count.value < count.least {
			return &SettingError{count.field, -1, fmt.Sprintf("%d is too small; give at least %d", count.value, count.least)}
		}
		if count.value > count.most {
			return &SettingError{count.field, -1, fmt.Sprintf("%d is too large; give at most %d", count.value, count.most)}
		}
	}
	for _, limit := range []struct {
		field string
		value time.Duration
	}{{"timeout", o.Timeout}, {"after", o.Stop.After}, {"outage", o.Stop.Outage}} {
		if limit.value < 0 {
			return &SettingError{limit.field, -1, fmt.Sprintf("%v is negative; give a positive duration", limit.value)}
		}
	}
	if err := o.validateBatches(); err != nil {
		return err
	}
	return o.Algorithm.validate()
}

// validateBatches refuses a size whose designs would take far longer to make than the run could use.
func (o Options) validateBatches() error {
	a, population := o.Algorithm, o.Algorithm.Population
	if a.Screened() && a.Effort != LowEffort && a.DVLIterations == 0 {
		population = 0 // it sizes no batch
	}
	for _, size := range []struct {
		field    string
		value    int
		screened bool
	}{
		{"batch", a.Batch, a.Screened()},
		{"population", population, a.Effort == LowEffort && a.Batch == 0},
		{"initial", o.Initial, false},
		{"workers", o.Workers, false},
	} {
		if size.screened && size.value > maxScreenedBatch {
			return &SettingError{size.field, -1, fmt.Sprintf("%d is too large for a screened batch; give at most %d", size.value, maxScreenedBatch)}
		}
		if most := max(smallBatch, budgetsPerBatch*min(o.Budget, maxBatch)); o.Budget > 0 && size.value > most {
			return &SettingError{size.field, -1, fmt.Sprintf("%d is too large for a budget of %d; give at most %d", size.value, o.Budget, most)}
		}
	}
	return nil
}

func (a Algorithm) validate() error {
	if names := slices.Sorted(maps.Keys(cores())); a.Core != "" && !slices.Contains(names, a.Core) {
		return &SettingError{"core", -1, fmt.Sprintf("%q is unknown; %s", a.Core, suggest.Fix(a.Core, names))}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Custom)) {
		if a.Custom[name] == nil {
			return &SettingError{"operators", -1, fmt.Sprintf("the custom operator %q is nil", name)}
		}
	}
	for _, name := range a.Models.Names() {
		if a.Models[name] == nil {
			return &SettingError{"operators", -1, fmt.Sprintf("the model %q is nil", name)}
		}
	}
	for _, name := range a.ownNames() {
		if slices.Contains([]string{"", moea.InitialOperator, moea.RandomOperator, moea.StartOperator, moea.ImportedOperator, string(record.Control), string(record.Recheck), moea.RepeatOperator, priors.Operator}, name) {
			return &SettingError{"operators", -1, fmt.Sprintf("the name %q is reserved; choose another", name)}
		}
	}
	switch {
	case a.Effort != "" && a.Effort != LowEffort && a.Effort != FullEffort:
		return &SettingError{"effort", -1, fmt.Sprintf("%q is unknown; give %s or %s, or leave it out", a.Effort, LowEffort, FullEffort)}
	case !a.Screened() && a.Effort != "":
		return &SettingError{"effort", -1, "only a screened search reads it; remove it"}
	case !a.Screened() && (a.Acquisition != nil || a.Preference != nil):
		return &SettingError{"screen", -1, "an Acquisition or a Preference needs a screened search; remove it, or choose an NSGA core without NoScreen"}
	}
	if err := a.validateNamed(); err != nil {
		return err
	}
	known := a.catalogue(0)
	for i, name := range a.Operators {
		if known[name] == nil {
			return &SettingError{"operators", i, fmt.Sprintf("%q is unknown; %s", name, suggest.Fix(name, slices.Sorted(maps.Keys(known))))}
		}
		if slices.Contains(a.Operators[:i], name) {
			return &SettingError{"operators", i, fmt.Sprintf("%q is listed twice; remove one", name)}
		}
	}
	return nil
}
