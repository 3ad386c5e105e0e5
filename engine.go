package paretogen

import (
	"cmp"
	"fmt"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/nsga"
	"github.com/paretogen/paretogen/operators"
)

// Sizes of the default search, and of the textbook algorithms.
const (
	defaultPopulation  = 50
	defaultBatch       = 10
	textbookPopulation = 100
	// mostInitial stops a problem with many variables from spending a small budget on its first sample.
	mostInitial = 100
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
	config := moea.Config{
		Problem: problem, Selection: a.selection(len(problem.Objectives)), Start: options.Start,
		Budget: options.Budget, Retries: options.Retries, Seed: options.Seed, Store: options.Store, Observer: options.Observer,
	}
	if a.named() {
		return moea.NewEngine(k.advise(denoised(a.assembleNamed(config, options.Initial)), false))
	}
	sbxIndex := 15.0
	if _, third := config.Selection.(nsga.III); third && a.textbook() {
		sbxIndex = 30 // as in Deb and Jain (2014)
	}
	names, known := k.operatorNames(a), a.catalogue(sbxIndex)
	var mix, plain operators.Mix
	for _, name := range names {
		source := operators.Source{Name: name, Operator: k.inform(known[name])}
		if mix = append(mix, source); !learns(source.Operator) {
			plain = append(plain, source)
		}
	}
	if config.Operator = mix; !a.NoScreen {
		config.Operator = operators.Screen{Sources: k.offer(mix), Plain: plain}
	}
	config.Settings = fmt.Sprintf("%T %q %t", config.Selection, names, a.NoScreen)

	if a.textbook() {
		config.Population = cmp.Or(a.Population, textbookPopulation)
		config.Batch = cmp.Or(a.Batch, config.Population)
		config.Initial = cmp.Or(options.Initial, config.Population)
	} else {
		workers := max(options.Workers, 1)
		if options.Async {
			workers = 1 // no worker waits for a batch, so sizes need not be multiples of their number
		}
		config.Population = cmp.Or(a.Population, defaultPopulation)
		config.Batch = cmp.Or(a.Batch, roundUp(defaultBatch, workers))
		config.Initial = cmp.Or(options.Initial, roundUp(min(2*len(moea.NewSpace(problem).Free())+10, mostInitial), workers))
	}
	return moea.NewEngine(k.advise(denoised(a.seedWithDVL(config)), a.Screened()))
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (a Algorithm) selection(objectives int) moea.Selection {
	switch a.Core {
	case "nsga2":
		return nsga.II{}
	case "nsga3":
		return nsga.III{}
	default:
		return nsga.Default(objectives)
	}
}
