package paretogen

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/nsga"
	"github.com/paretogen/paretogen/operators"
	"github.com/paretogen/paretogen/operators/screen"
	"github.com/paretogen/paretogen/preference"
)

// Sizes of the default search, and of the textbook algorithms.
const (
	defaultPopulation  = 50
	textbookPopulation = 100
	// plainBatch is the first batch of a search that is not screened, which grows to a whole generation.
	plainBatch = 10
	// mostBatch is where the batch of a long run stops growing. By then, a larger one would save little processor time.
	mostBatch = 24
	// With well over blindVariables, one result teaches too little to be worth a fit.
	blindVariables = 22
)

// NewEngine assembles the search that Optimize runs, for a caller who drives
// it with Ask and Tell. Timeout, Stop, Notify and Drain play no part, and Workers
// and Async only size the batch.
func NewEngine(problem moea.Problem, options Options) (*moea.Engine, error) {
	if err := problem.Validate(); err != nil {
		return nil, err
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	k, err := options.knowledge(problem)
	if err != nil {
		return nil, err
	}
	a := options.Algorithm
	if a.Preference != nil {
		if err := preference.Check(a.Preference, problem.OfDesigns()); err != nil {
			return nil, fmt.Errorf("%w: %w", &SettingError{"preference", -1, "it does not suit the problem"}, err)
		}
	}
	if len(problem.Conditions()) > 0 && (!a.Screened() || a.DVLIterations > 0) {
		return nil, &SettingError{"screen", -1, "conditions need the surrogate, and this algorithm would treat them as variables; use the default search"}
	}
	if problem.Staged() && (!a.Screened() || a.DVLIterations > 0) {
		return nil, &SettingError{"screen", -1, "cases and levels need the surrogate, which chooses each call's; use the default search"}
	}
	if store, lazy := options.Store.(moea.Definable); lazy {
		if err := store.Define(moea.Definition{Problem: problem, Seed: options.Seed}); err != nil {
			return nil, err
		}
	}
	config := moea.Config{
		Problem: problem, Selection: a.selection(len(problem.Objectives)), Start: options.Start,
		Budget: options.Budget, Retries: options.Retries, Seed: options.Seed, Store: options.Store, Observer: options.Observer,
	}
	if a.named() {
		return moea.NewEngine(k.advise(a.denoised(options.assembleNamed(config)), false))
	}
	sbxIndex := 15.0
	if _, third := config.Selection.(nsga.III); third && a.textbook() {
		sbxIndex = 30 // as in Deb and Jain (2014)
	}
	names, known := k.operatorNames(a), a.catalogue(sbxIndex)
	var mix, genetic operators.Mix
	var learned []operators.Inverse
	for _, name := range names {
		source := operators.Source{Name: name, Operator: k.inform(known[name])}
		mix = append(mix, source)
		if model, learns := source.Operator.(operators.Inverse); learns {
			model.Name = name
			learned = append(learned, model)
		} else {
			genetic = append(genetic, source)
		}
	}
	if config.Operator = mix; a.Screened() {
		config.Operator = screen.Screen{
			Genetic: k.offer(genetic), Learned: learned, Model: a.Surrogate, Acquisition: a.Acquisition, Preference: a.Preference,
			Past: k.past, NoRepeat: a.NoRepeat, Light: a.Effort == LowEffort,
		}
	} else if !a.textbook() {
		config.Operator = k.offer(mix)
	}
	config.Settings = fmt.Sprintf("%T %q %t %T %q", config.Selection, names, a.NoScreen, a.Surrogate, a.Effort)
	if a.Preference != nil {
		focus, _ := json.Marshal(a.Preference) // a function has no text, and counts as the same one
		config.Settings += fmt.Sprintf(" %T %s", a.Preference, focus)
	}

	if a.textbook() {
		config.Population = cmp.Or(a.Population, textbookPopulation)
		config.Batch = cmp.Or(a.Batch, config.Population)
		config.Initial = cmp.Or(options.Initial, config.Population)
	} else {
		d, workers := len(moea.NewSpace(problem).Free()), max(options.Workers, 1)
		if options.Async {
			workers = 1 // no worker waits for a batch, so sizes need not be multiples of their number
		}
		config.Population = cmp.Or(a.Population, defaultPopulation)
		if a.NoScreen {
			config.Population = cmp.Or(a.Population, textbookPopulation)
		}
		switch config.Batch = a.Batch; {
		case a.Batch > 0:
		case a.Effort == LowEffort:
			config.Batch = roundUp(config.Population, workers) // one fit then serves a whole generation
		case a.NoScreen:
			config.Batch, config.MostBatch = roundUp(plainBatch, workers), config.Population
		default:
			config.Batch, config.MostBatch = roundUp(min(max(d*d/(blindVariables*blindVariables), 1), mostBatch), workers), mostBatch
		}
		config.Initial = cmp.Or(options.Initial, roundUp(k.initial(d), workers))
	}
	return moea.NewEngine(k.advise(a.denoised(a.seedWithDVL(config)), !a.textbook()))
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
