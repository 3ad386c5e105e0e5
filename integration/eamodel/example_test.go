package eamodel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	ctx := context.Background()
	model, err := eamodel.New(moea.Problem{
		Variables:  []moea.Variable{moea.Int("ribs", 1, 4), moea.Choice("alloy", "cast", "forged")},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
	}, paretogen.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	genomes := model.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		ribs, forged := x[0], x[1]
		return []float64{2 + ribs, ribs * (10 + 5*forged)}, nil, nil
	})

	ga, err := eaopt.NewDefaultGAConfig().NewGA()
	if err != nil {
		log.Fatal(err)
	}
	if err := ga.Minimize(model.Attach(ctx, ga, genomes)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(model.Evaluations()), "evaluations")
	for _, s := range model.Front() {
		fmt.Println(s.X, s.F)
	}

	answer, err := model.Query(ctx, inverse.Query{Best: "mass", AtLeast: map[string]float64{"stiffness": 40}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("lightest with a stiffness of 40:", answer.X)
	// Output:
	// 8 evaluations
	// [1 1] [3 15]
	// [2 1] [4 30]
	// [3 1] [5 45]
	// [4 1] [6 60]
	// lightest with a stiffness of 40: [3 1]
}
