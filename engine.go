package paretogen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/internal/tune"
	"github.com/paretogen/paretogen/inverse"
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
	sbxIndex := 15.0
	if _, third := config.Selection.(nsga.III); third && a.textbook() {
		sbxIndex = 30 // as in Deb and Jain (2014)
	}
	names, known := a.operatorNames(), a.catalogue(sbxIndex)
	var mix operators.Mix
	for _, name := range names {
		mix = append(mix, known[name])
	}
	if config.Operator = mix; !a.NoScreen {
		config.Operator = operators.Screen{Source: mix}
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
	return moea.NewEngine(config)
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

// catalogue returns every operator that can be named.
func (a Algorithm) catalogue(sbxIndex float64) map[string]moea.Operator {
	known := map[string]moea.Operator{
		"sbx":      operators.SBX{Index: sbxIndex},
		"de":       operators.DE{},
		"mutation": operators.Mutation{},
		"invgp":    operators.Inverse{Name: "invgp", New: func() inverse.Model { return new(inverse.GP) }},
	}
	maps.Copy(known, a.Custom)
	return known
}

func (a Algorithm) operatorNames() []string {
	if len(a.Operators) > 0 {
		return a.Operators
	}
	names := []string{"sbx", "de", "invgp"}
	for _, name := range slices.Sorted(maps.Keys(a.Custom)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// textbook reports whether the algorithm fits no model.
func (a Algorithm) textbook() bool {
	known := a.catalogue(0)
	return a.NoScreen && !slices.ContainsFunc(a.operatorNames(), func(name string) bool {
		_, learns := known[name].(operators.Inverse)
		return learns
	})
}
