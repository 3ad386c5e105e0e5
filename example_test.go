package paretogen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	ctx := context.Background()
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("thickness", 1, 5), moea.Int("ribs", 0, 8)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
	}
	simulate := moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{x[0] + 0.1*x[1]*x[1], x[0] * (1 + x[1])}, nil, nil
	})
	result, err := paretogen.Optimize(ctx, problem, simulate, paretogen.Options{Budget: 60})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := result.Query(ctx, inverse.Query{Best: "mass", AtLeast: map[string]float64{"stiffness": 12}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("thickness %.0f, %.0f ribs\n", answer.X[0], answer.X[1])
	// Output: thickness 3, 3 ribs
}

// A caller that runs the evaluations itself drives the same search with Ask and Tell.
func ExampleNewEngine() {
	engine, err := paretogen.NewEngine(moea.Problem{
		Variables:  []moea.Variable{moea.Int("servers", 1, 12)},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Minimize("delay")},
	}, paretogen.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for {
		trials, err := engine.Ask(context.Background(), 4)
		if err != nil {
			log.Fatal(err)
		}
		if len(trials) == 0 {
			break
		}
		for _, trial := range trials {
			n := trial.X[0]
			if _, err := engine.Tell(trial.ID, moea.Report{Outcome: moea.Outcome{F: []float64{n, 49/n + n}}}); err != nil {
				log.Fatal(err)
			}
		}
	}
	fmt.Println(len(engine.Archive().Front()), "of", engine.Archive().Calls(), "designs are on the front")
	// Output: 7 of 12 designs are on the front
}
