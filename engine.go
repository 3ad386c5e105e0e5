package paretogen

import (
	"cmp"
	"fmt"

	"github.com/paretogen/paretogen/internal/tune"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/nsga"
	"github.com/paretogen/paretogen/operators"
)

// Sizes of the default search, and of the textbook algorithms.
const (
	defaultPopulation  = 50
	defaultBatch       = 10
	textbookPopulation = 100
)

// NewEngine assembles the search that Optimize runs, for a caller who drives
// it with Ask and Tell. Timeout and Drain play no part, and Workers only sizes the batch.
func NewEngine(problem moea.Problem, options Options) (*moea.Engine, error) {
	if err := problem.Validate(); err != nil {
		return nil, err
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	a := options.Algorithm
	config := moea.Config{
		Problem: problem, Selection: a.selection(len(problem.Objectives)), Start: options.Start,
		Budget: options.Budget, Retries: options.Retries, Seed: options.Seed, Store: options.Store, Observer: options.Observer,
	}
	if a.named() {
		return moea.NewEngine(a.assembleNamed(config, options.Initial))
	}
	sbxIndex := 15.0
	if _, third := config.Selection.(nsga.III); third && a.textbook() {
		sbxIndex = 30 // as in Deb and Jain (2014)
	}
	names, known := a.operatorNames(), a.catalogue(sbxIndex)
	var mix, plain operators.Mix
	for _, name := range names {
		source := operators.Source{Name: name, Operator: known[name]}
		if mix = append(mix, source); !learns(source.Operator) {
			plain = append(plain, source)
		}
	}
	if config.Operator = mix; !a.NoScreen {
		config.Operator = operators.Screen{Sources: mix, Plain: plain}
	}
	config.Settings = fmt.Sprintf("%T %q %t", config.Selection, names, a.NoScreen)

	if a.textbook() {
		config.Population = cmp.Or(a.Population, textbookPopulation)
		config.Batch = cmp.Or(a.Batch, config.Population)
		config.Initial = cmp.Or(options.Initial, config.Population)
	} else {
		workers := max(options.Workers, 1)
		config.Population = cmp.Or(a.Population, tune.I("POP", defaultPopulation))
		config.Batch = cmp.Or(a.Batch, roundUp(defaultBatch, workers))
		config.Initial = cmp.Or(options.Initial, roundUp(int(tune.F("INITD", 2)*float64(len(moea.NewSpace(problem).Free())))+tune.I("INIT0", 10), workers))
	}
	return moea.NewEngine(a.seedWithDVL(config))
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
